//! Checks what reaches the output, and reports all that is wrong with it.

use std::ops::ControlFlow;

use super::record::Progress;
use super::{Contract, Data, Fault, Instance, Machine, Outcome, Place, Value};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::resolve::Name;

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

    /// Checks the written fields of what may be unfinished: a template, an argument or a library.
    pub fn verify_written(&self, value: Outcome<Value<'a>>, skipped: &[Name<'a>]) {
        _ = self.verify_written_at(value, skipped, 0);
    }

    /// A value that is not output may have no end. The first such branch ends the whole walk,
    /// since their number can double at each level.
    fn verify_written_at(
        &self,
        value: Outcome<Value<'a>>,
        skipped: &[Name<'a>],
        depth: usize,
    ) -> ControlFlow<()> {
        let inner = |value| self.verify_written_at(value, &[], depth + 1);
        let checked = value.and_then(|value| match value.data {
            Data::List(_) | Data::Record(_) if depth > DEEPEST_OUTPUT => Ok(ControlFlow::Break(())),
            Data::List(elements) => self.deeper(value.site(), || {
                self.spend(elements.len(), value.site())?;
                Ok(elements.iter().map(|element| self.force(element)).try_for_each(inner))
            }),
            Data::Record(record) => self.deeper(value.site(), || {
                let instance = self.instance(record)?;
                if instance.progress.get() >= Progress::WrittenChecked {
                    return Ok(ControlFlow::Continue(()));
                }
                instance.progress.set(Progress::WrittenChecked);
                let unknown = self.unknown_fields(instance);
                let is_due = |id: &u32| {
                    instance.is_written(*id)
                        && !unknown.contains(id)
                        && !skipped.contains(&instance.name(*id))
                };
                let mut fields = instance
                    .ids()
                    .filter(is_due)
                    .filter_map(|id| self.field(instance, id).transpose());
                Ok(fields.try_for_each(inner))
            }),
            _ => Ok(ControlFlow::Continue(())),
        });
        let waits = |code| {
            matches!(code, Code::MissingField | Code::MissingInput | Code::Unset | Code::Super)
        };
        checked.unwrap_or_else(|fault| {
            self.report_if(fault, |code| !waits(code));
            ControlFlow::Continue(())
        })
    }

    /// Verifies what is about to become text, and fails if it has errors.
    pub(in crate::lang) fn verify_for_output(&self, value: Value<'a>) -> Outcome<()> {
        let before = self.error_count();
        self.verify(Ok(value), Place::Nowhere);
        if self.error_count() > before { Err(Fault::REPORTED) } else { Ok(()) }
    }

    /// The last stage of an evaluation.
    pub fn verify_arguments(&self) {
        for argument in self.passed.take().unwrap_or_default() {
            self.verify_written(Ok(argument.value), &argument.busy);
        }
    }

    pub(super) fn too_deep(&self, value: Value<'a>) -> Fault {
        let limit =
            || self.halt(format!("the output nests more than {DEEPEST_OUTPUT} deep"), value.site());
        value.as_record().and_then(|record| self.nested_in_copies(record)).unwrap_or_else(limit)
    }

    pub(super) fn not_data(&self, value: Value<'a>, place: Place<'a>) -> Fault {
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
