//! Decides which keywords name fields, and which newlines separate items.

use super::{Kind, Lexed, Token};
use crate::lang::diagnostic::{Code, Problem, add_problem};

pub fn join(lexed: &mut Lexed) {
    let tokens = &mut lexed.tokens;
    for index in 0..tokens.len() {
        if tokens[index].kind.is_keyword() {
            let is_member =
                index > 0 && matches!(tokens[index - 1].kind, Kind::Dot | Kind::OptionalDot);
            if is_member || tokens.get(index + 1).is_some_and(|next| next.kind.follows_field()) {
                tokens[index].kind = Kind::Name;
            }
        }
    }

    let mut open = Vec::new();
    let mut kept: usize = 0;
    for index in 0..tokens.len() {
        let token = tokens[index];
        if token.kind.closer().is_some() {
            open.push(token.kind);
        } else if token.kind.is_closer() {
            open.pop();
        } else if token.kind == Kind::Newline {
            let goes_on = open.last() == Some(&Kind::OpenParen)
                || kept.checked_sub(1).is_none_or(|last| wants_more(tokens[last].kind))
                || continues(&tokens[index + 1..]);
            if goes_on {
                continue;
            }
            if open.last() == Some(&Kind::OpenBracket)
                && let Some(problem) = bullet(&tokens[index + 1..])
            {
                add_problem(&mut lexed.problems, problem);
                tokens[index + 1].kind = Kind::Error;
            }
        }
        tokens[kept] = token;
        kept += 1;
    }
    tokens.truncate(kept);
}

fn wants_more(last: Kind) -> bool {
    use Kind::*;
    let is_arithmetic = matches!(last, Plus | Minus | Star | Slash | Percent);
    let is_comparison = matches!(
        last,
        Equal | NotEqual | Less | AtMost | Greater | AtLeast | Matches | NotMatches | In
    );
    let is_joint = matches!(last, OrElse | Merge | Union | With | And | Or | Then | Else);
    is_arithmetic
        || is_comparison
        || is_joint
        || last.is_assignment()
        || matches!(last, Colon | Arrow)
}

/// Whether the line that starts with these tokens belongs to the one above. A blank line does.
fn continues(line: &[Token]) -> bool {
    use Kind::*;
    match line {
        [
            Token { text: "at", kind: Name, .. },
            Token { kind: Name | Text | OpenTemplate, .. },
            ..,
        ] => true,
        [first, ..] => {
            matches!(first.kind, Newline | Merge | Union | And | Or | OrElse | With | Then | Else)
        }
        [] => false,
    }
}

/// `- x` at the start of a line in a list is YAML, or a subtraction that did not go on.
fn bullet(line: &[Token]) -> Option<Problem> {
    let [minus, next, ..] = line else { return None };
    // The space cannot be left out before a comment, or where `-=` would be read.
    let needs_space = matches!(next.kind, Kind::Newline | Kind::Equal | Kind::Matches);
    (minus.kind == Kind::Minus && minus.span.end < next.span.start && !needs_space).then(|| {
        Problem::new(Code::Syntax, "a line in a list cannot start with `- `")
            .at(minus.span, "here")
            .help("elements need no mark; to subtract, end the line above with `-`; to negate, write `-x`")
    })
}
