//! Values as JSON, through serde, so that YAML and TOML can be written too.

use std::cell::{Cell, RefCell};

use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

use super::indented::Indented;
use super::verify::DEEPEST_OUTPUT;
use super::{Data, Fault, Machine, Outcome, Place, Value};
use crate::lang::diagnostic::words::size;

/// What one serialization has met.
#[derive(Default)]
pub struct Seen {
    fault: Cell<Option<Fault>>,
    bytes: Cell<usize>,
    /// Each text that holds a secret, and what may be shown of it.
    pub secrets: RefCell<Vec<(String, String)>>,
}

#[derive(Clone, Copy)]
pub struct Serialized<'s, 'a> {
    machine: &'s Machine<'a>,
    seen: &'s Seen,
    value: Value<'a>,
    depth: usize,
}

impl<'a> Machine<'a> {
    /// Runs a serializer over a value. The inner error is the serializer's own.
    pub fn serialize<T, E>(
        &self,
        value: Value<'a>,
        seen: &Seen,
        write: impl FnOnce(&Serialized) -> Result<T, E>,
    ) -> Outcome<Result<T, E>> {
        let before = seen.bytes.get();
        let written = write(&Serialized { machine: self, seen, value, depth: 0 });
        self.release(seen.bytes.get() - before);
        seen.fault.get().map_or(Ok(written), Err)
    }

    /// For a value that has been verified. After an error there is no output to make.
    pub fn to_json(&self, value: Value<'a>) -> Outcome<String> {
        self.to_json_seeing(value, &Seen::default())
    }

    pub fn to_json_seeing(&self, value: Value<'a>, seen: &Seen) -> Outcome<String> {
        if self.error_count() > 0 {
            return Err(Fault::REPORTED);
        }
        let mut text = Vec::new();
        let mut out = serde_json::Serializer::with_formatter(&mut text, Indented::default());
        // serde_json has no errors of its own for string keys and finite numbers.
        _ = self.serialize(value, seen, |value| value.serialize(&mut out))?;
        Ok(String::from_utf8(text).unwrap_or_default())
    }
}

impl<'a> Serialized<'_, 'a> {
    fn pass<T, E: Error>(&self, outcome: Outcome<T>) -> Result<T, E> {
        outcome.map_err(|fault| {
            self.seen.fault.set(Some(fault));
            E::custom("the value has an error")
        })
    }

    fn inner<E: Error>(&self, key: &str, value: Outcome<Value<'a>>) -> Result<Self, E> {
        let (value, machine) = (self.pass(value)?, self.machine);
        let text = escaped_length(key) + value.as_str().map_or(0, escaped_length);
        let (added, largest) = (text + 2 * self.depth + 16, machine.settings.limits.output_bytes);
        let bytes = self.seen.bytes.get() + added;
        self.seen.bytes.set(bytes);
        machine.hold(added);
        self.pass(match bytes > largest {
            _ if self.depth > DEEPEST_OUTPUT => Err(machine.too_deep(value)),
            true => {
                Err(machine.halt(format!("the output grows past {}", size(largest)), value.site()))
            }
            false => machine.spend(1 + text / 64, value.site()),
        })?;
        Ok(Serialized { value, depth: self.depth + 1, ..*self })
    }
}

/// A control character takes up to six bytes in JSON.
fn escaped_length(text: &str) -> usize {
    text.len() + 5 * text.bytes().filter(|byte| *byte < b' ' && *byte != b'\n').count()
}

impl Serialize for Serialized<'_, '_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let machine = self.machine;
        match self.value.data {
            Data::Null => out.serialize_none(),
            Data::Bool(flag) => out.serialize_bool(flag),
            Data::Int(number) => out.serialize_i64(number),
            Data::Float(number) => out.serialize_f64(number),
            Data::Text(text) => {
                if let Some(masked) = text.masked {
                    self.seen.secrets.borrow_mut().push((text.text.into(), masked.text.into()));
                }
                out.serialize_str(text.text)
            }
            Data::List(elements) => {
                let mut list = out.serialize_seq(Some(elements.len()))?;
                for element in *elements {
                    list.serialize_element(&self.inner("", machine.force(element))?)?;
                }
                list.end()
            }
            Data::Record(record) => {
                let members = self.pass(machine.members(record))?;
                let mut map = out.serialize_map(Some(members.len()))?;
                for member in members {
                    map.serialize_entry(
                        member.name.as_str(),
                        &self.inner(member.name.as_str(), machine.force(&member.value))?,
                    )?;
                }
                map.end()
            }
            Data::Closure(_) | Data::Primitive(_) | Data::Contract(_) => {
                self.pass(Err(machine.not_data(self.value, Place::Nowhere)))
            }
        }
    }
}
