//! Lists: what would be slow or deep if it were written in the language.

use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::collections::{afford_sorting, fingerprint};
use crate::lang::eval::{Call, Data, Outcome, Primitive, State, Value, order};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("fold", 3, fold),
    Primitive::builtin("find_index", 3, find_index),
    Primitive::builtin("slice", 3, slice),
    Primitive::builtin("sort", 2, sort),
    Primitive::builtin("repeats", 3, repeats),
];

/// Arguments 1 and 2 as a range. A negative end counts from the back, and null is the very end.
pub fn range_of(call: &Call, length: usize) -> Outcome<Range<usize>> {
    let position = |index: i64| {
        (if index < 0 { index + length as i64 } else { index }).clamp(0, length as i64) as usize
    };
    let from = position(call.int(1)?);
    let to = if call.value(2)?.is_null() { length } else { position(call.int(2)?) };
    Ok(from..to.max(from))
}

fn slice<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let list = call.value(0)?;
    let list = list.as_list().ok_or_else(|| call.expected("a list", list))?;
    let part = &list[range_of(call, list.len())?];
    call.spend(part.len())?;
    call.give(call.machine.lazy_list(part.iter().map(State::sharing)))
}

fn fold<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let step = call.value(2)?;
    call.list(0)?.iter().try_fold(call.value(1)?, |total, element| {
        call.invoke(step, &[total, call.machine.force(element)?])
    })
}

/// The index of the first element for which the test gives the wanted answer.
fn find_index<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (test, wanted) = (call.value(1)?, call.value(2)?);
    for (index, element) in call.list(0)?.iter().enumerate() {
        let answer = call.invoke(test, &[call.machine.force(element)?])?;
        if !matches!(answer.data, Data::Bool(_)) {
            return Err(call.expected("the test to give a Bool", answer));
        }
        if call.machine.equal(answer, wanted)? {
            return call.give(Data::Int(index as i64));
        }
    }
    call.give(Data::Null)
}

/// Each element with its key, which is the element itself if argument 1 is null.
fn keyed<'a>(call: &Call<'_, 'a>) -> Outcome<Vec<(Value<'a>, Value<'a>)>> {
    let by = call.value(1)?;
    let with_key =
        |element| Ok((if by.is_null() { element } else { call.invoke(by, &[element])? }, element));
    let list = call.list(0)?;
    call.hold(list.len() * 3 * size_of::<Value>())?;
    call.machine.all(list.iter().map(|element| with_key(call.machine.force(element)?)))
}

fn sort<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let mut elements = keyed(call)?;
    let are_strings = elements.first().is_some_and(|(key, _)| key.as_str().is_some());
    let fits =
        |key: &Value| if are_strings { key.as_str().is_some() } else { key.as_f64().is_some() };
    if let Some((key, _)) = elements.iter().find(|(key, _)| !fits(key)) {
        return Err(call.expected("only numbers or only strings to sort by", *key));
    }
    afford_sorting(call, elements.iter().map(|(key, _)| key.as_str().unwrap_or_default()))?;
    elements.sort_by(|(first, _), (second, _)| match are_strings {
        true => first.as_str().cmp(&second.as_str()),
        false => order(*first, *second).unwrap_or(Ordering::Equal),
    });
    call.give(call.machine.list(elements.into_iter().map(|(_, element)| element)))
}

/// The elements whose key an earlier element had, or with `false` the others.
fn repeats<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let wants_repeats = matches!(call.value(2)?.data, Data::Bool(true));
    let (mut strings, mut others) = (FxHashSet::default(), FxHashSet::default());
    let mut chosen = Vec::new();
    for (key, element) in keyed(call)? {
        let is_new = match key.as_str() {
            Some(_) => strings.insert(call.read_string(key)?),
            None => others.insert(fingerprint(call, key)?),
        };
        if is_new != wants_repeats {
            chosen.push(element);
        }
    }
    call.give(call.machine.list(chosen))
}
