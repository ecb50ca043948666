//! Fields, `let`s, rules, and the `if` and `for` around them.

use super::printer::{Join, Printer};
use crate::lang::stack::with_stack;
use crate::lang::syntax::Kind;
use crate::lang::syntax::ast::{Expr, Item, ItemKind, Loop, Segment, SegmentKind};

impl Printer<'_> {
    pub fn item(&mut self, item: &Item) {
        with_stack(|| self.item_kind(&item.kind));
    }

    fn item_kind(&mut self, kind: &ItemKind) {
        let (outer, inner) = (self.indent, self.indent + 1);
        match *kind {
            ItemKind::Error | ItemKind::Open => self.token(),
            ItemKind::Field(field) => {
                self.path(field.path, inner);
                self.contract_and_value(field.contract, field.value.map(|(_, value)| value), inner);
            }
            ItemKind::Let { contract, value, .. } => {
                self.token();
                self.spaced(inner);
                self.contract_and_value(contract, Some(value), inner);
            }
            ItemKind::If { condition, then, otherwise } => {
                self.token();
                self.operand(condition, inner);
                self.body(then, outer);
                self.else_branch(otherwise, outer);
            }
            ItemKind::For(head, body) => {
                self.loop_head(head, inner);
                self.body(body, outer);
            }
            ItemKind::Rule { condition, message, at } => {
                let is_written = self.source(self.next) != "fail";
                self.token();
                if let Some(condition) = condition.filter(|_| is_written) {
                    self.operand(condition, inner);
                    self.spaced(outer);
                }
                self.operand(message, inner);
                if let Some(at) = at {
                    self.spaced(outer);
                    self.operand(at, inner);
                }
            }
            ItemKind::Unset(path) => {
                self.token();
                self.gap(Join::Space, inner);
                self.path(path, inner);
            }
        }
    }

    fn body(&mut self, items: &[Item], indent: usize) {
        self.gap(Join::Space, indent);
        self.indent = indent;
        self.braces(items);
    }

    /// The tree does not tell `else if` from `else { if`, or `else {}` from nothing.
    fn else_branch(&mut self, items: &[Item], indent: usize) {
        if self.kind(self.next) != Some(Kind::Else) {
            return;
        }
        self.spaced(indent);
        match items {
            [conditional] if self.kind(self.next) == Some(Kind::If) => {
                self.gap(Join::Space, indent);
                self.item(conditional);
            }
            _ => self.body(items, indent),
        }
    }

    pub fn loop_head(&mut self, head: &Loop, indent: usize) {
        self.token();
        if head.key.is_some() {
            self.spaced(indent);
            self.out.push(',');
        }
        self.spaced(indent);
        self.spaced(indent);
        self.operand(head.source, indent);
    }

    /// `: contract = value`, with any of the marks for assignment.
    pub fn contract_and_value(
        &mut self,
        contract: Option<&Expr>,
        value: Option<&Expr>,
        indent: usize,
    ) {
        if let Some(contract) = contract {
            self.tight(indent);
            self.operand(contract, indent);
        }
        if let Some(value) = value {
            self.spaced(indent);
            self.operand(value, indent);
        }
    }

    fn path(&mut self, path: &[Segment], indent: usize) {
        for (number, segment) in path.iter().enumerate() {
            if number > 0 {
                self.tight(indent);
                self.gap(Join::Tight, indent);
            }
            match segment.kind {
                SegmentKind::Name(_) | SegmentKind::Pattern(None, _) => self.word(),
                SegmentKind::Computed(key) => self.expression(key),
                SegmentKind::Pattern(Some(_), contract) => {
                    self.enclosed(&[contract], |printer, contract| {
                        printer.token();
                        printer.contract_and_value(*contract, None, indent);
                    });
                }
            }
        }
    }
}
