//! Files of commands, each with all that it prints. `UPDATE=1` writes them anew.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::binary::{project, run_line};

pub fn compare(path: &Path, actual: &str) {
    if std::env::var_os("UPDATE").is_some() {
        return fs::write(path, actual).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap_or_default();
    let difference = expected.lines().zip(actual.lines()).find(|(old, new)| old != new);
    assert!(
        expected == actual,
        "{} is stale; `UPDATE=1` writes it anew\n{difference:#?}",
        path.display()
    );
}

/// Runs each `$` line, and gives the transcript. The stdlib's lines move, so they have no numbers.
pub fn replay(folder: &str, name: &str) -> String {
    let folder = project(folder);
    let stdlib_line = Regex::new(r"(<stdlib>\S*\.jl):\d+").unwrap();
    let mut actual = String::new();
    for line in fs::read_to_string(folder.join(name)).unwrap().lines() {
        let Some(command) = line.strip_prefix("$ ") else { continue };
        let run = run_line(command, &folder).unwrap();
        let printed = stdlib_line.replace_all(&run.printed(), "$1").into_owned();
        actual += &format!("{line}\n{printed}[{}]\n\n", run.status);
    }
    assert!(!actual.is_empty());
    compare(&folder.join(name), &actual);
    actual
}
