//! `jobc rules`, and the examples on each rule's page.

use jobc::Rule;

use crate::binary::{Folder, Run, run_line};

/// Only a fault in jobc brings these out.
const WITHOUT_EXAMPLES: [&str; 1] = ["import-differs"];

/// Runs an example as the page shows it: a command in backticks, and then files in fences.
fn run_example(example: &str) -> Run {
    let (command, files) = example.split_once("`:").unwrap();
    let folder = files.split("```").skip(1).step_by(2).fold(Folder::new(), |folder, block| {
        let (name, text) = block.split_once("\n# ").unwrap().1.split_once('\n').unwrap();
        folder.with(name, text)
    });
    run_line(&format!("{command} --error-format short"), folder.path()).unwrap()
}

fn fault_in(rule: &Rule) -> Option<String> {
    let (page, tag) = (rule.to_markdown(), format!("[{}]", rule.name));
    let examples = page.split_once("\nWrong, with `");
    let Some((wrong, right)) = examples.and_then(|(_, it)| it.split_once("\nRight, with `")) else {
        return Some(format!("{tag} needs a wrong and a right example; see stdlib/std/rule.jl"));
    };
    let (wrong, right) = (run_example(wrong), run_example(right));
    if !wrong.errors.contains(&tag) {
        return Some(format!("the wrong example does not give {tag}:\n{}", wrong.errors));
    }
    let is_right = right.status == 0 && !right.errors.contains(&tag);
    (!is_right).then(|| format!("the right example of {tag} gives:\n{}", right.errors))
}

#[test]
fn each_rule_finds_its_wrong_example_and_passes_its_right_one() {
    let rules = jobc::rules().into_iter().filter(|rule| !WITHOUT_EXAMPLES.contains(&rule.name));
    let faults = Vec::from_iter(rules.filter_map(fault_in));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_list_has_each_rule_with_its_level() {
    let list = Folder::new().run("rules").out;
    let rows =
        Vec::from_iter(list.lines().map(|row| Vec::from_iter(row.split_whitespace().take(2))));
    assert_eq!(rows.len(), jobc::rules().len());
    for row in [["syntax", "error"], ["unknown-port-label", "late"], ["unused-name", "warn"]] {
        assert!(rows.contains(&row.to_vec()), "{list}");
    }
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    for (name, advice) in [
        ("unknwon-field", "did you mean `unknown-field`?"),
        ("[Unknown_Field]", "did you mean `unknown-field`?"),
        ("cron", "`cron-never-due` or "),
        ("zzz", "`jobc rules` lists them"),
    ] {
        Folder::new().run(&format!("rules {name}")).fails(2, advice);
    }
}
