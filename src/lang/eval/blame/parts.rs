//! Finds a part of a string's value in the text that wrote it.
//!
//! The two differ by indentation, escapes and interpolation, in ways that depend on the file's
//! format. So the part is searched for, and a match counts only if the value and the text have
//! equally many: then they pair off in order.

use std::cell::LazyCell;
use std::ops::Range;

use crate::lang::eval::faults::Finding;
use crate::lang::eval::{Machine, Value};
use crate::lang::source::{Site, Span};

/// Searching so much text takes about as long as comparing two names.
const BYTES_PER_NAME: usize = 64;

impl<'a> Machine<'a> {
    /// Moves the main label from a string to some of its bytes, if they can be found.
    pub(super) fn narrow(&self, finding: &mut Finding, string: Value<'a>, bytes: Range<usize>) {
        let may_search =
            |text: &&str| !string.is_secret() && self.afford_hint(text.len() / BYTES_PER_NAME);
        let Some(text) = string.as_str().filter(may_search) else { return };
        let find = |site: Site| {
            let span = self.user_span(site)?;
            let (found, start) =
                (place(text, &bytes, self.sources.text(span))?, span.start as usize);
            Some(Span::new(span.file, start + found.start..start + found.end))
        };
        let Some(span) = find(string.origin.at).or_else(|| find(string.origin.from)) else {
            return;
        };
        let whole = finding.problem.main.replace((span, "here".to_owned()));
        // A waiver on the string's first line covers all of it.
        finding.field = finding.field.or(string.site());
        if let Some((whole, _)) = whole.filter(|(whole, _)| !whole.contains(span)) {
            finding.problem.related.insert(0, (whole, "it is used here".to_owned()));
        }
        finding.value = None;
    }
}

fn place(text: &str, bytes: &Range<usize>, written: &str) -> Option<Range<usize>> {
    let part = text.get(bytes.clone())?.lines().next()?;
    let part = bytes.start..bytes.start + part.len();
    let line_start = text[..part.start].rfind('\n').map_or(0, |end| end + 1);
    let line_end = text[part.end..].find(['\r', '\n']).map_or(text.len(), |end| part.end + end);
    let line = part.start - text[line_start..part.start].trim_start().len()..line_end;
    let readings = [(true, false), (false, true), (true, true)].map(|(backslashes, doubles)| {
        LazyCell::new(move || unescape(written, backslashes, doubles))
    });
    let contexts = [line.clone(), part.start..line.end, line.start..part.end, part.clone()];
    contexts.into_iter().find_map(|context| {
        let needle = &text[context.clone()];
        let starts =
            |within: &str| within.match_indices(needle).map(|(at, _)| at).collect::<Vec<_>>();
        let own = starts(text);
        let rank = own.binary_search(&context.start).ok()?;
        let find_in = |reading: &str| {
            let theirs = Some(starts(reading)).filter(|theirs| theirs.len() == own.len())?;
            let start = theirs[rank] + part.start - context.start;
            Some(start..start + part.len())
        };
        find_in(written).or_else(|| {
            readings.iter().map(LazyCell::force).find_map(|(reading, offsets)| {
                find_in(reading).map(|found| offsets[found.start]..offsets[found.end])
            })
        })
    })
}

/// The text without its backslash escapes, or the escapes `$${` and `%%{`, and where each byte came from.
fn unescape(written: &str, backslashes: bool, doubles: bool) -> (String, Vec<usize>) {
    let (mut reading, mut offsets, mut at) = (String::new(), Vec::new(), 0);
    while let Some(first) = written[at..].chars().next() {
        let rest = &written[at..];
        let (letter, length) = match rest.as_bytes() {
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] if doubles => (first, 2),
            [b'\\', ..] if backslashes => escape(rest).unwrap_or((first, 1)),
            _ => (first, first.len_utf8()),
        };
        reading.push(letter);
        offsets.resize(reading.len(), at);
        at += length;
    }
    offsets.push(at);
    (reading, offsets)
}

fn escape(rest: &str) -> Option<(char, usize)> {
    Some(match rest.as_bytes().get(1)? {
        b'n' => ('\n', 2),
        b'r' => ('\r', 2),
        b't' => ('\t', 2),
        b'u' => (char::from_u32(u32::from_str_radix(rest.get(2..6)?, 16).ok()?)?, 6),
        mark @ (b'"' | b'\\' | b'/') => (char::from(*mark), 2),
        _ => return None,
    })
}
