//! A converted tree as text, with the source's comments and blank lines in their places.
//!
//! It prints only the forms that [`Tree`](super::tree::Tree) and the readers build, which have no
//! named patterns, `unset`, `else` items, named arguments or contracts on functions.

mod expressions;
mod strings;

use super::{Comment, Converted};
use crate::lang::diagnostic::words;
use crate::lang::source::Span;
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::*;

const WIDTH: usize = 100;

/// `relocate` gives the path that an import has in the printed file.
pub fn print(converted: &Converted, source: &str, relocate: &dyn Fn(&str) -> String) -> String {
    let (comments, keeps_layout) = (&converted.comments[..], converted.keeps_layout);
    let mut printer = Printer {
        out: String::new(),
        source,
        comments,
        keeps_layout,
        relocate,
        depth: 0,
        started: None,
        is_inline: false,
    };
    printer.items(converted.file.items, u32::MAX);
    printer.out.trim_start().to_owned() + "\n"
}

struct Printer<'p> {
    out: String,
    source: &'p str,
    /// The comments that are still to be printed.
    comments: &'p [Comment],
    keeps_layout: bool,
    relocate: &'p dyn Fn(&str) -> String,
    depth: usize,
    /// The offset that the last line was started for.
    started: Option<u32>,
    /// Whether everything must stay on this line.
    is_inline: bool,
}

