//! Lets an editor pass over the stdlib's rules that an edit cannot have broken.
//!
//! Braces that hold only rules learn of a record by reading fields. So if they found nothing, and
//! every field with a name that they read is as it was, they would find nothing again. Each name
//! gets a digest of all the output's fields that have it, and notes which braces read it.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::mem::discriminant;
use std::num::NonZeroU64;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::record::Progress;
use super::verify::DEEPEST_OUTPUT;
use super::{Data, Instance, Machine, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::Braces;
use crate::lang::source::{Site, Span};

/// By the `key` of each rule set that found nothing. One that is out of date does no harm.
#[derive(Clone, Default)]
pub struct Verdicts(FxHashMap<u64, Verdict>);

#[derive(Clone)]
struct Verdict {
    /// Of the fields that were read.
    names: Arc<[Box<str>]>,
    digest: u64,
}

#[derive(Default)]
pub struct Tracking<'a> {
    /// One bit for each of the `rule_sets` that is running.
    running: Cell<u64>,
    /// By the address of the braces.
    rule_sets: RefCell<IndexMap<usize, RuleSet, FxBuildHasher>>,
    /// The records that the digests cover.
    records: RefCell<Vec<&'a Instance<'a>>>,
    /// Whether a rule set ran before its reads were noted. It may not run again.
    has_gaps: Cell<bool>,
}

/// Braces that hold only rules.
struct RuleSet {
    /// Of their file and place, so the same in each machine.
    key: u64,
    /// Of the keys of the records that have them.
    digest: u64,
    state: Standing,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Quiet,
    Broken,
    /// An earlier verdict holds.
    Passed,
}

/// Where a value is in the output.
#[derive(Clone, Copy, Default)]
struct Path {
    digest: u64,
    depth: usize,
}

impl Path {
    fn below(self, key: u64) -> Path {
        Path { digest: mix(self.digest, key), depth: self.depth + 1 }
    }
}

