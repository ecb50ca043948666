//! Every write of a field and what became of it, for `inspect`. A build never comes here.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claim, Contracts, Field, Found, Writes};
use crate::lang::eval::frame::Owner;
use crate::lang::eval::record::layout::any_write;
use crate::lang::eval::record::writes::Met;
use crate::lang::eval::{Env, Instance, Machine};
use crate::lang::resolve::ir::{Expr, ExprKind, Mode, Rule, Step, Steps, Write};
use crate::lang::source::Site;
use crate::lang::stack::with_stack;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It gives the value, or the list that `+=` adds to.
    Wins,
    /// A contract, a `+=` or an `unset` that is in force.
    Applies,
    /// Another has a stronger claim. Two records still merge.
    Beaten,
    /// By the right side of a `with`. Two records still merge.
    Replaced,
    ReplacedByInput,
    Unset,
    /// It is in a branch that is not taken, or in a loop with no turns.
    Skipped,
    /// A condition around it has an error.
    Doubtful,
}

#[derive(Clone, Copy)]
pub struct Touch<'a> {
    pub write: &'a Write<'a>,
    /// The frame to evaluate it in, if it has one.
    pub env: Option<Env<'a>>,
    pub fate: Fate,
    /// It is an input, or a part of one.
    pub is_input: bool,
    pub is_in_schema: bool,
    /// It is inside a record that was given with `?=`.
    pub is_in_default: bool,
    pub is_from_pattern: bool,
    pub is_right_of_with: bool,
}

impl<'a> Touch<'a> {
    /// Whether it is only the `a` of `a.b = 1`.
    pub fn is_path(&self) -> bool {
        matches!(self.write.value.kind, ExprKind::Braces(braces) if braces.is_path)
    }

    /// What it writes for a field of its record, if its braces are written out. None of that has run.
    pub fn inside(&self, name: &str) -> Vec<Touch<'a>> {
        let ExprKind::Braces(braces) = self.write.value.kind else { return Vec::new() };
        let field = braces.fields.iter().find(|field| field.name.as_str() == name);
        self.nested(field.map_or(braces.patterns, |field| field.steps))
    }

    /// The same for all its fields.
    pub fn all_inside(&self) -> Vec<Touch<'a>> {
        let ExprKind::Braces(braces) = self.write.value.kind else { return Vec::new() };
        let named = braces.fields.iter().map(|field| field.steps);
        named
            .chain([braces.patterns, braces.computed])
            .flat_map(|steps| self.nested(steps))
            .collect()
    }

    fn nested(&self, steps: Steps<'a>) -> Vec<Touch<'a>> {
        let touch = |write: &'a Write<'a>| Touch {
            write,
            env: None,
            is_in_default: self.is_in_default || self.write.mode == Mode::Default,
            is_from_pattern: self.is_from_pattern || write.is_pattern(),
            ..*self
        };
        every_write(steps).into_iter().map(touch).collect()
    }
}

fn every_write<'a>(steps: Steps<'a>) -> Vec<&'a Write<'a>> {
    let writes = RefCell::new(Vec::new());
    any_write(steps, &|write| {
        writes.borrow_mut().push(write);
        false
    });
    writes.into_inner()
}

/// Notes the slots of the conditions around each write, outermost first. Loops are not entered.
fn conditions_in(steps: Steps, around: &mut Vec<u32>, note: &mut dyn FnMut(Site, &[u32])) {
    for step in steps {
        match *step {
            Step::Write(write) => note(write.site, around),
            Step::If(control, branches) => {
                around.push(control.slot);
                branches.iter().for_each(|body| with_stack(|| conditions_in(body, around, note)));
                around.pop();
            }
            _ => {}
        }
    }
}

fn identity(found: &Found) -> (usize, usize, u32) {
    (std::ptr::from_ref(found.write).addr(), std::ptr::from_ref(found.env).addr(), found.layer)
}

impl<'a> Field<'_, 'a> {
    /// Gives the fate of a write that neither `unset` nor an input has dropped.
    fn fates(&self) -> impl Fn(&Found<'a>) -> Fate {
        let strongest = self.strongest().map(|(_, found)| identity(found));
        let definitions = Vec::from_iter(self.definitions());
        move |found| match self.claim(found) {
            _ if found.if_fault.is_some() => Fate::Doubtful,
            None if !found.write.mode.edits_list() => Fate::Applies,
            _ if self.is_replaced_by(definitions.iter().copied(), found) => Fate::Replaced,
            None | Some(Claim::Passing) => Fate::Applies,
            Some(Claim::Definition) => Fate::Wins,
            Some(_) if strongest == Some(identity(found)) => Fate::Wins,
            Some(_) => Fate::Beaten,
        }
    }
}

