//! `variable`, `variables` and `locals` blocks inside a job. Nomad takes them only at the top.

use hcl_edit::structure::{Block, Body};

use super::Translator;
use super::explain::line_at;
use crate::lang::diagnostic::{Advice, Fix, Safety};
use crate::lang::source::Span;

/// How many blocks down they are looked for: in a job, a group and a task.
const DEEPEST: usize = 3;

fn is_declaration(block: &Block) -> bool {
    matches!(block.ident.as_str(), "variable" | "variables" | "locals")
}

fn declarations_in<'t>(body: &'t Body, depth: usize, found: &mut Vec<&'t Block>) {
    for block in body.blocks() {
        if is_declaration(block) && depth > 0 {
            found.push(block);
        } else if matches!(block.ident.as_str(), "job" | "group" | "task") && depth < DEEPEST {
            declarations_in(&block.body, depth + 1, found);
        }
    }
}

impl<'t> Translator<'t, '_> {
    /// Refuses each such block, and notes its names so that their uses get no error of their own.
    pub(super) fn refuse_misplaced(&mut self, file: &'t Body) {
        let Some(job) = file.get_blocks("job").next().map(|job| self.span(job)) else { return };
        let mut blocks = Vec::new();
        declarations_in(file, 0, &mut blocks);
        for block in blocks {
            let kind = block.ident.as_str();
            let root = if kind == "locals" { "local" } else { "var" };
            let labels = block.labels.iter().map(|label| label.as_str());
            let keys =
                block.body.attributes().map(|it| it.key.as_str()).filter(|_| kind != "variable");
            self.misplaced_names.extend(labels.chain(keys).map(|name| (root, name)));
            self.misplaced_blocks.insert(self.span(block));
            let help = "move it outside the `job` block, to the top of the file".to_owned();
            let advice = Advice { help, fix: self.moved_before(self.span(block), job) };
            let message = format!("a `{kind}` block cannot stand inside a job");
            self.advise(self.span(&block.ident), message, Some(advice));
        }
    }

    /// None unless the block has its lines to itself.
    fn moved_before(&self, block: Span, job: Span) -> Option<Fix> {
        let (source, range) = (self.source, block.range());
        let (first, last) = (line_at(source, range.start), line_at(source, range.end));
        let (indent, after) =
            (&source[first.start..range.start], source[range.end..last.end].trim());
        if !indent.trim().is_empty() || !(after.is_empty() || after.starts_with('#')) {
            return None;
        }
        let lines = first.start..(last.end + 1).min(source.len());
        let text = &source[lines.clone()];
        // The indentation of a heredoc is part of its text.
        let indent = if text.contains("<<") { "" } else { indent };
        let moved =
            text.split_inclusive('\n').map(|line| line.strip_prefix(indent).unwrap_or(line));
        let gap = if text.ends_with("\r\n") { "\r\n" } else { "\n" };
        let edits = vec![
            (Span { end: job.start, ..job }, moved.chain([gap]).collect()),
            (Span::new(self.file, lines), String::new()),
        ];
        Some(Fix::Edits(edits, Safety::Unsafe))
    }
}
