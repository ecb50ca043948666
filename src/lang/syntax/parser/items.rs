//! The grammar of what stands between braces.

use chumsky::prelude::*;

use super::errors::{Slip, SyntaxError};
use super::tokens::*;
use crate::lang::syntax::ast::*;
use crate::lang::syntax::lexer::Kind;

type Expression<'t, 'a> = Rule<'t, 'a, &'a Expr<'a>>;

impl<'t, 'a: 't> Grammar<'t, 'a> {
    pub fn items(self, expression: Expression<'t, 'a>) -> Rule<'t, 'a, &'a [Item<'a>]> {
        recursive(|items| {
            let block = self.block(items);
            let repeated = self.loop_head(expression.clone()).then(block.clone());
            let kind = choice((
                self.field(expression.clone()),
                self.binding(expression.clone()).map(|item| item.kind),
                self.rule(expression.clone()),
                self.conditional(expression.clone(), block.clone()),
                repeated.map(|(head, body)| ItemKind::For(head, body)),
                word("unset").ignore_then(self.path(expression)).map(ItemKind::Unset),
                token(Kind::Open).to(ItemKind::Open),
                self.bare_block(block),
            ));
            let item = kind
                .labelled("a field")
                .then_ignore(item_end())
                .recover_with(via_parser(skip_item().to(ItemKind::Error)))
                .map_with(move |kind, extra| Item { kind, span: self.span(extra.span()) });
            separators()
                .ignore_then(item.then_ignore(separators()).repeated().collect())
                .map(move |items| self.slice(items))
        })
        .boxed()
    }

    pub fn block(
        self,
        items: impl Parse<'t, 'a, &'a [Item<'a>]>,
    ) -> impl Parse<'t, 'a, &'a [Item<'a>]> {
        items.delimited_by(expect(Kind::OpenBrace, "`{`"), token(Kind::CloseBrace))
    }

    /// Spares a file that is a record from being read twice.
    pub fn starts_no_item(self) -> impl Parse<'t, 'a, ()> {
        let assignment =
            pick(|token| (token.kind.follows_field() && token.kind != Kind::Dot).then_some(()));
        name().separated_by(token(Kind::Dot)).at_least(1).then(assignment).not()
    }

    pub fn binding(self, expression: Expression<'t, 'a>) -> Rule<'t, 'a, Item<'a>> {
        word("let")
            .ignore_then(name())
            .then(self.contract(expression.clone()).or_not())
            .then_ignore(expect(Kind::Define, "`=`"))
            .then(self.or_error(expression))
            .map_with(move |((name, contract), value), extra| Item {
                kind: ItemKind::Let { name, contract, value },
                span: self.span(extra.span()),
            })
            .boxed()
    }

    fn path(self, expression: Expression<'t, 'a>) -> Rule<'t, 'a, &'a [Segment<'a>]> {
        let named = pick(|token| {
            matches!(token.kind, Kind::Name | Kind::Text).then_some(SegmentKind::Name(token.text))
        });
        let computed = self
            .template(expression.clone())
            .map_with(move |key, extra| SegmentKind::Computed(self.node(key, extra.span())));
        let pattern = name()
            .then(self.contract(expression).or_not())
            .delimited_by(token(Kind::OpenBracket), expect(Kind::CloseBracket, "`]`"))
            .map(move |(key, contract)| {
                SegmentKind::Pattern(Some(self.arena.alloc(key)), contract)
            });
        choice((named, computed, token(Kind::Star).to(SegmentKind::Pattern(None, None)), pattern))
            .labelled("a field's name")
            .map_with(move |kind, extra| Segment { kind, span: self.span(extra.span()) })
            .separated_by(token(Kind::Dot))
            .at_least(1)
            .collect()
            .map(move |path| self.slice(path))
            .boxed()
    }

    fn field(self, expression: Expression<'t, 'a>) -> Rule<'t, 'a, ItemKind<'a>> {
        let assignment = pick(|token| match token.kind {
            Kind::Define => Some(Assignment::Define),
            Kind::Default => Some(Assignment::Default),
            Kind::Append => Some(Assignment::Append),
            Kind::Remove => Some(Assignment::Remove),
            _ => None,
        });
        let value = assignment.then(self.or_error(expression.clone()));
        let rest = choice((
            value.clone().map(|value| (None, Some(value))),
            self.contract(expression.clone()).map(Some).then(value.or_not()),
        ));
        self.path(expression)
            .then(rest.labelled("`=`, `?=`, `+=` or `:`"))
            .map(|(path, (contract, value))| ItemKind::Field(Field { path, contract, value }))
            .boxed()
    }

    fn rule(self, expression: Expression<'t, 'a>) -> Rule<'t, 'a, ItemKind<'a>> {
        let condition = expression.clone().then_ignore(expect(Kind::Else, "`else` and a message"));
        let never = word("fail")
            .map_with(move |(), extra| Some(self.node(ExprKind::Bool(false), extra.span())));
        choice((word("assert").ignore_then(condition).map(Some), never, word("warn").to(None)))
            .then(expression.clone())
            .then(word("at").ignore_then(expression).or_not())
            .map(|((condition, message), at)| ItemKind::Rule { condition, message, at })
            .boxed()
    }

    fn conditional(
        self,
        expression: Expression<'t, 'a>,
        block: impl Parse<'t, 'a, &'a [Item<'a>]>,
    ) -> Rule<'t, 'a, ItemKind<'a>> {
        recursive(|conditional| {
            let else_if = conditional.map_with(move |kind, extra| {
                self.slice(vec![Item { kind, span: self.span(extra.span()) }])
            });
            token(Kind::If)
                .ignore_then(expression)
                .then(block.clone())
                .then(token(Kind::Else).ignore_then(choice((else_if, block))).or_not())
                .map(|((condition, then), otherwise)| ItemKind::If {
                    condition,
                    then,
                    otherwise: otherwise.unwrap_or_default(),
                })
        })
        .boxed()
    }

    /// `group "web" {`. Its body is read too, for the mistakes in it.
    fn bare_block(self, block: impl Parse<'t, 'a, &'a [Item<'a>]>) -> Rule<'t, 'a, ItemKind<'a>> {
        let label = pick(|token| matches!(token.kind, Kind::Name | Kind::Text).then_some(()));
        name()
            .then(label.repeated())
            .then(token(Kind::OpenBrace).rewind())
            .validate(|_, extra, errors| {
                errors.emit(SyntaxError::slip(extra.span(), Slip::BareBlock))
            })
            .then(block)
            .to(ItemKind::Error)
            .boxed()
    }
}
