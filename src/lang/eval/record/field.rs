//! Computes a field from its writes: which value wins, what merges, and then the contracts.

mod contracts;
mod history;
mod lists;
mod merging;
mod overridden;

use smallvec::SmallVec;

pub use history::{Fate, Touch};
pub use overridden::Overriding;

use super::layout::LayerSteps;
use super::writes::{Found, Writes};
use super::{Flags, Instance, Place};
use crate::lang::eval::contract::Contracts;
use crate::lang::eval::frame::Computing;
use crate::lang::eval::{Data, Env, Fault, Machine, Outcome, State, Thunk, Value};
use crate::lang::resolve::ir::{Expr, ExprKind, Key, Mode, Step};

use crate::lang::source::Site;

/// The most that joining a write with the others takes for a while, outside the arena.
const BYTES_PER_WRITE: usize = 400;

/// How strongly a write claims a field. Of equal defaults, the last wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// It only leads to a pattern.
    Passing,
    StdlibDefault,
    Default,
    /// A definition inside a record that was given with `?=`.
    WithinDefault,
    Environment,
    Definition,
}

/// The writes of one field, while it is computed.
struct Field<'f, 'a> {
    machine: &'f Machine<'a>,
    instance: &'a Instance<'a>,
    id: u32,
    writes: &'f [Found<'a>],
    contracts: Contracts<'a>,
    /// An error that may hide more of the field's value.
    unknown: Option<Fault>,
}

impl<'a> Instance<'a> {
    /// The value of a field that is only `name = value`, as most are outside a schema.
    fn lone_definition(&self, id: u32) -> Option<(&'a Expr<'a>, Env<'a>)> {
        let sources = self.layout.fields.get(id as usize)?.sources;
        let &[LayerSteps { layer, steps: [Step::Write(write)] }] = sources else { return None };
        let Flags { is_schema, is_default, is_late, .. } = self.flags(layer);
        let is_plain = write.mode == Mode::Define
            && matches!(write.key, Key::Named(_))
            && !matches!(write.value.kind, ExprKind::Typed(..))
            && !(write.has_super || write.converts || is_schema || is_default || is_late);
        (is_plain && self.is_regular() && self.layout.withs.is_empty())
            .then(|| (write.value, self.layer(layer).0))
    }
}

