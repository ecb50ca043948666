//! The words of one action in a Go template.

use std::ops::Range;

use super::{Afford, Flaw};

pub const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];
pub const NOT_FOR_NOMAD: &str =
    "if this is meant for another program, set `left_delimiter` and `right_delimiter`";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Variable,
    Field,
    Text,
    /// Any other value that cannot be called: a number, a character, a Bool, `nil` or the dot.
    Constant,
    Mark,
}

pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub bytes: Range<usize>,
    pub follows_space: bool,
}

pub struct Action<'t> {
    /// None in a comment.
    pub tokens: Option<Vec<Token<'t>>>,
    pub bytes: Range<usize>,
    pub trims_after: bool,
}

pub fn trims_before(inside: &str) -> bool {
    inside.strip_prefix('-').is_some_and(|rest| rest.starts_with(SPACES))
}

/// If the action ends here: the length of its end, and whether that trims.
fn ending(rest: &str, right: &str) -> Option<(usize, bool)> {
    match rest.strip_prefix(SPACES).and_then(|rest| rest.strip_prefix('-')) {
        Some(after) if after.starts_with(right) => Some((right.len() + 2, true)),
        _ => rest.starts_with(right).then_some((right.len(), false)),
    }
}

/// Reads the action whose left delimiter is at `opening`.
pub fn action<'t>(
    text: &'t str,
    opening: Range<usize>,
    right: &str,
    afford: Afford,
) -> Result<Action<'t>, Flaw> {
    let mut at = opening.end + if trims_before(&text[opening.end..]) { 2 } else { 0 };
    let finish = |at: usize, tokens| {
        let (length, trims_after) = ending(&text[at..], right)?;
        Some(Action { tokens, bytes: opening.start..at + length, trims_after })
    };
    if let Some(comment) = text[at..].strip_prefix("/*") {
        let action = comment.find("*/").and_then(|length| finish(at + length + 4, None));
        let help = "put `*/` right before the closing delimiter";
        return action.ok_or(Flaw::new(
            "has a comment that does not end with its action",
            help,
            opening,
        ));
    }
    let unclosed = || {
        let help = "add the closing delimiter, which is `}}` by default";
        Flaw::new("has an action that is not closed", help, opening.clone())
    };
    let (mut tokens, mut follows_space) = (Vec::new(), false);
    while ending(&text[at..], right).is_none() {
        let rest = &text[at..];
        if rest.starts_with(SPACES) {
            (at, follows_space) = (at + 1, true);
            continue;
        }
        if rest.is_empty()
            || !afford(0)
            || rest.starts_with('}')
            || rest.starts_with(&text[opening.clone()]) && !rest.starts_with(['(', '$'])
        {
            return Err(unclosed());
        }
        let (kind, length) = token(rest, right)
            .map_err(|flaw| Flaw { bytes: at + flaw.bytes.start..at + flaw.bytes.end, ..flaw })?;
        tokens.push(Token { kind, text: &rest[..length], bytes: at..at + length, follows_space });
        (at, follows_space) = (at + length, false);
    }
    finish(at, Some(tokens)).ok_or_else(unclosed)
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn stray(text: &str, at: usize) -> Flaw {
    let help = match text[at..].chars().next() {
        Some('-') => {
            "a `-` that trims needs a space beside it, and a name with a dash needs `index . \"a-b\"`"
        }
        _ => NOT_FOR_NOMAD,
    };
    Flaw::new(
        "has a character that cannot stand here in an action",
        help,
        at..text.ceil_char_boundary(at + 1),
    )
}

fn token(rest: &str, right: &str) -> Result<(Kind, usize), Flaw> {
    let name = |kind, from: usize| {
        let end = rest.len() - rest[from..].trim_start_matches(is_letter).len();
        let after = &rest[end..];
        let is_ended = after.is_empty()
            || after.starts_with(SPACES)
            || after.starts_with(['.', ',', '|', ':', '(', ')', '}'])
            || after.starts_with(right);
        match &rest[..end] {
            _ if !is_ended => Err(stray(rest, end)),
            "." | "true" | "false" | "nil" => Ok((Kind::Constant, end)),
            _ => Ok((kind, end)),
        }
    };
    match rest.as_bytes() {
        [b':', b'=', ..] => Ok((Kind::Mark, 2)),
        [b'=' | b'|' | b'(' | b')' | b',', ..] => Ok((Kind::Mark, 1)),
        [b'"', ..] => Ok((Kind::Text, quoted(rest, '"')?)),
        [b'`', ..] => Ok((Kind::Text, quoted(rest, '`')?)),
        [b'\'', ..] => Ok((Kind::Constant, quoted(rest, '\'')?)),
        [b'0'..=b'9' | b'+' | b'-', ..] | [b'.', b'0'..=b'9', ..] => {
            Ok((Kind::Constant, number(rest, right)?))
        }
        [b'$', ..] => name(Kind::Variable, 1),
        [b'.', ..] => name(Kind::Field, 1),
        _ if rest.starts_with(is_letter) => name(Kind::Word, 0),
        _ => Err(stray(rest, 0)),
    }
}

fn quoted(rest: &str, quote: char) -> Result<usize, Flaw> {
    let mut letters = rest.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            _ if letter == quote => return Ok(at + 1),
            _ if quote == '`' => {}
            '\n' => break,
            '\\' => _ = letters.next(),
            _ => {}
        }
    }
    Err(Flaw::new("has a string that is not closed", "add the closing quote", 0..1))
}

fn number(rest: &str, right: &str) -> Result<usize, Flaw> {
    let is_end = |&(at, c): &(usize, char)| {
        !is_letter(c) && !matches!(c, '.' | '+' | '-') || rest[at..].starts_with(right)
    };
    let length = rest.char_indices().skip(1).find(is_end).map_or(rest.len(), |(at, _)| at);
    let digits = rest[..length].trim_start_matches(['+', '-']);
    match digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        true => Ok(length),
        false => Err(stray(rest, 0)),
    }
}
