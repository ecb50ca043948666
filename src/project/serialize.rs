//! Diagnostics and diffs for serde. The command prints these shapes, so scripts depend on them.

use std::path::MAIN_SEPARATOR;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::lang::diagnostic::{Diagnostic, Label, Position, Repair, Safety};
use crate::nomad::diff::{Change, ChangeKind, Diff, Effect, GroupDiff, Line};

macro_rules! serialize_with {
    ($($type:ty: $shape:ident),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $shape(self).serialize(serializer)
            }
        }
    )*};
}

serialize_with!(Diagnostic: diagnostic, Label: label, Repair: repair);
serialize_with!(Diff: diff, GroupDiff: group, Change: change);

fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let mut json = json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "rule": diagnostic.rule,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "location": diagnostic.location,
        "related": diagnostic.related,
        "help": diagnostic.help,
        "fix": diagnostic.fix.as_ref().map(|replacement| json!({ "replacement": replacement })),
        "repair": diagnostic.repair,
        "inputs": diagnostic.inputs,
    });
    if !diagnostic.environments.is_empty() {
        json["environments"] = json!(diagnostic.environments);
    }
    if !diagnostic.diff.is_empty() {
        json["diff"] = json!(diagnostic.diff);
    }
    json
}

/// A label's range, and one more key.
fn place(label: &Label, key: &str, text: &str) -> Value {
    let file = label.path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let position = |position: Position| json!({ "line": position.line, "column": position.column });
    json!({ "file": file, "start": position(label.start), "end": position(label.end), key: text })
}

fn label(label: &Label) -> Value {
    place(label, "message", &label.message)
}

fn repair(repair: &Repair) -> Value {
    let edits: Value =
        repair.edits.iter().map(|edit| place(&edit.place, "text", &edit.text)).collect();
    json!({ "safe": repair.safety == Safety::Safe, "edits": edits })
}

fn diff(diff: &Diff) -> Value {
    json!({
        "id": diff.id,
        "namespace": diff.namespace,
        "region": diff.region,
        "effect": effect(diff.effect),
        "changes": changes(&diff.changes),
        "groups": diff.groups.iter().map(group).collect::<Value>(),
        "hidden_by_policy": changes(&diff.hidden_by_policy),
    })
}

fn group(group: &GroupDiff) -> Value {
    json!({
        "name": group.name,
        "effect": effect(group.effect),
        "old_count": group.old_count,
        "new_count": group.new_count,
        "changes": changes(&group.changes),
    })
}

fn changes(changes: &[Change]) -> Value {
    changes.iter().map(change).collect()
}

fn change(change: &Change) -> Value {
    let kind = match change.kind {
        ChangeKind::Added => "added",
        ChangeKind::Removed => "removed",
        ChangeKind::Reordered => "reordered",
        ChangeKind::Edited => "edited",
    };
    let line = |line: &Line| match line {
        Line::Same(text) => format!(" {text}"),
        Line::Removed(text) => format!("-{text}"),
        Line::Added(text) => format!("+{text}"),
        Line::Gap => "@@".to_owned(),
    };
    json!({
        "path": change.path,
        "kind": kind,
        "effect": effect(change.effect),
        "old": change.old,
        "new": change.new,
        "lines": change.lines.iter().map(line).collect::<Value>(),
        "elements": change.elements.iter().map(line).collect::<Value>(),
        "fields": changes(&change.fields),
        "file": change.location.as_ref().map(|at| at.path.to_string_lossy()),
        "line": change.location.as_ref().map(|at| at.line),
    })
}

fn effect(effect: Effect) -> &'static str {
    match effect {
        Effect::Unchanged => "unchanged",
        Effect::LaterRuns => "later-runs",
        Effect::InPlace => "in-place",
        Effect::MayRestart => "may-restart",
        Effect::Restart => "restart",
        Effect::Create => "create",
        Effect::Destroy => "destroy",
        Effect::Refused => "refused",
    }
}
