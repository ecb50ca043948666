//! Records with no fixed fields, in which each inner record is wrapped in a list.

use smallvec::SmallVec;

use super::encode::object;
use crate::lang::eval::{Data, Machine, Outcome, Record, Value};

/// Each record inside is wrapped in a list, unless it has the mark `bare` or stands in a list.
pub fn free_form<'a>(
    machine: &Machine<'a>,
    value: Value<'a>,
    bare: &'a Record<'a>,
) -> Outcome<Value<'a>> {
    shape(machine, value, Some(bare), &|part| part)
}

/// As [`free_form`]. Each part passes through `recover`, which may put a value in place of a fault.
pub fn free_form_with<'a>(
    machine: &Machine<'a>,
    value: Value<'a>,
    bare: &'a Record<'a>,
    recover: &impl Fn(Outcome<Value<'a>>) -> Outcome<Value<'a>>,
) -> Outcome<Value<'a>> {
    shape(machine, value, Some(bare), recover)
}

/// With no mark, nothing is wrapped: the value is as written, less what only contracts added.
fn shape<'a>(
    machine: &Machine<'a>,
    value: Value<'a>,
    bare: Option<&'a Record<'a>>,
    recover: &impl Fn(Outcome<Value<'a>>) -> Outcome<Value<'a>>,
) -> Outcome<Value<'a>> {
    let site = value.site();
    match value.data {
        Data::List(elements) => machine.deeper(site, || {
            let shaped = elements
                .iter()
                .map(|element| shape(machine, recover(machine.force(element))?, None, recover));
            Ok(machine.list(machine.all::<_, SmallVec<[Value; 8]>>(shaped)?).at(site))
        }),
        Data::Record(record) => machine.deeper(site, || {
            let instance = machine.instance(record)?;
            let mut members: SmallVec<[_; 8]> = SmallVec::new();
            for id in instance.ids() {
                let is_written = instance.is_written(id);
                let field = machine
                    .field(instance, id)
                    .transpose()
                    .map(recover)
                    .transpose()?
                    .filter(|field| !field.is_null() || is_written && bare.is_none());
                let Some(field) = field else { continue };
                let wrapping = match bare.zip(field.as_record()) {
                    Some((bare, inner)) if !machine.has_layer(inner, bare)? => Some(bare),
                    _ => None,
                };
                let shaped = shape(machine, field, wrapping, recover)?;
                let is_empty = match shaped.data {
                    Data::Record(record) => machine.members(record)?.is_empty(),
                    _ => shaped.as_list().is_some_and(<[_]>::is_empty),
                };
                if is_written || !is_empty {
                    members.push((
                        instance.name(id),
                        if wrapping.is_some() { machine.list([shaped]).at(site) } else { shaped },
                    ));
                }
            }
            Ok(object(machine, &members, site))
        }),
        _ => Ok(value),
    }
}
