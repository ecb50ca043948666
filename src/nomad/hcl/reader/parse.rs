//! Parses with hcl-edit, which stops at the first error. To find the rest, the line is blanked and
//! the file parsed again; the text keeps its length, so every span stays true.

use std::ops::Range;

use hcl_edit::parser::parse_body;
use hcl_edit::structure::Body;

use super::explain::{Stop, line_at};
use super::outline::Outline;
use super::unrendered;
use crate::lang::data::size::{Marks, bytes_to_parse};

use crate::lang::eval::{Fault, Machine, Outcome};
use crate::lang::source::{FileId, Span};
use crate::nomad::convert::spend;

const MOST_ATTEMPTS: usize = 40;
/// The search for further errors stops once this many bytes have been parsed again.
const MOST_REREAD: usize = 8 << 20;
const STEPS_PER_REREAD_BYTE: usize = 8;

pub fn parse(machine: &Machine, file: FileId) -> Outcome<Body> {
    let source = machine.sources.file(file).text;
    const MARKS: &Marks = &[(b",\n=", 400), (b"[{(", 600), (b".+-*/%<>!&|?", 250)];
    machine.afford_parsing(file, bytes_to_parse(MARKS, source))?;
    let mut text = with_plain_heredocs(source);
    let mut faults = None;
    for attempt in 0.. {
        let error = match stacker::maybe_grow(7 << 20, 8 << 20, || parse_body(&text)) {
            Ok(body) => return faults.map_or(Ok(body), Err),
            Err(error) => error,
        };
        let at = source.floor_char_boundary(error.location().offset());
        if attempt < MOST_ATTEMPTS
            && error.message().contains("object key")
            && let Some(key) = repeated_key(&text, at)
        {
            spend(machine, at * STEPS_PER_REREAD_BYTE, Span::new(file, key.clone()))?;
            // Nomad allows a repeated key, and hcl-edit does not. Keys are read from the source, so
            // the copy that is parsed can have the key respelt.
            let spelling = char::from(b'A' + (attempt % 26) as u8).to_string().repeat(key.len());
            text.replace_range(key, &spelling);
            continue;
        }
        let line = line_at(source, at);
        let (start, outline) = (line.start, Outline::of(&text));
        if let Some(problem) = unrendered::find(file, source, &outline, line.clone()) {
            return Err(machine.fault(problem));
        }
        let problem =
            Stop { file, source, outline: &outline, reason: error.message(), at }.explain();
        let is_elsewhere =
            problem.span().is_some_and(|span| !(start..=line.end).contains(&(span.start as usize)));
        faults = Some(machine.join(faults, machine.fault(problem)));
        // With a bracket left open, every later line would be blamed as well.
        let is_open = ["`]`", "`)`"].iter().any(|bracket| error.message().contains(bracket))
            && !source[start..at].contains(['[', '(']);
        let is_costly = attempt >= MOST_ATTEMPTS || (attempt + 1) * text.len() > MOST_REREAD;
        if is_costly || is_open || is_elsewhere || !stands_alone(&text[line.clone()]) {
            break;
        }
        text.replace_range(line.clone(), &" ".repeat(line.len()));
    }
    Err(faults.unwrap_or(Fault::REPORTED))
}

/// The marker of the heredoc that a line opens, and the offset of its `<<`.
fn heredoc_opened_by(line: &str) -> Option<(&str, usize)> {
    let (before, marker) = line.trim_end_matches(['\r', '\n']).rsplit_once("<<")?;
    let marker = marker.strip_prefix('-').unwrap_or(marker);
    let is_comment = ["#", "//"].iter().any(|mark| before.trim_start().starts_with(mark));
    (!is_comment && hcl_edit::Ident::try_new(marker).is_ok()).then_some((marker, before.len()))
}

/// hcl-edit ends a heredoc at a line that merely starts with the marker, and runs past the end of
/// an empty one. A heredoc's text is read from the source, so both can be disguised.
fn with_plain_heredocs(source: &str) -> String {
    let mut text = source.to_owned();
    let (mut open, mut start) = (None, 0);
    for line in source.split_inclusive('\n') {
        let first = start + line.len() - line.trim_start().len();
        match open {
            None => {
                open = heredoc_opened_by(line)
                    .map(|(marker, at)| (marker, start + at, start + line.len()))
            }
            Some((marker, opener, body)) if line.trim() == marker => {
                if body == start {
                    let whole = opener..first + marker.len();
                    text.replace_range(
                        whole.clone(),
                        &format!("\"\"{}", " ".repeat(whole.len() - 2)),
                    );
                }
                open = None;
            }
            Some((marker, ..)) if line.trim_start().starts_with(marker) => {
                text.replace_range(first..first + marker.len(), &".".repeat(marker.len()))
            }
            Some(_) => {}
        }
        start += line.len();
    }
    text
}

/// The letters of the key that starts at an offset, without its quotes.
fn repeated_key(text: &str, at: usize) -> Option<Range<usize>> {
    let rest = &text[at..];
    let start = at + rest.len() - rest.trim_start().len();
    match text[start..].strip_prefix('"') {
        Some(inner) => Some(start + 1..start + 1 + inner.find('"')?),
        None => Some(start..start + text[start..].find([' ', '\t', '=', ':'])?),
    }
    .filter(|key| !key.is_empty() && !text[key.clone()].contains(['\\', '$', '%', '(']))
}

/// Whether the line is one whole argument, so that the file makes sense without it.
fn stands_alone(line: &str) -> bool {
    let balance = |open, close| line.matches(open).count() == line.matches(close).count();
    let is_whole =
        balance('{', '}') && balance('[', ']') && balance('(', ')') && !line.contains("<<");
    is_whole && line.contains('=') && line.matches('"').count().is_multiple_of(2)
}
