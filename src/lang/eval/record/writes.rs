//! Runs the `if`s and `for`s around items, to find the writes that bear on a field.

use smallvec::SmallVec;

use super::Instance;
use super::layout::{any_write, creates};
use crate::lang::eval::frame::{Frame, Owner};
use crate::lang::eval::{Data, Env, Fault, Machine, Outcome, State, Thunk, Use, Value};
use crate::lang::resolve::ir::{Control, Expr, ExprKind, Key, Rule, Slots, Step, Steps, Write};
use crate::lang::source::Site;

const STEPS_PER_LOOPED_ITEM: usize = 4;

/// A write that applies, with the frame to evaluate it in.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub write: &'a Write<'a>,
    pub env: Env<'a>,
    pub layer: u32,
    /// Where the name was written; for a computed name, that may be in a table.
    pub site: Site,
    /// The error of a condition around it: the write may or may not apply.
    pub if_fault: Option<Fault>,
}

#[derive(Clone, Copy)]
pub enum Met<'a> {
    Write(Found<'a>),
    Rule(&'a Rule<'a>, Env<'a>),
    Open,
    /// An error that keeps a loop or a rule from running.
    Lost(Fault),
    /// The body of an item whose condition or source is being computed, in this cell.
    Busy(Steps<'a>, &'a Thunk<'a>),
}

#[derive(Default)]
pub struct Writes<'a> {
    pub found: SmallVec<[Found<'a>; 6]>,
    /// The error of a loop that might have written the field.
    pub lost: Option<Fault>,
    /// A condition that is being computed, and whose body writes the field by name.
    pub awaited: Option<&'a Thunk<'a>>,
    /// Whether a body was passed over because its condition is being computed.
    pub is_provisional: bool,
}

impl<'a> Machine<'a> {
    pub(super) fn walk_layer(
        &self,
        instance: &'a Instance<'a>,
        layer: u32,
        steps: Steps<'a>,
        meet: &mut impl FnMut(Met<'a>),
    ) {
        let (env, if_fault) = instance.layer(layer);
        self.walk(steps, layer, env, if_fault, meet);
    }

    #[inline]
    fn walk(
        &self,
        steps: Steps<'a>,
        layer: u32,
        env: Env<'a>,
        if_fault: Option<Fault>,
        meet: &mut impl FnMut(Met<'a>),
    ) {
        for step in steps {
            match *step {
                Step::Write(write) => {
                    meet(Met::Write(Found { write, env, layer, site: write.site, if_fault }))
                }
                Step::Rule(rule) if if_fault.is_none() => meet(Met::Rule(rule, env)),
                Step::Rule(_) => if_fault.into_iter().for_each(|fault| meet(Met::Lost(fault))),
                Step::Open => meet(Met::Open),
                Step::If(control, _) | Step::For(control, _) => {
                    let (body, cell) =
                        (std::slice::from_ref(step), &env.slots[control.slot as usize]);
                    if matches!(cell.get(), State::Busy) {
                        meet(Met::Busy(body, cell));
                    } else if let Err(fault) =
                        self.deeper(Site::NONE, || self.walk_body(step, layer, env, if_fault, meet))
                    {
                        meet(Met::Lost(fault));
                    }
                }
            }
        }
    }

    fn walk_body(
        &self,
        step: &'a Step<'a>,
        layer: u32,
        env: Env<'a>,
        if_fault: Option<Fault>,
        meet: &mut impl FnMut(Met<'a>),
    ) -> Outcome<()> {
        match *step {
            Step::If(control, [then, otherwise]) => {
                match self.force(&env.slots[control.slot as usize]) {
                    Ok(Value { data: Data::Bool(true), .. }) => {
                        self.walk(then, layer, env, if_fault, meet)
                    }
                    Ok(_) => self.walk(otherwise, layer, env, if_fault, meet),
                    Err(fault) => [then, otherwise]
                        .into_iter()
                        .for_each(|steps| self.walk(steps, layer, env, Some(fault), meet)),
                }
            }
            Step::For(control, body) => {
                let turns = self.turns_of_item(control, env)?;
                self.spend(turns.len() * body.len() * STEPS_PER_LOOPED_ITEM, Site::NONE)?;
                turns.iter().for_each(|turn| self.walk(body, layer, turn, if_fault, meet));
            }
            _ => {}
        }
        Ok(())
    }

    fn turns_of_item(&self, control: &'a Control<'a>, env: Env<'a>) -> Outcome<&'a [Frame<'a>]> {
        let cell = &env.slots[control.slot as usize];
        match cell.get() {
            State::Turns(turns) => Ok(turns),
            State::Pending(source, _) if self.is_plainly_empty(source, env) => Ok(&[]),
            State::Pending(source, _) => {
                // The keys of a record are part of the source, so the cell stays busy for them.
                let what = crate::lang::eval::frame::Computing::Expression(source);
                let turns = self.while_busy(cell, what, || {
                    self.turns(self.evaluate(source, env)?, source.site, env, control.slots)
                });
                cell.set(turns.map_or_else(State::Failed, State::Turns));
                turns
            }
            _ => self.force(cell).map(|_| &[][..]),
        }
    }

    /// Most loops of a rule are over blocks that a job does not have.
    fn is_plainly_empty(&self, source: &'a Expr<'a>, env: Env<'a>) -> bool {
        let ExprKind::Control(Expr { kind: ExprKind::Access(access), .. }, _) = source.kind else {
            return false;
        };
        match self.ready_access(access, env).map(|it| it.data) {
            Some(Data::List(elements)) => elements.is_empty(),
            Some(Data::Record(record)) => record.known_instance().is_some_and(|instance| {
                instance.is_noted.get() && instance.has_plain_fields() && instance.ids().is_empty()
            }),
            _ => false,
        }
    }

    /// A frame for each element or field: its key, its value, then the `let`s of the loop's body.
    pub(in crate::lang::eval) fn turns(
        &self,
        source: Value<'a>,
        site: Site,
        env: Env<'a>,
        lets: Slots<'a>,
    ) -> Outcome<&'a [Frame<'a>]> {
        let turn = |key: Value<'a>, value: &'a Thunk<'a>| {
            let slots: &[Thunk] = match lets {
                [] => self.arena.alloc([State::Done(key), State::sharing(value)].map(Thunk::new)),
                _ => {
                    let slots = self.empty_thunks(2 + lets.len());
                    slots[0].set(State::Done(key));
                    slots[1].set(State::sharing(value));
                    slots
                }
            };
            Frame { parent: Some(env), slots, owner: Owner::Nothing }
        };
        let bytes_per_turn = size_of::<Frame>() + (2 + lets.len()) * size_of::<Thunk>();
        let afford = |count: usize| {
            self.spend_and_allocate(count * (1 + lets.len()), count * bytes_per_turn, site)
        };
        let turns: &'a [Frame<'a>] = match source.data {
            Data::List([]) => return Ok(&[]),
            Data::List(elements) => {
                afford(elements.len())?;
                let turn = |(index, element)| turn(Data::Int(index as i64).at(site), element);
                self.arena.alloc_slice_fill_iter(elements.iter().enumerate().map(turn))
            }
            Data::Record(record) => {
                self.note_read(record);
                let members = self.members(record)?;
                if members.is_empty() {
                    return Ok(&[]);
                }
                afford(members.len())?;
                self.arena.alloc_slice_fill_iter(
                    members
                        .iter()
                        .map(|member| turn(self.key(member.name, member.site), &member.value)),
                )
            }
            _ => return Err(self.wrong_kind(Use::Loop, source, site, env)),
        };
        turns.iter().filter(|_| !lets.is_empty()).for_each(|turn| _ = turn.prepare(lets));
        Ok(turns)
    }

    /// Every write of a field, in the order of the layers, with what `unset` drops still among them.
    pub(super) fn gather(&self, instance: &'a Instance<'a>, id: u32, writes: &mut Writes<'a>) {
        let sources = instance
            .layout
            .fields
            .get(id as usize)
            .map_or(instance.layout.patterns, |field| field.sources);
        for source in sources {
            self.walk_layer(instance, source.layer, source.steps, &mut |met| match met {
                Met::Write(found) => writes.found.push(found),
                Met::Lost(fault) => writes.lost = Some(self.join(writes.lost, fault)),
                Met::Busy(body, cell) => {
                    writes.is_provisional = true;
                    writes.awaited = writes
                        .awaited
                        .or(any_write(body, &|write| !write.is_pattern()).then_some(cell));
                }
                Met::Rule(..) | Met::Open => {}
            });
        }
        let computed = instance.computed_writes(id);
        self.charge(writes.found.len() + computed.len());
        if !computed.is_empty() {
            writes.found.extend_from_slice(computed);
            writes.found.sort_by_key(|found| found.layer);
            for layer in writes.found.chunk_by_mut(|first, second| first.layer == second.layer) {
                if layer.iter().any(|found| !matches!(found.write.key, Key::Computed(_))) {
                    layer.sort_by_key(|found| found.write.site.order());
                }
            }
        }
    }

    pub(in crate::lang::eval) fn writes_of(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
    ) -> SmallVec<[Found<'a>; 6]> {
        let mut writes = Writes::default();
        self.gather(instance, id, &mut writes);
        writes.found
    }

    pub(super) fn is_present(&self, instance: &'a Instance<'a>, id: u32) -> Outcome<bool> {
        let is_certain = instance.is_regular() && instance.layout.fields[id as usize].is_certain;
        Ok(is_certain || self.position(instance, id, &mut true)?.is_some())
    }

    /// What sorts a field among the others, or None if the record does not have it.
    pub(super) fn position(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        is_final: &mut bool,
    ) -> Outcome<Option<(bool, u32, u32)>> {
        let mut writes = Writes::default();
        self.gather(instance, id, &mut writes);
        *is_final &= !writes.is_provisional;
        let position = |found: &Found| {
            (instance.flags(found.layer).is_schema, found.layer, found.write.site.order())
        };
        let first = writes.found.iter().filter(|found| creates(found.write)).map(position).min();
        Ok(if self.remains(instance, id, &mut writes)? { first } else { None })
    }
}
