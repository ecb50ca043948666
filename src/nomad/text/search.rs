//! Finds the strings in a job that a rule has to read, so that it need not visit each field.

use super::record;
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("strings_with", 2, strings_with),
    // Whether a job's author wrote the value. Nomad's JSON spells out defaults, so it tells nothing.
    Primitive::builtin("is_spelt_out", 1, |call| {
        let site = call.value(0)?.site();
        let file = call.machine.span(site).map(|span| span.file);
        let is_json =
            |file| call.machine.sources.file(file).path.extension() == Some("json".as_ref());
        call.give(Data::Bool(!site.is_stdlib() && file.is_some_and(|file| !is_json(file))))
    }),
];

/// `{ text, below }` for each string in a value that holds one of the parts.
fn strings_with<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let parts = call.machine.elements(call.list(1)?)?;
    let parts = Vec::from_iter(parts.iter().filter_map(|part| part.as_str()));
    let mut found = Vec::new();
    walk(call, call.value(0)?, Fields::Written, &mut Vec::new(), &mut |value, path| {
        let Some(text) = value.as_str() else { return Ok(()) };
        call.spend(parts.len() * (text.len() / 64))?;
        if !parts.iter().any(|part| text.contains(part)) {
            return Ok(());
        }
        call.spend(path.len())?;
        let below = call.machine.list(path.iter().copied());
        call.push(&mut found, record(call, &[("text", value.data), ("below", below)]))
    })?;
    call.give(call.machine.list(found))
}

/// Which of a record's fields a walk enters.
#[derive(Clone, Copy, PartialEq)]
pub enum Fields {
    Written,
    All,
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Value<'a>, &[Value<'a>]) -> Outcome<()>;

/// Visits each value with its path. What cannot be computed is passed over: it has its own error.
pub fn walk<'a>(
    call: &Call<'_, 'a>,
    value: Value<'a>,
    fields: Fields,
    path: &mut Vec<Value<'a>>,
    visit: Visit<'_, 'a>,
) -> Outcome<()> {
    let (machine, site) = (call.machine, call.site);
    visit(value, path)?;
    let mut enter = |key, value: Option<Value<'a>>| {
        let Some(value) = value else { return Ok(()) };
        machine.spend(1, site)?;
        path.push(key);
        machine.deeper(site, || walk(call, value, fields, path, visit))?;
        path.pop();
        Outcome::Ok(())
    };
    match value.data {
        Data::Text(text) => call.spend(text.text.len() / 64)?,
        Data::List(elements) => {
            for (index, element) in elements.iter().enumerate() {
                enter(Data::Int(index as i64).at(site), machine.force(element).ok())?;
            }
        }
        Data::Record(record) => {
            let instance = machine.instance(record)?;
            for id in instance.ids().filter(|id| fields == Fields::All || instance.is_written(*id))
            {
                let field = machine.field(instance, id).ok().flatten();
                enter(machine.key(instance.name(id), site), field)?;
            }
        }
        _ => {}
    }
    Ok(())
}
