//! Reads a call's arguments, converting them as HCL does, and builds its result.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::conversions::{to_number, to_string};
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::eval::{Call, Data, Fault, Outcome, State, Value};
use crate::lang::primitives::collections::{Fields, afford_sorting, elements, elements_of};
use crate::lang::source::Site;

pub fn invalid<'a>(call: &Call<'_, 'a>, message: impl Into<String>, value: Value<'a>) -> Fault {
    call.refuse(Problem::new(Code::Argument, message), value)
}

/// Every string in HCL is in Unicode's composed form.
fn composed<'t>(call: &Call, text: &'t str) -> Outcome<Cow<'t, str>> {
    if text.is_ascii() {
        return Ok(text.into());
    }
    call.spend(text.len() / 2)?;
    if is_nfc(text) {
        return Ok(text.into());
    }
    call.spend(text.len() * 2)?;
    Ok(text.nfc().collect())
}

pub fn string_of<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<&'a str> {
    let text = call.read_string(to_string(call, value)?)?;
    call.spend(text.len() / 8)?;
    Ok(match composed(call, text)? {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => call.machine.arena.alloc_str(&text),
    })
}

pub fn string<'a>(call: &Call<'_, 'a>, index: usize) -> Outcome<&'a str> {
    string_of(call, call.value(index)?)
}

/// A string argument that the function takes apart, if only into grapheme clusters.
pub fn parsed_string<'a>(call: &Call<'_, 'a>, index: usize) -> Outcome<&'a str> {
    let text = string(call, index)?;
    call.spend(text.len() * 2).map(|()| text)
}

pub fn whole_of<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<i64> {
    match to_number(call, value)?.data {
        Data::Int(number) => Ok(number),
        _ => Err(call.expected("a whole number", value)),
    }
}

pub fn whole(call: &Call, index: usize) -> Outcome<i64> {
    whole_of(call, call.value(index)?)
}

pub fn natural(call: &Call, index: usize) -> Outcome<usize> {
    let number = usize::try_from(whole(call, index)?).ok();
    required(call, index, "a whole number, 0 or more", number)
}

/// Unwraps a converted argument. If the conversion failed, the error says `what` it must be.
pub fn required<T>(call: &Call, index: usize, what: &str, made: Option<T>) -> Outcome<T> {
    let argument = call.value(index)?;
    made.ok_or_else(|| call.expected(what, argument))
}

pub fn not_null<'a>(call: &Call<'_, 'a>, index: usize) -> Outcome<Value<'a>> {
    let value = call.value(index)?;
    if value.is_null() {
        Err(invalid(call, "this argument must not be null", value))
    } else {
        Ok(value)
    }
}

/// The lists in a variadic argument, of which there must be so many.
pub fn lists<'a>(call: &Call<'_, 'a>, index: usize, fewest: usize) -> Outcome<Vec<Vec<Value<'a>>>> {
    let lists = elements(call, index)?;
    if lists.len() < fewest {
        let message = format!("this function needs at least {}", words::count(fewest, "list"));
        return Err(call.fail(Problem::new(Code::Argument, message)));
    }
    let total = lists.iter().filter_map(|list| list.as_list()).map(<[_]>::len).sum();
    call.machine.afford_list(total, call.site)?;
    lists.into_iter().map(|list| elements_of(call, list)).collect()
}

/// An error in text to decode. The reason may quote the text, so it is not given for a secret.
pub fn malformed(call: &Call, format: &str, reason: &str) -> Fault {
    match call.value(0) {
        Ok(text) if text.is_secret() => invalid(call, format!("this is not valid {format}"), text),
        Ok(text) => invalid(call, format!("this is not valid {format}: {reason}"), text),
        Err(fault) => fault,
    }
}

/// Appends to a string, within the limit on its length.
pub fn append(call: &Call, text: &mut String, more: &str) -> Outcome<()> {
    call.machine.afford_growth(text.len(), more.len(), call.site)?;
    text.push_str(more);
    Ok(())
}

pub fn give_text<'a>(call: &Call<'_, 'a>, text: &str) -> Outcome<Value<'a>> {
    call.text(&composed(call, text)?)
}

pub fn give_texts<'a>(
    call: &Call<'_, 'a>,
    texts: impl IntoIterator<Item = impl AsRef<str>>,
) -> Outcome<Value<'a>> {
    let mut values = Vec::new();
    for text in texts {
        call.push(&mut values, give_text(call, text.as_ref())?)?;
    }
    give_list(call, values)
}

/// The name of a field, from a value that converts to a string.
pub fn key_of<'a>(call: &Call<'_, 'a>, key: Value<'a>) -> Outcome<&'a str> {
    Ok(call.name(to_string(call, key)?)?.as_str())
}

pub fn give_list<'a>(call: &Call<'_, 'a>, values: Vec<Value<'a>>) -> Outcome<Value<'a>> {
    call.machine.afford_list(values.len(), call.site)?;
    call.give(call.machine.list(values))
}

pub fn record_at<'a>(call: &Call<'_, 'a>, fields: Fields<'a>, site: Site) -> Outcome<Value<'a>> {
    afford_sorting(call, fields.keys().copied())?;
    let machine = call.machine;
    let member = |(name, (site, value))| (machine.names.intern(name), site, State::Done(value));
    Ok(machine.table(fields.into_iter().map(member), site))
}
