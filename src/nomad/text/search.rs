//! Finds the strings in a job that a rule has to read, so that it need not visit each field.

use smallvec::SmallVec;

use super::record;
use crate::lang::eval::{Call, DEEPEST_OUTPUT, Data, Fault, Instance, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("strings_with", 2, strings_with),
    Primitive::builtin("mentions", 2, mentions),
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
    strings(call, call.value(0)?, Scope::Written, &mut |value, path, _| {
        let text = value.as_str().unwrap_or_default();
        call.spend(parts.len() * (text.len() / 64))?;
        if !parts.iter().any(|part| has_part(text, part)) {
            return Ok(());
        }
        call.spend(path.len())?;
        let below = call.machine.list(path.iter().copied());
        call.push(&mut found, record(call, &[("text", value.data), ("below", below)]))
    })?;
    call.give(call.machine.list(found))
}

/// Whether any string in a value holds the part, be it in a default.
fn mentions<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (part, mut is_found) = (call.string(1)?, false);
    strings(call, call.value(0)?, Scope::All, &mut |value, _, _| {
        is_found = is_found || value.as_str().is_some_and(|text| has_part(text, part));
        Ok(())
    })?;
    call.give(Data::Bool(is_found))
}

/// Most of a job's strings are short, and lack even the part's first byte.
pub fn has_part(text: &str, part: &str) -> bool {
    part.bytes().next().is_none_or(|first| text.bytes().any(|it| it == first))
        && text.contains(part)
}

/// Which strings a search visits.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Those in the fields that are written.
    Written,
    /// Those, and the keys of the records inside.
    WrittenWithKeys,
    /// Those in defaults too.
    All,
}

/// Gets a string, its path, and whether it is the path's last key.
type Visit<'v, 'a> = &'v mut dyn FnMut(Value<'a>, &[Value<'a>], bool) -> Outcome<()>;

/// Visits each string in a value. What cannot be computed is passed over: it has its own error.
pub fn strings<'a>(
    call: &Call<'_, 'a>,
    value: Value<'a>,
    scope: Scope,
    visit: Visit<'_, 'a>,
) -> Outcome<()> {
    Walk { call, scope, path: SmallVec::new(), visit }.value(value)
}

struct Walk<'w, 'c, 'a> {
    call: &'w Call<'c, 'a>,
    scope: Scope,
    path: SmallVec<[Value<'a>; 12]>,
    visit: Visit<'w, 'a>,
}

impl<'a> Walk<'_, '_, 'a> {
    fn value(&mut self, value: Value<'a>) -> Outcome<()> {
        let (machine, site) = (self.call.machine, self.call.site);
        match value.data {
            Data::Text(text) => {
                (self.visit)(value, &self.path, false)?;
                machine.spend(text.text.len() / 64, site)?;
            }
            Data::List(elements) => {
                machine.spend(elements.len(), site)?;
                for (index, element) in elements.iter().enumerate() {
                    if let Ok(element) = machine.force(element) {
                        self.enter(Data::Int(index as i64).at(site), element)?;
                    }
                }
            }
            Data::Record(record) => {
                let instance = machine.instance(record)?;
                machine.spend(instance.ids().len(), site)?;
                match self.scope {
                    Scope::All => instance.ids().try_for_each(|id| self.field(instance, id))?,
                    _ => instance.written_ids().try_for_each(|id| self.field(instance, id))?,
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn field(&mut self, instance: &'a Instance<'a>, id: u32) -> Outcome<()> {
        let (machine, site) = (self.call.machine, self.call.site);
        let Ok(Some(value)) = machine.unnoted_field(instance, id) else { return Ok(()) };
        let key = || machine.key(instance.name(id), site);
        if self.scope == Scope::WrittenWithKeys && !self.path.is_empty() {
            self.path.push(key());
            (self.visit)(key(), &self.path, true)?;
            self.path.pop();
        }
        if matches!(value.data, Data::Text(_) | Data::List(_) | Data::Record(_)) {
            machine.note_name(instance.name(id));
            if !is_empty(value) {
                self.enter(key(), value)?;
            }
        }
        Ok(())
    }

    fn enter(&mut self, key: Value<'a>, value: Value<'a>) -> Outcome<()> {
        // So deep a value has an error of its own, and may have no end.
        if self.path.len() > DEEPEST_OUTPUT {
            return Err(Fault::REPORTED);
        }
        self.path.push(key);
        self.call.machine.deeper(self.call.site, || self.value(value))?;
        self.path.pop();
        Ok(())
    }
}

fn is_empty(value: Value) -> bool {
    match value.data {
        Data::List(elements) => elements.is_empty(),
        Data::Record(record) => record.known_instance().is_some_and(|it| it.ids().is_empty()),
        _ => false,
    }
}
