//! A schema's description as a value of the language.

use super::record;
use crate::lang::eval::{Data, Described, Machine, Outcome, Record, Shape, Value};
use crate::lang::source::Site;

/// `{ name, kind, form, nullable, doc, keys, contract, block }` for each field.
pub fn reflect<'a>(
    machine: &Machine<'a>,
    schema: &'a Record<'a>,
    site: Site,
) -> Outcome<Value<'a>> {
    let fields =
        machine.describe(schema)?.fields.iter().map(|field| reflect_field(machine, field, site));
    Ok(machine.list(machine.all::<_, Vec<_>>(fields)?).at(site))
}

fn reflect_field<'a>(
    machine: &Machine<'a>,
    field: &'a Described<'a>,
    site: Site,
) -> Outcome<Value<'a>> {
    let shape = machine.shape(&field.value)?;
    let element = match shape {
        Shape::List(element) | Shape::Map(element) => machine.shape(element)?,
        _ => shape,
    };
    let form = match (shape, element) {
        _ if field.bare.is_some() => "free_form",
        (Shape::Block(_), _) => "block",
        (Shape::List(_), Shape::Block(_)) => "blocks",
        (Shape::Map(_), Shape::Block(_)) => "keyed",
        _ => "attribute",
    };
    let kind = match shape {
        Shape::Any => "any",
        Shape::Bool => "bool",
        Shape::Int => "int",
        Shape::Number => "number",
        Shape::String => "string",
        Shape::Scalar => "scalar",
        Shape::Duration => "duration",
        Shape::List(_) => "list",
        Shape::Map(_) => "map",
        Shape::Block(_) => "record",
    };
    let members = [
        ("name", machine.key(field.name, site).data),
        ("kind", machine.text(kind)),
        ("form", machine.text(form)),
        ("nullable", Data::Bool(field.is_nullable)),
        ("doc", machine.doc(field.site).map_or(Data::Null, |doc| machine.text(&doc))),
        ("keys", machine.list(field.outlets.iter().map(|outlet| machine.key(outlet.key, site)))),
        ("contract", field.contract.data),
        (
            "block",
            if let Shape::Block(block) = element { Data::Record(block.schema) } else { Data::Null },
        ),
    ];
    Ok(record(machine, &members.map(|(name, data)| (name, data.at(site))), site))
}
