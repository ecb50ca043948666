//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use jobc::{Diagnostic, Edit, Label, Level, Repair, Rule};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{full_message, path, severity};
use crate::rules::summary;

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// A text that is in no file has a name in angle brackets, such as `<stdin>` or `<stdlib>/std.jl`.
fn is_in_a_file(label: &Label) -> bool {
    !path(label).split('/').any(|part| part.starts_with('<'))
}

fn artifact(label: &Label) -> Value {
    let scheme = if label.path.is_absolute() { "file://" } else { "" };
    json!({ "uri": format!("{scheme}{}", utf8_percent_encode(&path(label), NOT_IN_A_PATH)) })
}

fn region(label: &Label) -> Value {
    json!({ "startLine": label.start.line, "startColumn": label.start.column, "endLine": label.end.line, "endColumn": label.end.column })
}

/// Braces would be placeholders, and square brackets links.
fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "\\](")
}

fn message(text: &str) -> Value {
    json!({ "text": escaped(text) })
}

/// A place that has no URI, as a line of the result's message.
fn in_words(label: &Label) -> String {
    let colon = if label.message.is_empty() { "" } else { ": " };
    let (line, column) = (label.start.line, label.start.column);
    format!("\nAt {}:{line}:{column}{colon}{}", path(label), label.message)
}

fn location(label: &Label) -> Value {
    json!({ "physicalLocation": { "artifactLocation": artifact(label), "region": region(label) }, "message": message(&label.message) })
}

fn result(diagnostic: &Diagnostic) -> Value {
    let numbered = |(id, label)| {
        let mut location = location(label);
        location["id"] = json!(id);
        location
    };
    let change = |Edit { place, text, .. }: &Edit| {
        let replacement =
            json!({ "deletedRegion": region(place), "insertedContent": { "text": text } });
        json!({ "artifactLocation": artifact(place), "replacements": [replacement] })
    };
    let edits_files = |repair: &&Repair| repair.edits.iter().all(|edit| is_in_a_file(&edit.place));
    let fix = diagnostic.repair.as_ref().filter(edits_files).map(|repair| {
        let description = diagnostic.fix.as_ref().map(|text| format!("Write {text}"));
        json!({
            "description": message(&description.or(diagnostic.help.clone()).unwrap_or_default()),
            "artifactChanges": repair.edits.iter().map(change).collect::<Value>(),
        })
    });
    // Code scanning needs a location, so a related one stands in for one that is in no file.
    let labels = diagnostic.location.iter().chain(&diagnostic.related);
    let (in_files, elsewhere): (Vec<_>, Vec<_>) = labels.partition(|label| is_in_a_file(label));
    let text = full_message(diagnostic) + &String::from_iter(elsewhere.into_iter().map(in_words));
    let mut in_files = in_files.into_iter();
    json!({
        "ruleId": diagnostic.rule,
        "level": severity(diagnostic),
        "message": message(&text),
        "locations": in_files.next().into_iter().map(location).collect::<Value>(),
        "relatedLocations": in_files.enumerate().map(numbered).collect::<Value>(),
        "fixes": fix.into_iter().collect::<Value>(),
    })
}

fn built_in_rule(rule: &Rule) -> Value {
    let configuration = match rule.level {
        Level::Error | Level::Late => json!({ "level": "error" }),
        Level::Off => json!({ "level": "warning", "enabled": false }),
        _ => json!({ "level": "warning" }),
    };
    json!({
        "id": rule.name,
        "shortDescription": message(summary(rule)),
        "fullDescription": message(rule.explanation),
        "help": { "text": escaped(&rule.to_string()), "markdown": escaped(&rule.to_markdown()) },
        "defaultConfiguration": configuration,
    })
}

/// A program's own rule is known only by its findings, so one of them describes it.
fn own_rule(finding: &Diagnostic) -> Value {
    let description = format!("A rule of this project. One finding: {}", finding.message);
    json!({
        "id": finding.rule,
        "shortDescription": message(&format!("The project's own rule `{}`.", finding.rule)),
        "fullDescription": message(&description),
        "help": message(finding.help.as_ref().unwrap_or(&description)),
        "defaultConfiguration": { "level": severity(finding) },
    })
}

pub fn sarif(diagnostics: &[Diagnostic]) -> String {
    let firsts = BTreeMap::from_iter(diagnostics.iter().rev().map(|it| (&*it.rule, it)));
    let known = jobc::rules();
    let describe = |finding: &Diagnostic| match known.iter().find(|it| it.name == finding.rule) {
        Some(rule) => built_in_rule(rule),
        None => own_rule(finding),
    };
    let rules: Value = firsts.into_values().map(describe).collect();
    let log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "jobc", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}
