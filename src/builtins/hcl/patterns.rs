//! `regex_replace`, with Go's syntax for the pattern and for the replacement.

use std::rc::Rc;

use regex::{Captures, Regex};

use super::arguments::{append, give_text, string};
use super::conversions::to_string;
use crate::eval::{Call, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[Primitive::builtin("hcl_regex_replace", 3, replace)];

/// A pattern in the `regex` crate's syntax. Each is compiled once.
pub fn compiled(call: &Call, pattern: &str) -> Outcome<Rc<Regex>> {
    call.machine.regex(call.text(pattern)?)
}

fn replace<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, pattern, replacement) = (string(call, 0)?, string(call, 1)?, string(call, 2)?);
    // An error should quote the pattern as it was written.
    let regex = compiled(call, &translated(pattern))
        .or_else(|fault| call.machine.regex(to_string(call, call.value(1)?)?).and(Err(fault)))?;
    let (mut result, mut copied) = (String::new(), 0);
    for groups in regex.captures_iter(text) {
        let whole = groups.get_match();
        append(call, &mut result, &text[copied..whole.start()])?;
        expand(call, &groups, replacement, &mut result)?;
        copied = whole.end();
    }
    give_text(call, &(result + &text[copied..]))
}

fn expand(call: &Call, groups: &Captures, mut template: &str, out: &mut String) -> Outcome<()> {
    call.machine.spend(1, call.site)?;
    while let Some((plain, after)) = template.split_once('$') {
        call.machine.spend(1, call.site)?;
        append(call, out, plain)?;
        let (inserted, rest) = match reference(after) {
            Some((name, rest)) => {
                let number = name.parse().ok().filter(|_| name == "0" || !name.starts_with('0'));
                let group = number.map_or_else(|| groups.name(name), |number| groups.get(number));
                (group.map_or("", |group| group.as_str()), rest)
            }
            None => ("$", after.strip_prefix('$').unwrap_or(after)),
        };
        append(call, out, inserted)?;
        template = rest;
    }
    append(call, out, template)
}

/// The `name` or `{name}` that the text starts with, and what follows.
fn reference(text: &str) -> Option<(&str, &str)> {
    let braced = text.strip_prefix('{');
    let text = braced.unwrap_or(text);
    let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let rest = if braced.is_some() { rest.strip_prefix('}')? } else { rest };
    (!name.is_empty()).then_some((name, rest))
}

/// In Go, `\d`, `\s`, `\w` and `\b` are ASCII, `\Q…\E` quotes, classes neither nest nor have
/// operators, and a brace that starts no count is itself.
pub fn translated(mut rest: &str) -> String {
    let (mut out, mut class_start) = (String::new(), None);
    while let Some(letter) = next(&mut rest) {
        match (letter, class_start) {
            ('\\', _) => out += &escape(&mut rest),
            ('[', None) => {
                out += if rest.starts_with('^') { "[^" } else { "[" };
                rest = rest.strip_prefix('^').unwrap_or(rest);
                class_start = Some(out.len());
            }
            ('[', Some(_))
                if rest.starts_with(':')
                    && let Some(name) = through(&mut rest, ":]") =>
            {
                out += &format!("[{name}");
            }
            (']', Some(start)) if out.len() > start => {
                out.push(']');
                class_start = None;
            }
            ('-', Some(_)) if out.ends_with('-') && !out.ends_with(r"\-") => out += r"\-",
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', letter]),
            ('{', None) if !starts_count(rest) => out += r"\{",
            _ => out.push(letter),
        }
    }
    out
}

/// Translates what follows a backslash.
fn escape(rest: &mut &str) -> String {
    let Some(letter) = next(rest) else { return r"\".to_owned() };
    match letter {
        'd' => "[0-9]".into(),
        'D' => "[^0-9]".into(),
        's' => r"[\t\n\f\r ]".into(),
        'S' => r"[^\t\n\f\r ]".into(),
        'w' => "[0-9A-Za-z_]".into(),
        'W' => "[^0-9A-Za-z_]".into(),
        'b' | 'B' => format!(r"(?-u:\{letter})"),
        '<' | '>' => letter.into(),
        'Q' => {
            let (quoted, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
            *rest = after;
            regex::escape(quoted)
        }
        'p' | 'P' | 'x' if rest.starts_with('{') => {
            format!(r"\{letter}{}", through(rest, "}").unwrap_or_default())
        }
        _ => format!(r"\{letter}"),
    }
}

fn starts_count(text: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let rest = text.trim_start_matches(is_digit);
    let rest = rest.strip_prefix(',').unwrap_or(rest).trim_start_matches(is_digit);
    text.starts_with(is_digit) && rest.starts_with('}')
}

fn next(rest: &mut &str) -> Option<char> {
    let letter = rest.chars().next()?;
    *rest = &rest[letter.len_utf8()..];
    Some(letter)
}

/// Takes the text up to and including `end`.
fn through<'t>(rest: &mut &'t str, end: &str) -> Option<&'t str> {
    let (taken, after) = rest.split_at(rest.find(end)? + end.len());
    *rest = after;
    Some(taken)
}
