//! Where two JSON values differ.

use serde_json::Value;
use similar::TextDiff;

use crate::lang::diagnostic::path::Key;

const MOST_LINES: usize = 200;
/// A line-by-line diff of texts that differ throughout takes the square of their length.
const MOST_LINES_COMPARED: usize = 5_000;

/// The path to the first place where two trees differ, and what each has there.
pub type Difference<'v> = (Vec<Key<&'v str>>, [Option<&'v Value>; 2]);

pub fn difference<'v>(first: &'v Value, second: &'v Value) -> Option<Difference<'v>> {
    let below = |key, own: Option<&'v Value>, other: Option<&'v Value>| {
        let (keys, values) = match own.zip(other) {
            Some((own, other)) => difference(own, other)?,
            None => (Vec::new(), [own, other]),
        };
        Some(([vec![key], keys].concat(), values))
    };
    match (first, second) {
        (Value::Object(own), Value::Object(other)) => {
            let others = other.keys().filter(|key| !own.contains_key(*key));
            own.keys()
                .chain(others)
                .find_map(|key| below(Key::Name(&**key), own.get(key), other.get(key)))
        }
        (Value::Array(own), Value::Array(other)) => (0..own.len().max(other.len()))
            .find_map(|at| below(Key::Index(at), own.get(at), other.get(at))),
        _ => (first != second).then(|| (Vec::new(), [Some(first), Some(second)])),
    }
}

/// Both values as the lines of a unified diff. Two strings are compared as text.
pub fn diff_lines(old: &Value, new: &Value) -> Vec<String> {
    let [old, new] = [old, new].map(|value| {
        let mut sorted = value.clone();
        sorted.sort_all_objects();
        let text = value.as_str().filter(|_| old.is_string() && new.is_string());
        let text = text.map_or_else(|| format!("{sorted:#}"), str::to_owned);
        Vec::from_iter(text.split('\n').map(str::to_owned))
    });
    let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count().saturating_sub(3);
    let [old, new] = [&old, &new].map(|lines| {
        Vec::from_iter(lines[same..].iter().take(MOST_LINES_COMPARED).map(String::as_str))
    });
    let diff = TextDiff::from_slices(&old, &new);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(3) {
        lines.extend((!lines.is_empty()).then(|| "  …".to_owned()));
        let changes = hunk.iter().flat_map(|op| diff.iter_changes(op));
        lines.extend(changes.map(|change| format!("{} {}", change.tag(), change.value())));
    }
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES.., ["  …".to_owned()]);
    }
    lines
}
