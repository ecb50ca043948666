//! Turns problems into diagnostics, which carry their own lines of source.

use rustc_hash::FxHashMap;

use super::report::Excerpt;
use super::words::abridged;
use super::{Diagnostic, Edit, Label, Position, Problem, Repair};
use crate::lang::source::{FileId, LineIndex, Sources, Span, Unit};

/// How much of a long line is shown before a label, and from its start on.
const BYTES_BEFORE: usize = 240;
const BYTES_AFTER: usize = 240;

pub struct Publisher<'s, 'a> {
    sources: &'s Sources<'a>,
    /// Where secrets are written: in order, and none overlaps another.
    hidden: Vec<Span>,
    indexes: FxHashMap<FileId, LineIndex>,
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
        let (main, rule) = (problem.span(), problem.rule().to_owned());
        let edits =
            problem.fix.zip(main).and_then(|(fix, main)| fix.edits(main, self.sources.text(main)));
        // An edit's text may be made from a secret's.
        let is_shown =
            |span: Span| !self.secrets_near(span).iter().any(|secret| secret.contains(span));
        let edits = edits.filter(|(edits, _)| edits.iter().all(|(span, _)| is_shown(*span)));
        let fix = match edits.as_ref().map(|(edits, _)| &edits[..]) {
            Some([(span, text)]) if Some(*span) == main => Some(text.clone()),
            _ => None,
        };
        let repair = edits.map(|(edits, safety)| {
            let edit = |(span, text)| Edit { place: self.label((span, String::new())), text };
            Repair { edits: edits.into_iter().map(edit).collect(), safety }
        });
        Diagnostic {
            fix,
            repair,
            inputs: Vec::new(),
            environments: Vec::new(),
            diff: Vec::new(),
            severity: problem.severity,
            rule,
            code: problem.code.rule().code,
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
        let index =
            self.indexes.entry(span.file).or_insert_with(|| LineIndex::new(text, Unit::Character));
        let from = text.floor_char_boundary(span.start as usize);
        let to = text.ceil_char_boundary(span.end as usize).max(from);
        let [start, end] = [from, to].map(|offset| {
            let (line, column) = index.position(text, offset);
            Position { line: line + 1, column: column + 1 }
        });
        let (bytes, whole_line) = (from..to, index.line(text, start.line - 1));
        let (line_start, line_end) =
            (whole_line.start, whole_line.start + text[whole_line].trim_end().len());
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
        let excerpt = Excerpt { line, marked: (first == line_start).then_some(marked) };
        Label { path: file.path.clone(), start, end, bytes, message: abridged(message), excerpt }
    }

    /// The secrets that overlap or touch the span.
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
