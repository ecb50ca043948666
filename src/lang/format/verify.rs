//! The check that formatting changed only the layout.
//!
//! The tree follows from the tokens and from where items end. So two texts that both parse, and
//! agree on those, have the same tree.

use bumpalo::Bump;

use crate::lang::diagnostic::{Code, Problem};
use crate::lang::source::{FileId, Span};
use crate::lang::syntax::{Kind, Lexed, lex, parse};

#[derive(PartialEq)]
enum Part<'a> {
    /// Strings are compared by their content.
    Token {
        kind: Kind,
        text: &'a str,
        follows_separator: bool,
    },
    Comment(&'a str),
}

fn parts<'a>(text: &'a str, lexed: &Lexed<'a>) -> Vec<(Part<'a>, Span)> {
    let comment = |span: &Span| (Part::Comment(text[span.range()].trim_end()), *span);
    let mut comments = lexed.comments.iter().peekable();
    let mut parts = Vec::with_capacity(lexed.tokens.len());
    let (mut is_first, mut is_separated) = (true, false);
    for token in &lexed.tokens {
        if matches!(token.kind, Kind::Newline | Kind::Comma) {
            is_separated = true;
            continue;
        }
        while let Some(span) = comments.next_if(|span| span.start < token.span.start) {
            parts.push(comment(span));
        }
        let follows_separator = is_separated && !is_first && !token.kind.is_closer();
        let part = Part::Token { kind: token.kind, text: token.text, follows_separator };
        parts.push((part, token.span));
        (is_first, is_separated) = (token.kind.closer().is_some(), false);
    }
    parts.extend(comments.map(comment));
    parts
}

pub fn same_program(
    arena: &Bump,
    file: FileId,
    text: &str,
    lexed: &Lexed,
    formatted: &str,
) -> Result<(), Box<Problem>> {
    let (before, after) = (parts(text, lexed), parts(formatted, &lex(arena, file, formatted)));
    let difference = before.iter().zip(&after).find(|(old, new)| old.0 != new.0);
    let is_same = difference.is_none() && before.len() == after.len();
    if is_same && parse(arena, file, formatted).1.is_empty() {
        return Ok(());
    }
    let span = difference.map_or(Span::new(file, 0..0), |(old, _)| old.1);
    let problem = Problem::new(Code::Syntax, "formatting would change what this file means")
        .at(span, "here")
        .help("this is a bug in jobc; please report it with the file");
    Err(Box::new(problem))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::source::{Role, Sources};

    fn is_same(text: &str, formatted: &str) -> bool {
        let arena = Bump::new();
        let file = Sources::default().add("a.jl".into(), text, Role::User);
        same_program(&arena, file, text, &lex(&arena, file, text), formatted).is_ok()
    }

    #[test]
    fn only_layout_may_differ() {
        assert!(is_same("[a,b,] # c ", "[\n  a\n  b\n] # c\n"));
        assert!(!is_same("[a, -b]", "[a -b]"));
        assert!(!is_same("a = 1, b = 2", "a = 1"));
        assert!(!is_same("a = 1 # c", "a = 1"));
        assert!(!is_same("a = 1 # c\nb = 2", "a = 1\nb = 2 # c"));
        assert!(!is_same("'''\n  a\n  '''", "'''\n  a\n '''"));
        assert!(!is_same("[for k, v in r => v]", "[for k\nv in r => v]"));
    }
}
