//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use jobc::{Diagnostic, Edit, Label};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{full_message, path, severity};

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

fn artifact(label: &Label) -> Value {
    let scheme = if label.path.is_absolute() { "file://" } else { "" };
    json!({ "uri": format!("{scheme}{}", utf8_percent_encode(&path(label), NOT_IN_A_PATH)) })
}

fn region(label: &Label) -> Value {
    json!({ "startLine": label.start.line, "startColumn": label.start.column, "endLine": label.end.line, "endColumn": label.end.column })
}

/// Braces would be placeholders, and square brackets links.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](") })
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
    let fix = diagnostic.repair.as_ref().map(|repair| {
        let description = diagnostic.fix.as_ref().map(|text| format!("Write {text}"));
        json!({
            "description": message(&description.or(diagnostic.help.clone()).unwrap_or_default()),
            "artifactChanges": repair.edits.iter().map(change).collect::<Value>(),
        })
    });
    json!({
        "ruleId": diagnostic.rule,
        "level": severity(diagnostic),
        "message": message(&full_message(diagnostic)),
        "locations": diagnostic.location.iter().map(location).collect::<Value>(),
        "relatedLocations": diagnostic.related.iter().enumerate().map(numbered).collect::<Value>(),
        "fixes": fix.into_iter().collect::<Value>(),
    })
}

pub fn sarif(diagnostics: &[Diagnostic]) -> String {
    let names: BTreeSet<&str> = diagnostics.iter().map(|diagnostic| &*diagnostic.rule).collect();
    let known = jobc::rules();
    let describe = |name| match known.iter().find(|rule| rule.name == name) {
        Some(rule) => json!({ "id": name, "fullDescription": message(rule.explanation) }),
        None => json!({ "id": name }),
    };
    let rules: Value = names.into_iter().map(describe).collect();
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
