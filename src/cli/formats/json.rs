//! A JSON array of diagnostics.

use jobc::{Diagnostic, Label, Position};
use serde_json::{Value, json};

use super::{path, severity};

fn label(label: &Label) -> Value {
    let position = |position: Position| json!({ "line": position.line, "column": position.column });
    json!({ "file": path(label), "start": position(label.start), "end": position(label.end), "message": label.message })
}

pub fn json(diagnostics: &[Diagnostic]) -> String {
    let each = diagnostics.iter().map(|diagnostic| {
        json!({
            "severity": severity(diagnostic),
            "rule": diagnostic.rule,
            "code": diagnostic.code,
            "message": diagnostic.message,
            "location": diagnostic.location.as_ref().map(label),
            "related": diagnostic.related.iter().map(label).collect::<Value>(),
            "help": diagnostic.help,
            "fix": diagnostic.fix.as_ref().map(|replacement| json!({ "replacement": replacement })),
            "inputs": diagnostic.inputs,
        })
    });
    format!("{:#}\n", each.collect::<Value>())
}
