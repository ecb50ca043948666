//! Records built from lists, and their names.

use indexmap::IndexMap;

use super::collections::elements;
use crate::lang::eval::{Call, Data, Outcome, Primitive, State, Value};

pub const ALL: &[Primitive] =
    &[Primitive::builtin("group_by", 2, group_by), Primitive::builtin("own_name", 2, own_name)];

/// The record's field name that equals a string, or null. That name is no secret, even if the string is.
fn own_name<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let name = call.machine.names.intern(call.scanned_string(1)?);
    let is_there = call.machine.has(call.record(0)?, name)?;
    Ok(if is_there { call.machine.key(name, call.site) } else { Data::Null.at(call.site) })
}

fn group_by<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (machine, by) = (call.machine, call.value(1)?);
    let mut groups = IndexMap::new();
    for element in elements(call, 0)? {
        call.hold(4 * size_of::<Value>())?;
        let key = call.invoke(by, &[element])?;
        groups.entry(call.name(key)?).or_insert((key.site(), Vec::new())).1.push(element);
    }
    let member =
        |(name, (site, elements))| (name, site, State::Done(machine.list(elements).at(call.site)));
    Ok(machine.table(groups.into_iter().map(member), call.site))
}
