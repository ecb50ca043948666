//! The grammar of expressions.

use chumsky::pratt::{infix, left, postfix, prefix};
use chumsky::prelude::*;

use super::errors::{Slip, SyntaxError};
use super::tokens::*;
use crate::lang::syntax::ast::level::*;
use crate::lang::syntax::ast::*;
use crate::lang::syntax::lexer::Kind;

type Node<'a> = &'a Expr<'a>;

/// What may follow a value.
#[derive(Clone, Copy)]
enum Suffix<'a> {
    Access(Name<'a>, bool),
    Index(Node<'a>),
    Call(&'a [Argument<'a>]),
    Nullable,
}

fn comparison(kind: Kind) -> Option<Comparison> {
    Some(match kind {
        Kind::Equal => Comparison::Equal,
        Kind::NotEqual => Comparison::NotEqual,
        Kind::Less => Comparison::Less,
        Kind::AtMost => Comparison::AtMost,
        Kind::Greater => Comparison::Greater,
        Kind::AtLeast => Comparison::AtLeast,
        Kind::Matches => Comparison::Matches,
        Kind::NotMatches => Comparison::NotMatches,
        _ => return None,
    })
}

fn operator(kind: Kind) -> Option<Operator> {
    Some(match kind {
        Kind::Or => Operator::Or,
        Kind::And => Operator::And,
        Kind::With => Operator::With,
        Kind::Union => Operator::Union,
        Kind::Merge => Operator::Merge,
        Kind::In => Operator::In,
        Kind::OrElse => Operator::OrElse,
        Kind::Plus => Operator::Arithmetic(Arithmetic::Add),
        Kind::Minus => Operator::Arithmetic(Arithmetic::Subtract),
        Kind::Star => Operator::Arithmetic(Arithmetic::Multiply),
        Kind::Slash => Operator::Arithmetic(Arithmetic::Divide),
        Kind::Percent => Operator::Arithmetic(Arithmetic::Remainder),
        _ => Operator::Compare(comparison(kind)?),
    })
}

/// A value of one token.
fn simple<'t, 'a: 't>() -> impl Parse<'t, 'a, ExprKind<'a>> {
    pick(|token| {
        Some(match (token.kind, token.text) {
            (Kind::Name, "null") => ExprKind::Null,
            (Kind::Name, "true") => ExprKind::Bool(true),
            (Kind::Name, "false") => ExprKind::Bool(false),
            (Kind::Name, "self") => ExprKind::SelfRecord,
            (Kind::Name, name) => ExprKind::Name(name),
            (Kind::Number, digits) => ExprKind::Number(digits),
            (Kind::Text, text) => ExprKind::Text(text),
            (Kind::Error, _) => ExprKind::Error,
            _ => return None,
        })
    })
}

fn parenthesized<'t, 'a: 't, O: 't>(inside: impl Parse<'t, 'a, O>) -> impl Parse<'t, 'a, O> {
    after(Kind::OpenParen, inside.then_ignore(expect(Kind::CloseParen, "`)`")))
}

