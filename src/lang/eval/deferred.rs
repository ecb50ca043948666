//! The checks of what is not output itself. They wait until the output has been computed, since only
//! then is it known which records were read, and which were templates.

use std::ops::ControlFlow;

use super::record::Progress;
use super::verify::DEEPEST_OUTPUT;
use super::{Data, Instance, Machine, Outcome, Place, Record, Value};
use crate::lang::diagnostic::Code;
use crate::lang::resolve::Name;

#[derive(Default)]
pub struct Deferred<'a> {
    /// Each argument that met a contract, and the fields that were being computed at the call.
    /// Checking those would make the call again.
    pub arguments: Vec<(Value<'a>, Vec<Name<'a>>)>,
    /// The records with a schema that were read from outside.
    pub read: Vec<&'a Instance<'a>>,
    /// The records that have one of the user's braces on the right of a `with`.
    pub overlays: Vec<&'a Instance<'a>>,
    extent: Extent,
}

/// How much of a program has been computed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Extent {
    /// One value, which other uses of the file may go beyond.
    #[default]
    Part,
    /// All that the file is for, so a field that has not been read never will be.
    Whole,
    /// No output: any record may yet be finished by a file that imports this one.
    Library,
}

impl<'a> Machine<'a> {
    pub fn note_extent(&self, extent: Extent) {
        self.deferred.borrow_mut().extent = extent;
    }

    /// The last stage of an evaluation. What these checks read in turn is not checked.
    pub fn run_deferred_checks(&self) {
        let Deferred { arguments, mut read, overlays, extent } = self.deferred.take();
        self.check_overlays(&overlays, extent == Extent::Whole && !self.has_failures());
        let merged =
            Vec::from_iter(read.iter().map(|it| it.record).filter(|it| it.is_merged.get()));
        read.retain(|it| {
            extent != Extent::Library
                && it.progress.get() < Progress::Checked
                && self.is_finished(it)
                && !self.is_spare_template(it, &merged)
        });
        for instance in read {
            let value = Data::Record(instance.record).at(crate::lang::source::Site::NONE);
            _ = self.check_parts(Ok(value), true, &[], 0);
        }
        for (value, busy) in arguments {
            self.verify_written(Ok(value), &busy);
        }
        self.check_input_reads();
    }

    /// False for a template, for a schema that is read for its defaults, and for inputs, which are
    /// needed only one by one.
    fn is_finished(&self, instance: &'a Instance<'a>) -> bool {
        let (record, layers) = (instance.record, instance.layout.layers);
        if layers.iter().all(|it| it.flags.is_schema)
            || layers.iter().all(|it| it.braces.site.is_stdlib())
        {
            return false;
        }
        let place = record.place.get();
        // A schema that a parameter put on the record is not one that a merge further out finishes.
        let has_schema_there = || match place {
            Place::Field(holder, name) => {
                let own = self.lookup(holder, name).ok().flatten().and_then(Value::as_record);
                own.and_then(|own| self.instance(own).ok()).is_some_and(Instance::has_schema)
            }
            _ => true,
        };
        let is_within = |test: &dyn Fn(&Record<'a>, Name<'a>) -> bool| {
            place
                .outwards()
                .any(|it| matches!(it, Place::Field(holder, name) if test(holder, name)))
        };
        let is_in_template = is_within(&|holder, _| holder.is_merged.get()) && has_schema_there();
        !record.is_merged.get() && !is_in_template && !is_within(&|_, name| name == self.var)
    }

