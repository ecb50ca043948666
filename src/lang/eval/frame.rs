//! Frames, and the cells that make evaluation lazy.

use std::cell::Cell;

use super::record::Overriding;
use super::{Data, Fault, Instance, Machine, Outcome, Place, Value};
use crate::lang::resolve::ir::{Expr, ExprKind, Slots};
use crate::lang::source::Site;

pub type Env<'a> = &'a Frame<'a>;

pub struct Frame<'a> {
    pub parent: Option<Env<'a>>,
    pub slots: &'a [Thunk<'a>],
    pub owner: Owner<'a>,
}

#[derive(Clone, Copy)]
pub enum Owner<'a> {
    Nothing,
    /// Braces, as this layer of a record.
    Layer(&'a Instance<'a>, u32),
    Call(Site),
}

/// A value that is computed when it is first needed.
pub type Thunk<'a> = Cell<State<'a>>;

#[derive(Clone, Copy, Default)]
pub enum State<'a> {
    /// A field that has not been computed.
    #[default]
    Empty,
    Pending(&'a Expr<'a>, Env<'a>),
    Alias(&'a Thunk<'a>),
    Field(&'a Instance<'a>, u32),
    Super(&'a Overriding<'a>),
    Busy,
    Done(Value<'a>),
    Failed(Fault),
    /// A field that the record turns out not to have.
    Absent,
    /// The frames of a `for` item.
    Turns(&'a [Frame<'a>]),
}

/// Something being computed, which may turn out to be part of a cycle.
#[derive(Clone, Copy)]
pub struct Activity<'a> {
    pub cell: &'a Thunk<'a>,
    pub what: Computing<'a>,
}

#[derive(Clone, Copy)]
pub enum Computing<'a> {
    Field(&'a Instance<'a>, u32),
    Expression(&'a Expr<'a>),
}

impl<'a> Frame<'a> {
    pub const TOP: Frame<'a> = Frame { parent: None, slots: &[], owner: Owner::Nothing };

    #[inline]
    pub fn up(&'a self, frames: u32) -> Env<'a> {
        (0..frames).fold(self, |frame, _| frame.parent.unwrap_or(frame))
    }

    /// Gives the last slots their expressions, which may read the frame itself.
    #[inline]
    pub fn prepare(&'a self, expressions: Slots<'a>) -> Env<'a> {
        for (slot, expression) in self.slots.iter().rev().zip(expressions.iter().rev()) {
            slot.set(State::Pending(expression, self));
        }
        self
    }

    /// The calls whose arguments this frame can see, innermost first.
    pub fn calls(&'a self) -> impl Iterator<Item = Site> {
        std::iter::successors(Some(self), |frame| frame.parent).filter_map(|frame| {
            match frame.owner {
                Owner::Call(site) => Some(site),
                _ => None,
            }
        })
    }
}

impl<'a> State<'a> {
    /// The state of a second cell for the same value.
    #[inline]
    pub fn sharing(thunk: &'a Thunk<'a>) -> State<'a> {
        match thunk.get() {
            State::Field(instance, id) if let Some(value) = instance.known_value(id) => {
                State::Done(value)
            }
            state @ (State::Done(_) | State::Alias(_) | State::Field(..)) => state,
            _ => State::Alias(thunk),
        }
    }
}

impl<'a> From<Outcome<Value<'a>>> for State<'a> {
    fn from(outcome: Outcome<Value<'a>>) -> State<'a> {
        outcome.map_or_else(State::Failed, State::Done)
    }
}

impl<'a> Machine<'a> {
    pub(in crate::lang) fn thunks(
        &self,
        states: impl IntoIterator<Item = State<'a>, IntoIter: ExactSizeIterator>,
    ) -> &'a [Thunk<'a>] {
        self.arena.alloc_slice_fill_iter(states.into_iter().map(Cell::new))
    }

    pub(super) fn empty_thunks(&self, count: usize) -> &'a [Thunk<'a>] {
        self.arena.alloc_slice_fill_default(count)
    }

    pub(in crate::lang) fn frame(&self, parent: Env<'a>, slots: &'a [Thunk<'a>]) -> Env<'a> {
        self.arena.alloc(Frame { parent: Some(parent), slots, owner: Owner::Nothing })
    }

    /// Puts off an expression, unless it costs less to evaluate than to remember.
    #[inline(always)]
    pub(super) fn delay(&self, expression: &'a Expr<'a>, env: Env<'a>) -> State<'a> {
        match expression.kind {
            ExprKind::Slot { up, index } => State::sharing(&env.up(up).slots[index as usize]),
            ExprKind::Text(text) => State::Done(Data::Text(text).at(expression.site)),
            ExprKind::Int(number) => State::Done(Data::Int(number).at(expression.site)),
            ExprKind::Bool(flag) => State::Done(Data::Bool(flag).at(expression.site)),
            ExprKind::Access(access) if let Some(value) = self.ready_access(access, env) => {
                State::Done(value)
            }
            _ => State::Pending(expression, env),
        }
    }

    #[inline]
    pub fn force(&self, thunk: &'a Thunk<'a>) -> Outcome<Value<'a>> {
        match thunk.get() {
            State::Done(value) => Ok(value),
            _ => self.force_slowly(thunk),
        }
    }

    fn force_slowly(&self, thunk: &'a Thunk<'a>) -> Outcome<Value<'a>> {
        let outcome = match thunk.get() {
            State::Done(value) => return Ok(value),
            State::Failed(fault) => return Err(fault),
            // What another cell is still working out may be only provisional, and is not copied.
            State::Alias(other) => match other.get() {
                State::Done(value) => Ok(value),
                _ => return self.deeper(Site::NONE, || self.force(other)),
            },
            State::Field(instance, id) => match instance.known_value(id) {
                Some(value) => Ok(value),
                None => return self.required_field(instance, id, Site::NONE),
            },
            State::Super(write) => self.deeper(Site::NONE, || self.overridden_value(write)),
            State::Pending(expression, env) => {
                self.while_busy(thunk, Computing::Expression(expression), || {
                    self.evaluate(expression, env)
                })
            }
            State::Busy | State::Empty | State::Absent | State::Turns(_) => {
                return Err(self.cycle(thunk));
            }
        };
        thunk.set(outcome.into());
        outcome
    }

    /// Marks a cell while its value is computed, so that asking for it again is a cycle.
    #[inline]
    pub(super) fn while_busy<T>(
        &self,
        cell: &'a Thunk<'a>,
        what: Computing<'a>,
        work: impl FnOnce() -> T,
    ) -> T {
        cell.set(State::Busy);
        self.activities.borrow_mut().push(Activity { cell, what });
        let result = work();
        self.activities.borrow_mut().pop();
        result
    }

    pub(super) fn evaluate_let(
        &self,
        binding: &'a crate::lang::resolve::ir::Let<'a>,
        env: Env<'a>,
    ) -> Outcome<Value<'a>> {
        let place = Place::Variable(binding.name, binding.name_site);
        let value = self.evaluate(binding.value, env);
        let Some(contract) = binding.contract else {
            return value.inspect(|value| value.settle(place));
        };
        let (value, contract) = self.both(value, self.evaluate(contract, env))?;
        self.apply(contract, value, place)
    }
}
