//! The texts of a job's Secrets, to hide them where nothing marks them.

use std::fmt;
use std::sync::{Arc, OnceLock};

use aho_corasick::AhoCorasick;

use crate::lang::eval::MASK;

/// A secret shorter than this turns up in other text by chance, and masking it there would give it
/// away.
const SHORTEST_MASKED: usize = 4;

/// A longer secret is looked for by itself, since an automaton takes many bytes for each of its own.
const LONGEST_INDEXED: usize = 1024;

/// A list of shared sets, so that joining two copies no text.
#[derive(Clone, Default)]
pub struct Secrets(Vec<Arc<Set>>);

struct Set {
    short: Vec<String>,
    long: Vec<String>,
    /// Finds all the short ones in one pass.
    finder: OnceLock<Option<AhoCorasick>>,
}

impl Set {
    fn places_in(&self, text: &str, places: &mut Vec<(usize, usize)>) {
        match self.finder.get_or_init(|| AhoCorasick::new(&self.short).ok()) {
            Some(it) => {
                places.extend(it.find_overlapping_iter(text).map(|it| (it.start(), it.end())))
            }
            // With too many secrets to look for, any part may be one.
            None => places.push((0, text.len())),
        }
        let long = self.long.iter().flat_map(|secret| text.match_indices(secret.as_str()));
        places.extend(long.map(|(at, found)| (at, at + found.len())));
    }
}

impl PartialEq for Secrets {
    fn eq(&self, other: &Secrets) -> bool {
        self.texts().eq(other.texts())
    }
}

impl Eq for Secrets {}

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
        Secrets::of(all)
    }

    fn of(mut all: Vec<String>) -> Secrets {
        all.retain(|secret| !secret.is_empty());
        if all.is_empty() {
            return Secrets::default();
        }
        all.sort();
        all.dedup();
        let (short, long) = all.into_iter().partition(|it| it.len() <= LONGEST_INDEXED);
        Secrets(vec![Arc::new(Set { short, long, finder: OnceLock::new() })])
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|set| set.short.iter().chain(&set.long))
    }

    /// The secrets of several jobs that are long enough to be told from other text.
    pub fn long_enough<'s>(all: impl IntoIterator<Item = &'s Secrets>) -> Secrets {
        let texts = all.into_iter().flat_map(Secrets::texts);
        Secrets::of(texts.filter(|text| text.len() >= SHORTEST_MASKED).cloned().collect())
    }

    pub fn and(mut self, more: &Secrets) -> Secrets {
        self.0.extend_from_slice(&more.0);
        self
    }

    pub fn mask(&self, text: &str) -> String {
        self.mask_with(text, Vec::new())
    }

    /// As [`Self::mask`], for a text that may start or end in the middle of a secret.
    #[cfg_attr(not(feature = "cluster"), allow(dead_code))]
    pub fn mask_excerpt(&self, text: &str) -> String {
        // A cut through a character leaves the replacement character.
        let text = text.trim_matches('\u{fffd}');
        let mut places = Vec::new();
        for secret in self.texts() {
            for (head, tail) in secret.char_indices().map(|(at, _)| secret.split_at(at)) {
                if tail.len() >= SHORTEST_MASKED && text.starts_with(tail) {
                    places.push((0, tail.len()));
                }
                if head.len() >= SHORTEST_MASKED && text.ends_with(head) {
                    places.push((text.len() - head.len(), text.len()));
                }
            }
            if text.len() >= SHORTEST_MASKED && secret.contains(text) {
                places.push((0, text.len()));
            }
        }
        self.mask_with(text, places)
    }

    /// Masks each whole secret, and these ranges too.
    fn mask_with(&self, text: &str, mut places: Vec<(usize, usize)>) -> String {
        self.0.iter().for_each(|set| set.places_in(text, &mut places));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_that_is_cut_off_is_masked() {
        let secrets = Secrets::new([("pässword-hünter2", MASK.text)]);
        let whole = "one pässword-hünter2 two".as_bytes();
        let mask = |part| secrets.mask_excerpt(&String::from_utf8_lossy(part));
        for cut in 10..=16 {
            assert_eq!(mask(&whole[..cut]), "one (secret)");
            assert_eq!(mask(&whole[cut..]), "(secret) two");
        }
        assert_eq!(mask(&whole[6..16]), "(secret)");
        assert_eq!(mask(b"a word, p"), "a word, p");
    }
}