impl<'a> Machine<'a> {
    /// None if the record does not have it.
    #[inline]
    pub fn field(&self, instance: &'a Instance<'a>, id: u32) -> Outcome<Option<Value<'a>>> {
        self.note_names(std::iter::once_with(|| instance.name(id)));
        self.unnoted_field(instance, id)
    }

    /// For a caller that looks only at the value's kind, or calls [`Self::note_name`] itself.
    #[inline(always)]
    pub fn unnoted_field(&self, instance: &'a Instance<'a>, id: u32) -> Outcome<Option<Value<'a>>> {
        match instance.known_value(id) {
            Some(value) => Ok(Some(value)),
            None => self.compute_field(instance, id),
        }
    }

    #[inline]
    pub(in crate::lang::eval) fn required_field(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        site: Site,
    ) -> Outcome<Value<'a>> {
        self.field(instance, id)?.ok_or_else(|| self.absent_field(instance, id, site))
    }

    #[inline(never)]
    fn compute_field(&self, instance: &'a Instance<'a>, id: u32) -> Outcome<Option<Value<'a>>> {
        let cell = self.cell(instance, id);
        match cell.get() {
            State::Failed(fault) => return Err(fault),
            State::Absent => return Ok(None),
            State::Busy => return Err(self.cycle(cell)),
            _ => {}
        }
        let Some((definition, env)) = instance.lone_definition(id) else {
            return self.join_writes(instance, id, cell);
        };
        let outcome = self.while_busy(cell, Computing::Field(instance, id), || {
            self.deeper(instance.key_site(id), || self.evaluate(definition, env))
        });
        cell.set(outcome.into());
        let value = outcome?;
        value.settle(Place::Field(instance.record, instance.name(id)));
        instance.shared(id).inspect(|shared| shared.value.set(Some(value)));
        Ok(Some(value))
    }

    #[inline(never)]
    fn join_writes(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        cell: &'a Thunk<'a>,
    ) -> Outcome<Option<Value<'a>>> {
        // Conditions run before the cell is busy, so one that reads its own field is found as that.
        let mut writes = Writes::default();
        self.gather(instance, id, &mut writes);
        if let Some(condition) = writes.awaited {
            return Err(self.condition_reads_its_field(condition, instance, id));
        }
        let outcome = self.while_busy(cell, Computing::Field(instance, id), || {
            let site = instance.key_site(id);
            self.deeper(site, || {
                let count = writes.found.len();
                self.spend_and_allocate(count, count * BYTES_PER_WRITE, site)?;
                if !self.remains(instance, id, &mut writes)? {
                    return Ok(None);
                }
                let unknown = writes.lost.or(instance.unknown);
                Field {
                    machine: self,
                    instance,
                    id,
                    writes: &writes.found,
                    contracts: Contracts::new(),
                    unknown,
                }
                .compute()
                .map(Some)
            })
        });
        cell.set(match outcome {
            _ if writes.is_provisional => State::Empty,
            Ok(Some(value)) => {
                instance.shared(id).inspect(|shared| shared.value.set(Some(value)));
                State::Done(value)
            }
            Ok(None) => State::Absent,
            Err(fault) => State::Failed(fault),
        });
        outcome
    }

    #[inline]
    fn frame_of_write(&self, instance: &'a Instance<'a>, id: u32, found: &Found<'a>) -> Env<'a> {
        let env = match found.write.key {
            Key::Pattern { binds: true } => self.frame(
                found.env,
                self.thunks([State::Done(self.key(instance.name(id), instance.key_site(id)))]),
            ),
            _ => found.env,
        };
        if !found.write.has_super {
            return env;
        }
        let write = self.arena.alloc(Overriding { instance, id, found: *found });
        self.frame(env, self.thunks([State::Super(write)]))
    }

    /// A contract that does not read its own record is the same in every record, and computed once.
    pub(in crate::lang::eval) fn evaluate_write(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        found: &Found<'a>,
    ) -> Outcome<Value<'a>> {
        let write = found.write;
        let evaluate = || self.evaluate(write.value, self.frame_of_write(instance, id, found));
        let reach = &write.reach;
        if !matches!(write.mode, Mode::Contract | Mode::KeyContract)
            || reach.whole
            || reach.variables
            || !reach.fields.is_empty()
            || !reach.others.is_empty()
        {
            return evaluate();
        }
        let frame = instance.layer(found.layer).0;
        let is_path = instance.layout.layers[found.layer as usize].braces.is_path;
        let outside: Env = if !reach.outer {
            self.top
        } else if is_path {
            frame
        } else {
            frame.up(1)
        };
        let program = self.program_of(write.site);
        if let Some((env, value, computed_in)) =
            write.memo.get().map(|index| self.memos.borrow()[index as usize])
            && std::ptr::eq(env, outside)
            && computed_in == program
        {
            return Ok(value);
        }
        let value = evaluate()?;
        let mut memos = self.memos.borrow_mut();
        match write.memo.get() {
            Some(index) => memos[index as usize] = (outside, value, program),
            None => {
                write.memo.set(Some(memos.len() as u32));
                memos.push((outside, value, program));
            }
        }
        Ok(value)
    }
}

