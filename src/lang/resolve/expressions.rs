//! Resolves expressions.

use super::ir::*;
use super::scopes::{Binder, ScopeKind};
use super::{Resolver, Text};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::source::{Role, Span};
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast;

impl<'a> Resolver<'_, 'a> {
    pub(super) fn expression(&mut self, expression: &ast::Expr<'a>) -> &'a Expr<'a> {
        match expression.kind {
            _ if !self.effort.afford_expression(self.scopes.len(), expression.span) => {
                self.node(ExprKind::Error, expression.span)
            }
            ast::ExprKind::Parenthesized(inner) => self.expression(inner),
            _ => {
                let kind = with_stack(|| self.kind(expression));
                self.node(kind, expression.span)
            }
        }
    }

    fn kind(&mut self, &ast::Expr { kind, span }: &ast::Expr<'a>) -> ExprKind<'a> {
        use ast::ExprKind as Tree;
        match kind {
            Tree::Error => {
                self.lints = None;
                ExprKind::Error
            }
            Tree::Null => ExprKind::Null,
            Tree::Bool(flag) => ExprKind::Bool(flag),
            Tree::Number(digits) => self.number(digits, span),
            Tree::Negate(&ast::Expr { kind: Tree::Number(digits), .. }) => {
                self.number(&format!("-{digits}"), span)
            }
            Tree::Text(text) => {
                if self.text[span.start as usize..].starts_with('"') {
                    self.note_placeholders(text, span);
                }
                self.text_of(text)
            }
            Tree::Template(pieces) => self.template(pieces),
            Tree::Name(name) => self.name(name, span),
            Tree::SelfRecord => self.self_record(span, None),
            Tree::List(elements) => ExprKind::List(self.all(elements, Self::element)),
            Tree::Record(items) => ExprKind::Braces(self.braces(items, self.site(span))),
            Tree::Function(function) => self.function(function, span),
            Tree::Parenthesized(inner) => self.kind(inner),
            Tree::Lets(lets, value) => {
                self.enter(ScopeKind::Plain);
                self.bind_lets(lets);
                let value = self.expression(value);
                ExprKind::Lets(self.arena.alloc(Program { slots: self.leave(), value }))
            }
            Tree::Access { record, name, optional } => self.access(record, name, optional),
            Tree::Index(value, index) => {
                ExprKind::Index(self.expression(value), self.expression(index))
            }
            Tree::Call(callee, arguments) => self.call(callee, arguments),
            Tree::Nullable(contract) => ExprKind::Nullable(self.expression(contract)),
            Tree::Negate(value) => ExprKind::Negate(self.expression(value)),
            Tree::Not(value) => ExprKind::Not(self.expression(value)),
            Tree::Bound(_, &ast::Expr { kind: Tree::Nullable(limit), span: whole }) => {
                let bound = self.sources.text(span.to(limit.span));
                let message = "this `?` belongs to the limit, not to the bound";
                self.refuse(whole, message, format!("write `({bound})?`"))
            }
            Tree::Bound(test, limit) => ExprKind::Bound(test, self.expression(limit)),
            Tree::Binary(
                Operator::With,
                _,
                &ast::Expr { kind: Tree::Binary(Operator::Merge, ..), span },
            ) => {
                let help = "write `a with (b & c)`, or `(a with b) & c`".to_owned();
                self.refuse(span, "`&` on the right of `with` needs parentheses", help)
            }
            Tree::Binary(operator, left, right) => {
                self.lint_open_else(operator, right);
                ExprKind::Binary(operator, self.expression(left), self.expression(right))
            }
            Tree::If(condition, then, otherwise) => ExprKind::If(
                self.arena.alloc([condition, then, otherwise].map(|part| self.expression(part))),
            ),
            Tree::Import { path, as_text } => {
                let kind = if as_text { ImportKind::Text } else { ImportKind::Value };
                let import = &*self.arena.alloc(Import { path, kind });
                if self.role != Role::Stdlib && !as_text {
                    self.findings.imports.push((import, self.site(span)));
                }
                ExprKind::Import(import)
            }
        }
    }

    pub(super) fn refuse(&mut self, span: Span, message: &str, help: String) -> ExprKind<'a> {
        self.complain(Problem::new(Code::Syntax, message).at(span, "here").help(help))
    }

    pub(super) fn text_of(&self, text: &'a str) -> ExprKind<'a> {
        ExprKind::Text(self.arena.alloc(Text { text, masked: None }))
    }

    fn number(&mut self, written: &str, span: Span) -> ExprKind<'a> {
        if let Ok(number) = written.parse() {
            return ExprKind::Int(number);
        }
        let digits = written.replace('_', "");
        let number = match digits.contains(['.', 'e', 'E']) {
            true => {
                digits.parse().ok().filter(|number: &f64| number.is_finite()).map(ExprKind::Float)
            }
            false => digits.parse().ok().map(ExprKind::Int),
        };
        number.unwrap_or_else(|| {
            let problem = Problem::new(Code::Arithmetic, "this number does not fit in 64 bits");
            self.complain(problem.at(span, "here").help("if it is an ID, put it in quotes"))
        })
    }

    fn template(&mut self, pieces: &[ast::Piece<'a>]) -> ExprKind<'a> {
        let written: Vec<_> =
            pieces.iter().filter(|piece| !matches!(piece, ast::Piece::Text("", _))).collect();
        ExprKind::Template(self.all(&written, |this, piece| match **piece {
            ast::Piece::Insert(value) => this.expression(value),
            ast::Piece::Text(text, span) => {
                this.note_placeholders(text, span);
                this.node(this.text_of(text), span)
            }
        }))
    }

    fn element(&mut self, element: &ast::Element<'a>) -> Element<'a> {
        with_stack(|| match *element {
            ast::Element::Value(value) => Element::Value(self.expression(value)),
            ast::Element::If(condition, body) => {
                Element::If(self.expression(condition), self.arena.alloc(self.element(body)))
            }
            ast::Element::For(head, body) => {
                let source = self.expression(head.source);
                self.enter_loop(head, ScopeKind::Plain);
                let body = self.arena.alloc(self.element(body));
                self.leave();
                Element::For(source, body)
            }
        })
    }

    pub(super) fn enter_loop(&mut self, head: &ast::Loop<'a>, kind: ScopeKind) {
        self.enter(kind);
        match head.key {
            Some(key) => self.bind(key, Binder::Loop),
            None => self.add_slot(None),
        };
        self.bind(head.value, Binder::Loop);
    }

    fn function(&mut self, function: &ast::Function<'a>, span: Span) -> ExprKind<'a> {
        self.enter(ScopeKind::Function);
        // A parameter's contract and default see only the parameters before it.
        let parameters = self.all(function.parameters, |this, parameter| {
            let contract = parameter.contract.map(|contract| this.expression(contract));
            let default = parameter.default.map(|default| this.expression(default));
            this.bind(parameter.name, Binder::Other);
            Parameter { name: this.names.intern(parameter.name.text), contract, default }
        });
        let result = function.result.map(|contract| self.expression(contract));
        let body = self.expression(function.body);
        self.leave();
        let head = self.sources.text(Span { end: function.body.span.start, ..span });
        let end =
            span.start + head.rfind("=>").map_or(0, |arrow| head[..arrow].trim_end().len()) as u32;
        let site = self.site(Span { end, ..span });
        ExprKind::Function(self.arena.alloc(Function { parameters, result, body, site }))
    }

    fn access(
        &mut self,
        record: &ast::Expr<'a>,
        name: &ast::Name<'a>,
        optional: bool,
    ) -> ExprKind<'a> {
        if self.role == Role::Stdlib
            && matches!(record.kind, ast::ExprKind::Name("builtin"))
            && let Some(primitive) = self.global(name.text, true)
        {
            return primitive;
        }
        let is_own = matches!(record.kind, ast::ExprKind::SelfRecord | ast::ExprKind::Name("var"));
        self.note_field_read(self.names.intern(name.text), is_own);
        let record = match record.kind {
            ast::ExprKind::SelfRecord => {
                let own = self.self_record(record.span, Some(self.names.intern(name.text)));
                self.node(own, record.span)
            }
            _ => self.expression(record),
        };
        let name_site = self.site(name.span);
        ExprKind::Access(self.arena.alloc(Access {
            record,
            name: self.names.intern(name.text),
            name_site,
            optional,
            is_routine: false.into(),
        }))
    }

    fn call(&mut self, callee: &ast::Expr<'a>, arguments: &[ast::Argument<'a>]) -> ExprKind<'a> {
        let mut after_named = arguments.iter().skip_while(|argument| argument.name.is_none());
        if let Some(stray) = after_named.find(|argument| argument.name.is_none()) {
            let help = "name this one too, or move it forward".to_owned();
            return self.refuse(
                stray.value.span,
                "an argument with no name follows a named one",
                help,
            );
        }
        let callee = self.expression(callee);
        let arguments = self.all(arguments, |this, argument| Argument {
            name: argument.name.map(|name| (this.names.intern(name.text), this.site(name.span))),
            value: this.expression(argument.value),
        });
        ExprKind::Call(self.arena.alloc(Call { callee, arguments }))
    }
}