impl<'a> Machine<'a> {
    /// In the order of the layers. Conditions are run, but no value is computed.
    pub fn history(&self, instance: &'a Instance<'a>, id: u32) -> Vec<Touch<'a>> {
        let mut kept = Writes::default();
        self.gather(instance, id, &mut kept);
        let all = kept.found.clone();
        let has = |mode| all.iter().any(|found| found.write.mode == mode);
        let is_gone = self.remains(instance, id, &mut kept) == Ok(false) && has(Mode::Unset);
        let (writes, contracts) = (&kept.found[..], Contracts::new());
        let field = Field { machine: self, instance, id, writes, contracts, unknown: None };
        let (remaining, fate) = (FxHashSet::from_iter(writes.iter().map(identity)), field.fates());
        let dropped = if has(Mode::Override) { Fate::ReplacedByInput } else { Fate::Unset };
        let fate = |found: &Found<'a>| match remaining.contains(&identity(found)) {
            true if !is_gone || matches!(found.write.mode, Mode::Unset | Mode::Contract) => {
                fate(found)
            }
            _ => dropped,
        };
        let touch = |layer: u32, write: &'a Write<'a>, env, fate| {
            let plan = &instance.layout.layers[layer as usize];
            let touch = Touch {
                write,
                env,
                fate,
                is_input: write.is_input,
                is_in_schema: plan.flags.is_schema,
                is_in_default: plan.flags.is_default,
                is_from_pattern: plan.flags.is_from_pattern || write.is_pattern(),
                is_right_of_with: plan.right_of.is_some(),
            };
            (layer, touch)
        };

        let met = all.iter().map(|found| {
            let env = self.frame_of_write(instance, id, found);
            touch(found.layer, found.write, Some(env), fate(found))
        });
        let mut touches: Vec<_> = met.collect();
        let met_sites = FxHashSet::from_iter(all.iter().map(|met| met.write.site));
        for source in instance.layout.fields.get(id as usize).map_or(&[][..], |plan| plan.sources) {
            let is_unmet = |write: &&Write| !met_sites.contains(&write.site);
            let skipped = every_write(source.steps).into_iter().filter(is_unmet);
            touches.extend(skipped.map(|write| touch(source.layer, write, None, Fate::Skipped)));
        }
        touches.sort_by_key(|(layer, touch)| (*layer, touch.write.site.order()));
        touches.into_iter().map(|(_, touch)| touch).collect()
    }

    /// The conditions of the `if` items around each of a field's writes that has any.
    pub(in crate::lang) fn conditions_around(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
    ) -> FxHashMap<Site, Vec<(&'a Expr<'a>, Env<'a>)>> {
        let mut found = FxHashMap::default();
        for source in instance.layout.fields.get(id as usize).map_or(&[][..], |plan| plan.sources) {
            let frame = instance.layer(source.layer).0;
            let condition = |slot: &u32| Some((self.slot_expression(frame, *slot)?, frame));
            conditions_in(source.steps, &mut Vec::new(), &mut |site, slots| {
                if !slots.is_empty() {
                    found
                        .entry(site)
                        .or_insert_with(|| slots.iter().filter_map(condition).collect());
                }
            });
        }
        found
    }

    /// The rules that are in force, each with the ids of the fields that its condition names.
    pub(in crate::lang) fn rules_of(
        &self,
        instance: &'a Instance<'a>,
    ) -> Vec<(&'a Rule<'a>, Env<'a>, Vec<u32>)> {
        let mut rules = Vec::new();
        for source in instance.layout.rules.iter().map(|plan| plan.source) {
            self.walk_layer(instance, source.layer, source.steps, &mut |met| {
                if let Met::Rule(rule, env) = met {
                    let id = |index: &u32| instance.id_in_layer(source.layer, *index);
                    rules.push((rule, env, rule.reach.fields.iter().map(id).collect()));
                }
            });
        }
        rules
    }

    /// The field that a name stands for.
    pub(in crate::lang) fn named_field(
        &self,
        frame: Env<'a>,
        index: u32,
    ) -> Option<(&'a Instance<'a>, u32)> {
        let Owner::Layer(instance, layer) = frame.owner else { return None };
        Some((instance, instance.id_in_layer(layer, index)))
    }

    /// The `let` or the condition in a slot, if the frame is that of braces.
    pub(in crate::lang) fn slot_expression(
        &self,
        frame: Env<'a>,
        index: u32,
    ) -> Option<&'a Expr<'a>> {
        let Owner::Layer(instance, layer) = frame.owner else { return None };
        instance.layout.layers[layer as usize].braces.slots.get(index as usize).copied()
    }

    /// The call whose arguments a frame holds.
    pub(in crate::lang) fn call_of(&self, frame: Env<'a>) -> Option<Site> {
        if let Owner::Call(site) = frame.owner { Some(site) } else { None }
    }
}
