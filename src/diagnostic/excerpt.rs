//! Turns problems into diagnostics, which carry their own lines of source.

use rustc_hash::FxHashMap;

use super::report::Excerpt;
use super::{Diagnostic, Label, Position, Problem};
use crate::source::{FileId, Sources, Span};

/// How much of a long line is shown before a label, and from its start on.
const BYTES_BEFORE: usize = 160;
const BYTES_AFTER: usize = 240;

pub struct Publisher<'s, 'a> {
    sources: &'s Sources<'a>,
    /// Where secrets are written.
    hidden: Vec<Span>,
    line_starts: FxHashMap<FileId, Vec<usize>>,
}

impl<'s, 'a> Publisher<'s, 'a> {
    pub fn new(sources: &'s Sources<'a>, hidden: Vec<Span>) -> Self {
        Publisher { sources, hidden, line_starts: FxHashMap::default() }
    }

    pub fn publish(&mut self, problem: Problem) -> Diagnostic {
        let is_shown = |span: &Span| !self.hidden.iter().any(|secret| secret.contains(*span));
        let advised = problem.help.as_deref().zip(problem.span().filter(is_shown));
        Diagnostic {
            fix: advised.and_then(|(help, span)| {
                super::fix::replacement(problem.code, help, self.sources.text(span))
            }),
            inputs: Vec::new(),
            severity: problem.severity,
            code: problem.code.name(),
            message: problem.message,
            location: problem.main.map(|label| self.label(label)),
            related: problem.related.into_iter().map(|label| self.label(label)).collect(),
            help: problem.help,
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
        let starts = self.line_starts.entry(span.file).or_insert_with(|| {
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let position = |offset: usize| {
            let line = starts.partition_point(|start| *start <= offset);
            Position { line, column: text[starts[line - 1]..offset].chars().count() + 1 }
        };
        let from = text.floor_char_boundary(span.start as usize);
        let to = text.ceil_char_boundary(span.end as usize).max(from);
        let (start, end) = (position(from), position(to));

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
        Label { path: file.path.clone(), start, end, message, excerpt: Excerpt { line, marked } }
    }

    /// Appends a span's text, with `*` for each character of a secret.
    fn copy(&self, span: Span, out: &mut String) {
        let overlaps = |secret: &&Span| {
            secret.file == span.file && secret.start < span.end && span.start < secret.end
        };
        let secrets: Vec<&Span> = self.hidden.iter().filter(overlaps).collect();
        for (index, character) in self.sources.text(span).char_indices() {
            let offset = span.start as usize + index;
            let hidden = secrets.iter().any(|secret| secret.range().contains(&offset));
            out.push(if hidden { '*' } else { character });
        }
    }
}
