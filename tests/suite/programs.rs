//! Runs every `.jl`, `.json` and `.nomad.hcl` file of a folder through the command, and compares
//! what it prints with the files beside it: `NAME.out` for standard output and `NAME.errors` for
//! standard error.
//!
//! A first line `# jobc ARGUMENTS` replaces the folder's command; leading `NAME=VALUE` words are
//! environment variables. Folders named `support` hold what the programs import.
//! `UPDATE=1 cargo test --test suite programs::` writes the expectations anew: read them before you commit.

use std::fs;
use std::path::{Path, PathBuf};

use crate::binary;

pub fn programs(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("support") {
            found.extend(programs(&path));
        } else if [".jl", ".json", ".nomad.hcl"]
            .iter()
            .any(|end| path.to_string_lossy().ends_with(end))
        {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn differences(program: &Path, default_command: &str) -> Vec<String> {
    let text = String::from_utf8_lossy(&fs::read(program).unwrap()).into_owned();
    let line = text.lines().next().and_then(|line| line.strip_prefix("# jobc "));
    // Only as a job is a JSON file more than data.
    let is_json = program.extension().is_some_and(|extension| extension == "json");
    let line = line.or((is_json && default_command == "eval").then_some("check"));
    let words: Vec<&str> = line.unwrap_or(default_command).split_whitespace().collect();
    let (variables, arguments) =
        words.split_at(words.iter().take_while(|word| word.contains('=')).count());
    let run = binary::jobc()
        .envs(variables.iter().filter_map(|variable| variable.split_once('=')))
        .args(arguments)
        .arg(program.file_name().unwrap())
        .current_dir(program.parent().unwrap())
        .output()
        .unwrap();
    let [out, errors] = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());

    let mut differences = Vec::new();
    let has_errors =
        errors.lines().any(|line| line.starts_with("error: ") || line.contains(": error: "));
    let is_denied = arguments.contains(&"--deny-warnings") && !errors.is_empty();
    let fails = has_errors || is_denied;
    if run.status.code() != Some(fails.into()) || fails && !out.is_empty() {
        differences.push(format!("{}: {} after\n{errors}", program.display(), run.status));
    }
    for (extension, actual) in [("out", out), ("errors", errors)] {
        let file = program.with_extension("").with_extension(extension);
        let expected = fs::read_to_string(&file).unwrap_or_default();
        match (expected == actual, std::env::var_os("UPDATE")) {
            (true, _) => {}
            (false, None) => differences
                .push(format!("{}:\n{expected}\nbut it printed:\n{actual}", file.display())),
            (false, Some(_)) if actual.is_empty() => fs::remove_file(file).unwrap(),
            (false, Some(_)) => fs::write(file, actual).unwrap(),
        }
    }
    differences
}

fn run_folder(name: &str, command: &str) {
    let programs = programs(&binary::project(name));
    assert!(!programs.is_empty());
    let differences: Vec<String> =
        programs.iter().flat_map(|program| differences(program, command)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}

#[test]
fn language() {
    run_folder("tests/language", "eval --error-format short");
}

#[test]
fn errors() {
    run_folder("tests/errors", "eval");
}

#[test]
fn types() {
    run_folder("tests/types", "eval --error-format short");
}

#[test]
fn rules() {
    run_folder("tests/rules", "check --error-format short");
}

#[test]
fn json_jobs() {
    run_folder("tests/json", "import --error-format short");
}

#[test]
fn hcl_imports() {
    run_folder("tests/hcl/imports", "import --error-format short");
}

#[test]
fn hcl_mistakes() {
    run_folder("tests/hcl/mistakes", "check --error-format short");
}

#[test]
fn each_rule_has_its_rendered_text() {
    let mut shown = String::new();
    let mut folders = vec![binary::project("tests")];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == "errors" || it == "rs" || it == "txt")
            {
                shown += &fs::read_to_string(path).unwrap();
            }
        }
    }
    let rules = jobc::rules();
    assert!(rules.is_sorted_by(|first, second| first.name < second.name), "a name is used twice");
    // Only a fault in jobc makes an import differ, so src/project/import.rs tests that text.
    let names = rules.iter().map(|rule| rule.name).filter(|name| *name != "import-differs");
    let untested: Vec<&str> = names.filter(|name| !shown.contains(&format!("[{name}]"))).collect();
    assert!(untested.is_empty(), "no test shows {untested:?}");
}
