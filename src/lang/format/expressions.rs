//! Expressions and list elements, and the indentation of their later lines.
//!
//! Each function starts at its first token: the caller has laid out what comes before that.

use super::printer::{Join, Printer};
use crate::lang::stack::with_stack;
use crate::lang::syntax::Kind;
use crate::lang::syntax::ast::{Argument, Element, Expr, ExprKind, Function};

impl Printer<'_> {
    /// An expression after a space; or at `indent`, if it starts a line.
    pub fn operand(&mut self, expression: &Expr, indent: usize) {
        self.gap(Join::Space, indent);
        self.expression(expression);
    }

    pub fn expression(&mut self, expression: &Expr) {
        with_stack(|| self.expression_kind(&expression.kind));
    }

    fn expression_kind(&mut self, kind: &ExprKind) {
        let inner = self.indent + 1;
        match *kind {
            ExprKind::Error
            | ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Number(_)
            | ExprKind::Text(_)
            | ExprKind::Name(_)
            | ExprKind::SelfRecord => self.word(),
            ExprKind::Template(pieces) => self.template(pieces),
            ExprKind::List(elements) => self.list(elements),
            ExprKind::Record(items) => self.braces(items),
            ExprKind::Function(function) => self.function(function),
            ExprKind::Parenthesized(value) => self.enclosed_expression(value),
            ExprKind::Lets(lets, value) => {
                let members = Vec::from_iter(lets.iter().map(Some).chain([None]));
                self.enclosed(&members, |printer, member| match member {
                    Some(binding) => printer.item(binding),
                    None => printer.expression(value),
                });
            }
            ExprKind::Access { record, .. } => {
                self.expression(record);
                self.tight(inner);
                self.gap(Join::Tight, inner);
                self.word();
            }
            ExprKind::Index(value, index) => {
                self.expression(value);
                self.gap(Join::Tight, inner);
                if self.kind(self.next) == Some(Kind::Dot) {
                    self.token();
                    self.gap(Join::Tight, inner);
                    self.expression(index);
                } else {
                    self.enclosed_expression(index);
                }
            }
            ExprKind::Call(function, arguments) => {
                self.expression(function);
                self.gap(Join::Tight, inner);
                self.enclosed(arguments, Self::argument);
            }
            ExprKind::Nullable(contract) => {
                self.expression(contract);
                self.tight(inner);
            }
            ExprKind::Negate(value) | ExprKind::Not(value) => {
                self.token();
                self.gap(Join::Tight, inner);
                self.expression(value);
            }
            ExprKind::Bound(_, limit) => {
                self.token();
                self.operand(limit, inner);
            }
            ExprKind::Binary(_, left, right) => {
                // Level with the members around it, a later line would look like one of them.
                let is_member = self.member_start == Some(self.next);
                let indent = if is_member { inner } else { self.hanging_indent() };
                self.expression(left);
                self.spaced(indent);
                self.operand(right, indent);
            }
            ExprKind::If(..) => self.conditional(kind),
            ExprKind::Import { as_text, .. } => {
                self.token();
                self.gap(Join::Space, inner);
                self.word();
                if as_text {
                    self.spaced(inner);
                    self.spaced(inner);
                }
            }
        }
    }

    pub fn enclosed_expression(&mut self, expression: &Expr) {
        self.enclosed(&[expression], |printer, expression| printer.expression(expression));
    }

    /// Every `then` and `else` of a chain has the same level.
    fn conditional<'e>(&mut self, mut kind: &'e ExprKind<'e>) {
        let indent = self.hanging_indent();
        while let ExprKind::If(condition, then, otherwise) = kind {
            self.token();
            self.operand(condition, indent + 1);
            self.spaced(indent);
            self.operand(then, indent + 1);
            self.spaced(indent);
            if self.is_broken_before(self.next) {
                return self.operand(otherwise, indent + 1);
            }
            self.gap(Join::Space, indent);
            kind = &otherwise.kind;
        }
        with_stack(|| self.expression_kind(kind));
    }

    fn function(&mut self, function: &Function) {
        let inner = self.indent + 1;
        self.token();
        self.gap(Join::Tight, inner);
        self.enclosed(function.parameters, |printer, parameter| {
            printer.token();
            printer.contract_and_value(parameter.contract, parameter.default, printer.indent + 1);
        });
        self.contract_and_value(function.result, Some(function.body), inner);
    }

    fn argument(&mut self, argument: &Argument) {
        if argument.name.is_some() {
            self.token();
            self.contract_and_value(None, Some(argument.value), self.indent + 1);
        } else {
            self.expression(argument.value);
        }
    }

    pub fn element<'e>(&mut self, mut element: &'e Element<'e>) {
        loop {
            let inner = self.indent + 1;
            element = match *element {
                Element::Value(value) => return self.expression(value),
                Element::If(condition, body) => {
                    self.token();
                    self.operand(condition, inner);
                    body
                }
                Element::For(head, body) => {
                    self.loop_head(head, inner);
                    body
                }
            };
            self.spaced(inner);
            self.gap(Join::Space, inner);
        }
    }
}
