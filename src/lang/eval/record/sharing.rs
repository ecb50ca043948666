//! Finds the fields and rules that come out the same in every record of a layout.
//!
//! Two records of one layout differ only in the frames that their layers were evaluated in. So a
//! field needs computing once, for all the records that agree on the frames that it can reach. That
//! is why a schema's untouched defaults, and the rules over them, cost next to nothing.
//!
//! Records that are written apart have layouts of their own, but mostly the same schemas. What only
//! those schemas decide has a recipe, by which a new layout takes it over from an earlier one.

use std::cell::Cell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::layers::Layer;
use super::layout::{LayerSteps, Layout};
use crate::lang::eval::{Machine, Value};
use crate::lang::resolve::ir::{Reach, Step, Steps};
use crate::lang::stack::with_stack;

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
    pub fn forget(&self) {
        self.value.set(None);
        self.is_verified.set(false);
    }
    #[inline]
    pub fn holds_despite(&self, differences: Differences) -> bool {
        self.depends_on.get() & differences == 0
    }
}

fn frame_of(layer: usize) -> Differences {
    1_u64.checked_shl(layer as u32 + 2).unwrap_or(ALWAYS)
}

pub fn differences<'a>(layout: &Layout<'a>, layers: &[Layer<'a>]) -> Differences {
    let difference = |(index, (first, this)): (usize, (&Layer<'a>, &Layer<'a>))| match this.if_fault
    {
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

pub fn plan<'a>(layout: &'a Layout<'a>, recipes: &mut Recipes<'a>, machine: &Machine<'a>) {
    let mut planner =
        Planner { layout, recipes, machine, of_fields: vec![None; layout.fields.len()] };
    for id in 0..layout.fields.len() {
        planner.field(id as u32);
    }
    for rule in layout.rules {
        planner.plan(&rule.shared, &[rule.source], Key::new());
    }
}

/// A recipe is all that a field or a rule is computed from. Each has a number and its latest result.
pub type Recipes<'a> = FxHashMap<&'a [usize], (usize, &'a Shared<'a>)>;

type Key = SmallVec<[usize; 16]>;

struct Planner<'p, 'a> {
    layout: &'a Layout<'a>,
    recipes: &'p mut Recipes<'a>,
    machine: &'p Machine<'a>,
    of_fields: Vec<Option<usize>>,
}

impl<'a> Planner<'_, 'a> {
    /// What the field depends on, and the number of its recipe.
    fn field(&mut self, id: u32) -> (Differences, Option<usize>) {
        let field = &self.layout.fields[id as usize];
        if field.shared.depends_on.get() == UNPLANNED {
            // Fields that read each other find this mark.
            field.shared.depends_on.set(ALWAYS);
            let key = Key::from_slice(&[field.name.address()]);
            self.of_fields[id as usize] = self.plan(&field.shared, field.sources, key);
        }
        (field.shared.depends_on.get(), self.of_fields[id as usize])
    }

    fn plan(
        &mut self,
        shared: &'a Shared<'a>,
        sources: &[LayerSteps<'a>],
        mut key: Key,
    ) -> Option<usize> {
        let layout = self.layout;
        let (mut depends_on, mut has_recipe) = (IRREGULAR, !layout.has_computed);
        for &LayerSteps { layer: number, steps } in sources {
            let layer = &layout.layers[number as usize];
            has_recipe &= layer.flags.is_schema && layer.right_of.is_none();
            key.extend_from_slice(&[
                steps.as_ptr().addr(),
                layer.flags.bits() | (self.machine.program_of(layer.braces.site) as usize) << 8,
                layer.schemas as usize,
            ]);
            let is_shareable = all_reaches(steps, &mut |reach| {
                if reach.outer {
                    depends_on |= frame_of(number as usize);
                    key.push(std::ptr::from_ref(layer.env).addr());
                }
                let own = reach
                    .fields
                    .iter()
                    .map(|index| Some(layout.ids[number as usize][*index as usize]));
                for id in own.chain(reach.others.iter().map(|name| layout.index.get(*name))) {
                    let (more, recipe) =
                        id.map_or((0, Some(usize::MAX)), |id| with_stack(|| self.field(id)));
                    depends_on |= more;
                    has_recipe &= recipe.is_some();
                    key.push(recipe.unwrap_or_default());
                }
                !reach.whole && depends_on & ALWAYS == 0
            });
            if !is_shareable {
                shared.depends_on.set(ALWAYS);
                return None;
            }
        }
        shared.depends_on.set(depends_on);
        has_recipe.then(|| self.take_over(shared, &key))
    }

    fn take_over(&mut self, shared: &'a Shared<'a>, key: &[usize]) -> usize {
        let Some((number, earlier)) = self.recipes.get_mut(key) else {
            let number = self.recipes.len();
            self.recipes.insert(self.machine.arena.alloc_slice_copy(key), (number, shared));
            return number;
        };
        // A record is known by the place where it first stood, so errors would point there.
        let is_placeless = |value: &Value| {
            value.as_record().is_none() && value.as_list().is_none_or(<[_]>::is_empty)
        };
        match earlier.value.get() {
            Some(value) if !is_placeless(&value) => {}
            value => {
                shared.value.set(value);
                shared.is_verified.set(earlier.is_verified.get());
            }
        }
        if !earlier.is_verified.get() {
            *earlier = shared;
        }
        *number
    }
}

/// Whether all that these steps read passes the test.
fn all_reaches<'a>(steps: Steps<'a>, test: &mut dyn FnMut(&Reach<'a>) -> bool) -> bool {
    steps.iter().all(|step| match *step {
        Step::Write(write) => test(&write.reach),
        Step::Rule(rule) => test(&rule.reach),
        Step::Open => true,
        Step::If(control, sides) => {
            test(&control.reach) && with_stack(|| sides.iter().all(|side| all_reaches(side, test)))
        }
        Step::For(control, body) => test(&control.reach) && with_stack(|| all_reaches(body, test)),
    })
}
