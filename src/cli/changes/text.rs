//! A job's changes as text.

use jobc::{Change, ChangeKind, Diff, Effect, GroupDiff, Line, printable};

/// Whether each change says which `file:line` set it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Places {
    Shown,
    Hidden,
}

pub fn verdict(effect: Effect) -> &'static str {
    match effect {
        Effect::Unchanged => "unchanged",
        Effect::LaterRuns => "changed for later runs",
        Effect::MayRestart => "restarted where a node no longer suits it",
        Effect::Restart => "restarted",
        Effect::Create => "created",
        Effect::Destroy => "destroyed",
        Effect::Refused => "refused by Nomad until the old job is purged",
        _ => "updated in place",
    }
}

/// Lines that each end in a break. `of_group` gives the words after a group's name.
pub fn text(diff: &Diff, places: Places, of_group: impl Fn(&GroupDiff) -> String) -> String {
    let mut page = Page { text: String::new(), places };
    let namespace = Some(&diff.namespace).filter(|name| *name != "default");
    let namespace = namespace.map(|name| format!(" in namespace {name:?}")).unwrap_or_default();
    let region = Some(&diff.region).filter(|name| *name != "global");
    let region = region.map(|name| format!(" in region {name:?}")).unwrap_or_default();
    page.line(0, &format!("job {:?}{namespace}{region}: {}", diff.id, verdict(diff.effect)));
    page.changes(1, &diff.changes, true);
    for group in diff.groups.iter().filter(|_| diff.effect != Effect::Unchanged) {
        page.line(1, &format!("group {:?}: {}", group.name, of_group(group)));
        page.changes(2, &group.changes, true);
    }
    page.text
}

/// What a policy keeps out of [`text`], if anything.
pub fn hidden_by_policy(diff: &Diff) -> Option<String> {
    let mut page = Page { text: String::new(), places: Places::Hidden };
    page.line(
        0,
        &format!(
            "job {:?}: a policy applies to both sides, and hides these changes to the running job:",
            diff.id
        ),
    );
    page.changes(1, &diff.hidden_by_policy, true);
    (!diff.hidden_by_policy.is_empty()).then_some(page.text)
}

struct Page {
    text: String,
    places: Places,
}

impl Page {
    fn line(&mut self, depth: usize, text: &str) {
        let line = "  ".repeat(depth) + &printable(text);
        self.text.extend([line.trim_end_matches(' '), "\n"]);
    }

    fn changes(&mut self, depth: usize, changes: &[Change], is_outermost: bool) {
        for change in changes {
            let note = match change.effect {
                _ if !is_outermost => "",
                Effect::Restart => "  (restarts)",
                Effect::MayRestart => "  (may restart)",
                Effect::Refused => "  (cannot change)",
                _ => "",
            };
            let place = change.location.as_ref().filter(|_| self.places == Places::Shown);
            let place = place.map(|at| format!("  {}:{}", at.path.display(), at.line));
            self.line(depth, &format!("{}{note}{}", heading(change), place.unwrap_or_default()));
            for line in change.lines.iter().chain(&change.elements) {
                // The bar keeps a user's line from passing for ours, or for a CI runner's command.
                let line = match line {
                    Line::Same(text) => format!("  | {text}"),
                    Line::Removed(text) => format!("- | {text}"),
                    Line::Added(text) => format!("+ | {text}"),
                    Line::Gap => "  …".to_owned(),
                };
                self.line(depth + 1, &line);
            }
            self.changes(depth + 1, &change.fields, false);
        }
    }
}

fn heading(Change { path, kind, old, new, elements, .. }: &Change) -> String {
    let sign = match kind {
        ChangeKind::Added => "+",
        ChangeKind::Removed => "-",
        ChangeKind::Reordered => "~ order of",
        _ => "~",
    };
    match (old, new) {
        _ if !elements.is_empty() => format!("{sign} {path}"),
        (Some(old), Some(new)) => format!("{sign} {path}: {old} -> {new}"),
        (Some(only), None) | (None, Some(only)) => format!("{sign} {path} = {only}"),
        (None, None) => format!("{sign} {path}"),
    }
}
