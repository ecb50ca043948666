//! Finds the fields and rules that come out the same in every record of a layout.
//!
//! Two records of one layout differ only in the frames that their layers were evaluated in. So a
//! field needs computing once, for all the records that agree on the frames that it can reach. That
//! is why a schema's untouched defaults, and the rules over them, cost next to nothing.

use std::cell::Cell;

use super::layers::Layer;
use super::layout::{Layout, Source};
use crate::eval::Value;
use crate::resolve::ir::{Reach, Step, Steps};
use crate::resolve::with_stack;

/// A set of ways in which a record may differ from the first of its layout: one bit for the frame
/// of each layer, and the two below.
pub type Differences = u64;

/// Every record differs in this way, so what depends on it is never shared.
const ALWAYS: Differences = 1;
/// The record has computed names, or errors among its layers. Everything depends on this.
pub const IRREGULAR: Differences = 2;
const UNPLANNED: Differences = 0;

#[derive(Default)]
pub struct Shared<'a> {
    depends_on: Cell<Differences>,
    pub value: Cell<Option<Value<'a>>>,
    /// Whether the field was checked whole, or the rule was run, with nothing to report.
    pub is_verified: Cell<bool>,
}

impl Shared<'_> {
    #[inline]
    pub fn holds_despite(&self, differences: Differences) -> bool {
        self.depends_on.get() & differences == 0
    }
}

fn frame_of(layer: usize) -> Differences {
    1_u64.checked_shl(layer as u32 + 2).unwrap_or(ALWAYS)
}

pub fn differences<'a>(layout: &Layout<'a>, layers: &[Layer<'a>]) -> Differences {
    let difference = |(index, (first, this)): (usize, (&Layer<'a>, &Layer<'a>))| match this.doubt {
        Some(_) => IRREGULAR,
        None if std::ptr::eq(first.env, this.env) => 0,
        None => frame_of(index),
    };
    let computed = if layout.has_computed { IRREGULAR } else { 0 };
    layout
        .layers
        .iter()
        .zip(layers)
        .enumerate()
        .map(difference)
        .fold(ALWAYS | computed, |all, one| all | one)
}

pub fn plan(layout: &Layout) {
    for id in 0..layout.fields.len() {
        of_field(layout, id as u32);
    }
    for rule in layout.rules {
        rule.shared.depends_on.set(IRREGULAR | of_source(layout, rule.source));
    }
}

fn of_field(layout: &Layout, id: u32) -> Differences {
    let field = &layout.fields[id as usize];
    let depends_on = &field.shared.depends_on;
    if depends_on.get() == UNPLANNED {
        // Fields that read each other find this mark.
        depends_on.set(ALWAYS);
        let sources = field.sources.iter().map(|source| of_source(layout, *source));
        depends_on.set(with_stack(|| sources.fold(IRREGULAR, |all, one| all | one)));
    }
    depends_on.get()
}

fn of_source(layout: &Layout, Source { layer, steps }: Source) -> Differences {
    let of_reach = |reach: &Reach| {
        let fields = reach
            .fields
            .iter()
            .map(|index| of_field(layout, layout.ids[layer as usize][*index as usize]));
        let outer = if reach.outer { frame_of(layer as usize) } else { 0 };
        if reach.whole { ALWAYS } else { fields.fold(outer, |all, one| all | one) }
    };
    let of_steps = |steps: Steps| with_stack(|| of_source(layout, Source { layer, steps }));
    steps.iter().fold(0, |all, step| {
        all | match *step {
            Step::Write(write) => of_reach(&write.reach),
            Step::Rule(rule) => of_reach(&rule.reach),
            Step::Open => 0,
            Step::If(control, [then, otherwise]) => {
                of_reach(&control.reach) | of_steps(then) | of_steps(otherwise)
            }
            Step::For(control, body) => of_reach(&control.reach) | of_steps(body),
        }
    })
}
