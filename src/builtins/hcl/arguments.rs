//! Reads a call's arguments, converting them as HCL does, and builds its result.

use std::collections::BTreeMap;

use super::conversions::to_string;
use crate::diagnostic::{Code, Problem};
use crate::eval::{Call, Fault, Outcome, State, Value};
use crate::source::Site;

/// A record's values in HCL's order, each with the place where its name is written.
pub type Fields<'a> = BTreeMap<&'a str, (Site, Value<'a>)>;

pub fn invalid<'a>(call: &Call<'_, 'a>, message: impl Into<String>, value: Value<'a>) -> Fault {
    call.refuse(Problem::new(Code::Argument, message), value)
}

pub fn elements_of<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Vec<Value<'a>>> {
    let elements = value.as_list().ok_or_else(|| call.expected("a list", value))?;
    call.machine.spend(elements.len(), call.site)?;
    call.machine.elements(elements)
}

pub fn elements<'a>(call: &Call<'_, 'a>, index: usize) -> Outcome<Vec<Value<'a>>> {
    elements_of(call, call.value(index)?)
}

pub fn fields_of<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Fields<'a>> {
    let machine = call.machine;
    let record = value.as_record().ok_or_else(|| call.expected("a record", value))?;
    let members = machine.members(record)?;
    machine.spend(members.len(), call.site)?;
    machine.all(
        members
            .iter()
            .map(|member| Ok((member.name.as_str(), (member.site, machine.force(&member.value)?)))),
    )
}

/// The name of a field, from a value that converts to a string.
pub fn key_of<'a>(call: &Call<'_, 'a>, key: Value<'a>) -> Outcome<&'a str> {
    Ok(call.name(to_string(call, key)?)?.as_str())
}

pub fn give_list<'a>(call: &Call<'_, 'a>, values: Vec<Value<'a>>) -> Outcome<Value<'a>> {
    call.machine.afford_list(values.len(), call.site)?;
    call.give(call.machine.list(values))
}

pub fn record_at<'a>(call: &Call<'_, 'a>, fields: Fields<'a>, site: Site) -> Value<'a> {
    let machine = call.machine;
    let member = |(name, (site, value))| (machine.names.intern(name), site, State::Done(value));
    machine.table(fields.into_iter().map(member), site)
}
