//! Scopes, which stand one to one for the evaluator's frames.

use std::cell::Cell;

use super::conform::Expected;
use super::facts::Context;
use super::layers::Shape;
use super::model::{Kinds, Lazy, Pending, Type};
use super::{Checker, id};
use crate::lang::eval::Kind;
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{
    Braces, Control, Expr, ExprKind, Function, Key, Program, Slots, Write,
};

pub struct Scope<'a> {
    pub parent: Option<&'a Scope<'a>>,
    pub slots: &'a [Slot<'a>],
    pub owner: Owner<'a>,
    /// The call that the checker followed to get here.
    pub call: Option<&'a Followed<'a>>,
}

#[derive(Clone, Copy)]
pub enum Owner<'a> {
    Nothing,
    /// Parameters, or the variables of a loop over one: they may be all that their contracts take.
    Caller,
    /// Braces, as a layer of this record.
    Record(&'a Braces<'a>, &'a Shape<'a>),
}

pub struct Followed<'a> {
    pub function: &'a Function<'a>,
    pub outer: Option<&'a Followed<'a>>,
}

pub struct Slot<'a> {
    pub known: Lazy<'a>,
    /// The `let`, condition or loop source.
    pub expression: Option<&'a Expr<'a>>,
    is_visited: Cell<bool>,
}

impl<'a> Scope<'a> {
    pub fn up(&'a self, frames: u32) -> &'a Scope<'a> {
        (0..frames).fold(self, |scope, _| scope.parent.unwrap_or(scope))
    }

    /// For `name` or `self.name`: the scope of the braces, and the field.
    pub fn sibling(&'a self, read: &Expr<'a>) -> Option<(&'a Scope<'a>, Name<'a>)> {
        match read.kind {
            ExprKind::Field { up, index } => match self.up(up).owner {
                Owner::Record(braces, _) => Some((self.up(up), braces.fields[index as usize].name)),
                _ => None,
            },
            ExprKind::Access(access) if let ExprKind::SelfRecord { up } = access.record.kind => {
                Some((self.up(up), access.name))
            }
            _ => None,
        }
    }
}

impl<'a> Checker<'_, 'a> {
    /// `given` are the parameters or variables, which come before the `lets`.
    pub(super) fn scope(
        &self,
        parent: Option<&'a Scope<'a>>,
        owner: Owner<'a>,
        given: &[Type<'a>],
        lets: Slots<'a>,
    ) -> &'a Scope<'a> {
        let call = parent.and_then(|parent| parent.call);
        let scope = self.alloc(Scope { parent, slots: self.slots(given, lets), owner, call });
        for slot in scope.slots {
            if let Some(expression) = slot.expression {
                slot.known.set(Pending::Expression(expression, scope));
            }
        }
        scope
    }

    pub(super) fn slots(&self, given: &[Type<'a>], lets: Slots<'a>) -> &'a [Slot<'a>] {
        self.machine.arena.alloc_slice_fill_with(given.len() + lets.len(), |index| Slot {
            known: Cell::new(Pending::Done(given.get(index).copied().unwrap_or(Type::Unknown))),
            expression: index.checked_sub(given.len()).map(|index| lets[index]),
            is_visited: Cell::new(false),
        })
    }

    pub(super) fn file(&self, program: &'a Program<'a>) -> (&'a Scope<'a>, &'a Lazy<'a>) {
        *self.files.borrow_mut().entry(id(program)).or_insert_with(|| {
            let scope = self.scope(None, Owner::Nothing, &[], program.slots);
            (scope, self.lazy(Pending::Expression(program.value, scope)))
        })
    }

    pub(super) fn file_type(&self, program: &'a Program<'a>) -> Type<'a> {
        self.force(self.file(program).1)
    }

    /// One scope for all the turns of a loop.
    pub(super) fn turn(
        &self,
        source: &'a Expr<'a>,
        known: Type<'a>,
        scope: &'a Scope<'a>,
        lets: Slots<'a>,
    ) -> &'a Scope<'a> {
        let (key, value) = match known.kinds() & (Kinds::LIST | Kinds::RECORD) {
            Kinds::LIST => (Type::of(Kind::Nat), self.element_of(known)),
            Kinds::RECORD => (Type::of(Kind::String), self.any_member(known)),
            _ => (Type::Unknown, Type::Unknown),
        };
        let is_given = self.path(source, scope).is_some_and(|path| path.is_from_caller);
        let owner = if is_given { Owner::Caller } else { Owner::Nothing };
        self.scope(Some(scope), owner, &[key, value], lets)
    }

    /// The writes of a `for` item are sorted by field, so several walks come to the same loop.
    pub(super) fn turn_of_item(
        &self,
        control: &'a Control<'a>,
        scope: &'a Scope<'a>,
    ) -> &'a Scope<'a> {
        let key = (id(control), id(scope));
        if let Some(turn) = self.turns.borrow().get(&key) {
            return turn;
        }
        let slot = &scope.slots[control.slot as usize];
        let Some(source) = slot.expression else { return scope };
        let turn = self.turn(source, self.force(&slot.known), scope, control.slots);
        self.turns.borrow_mut().insert(key, turn);
        turn
    }

    /// A write's value may see a pattern's key, and `super`.
    pub(super) fn scope_of_value(&self, write: &Write, scope: &'a Scope<'a>) -> &'a Scope<'a> {
        let key =
            matches!(write.key, Key::Pattern { binds: true }).then_some(Type::of(Kind::String));
        let given = key.into_iter().chain(write.has_super.then_some(Type::Unknown));
        given.fold(scope, |scope, known| self.scope(Some(scope), Owner::Nothing, &[known], &[]))
    }

    /// A `let` is computed only where it is used, so it is checked under the tests around its first use.
    pub(super) fn read_slot(&self, scope: &'a Scope<'a>, index: u32, cx: Context<'a>) -> Type<'a> {
        let slot = &scope.slots[index as usize];
        if let Some(expression) = slot.expression
            && cx.is_checking()
            && !slot.is_visited.replace(true)
        {
            self.check(expression, cx.within(scope), &Expected::NOTHING);
        }
        self.force(&slot.known)
    }

    pub(super) fn visit_unused_lets(&self) {
        let next = || self.visited.borrow_mut().pop();
        while let Some(scope) = next() {
            // In a function, it may stand under a test of a parameter.
            let mut around = std::iter::successors(Some(scope), |scope| scope.parent);
            let cx = match around.any(|scope| matches!(scope.owner, Owner::Caller)) {
                true => Context::checking(scope).under_unknown_tests(),
                false => Context::checking(scope),
            };
            for index in (0..scope.slots.len() as u32).rev() {
                self.read_slot(scope, index, cx);
            }
        }
    }
}
