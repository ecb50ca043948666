//! Finds the secrets that evaluation did not: those that lost, and those that nothing read.
//!
//! Any of them may share a line with the field that is explained.

use rustc_hash::FxHashMap;

use super::touches::{counts, gives_value};
use super::trail::{hide_expression, hide_sources};
use super::walk::Walk;
use crate::lang::eval::{Data, Fate, Instance, Machine, Touch, Value};
use crate::lang::inspect::contracts;
use crate::lang::stack::with_stack;

/// A helper can be endless, since only what is read is computed.
const DEEPEST_SEARCH: usize = 24;
const MOST_FIELDS: usize = 100_000;

/// The nearest come first, in case the search does not get to its end.
pub fn hide_all<'a>(machine: &Machine<'a>, root: Value<'a>, walk: &Walk<'a>) {
    let mut search = Search { machine, fields: 0, records: FxHashMap::default() };
    let inputs = root.as_record().and_then(|root| machine.lookup(root, machine.var).ok()?);
    inputs.inspect(|inputs| _ = search.value(*inputs, 0));
    for level in walk.levels.iter().rev() {
        search.field(level.instance, level.id, 0);
    }
    search.value(root, 0);
}

struct Search<'m, 'a> {
    machine: &'m Machine<'a>,
    fields: usize,
    /// Whether each record that has been met holds a secret, by address.
    records: FxHashMap<usize, bool>,
}

impl<'a> Search<'_, 'a> {
    /// Whether the value holds a secret.
    fn value(&mut self, value: Value<'a>, depth: usize) -> bool {
        let machine = self.machine;
        self.fields += 1;
        match value.data {
            _ if depth > DEEPEST_SEARCH || self.fields > MOST_FIELDS => value.is_secret(),
            Data::List(elements) => {
                let elements = elements.iter().filter_map(|element| machine.force(element).ok());
                elements.fold(false, |found, element| self.value(element, depth + 1) | found)
            }
            Data::Record(record) => {
                let address = std::ptr::from_ref(record).addr();
                if let Some(known) = self.records.get(&address) {
                    return *known;
                }
                self.records.insert(address, false);
                let Ok(instance) = machine.instance(record) else { return false };
                let found =
                    instance.ids().fold(false, |found, id| self.field(instance, id, depth) | found);
                self.records.insert(address, found);
                found
            }
            _ => value.is_secret(),
        }
    }

    fn field(&mut self, instance: &'a Instance<'a>, id: u32, depth: usize) -> bool {
        let machine = self.machine;
        let touches = machine.history(instance, id);
        if touches.iter().all(|touch| touch.write.site.is_stdlib() && touch.is_in_schema) {
            return false;
        }
        let contracts = contracts::among(machine, &touches);
        let is_secret = machine.ask_for_secret(&contracts);
        let value = machine.field(instance, id).ok().flatten();
        let holds_secret = value.is_some_and(|value| self.value(value, depth + 1))
            || contracts::hold_secret(machine, &contracts);
        // The records that merge have been searched field by field.
        let is_searched =
            |touch: &Touch<'a>| value.is_some() && (counts(touch) || is_merged(value, touch));
        for touch in touches.iter().filter(|touch| gives_value(touch)) {
            if is_secret || holds_secret && !is_searched(touch) {
                self.hide(touch);
            }
        }
        holds_secret
    }

    fn hide(&self, touch: &Touch<'a>) {
        let machine = self.machine;
        // A dotted path's own site is just its name.
        if touch.is_path() {
            let inner = touch.all_inside();
            return inner
                .iter()
                .filter(|it| gives_value(it))
                .for_each(|it| with_stack(|| self.hide(it)));
        }
        hide_expression(machine, touch.write.value);
        let value = contracts::value_of(machine, touch);
        value.inspect(|value| machine.hide(value.origin));
        if value.is_none_or(|value| !value.is_secret()) {
            hide_sources(machine, touch);
        }
    }
}

fn is_merged(value: Option<Value>, touch: &Touch) -> bool {
    value.and_then(Value::as_record).is_some()
        && matches!(touch.fate, Fate::Beaten | Fate::Replaced)
}
