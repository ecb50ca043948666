//! Finds the comments, which are whatever looks like one outside a string.

use std::ops::Range;

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{BlockLabel, Body};
use hcl_edit::visit::{self, Visit};

use super::Translator;
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::Item;
use crate::nomad::convert::Comment;

#[derive(Default)]
struct Strings(Vec<Range<usize>>);

impl Visit for Strings {
    fn visit_expr(&mut self, expression: &Expression) {
        match expression {
            Expression::String(_)
            | Expression::StringTemplate(_)
            | Expression::HeredocTemplate(_) => self.0.extend(expression.span()),
            _ => with_stack(|| visit::visit_expr(self, expression)),
        }
    }

    fn visit_block_label(&mut self, label: &BlockLabel) {
        self.0.extend(label.span());
    }
}

pub fn find(source: &str, body: &Body) -> Vec<Comment> {
    let mut strings = Strings::default();
    strings.visit_body(body);
    strings.0.sort_by_key(|string| string.start);
    let mut comments = Vec::new();
    let mut at = 0;
    for string in strings.0.into_iter().chain(std::iter::once(source.len()..source.len())) {
        while let Some(found) = source.get(at..string.start).and_then(|code| code.find(['#', '/']))
        {
            at += found;
            at += read(source, at, &mut comments);
        }
        at = at.max(string.end);
    }
    comments
}

/// Adds the comment at an offset, if there is one, and tells how much to skip.
fn read(source: &str, at: usize, comments: &mut Vec<Comment>) -> usize {
    let rest = &source[at..];
    let before =
        source[..at].trim_end_matches(|letter: char| letter != '\n' && letter.is_whitespace());
    let is_trailing = !before.is_empty() && !before.ends_with('\n');
    let mut add = |text: String, is_trailing| {
        comments.push(Comment { offset: at as u32, text: text.trim_end().to_owned(), is_trailing })
    };
    if let Some((inside, _)) = rest.strip_prefix("/*").and_then(|inside| inside.split_once("*/")) {
        let lines: Vec<&str> =
            inside.trim_matches('*').trim_start_matches(['\r', '\n']).trim_end().lines().collect();
        // Text on the same line as the `/*` does not count towards the comment's indentation.
        let shared = usize::from(!inside.trim_start_matches('*').starts_with(['\r', '\n']));
        let margin = lines
            .iter()
            .skip(shared)
            .filter(|line| !line.trim().is_empty())
            .map(|line| line.len() - line.trim_start().len())
            .min();
        for (index, line) in lines.iter().enumerate() {
            let line = line
                .get(margin.unwrap_or(0)..)
                .filter(|_| index >= shared)
                .unwrap_or(line.trim_start());
            add(
                format!("# {}", line.strip_prefix("* ").unwrap_or(line)),
                is_trailing && lines.len() == 1,
            );
        }
        return inside.len() + 4;
    }
    if !rest.starts_with("//") && !rest.starts_with('#') {
        return 1;
    }
    let line = rest.lines().next().unwrap_or_default();
    add(
        line.strip_prefix("//").map_or_else(|| line.to_owned(), |text| format!("#{text}")),
        is_trailing,
    );
    line.len()
}

impl<'a> Translator<'_, 'a> {
    /// Moves the comments in a range to its start, to stand above what is there. Those in `kept` stay.
    pub(super) fn raise_comments(&mut self, range: Range<u32>, kept: Range<u32>) {
        let place = |offset| self.comments.partition_point(|comment| comment.offset < offset);
        let inside = place(range.start)..place(range.end.max(range.start));
        let comments = &mut self.comments[inside];
        for comment in comments.iter_mut().filter(|comment| !kept.contains(&comment.offset)) {
            (comment.offset, comment.is_trailing) = (range.start, false);
        }
        comments.sort_by_key(|comment| comment.offset);
    }

    /// For a block whose heading is dropped: its first item takes the heading's place.
    pub(super) fn hoist(&mut self, mut items: Vec<Item<'a>>, start: u32) -> Vec<Item<'a>> {
        if let Some(first) = items.first_mut() {
            self.raise_comments(start..first.span.start, 0..0);
            first.span.start = start;
        }
        items
    }
}
