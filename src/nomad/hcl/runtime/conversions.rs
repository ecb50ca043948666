//! HCL's conversions: between primitives, to a declared type, and of several values to one type.

use std::collections::BTreeMap;

use super::arguments::{invalid, record_at};
use super::sets::into_set;
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{Fields, elements_of, fields_of};
use crate::lang::syntax::duration;
use crate::nomad::schema::field_of;

/// The memory counted for each element while collections are unified: it is held in a row and a
/// column.
const BYTES_PER_PART: usize = 128;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_string", 1, |call| unless_null(call, to_string)),
    Primitive::builtin("hcl_number", 1, |call| unless_null(call, to_number)),
    Primitive::builtin("hcl_bool", 1, |call| unless_null(call, to_bool)),
    Primitive::builtin("hcl_duration", 1, |call| unless_null(call, to_duration)),
    Primitive::builtin("hcl_convert", 2, |call| convert(call, call.value(0)?, call.value(1)?)),
];

type Conversion = for<'a> fn(&Call<'_, 'a>, Value<'a>) -> Outcome<Value<'a>>;

fn unless_null<'a>(call: &Call<'_, 'a>, conversion: Conversion) -> Outcome<Value<'a>> {
    let value = call.value(0)?;
    if value.is_null() { Ok(value) } else { conversion(call, value) }
}

pub fn to_string<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Value<'a>> {
    match value.scalar_text() {
        Some(text) => Ok(call.machine.text(&text).at(value.origin)),
        None if value.as_str().is_some() => Ok(value),
        None => Err(call.expected("a string", value)),
    }
}

pub fn to_number<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Value<'a>> {
    call.spend(value.as_str().map_or(0, str::len) / 8)?;
    let number = match value.data {
        Data::Int(_) | Data::Float(_) => Some(value.data),
        _ => value.as_str().and_then(Data::parse_number),
    };
    Ok(number.ok_or_else(|| call.expected("a number", value))?.at(value.origin))
}

pub fn to_bool<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Value<'a>> {
    match (value.data, value.as_str()) {
        (Data::Bool(_), _) => Ok(value),
        (_, Some("true" | "1")) => Ok(Data::Bool(true).at(value.origin)),
        (_, Some("false" | "0")) => Ok(Data::Bool(false).at(value.origin)),
        _ => Err(call.expected("true or false", value)),
    }
}

fn to_duration<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Value<'a>> {
    match value.data {
        Data::Text(_) => Ok(value),
        Data::Int(length) => Ok(call.machine.text(&duration::format(length)).at(value.origin)),
        _ => Err(call.expected("a duration such as \"30s\"", value)),
    }
}

fn convert<'a>(call: &Call<'_, 'a>, value: Value<'a>, target: Value<'a>) -> Outcome<Value<'a>> {
    let not_a_type = || call.expected("a type such as \"string\" or { list = \"number\" }", target);
    match (target.as_str(), target.data) {
        _ if value.is_null() => Ok(value),
        (Some("any"), _) => Ok(value),
        (Some("string"), _) => to_string(call, value),
        (Some("number"), _) => to_number(call, value),
        (Some("bool"), _) => to_bool(call, value),
        (_, Data::Record(_)) => {
            let mut parts = fields_of(call, target)?;
            let only = parts.pop_first().filter(|_| parts.is_empty());
            let (constructor, (_, inner)) = only.ok_or_else(not_a_type)?;
            call.machine.deeper(call.site, || match constructor {
                "list" | "set" => {
                    let all = convert_each(call, elements_of(call, value)?.into_iter(), inner)?;
                    let kept = if constructor == "set" { into_set(call, all)? } else { all };
                    Ok(list_like(call, value, kept))
                }
                "map" => convert_map(call, value, inner),
                "tuple" => convert_tuple(call, value, inner),
                "object" => convert_object(call, value, inner),
                _ => Err(not_a_type()),
            })
        }
        _ => Err(not_a_type()),
    }
}

fn list_like<'a>(call: &Call<'_, 'a>, original: Value<'a>, elements: Vec<Value<'a>>) -> Value<'a> {
    call.machine.list(elements).at(original.origin)
}

fn record_like<'a>(
    call: &Call<'_, 'a>,
    original: Value<'a>,
    fields: Fields<'a>,
) -> Outcome<Value<'a>> {
    Ok(record_at(call, fields, original.site())?.data.at(original.origin))
}

/// A collection's values all have one type, even where the declared type leaves it open.
fn convert_each<'a>(
    call: &Call<'_, 'a>,
    values: impl Iterator<Item = Value<'a>>,
    target: Value<'a>,
) -> Outcome<Vec<Value<'a>>> {
    unify(call, call.machine.all(values.map(|value| convert(call, value, target)))?)
}

