//! The texts of a job's Secrets, to hide them where nothing marks them.

use std::fmt;

use crate::lang::eval::MASK;

/// A secret shorter than this turns up in other text by chance, and masking it there would give it
/// away.
const SHORTEST_MASKED: usize = 4;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Secrets(Vec<String>);

impl fmt::Debug for Secrets {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(MASK.text)
    }
}

impl Secrets {
    /// Collects secrets from pairs of a text and its masked form.
    pub fn new<'t>(texts: impl IntoIterator<Item = (&'t str, &'t str)>) -> Secrets {
        let mut all = Vec::new();
        for secret in texts.into_iter().flat_map(|(text, masked)| hidden_parts(text, masked)) {
            // A message may quote it, or only one of its lines.
            let quoted = serde_json::Value::from(secret).to_string();
            all.extend([secret, &quoted[1..quoted.len() - 1]].map(str::to_owned));
            let lines = secret.lines().map(str::trim);
            all.extend(lines.filter(|line| line.len() >= SHORTEST_MASKED).map(str::to_owned));
        }
        all.retain(|secret| !secret.is_empty());
        all.sort();
        all.dedup();
        Secrets(all)
    }

    /// The secrets of several jobs that are long enough to be told from other text.
    pub fn long_enough<'s>(all: impl IntoIterator<Item = &'s Secrets>) -> Secrets {
        let texts = all.into_iter().flat_map(|secrets| &secrets.0);
        Secrets(texts.filter(|text| text.len() >= SHORTEST_MASKED).cloned().collect())
    }

    pub fn and(mut self, more: &Secrets) -> Secrets {
        self.0.extend_from_slice(&more.0);
        self
    }

    pub fn mask(&self, text: &str) -> String {
        let places = self.0.iter().flat_map(|secret| text.match_indices(secret.as_str()));
        let mut places: Vec<_> = places.map(|(at, found)| (at, at + found.len())).collect();
        places.sort_unstable();
        let (mut masked, mut done) = (String::new(), 0);
        for (start, end) in places {
            if start >= done {
                masked.extend([&text[done..start], MASK.text]);
            }
            done = done.max(end);
        }
        masked + &text[done..]
    }
}

/// What stands in `text` where `masked` has a mask.
fn hidden_parts<'t>(text: &'t str, masked: &str) -> Vec<&'t str> {
    let shown: Vec<&str> = masked.split(MASK.text).collect();
    let [first, between @ .., last] = &shown[..] else { return vec![text] };
    let inner = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let (mut rest, mut parts) = (inner.unwrap_or(text), Vec::new());
    for separator in between {
        if let Some((part, after)) = rest.split_once(separator) {
            parts.push(part);
            rest = after;
        }
    }
    parts.push(rest);
    parts
}
