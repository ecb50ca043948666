//! Finds the comments, which are whatever looks like one outside a string.

use std::ops::Range;

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{BlockLabel, Body};
use hcl_edit::visit::{self, Visit};

use super::Translator;
use crate::convert::Comment;
use crate::stack::with_stack;
use crate::syntax::ast::Item;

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
    let is_trailing = !source[..at].rsplit('\n').next().unwrap_or_default().trim().is_empty();
    let mut add = |text: String, is_trailing| {
        comments.push(Comment { offset: at as u32, text: text.trim_end().to_owned(), is_trailing })
    };
    let line = rest.lines().next().unwrap_or_default();
    if let Some((inside, _)) = rest.strip_prefix("/*").and_then(|inside| inside.split_once("*/")) {
        let lines: Vec<&str> =
            inside.trim_matches('*').trim_start_matches(['\r', '\n']).trim_end().lines().collect();
        // A line that shares the `/*` says nothing of the margin.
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
    match line.strip_prefix("//") {
        Some(text) => add(format!("#{text}"), is_trailing),
        None if line.starts_with('#') => add(line.to_owned(), is_trailing),
        None => return 1,
    }
    line.len()
}

impl<'a> Translator<'_, 'a> {
    /// Moves the comments in a range to an offset, to stand above what starts there.
    pub(super) fn move_comments(&mut self, from: Range<u32>, to: u32) {
        for comment in self.comments.iter_mut().filter(|comment| from.contains(&comment.offset)) {
            (comment.offset, comment.is_trailing) = (to, false);
        }
    }

    /// For a block whose heading is dropped: its first item takes the heading's place.
    pub(super) fn hoist(&mut self, mut items: Vec<Item<'a>>, start: u32) -> Vec<Item<'a>> {
        if let Some(first) = items.first_mut() {
            self.move_comments(start..first.span.start, start);
            first.span.start = start;
        }
        items
    }
}