fn mix(digest: u64, part: u64) -> u64 {
    let wide =
        u128::from(digest.rotate_left(23) ^ part ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    wide as u64 ^ (wide >> 64) as u64
}

fn has_only_rules(braces: &Braces) -> bool {
    braces.site.is_stdlib()
        && !braces.rules.is_empty()
        && braces.fields.is_empty()
        && braces.patterns.is_empty()
        && braces.computed.is_empty()
}

impl<'a> Machine<'a> {
    /// Call this before verifying the output, on a machine that serves no other program.
    pub fn apply_verdicts(&self, output: Value<'a>, verdicts: &Verdicts) {
        if self.digest(output, Path::default()).is_none() {
            self.tracking.rule_sets.take();
        }
        for set in self.tracking.rule_sets.borrow_mut().values_mut() {
            let holds = |it: &Verdict| it.digest == self.digest_of_reads(set, &it.names);
            if verdicts.0.get(&set.key).is_some_and(holds) {
                set.state = Standing::Passed;
            }
        }
    }

    /// Call this afterwards, to add what has been learnt.
    pub fn renew_verdicts(&self, verdicts: &mut Verdicts) {
        let is_verified = |it: &&Instance| it.progress.get() == Progress::Verified;
        let Tracking { has_gaps, records, .. } = &self.tracking;
        if self.is_halted() || has_gaps.get() || !records.borrow().iter().all(is_verified) {
            return;
        }
        let read = self.names.matching(|name| name.notes().readers.get() != 0);
        for (bit, set) in (0..u64::BITS).zip(self.tracking.rule_sets.borrow().values()) {
            if set.state == Standing::Quiet {
                let own = read.iter().filter(|name| name.notes().readers.get() >> bit & 1 == 1);
                let names: Arc<[Box<str>]> = Arc::from_iter(own.map(|name| name.as_str().into()));
                let digest = self.digest_of_reads(set, &names);
                verdicts.0.insert(set.key, Verdict { names, digest });
            }
        }
    }

    fn digest_of_reads(&self, set: &RuleSet, names: &[Box<str>]) -> u64 {
        let settings = FxBuildHasher.hash_one((self.settings.target(), self.settings.lenient));
        let of_name = |name| self.names.find(name).map_or(0, |it| it.notes().digest.get());
        names.iter().map(|name| of_name(name)).fold(mix(settings, set.digest), mix)
    }

    /// Runs some of the braces' rules on a record, unless a verdict holds. `run` tells whether it
    /// found nothing, not even what a user has waived.
    pub(super) fn unless_passed(
        &self,
        instance: &Instance,
        braces: &Braces,
        run: impl FnOnce() -> bool,
    ) {
        let Tracking { running, rule_sets, .. } = &self.tracking;
        let address = std::ptr::from_ref(braces).addr();
        let known = rule_sets.borrow().get_full(&address).map(|(bit, _, set)| (bit, set.state));
        match known {
            None => {
                self.tracking.has_gaps.update(|it| it || has_only_rules(braces));
                run();
            }
            Some((_, Standing::Passed)) if instance.first_path.get().is_some() => {}
            Some((bit, _)) => {
                let outer = running.replace(running.get() | 1_u64.unbounded_shl(bit as u32));
                if !run() {
                    rule_sets.borrow_mut()[bit].state = Standing::Broken;
                }
                running.set(outer);
            }
        }
    }

    /// Every read of a field's value must pass through here, or through [`Self::note_names`].
    #[inline(always)]
    pub fn note_name(&self, name: Name<'a>) {
        name.notes().readers.update(|readers| readers | self.tracking.running.get());
    }

    #[inline(always)]
    pub(super) fn note_names(&self, names: impl Iterator<Item = Name<'a>>) {
        if self.tracking.running.get() != 0 {
            names.for_each(|name| self.note_name(name));
        }
    }

    /// Of all that can be learnt of a value without reading a field. None if it has no end.
    fn digest(&self, value: Value<'a>, path: Path) -> Option<u64> {
        let own = match value.data {
            Data::Bool(flag) => flag.into(),
            Data::Int(number) => number.cast_unsigned(),
            Data::Float(number) => number.to_bits(),
            Data::Text(text) => {
                self.charge_for_reading(text.text);
                FxBuildHasher.hash_one((text.text, value.is_secret()))
            }
            Data::List(_) | Data::Record(_) if path.depth > DEEPEST_OUTPUT => return None,
            Data::List(elements) => {
                let add = |all, (index, element)| match self.force(element) {
                    Ok(element) => Some(mix(all, self.digest(element, path.below(index))?)),
                    Err(_) => Some(mix(all, 0)),
                };
                self.spend(elements.len(), value.site()).ok()?;
                self.deeper(value.site(), || Ok((0..).zip(*elements).try_fold(0, add))).ok()??
            }
            Data::Record(record) => {
                let instance = self.instance(record).ok()?;
                match instance.first_path.get() {
                    Some(first) => first.get(),
                    None => self
                        .deeper(value.site(), || Ok(self.enter_fields(instance, path)))
                        .ok()??,
                }
            }
            _ => 0,
        };
        let kind = (discriminant(&value.data), value.site().is_stdlib());
        Some(mix(own, FxBuildHasher.hash_one(kind)))
    }

    /// Adds each of a record's fields to the digest of its name. Gives the digest of the record's keys,
    /// with the kinds of their values.
    fn enter_fields(&self, instance: &'a Instance<'a>, path: Path) -> Option<u64> {
        self.tracking.records.borrow_mut().push(instance);
        instance.first_path.set(Some(NonZeroU64::MIN | path.digest));
        self.spend(instance.ids().len(), Site::NONE).ok()?;
        let mut keys = mix(path.digest, instance.names_fault().is_some().into());
        for id in instance.ids() {
            let value = match self.unnoted_field(instance, id).transpose() {
                // Most fields are nulls that nobody wrote. A change to one still shows, as a gap filled.
                Some(Ok(value)) if value.is_null() && !instance.is_written(id) => continue,
                Some(value) => value.ok(),
                None => continue,
            };
            let name = instance.name(id);
            let below = path.below(FxBuildHasher.hash_one(name.as_str()));
            let digest = value.map_or(Some(0), |it| self.digest(it, below))?;
            name.notes().digest.update(|all| mix(mix(all, path.digest), digest));
            let kind = (value.map(|it| discriminant(&it.data)), instance.is_written(id));
            keys = mix(mix(keys, below.digest), FxBuildHasher.hash_one(kind));
        }
        for (braces, _) in instance.frames().filter(|it| has_only_rules(it.0)) {
            let mut rule_sets = self.tracking.rule_sets.borrow_mut();
            let set = rule_sets.entry(std::ptr::from_ref(braces).addr()).or_insert_with(|| {
                let place = |it: Span| (self.sources.file(it.file).path.clone(), it.start);
                let key = FxBuildHasher.hash_one(self.span(braces.site).map(place));
                RuleSet { key, digest: 0, state: Standing::Quiet }
            });
            set.digest = mix(set.digest, keys);
        }
        Some(keys)
    }
}