impl Printer<'_> {
    fn newline(&mut self) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n("  ", self.depth));
    }

    /// Starts a line for what stands at this offset, after a blank one if the source has one.
    fn start_line(&mut self, offset: u32) {
        let before = self.source.get(..offset as usize).unwrap_or_default();
        let gap = &before[before.trim_end().len()..];
        let follows_opener = self.out.ends_with(['{', '[', '\n']);
        let is_first_there = self.started.replace(offset) != Some(offset);
        if self.keeps_layout && gap.matches('\n').count() > 1 && !follows_opener && is_first_there {
            self.out.push('\n');
        }
        self.newline();
    }

    fn comments_before(&mut self, offset: u32) {
        while let [comment, rest @ ..] = self.comments
            && comment.offset <= offset
        {
            let is_after_comment =
                self.out.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('#'));
            if comment.is_trailing && !is_after_comment && !self.out.is_empty() {
                self.out.push(' ');
            } else {
                self.start_line(comment.offset);
            }
            self.out += &comment.text;
            self.comments = rest;
        }
    }

    fn has_comments_before(&self, offset: u32) -> bool {
        self.comments.first().is_some_and(|comment| comment.offset < offset)
    }

    fn items(&mut self, items: &[Item], end: u32) {
        for item in items {
            self.comments_before(item.span.start);
            self.start_line(item.span.start);
            self.item(item);
        }
        self.comments_before(end.saturating_sub(1));
    }

    /// Prints on one line if the source did and it fits, and tells whether it did.
    fn try_inline(&mut self, span: Span, print: impl FnOnce(&mut Self)) -> bool {
        if self.is_inline {
            print(self);
            return true;
        }
        let written = self.source.get(span.range()).unwrap_or_default();
        let is_small =
            if self.keeps_layout { !written.contains('\n') } else { written.len() < 40 * WIDTH };
        if !is_small || self.has_comments_before(span.end) {
            return false;
        }
        let start = self.out.len();
        self.is_inline = true;
        print(self);
        self.is_inline = false;
        let fits = self.out.chars().rev().take_while(|letter| *letter != '\n').nth(WIDTH).is_none();
        if !fits {
            self.out.truncate(start);
        }
        fits
    }

    fn braces(&mut self, items: &[Item], span: Span) {
        if items.is_empty() && (self.is_inline || !self.has_comments_before(span.end)) {
            return self.out += "{}";
        }
        let is_nested = |item: &Item| {
            matches!(
                item.kind,
                ItemKind::Field(Field {
                    path: [_, _, ..],
                    value: Some((_, Expr { kind: ExprKind::Record([_, _, ..]), .. })),
                    ..
                })
            )
        };
        let may_be_inline = self.is_inline || self.keeps_layout || !items.iter().any(is_nested);
        let inline = |this: &mut Self| {
            this.out += "{ ";
            this.separated(items, Self::item);
            this.out += " }";
        };
        if !(may_be_inline && self.try_inline(span, inline)) {
            self.indented("{", "}", |this| this.items(items, span.end));
        }
    }

    fn indented(&mut self, open: &str, close: &str, print: impl FnOnce(&mut Self)) {
        self.out += open;
        self.depth += 1;
        with_stack(|| print(self));
        self.depth -= 1;
        self.newline();
        self.out += close;
    }

    fn separated<T>(&mut self, parts: &[T], mut print: impl FnMut(&mut Self, &T)) {
        for (index, part) in parts.iter().enumerate() {
            self.out += if index > 0 { ", " } else { "" };
            print(self, part);
        }
    }

    fn item(&mut self, item: &Item) {
        match item.kind {
            ItemKind::Field(field) => self.field(field),
            ItemKind::Let { name, value, .. } => {
                self.part(&format!("let {} = ", name.text), Some(value))
            }
            ItemKind::If { condition, then, .. } => {
                self.part("if ", Some(condition));
                self.out += " ";
                self.braces(then, item.span);
            }
            ItemKind::For(head, body) => {
                self.loop_head(head);
                self.out += " ";
                self.braces(body, item.span);
            }
            ItemKind::Rule { condition, message, at } => {
                self.part("assert ", condition);
                if self.is_inline {
                    self.out += " "
                } else {
                    self.newline()
                }
                self.part("else ", Some(message));
                self.part(" at ", at);
            }
            ItemKind::Unset(_) | ItemKind::Open => unreachable!("no reader builds this item"),
            ItemKind::Error => {}
        }
    }

    fn part(&mut self, before: &str, expression: Option<&Expr>) {
        if let Some(expression) = expression {
            self.out += before;
            self.expression(expression);
        }
    }

    fn field(&mut self, mut field: Field) {
        let mut length = field.path.len();
        self.path(field.path);
        // `a = { b = 1 }` reads better as `a.b = 1`, unless that would hide a block's heading.
        while let Field {
            contract: None,
            value: Some((Assignment::Define, Expr { kind: ExprKind::Record([only]), span })),
            ..
        } = field
            && let ItemKind::Field(
                inner @ Field { contract: None, value: Some((Assignment::Define, value)), .. },
            ) = only.kind
            && (self.is_inline || !self.has_comments_before(span.end))
            && (length < 2
                || field.path.len() < 2
                || !matches!(value.kind, ExprKind::Record([_, ..])))
        {
            self.out += ".";
            self.path(inner.path);
            length += inner.path.len();
            field = inner;
        }
        self.part(": ", field.contract);
        if let Some((assignment, value)) = field.value {
            let symbol = match assignment {
                Assignment::Define => " = ",
                Assignment::Default => " ?= ",
                Assignment::Append => " += ",
                Assignment::Remove => " -= ",
            };
            self.part(symbol, Some(value));
        }
    }

    fn path(&mut self, path: &[Segment]) {
        for (index, segment) in path.iter().enumerate() {
            self.out += if index > 0 { "." } else { "" };
            match segment.kind {
                SegmentKind::Name(name) => self.name(name),
                SegmentKind::Computed(key) => self.on_one_line(|this| this.expression(key)),
                SegmentKind::Pattern(..) => self.out += "*",
            }
        }
    }

    fn name(&mut self, name: &str) {
        if words::segment(name) == name {
            self.out += name
        } else {
            self.on_one_line(|this| this.string(&[Piece::Text(name, Span::NOWHERE)], false))
        }
    }

    fn on_one_line(&mut self, print: impl FnOnce(&mut Self)) {
        let was_inline = std::mem::replace(&mut self.is_inline, true);
        print(self);
        self.is_inline = was_inline;
    }

    fn loop_head(&mut self, head: &Loop) {
        self.out += "for ";
        self.out.extend(head.key.map(|key| format!("{}, ", key.text)));
        self.out += head.value.text;
        self.part(" in ", Some(head.source));
    }
}
