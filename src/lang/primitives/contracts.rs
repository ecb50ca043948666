//! Contracts, and what reads schemas.

use super::collections::elements;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::encoding::{self, Keys, Style};
use crate::lang::eval::{Call, Contract, Data, Kind, Outcome, Primitive, Run, State, Value};
use crate::lang::resolve::Visibility;

const fn kind(name: &'static str, kind: Kind) -> Primitive {
    Primitive {
        name,
        visibility: Visibility::Everywhere,
        run: Run::Contract(kind),
        catches_errors: false,
    }
}

pub const ALL: &[Primitive] = &[
    kind("String", Kind::String),
    kind("Bool", Kind::Bool),
    kind("Int", Kind::Int),
    kind("Nat", Kind::Nat),
    kind("Duration", Kind::Duration),
    kind("Number", Kind::Number),
    kind("Secret", Kind::Secret),
    kind("Any", Kind::Any),
    Primitive::prelude("List", 1..=1, |call| give(call, Contract::List(&call.arguments[0]))),
    Primitive::prelude("Map", 1..=1, |call| {
        Ok(Data::Record(call.machine.map_of(&call.arguments[0])).at(call.own_site))
    }),
    Primitive::prelude("one_of", 1..=1, one_of),
    Primitive::prelude("satisfies", 2..=3, satisfies),
    Primitive {
        visibility: Visibility::Stdlib,
        ..Primitive::builtin("late", 1, |call| give(call, Contract::Late(call.value(0)?)))
    },
    Primitive::builtin("note", 1, |call| give(call, Contract::Note(call.value(0)?))),
    // `note({ name = value })`, without the cost of laying out a record.
    Primitive::builtin("short_note", 2, |call| {
        let member = (call.name(call.value(0)?)?, call.site, State::Done(call.value(1)?));
        give(call, Contract::Note(call.machine.table([member], call.site)))
    }),
    Primitive::builtin("field_note", 3, field_note),
    Primitive::builtin("accepts", 2, |call| {
        call.give(Data::Bool(call.machine.accepts(call.value(0)?, call.value(1)?)?))
    }),
    Primitive::builtin("alternatives", 1, alternatives),
    Primitive::builtin("in_words", 1, |call| call.text(&call.machine.phrase(call.value(0)?))),
    Primitive::builtin("describe", 1, |call| {
        encoding::reflect(call.machine, call.record(0)?, call.site)
    }),
    Primitive::builtin("encoded_schema", 1, |call| {
        encoding::json_schema(call.machine, call.record(0)?, call.site)
    }),
    Primitive::builtin("encode", 6, encode),
];

/// A contract is shown where it is written, even when a user's call is what first needed it.
fn give<'a>(call: &Call<'_, 'a>, contract: Contract<'a>) -> Outcome<Value<'a>> {
    Ok(call.machine.contract(contract).at(call.own_site))
}

/// What a note on a schema's field says, or null.
fn field_note<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (schema, name, note) = (call.record(0)?, call.string(1)?, call.string(2)?);
    let field = call.machine.describe(schema)?.fields.iter().find(|it| it.name.as_str() == name);
    Ok(field.and_then(|field| field.note(note)).unwrap_or(Data::Null.at(call.site)))
}

fn one_of<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let choices = elements(call, 0)?;
    if choices.is_empty() {
        return Err(call.refuse(
            Problem::new(Code::BadContract, "`one_of` needs at least one choice"),
            call.value(0)?,
        ));
    }
    Ok(call.machine.union(&choices, call.own_site)?.at(call.own_site))
}

fn alternatives<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let contract = call.value(0)?;
    let union =
        call.machine.conjuncts(contract, true).into_iter().find_map(|part| match part.data {
            Data::Contract(Contract::Either(alternatives)) => Some(*alternatives),
            _ => None,
        });
    let alternatives = union.unwrap_or(std::slice::from_ref(&contract));
    call.spend(alternatives.len())?;
    call.give(call.machine.list(alternatives.iter().copied()))
}

fn satisfies<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (description, test) = (call.value(0)?, call.value(1)?);
    call.read_string(description)?;
    if !matches!(test.data, Data::Closure(_) | Data::Primitive(_)) {
        return Err(call.expected("a function", test));
    }
    let help = (call.arguments.len() > 2).then(|| call.string(2)).transpose()?;
    let is_shown = help.is_some() && !call.value(2)?.is_secret();
    give(call, Contract::Satisfies(description, test, help.filter(|_| is_shown)))
}

/// JSON is output, so the block is checked whole first.
fn encode<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    call.machine.verify_for_output(call.value(1)?)?;
    let keys = match call.string(2)? {
        "UpperCamelCase" => Keys::UpperCamel,
        "lowerCamelCase" => Keys::LowerCamel,
        _ => Keys::AsWritten,
    };
    let style = Style {
        keys,
        has_nanoseconds: call.string(3)? == "nanoseconds",
        lists_maps: call.string(4)? == "list",
        quotes_unions: call.string(5)? == "text",
    };
    encoding::encode(call.machine, call.record(0)?, call.record(1)?, style, call.site)
}
