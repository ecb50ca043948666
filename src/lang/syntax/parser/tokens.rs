//! The small parsers that the grammar is made of.

use bumpalo::Bump;
use chumsky::input::InputRef;
use chumsky::prelude::*;
use chumsky::primitive::select_ref;

use super::errors::SyntaxError;
use crate::lang::source::Span;
use crate::lang::syntax::ast::{Expr, ExprKind, Name};
use crate::lang::syntax::lexer::{Kind, Token};

pub type Tokens<'t, 'a> = &'t [Token<'a>];
pub type Extra = extra::Err<SyntaxError>;
pub type Rule<'t, 'a, O> = Boxed<'t, 't, Tokens<'t, 'a>, O, Extra>;

pub trait Parse<'t, 'a: 't, O>: Parser<'t, Tokens<'t, 'a>, O, Extra> + Clone + 't {}
impl<'t, 'a: 't, O, P> Parse<'t, 'a, O> for P where
    P: Parser<'t, Tokens<'t, 'a>, O, Extra> + Clone + 't
{
}

/// chumsky's spans count tokens; this turns them into spans of text, and allocates nodes.
#[derive(Clone, Copy)]
pub struct Grammar<'t, 'a> {
    pub arena: &'a Bump,
    pub tokens: Tokens<'t, 'a>,
}

impl<'t, 'a: 't> Grammar<'t, 'a> {
    /// The range must not be empty.
    pub fn span(self, tokens: SimpleSpan) -> Span {
        self.tokens[tokens.start].span.to(self.tokens[tokens.end - 1].span)
    }

    pub fn node(self, kind: ExprKind<'a>, tokens: SimpleSpan) -> &'a Expr<'a> {
        self.arena.alloc(Expr { kind, span: self.span(tokens) })
    }

    pub fn slice<T: Copy>(self, elements: Vec<T>) -> &'a [T] {
        self.arena.alloc_slice_copy(&elements)
    }

    /// An expression that must be the last thing in its item; if it is not, an error node.
    pub fn or_error(
        self,
        expression: impl Parse<'t, 'a, &'a Expr<'a>>,
    ) -> impl Parse<'t, 'a, &'a Expr<'a>> {
        let skipped =
            skip_item().map_with(move |(), extra| self.node(ExprKind::Error, extra.span()));
        expression.then_ignore(item_end()).recover_with(via_parser(skipped))
    }
}

pub fn pick<'t, 'a: 't, O: 't>(
    choose: impl Fn(&Token<'a>) -> Option<O> + Clone + 't,
) -> impl Parse<'t, 'a, O> {
    select_ref(move |token: &'t Token<'a>, _| choose(token))
}

pub fn token<'t, 'a: 't>(kind: Kind) -> impl Parse<'t, 'a, ()> {
    pick(move |token| (token.kind == kind).then_some(()))
}

/// A token that has to come next, and what errors call it.
pub fn expect<'t, 'a: 't>(kind: Kind, what: &'static str) -> impl Parse<'t, 'a, ()> {
    token(kind).labelled(what)
}

/// What follows an opening token. Each operator around it would try it again after a failure, which
/// takes exponential time where they nest, so a failure is remembered.
pub fn after<'t, 'a: 't, O: 't>(
    opener: Kind,
    rest: impl Parse<'t, 'a, O>,
) -> impl Parse<'t, 'a, O> {
    token(opener).ignore_then(rest.memoized())
}

pub fn word<'t, 'a: 't>(text: &'static str) -> impl Parse<'t, 'a, ()> {
    pick(move |token| (token.kind == Kind::Name && token.text == text).then_some(()))
}

pub fn name<'t, 'a: 't>() -> impl Parse<'t, 'a, Name<'a>> {
    pick(|token| (token.kind == Kind::Name).then_some(Name { text: token.text, span: token.span }))
        .labelled("a name")
}

pub fn text<'t, 'a: 't>() -> impl Parse<'t, 'a, Name<'a>> {
    pick(|token| (token.kind == Kind::Text).then_some(Name { text: token.text, span: token.span }))
}

pub fn is_separator(kind: Kind) -> bool {
    matches!(kind, Kind::Newline | Kind::Comma)
}

pub fn separators<'t, 'a: 't>()
-> chumsky::combinator::Repeated<impl Parse<'t, 'a, ()>, (), Tokens<'t, 'a>, Extra> {
    pick(|token| is_separator(token.kind).then_some(())).repeated()
}

/// Looks for the end of an item or an element, and takes nothing.
pub fn item_end<'t, 'a: 't>() -> impl Parse<'t, 'a, ()> {
    custom(|input: &mut InputRef<'t, '_, Tokens<'t, 'a>, Extra>| match input.peek_ref() {
        Some(token) if !is_separator(token.kind) && !token.kind.is_closer() => {
            let here = input.cursor();
            Err(SyntaxError::expected(input.span_since(&here).start, "a comma or a new line"))
        }
        _ => Ok(()),
    })
}

/// Takes the rest of an item, which must not be empty.
pub fn skip_item<'t, 'a: 't>() -> impl Parse<'t, 'a, ()> {
    custom(|input: &mut InputRef<'t, '_, Tokens<'t, 'a>, Extra>| {
        let start = input.cursor();
        let (mut depth, mut last_two) = (0_usize, [Kind::Error; 2]);
        while let Some(Token { kind, .. }) = input.peek_ref() {
            let is_in_loop_head = last_two == [Kind::For, Kind::Name];
            last_two = [last_two[1], *kind];
            match kind {
                Kind::Comma if is_in_loop_head => {}
                _ if depth == 0 && (is_separator(*kind) || kind.is_closer()) => break,
                _ if kind.is_closer() => depth -= 1,
                _ if kind.closer().is_some() => depth += 1,
                _ => {}
            }
            input.skip();
        }
        let skipped = input.span_since(&start);
        if skipped.end > skipped.start {
            Ok(())
        } else {
            Err(SyntaxError::unexpected(skipped.start))
        }
    })
}
