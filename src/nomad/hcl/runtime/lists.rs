//! Lists.

use indexmap::IndexMap;

use super::arguments::{give_list, invalid, lists, natural, not_null, required, whole};
use super::conversions::{to_string, unify};
use super::expressions::at;
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{elements, elements_of, fingerprint};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_length", 1, length),
    Primitive::builtin("hcl_concat", 1, |call| give_list(call, lists(call, 0, 1)?.concat())),
    Primitive::builtin("hcl_chunklist", 2, chunks),
    Primitive::builtin("hcl_coalesce", 1, |call| {
        let (arguments, values) = (call.value(0)?, unify(call, elements(call, 0)?)?);
        let first = values.into_iter().find(|value| !value.is_null());
        first.ok_or_else(|| invalid(call, "`coalesce` needs a value that is not null", arguments))
    }),
    Primitive::builtin("hcl_coalescelist", 1, first_with_elements),
    Primitive::builtin("hcl_compact", 1, |call| {
        let mut values = elements(call, 0)?;
        values.retain(|value| !value.is_null() && value.as_str() != Some(""));
        give_list(call, call.machine.all(values.into_iter().map(|value| to_string(call, value)))?)
    }),
    Primitive::builtin("hcl_contains", 2, contains),
    Primitive::builtin("hcl_distinct", 1, distinct),
    Primitive::builtin("hcl_element", 2, |call| {
        let elements = elements(call, 0)?;
        let index = whole(call, 1)?.checked_rem_euclid(elements.len() as i64);
        let list = call.value(0)?;
        Ok(elements[index.ok_or_else(|| invalid(call, "this list is empty", list))? as usize])
    }),
    Primitive::builtin("hcl_flatten", 1, |call| {
        let mut flat = Vec::new();
        flatten(call, call.value(0)?, &mut flat)?;
        give_list(call, flat)
    }),
    Primitive::builtin("hcl_index", 2, index),
    Primitive::builtin("hcl_slice", 3, |call| {
        let (elements, start, end) = (elements(call, 0)?, natural(call, 1)?, natural(call, 2)?);
        let at_most = |limit: usize| format!("an index of at most {limit}");
        let head = required(call, 2, &at_most(elements.len()), elements.get(..end))?;
        give_list(call, required(call, 1, &at_most(end), head.get(start..))?.to_vec())
    }),
];

fn length<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let collection = call.value(0)?;
    let length = match collection.data {
        Data::List(_) => elements(call, 0)?.len(),
        Data::Record(record) => call.machine.members(record)?.len(),
        _ => return Err(call.expected("a list or a record", collection)),
    };
    call.give(Data::Int(length as i64))
}

fn chunks<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (elements, size) = (unify(call, elements(call, 0)?)?, natural(call, 1)?);
    let chunks = elements.chunks(if size == 0 { usize::MAX } else { size });
    give_list(call, chunks.map(|chunk| give_list(call, chunk.to_vec())).collect::<Outcome<_>>()?)
}

fn first_with_elements<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let mut first = None;
    for list in elements(call, 0)?.into_iter().filter(|list| !list.is_null()) {
        if !elements_of(call, list)?.is_empty() {
            first = first.or(Some(list));
        }
    }
    let arguments = call.value(0)?;
    first.ok_or_else(|| invalid(call, "`coalescelist` needs a list that is not empty", arguments))
}

fn contains<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let wanted = call.value(1)?;
    for element in elements(call, 0)? {
        if call.machine.equal(element, wanted)? {
            return call.give(Data::Bool(true));
        }
    }
    call.give(Data::Bool(false))
}

fn distinct<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let mut unique = IndexMap::new();
    for element in unify(call, elements(call, 0)?)? {
        unique.entry(fingerprint(call, element)?).or_insert(element);
    }
    give_list(call, unique.into_values().collect())
}

fn flatten<'a>(call: &Call<'_, 'a>, list: Value<'a>, flat: &mut Vec<Value<'a>>) -> Outcome<()> {
    for element in elements_of(call, list)? {
        if element.as_list().is_some() {
            call.machine.deeper(call.site, || flatten(call, element, flat))?;
        } else {
            call.push(flat, element)?;
        }
    }
    Ok(())
}

/// Unlike `collection[key]`, this does not convert the key.
fn index<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (collection, key) = (call.value(0)?, not_null(call, 1)?);
    match collection.data {
        Data::List(_) if key.as_f64().is_none() => Err(call.expected("a number", key)),
        Data::Record(_) if key.as_str().is_none() => Err(call.expected("a string", key)),
        _ => at(call, collection, key),
    }
}
