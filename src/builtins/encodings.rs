//! JSON, YAML, TOML, Base64, URLs and hashes.

use std::fmt::Display;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::Digest;

use crate::data::DataFormat;
use crate::diagnostic::{Code, Problem};
use crate::eval::{Call, Data, Outcome, Primitive, Seen, Serialized, State, Value};
use crate::source::Role;
use crate::syntax::ast::{Element, Expr, ExprKind, Field, ItemKind, SegmentKind};

pub const URL_RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub const ALL: &[Primitive] = &[
    Primitive::builtin("to_json", 2, |call| match call.value(1)?.data {
        Data::Bool(true) => write(call, |value| serde_json::to_string_pretty(value)),
        _ => write(call, |value| serde_json::to_string(value)),
    }),
    Primitive::builtin("to_yaml", 1, |call| write(call, |value| serde_saphyr::to_string(value))),
    Primitive::builtin("to_toml", 1, |call| write(call, |value| toml::to_string(value))),
    Primitive::builtin("parse_json", 1, |call| parse(call, DataFormat::Json)),
    Primitive::builtin("parse_yaml", 1, |call| parse(call, DataFormat::Yaml)),
    Primitive::builtin("parse_toml", 1, |call| parse(call, DataFormat::Toml)),
    Primitive::builtin("base64", 1, |call| call.text(&BASE64_STANDARD.encode(call.string(0)?))),
    Primitive::builtin("base64_decode", 1, |call| {
        let text = BASE64_STANDARD
            .decode(call.string(0)?)
            .ok()
            .and_then(|bytes| String::from_utf8(bytes).ok());
        text.map_or_else(
            || Err(call.expected("UTF-8 text in Base64", call.value(0)?)),
            |text| call.text(&text),
        )
    }),
    Primitive::builtin("url_encode", 1, |call| {
        call.text(&utf8_percent_encode(call.string(0)?, URL_RESERVED).to_string())
    }),
    Primitive::builtin("md5", 1, hash::<md5::Md5>),
    Primitive::builtin("sha1", 1, hash::<sha1::Sha1>),
    Primitive::builtin("sha256", 1, hash::<sha2::Sha256>),
    Primitive::builtin("sha512", 1, hash::<sha2::Sha512>),
];

fn hash<'a, D: Digest>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    call.text(
        &D::digest(call.string(0)?).iter().map(|byte| format!("{byte:02x}")).collect::<String>(),
    )
}

/// Text is output, so the value is checked whole first.
pub fn write<'a, E: Display>(
    call: &Call<'_, 'a>,
    serialize: impl FnOnce(&Serialized) -> Result<String, E>,
) -> Outcome<Value<'a>> {
    let (value, seen) = (call.value(0)?, Seen::default());
    call.machine.verify_for_output(value)?;
    let text = call.machine.serialize(value, &seen, serialize)?;
    call.note_secret(!seen.secrets.borrow().is_empty());
    call.text(&text.map_err(|error| {
        call.fail(Problem::new(
            Code::NotData,
            format!("this format cannot hold the value: {error}"),
        ))
    })?)
}

fn parse<'a>(call: &Call<'_, 'a>, format: DataFormat) -> Outcome<Value<'a>> {
    let (source, text) = (call.value(0)?, call.string(0)?);
    let file = call.machine.sources.add("<text>".into(), text, Role::Stdlib);
    let tree = format.parse(call.machine.arena, file, text).map_err(|problem| {
        // The parser's reason may quote the text.
        let message = if source.is_secret() {
            format!("this is not valid {}", format.name())
        } else {
            problem.message
        };
        call.refuse(Problem::new(Code::Data, message), source)
    })?;
    value_of(call, tree)
}

/// The text is in no file, so every part comes from the call, and is as secret as the text.
fn value_of<'a>(call: &Call<'_, 'a>, tree: &'a Expr<'a>) -> Outcome<Value<'a>> {
    let machine = call.machine;
    let inner = |tree| machine.deeper(call.site, || value_of(call, tree));
    match tree.kind {
        ExprKind::Text(text) => call.text(text),
        ExprKind::List(elements) => {
            let values = elements.iter().filter_map(|element| {
                if let Element::Value(value) = element { Some(inner(value)) } else { None }
            });
            call.give(machine.list(machine.all::<_, Vec<_>>(values)?))
        }
        ExprKind::Record(items) => {
            let mut members = indexmap::IndexMap::new();
            for item in items {
                if let ItemKind::Field(Field { path: [key], value: Some((_, value)), .. }) =
                    item.kind
                    && let SegmentKind::Name(name) = key.kind
                {
                    members.insert(machine.names.intern(name), inner(value)?);
                }
            }
            Ok(machine.table(
                members.into_iter().map(|(name, value)| (name, call.site, State::Done(value))),
                call.site,
            ))
        }
        _ => {
            let problem =
                || Problem::new(Code::Arithmetic, "a number in the text does not fit in 64 bits");
            let literal = machine.resolve_literal(tree).ok_or_else(|| call.fail(problem()))?;
            call.give(machine.evaluate(literal, machine.top)?.data)
        }
    }
}
