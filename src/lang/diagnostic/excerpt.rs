//! Turns problems into diagnostics, which carry their own lines of source.

use rustc_hash::FxHashMap;

use super::report::Excerpt;
use super::words::abridged;
use super::{Diagnostic, Label, Position, Problem};
use crate::lang::source::{FileId, Sources, Span};

/// How much of a long line is shown before a label, and from its start on.
const BYTES_BEFORE: usize = 160;
const BYTES_AFTER: usize = 240;

pub struct Publisher<'s, 'a> {
    sources: &'s Sources<'a>,
    /// Where secrets are written: in order, and none overlaps another.
    hidden: Vec<Span>,
    indexes: FxHashMap<FileId, Index>,
}

/// Finds positions in a text, at a cost that does not grow with the length of a line.
struct Index {
    line_starts: Vec<usize>,
    /// How many characters start before each block of bytes.
    counts: Vec<usize>,
}

const BLOCK: usize = 256;

fn characters_starting_in(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| *byte & 0xc0 != 0x80).count()
}

impl Index {
    fn new(text: &str) -> Index {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let mut counts = vec![0];
        for (number, block) in text.as_bytes().chunks(BLOCK).enumerate() {
            counts.push(counts[number] + characters_starting_in(block));
        }
        Index { line_starts: line_starts.collect(), counts }
    }

    fn position(&self, text: &str, offset: usize) -> Position {
        let before = |at: usize| {
            self.counts[at / BLOCK] + characters_starting_in(&text.as_bytes()[at - at % BLOCK..at])
        };
        let line = self.line_starts.partition_point(|start| *start <= offset);
        Position { line, column: before(offset) - before(self.line_starts[line - 1]) + 1 }
    }
}

impl<'s, 'a> Publisher<'s, 'a> {
    pub fn new(sources: &'s Sources<'a>, mut hidden: Vec<Span>) -> Self {
        hidden.sort_unstable();
        hidden.dedup_by(|later, earlier| {
            let overlaps = later.file == earlier.file && later.start < earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        Publisher { sources, hidden, indexes: FxHashMap::default() }
    }

    pub fn publish(&mut self, problem: Problem) -> Diagnostic {
        let is_shown =
            |span: &Span| !self.secrets_near(*span).iter().any(|secret| secret.contains(*span));
        let advised = problem.help.as_deref().zip(problem.span().filter(is_shown));
        Diagnostic {
            fix: advised.and_then(|(help, span)| {
                super::fix::replacement(problem.code, help, self.sources.text(span))
            }),
            inputs: Vec::new(),
            severity: problem.severity,
            rule: problem.rule().to_owned(),
            code: problem.code.name(),
            message: abridged(problem.message),
            location: problem.main.map(|label| self.label(label)),
            related: problem.related.into_iter().map(|label| self.label(label)).collect(),
            help: problem.help.map(abridged),
        }
    }

    /// The number of a span's first line, and the text of that line.
    pub fn line(&mut self, span: Span) -> (usize, String) {
        let label = self.label((span, String::new()));
        (label.start.line, label.excerpt.line)
    }

    fn label(&mut self, (span, message): (Span, String)) -> Label {
        let file = self.sources.file(span.file);
        let text = file.text;
        let index = self.indexes.entry(span.file).or_insert_with(|| Index::new(text));
        let starts = &index.line_starts;
        let from = text.floor_char_boundary(span.start as usize);
        let to = text.ceil_char_boundary(span.end as usize).max(from);
        let (start, end) = (index.position(text, from), index.position(text, to));

        let line_start = starts[start.line - 1];
        let line_end = starts.get(start.line).map_or(text.len(), |next| next - 1);
        let line_end = line_start + text[line_start..line_end].trim_end().len();
        let (from, to) = (from.min(line_end), to.min(line_end));
        let first = text.ceil_char_boundary(from.saturating_sub(BYTES_BEFORE)).max(line_start);
        let last = text.floor_char_boundary(from + BYTES_AFTER).min(line_end);
        let to = to.min(last);

        let mut line = String::from(if first > line_start { "…" } else { "" });
        self.copy(Span::new(span.file, first..from), &mut line);
        let marked_from = line.chars().count();
        self.copy(Span::new(span.file, from..to), &mut line);
        if from == to && to == last {
            line.push(' ');
        }
        let marked = marked_from..line.chars().count().max(marked_from + 1);
        self.copy(Span::new(span.file, to..last), &mut line);
        line += if last < line_end { "…" } else { "" };
        let message = abridged(message);
        Label { path: file.path.clone(), start, end, message, excerpt: Excerpt { line, marked } }
    }

    /// Those that overlap or touch the span.
    fn secrets_near(&self, span: Span) -> &[Span] {
        let from = self
            .hidden
            .partition_point(|secret| (secret.file, secret.end) < (span.file, span.start));
        let rest = &self.hidden[from..];
        &rest[..rest.partition_point(|secret| (secret.file, secret.start) <= (span.file, span.end))]
    }

    /// Appends a span's text, with `*` for each character of a secret.
    fn copy(&self, span: Span, out: &mut String) {
        let secrets = self.secrets_near(span);
        for (index, character) in self.sources.text(span).char_indices() {
            let offset = span.start as usize + index;
            let hidden = secrets.iter().any(|secret| secret.range().contains(&offset));
            out.push(if hidden { '*' } else { character });
        }
    }
}
