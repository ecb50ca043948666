//! The prelude's functions, and those for any value.

use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Call, Data, Outcome, Primitive, State, Value, Version};
use crate::lang::resolve::Text;

pub const ALL: &[Primitive] = &[
    Primitive::prelude("len", 1..=1, len),
    Primitive::prelude("keys", 1..=1, |call| {
        call.give(
            call.machine.list(
                call.members(0)?.iter().map(|member| call.machine.key(member.name, member.site)),
            ),
        )
    }),
    Primitive::prelude("values", 1..=1, |call| {
        call.give(
            call.machine
                .lazy_list(call.members(0)?.iter().map(|member| State::sharing(&member.value))),
        )
    }),
    Primitive::prelude("range", 1..=2, range),
    Primitive::prelude("str", 1..=1, str),
    Primitive::builtin("kind", 1, kind),
    // For a description of a value whose errors are reported elsewhere. A passed limit still halts.
    Primitive::builtin("or_null", 1, |call| call.value(0).or_else(|_| call.give(Data::Null))),
    Primitive::builtin("target", 0, |call| match call.machine.settings.target() {
        Some(version) => call.text(&version.to_string()),
        None => call.give(Data::Null),
    }),
    Primitive::builtin("precedes", 2, |call| {
        call.give(Data::Bool(version(call, 0)? < version(call, 1)?))
    }),
    Primitive::builtin("fail", 1, |call| {
        let message = call.value(0)?;
        let Data::Text(text) = message.data else { return Err(call.expected("a string", message)) };
        call.spend(text.text.len() / 8)?;
        Err(call.fail(Problem::new(Code::Failed, text.masked.unwrap_or(text).text)))
    }),
];

fn version(call: &Call, index: usize) -> Outcome<Version> {
    let value = call.value(index)?;
    Version::parse(call.read_string(value)?).ok_or_else(|| call.expected("a version", value))
}

fn len<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let value = call.value(0)?;
    let length = match value.data {
        Data::Text(_) => call.string(0)?.chars().count(),
        Data::List(elements) => elements.len(),
        Data::Record(record) => {
            call.machine.note_read(record);
            call.machine.count_fields(record)?
        }
        _ => return Err(call.expected("a string, a list or a record", value)),
    };
    call.give(Data::Int(length as i64))
}

fn range<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (from, to) =
        if call.arguments.len() == 1 { (0, call.int(0)?) } else { (call.int(0)?, call.int(1)?) };
    let length = usize::try_from(to.saturating_sub(from)).unwrap_or(0);
    call.machine.afford_list(length, call.site)?;
    call.give(
        call.machine.list((0..length).map(|step| Data::Int(from + step as i64).at(call.site))),
    )
}

fn str<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let value = call.value(0)?;
    match value.scalar_text() {
        Some(text) => Ok(call.machine.text(&text).at(value.origin)),
        None if value.as_str().is_some() => Ok(value),
        None => super::formats::write(call, |value, out| serde_json::to_writer(out, value)),
    }
}

fn kind<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    const fn plain(text: &'static str) -> Text<'static> {
        Text { text, masked: None }
    }
    call.give(Data::Text(match call.value(0)?.data {
        Data::Null => const { &plain("null") },
        Data::Bool(_) => const { &plain("bool") },
        Data::Int(_) | Data::Float(_) => const { &plain("number") },
        Data::Text(_) => const { &plain("string") },
        Data::List(_) => const { &plain("list") },
        Data::Record(_) => const { &plain("record") },
        Data::Closure(_) | Data::Primitive(_) => const { &plain("function") },
        Data::Contract(_) => const { &plain("contract") },
    }))
}
