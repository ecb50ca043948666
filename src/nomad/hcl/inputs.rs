//! Converts a value from an HCL vars file to the type of its input, as HCL does.

use crate::lang::eval::{Data, Machine, Outcome, Shape, State, Value};

/// What cannot be converted is left for the contract to refuse.
pub fn convert_input<'a>(
    machine: &Machine<'a>,
    value: Value<'a>,
    shape: Shape<'a>,
) -> Outcome<Value<'a>> {
    let inner = |thunk, of| {
        let convert = || convert_input(machine, machine.force(thunk)?, machine.shape(of)?);
        machine.deeper(value.site(), convert)
    };
    let data = match (shape, value.data) {
        (Shape::String, _) => value.scalar_text().map(|text| machine.text(&text)),
        (Shape::Int | Shape::Number, Data::Text(text)) => Data::parse_number(text.text),
        (Shape::Bool, Data::Text(text)) if matches!(text.text, "true" | "false" | "1" | "0") => {
            Some(Data::Bool(matches!(text.text, "true" | "1")))
        }
        (Shape::List(of), Data::List(elements)) => {
            Some(machine.lazy_list(elements.iter().map(|element| inner(element, of).into())))
        }
        (Shape::Map(_) | Shape::Block(_), Data::Record(record)) => {
            let type_of = |name| match shape {
                Shape::Block(block) => {
                    block.fields.iter().find(|field| field.name == name).map(|field| &field.value)
                }
                Shape::Map(of) => Some(of),
                _ => None,
            };
            // HCL drops the fields that an object's type does not name.
            let members = machine.members(record)?.iter().filter_map(|member| {
                let converted = inner(&member.value, type_of(member.name)?);
                Some((member.name, member.site, State::from(converted)))
            });
            Some(machine.table(members.collect::<Vec<_>>(), value.site()).data)
        }
        _ => None,
    };
    Ok(Value { data: data.unwrap_or(value.data), ..value })
}
