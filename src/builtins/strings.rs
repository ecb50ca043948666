//! Strings. Positions count characters.

use crate::diagnostic::{Code, Problem, words};
use crate::eval::{Call, Data, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("upper", 1, |call| call.text(&call.string(0)?.to_uppercase())),
    Primitive::builtin("lower", 1, |call| call.text(&call.string(0)?.to_lowercase())),
    Primitive::builtin("trim", 1, |call| call.text(call.string(0)?.trim())),
    Primitive::builtin("trim_start", 1, |call| call.text(call.string(0)?.trim_start())),
    Primitive::builtin("trim_end", 1, |call| call.text(call.string(0)?.trim_end())),
    Primitive::builtin("trim_prefix", 2, |call| {
        call.text(call.string(0)?.strip_prefix(call.string(1)?).unwrap_or(call.string(0)?))
    }),
    Primitive::builtin("trim_suffix", 2, |call| {
        call.text(call.string(0)?.strip_suffix(call.string(1)?).unwrap_or(call.string(0)?))
    }),
    Primitive::builtin("starts_with", 2, |call| {
        call.give(Data::Bool(call.string(0)?.starts_with(call.string(1)?)))
    }),
    Primitive::builtin("ends_with", 2, |call| {
        call.give(Data::Bool(call.string(0)?.ends_with(call.string(1)?)))
    }),
    Primitive::builtin("contains", 2, |call| {
        call.give(Data::Bool(call.string(0)?.contains(call.string(1)?)))
    }),
    // Compiling a pattern costs more than checking a small job, so the commonest rules use this.
    Primitive::builtin("has_only", 2, |call| {
        let (text, allowed) = (call.string(0)?, call.string(1)?);
        call.give(Data::Bool(text.chars().all(|letter| allowed.contains(letter))))
    }),
    Primitive::builtin("byte_length", 1, |call| call.give(Data::Int(call.string(0)?.len() as i64))),
    Primitive::builtin("split", 2, |call| texts(call, call.string(0)?.split(call.string(1)?))),
    Primitive::builtin("lines", 1, |call| texts(call, call.string(0)?.lines())),
    Primitive::builtin("chars", 1, |call| texts(call, call.string(0)?.split_inclusive(|_| true))),
    Primitive::builtin("join", 2, join),
    Primitive::builtin("replace", 3, replace),
    Primitive::builtin("repeat", 2, repeat),
    Primitive::builtin("substring", 3, substring),
    Primitive::builtin("position", 2, position),
    Primitive::builtin("nearest", 2, nearest),
    Primitive::builtin("fill", 2, fill),
];

pub fn texts<'a>(call: &Call<'_, 'a>, parts: impl Iterator<Item = &'a str>) -> Outcome<Value<'a>> {
    let mut values = Vec::new();
    for part in parts {
        call.machine.spend(1, call.site)?;
        values.push(call.text(part)?);
    }
    call.give(call.machine.list(values))
}

fn printable<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Value<'a>> {
    match value.data {
        Data::Text(_) | Data::Int(_) | Data::Float(_) | Data::Bool(_) => Ok(value),
        _ => Err(call.expected("a string, a number or a Bool", value)),
    }
}

fn join<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let separator = call.value(1)?;
    let mut pieces = Vec::new();
    for element in call.machine.elements(call.list(0)?)? {
        pieces.extend([separator, printable(call, element)?]);
    }
    call.give(call.machine.concatenate(pieces.get(1..).unwrap_or_default(), call.site)?)
}

fn replace<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, old, new) = (call.string(0)?, call.string(1)?, call.string(2)?);
    call.machine.afford_text(text.matches(old).count().saturating_mul(new.len()), call.site)?;
    call.text(&text.replace(old, new))
}

fn repeat<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, times) = (call.string(0)?, call.int(1)?.max(0) as usize);
    call.machine.afford_text(text.len().saturating_mul(times), call.site)?;
    call.text(&text.repeat(times))
}

fn substring<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let text = call.string(0)?;
    let range = super::lists::range_of(call, text.chars().count())?;
    call.text(&text.chars().skip(range.start).take(range.len()).collect::<String>())
}

fn position<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let text = call.string(0)?;
    call.give(
        text.find(call.string(1)?)
            .map_or(Data::Null, |at| Data::Int(text[..at].chars().count() as i64)),
    )
}

fn nearest<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let candidates = call.machine.elements(call.list(1)?)?;
    let candidates: Vec<&str> =
        call.machine.all(candidates.into_iter().map(|candidate| call.read_string(candidate)))?;
    words::nearest(call.string(0)?, candidates)
        .map_or(call.give(Data::Null), |word| call.text(word))
}

/// Fills each `\(name)` or `\(a.b)`. Any other backslash is the text's own, and `\\(name)` escapes.
fn fill<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (template, mut rest) = (call.value(0)?, call.string(0)?);
    let is_in_path =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.');
    let mut pieces = Vec::new();
    while let Some(at) = rest.find("\\(") {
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
        let record = value
            .as_record()
            .ok_or_else(|| call.expected(&format!("a record for `{hole}`"), value))?;
        let Some(inner) = machine.lookup(record, machine.names.intern(name))? else {
            let names: Vec<&str> =
                machine.members(record)?.iter().map(|member| member.name.as_str()).collect();
            let help = words::did_you_mean(name, names)
                .unwrap_or(format!("pass `{path}`, or write `\\{hole}` to keep it as text"));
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
