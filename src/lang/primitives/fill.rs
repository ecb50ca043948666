//! `std.fill`: text with holes in it.

use super::collections::near_field;
use super::strings::printable;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Call, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[Primitive::builtin("fill", 2, fill)];

/// More would bury the first, and each costs a search of its file.
const MOST_UNFILLED: usize = 100;

/// Fills each `\(name)` or `\(a.b)`. Any other backslash is the text's own, and `\\(name)` escapes.
fn fill<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (template, mut rest) = (call.value(0)?, call.scanned_string(0)?);
    let is_in_path =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.');
    let (mut pieces, mut unfilled) = (Vec::new(), 0);
    while let Some(at) = rest.find("\\(")
        && unfilled < MOST_UNFILLED
    {
        call.hold(4 * size_of::<Value>())?;
        let after = &rest[at + 2..];
        let path = &after[..after.find(|character| !is_in_path(character)).unwrap_or(after.len())];
        let is_hole = path.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && after[path.len()..].starts_with(')');
        let end = at + 2 + if is_hole { path.len() + 1 } else { 0 };
        match rest[..at].strip_suffix('\\') {
            _ if !is_hole => pieces.push(call.text(&rest[..end])),
            Some(before) => pieces.extend([call.text(before), call.text(&rest[at..end])]),
            None => pieces
                .extend([call.text(&rest[..at]), filling(call, path, template, &rest[at..end])]),
        }
        unfilled += usize::from(pieces.last().is_some_and(Result::is_err));
        rest = &rest[end..];
    }
    pieces.push(call.text(rest));
    let pieces: Vec<Value> = call.machine.all(pieces.into_iter())?;
    call.give(call.machine.concatenate(&pieces, call.site)?)
}

fn filling<'a>(
    call: &Call<'_, 'a>,
    path: &'a str,
    template: Value<'a>,
    hole: &'a str,
) -> Outcome<Value<'a>> {
    let machine = call.machine;
    let mut value = call.value(1)?;
    for name in path.split('.') {
        call.spend(4)?;
        let record = value
            .as_record()
            .ok_or_else(|| call.expected(&format!("a record for `{hole}`"), value))?;
        let Some(inner) = machine.lookup(record, machine.names.intern(name))? else {
            call.spend(template.as_str().map_or(0, str::len) / 64)?;
            let help = near_field(call, record, name)?
                .unwrap_or(format!("pass `{path}`, or write `\\{hole}` to keep it as text").into());
            let problem =
                Problem::new(Code::NoSuchField, format!("nothing fills `{hole}`")).help(help);
            let Some(span) = machine.span_of_part(template, hole) else {
                return Err(call.fail(problem));
            };
            return Err(machine.fault(
                problem.at(span, "here").also(machine.span(call.site), "the values are given here"),
            ));
        };
        value = inner;
    }
    printable(call, value)
}
