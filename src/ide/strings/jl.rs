//! Finds the string at the cursor in a `.jl` file, which may not be closed yet.

use std::ops::Range;

use super::{Draft, Literal, decoded};
use crate::ide::completion::probe::probe_text;
use crate::ide::session::Session;
use crate::ide::trail::{trail_to, trails};
use crate::ide::words::Part;
use crate::lang::syntax::{Kind, Token, lex};

pub fn string_at<'a>(
    session: &Session<'_, 'a>,
    text: &'a str,
    offset: usize,
    is_worth_it: &dyn Fn(&str) -> bool,
) -> Option<(Literal, Draft<'a>)> {
    let arena = session.machine.arena;
    let literal = literal_at(&lex(arena, session.read(session.file)?, text).tokens, text, offset);
    let literal = literal.filter(|it| is_worth_it(&it.before))?;
    let Range { start, end } = literal.range;
    let emptied = arena.alloc_str(&format!("{}\"\"{}", &text[..start], &text[end..]));
    let probe = probe_text(session, session.file, emptied, start + 1);
    let probe = probe.filter(|it| matches!(it.word.part, Part::Text))?;
    let tree = &probe.source.tree;
    session.evaluate_instead(tree);
    let (here, written) = (trail_to(tree, probe.word.span), trails(tree));
    Some((literal, Draft { text: probe.source.text, here, written }))
}

/// The innermost string that has the cursor in its text, and not in a `\(…)`.
fn literal_at(tokens: &[Token], text: &str, offset: usize) -> Option<Literal> {
    let mut open: Vec<&Token> = Vec::new();
    let (range, is_broken) = tokens.iter().find_map(|token| {
        let is_piece = open.last().is_some_and(|it| it.kind == Kind::OpenTemplate);
        let opener = open.pop_if(|_| token.kind.is_closer());
        open.extend(token.kind.closer().map(|_| token));
        let range = match token.kind {
            Kind::Text | Kind::Error if !is_piece => token.span.range(),
            Kind::CloseTemplate => opener?.span.to(token.span).range(),
            _ => return None,
        };
        let is_broken = token.kind == Kind::Error;
        (range.start < offset && offset < range.end + usize::from(is_broken))
            .then_some((range, is_broken))
    })?;
    let written = &text[range.clone()];
    let mark = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|it| written.starts_with(it))?;
    let (start, is_raw) = (range.start + mark.len(), mark.starts_with('\''));
    let inserts = if is_raw { Vec::new() } else { inserts_in(text, start..offset)? };
    let before = decoded(text, start..offset, &inserts, !is_raw);
    // A short string that is not closed has taken the rest of its line, whose brackets are the file's.
    let is_open = is_broken && mark.len() == 1 && !written[1..].ends_with(mark);
    let brackets = |it: char| it.is_whitespace() || matches!(it, ']' | ')' | ',');
    let end = if is_open {
        offset + text[offset..range.end].trim_end_matches(brackets).len()
    } else {
        range.end
    };
    Some(Literal { range: range.start..end, before })
}

/// Each `\(…)`. None if the last does not end within the range.
fn inserts_in(text: &str, within: Range<usize>) -> Option<Vec<Range<usize>>> {
    let (mut inserts, mut depth, mut start) = (Vec::new(), 0, 0);
    let mut bytes = within.map(|at| (at, text.as_bytes()[at]));
    while let Some((at, byte)) = bytes.next() {
        match (byte, depth) {
            (b'\\', 0) if matches!(bytes.next(), Some((_, b'('))) => (depth, start) = (1, at),
            (b'(', 1..) => depth += 1,
            (b')', 1..) => {
                depth -= 1;
                inserts.extend((depth == 0).then_some(start..at + 1));
            }
            _ => {}
        }
    }
    (depth == 0).then_some(inserts)
}
