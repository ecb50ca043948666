//! Values to and from JSON, YAML and TOML.

use std::fmt::Display;
use std::io::{self, Write};

use super::collections::elements_of;
use crate::lang::data::DataFormat;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Call, Data, Outcome, Primitive, Seen, Serialized, State, Value};
use crate::lang::source::Role;
use crate::lang::syntax::ast::{Element, Expr, ExprKind, Field, ItemKind, SegmentKind};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("to_json", 2, |call| match call.value(1)?.data {
        Data::Bool(true) => write(call, |value, out| serde_json::to_writer_pretty(out, value)),
        _ => write(call, |value, out| serde_json::to_writer(out, value)),
    }),
    Primitive::builtin("to_yaml", 1, |call| {
        write(call, |value, out| serde_saphyr::to_io_writer(out, value))
    }),
    Primitive::builtin("to_toml", 1, to_toml),
    Primitive::builtin("parse_json", 1, |call| parse(call, DataFormat::Json)),
    Primitive::builtin("parse_yaml", 1, |call| parse(call, DataFormat::Yaml)),
    Primitive::builtin("parse_toml", 1, |call| parse(call, DataFormat::Toml)),
];

/// Takes a serializer's output, and stops it once that is past the limit on a string.
pub struct Bounded {
    bytes: Vec<u8>,
    most: usize,
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() > self.most {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Text is output, so the value is checked whole first.
pub fn write<'a, E: Display>(
    call: &Call<'_, 'a>,
    serialize: impl FnOnce(&Serialized, &mut Bounded) -> Result<(), E>,
) -> Outcome<Value<'a>> {
    call.machine.verify_for_output(call.value(0)?)?;
    write_verified(call, serialize)
}

fn write_verified<'a, E: Display>(
    call: &Call<'_, 'a>,
    serialize: impl FnOnce(&Serialized, &mut Bounded) -> Result<(), E>,
) -> Outcome<Value<'a>> {
    let (machine, seen) = (call.machine, Seen::default());
    let mut out = Bounded { bytes: Vec::new(), most: machine.settings.limits.string_bytes };
    let written = machine.serialize(call.value(0)?, &seen, |value| serialize(value, &mut out))?;
    machine.afford_text(out.bytes.len(), call.site)?;
    call.spend(out.bytes.len() / 4)?;
    written.map_err(|error| {
        let message = format!("this format cannot hold the value: {error}");
        call.fail(Problem::new(Code::NotData, message))
    })?;
    call.note_secret(!seen.secrets.borrow().is_empty());
    call.text(&String::from_utf8_lossy(&out.bytes))
}

/// The `toml` crate writes nothing until it has all, so the value is measured first.
fn to_toml<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    call.machine.verify_for_output(call.value(0)?)?;
    measure_toml(call, call.value(0)?, Some(0), &mut 0)?;
    write_verified(call, |value, out| toml::to_string(value).map(|text| out.bytes = text.into()))
}

/// Adds about what a value takes. `heading` is the length of its path, if a record here would
/// be a table, whose heading repeats that path.
fn measure_toml<'a>(
    call: &Call<'_, 'a>,
    value: Value<'a>,
    heading: Option<usize>,
    length: &mut usize,
) -> Outcome<()> {
    const BYTES_PER_TABLE: usize = 256;
    let machine = call.machine;
    let (mut parts, mut own) = (Vec::new(), value.as_str().map_or(0, str::len));
    match value.data {
        Data::Record(record) => {
            call.hold(BYTES_PER_TABLE)?;
            for member in machine.members(record)? {
                let (name, part) = (member.name.as_str().len(), machine.force(&member.value)?);
                if !part.is_null() {
                    own += name;
                    call.push(&mut parts, (part, heading.map(|path| path + name + 1)))?;
                }
            }
            own += heading.unwrap_or(0);
        }
        Data::List(_) => {
            let elements = elements_of(call, value)?;
            let heading = heading.filter(|_| elements.iter().all(|it| it.as_record().is_some()));
            for element in elements {
                own += 1;
                call.push(&mut parts, (element, heading))?;
            }
        }
        _ => {}
    }
    machine.afford_growth(*length, own, call.site)?;
    *length += own;
    parts.into_iter().try_for_each(|(part, heading)| {
        machine.deeper(call.site, || measure_toml(call, part, heading, length))
    })
}

fn parse<'a>(call: &Call<'_, 'a>, format: DataFormat) -> Outcome<Value<'a>> {
    let (source, text) = (call.value(0)?, call.parsed_string(0)?);
    call.hold(format.bytes_to_parse(text))?;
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
            machine.afford_list(elements.len(), call.site)?;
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
