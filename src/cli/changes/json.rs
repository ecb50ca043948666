//! A job's changes as JSON.

use jobc::{Change, ChangeKind, Diff, Effect, GroupDiff, Line};
use serde_json::{Value, json};

pub fn json(diff: &Diff) -> Value {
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
        _ => "edited",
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
        Effect::MayRestart => "may-restart",
        Effect::Restart => "restart",
        Effect::Create => "create",
        Effect::Destroy => "destroy",
        Effect::Refused => "refused",
        _ => "in-place",
    }
}
