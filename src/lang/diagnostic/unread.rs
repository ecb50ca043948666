//! The error for a file that has no text.

use std::path::Path;

use bumpalo::Bump;

use super::{Code, Problem};
use crate::lang::source::{Role, Sources, Span, Unread};

pub fn cannot_read<'a>(
    arena: &'a Bump,
    sources: &Sources<'a>,
    path: &Path,
    Unread { reason, before }: Unread,
) -> Problem {
    let place = before.map(|before| {
        // Nothing tells which parts of such a file are secrets, so all of it is masked.
        let mask = |letter| if letter == '\n' { letter } else { '*' };
        let text: String = before.chars().map(mask).chain(['\u{fffd}']).collect();
        let file = sources.add(path.to_owned(), arena.alloc_str(&text), Role::User);
        Span::new(file, text.floor_char_boundary(text.len() - 1)..text.len())
    });
    Problem::new(Code::Read, format!("cannot read `{}`: {reason}", path.display()))
        .at(place, "here")
}

/// The unknown value that stands for a file which may be missing.
pub fn missing_file(shown: &str) -> Problem {
    Problem::new(Code::UnknownValue, format!("{shown} is missing, so its content is unknown"))
        .help("what depends on it is left unchecked")
}