    /// A row that lacks a field, in a table or a list where another row of its schema was merged.
    /// The rows are templates, and this run had no use for this one.
    fn is_spare_template(&self, instance: &'a Instance<'a>, merged: &[&'a Record<'a>]) -> bool {
        let is_lacking = |id| !instance.is_written(id) && self.field(instance, id).is_err();
        if !instance.ids().any(is_lacking) {
            return false;
        }
        let schemas = |row: &'a Instance<'a>| {
            row.layout.layers.iter().filter(|it| it.flags.is_closed).map(|it| it.braces.site)
        };
        let is_template = |row: &'a Record<'a>| {
            row.is_merged.get()
                && self.instance(row).is_ok_and(|row| schemas(row).eq(schemas(instance)))
        };
        match instance.record.place.get() {
            Place::Field(table, _) => table.known_instance().is_some_and(|table| {
                let mut rows = table.ids().filter_map(|id| table.known_value(id)?.as_record());
                !self.afford_hint(table.ids().len()) || rows.any(is_template)
            }),
            Place::Element(list, _) => {
                let is_beside = |row: &Record<'a>| matches!(row.place.get(), Place::Element(other, _) if std::ptr::eq(list, other));
                !self.afford_hint(merged.len())
                    || merged.iter().any(|row| is_beside(row) && is_template(row))
            }
            _ => false,
        }
    }

    /// Checks the written fields of what may be unfinished: a template, an argument or a library.
    pub fn verify_written(&self, value: Outcome<Value<'a>>, skipped: &[Name<'a>]) {
        _ = self.check_parts(value, false, skipped, 0);
    }

    /// Checks a value that is not output, and so may hold functions. With `is_whole`, a record with
    /// a schema must be finished. The value may have no end: the first such branch ends the whole
    /// walk, since their number can double at each level.
    fn check_parts(
        &self,
        value: Outcome<Value<'a>>,
        is_whole: bool,
        skipped: &[Name<'a>],
        depth: usize,
    ) -> ControlFlow<()> {
        let checked = value.and_then(|value| match value.data {
            Data::List(_) | Data::Record(_) if depth > DEEPEST_OUTPUT => Ok(ControlFlow::Break(())),
            Data::List(elements) => self.deeper(value.site(), || {
                self.spend(elements.len(), value.site())?;
                Ok(self.check_each(elements.iter().map(|it| self.force(it)), is_whole, depth))
            }),
            Data::Record(record) => self.deeper(value.site(), || {
                let instance = self.instance(record)?;
                let is_whole = is_whole && instance.has_schema();
                let progress = if is_whole { Progress::Checked } else { Progress::WrittenChecked };
                if instance.progress.get() >= progress {
                    return Ok(ControlFlow::Continue(()));
                }
                instance.progress.set(progress);
                let unknown = self.unknown_fields(instance);
                let is_due = |id: &u32| {
                    (is_whole || instance.is_written(*id))
                        && !unknown.contains(id)
                        && !skipped.contains(&instance.name(*id))
                };
                let fields = instance
                    .ids()
                    .filter(is_due)
                    .filter_map(|id| self.field(instance, id).transpose());
                let flow = self.check_each(fields, is_whole, depth);
                if is_whole {
                    self.run_rules(instance);
                }
                Ok(flow)
            }),
            _ => Ok(ControlFlow::Continue(())),
        });
        checked.unwrap_or_else(|fault| {
            let waits = |code| match code {
                Code::MissingField | Code::Unset | Code::Super => !is_whole,
                _ => code.is_unknown(),
            };
            self.report_if(fault, |code| !waits(code));
            ControlFlow::Continue(())
        })
    }

    /// Beside one template, the other records may be templates that this run has no use for. So may
    /// the stdlib's blocks, which are checked where they reach the output.
    fn check_each(
        &self,
        parts: impl Iterator<Item = Outcome<Value<'a>>>,
        is_whole: bool,
        depth: usize,
    ) -> ControlFlow<()> {
        if !is_whole {
            return parts
                .into_iter()
                .try_for_each(|part| self.check_parts(part, false, &[], depth + 1));
        }
        let parts = Vec::from_iter(parts);
        let record = |part: &Outcome<Value<'a>>| part.ok().and_then(Value::as_record);
        let has_templates = parts.iter().filter_map(record).any(|record| record.is_merged.get());
        let is_block = |record| {
            let schemas = self.instance(record).map_or(&[][..], |it| it.layout.layers).iter();
            schemas.map(|layer| layer.braces).any(|it| it.site.is_stdlib() && !it.fields.is_empty())
        };
        parts.into_iter().try_for_each(|part| {
            let is_whole = record(&part).is_none_or(|record| !has_templates && !is_block(record));
            self.check_parts(part, is_whole, &[], depth + 1)
        })
    }
}
