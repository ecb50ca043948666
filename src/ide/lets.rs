//! The `let`s of an evaluation, which no record lists among its members.

use std::path::Path;

use crate::lang::eval::{Env, Instance, Machine, Thunk};
use crate::lang::resolve::ir::{ExprKind, Let, Slots};
use crate::lang::source::Role;

pub type Bound<'a> = (&'a Let<'a>, &'a Thunk<'a>);

/// A record's `let`s, except those in loops.
pub fn of_record<'a>(instance: &Instance<'a>) -> impl Iterator<Item = Bound<'a>> + use<'a> {
    instance.frames().flat_map(|(braces, frame)| in_frame(braces.slots, frame))
}

/// The `let`s at the top of a file, whether it is a record or one value.
pub fn of_file<'a>(machine: &Machine<'a>, path: &Path, role: Role) -> Vec<Bound<'a>> {
    let record =
        machine.load(path, role).ok().and_then(|it| machine.instance(it.as_record()?).ok());
    match machine.loaded_program(path, role) {
        Some(program) if !program.slots.is_empty() => {
            in_frame(program.slots, machine.start(program, machine.top).1).collect()
        }
        _ => record.into_iter().flat_map(of_record).collect(),
    }
}

pub fn in_frame<'a>(slots: Slots<'a>, frame: Env<'a>) -> impl Iterator<Item = Bound<'a>> {
    slots.iter().zip(frame.slots).filter_map(|(slot, cell)| match slot.kind {
        ExprKind::Let(binding) => Some((binding, cell)),
        _ => None,
    })
}