fn convert_map<'a>(call: &Call<'_, 'a>, map: Value<'a>, target: Value<'a>) -> Outcome<Value<'a>> {
    let mut fields = fields_of(call, map)?;
    let converted = convert_each(call, fields.values().map(|(_, value)| *value), target)?;
    for ((_, value), converted) in fields.values_mut().zip(converted) {
        *value = converted;
    }
    record_like(call, map, fields)
}

fn convert_tuple<'a>(call: &Call<'_, 'a>, list: Value<'a>, types: Value<'a>) -> Outcome<Value<'a>> {
    let (elements, types) = (elements_of(call, list)?, elements_of(call, types)?);
    if elements.len() != types.len() {
        return Err(call.expected(&format!("a list of length {}", types.len()), list));
    }
    let converted =
        elements.into_iter().zip(types).map(|(element, target)| convert(call, element, target));
    Ok(list_like(call, list, call.machine.all(converted)?))
}

/// The type and the default in `{ optional = [T, default] }`.
fn optional_parts<'a>(call: &Call<'_, 'a>, target: Value<'a>) -> Outcome<Option<[Value<'a>; 2]>> {
    let Some(parts) = field_of(call.machine, target, "optional")? else { return Ok(None) };
    Ok(elements_of(call, parts)?.try_into().ok())
}

/// Fields that the type does not name are dropped.
fn convert_object<'a>(
    call: &Call<'_, 'a>,
    object: Value<'a>,
    types: Value<'a>,
) -> Outcome<Value<'a>> {
    let fields = fields_of(call, object)?;
    let converted = fields_of(call, types)?.into_iter().map(|(name, (_, target))| {
        let missing = || invalid(call, format!("this record needs the field `{name}`"), object);
        if let Some([target, default]) = optional_parts(call, target)? {
            let given = fields.get(name).filter(|(_, value)| !value.is_null());
            let (site, value) = given.copied().unwrap_or((default.site(), default));
            return Ok((name, (site, convert(call, value, target)?)));
        }
        let (site, value) = *fields.get(name).ok_or_else(missing)?;
        Ok((name, (site, convert(call, value, target)?)))
    });
    record_like(call, object, call.machine.all(converted)?)
}

/// Converts values to the one type that they can all have. Null has every type.
pub fn unify<'a>(call: &Call<'_, 'a>, mut values: Vec<Value<'a>>) -> Outcome<Vec<Value<'a>>> {
    let mut present: Vec<&mut Value> = values.iter_mut().filter(|value| !value.is_null()).collect();
    if present.len() < 2 {
        return Ok(values);
    }
    let first = *present[0];
    let is_scalar = |value: Value| value.as_list().is_none() && value.as_record().is_none();
    if is_scalar(first) && present.iter().any(|value| value.as_str().is_some()) {
        for value in present {
            *value = to_string(call, *value)?;
        }
    } else if let Some(odd) = present.iter().find(|value| value.kind() != first.kind()) {
        return Err(call.expected(&format!("{}, like the values beside it", first.kind()), **odd));
    } else if !is_scalar(first) {
        call.machine.deeper(call.site, || unify_collections(call, &mut present))?;
    }
    Ok(values)
}

/// Lists of one length, and records with the same names, unify place by place. Others become
/// lists or maps of a single type.
fn unify_collections<'a>(call: &Call<'_, 'a>, collections: &mut [&mut Value<'a>]) -> Outcome<()> {
    let parts_of = |collection: Value<'a>| -> Outcome<Vec<(&'a str, (_, Value<'a>))>> {
        Ok(match collection.data {
            Data::Record(_) => fields_of(call, collection)?.into_iter().collect(),
            _ => Vec::from_iter(
                elements_of(call, collection)?.into_iter().map(|part| ("", (part.site(), part))),
            ),
        })
    };
    let mut rows: Vec<_> = call.machine.all(collections.iter().map(|value| parts_of(**value)))?;
    let is_same_shape =
        rows.iter().all(|row| row.iter().map(|part| part.0).eq(rows[0].iter().map(|part| part.0)));

    call.hold(rows.iter().map(Vec::len).sum::<usize>() * BYTES_PER_PART)?;
    let mut columns: BTreeMap<usize, Vec<&mut Value>> = BTreeMap::new();
    for (place, (_, (_, part))) in rows.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
        columns.entry(if is_same_shape { place } else { 0 }).or_default().push(part);
    }
    for column in columns.into_values() {
        let unified = unify(call, column.iter().map(|part| **part).collect())?;
        column.into_iter().zip(unified).for_each(|(part, unified)| *part = unified);
    }

    for (collection, row) in collections.iter_mut().zip(rows) {
        **collection = match collection.data {
            Data::Record(_) => record_like(call, **collection, row.into_iter().collect())?,
            _ => list_like(call, **collection, row.iter().map(|(_, (_, part))| *part).collect()),
        };
    }
    Ok(())
}
