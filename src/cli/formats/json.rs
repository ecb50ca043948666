//! A JSON array of diagnostics.

use jobc::{Diagnostic, Label, Position, Repair, Safety};
use serde_json::{Value, json};

use super::{path, severity};

/// A label's range, and one more key.
fn place(label: &Label, key: &str, text: &str) -> Value {
    let position = |position: Position| json!({ "line": position.line, "column": position.column });
    json!({ "file": path(label), "start": position(label.start), "end": position(label.end), key: text })
}

fn label(label: &Label) -> Value {
    place(label, "message", &label.message)
}

fn repair(repair: &Repair) -> Value {
    let edits: Value =
        repair.edits.iter().map(|edit| place(&edit.place, "text", &edit.text)).collect();
    json!({ "safe": repair.safety == Safety::Safe, "edits": edits })
}

pub fn json(diagnostics: &[Diagnostic]) -> String {
    let each = diagnostics.iter().map(|diagnostic| {
        let mut json = json!({
            "severity": severity(diagnostic),
            "rule": diagnostic.rule,
            "code": diagnostic.code,
            "message": diagnostic.message,
            "location": diagnostic.location.as_ref().map(label),
            "related": diagnostic.related.iter().map(label).collect::<Value>(),
            "help": diagnostic.help,
            "fix": diagnostic.fix.as_ref().map(|replacement| json!({ "replacement": replacement })),
            "repair": diagnostic.repair.as_ref().map(repair),
            "inputs": diagnostic.inputs,
        });
        if !diagnostic.environments.is_empty() {
            json["environments"] = json!(diagnostic.environments);
        }
        if !diagnostic.diff.is_empty() {
            json["diff"] = json!(diagnostic.diff);
        }
        json
    });
    format!("{:#}\n", each.collect::<Value>())
}
