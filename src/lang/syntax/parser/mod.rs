//! Tokens to tree, with chumsky. `grammar/jobc.ebnf` is the same grammar on one page.
//!
//! Recovery skips one value, element or item, which the lexer's balanced brackets make safe.

mod errors;
mod expressions;
mod habits;
mod items;
mod tokens;

use std::cell::LazyCell;

use bumpalo::Bump;
use chumsky::prelude::*;

use self::tokens::{Grammar, separators};
use super::ast::{File, ItemKind};
use super::lexer::{Kind, Lexed, Token, lex};
use crate::lang::diagnostic::{MOST_PROBLEMS, Problem, add_problem};
use crate::lang::source::{FileId, Span};

pub fn parse<'a>(arena: &'a Bump, file: FileId, text: &'a str) -> (File<'a>, Vec<Problem>) {
    let Lexed { tokens, comments, mut problems, is_reliable } = lex(arena, file, text);
    let grammar = Grammar { arena, tokens: &tokens };
    let expression = grammar.expression();
    let binding = grammar.binding(expression.clone());
    let lets = binding.then_ignore(separators().at_least(1)).repeated().collect::<Vec<_>>();
    let one_value = separators()
        .ignore_then(lets)
        .then(grammar.starts_no_item().ignore_then(expression.clone()))
        .then_ignore(separators())
        .then_ignore(end())
        .map(|(lets, value)| (&*arena.alloc_slice_copy(&lets), Some(value)));
    let record_body = grammar.items(expression).map(|items| (items, None));

    let as_value = || one_value.parse(&tokens[..]).into_output_errors();
    let is_record = sets_a_field(&tokens);
    let (mut tree, mut errors) = if is_record { (None, Vec::new()) } else { as_value() };
    if tree.is_none() {
        let (body, mut body_errors) = record_body.parse(&tokens[..]).into_output_errors();
        if is_record && !body_errors.is_empty() {
            errors = as_value().1;
        }
        // Where both readings fail, the one that came further is what the author meant.
        if let (Some(first), [other]) = (body_errors.first_mut(), &errors[..])
            && other.is_beyond(first, &tokens)
        {
            *first = *other;
        }
        (tree, errors) = (body, body_errors);
    }
    let (items, value) = tree.unwrap_or_default();
    let is_reliable = is_reliable
        && errors.len() <= MOST_PROBLEMS
        && !matches!(items, [.., last] if is_lost_value(items, last));
    let mut lines: Vec<usize> = Vec::new();
    let ends = LazyCell::new(|| Vec::from_iter(text.match_indices('\n').map(|(at, _)| at)));
    let line_of = |span: Span| ends.partition_point(|end| *end < span.start as usize);
    lines.extend(problems.iter().filter_map(Problem::span).map(line_of));
    lines.sort_unstable();
    // What the lexer refused on a line is also why the parser stops there.
    let is_new = |problem: &Problem| {
        problem.span().is_none_or(|span| lines.binary_search(&line_of(span)).is_err())
    };
    let explained = errors.iter().filter_map(|error| error.explain(&tokens, text));
    for problem in explained.take(MOST_PROBLEMS + 1).filter(is_new) {
        add_problem(&mut problems, problem);
    }

    let comments = arena.alloc_slice_copy(&comments);
    (File { items, value, comments, span: Span::new(file, 0..text.len()), is_reliable }, problems)
}

/// Whether the file can only be a record, which spares its `let`s from being read twice.
fn sets_a_field(tokens: &[Token]) -> bool {
    let (mut depth, mut item) = (0_usize, 0);
    for (index, Token { kind, .. }) in tokens.iter().enumerate() {
        match kind {
            _ if kind.closer().is_some() => depth += 1,
            _ if kind.is_closer() => depth -= 1,
            _ if depth > 0 => {}
            Kind::Newline | Kind::Comma => item = index + 1,
            _ if kind.is_assignment() && tokens[item].text != "let" => {
                return true;
            }
            _ => {}
        }
    }
    false
}

/// A file of `let`s and one broken item may have been meant as a value, not as a record.
fn is_lost_value(items: &[super::ast::Item], last: &super::ast::Item) -> bool {
    let lets = items.iter().filter(|item| matches!(item.kind, ItemKind::Let { .. })).count();
    matches!(last.kind, ItemKind::Error) && lets + 1 == items.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::source::{Role, Sources};

    #[test]
    fn comments_and_spans_are_kept() {
        let text = "# above\na = [1, # beside\n  2] ## last";
        let (arena, sources) = (Bump::new(), Sources::default());
        let (file, problems) = parse(&arena, sources.add("a.jl".into(), text, Role::User), text);
        assert!(problems.is_empty());
        let comments: Vec<_> = file.comments.iter().map(|span| sources.text(*span)).collect();
        assert_eq!(comments, ["# above", "# beside", "## last"]);
        assert_eq!(sources.text(file.items[0].span), "a = [1, # beside\n  2]");
    }
}
