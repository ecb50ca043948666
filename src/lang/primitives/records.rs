//! Records built from lists.

use indexmap::IndexMap;

use super::collections::elements;
use crate::lang::eval::{Call, Outcome, Primitive, State, Value};

pub const ALL: &[Primitive] = &[Primitive::builtin("group_by", 2, group_by)];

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
