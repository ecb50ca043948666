//! Checks what reaches the output, and reports all that is wrong with it.

use super::budget::NO_END;
use super::record::Progress;
use super::{Contract, Data, Fault, Instance, Machine, Outcome, Place, Value};
use crate::lang::diagnostic::{Code, Problem};

/// Below serde_json's own limit, so that callers can read what jobc writes.
pub const DEEPEST_OUTPUT: usize = 120;

impl<'a> Machine<'a> {
    /// Checks a value whole: every field, unknown and missing ones, and every rule.
    pub fn verify(&self, value: Outcome<Value<'a>>, place: Place<'a>) {
        self.verify_at(value, place, 0);
    }

    fn verify_at(&self, value: Outcome<Value<'a>>, place: Place<'a>, depth: usize) {
        let checked = value.and_then(|value| match value.data {
            Data::Null | Data::Bool(_) | Data::Int(_) | Data::Float(_) | Data::Text(_) => Ok(()),
            Data::Closure(_) | Data::Primitive(_) | Data::Contract(_) => {
                Err(self.not_data(value, place))
            }
            _ if depth > DEEPEST_OUTPUT => Err(self.too_deep(value)),
            Data::List(elements) => self.deeper(value.site(), || {
                self.spend(elements.len(), value.site())?;
                let list = &*self.arena.alloc(place);
                for (index, element) in elements.iter().enumerate() {
                    self.verify_at(
                        self.force(element),
                        Place::Element(list, index as u32),
                        depth + 1,
                    );
                }
                Ok(())
            }),
            Data::Record(record) => self.deeper(value.site(), || {
                value.settle(place);
                let instance = self.instance(record)?;
                match instance.progress.replace(Progress::Verifying) {
                    Progress::Verifying => return Err(self.contains_itself(record, place)),
                    Progress::Verified => {}
                    _ => self.verify_fields(instance, depth),
                }
                instance.progress.set(Progress::Verified);
                Ok(())
            }),
        });
        checked.unwrap_or_else(|fault| self.report(fault));
    }

    fn verify_fields(&self, instance: &'a Instance<'a>, depth: usize) {
        instance.names_fault().into_iter().for_each(|fault| self.report(fault));
        let unknown = self.unknown_fields(instance);
        instance.is_noted.set(instance.refused.get().is_some());
        for id in instance.ids() {
            let shared = instance.shared(id);
            if shared.is_some_and(|shared| shared.is_verified.get()) || unknown.contains(&id) {
                continue;
            }
            let is_quiet = self.is_quiet(|| {
                if let Some(value) = self.field(instance, id).transpose() {
                    self.verify_at(
                        value,
                        Place::Field(instance.record, instance.name(id)),
                        depth + 1,
                    );
                }
            });
            shared.inspect(|shared| shared.is_verified.set(is_quiet));
        }
        self.run_rules(instance);
    }

    /// Verifies what is about to become text, and fails if it has errors.
    pub(in crate::lang) fn verify_for_output(&self, value: Value<'a>) -> Outcome<()> {
        let before = self.error_count();
        self.verify(Ok(value), Place::Nowhere);
        if self.error_count() > before { Err(Fault::REPORTED) } else { Ok(()) }
    }

    pub(super) fn too_deep(&self, value: Value<'a>) -> Fault {
        let message = format!("the output nests more than {DEEPEST_OUTPUT} deep");
        let limit = || self.halt_advising(message, value.site(), NO_END.to_owned());
        value.as_record().and_then(|record| self.nested_in_copies(record)).unwrap_or_else(limit)
    }

    pub(super) fn not_data(&self, value: Value<'a>, place: Place<'a>) -> Fault {
        if let Some(problem) = self.equals_for_colon(value, place) {
            return self.fault(problem);
        }
        let (subject, site) = (self.subject(place), self.place_site(place).or(value.site()));
        let help = match value.data {
            Data::Contract(Contract::Both(left, right))
                if [left, right].iter().all(|side| !matches!(side.data, Data::Contract(_))) =>
            {
                "`&` merges only two records, and otherwise builds a contract; for a mixin that may be null, write `(x ?? {})`"
            }

            Data::Contract(_) => {
                "to constrain a field, write `name: contract`; to name a contract, use `let`"
            }
            _ => "call it, or keep it out of the output with `let`",
        };
        let problem = Problem::new(
            Code::NotData,
            format!("{subject} is {}, which JSON cannot hold", value.kind()),
        );
        self.fail(problem.help(help), site, "here", self.top)
    }
}
