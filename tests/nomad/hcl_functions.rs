//! Each HCL function beside Nomad's own, on the expressions in `hcl_functions/cases.txt`.
//!
//! | A line | Says that |
//! | --- | --- |
//! | `EXPRESSION` | jobc and Nomad give the same value |
//! | `fails: EXPRESSION` | both give an error, and `can` catches it in both |
//! | `refused: EXPRESSION` | Nomad gives a value, and jobc asks for it to be passed in |

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::binary::project;
use crate::pair::{jobc, output_of};
use crate::server::parser;

const CASES: &str = include_str!("hcl_functions/cases.txt");
const JOB: &str = "case.nomad.hcl";

fn lines() -> impl Iterator<Item = &'static str> {
    CASES.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn marked(mark: &str) -> Vec<&'static str> {
    let cases: Vec<_> = lines().filter_map(|line| line.strip_prefix(mark)).collect();
    assert!(!cases.is_empty(), "no case starts with `{mark}`");
    cases
}

/// A folder for one job at a time, with the files that the cases read.
struct Bench(TempDir);

/// Each expression's value as JSON text, or the complaint.
type Answer = Result<Value, String>;

impl Bench {
    fn new() -> Bench {
        let folder = tempfile::tempdir().unwrap();
        copy(&project("tests/nomad/hcl_functions/files"), &folder.path().join("files"));
        Bench(folder)
    }

    /// Nomad's answer, and jobc's.
    fn ask(&self, expressions: &[&str]) -> (Answer, Answer) {
        let entry = |(index, expression)| format!("    a{index} = jsonencode({expression})\n");
        let meta: String = expressions.iter().enumerate().map(entry).collect();
        let task = "task \"t\" {\n    driver = \"docker\"\n    config { image = \"i\" }\n  }";
        let folder = self.0.path();
        fs::write(folder.join(JOB), format!("job \"j\" {{\n  meta {{\n{meta}  }}\n  {task}\n}}\n"))
            .unwrap();
        let expected = output_of(parser().current_dir(folder).arg(JOB))
            .map(|text| serde_json::from_str(&text).unwrap());
        let meta = |job: Value| job["Job"]["Meta"].clone();
        (expected.map(meta), jobc(folder, &["build", "--lenient", JOB]).map(meta))
    }

    /// Asks about many expressions at once, and halves them to find those that stop the job.
    fn disagreements(&self, expressions: &[&str]) -> Vec<String> {
        match (self.ask(expressions), expressions) {
            ((Ok(expected), Ok(actual)), _) => {
                let compare = |(index, expression)| {
                    let key = format!("a{index}");
                    let (expected, actual) = (&expected[&key], &actual[&key]);
                    (expected != actual || expected.is_null())
                        .then(|| format!("{expression}\n  Nomad: {expected}\n  jobc:  {actual}"))
                };
                expressions.iter().enumerate().filter_map(compare).collect()
            }
            (answers, [only]) => vec![describe(only, answers)],
            _ => {
                let halves = expressions.chunks(expressions.len().div_ceil(2));
                halves.flat_map(|half| self.disagreements(half)).collect()
            }
        }
    }

    /// The expressions that do not get the answers expected of them.
    fn surprises(&self, cases: &[&str], is_expected: fn(&(Answer, Answer)) -> bool) -> Vec<String> {
        let surprise = |case: &&str| {
            let answers = self.ask(&[case]);
            (!is_expected(&answers)).then(|| describe(case, answers))
        };
        cases.iter().filter_map(surprise).collect()
    }
}

fn describe(expression: &str, (expected, actual): (Answer, Answer)) -> String {
    let show = |answer: Answer| answer.map_or_else(|error| error, |meta| meta["a0"].to_string());
    format!("{expression}\n  Nomad: {}\n  jobc:  {}", show(expected), show(actual))
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir(to).unwrap();
    for name in from.read_dir().unwrap().map(|entry| entry.unwrap().file_name()) {
        copy(&from.join(&name), &to.join(&name));
    }
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn values_are_the_same() {
    let is_plain =
        |line: &&str| !["fails: ", "refused: ", "impure: "].iter().any(|it| line.starts_with(it));
    assert_none(&Bench::new().disagreements(&Vec::from_iter(lines().filter(is_plain))));
}

#[test]
fn what_fails_in_nomad_fails_in_jobc() {
    // A panic has another status.
    assert_none(&Bench::new().surprises(
        &marked("fails: "),
        |answers| matches!(answers, (Err(_), Err(error)) if error.contains("(exit status: 1)")),
    ));
}

/// This also shows that no case fails only because it is misspelt.
#[test]
fn can_catches_each_failure() {
    let cases = Vec::from_iter(marked("fails: ").iter().map(|case| format!("can({case})")));
    assert_none(&Bench::new().disagreements(&Vec::from_iter(cases.iter().map(String::as_str))));
}

#[test]
fn impure_values_are_as_long_as_nomads() {
    let length = |meta: &Value| meta["a0"].as_str().map(str::len);
    let bench = Bench::new();
    for case in marked("impure: ") {
        let (expected, actual) = bench.ask(&[case]);
        assert_eq!(length(&expected.unwrap()), length(&actual.unwrap()), "{case}");
    }
}

#[test]
fn unsupported_values_must_be_passed_in() {
    assert_none(&Bench::new().surprises(
        &marked("refused: "),
        |answers| matches!(answers, (Ok(_), Err(error)) if error.contains("pass it in")),
    ));
}
