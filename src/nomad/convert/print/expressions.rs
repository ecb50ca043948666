//! Expressions as text, with parentheses only where they are needed.

use super::Printer;
use crate::lang::source::Span;
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::*;

const LOOSEST: u16 = 0;

fn tightness(expression: &Expr) -> u16 {
    match expression.kind {
        ExprKind::If(..) | ExprKind::Function(_) => LOOSEST,
        ExprKind::Binary(operator, ..) => operator.level(),
        ExprKind::Negate(_) | ExprKind::Not(_) | ExprKind::Import { .. } => level::SIGN,
        ExprKind::Number(digits) if digits.starts_with('-') => level::SIGN,
        _ => level::SUFFIX,
    }
}

impl Printer<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) {
        with_stack(|| self.bare_expression(expression));
    }

    fn operand(&mut self, operand: &Expr, least: u16) {
        let is_loose = tightness(operand) < least;
        self.out += if is_loose { "(" } else { "" };
        self.expression(operand);
        self.out += if is_loose { ")" } else { "" };
    }

    fn bare_expression(&mut self, &Expr { kind, span }: &Expr) {
        let is_heredoc =
            self.source.get(span.start as usize..).is_some_and(|rest| rest.starts_with("<<"));
        match kind {
            ExprKind::Error | ExprKind::Null => self.out += "null",
            ExprKind::Bool(flag) => self.out += if flag { "true" } else { "false" },
            ExprKind::Number(text) | ExprKind::Name(text) => self.out += text,
            ExprKind::SelfRecord
            | ExprKind::Parenthesized(_)
            | ExprKind::Lets(..)
            | ExprKind::Bound(..) => {
                unreachable!("no reader builds this expression")
            }
            ExprKind::Text(text) => self.string(&[Piece::Text(text, span)], is_heredoc),
            ExprKind::Template(pieces) => self.string(pieces, is_heredoc),
            ExprKind::List(elements) => self.list(elements, span),
            ExprKind::Record(items) => self.braces(items, span),
            ExprKind::Function(function) => {
                self.out += "fn(";
                self.separated(function.parameters, |this, it| this.out += it.name.text);
                self.part(") => ", Some(function.body));
            }
            ExprKind::Access { record, name, .. } => {
                self.operand(record, level::SUFFIX);
                self.out += ".";
                self.name(name.text);
            }
            ExprKind::Index(container, index) => {
                self.operand(container, level::SUFFIX);
                self.part("[", Some(index));
                self.out += "]";
            }
            ExprKind::Call(callee, arguments) => {
                self.operand(callee, level::SUFFIX);
                self.out += "(";
                self.separated(arguments, |this, argument| this.expression(argument.value));
                self.out += ")";
            }
            ExprKind::Nullable(contract) => {
                self.operand(contract, level::SUFFIX);
                self.out += "?";
            }
            ExprKind::Negate(operand) | ExprKind::Not(operand) => {
                self.out += if matches!(kind, ExprKind::Not(_)) { "!" } else { "-" };
                self.operand(operand, level::SUFFIX);
            }
            ExprKind::Binary(operator, left, right) => {
                let is_comparison = operator.level() == level::COMPARE;
                self.operand(left, operator.level() + u16::from(is_comparison));
                self.out += &format!(" {} ", operator.symbol());
                self.operand(right, operator.level() + 1);
            }
            ExprKind::If(condition, then, otherwise) => {
                self.out += "if ";
                self.operand(condition, LOOSEST + 1);
                self.out += " then ";
                self.operand(then, LOOSEST + 1);
                self.part(" else ", Some(otherwise));
            }
            ExprKind::Import { path, as_text } => {
                self.out += "import ";
                self.on_one_line(|this| {
                    this.string(&[Piece::Text(&(this.relocate)(path), span)], false)
                });
                self.out += if as_text { " as text" } else { "" };
            }
        }
    }

    fn list(&mut self, elements: &[Element], span: Span) {
        let start = |element: &Element| match element {
            Element::Value(value) | Element::If(value, _) => value.span.start,
            Element::For(head, _) => head.source.span.start,
        };
        // A list of one record hugs it: `[{` … `}]`.
        let hugs = match elements {
            [] => self.is_inline || !self.has_comments_before(span.end),
            [Element::Value(only)] => {
                matches!(only.kind, ExprKind::Record(_))
                    && !self.has_comments_before(only.span.start)
            }
            _ => false,
        };
        let inline = |this: &mut Self| {
            this.out += "[";
            this.separated(elements, Self::element);
            this.out += "]";
        };
        if hugs {
            inline(self);
        } else if !self.try_inline(span, inline) {
            self.indented("[", "]", |this| {
                let has_rows = this.keeps_layout
                    && this.source.get(span.range()).is_some_and(|all| all.contains('\n'));
                let mut previous = None;
                for element in elements {
                    let between = previous.and_then(|end: u32| {
                        this.source.get(end as usize..start(element) as usize)
                    });
                    let is_pair = has_rows && between.is_some_and(|gap| !gap.contains('\n'));
                    if is_pair && !this.has_comments_before(start(element)) {
                        this.out += ", ";
                    } else {
                        this.comments_before(start(element));
                        this.start_line(start(element));
                    }
                    this.element(element);
                    previous = match element {
                        Element::Value(value) => Some(value.span.end),
                        _ => None,
                    };
                }
                this.comments_before(span.end.saturating_sub(1));
            });
        }
    }

    fn element(&mut self, element: &Element) {
        let body = match *element {
            Element::Value(value) => return self.expression(value),
            Element::If(condition, body) => {
                self.out += "if ";
                self.operand(condition, LOOSEST + 1);
                body
            }
            Element::For(head, body) => {
                self.loop_head(head);
                body
            }
        };
        self.out += " => ";
        self.element(body);
    }
}
