//! Strings. Positions count characters.

use super::collections::{elements, steps_to_compare};
use crate::lang::diagnostic::words;
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("upper", 1, |call| call.text(&call.scanned_string(0)?.to_uppercase())),
    Primitive::builtin("lower", 1, |call| call.text(&call.scanned_string(0)?.to_lowercase())),
    Primitive::builtin("trim", 1, |call| call.text(call.scanned_string(0)?.trim())),
    Primitive::builtin("trim_start", 1, |call| call.text(call.scanned_string(0)?.trim_start())),
    Primitive::builtin("trim_end", 1, |call| call.text(call.scanned_string(0)?.trim_end())),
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
        call.give(Data::Bool(call.scanned_string(0)?.contains(call.scanned_string(1)?)))
    }),
    // Compiling a pattern costs more than checking a small job, so the commonest rules use this.
    Primitive::builtin("has_only", 2, |call| {
        let (text, allowed) = (call.scanned_string(0)?, call.string(1)?);
        call.give(Data::Bool(text.chars().all(|letter| allowed.chars().any(|it| it == letter))))
    }),
    Primitive::builtin("byte_length", 1, |call| call.give(Data::Int(call.string(0)?.len() as i64))),
    Primitive::builtin("split", 2, |call| {
        texts(call, call.scanned_string(0)?.split(call.scanned_string(1)?))
    }),
    Primitive::builtin("lines", 1, |call| texts(call, call.string(0)?.lines())),
    Primitive::builtin("chars", 1, |call| texts(call, call.string(0)?.split_inclusive(|_| true))),
    Primitive::builtin("join", 2, join),
    Primitive::builtin("replace", 3, |call| {
        call.text(&replaced(call, call.string(0)?, call.string(1)?, call.string(2)?)?)
    }),
    Primitive::builtin("repeat", 2, repeat),
    Primitive::builtin("substring", 3, substring),
    Primitive::builtin("position", 2, position),
    Primitive::builtin("nearest", 2, nearest),
];

pub fn texts<'a>(call: &Call<'_, 'a>, parts: impl Iterator<Item = &'a str>) -> Outcome<Value<'a>> {
    let mut values = Vec::new();
    for part in parts {
        call.push(&mut values, call.text(part)?)?;
    }
    call.give(call.machine.list(values))
}

pub fn printable<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Value<'a>> {
    match value.data {
        Data::Text(_) | Data::Int(_) | Data::Float(_) | Data::Bool(_) => Ok(value),
        _ => Err(call.expected("a string, a number or a Bool", value)),
    }
}

fn join<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let separator = call.value(1)?;
    let mut pieces = Vec::new();
    for element in elements(call, 0)? {
        call.hold(2 * size_of::<Value>())?;
        pieces.extend([separator, printable(call, element)?]);
    }
    call.give(call.machine.concatenate(pieces.get(1..).unwrap_or_default(), call.site)?)
}

pub fn replaced(call: &Call, text: &str, old: &str, new: &str) -> Outcome<String> {
    call.spend((text.len() + old.len()) / 8)?;
    let count = text.matches(old).count();
    let kept = text.len() - count * old.len();
    call.machine.afford_growth(kept, count.saturating_mul(new.len()), call.site)?;
    call.spend(count)?;
    Ok(text.replace(old, new))
}

fn repeat<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, times) = (call.string(0)?, call.int(1)?.max(0) as usize);
    call.machine.afford_text(text.len().saturating_mul(times), call.site)?;
    call.text(&text.repeat(times))
}

fn substring<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let text = call.scanned_string(0)?;
    let range = super::lists::range_of(call, text.chars().count())?;
    call.text(&text.chars().skip(range.start).take(range.len()).collect::<String>())
}

fn position<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let text = call.scanned_string(0)?;
    call.give(
        text.find(call.scanned_string(1)?)
            .map_or(Data::Null, |at| Data::Int(text[..at].chars().count() as i64)),
    )
}

fn nearest<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let candidates = elements(call, 1)?;
    let candidates: Vec<&str> =
        call.machine.all(candidates.into_iter().map(|candidate| call.read_string(candidate)))?;
    let word = call.string(0)?;
    call.spend(steps_to_compare(word, &candidates))?;
    words::nearest(word, candidates).map_or(call.give(Data::Null), |word| call.text(word))
}
