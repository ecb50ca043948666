//! The parser's errors. They are small and `Copy`, because every alternative that fails makes one;
//! words and hints are worked out afterwards, from the tokens around.

use chumsky::DefaultExpected;
use chumsky::error::{Error, LabelError};
use chumsky::span::SimpleSpan;
use chumsky::util::MaybeRef;

use super::habits::hint;
use super::tokens::Tokens;
use crate::lang::diagnostic::{Code, Fix, Problem, words};
use crate::lang::source::Span;
use crate::lang::syntax::lexer::{Kind, Token};

#[derive(Clone, Copy)]
pub struct SyntaxError {
    /// A range of tokens.
    start: usize,
    end: usize,
    cause: Cause,
}

#[derive(Clone, Copy)]
enum Cause {
    Unexpected,
    Expected(&'static str),
    Slip(Slip),
}

/// A known mistake that the grammar reads on purpose.
#[derive(Clone, Copy)]
pub enum Slip {
    GluedDefault,
    BareBlock,
    ParameterDefault,
}

impl SyntaxError {
    pub fn unexpected(start: usize) -> SyntaxError {
        SyntaxError { start, end: start + 1, cause: Cause::Unexpected }
    }

    pub fn expected(start: usize, what: &'static str) -> SyntaxError {
        SyntaxError { start, end: start + 1, cause: Cause::Expected(what) }
    }

    pub fn slip(tokens: SimpleSpan, slip: Slip) -> SyntaxError {
        SyntaxError { start: tokens.start, end: tokens.end, cause: Cause::Slip(slip) }
    }

    pub fn is_beyond(&self, other: &SyntaxError, tokens: &[Token]) -> bool {
        self.start > other.start
            && tokens.get(self.start - 1).is_some_and(|token| token.kind != Kind::Newline)
            && !matches!(other.cause, Cause::Slip(_))
    }

    /// Nothing, if the parser only stopped at what the lexer has reported.
    pub fn explain(&self, tokens: &[Token], text: &str) -> Option<Problem> {
        let (before, rest) = tokens.split_at(self.start.min(tokens.len()));
        let expected = match self.cause {
            Cause::Slip(slip) => return Some(explain_slip(slip, &rest[..self.end - self.start])),
            Cause::Expected(what) => Some(what),
            Cause::Unexpected => None,
        };
        let found = match rest.first() {
            None => "the end of the file".to_owned(),
            Some(token) => match token.kind {
                Kind::Error => return None,
                Kind::Newline => "the end of the line".to_owned(),
                Kind::Text | Kind::OpenTemplate => "a string".to_owned(),
                Kind::Number => "a number".to_owned(),
                _ => format!("`{}`", token.text),
            },
        };
        if let Some(problem) = lacks_value(before, rest, text) {
            return Some(problem);
        }
        let span = match rest.first().filter(|token| token.kind != Kind::Newline) {
            Some(token) => token.span,
            None => before.last().map(|last| Span { start: last.span.end, ..last.span })?,
        };
        let message = match expected {
            Some(what) => format!("expected {what}, found {found}"),
            None => format!("did not expect {found} here"),
        };
        let help = hint(expected.unwrap_or_default(), before, rest);
        Some(Problem::new(Code::Syntax, message).at(span, "here").maybe_help(help))
    }
}

/// After `a =` the line goes on, so the parser only stumbles at the next line's own `=`.
fn lacks_value(before: &[Token], rest: &[Token], text: &str) -> Option<Problem> {
    let is_path = |token: &&Token| matches!(token.kind, Kind::Name | Kind::Text | Kind::Dot);
    let path = match rest.first().map(|token| token.kind) {
        Some(kind) if kind.is_assignment() => before.iter().rev().take_while(is_path).count(),
        Some(Kind::CloseBrace) => 0,
        _ => return None,
    };
    let last = before.get(before.len().checked_sub(path + 1)?)?;
    let next = before.get(before.len() - path).or(rest.first())?;
    let is_broken = text.get(last.span.end as usize..next.span.start as usize)?.contains('\n');
    let message = format!("expected a value after `{}`", last.text);
    (is_broken && last.kind.follows_field())
        .then(|| Problem::new(Code::Syntax, message).at(last.span, "here"))
}

fn explain_slip(slip: Slip, tokens: &[Token]) -> Problem {
    let span = tokens.first().zip(tokens.last()).map(|(first, last)| first.span.to(last.span));
    let (message, help) = match slip {
        Slip::GluedDefault => (
            "`T?=` could mean two things",
            "write `T ?=` for a default, or `T? =` for a field that may be null".to_owned(),
        ),
        Slip::ParameterDefault => ("a parameter's default follows `?=`", "write `?=`".to_owned()),
        Slip::BareBlock => ("a block is written as a field with `=`", block_form(tokens)),
    };
    let fix =
        span.filter(|_| matches!(slip, Slip::ParameterDefault)).map(|span| Fix::guess(span, "?="));
    Problem::new(Code::Syntax, message).at(span, "here").help(help).fix(fix)
}

fn block_form(tokens: &[Token]) -> String {
    let path: Vec<String> = tokens.iter().map(|token| words::segment(token.text)).collect();
    match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["variable", name] => format!("write `var.{name}: String ?= \"its default\"`"),
        ["variables"] => "write `var.name ?= value` for each".to_owned(),
        ["interface" | "type" | "struct", name] => {
            format!("a schema is a record of contracts: `let {name} = {{`")
        }
        ["locals"] => "write `let name = value` for each".to_owned(),
        ["dynamic", name] => format!("write `for x in list {{ {name}.\"\\(x)\" = {{ … }} }}`"),
        _ => format!("write `{} = {{`", path.join(".")),
    }
}

impl<'t, 'a: 't> Error<'t, Tokens<'t, 'a>> for SyntaxError {
    /// Of the things that could have come next, the first with a name is the one to tell.
    fn merge(self, other: Self) -> Self {
        if matches!(self.cause, Cause::Unexpected) { other } else { self }
    }
}

impl<'t, 'a: 't> LabelError<'t, Tokens<'t, 'a>, DefaultExpected<'t, Token<'a>>> for SyntaxError {
    fn expected_found<E>(_: E, _: Option<MaybeRef<'t, Token<'a>>>, span: SimpleSpan) -> Self {
        SyntaxError::unexpected(span.start)
    }
}

impl<'t, 'a: 't> LabelError<'t, Tokens<'t, 'a>, &'static str> for SyntaxError {
    fn expected_found<E: IntoIterator<Item = &'static str>>(
        expected: E,
        _: Option<MaybeRef<'t, Token<'a>>>,
        span: SimpleSpan,
    ) -> Self {
        let start = span.start;
        expected
            .into_iter()
            .next()
            .map_or(Self::unexpected(start), |what| Self::expected(start, what))
    }

    fn label_with(&mut self, label: &'static str) {
        self.cause = Cause::Expected(label);
    }
}
