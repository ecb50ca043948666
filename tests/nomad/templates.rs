//! jobc must render what a real node renders, and fail where the node fails.
//!
//! The templates are those of `templates/written.txt`, a call of each declared function, and some
//! made at random. `MUTANTS=5000` makes a longer run, and `SEED=7` another. It needs `consul` and
//! `vault` on `PATH`, or in `CONSUL_BIN` and `VAULT_BIN`.

mod declared;
mod generator;
mod node;

use std::collections::BTreeMap;
use std::path::Path;

use jobc::{Compiler, Diagnostic, MemoryLoader};
use regex::Regex;

use crate::differential::setting;
use generator::Generator;
use node::Node;

const SAMPLE: &str = include_str!("templates/sample.json");

pub struct Case {
    pub text: String,
    /// For a well-typed call that shows its result's type: that type, or "" if it is not Go's own.
    pub probes: Option<String>,
}

#[derive(Debug, PartialEq)]
enum Verdict {
    Renders(String),
    NotRendered,
    /// The complaint of `check`, or else of `render`.
    Fails(String),
}

/// Each template has a task and a file of its own, whose name is its number.
fn compiler(cases: &BTreeMap<usize, &Case>) -> Compiler<MemoryLoader> {
    let mut files = MemoryLoader::new().with("sample.json", SAMPLE);
    let mut job = String::new();
    for (number, case) in cases {
        files = files.with(format!("{number}.tpl"), case.text.as_str());
        job += &format!(
            r#"job.shop.group.web.task."{number}" = {{
              driver = "raw_exec", config.command = "/bin/true", env.MODE = "live", vault = {{}}
              template."local/out".data = import "{number}.tpl" as text
            }}
            "#
        );
    }
    Compiler::with_loader(files.with("job.jl", job))
}

fn ask_jobc(cases: &[Case]) -> Vec<Verdict> {
    let number = |it: &Diagnostic| -> usize {
        let name = it.location.as_ref().and_then(|at| at.path.file_stem()?.to_str()?.parse().ok());
        name.unwrap_or_else(|| panic!("this is in no template: {it}"))
    };
    let (mut left, mut verdicts) = (BTreeMap::from_iter(cases.iter().enumerate()), BTreeMap::new());
    // An error leaves no output, so the templates that fail are taken out until the rest renders.
    while !left.is_empty() {
        let compiler = compiler(&left);
        let checked = compiler.check(["job.jl"]);
        let (command, diagnostics, rendered) = if checked.iter().any(Diagnostic::is_error) {
            ("check", checked, Vec::new())
        } else {
            let compiled =
                compiler.render(&["job.jl"], Some(Path::new("sample.json")), |_, _| true);
            ("render", compiled.diagnostics.clone(), compiled.into_result().unwrap_or_default())
        };
        for error in diagnostics.iter().filter(|it| it.is_error()) {
            left.remove(&number(error));
            verdicts.insert(number(error), Verdict::Fails(format!("{command}: {}", error.message)));
        }
        if diagnostics.iter().any(Diagnostic::is_error) {
            continue;
        }
        verdicts.extend(
            rendered.into_iter().map(|it| (it.task.parse().unwrap(), Verdict::Renders(it.text))),
        );
        let incomplete = diagnostics.iter().filter(|it| it.rule == "incomplete-rendering");
        for warning in incomplete.filter(|it| !it.message.contains("would write a blank")) {
            verdicts.insert(number(warning), Verdict::NotRendered);
        }
        break;
    }
    assert_eq!(verdicts.len(), cases.len());
    verdicts.into_values().collect()
}

fn agree(case: &Case, jobc: &Verdict, node: &Result<String, String>) -> bool {
    match (jobc, node, &case.probes) {
        // A lookup's probe ends in `sprig_fail`, so that the node does not wait for it.
        (_, Err(complaint), Some(due)) if case.text.contains(r#""%T" | sprig_fail"#) => {
            complaint.contains(&format!("error calling sprig_fail: {due}"))
        }
        (Verdict::Renders(ours), Ok(theirs), _) => ours == theirs,
        (Verdict::NotRendered, Ok(theirs), Some(due)) => theirs.starts_with(due),
        // The function may dislike the values, but it must have been called.
        (Verdict::NotRendered, Err(complaint), Some(_)) => complaint.contains("error calling"),
        (Verdict::NotRendered, _, None) | (Verdict::Fails(_), Err(_), _) => true,
        _ => false,
    }
}

#[test]
fn jobc_and_a_node_make_the_same_of_templates() {
    let (count, seed) = (setting("MUTANTS", 300), setting("SEED", 1));
    let mut generator = Generator::new(seed as u64);
    let lines = include_str!("templates/written.txt").lines();
    let written = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut cases =
        Vec::from_iter(written.map(|line| Case { text: generator::bound(line), probes: None }));
    let written = cases.len();
    cases.extend(generator.probes());
    let first_random = cases.len();
    cases.extend((0..count).map(|_| generator.template()));

    let (node, verdicts) = std::thread::scope(|scope| {
        let node = scope.spawn(|| Node::start(&serde_json::from_str(SAMPLE).unwrap()));
        let verdicts = Vec::from_iter(cases.chunks(100).flat_map(ask_jobc));
        (node.join().unwrap(), verdicts)
    });
    // Templates in one file would share their scratch pad and their definitions.
    let shares = Regex::new(r"scratch|define |block ").unwrap();
    let outcomes =
        node.render(&Vec::from_iter(cases.iter().zip(&verdicts).map(|(case, verdict)| {
            (
                case.text.as_str(),
                matches!(verdict, Verdict::Fails(_)) || shares.is_match(&case.text),
            )
        })));

    let (mut same, mut failed, mut unrendered, mut disagreements) = (0, 0, 0, 0);
    for (index, ((case, jobc), node)) in cases.iter().zip(&verdicts).zip(&outcomes).enumerate() {
        let must_render = index < written && *jobc == Verdict::NotRendered;
        if must_render || !agree(case, jobc, node) {
            println!("{}\n    jobc: {jobc:?}\n    node: {node:?}", case.text);
            disagreements += 1;
        }
        match jobc {
            _ if index < first_random => {}
            Verdict::Renders(_) => same += 1,
            Verdict::Fails(_) => failed += 1,
            Verdict::NotRendered => unrendered += 1,
        }
    }
    println!(
        "{} templates, {disagreements} disagreements; of {count} at random, jobc renders {same}, \
         refuses {failed}, and says \"not rendered\" of {unrendered}",
        cases.len()
    );
    assert_eq!(disagreements, 0, "jobc and the node disagree, with SEED={seed}");
    assert!(unrendered <= count / 10 + 5, "too many are not rendered");
    assert!(same.min(failed) >= count / 10, "the templates are too one-sided");
}