impl<'a> Field<'_, 'a> {
    fn place(&self) -> Place<'a> {
        Place::Field(self.instance.record, self.instance.name(self.id))
    }

    fn evaluate(&self, found: &Found<'a>) -> Outcome<Value<'a>> {
        match found.write.value.kind {
            ExprKind::Typed(text, spelled) => {
                let typed = Data::Text(text).at(found.write.value.site);
                self.machine.read_typed(typed, spelled, &self.contracts, || self.replaced_default())
            }
            _ if found.write.converts => {
                let value = self.machine.evaluate_write(self.instance, self.id, found)?;
                self.machine.convert_input(value, &self.contracts, || self.replaced_default())
            }
            _ => self.machine.evaluate_write(self.instance, self.id, found),
        }
    }

    /// What the field would be without its inputs.
    fn replaced_default(&self) -> Option<Value<'a>> {
        let is_own = |found: &&Found| {
            matches!(found.write.mode, Mode::Define | Mode::Default) && !found.write.is_input
        };
        self.evaluate(self.machine.writes_of(self.instance, self.id).iter().rfind(is_own)?).ok()
    }

    fn claim(&self, found: &Found) -> Option<Claim> {
        let flags = self.instance.flags(found.layer);
        let default =
            if found.write.site.is_stdlib() { Claim::StdlibDefault } else { Claim::Default };
        Some(match found.write.mode {
            Mode::Define if flags.is_default && flags.is_schema => default,
            Mode::Define if flags.is_default => Claim::WithinDefault,
            Mode::Define | Mode::Override => Claim::Definition,
            Mode::Fallback => Claim::Environment,
            Mode::Default => default,
            Mode::Descend => Claim::Passing,
            Mode::Append | Mode::Remove | Mode::Contract | Mode::KeyContract | Mode::Unset => {
                return None;
            }
        })
    }

    fn definitions(&self) -> impl DoubleEndedIterator<Item = &Found<'a>> {
        self.writes.iter().filter(|found| {
            found.if_fault.is_none() && self.claim(found) == Some(Claim::Definition)
        })
    }

    fn strongest(&self) -> Option<(Claim, &Found<'a>)> {
        let sure = self.writes.iter().filter(|found| found.if_fault.is_none());
        sure.filter_map(|found| Some((self.claim(found)?, found))).max_by_key(|(claim, _)| *claim)
    }

    fn is_replaced(&self, found: &Found) -> bool {
        self.is_replaced_by(self.definitions(), found)
    }

    fn is_replaced_by<'w>(
        &self,
        definitions: impl DoubleEndedIterator<Item = &'w Found<'a>>,
        found: &Found,
    ) -> bool
    where
        'a: 'w,
    {
        // Once a limit is passed, any answer will do.
        let replaces = |other| {
            self.machine.spend(self.instance.steps_to_compare(other), Site::NONE).is_err()
                || self.instance.replaces(other, found)
        };
        !self.instance.layout.withs.is_empty() && definitions.rev().any(replaces)
    }

    fn compute(mut self) -> Outcome<Value<'a>> {
        let machine = self.machine;
        let contracts = self.gather_contracts();
        let (value, ()) = machine.both(self.own_value(), contracts)?;
        let is_given = |found: &Found| {
            self.claim(found).is_some() && !self.instance.flags(found.layer).is_schema
        };
        if !self.instance.is_regular() && !self.writes.iter().any(is_given) {
            machine.misspelling_of(self.instance, self.id).map_or(Ok(()), Err)?;
        }
        let value = match self.edit_list(value)? {
            Some(value) => value,
            None => match machine.value_when_unset(&self.contracts)? {
                Some(value) => value,
                None => self.unknown.map_or_else(
                    || machine.missing_field(self.instance, self.id, &self.contracts),
                    Err,
                )?,
            },
        };
        machine.apply_all(&self.contracts, self.with_unknown(value)?, self.place())
    }

    /// Where an error may hide a write, only a definition or a record is still worth checking.
    fn with_unknown(&self, value: Value<'a>) -> Outcome<Value<'a>> {
        let faults = || {
            self.writes
                .iter()
                .filter_map(|found| found.if_fault.filter(|_| !self.is_replaced(found)))
        };
        match (value.data, self.unknown) {
            (Data::Record(record), Some(fault)) => {
                Ok(Data::Record(self.machine.merge(&[record, self.machine.unknown(fault)]))
                    .at(value.origin))
            }
            (Data::Record(_), None) => Ok(value),
            (_, Some(fault)) if self.definitions().next().is_none() => Err(fault),
            _ => faults().next().map_or(Ok(value), Err),
        }
    }

    /// The value that the definitions and defaults give, if they give one.
    fn own_value(&self) -> Outcome<Option<Value<'a>>> {
        let mut heads: SmallVec<[(&Found, Value); 2]> = SmallVec::new();
        let mut faults = None;
        for found in self.definitions().filter(|found| !self.is_replaced(found)) {
            match self.evaluate(found) {
                Ok(value) => heads.push((found, value)),
                Err(fault) => faults = Some(self.machine.join(faults, fault)),
            }
        }
        if heads.is_empty() {
            faults.map_or(Ok(()), Err)?;
            let Some((claim, found)) = self.strongest() else {
                return self.fault_of_conditions();
            };
            if claim == Claim::Passing && self.machine.is_nullable(&self.contracts) {
                return Ok(None);
            }
            heads.push((found, self.evaluate(found)?));
        }

        let (first, value) = heads[0];
        for &(found, other) in &heads[1..] {
            if (value.as_record().is_none() || other.as_record().is_none())
                && !self.machine.equal(value, other)?
            {
                // Where a record is due, a plain value is wrong whatever else is defined.
                let plain = [value, other].into_iter().find(|side| side.as_record().is_none());
                let is_mixed = value.as_record().or(other.as_record()).is_some();
                let misfit = plain.filter(|_| is_mixed).and_then(|plain| {
                    self.machine.apply_all(&self.contracts, plain, self.place()).err()
                });
                let sides = [(first, value), (found, other)];
                let conflict = misfit
                    .unwrap_or_else(|| self.machine.conflict(self.place(), sides, &self.contracts));
                faults = Some(self.machine.join(faults, conflict));
            }
        }
        match faults {
            _ if value.as_record().is_some() => self.merge_records(&heads, faults).map(Some),
            Some(fault) => Err(fault),
            None => Ok(Some(
                heads
                    .iter()
                    .map(|(_, value)| *value)
                    .find(|value| value.is_secret())
                    .unwrap_or(value),
            )),
        }
    }

    /// With no sure value, records under a failed condition can only join what a contract makes.
    fn fault_of_conditions(&self) -> Outcome<Option<Value<'a>>> {
        let if_fault = self.writes.iter().find_map(|found| self.claim(found).and(found.if_fault));
        if_fault.map_or(Ok(None), Err)
    }
}
