//! `regex_replace`, with Go's syntax for the pattern and for the replacement.

use std::rc::Rc;

use regex::Captures;

use super::arguments::{append, give_text, parsed_string, string};
use super::conversions::to_string;
use crate::lang::eval::{Call, Outcome, Primitive, Value};
use crate::lang::pattern::{Matches, Pattern};
use crate::nomad::text::go_dialect::translated;

pub const ALL: &[Primitive] = &[Primitive::builtin("hcl_regex_replace", 3, replace)];

/// A pattern in the `regex` crate's syntax. Each is compiled once.
pub fn compiled(call: &Call, pattern: &str) -> Outcome<Rc<Pattern>> {
    call.machine.regex(call.text(pattern)?)
}

/// The groups of the first match.
pub fn captures<'t>(call: &Call, pattern: &str, text: &'t str) -> Outcome<Option<Captures<'t>>> {
    let pattern = compiled(call, pattern)?;
    Ok(pattern.paid_for(text, Matches::First, |steps| call.spend(steps))?.captures(text))
}

fn replace<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, pattern, replacement) =
        (string(call, 0)?, parsed_string(call, 1)?, string(call, 2)?);
    // An error should quote the pattern as it was written.
    let regex = compiled(call, &translated(pattern))
        .or_else(|fault| call.machine.regex(to_string(call, call.value(1)?)?).and(Err(fault)))?;
    let (mut result, mut copied) = (String::new(), 0);
    let regex = regex.paid_for(text, Matches::All, |steps| call.spend(steps))?;
    for groups in regex.captures_iter(text) {
        let whole = groups.get_match();
        append(call, &mut result, &text[copied..whole.start()])?;
        expand(call, &groups, replacement, &mut result)?;
        copied = whole.end();
    }
    give_text(call, &(result + &text[copied..]))
}

fn expand(call: &Call, groups: &Captures, mut template: &str, out: &mut String) -> Outcome<()> {
    call.spend(8 + template.len() / 4)?;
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
