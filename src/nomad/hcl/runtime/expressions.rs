//! What HCL's indexes, objects and `for` expressions need.

use std::collections::BTreeMap;

use super::arguments::{key_of, record_at};
use super::conversions::{to_number, to_string};
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::eval::{Call, Data, Member, Outcome, Primitive, State, Value};
use crate::lang::primitives::collections::{
    Fields, afford_sorting, elements, elements_of, near_field,
};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_sorted", 1, sorted),
    Primitive::builtin("hcl_at", 2, |call| at(call, call.value(0)?, call.value(1)?)),
    Primitive::builtin("hcl_object", 1, object),
    Primitive::builtin("hcl_grouped", 1, grouped),
];

fn sorted<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (machine, value) = (call.machine, call.value(0)?);
    let Some(record) = value.as_record() else { return Ok(value) };
    let mut members: Vec<&Member> = machine.members(record)?.iter().collect();
    afford_sorting(call, members.iter().map(|member| member.name.as_str()))?;
    members.sort_by_key(|member| member.name.as_str());
    let shared = |member: &'a Member<'a>| (member.name, member.site, State::sharing(&member.value));
    Ok(machine.table(members.into_iter().map(shared), value.site()))
}

pub fn at<'a>(call: &Call<'_, 'a>, collection: Value<'a>, key: Value<'a>) -> Outcome<Value<'a>> {
    let machine = call.machine;
    match collection.data {
        Data::List(elements) => {
            let index = match to_number(call, key)?.data {
                Data::Int(index) => usize::try_from(index).ok(),
                _ => None,
            };
            machine.force(index.and_then(|index| elements.get(index)).ok_or_else(|| {
                let (index, length) = (machine.show(key), words::count(elements.len(), "element"));
                call.fail(Problem::new(
                    Code::Index,
                    format!("a list of {length} has no index {index}"),
                ))
            })?)
        }
        Data::Record(record) => {
            let key = to_string(call, key)?;
            let name = machine.names.intern(call.read_string(key)?);
            if let Some(value) = machine.lookup(record, name)? {
                return Ok(value);
            }
            let message = format!("this record has no field {}", machine.show(key));
            let help = near_field(call, record, name.as_str())?.filter(|_| !key.is_secret());
            Err(call.fail(Problem::new(Code::NoSuchField, message).maybe_help(help)))
        }
        _ => Err(call.expected("a list or a record", collection)),
    }
}

fn pairs<'a>(call: &Call<'_, 'a>) -> Outcome<Vec<(Value<'a>, Value<'a>)>> {
    call.machine.all(elements(call, 0)?.into_iter().map(
        |pair| match elements_of(call, pair)?[..] {
            [key, value] => Ok((key, value)),
            _ => Err(call.expected("a key and a value", pair)),
        },
    ))
}

fn object<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let mut fields = Fields::new();
    for (key, value) in pairs(call)? {
        fields.insert(key_of(call, key)?, (key.site(), value));
    }
    record_at(call, fields, call.site)
}

fn grouped<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let mut groups = BTreeMap::new();
    for (key, value) in pairs(call)? {
        call.hold(4 * size_of::<Value>())?;
        groups.entry(key_of(call, key)?).or_insert((key.site(), Vec::new())).1.push(value);
    }
    let field = |(name, (site, values))| (name, (site, call.machine.list(values).at(call.site)));
    record_at(call, groups.into_iter().map(field).collect(), call.site)
}
