//! What `with`, `unset` and inputs do to the writes of a field.

use smallvec::SmallVec;

use super::layers::{With, enclosing, nesting};
use super::layout::{any_write, creates};
use super::writes::{Found, Writes};
use super::{Instance, Part};
use crate::lang::eval::{Machine, Outcome};
use crate::lang::resolve::ir::{ExprKind, Mode};
use crate::lang::source::Site;

pub type Parts<'a> = SmallVec<[Part<'a>; 6]>;

impl<'a> Instance<'a> {
    fn withs_around(&self, found: &Found) -> impl Iterator<Item = &'a With> + use<'a> {
        enclosing(self.layout.withs, self.layout.layers[found.layer as usize].right_of)
    }

    /// The steps that it takes to compare a write's place with another's.
    pub(super) fn steps_to_compare(&self, found: &Found) -> usize {
        1 + nesting(self.layout.withs, self.layout.layers[found.layer as usize].right_of)
    }

    fn has_on_its_left(&self, found: &Found, other: &Found) -> bool {
        self.withs_around(found).any(|with| (with.left..with.right).contains(&other.layer))
    }

    /// A definition on the right of `with` replaces what is on the left, and a pattern beside it.
    pub(super) fn replaces(&self, definition: &Found, other: &Found) -> bool {
        let is_beside = |with: &With| (with.right..with.end).contains(&other.layer);
        self.has_on_its_left(definition, other)
            || other.write.is_pattern()
                && !definition.write.is_pattern()
                && self.withs_around(definition).any(is_beside)
                && !self.has_on_its_left(other, definition)
    }
}

/// `var.db.port: Nat` declares `var.db.port`, and no value for `var.db` as a whole replaces that.
pub fn declares_inputs(found: &Found) -> bool {
    let declares = |steps| any_write(steps, &|write| write.mode != Mode::Define);
    let ExprKind::Braces(braces) = found.write.value.kind else { return false };
    matches!(found.write.mode, Mode::Define | Mode::Descend)
        && !found.write.is_input
        && (braces.is_path
            || declares(braces.patterns)
            || braces.fields.iter().any(|field| declares(field.steps)))
}

impl<'a> Machine<'a> {
    /// Takes out the writes that are dropped, and tells whether the record still has the field.
    pub(super) fn remains(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        writes: &mut Writes<'a>,
    ) -> Outcome<bool> {
        let mut unsets: SmallVec<[Found; 2]> = SmallVec::new();
        if instance.layout.has_removals {
            unsets.extend(
                writes.found.iter().copied().filter(|found| found.write.mode == Mode::Unset),
            );
            let steps: usize = unsets.iter().map(|unset| instance.steps_to_compare(unset)).sum();
            self.spend(steps * writes.found.len(), Site::NONE)?;
            self.all::<(), ()>(
                unsets.iter().map(|unset| self.check_unset(instance, id, unset, writes)),
            )?;
            self.drop_overridden(instance, id, writes)?;
        }
        let is_unset = |found: &Found| {
            !found.write.is_pattern()
                && unsets.iter().rev().any(|unset| instance.has_on_its_left(unset, found))
        };
        let makers =
            || writes.found.iter().filter(|found| creates(found.write) && !is_unset(found));
        if !makers().any(|found| found.if_fault.is_none()) {
            return makers()
                .find_map(|found| found.if_fault)
                .or(writes.lost)
                .map_or(Ok(false), Err);
        }
        if !unsets.is_empty() {
            // A contract on the left no longer makes the field, but holds if it is written again.
            writes.found.retain(|found| found.write.mode == Mode::Contract || !is_unset(found));
        }
        Ok(true)
    }

    fn check_unset(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        unset: &Found<'a>,
        writes: &Writes<'a>,
    ) -> Outcome<()> {
        unset.if_fault.map_or(Ok(()), Err)?;
        let is_target = |found: &Found| {
            creates(found.write)
                && (instance.has_on_its_left(unset, found) || instance.flags(found.layer).is_schema)
        };
        match instance.withs_around(unset).next() {
            None => Err(self.misplaced_unset(unset)),
            Some(_) if writes.found.iter().any(is_target) => Ok(()),
            Some(_) => Err(writes
                .lost
                .or(instance.names_fault())
                .unwrap_or_else(|| self.nothing_to_unset(instance, id, unset))),
        }
    }

    /// An input replaces all that was written before it.
    fn drop_overridden(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        writes: &mut Writes<'a>,
    ) -> Outcome<()> {
        let Some(input) =
            writes.found.iter().copied().rfind(|found| found.write.mode == Mode::Override)
        else {
            return Ok(());
        };
        if writes.found.iter().all(|found| found.write.is_input) {
            return Err(self.undeclared_input(instance, id, &input));
        }
        let is_whole = matches!(input.write.value.kind, ExprKind::Braces(_));
        let is_value =
            |found: &Found| !matches!(found.write.mode, Mode::Contract | Mode::KeyContract);
        writes.found.retain(|found| {
            found.layer >= input.layer || !is_value(found) || is_whole && declares_inputs(found)
        });
        Ok(())
    }

    /// Joins records by the same `&`s and `with`s that joined the layers that they came from.
    pub(super) fn join_as_layers(
        &self,
        instance: &'a Instance<'a>,
        records: &[(Found<'a>, Part<'a>)],
        within: Option<u32>,
    ) -> Outcome<Parts<'a>> {
        let withs = instance.layout.withs;
        // Each part, with the first layer that is in it.
        let mut joined: SmallVec<[(u32, Part); 6]> = SmallVec::new();
        let mut rest = records;
        while let [(found, part), others @ ..] = rest {
            self.spend(instance.steps_to_compare(found), Site::NONE)?;
            let innermost = instance.layout.layers[found.layer as usize].right_of;
            let around = std::iter::successors(innermost, |index| withs[*index as usize].outer);
            let Some(index) = around.take_while(|index| Some(*index) != within).last() else {
                joined.push((found.layer, *part));
                rest = others;
                continue;
            };
            let with = withs[index as usize];
            let (inside, after) =
                rest.split_at(rest.partition_point(|(found, _)| found.layer < with.end));
            let right =
                self.deeper(Site::NONE, || self.join_as_layers(instance, inside, Some(index)))?;
            let left: Parts = joined
                .drain(joined.partition_point(|(layer, _)| *layer < with.left)..)
                .map(|(_, part)| part)
                .collect();
            let (patterns, named): (Parts, Parts) =
                right.iter().copied().partition(|part| part.flags.is_from_pattern);
            let right = match patterns.is_empty() || named.is_empty() {
                true => self.merge_parts(&right),
                false => self.with(self.merge_parts(&patterns), self.merge_parts(&named)),
            };
            joined.push((with.left, self.with(self.merge_parts(&left), right).into()));
            rest = after;
        }
        Ok(joined.into_iter().map(|(_, part)| part).collect())
    }
}
