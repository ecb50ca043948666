//! JSON. serde_json has no spans, so once it has found the text sound, a walk over that gives them.

use std::ops::Range;

use serde::de::{Deserialize, IgnoredAny};

use super::{Parsed, Tree};
use crate::lang::diagnostic::Problem;
use crate::lang::syntax::ast::ExprKind;

const DEEPEST_NESTING: usize = 128;

pub fn parse(tree: Tree<'_>) -> Parsed<'_> {
    read::<IgnoredAny>(tree, tree.text)?;
    Walk { tree, rest: tree.text }.value(0)
}

fn range_of(tree: Tree, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - tree.text.as_ptr().addr();
    start..start + part.len()
}

fn read<'a, T: Deserialize<'a>>(tree: Tree<'a>, part: &'a str) -> Result<T, Problem> {
    serde_json::from_str(part).map_err(|error| {
        let lines_above = part.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let start = range_of(tree, part).start + offset;
        let message = error.to_string();
        let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason);
        let (before, after) = tree.text.split_at(tree.text.floor_char_boundary(start));
        let reason = match after.chars().next() {
            Some('/' | '#') if error.is_syntax() && !reason.contains("escape") => {
                "it cannot have comments"
            }
            Some('}' | ']') if error.is_syntax() && before.trim_end().ends_with(',') => {
                "trailing comma"
            }
            _ => reason,
        };
        tree.invalid(start..start + 1, reason)
    })
}

struct Walk<'a> {
    tree: Tree<'a>,
    rest: &'a str,
}

impl<'a> Walk<'a> {
    fn offset(&self) -> usize {
        self.tree.text.len() - self.rest.len()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// The first byte of the next value, key or closing bracket.
    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        self.rest.bytes().next()
    }

    /// False at the end of a list or an object, which it then passes.
    fn has_more(&mut self) -> bool {
        let is_end = matches!(self.peek(), None | Some(b']' | b'}'));
        self.take(usize::from(is_end));
        !is_end
    }

    fn string(&mut self) -> Result<(String, Range<usize>), Problem> {
        let (bytes, mut last) = (self.rest.as_bytes(), 1);
        while let Some(byte) = bytes.get(last).filter(|byte| **byte != b'"') {
            last += if *byte == b'\\' { 2 } else { 1 };
        }
        let quoted = self.take(last + 1);
        Ok((read(self.tree, quoted)?, range_of(self.tree, quoted)))
    }

    fn value(&mut self, depth: usize) -> Parsed<'a> {
        let (tree, first, start) = (self.tree, self.peek(), self.offset());
        if depth > DEEPEST_NESTING {
            return Err(tree.too_deep(start..start + 1, DEEPEST_NESTING));
        }
        let kind = match first {
            Some(b'"') => tree.string(&self.string()?.0),
            Some(b'[') => {
                self.take(1);
                let mut elements = Vec::new();
                while self.has_more() {
                    elements.push(self.value(depth + 1)?);
                }
                tree.list(elements)
            }
            Some(b'{') => {
                self.take(1);
                let mut fields = Vec::new();
                while self.has_more() {
                    let (name, range) = self.string()?;
                    fields.push(tree.field(&name, range, self.value(depth + 1)?));
                }
                tree.record(fields)
            }
            _ => {
                let end = self.rest.find([' ', '\t', '\r', '\n', ',', ']', '}']);
                match self.take(end.unwrap_or(self.rest.len())) {
                    "null" => ExprKind::Null,
                    word @ ("true" | "false") => ExprKind::Bool(word == "true"),
                    digits => ExprKind::Number(digits),
                }
            }
        };
        Ok(tree.node(kind, start..self.offset()))
    }
}