impl<'t, 'a: 't> Grammar<'t, 'a> {
    pub fn expression(self) -> Rule<'t, 'a, Node<'a>> {
        recursive(|expression| {
            let expression = expression.boxed();
            let binary = |level: u16| {
                let symbol = pick(move |token| {
                    operator(token.kind).filter(|operator| operator.level() == level)
                });
                infix(left(level), symbol, move |left, operator, right, extra| {
                    self.node(ExprKind::Binary(operator, left, right), extra.span())
                })
            };
            let suffixed =
                postfix(SUFFIX, self.suffix(expression.clone()), move |value, suffix, extra| {
                    let kind = match suffix {
                        Suffix::Access(name, optional) => ExprKind::Access {
                            record: value,
                            name: self.arena.alloc(name),
                            optional,
                        },
                        Suffix::Index(index) => ExprKind::Index(value, index),
                        Suffix::Call(arguments) => ExprKind::Call(value, arguments),
                        Suffix::Nullable => ExprKind::Nullable(value),
                    };
                    self.node(kind, extra.span())
                });
            let sign =
                pick(|token| matches!(token.kind, Kind::Minus | Kind::Not).then_some(token.kind));
            let signed = prefix(SIGN, sign, move |sign, value, extra| {
                let kind =
                    if sign == Kind::Not { ExprKind::Not(value) } else { ExprKind::Negate(value) };
                self.node(kind, extra.span())
            });
            let bound =
                prefix(OR_ELSE, pick(|token| comparison(token.kind)), move |test, value, extra| {
                    self.node(ExprKind::Bound(test, value), extra.span())
                });
            let levels = [OR, AND, WITH, UNION, MERGE, COMPARE, OR_ELSE, SUM, PRODUCT];
            let operators = (suffixed, signed, bound, Vec::from(levels.map(binary)));
            // Most values in data are one token, after which no operator need be tried.
            let end =
                pick(|token| (is_separator(token.kind) || token.kind.is_closer()).then_some(()));
            let alone = simple()
                .then_ignore(end.rewind())
                .map_with(move |kind, extra| self.node(kind, extra.span()));
            alone.or(self.atom(expression).pratt(operators))
        })
        .boxed()
    }

    fn atom(self, expression: Rule<'t, 'a, Node<'a>>) -> Rule<'t, 'a, Node<'a>> {
        let record = self.block(self.items(expression.clone())).map(ExprKind::Record);
        let binding =
            self.binding(expression.clone()).then_ignore(expect(Kind::Comma, "`,` and a value"));
        let inside = binding.repeated().collect::<Vec<_>>().then(expression.clone());
        let parenthesized = parenthesized(inside).map(move |(lets, value)| match lets[..] {
            [] => ExprKind::Parenthesized(value),
            _ => ExprKind::Lets(self.slice(lets), value),
        });
        let conditional =
            after(Kind::If, expression.clone().then(self.branches(expression.clone())))
                .map(|(condition, (then, otherwise))| ExprKind::If(condition, then, otherwise));
        let import = token(Kind::Import)
            .ignore_then(text().labelled("a path in quotes, with no `\\(…)`"))
            .then(word("as").then(word("text").labelled("`text`")).or_not())
            .map(|(path, text)| ExprKind::Import { path: path.text, as_text: text.is_some() });
        let list = self.list(expression.clone());
        let template = self.template(expression.clone());
        choice((
            simple(),
            record,
            list,
            template,
            parenthesized,
            conditional,
            self.function(expression),
            import,
        ))
        .map_with(move |kind, extra| self.node(kind, extra.span()))
        .labelled("a value")
        .boxed()
    }

    fn branches(
        self,
        expression: Rule<'t, 'a, Node<'a>>,
    ) -> impl Parse<'t, 'a, (Node<'a>, Node<'a>)> {
        expect(Kind::Then, "`then`")
            .ignore_then(expression.clone())
            .then_ignore(expect(Kind::Else, "`else`"))
            .then(expression)
    }

    pub fn template(self, expression: Rule<'t, 'a, Node<'a>>) -> Rule<'t, 'a, ExprKind<'a>> {
        let insert = parenthesized(expression);
        choice((text().map(|run| Piece::Text(run.text, run.span)), insert.map(Piece::Insert)))
            .repeated()
            .collect()
            .delimited_by(token(Kind::OpenTemplate), token(Kind::CloseTemplate))
            .map(move |pieces| ExprKind::Template(self.slice(pieces)))
            .boxed()
    }

    pub fn loop_head(self, expression: Rule<'t, 'a, Node<'a>>) -> impl Parse<'t, 'a, &'a Loop<'a>> {
        token(Kind::For)
            .ignore_then(name())
            .then(token(Kind::Comma).ignore_then(name()).or_not())
            .then_ignore(expect(Kind::In, "`in`"))
            .then(expression)
            .map(move |((first, second), source)| {
                &*self.arena.alloc(Loop {
                    key: second.map(|_| first),
                    value: second.unwrap_or(first),
                    source,
                })
            })
    }

    fn list(self, expression: Rule<'t, 'a, Node<'a>>) -> Rule<'t, 'a, ExprKind<'a>> {
        let element = recursive(|element| {
            let body = expect(Kind::Arrow, "`=>`")
                .ignore_then(element)
                .map(|body| &*self.arena.alloc(body));
            let repeated = self.loop_head(expression.clone()).then(body.clone());
            // The condition is read once, whichever kind of `if` this turns out to be.
            let tail = choice((self.branches(expression.clone()).map(Err), body.map(Ok)));
            let conditional = token(Kind::If).ignore_then(expression.clone()).then(tail).map_with(
                move |(condition, tail), extra| match tail {
                    Ok(body) => Element::If(condition, body),
                    Err((then, otherwise)) => Element::Value(
                        self.node(ExprKind::If(condition, then, otherwise), extra.span()),
                    ),
                },
            );
            let plain = token(Kind::If).not().ignore_then(expression).map(Element::Value);
            choice((repeated.map(|(head, body)| Element::For(head, body)), conditional, plain))
        });
        let skipped = skip_item()
            .map_with(move |(), extra| Element::Value(self.node(ExprKind::Error, extra.span())));
        let elements = element
            .then_ignore(item_end())
            .recover_with(via_parser(skipped))
            .then_ignore(separators());
        elements
            .repeated()
            .collect()
            .delimited_by(token(Kind::OpenBracket).then(separators()), token(Kind::CloseBracket))
            .map(move |elements| ExprKind::List(self.slice(elements)))
            .boxed()
    }

    fn function(self, expression: Rule<'t, 'a, Node<'a>>) -> Rule<'t, 'a, ExprKind<'a>> {
        let default = choice((
            token(Kind::Default),
            token(Kind::Define).validate(|(), extra, errors| {
                errors.emit(SyntaxError::slip(extra.span(), Slip::ParameterDefault));
            }),
        ));
        let parameter = name()
            .then(self.contract(expression.clone()).or_not())
            .then(default.ignore_then(expression.clone()).or_not())
            .map(|((name, contract), default)| Parameter { name, contract, default });
        let rest = expect(Kind::OpenParen, "`(`")
            .ignore_then(self.in_parentheses(parameter))
            .then(self.contract(expression.clone()).or_not())
            .then_ignore(expect(Kind::Arrow, "`=>`"))
            .then(expression);
        after(Kind::Fn, rest)
            .map(move |((parameters, result), body)| {
                ExprKind::Function(self.arena.alloc(Function { parameters, result, body }))
            })
            .boxed()
    }

    /// `: contract`
    pub fn contract(self, expression: Rule<'t, 'a, Node<'a>>) -> impl Parse<'t, 'a, Node<'a>> {
        token(Kind::Colon).ignore_then(expression).validate(move |contract, extra, errors| {
            let after = extra.span().end;
            let next = self.tokens.get(after);
            if next.is_some_and(|next| {
                next.kind == Kind::Default && next.span.start == contract.span.end
            }) {
                errors.emit(SyntaxError::slip((after..after + 1).into(), Slip::GluedDefault));
            }
            contract
        })
    }

    fn suffix(self, expression: Rule<'t, 'a, Node<'a>>) -> Rule<'t, 'a, Suffix<'a>> {
        let dot = pick(|token| match token.kind {
            Kind::Dot => Some(false),
            Kind::OptionalDot => Some(true),
            _ => None,
        });
        let member = choice((name(), text())).labelled("a field's name");
        let newline = token(Kind::Newline).or_not();
        let index =
            expression.clone().padded_by(newline).then_ignore(expect(Kind::CloseBracket, "`]`"));
        let computed = self
            .template(expression.clone())
            .map_with(move |key, extra| self.node(key, extra.span()));
        let argument = name().then_ignore(token(Kind::Define)).or_not().then(expression);
        let arguments = self.in_parentheses(argument.map(|(name, value)| Argument { name, value }));
        choice((
            token(Kind::Dot).ignore_then(computed).map(Suffix::Index),
            dot.then(member).map(|(optional, name)| Suffix::Access(name, optional)),
            after(Kind::OpenParen, arguments).map(Suffix::Call),
            after(Kind::OpenBracket, index).map(Suffix::Index),
            token(Kind::Question).to(Suffix::Nullable),
        ))
        .boxed()
    }

    /// What follows an opening parenthesis: elements between commas, then the closing one.
    fn in_parentheses<T: Copy + 'a>(
        self,
        element: impl Parse<'t, 'a, T>,
    ) -> impl Parse<'t, 'a, &'a [T]> {
        element
            .separated_by(token(Kind::Comma))
            .allow_trailing()
            .collect()
            .then_ignore(expect(Kind::CloseParen, "`,` or `)`"))
            .map(move |elements| self.slice(elements))
    }
}
