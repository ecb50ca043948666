//! Joins the records that several writes give one field.

use smallvec::SmallVec;

use super::{Claim, Field};
use crate::lang::eval::record::overrides::{Parts, declares_inputs};
use crate::lang::eval::record::{Flags, Found, Part, Source};
use crate::lang::eval::{Data, Fault, Outcome, Record, Value};
use crate::lang::resolve::ir::{ExprKind, Mode};
use crate::lang::resolve::synthetic;

impl<'a> Field<'_, 'a> {
    pub(super) fn merge_records(
        &self,
        heads: &[(&Found<'a>, Value<'a>)],
        mut faults: Option<Fault>,
    ) -> Outcome<Value<'a>> {
        let (machine, instance) = (self.machine, self.instance);
        let mut known = heads.iter().peekable();
        let mut records: SmallVec<[(Found, Part); 4]> = SmallVec::new();
        let mut others: SmallVec<[&Found; 2]> = SmallVec::new();
        for found in self.writes {
            let Some(claim) = self.claim(found) else { continue };
            let value = match known.next_if(|(head, _)| std::ptr::eq(*head, found)) {
                Some((_, value)) => Ok(*value),
                None if found.if_fault.is_some()
                    && !matches!(found.write.value.kind, ExprKind::Braces(_)) =>
                {
                    Err(found.if_fault.unwrap_or(Fault::REPORTED))
                }
                None => self.evaluate(found),
            };
            match value.map(Value::as_record) {
                Ok(Some(record)) => records.push((*found, self.part(found, claim, record))),
                Ok(None) if claim == Claim::Definition => others.push(found),
                Ok(None) => {}
                Err(fault) => faults = Some(machine.join(faults, fault)),
            }
        }
        let steps: usize = others.iter().map(|other| instance.steps_to_compare(other)).sum();
        machine.charge(steps * records.len());
        // What a null or another plain value replaced does not come back when that is replaced in turn.
        records.retain(|(found, _)| !others.iter().any(|other| instance.replaces(other, found)));
        if matches!(heads[0].0.write.mode, Mode::Fallback) {
            records
                .retain(|(found, _)| found.write.mode == Mode::Fallback || declares_inputs(found));
        }

        let (schemas, values) = records
            .split_at(records.partition_point(|(found, _)| instance.flags(found.layer).is_schema));
        let mut parts = Parts::new();
        if !schemas.is_empty() {
            let record = machine.merge_parts(&machine.join_as_layers(instance, schemas, None)?);
            parts.push(Part {
                record,
                flags: Flags { is_schema: true, ..Flags::default() },
                if_fault: None,
            });
        }
        parts.extend(machine.join_as_layers(instance, values, None)?);
        parts.extend(faults.map(|fault| machine.unknown(fault).into()));
        // Contracts that came with a value were applied before those of the record around it.
        let schema_parts = usize::from(!schemas.is_empty());
        parts.rotate_left(schema_parts);
        Ok(Data::Record(machine.merge_parts(&parts)).at(heads[0].1.origin))
    }

    fn part(&self, found: &Found<'a>, claim: Claim, mut record: &'a Record<'a>) -> Part<'a> {
        let layer = self.instance.flags(found.layer);
        if matches!(found.write.mode, Mode::Override | Mode::Fallback)
            && self.writes.iter().any(declares_inputs)
            && let Source::Braces(braces, env) = record.source
        {
            record = self.machine.braces(
                synthetic::as_inputs(
                    self.machine.arena,
                    braces,
                    found.write.mode,
                    found.write.converts,
                ),
                env,
            );
        }
        let flags = Flags {
            is_default: layer.is_default || matches!(claim, Claim::StdlibDefault | Claim::Default),
            is_late: layer.is_late,
            is_from_pattern: found.write.is_pattern(),
            ..Flags::default()
        };
        Part { record, flags, if_fault: found.if_fault }
    }
}
