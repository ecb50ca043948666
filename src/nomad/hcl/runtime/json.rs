//! JSON as Go writes it: keys in order, no spaces, and safe to put in HTML.

use serde_json::Value as Json;

use super::arguments::{
    append, give_list, give_text, malformed, parsed_string, record_at, string_of,
};
use crate::lang::data::DataFormat;
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{elements_of, fields_of};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_jsonencode", 1, |call| give_text(call, &encode(call, call.value(0)?)?)),
    Primitive::builtin("hcl_jsondecode", 1, decode),
];

fn decode<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let text = parsed_string(call, 0)?;
    call.hold(DataFormat::Json.bytes_to_parse(text))?;
    match serde_json::from_str(text) {
        Ok(json) => value_of(call, &json),
        Err(error) => Err(malformed(call, "JSON", &error.to_string())),
    }
}

pub fn quoted(call: &Call, text: &str) -> Outcome<String> {
    call.machine.afford_text(text.len(), call.site)?;
    call.spend(4 + text.len() / 4)?;
    let mut escaped = String::new();
    for letter in Json::from(text).to_string().chars() {
        match letter {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                call.spend(4)?;
                append(call, &mut escaped, &format!("\\u{:04x}", u32::from(letter)))?;
            }
            _ => escaped.push(letter),
        }
    }
    Ok(escaped)
}

pub fn encode<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<String> {
    let mut text = String::new();
    write(call, value, &mut text)?;
    Ok(text)
}

fn write<'a>(call: &Call<'_, 'a>, value: Value<'a>, out: &mut String) -> Outcome<()> {
    let separator = |index| if index == 0 { "" } else { "," };
    call.machine.deeper(call.site, || match value.data {
        Data::Null => append(call, out, "null"),
        Data::Text(_) => append(call, out, &quoted(call, string_of(call, value)?)?),
        Data::List(_) => {
            out.push('[');
            for (index, element) in elements_of(call, value)?.into_iter().enumerate() {
                append(call, out, separator(index))?;
                write(call, element, out)?;
            }
            append(call, out, "]")
        }
        Data::Record(_) => {
            out.push('{');
            for (index, (name, (_, field))) in fields_of(call, value)?.into_iter().enumerate() {
                append(call, out, &format!("{}{}:", separator(index), quoted(call, name)?))?;
                write(call, field, out)?;
            }
            append(call, out, "}")
        }
        _ => {
            call.spend(4)?;
            append(call, out, &value.scalar_text().ok_or_else(|| call.expected("data", value))?)
        }
    })
}

fn value_of<'a>(call: &Call<'_, 'a>, json: &Json) -> Outcome<Value<'a>> {
    call.machine.deeper(call.site, || match json {
        Json::Null => call.give(Data::Null),
        Json::Bool(flag) => call.give(Data::Bool(*flag)),
        Json::Number(number) => {
            call.give(Data::parse_number(&number.to_string()).unwrap_or(Data::Null))
        }
        Json::String(text) => give_text(call, text),
        Json::Array(elements) => {
            let values = elements.iter().map(|element| value_of(call, element));
            give_list(call, values.collect::<Outcome<_>>()?)
        }
        Json::Object(members) => {
            let fields = members.iter().map(|(name, member)| {
                Ok((&*call.machine.arena.alloc_str(name), (call.site, value_of(call, member)?)))
            });
            record_at(call, fields.collect::<Outcome<_>>()?, call.site)
        }
    })
}
