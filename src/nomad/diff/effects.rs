//! What a change does to the tasks that run. The notes on the changed field say, unless one of the
//! rules in `stdlib/nomad/diff/exceptions.jl` applies.

use serde::Deserialize;

use super::compare::{Difference, Step};
use super::{ChangeKind, Effect};
use crate::lang::eval::{Data, Described};
use crate::nomad::schema::text_note;

/// What the notes on a field, and on the fields around it, say of a change to it.
#[derive(Clone, Copy)]
pub struct Notes {
    pub effect: Effect,
    /// Whether only servers that are older than the target keep the field.
    pub is_retired: bool,
    /// Whether a task takes the value from its group's field of the same name.
    pub is_inherited: bool,
}

impl Notes {
    pub const NONE: Notes =
        Notes { effect: Effect::InPlace, is_retired: false, is_inherited: false };

    /// Adds the notes of a field further in.
    pub fn with(self, field: &Described) -> Notes {
        Notes {
            effect: self.effect.max(effect_named(text_note(field, "on_change"))),
            is_retired: self.is_retired
                || field.note("is_retired").is_some_and(|it| matches!(it.data, Data::Bool(true))),
            is_inherited: self.is_inherited || field.note("falls_back").is_some(),
        }
    }

    /// For a field's blocks themselves, which differ only by being added, removed or reordered.
    pub fn of_blocks(self, field: &Described) -> Notes {
        Notes { effect: self.effect.max(effect_named(text_note(field, "on_addition"))), ..self }
    }
}

fn effect_named(name: Option<&str>) -> Effect {
    match name {
        Some("may_restart") => Effect::MayRestart,
        Some("restart") => Effect::Restart,
        Some("refused") => Effect::Refused,
        _ => Effect::InPlace,
    }
}

#[derive(Clone, Deserialize)]
pub struct Exception {
    path: Vec<String>,
    effect: String,
    from: Option<String>,
    to: Option<String>,
    block: Option<Vec<String>>,
    on_removal: bool,
}

/// The effect of a change, or of a `part` of the block that it adds or removes. `path` leads to the part.
pub fn effect(
    exceptions: &[Exception],
    change: &Difference,
    part: &Difference,
    path: &[Step],
) -> Effect {
    let [changed, fields] = [&change.path[..], path]
        .map(|path| Vec::from_iter(path.iter().filter_map(|step| step.field())));
    let [old, new] = [part.old, part.new].map(|side| side?.text());
    let applies = |rule: &&Exception| {
        fields.get(..rule.path.len()).is_some_and(|start| rule.path == start)
            && rule.block.as_ref().is_none_or(|block| *block == changed)
            && (!rule.on_removal || change.kind == ChangeKind::Removed)
            && rule.from.as_deref().is_none_or(|from| old == Some(from))
            && rule.to.as_deref().is_none_or(|to| new == Some(to))
    };
    let exception = exceptions.iter().rfind(applies);
    exception.map_or(part.notes().effect, |rule| effect_named(Some(&rule.effect)))
}
