//! How to mend a problem: words for people and, where the mend is certain enough, edits for tools.

use super::Safety;
use crate::lang::source::Span;

#[derive(Clone, Debug)]
pub struct Advice {
    pub help: String,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug)]
pub enum Fix {
    /// Another name for the one that the main label ends in. A label on anything else gets no edit.
    Rename { from: String, to: String },
    /// Each span gives way to its text.
    Edits(Vec<(Span, String)>, Safety),
}

impl Advice {
    pub fn renaming(help: String, from: &str, to: &str) -> Advice {
        Advice { help, fix: Some(Fix::Rename { from: from.to_owned(), to: to.to_owned() }) }
    }
}

impl From<String> for Advice {
    fn from(help: String) -> Advice {
        Advice { help, fix: None }
    }
}

impl From<&str> for Advice {
    fn from(help: &str) -> Advice {
        help.to_owned().into()
    }
}

impl Fix {
    /// One edit that guesses what was meant.
    pub fn guess(span: Span, text: impl Into<String>) -> Fix {
        Fix::Edits(vec![(span, text.into())], Safety::Unsafe)
    }

    /// `main` is the problem's main label, and `labelled` the text under it.
    pub fn edits(self, main: Span, labelled: &str) -> Option<(Vec<(Span, String)>, Safety)> {
        let (from, to) = match self {
            Fix::Edits(edits, safety) => return Some((edits, safety)),
            Fix::Rename { from, to } => (from, to),
        };
        let quoted = |name: &str| serde_json::Value::from(name).to_string();
        let is_plain = super::words::segment(&to) == to;
        let edit = match labelled.strip_suffix(&from) {
            _ if labelled == quoted(&from) => (main, quoted(&to)),
            Some(before) if is_plain && (before.is_empty() || before.ends_with('.')) => {
                (Span { start: main.start + before.len() as u32, ..main }, to)
            }
            _ => return None,
        };
        Some((vec![edit], Safety::Unsafe))
    }
}
