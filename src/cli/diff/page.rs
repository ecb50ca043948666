//! The result of `diff`, as text and as JSON.

use std::path::PathBuf;

use jobc::{Diff, Effect, GroupDiff, printable};
use serde_json::{Value, json};

use super::{Comparison, Unread};
use crate::changes::{self, Places};
use crate::markdown;
use crate::terminal::counted;

/// Each environment has a heading, unless it is the only one.
pub fn text(comparisons: &[Comparison], has_summary: bool) -> String {
    let part = |Comparison { environment, diffs, unread }: &Comparison| {
        let after = if has_summary { ", " } else { ":\n" };
        let heading = match environment {
            _ if comparisons.len() == 1 => String::new(),
            Some(name) => printable(&format!("In {name:?}")) + after,
            None => format!("In no environment{after}"),
        };
        heading + &page(diffs, unread, has_summary)
    };
    Vec::from_iter(comparisons.iter().map(part)).join("\n")
}

/// An unchanged job is only counted.
pub fn in_markdown(comparisons: &[Comparison]) -> String {
    let (mut rows, mut details, mut unchanged) = (Vec::new(), Vec::new(), 0);
    for Comparison { environment, diffs, unread } in comparisons {
        let place = environment
            .as_deref()
            .map_or(String::new(), |name| format!(" in {}", markdown::code(name)));
        let of_file = |file: &PathBuf| markdown::code(&file.to_string_lossy());
        for pair @ (file, diff) in diffs {
            let (job, verdict) = (markdown::code(&diff.id) + &place, changes::verdict(diff.effect));
            if diff.effect == Effect::Unchanged && diff.hidden_by_policy.is_empty() {
                unchanged += 1;
                continue;
            }
            details
                .push((format!("{job}: {verdict}"), page(std::slice::from_ref(pair), &[], false)));
            rows.push(vec![job, verdict.to_owned(), of_file(file)]);
        }
        rows.extend(
            unread
                .iter()
                .map(|it| vec![String::new(), format!("has errors{place}"), of_file(&it.path)]),
        );
    }
    let title =
        format!("Changes to {}; {unchanged} unchanged", counted(details.len() as u64, "job"));
    markdown::page(&title, &["Job", "Change", "File"], &rows, &details)
}

pub fn json(comparisons: &[Comparison], has_files: bool) -> Value {
    let (mut jobs, mut unread) = (Vec::new(), Vec::new());
    for comparison in comparisons {
        for (file, diff) in &comparison.diffs {
            let mut job = json!(diff);
            if has_files {
                job["file"] = file.to_string_lossy().into();
            }
            if let Some(name) = &comparison.environment {
                job["environment"] = name.as_str().into();
            }
            jobs.push(job);
        }
        for path in comparison.unread.iter().map(|it| it.path.to_string_lossy()) {
            if !unread.contains(&path) {
                unread.push(path);
            }
        }
    }
    json!({ "changed": comparisons.iter().any(Comparison::differs), "jobs": jobs, "unread": unread })
}

pub fn page(diffs: &[(PathBuf, Diff)], unread: &[Unread], has_summary: bool) -> String {
    let of_group = |group: &GroupDiff| {
        let verdict = changes::verdict(group.effect);
        match group.old_count.zip(group.new_count) {
            Some((old, new)) if new < old => {
                format!("{verdict}, and scaled down from {old} to {new}")
            }
            Some((old, new)) if new > old => {
                format!("{verdict}, and scaled up from {old} to {new}")
            }
            _ => verdict.to_owned(),
        }
    };
    let shown = diffs.iter().filter(|(_, diff)| diff.effect != Effect::Unchanged);
    let jobs = shown.map(|(_, diff)| changes::text(diff, Places::Hidden, of_group));
    let mut parts =
        Vec::from_iter(has_summary.then(|| summary(diffs, unread)).into_iter().chain(jobs));
    parts.extend(diffs.iter().filter_map(|(_, diff)| changes::hidden_by_policy(diff)));
    if parts.is_empty() { "No changes.\n".to_owned() } else { parts.join("\n") }
}

/// The jobs grouped by effect, the most disruptive effect first.
fn summary(diffs: &[(PathBuf, Diff)], unread: &[Unread]) -> String {
    let mut diffs: Vec<_> = diffs.iter().collect();
    diffs.sort_by_key(|(_, diff)| std::cmp::Reverse(diff.effect));
    let mut text = counted(diffs.len() as u64, "job") + ":\n";
    for alike in diffs.chunk_by(|(_, first), (_, second)| first.effect == second.effect) {
        let effect = alike[0].1.effect;
        text += &format!("  {} {}\n", alike.len(), changes::verdict(effect));
        for (file, diff) in alike.iter().filter(|_| effect != Effect::Unchanged) {
            text += &(printable(&format!("    {:?} in {}", diff.id, file.display())) + "\n");
        }
    }
    if !unread.is_empty() {
        text += &format!("{} with errors, not compared:\n", counted(unread.len() as u64, "file"));
        text.extend(unread.iter().map(|it| printable(&format!("  {}", it.path.display())) + "\n"));
    }
    text
}
