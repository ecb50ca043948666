//! A record that is in use: its frames, its cells, and the fields whose names are computed.

use std::cell::Cell;
use std::num::NonZeroU64;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::layers::{Flags, Flattened, Layer};
use super::layout::{Layout, NameIndex};
use super::sharing::{self, Differences, IRREGULAR, Shared};
use super::writes::{Found, Met};
use super::{Member, Record};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::frame::{Frame, Owner};
use crate::lang::eval::{Env, Fault, Machine, Outcome, State, Thunk, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Braces, Key};
use crate::lang::source::Site;

/// The memory that a computed name takes, both while names are gathered and in the arena.
const BYTES_PER_COMPUTED_NAME: usize = 320;

pub struct Instance<'a> {
    pub record: &'a Record<'a>,
    pub(in crate::lang::eval) layout: &'a Layout<'a>,
    /// For each layer, its frame and the error that it stands under.
    layers: Cell<&'a [(Env<'a>, Option<Fault>)]>,
    /// For the fields that the value names.
    cells: &'a [Thunk<'a>],
    /// For those that only contracts add. Most records share them all, and never need these.
    other_cells: Cell<&'a [Thunk<'a>]>,
    computed: Cell<Option<&'a Computed<'a>>>,
    differences: Differences,
    /// An error that stands for a whole layer.
    pub(super) unknown: Option<Fault>,
    /// An error in a computed name.
    lost_names: Cell<Option<Fault>>,
    members: Cell<Option<&'a [Member<'a>]>>,
    pub(in crate::lang::eval) progress: Cell<Progress>,
    /// The fields that a schema refuses, once that is known.
    pub(in crate::lang::eval) refused: Cell<Option<&'a [u32]>>,
    /// Whether a read from outside has nothing left to report or to note.
    pub(in crate::lang::eval) is_noted: Cell<bool>,
    /// A digest of where [`Machine::apply_verdicts`] first met the record, if it did.
    pub(in crate::lang::eval) first_path: Cell<Option<NonZeroU64>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Fresh,
    WrittenChecked,
    /// Checked whole, as a record that is read but is not output.
    Checked,
    Verifying,
    Verified,
}

/// The writes with computed names. Those that add a field come first, and their ids follow the layout's.
struct Computed<'a> {
    names: &'a [(Name<'a>, &'a [Found<'a>])],
    index: NameIndex<'a>,
    cells: &'a [Thunk<'a>],
}

impl<'a> Instance<'a> {
    /// The ids of all possible fields. [`Machine::field`] says which of them the record has.
    pub fn ids(&self) -> Range<u32> {
        0..(self.layout.fields.len()
            + self.computed.get().map_or(0, |computed| computed.cells.len())) as u32
    }

    /// The ids of the fields that the value names, as opposed to its contracts.
    pub fn written_ids(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.cells.len() as u32).chain(self.layout.fields.len() as u32..self.ids().end)
    }

    #[inline]
    pub fn id_of(&self, name: Name<'a>) -> Option<u32> {
        self.layout.index.get(name).or_else(|| {
            Some(self.computed.get()?.index.get(name)? + self.layout.fields.len() as u32)
        })
    }

    #[inline]
    pub(in crate::lang::eval) fn id_in_layer(&self, layer: u32, index: u32) -> u32 {
        self.layout.ids[layer as usize][index as usize]
    }

    fn added(&self, id: u32) -> (&'a Computed<'a>, usize) {
        (
            self.computed.get().expect("an id past the layout's"),
            id as usize - self.layout.fields.len(),
        )
    }

    #[inline]
    pub fn name(&self, id: u32) -> Name<'a> {
        self.layout.fields.get(id as usize).map(|field| field.name).unwrap_or_else(|| {
            let (computed, index) = self.added(id);
            computed.names[index].0
        })
    }

    /// Each pair of braces, with its frame.
    pub fn frames(&self) -> impl Iterator<Item = (&'a Braces<'a>, Env<'a>)> + use<'a> {
        let frames = self.layers.get().iter().map(|(frame, _)| *frame);
        self.layout.layers.iter().map(|layer| layer.braces).zip(frames)
    }

    /// Where the field's name is first written.
    pub(in crate::lang::eval) fn key_site(&self, id: u32) -> Site {
        self.layout.fields.get(id as usize).map(|field| field.site).unwrap_or_else(|| {
            let (computed, index) = self.added(id);
            computed.names[index].1[0].site
        })
    }

    /// A field's cell, or None if nothing has needed the cell yet.
    #[inline]
    fn cell(&self, id: u32) -> Option<&'a Thunk<'a>> {
        let at = id as usize;
        self.cells.get(at).or_else(|| match at.checked_sub(self.layout.fields.len()) {
            None => self.other_cells.get().get(at - self.cells.len()),
            Some(added) => self.computed.get()?.cells.get(added),
        })
    }

    fn state(&self, id: u32) -> State<'a> {
        self.cell(id).map_or(State::Empty, Thunk::get)
    }

    #[inline(always)]
    pub(in crate::lang::eval) fn known_value(&self, id: u32) -> Option<Value<'a>> {
        match self.cell(id).map(Thunk::get) {
            Some(State::Done(value)) => Some(value),
            _ => self.shared(id)?.value.get(),
        }
    }

    /// Whether it has just the layout's fields, in the layout's order.
    pub(super) fn has_plain_fields(&self) -> bool {
        self.is_regular() && self.layout.is_certain
    }

    pub(super) fn computed_writes(&self, id: u32) -> &'a [Found<'a>] {
        let writes = |computed: &Computed<'a>| {
            Some(computed.names[computed.index.get(self.name(id))? as usize].1)
        };
        self.computed.get().and_then(writes).unwrap_or_default()
    }

    pub(in crate::lang::eval) fn layer(&self, layer: u32) -> (Env<'a>, Option<Fault>) {
        self.layers.get()[layer as usize]
    }

    /// The layout's layers, each in the frame that this record's braces were evaluated in.
    pub(super) fn layers(&self) -> impl Iterator<Item = Layer<'a>> {
        self.layout.layers.iter().zip(self.layers.get()).map(|(layer, (frame, _))| Layer {
            env: if layer.braces.is_path { frame } else { frame.up(1) },
            ..*layer
        })
    }

    pub(in crate::lang::eval) fn flags(&self, layer: u32) -> Flags {
        self.layout.layers[layer as usize].flags
    }

    /// Where the field is kept for all the records of the layout, if this one is like the others.
    #[inline]
    pub(in crate::lang::eval) fn shared(&self, id: u32) -> Option<&'a Shared<'a>> {
        Some(&self.layout.fields.get(id as usize)?.shared).filter(|shared| self.shares(shared))
    }

    #[inline]
    pub(super) fn shares(&self, shared: &Shared) -> bool {
        shared.holds_despite(self.differences)
    }

    pub(in crate::lang::eval) fn has_schema(&self) -> bool {
        self.layout.layers.first().is_some_and(|layer| layer.flags.is_schema)
    }

    /// Whether anything has asked for the field's value.
    pub(super) fn is_computed(&self, id: u32) -> bool {
        !matches!(self.state(id), State::Empty) || self.known_value(id).is_some()
    }

    pub(super) fn is_regular(&self) -> bool {
        self.differences & IRREGULAR == 0
    }

    pub fn is_written(&self, id: u32) -> bool {
        self.layout.fields.get(id as usize).is_none_or(|field| field.is_written)
    }

    /// An error that keeps the set of fields from being known.
    pub(in crate::lang::eval) fn names_fault(&self) -> Option<Fault> {
        self.unknown.or(self.lost_names.get())
    }

    pub(in crate::lang::eval) fn busy_fields(&self) -> Vec<Name<'a>> {
        self.ids()
            .filter(|id| matches!(self.state(*id), State::Busy))
            .map(|id| self.name(id))
            .collect()
    }

    /// The same for two records only if their ids mean the same fields, and they share the same ones.
    pub fn layout_key(&self) -> Option<(usize, Differences)> {
        (!self.layout.has_computed)
            .then(|| (std::ptr::from_ref(self.layout).addr(), self.differences))
    }

    /// Whether the field is null in every record with this one's [`Self::layout_key`].
    pub fn is_always_null(&self, id: u32) -> bool {
        self.shared(id).and_then(|shared| shared.value.get()).is_some_and(Value::is_null)
    }
}

impl<'a> Machine<'a> {
    #[inline]
    pub fn instance(&self, record: &'a Record<'a>) -> Outcome<&'a Instance<'a>> {
        record.instance.get().map_or_else(|| self.instantiate(record), Ok)
    }

    pub(super) fn cell(&self, instance: &'a Instance<'a>, id: u32) -> &'a Thunk<'a> {
        instance.cell(id).unwrap_or_else(|| {
            let others = self.empty_thunks(instance.layout.fields.len() - instance.cells.len());
            instance.other_cells.set(others);
            &others[id as usize - instance.cells.len()]
        })
    }

    fn instantiate(&self, record: &'a Record<'a>) -> Outcome<&'a Instance<'a>> {
        let mut flat = Flattened::default();
        self.flatten(record, &mut flat)?;

        let layout = self.layout(&flat)?;
        self.spend(layout.fields.len() + layout.layers.len(), Site::NONE)?;
        let is_irregular = flat.unknown.is_some() || layout.has_unnamed_fields();
        let instance = &*self.arena.alloc(Instance {
            record,
            layout,
            layers: Cell::new(&[]),
            cells: self.empty_thunks(layout.fields.partition_point(|field| field.is_written)),
            other_cells: Cell::new(&[]),
            computed: Cell::new(None),
            differences: sharing::differences(layout, &flat.layers)
                | if is_irregular { IRREGULAR } else { 0 },
            unknown: flat.unknown,
            lost_names: Cell::new(None),
            members: Cell::new(None),
            progress: Cell::new(Progress::Fresh),
            is_noted: Cell::new(false),
            first_path: Cell::new(None),
            refused: Cell::new(
                (layout.closed == 0 || layout.suspects.is_empty() && !layout.has_computed)
                    .then_some(&[]),
            ),
        });
        let frames = flat.layers.iter().enumerate().map(|(index, layer)| match layer.braces {
            Braces { is_path: true, .. } => (layer.env, layer.if_fault),
            Braces { slots, .. } => {
                let owner = Owner::Layer(instance, index as u32);
                let frame = self.arena.alloc(Frame {
                    parent: Some(layer.env),
                    slots: self.empty_thunks(slots.len()),
                    owner,
                });
                (frame.prepare(slots), layer.if_fault)
            }
        });
        instance.layers.set(self.arena.alloc_slice_fill_iter(frames));
        record.instance.set(Some(instance));
        if layout.has_computed {
            self.compute_names(instance);
        }
        if layout.layers.iter().any(|it| it.right_of.is_some() && !it.braces.site.is_stdlib()) {
            self.deferred.borrow_mut().overlays.push(instance);
        }
        Ok(instance)
    }

    /// Adds the fields with computed names. Those names can read only the record's other fields.
    fn compute_names(&self, instance: &'a Instance<'a>) {
        let mut names: IndexMap<Name, SmallVec<[Found; 1]>, FxBuildHasher> = IndexMap::default();
        let mut held = 0;
        let lose =
            |fault| instance.lost_names.set(Some(self.join(instance.lost_names.get(), fault)));
        for (layer, plan) in (0..).zip(instance.layout.layers).filter(|(_, plan)| !plan.is_repeat) {
            self.walk_layer(instance, layer, plan.braces.computed, &mut |met| match met {
                Met::Write(found) => {
                    let Key::Computed(key) = found.write.key else { return };
                    let named = self.evaluate(key, found.env).and_then(|value| {
                        Ok((
                            self.field_name(value, key.site, found.env)?,
                            value.site().or(found.site),
                        ))
                    });
                    match named {
                        Ok((name, site)) => {
                            self.hold(BYTES_PER_COMPUTED_NAME);
                            held += BYTES_PER_COMPUTED_NAME;
                            names.entry(name).or_default().push(Found { site, ..found })
                        }
                        Err(fault) => lose(fault),
                    }
                }
                Met::Lost(fault) => lose(fault),
                _ => {}
            });
        }

        let is_added = |name: &Name<'a>| instance.layout.index.get(*name).is_none();
        names.sort_by_key(|name, _| !is_added(name));
        let added = names.partition_point(|name, _| is_added(name));
        for (name, writes) in names.iter().skip(added) {
            let cell = instance.id_of(*name).and_then(|id| instance.cell(id));
            if let Some(cell) = cell.filter(|cell| !matches!(cell.get(), State::Empty)) {
                let problem = Problem::new(
                    Code::Cycle,
                    format!("`{name}` is read to compute the names that then write it"),
                );
                let problem =
                    problem.help("move the loop or the computed name inside a field of its own");
                cell.set(State::Failed(self.fail(
                    problem,
                    writes[0].write.site,
                    "this writes it",
                    writes[0].env,
                )));
            }
        }
        let keep = |(name, writes): (&Name<'a>, &SmallVec<[Found<'a>; 1]>)| {
            (*name, &*self.arena.alloc_slice_copy(writes))
        };
        instance.computed.set(Some(self.arena.alloc(Computed {
            names: self.arena.alloc_slice_fill_iter(names.iter().map(keep)),
            index: NameIndex::new(self.arena, names.keys().copied()),
            cells: self.empty_thunks(added),
        })));
        self.release(held);
    }

    pub(super) fn has_all_names(&self, instance: &'a Instance<'a>) -> bool {
        !instance.layout.has_computed || instance.computed.get().is_some()
    }

    pub(super) fn list_members(&self, instance: &'a Instance<'a>) -> Outcome<&'a [Member<'a>]> {
        if let Some(members) = instance.members.get() {
            return Ok(members);
        }
        instance.names_fault().map_or(Ok(()), Err)?;
        let mut is_final = self.has_all_names(instance);
        let mut ids: SmallVec<[u32; 32]> = instance.ids().collect();
        if !instance.has_plain_fields() {
            let mut positions: Vec<_> = self.all(
                instance.ids().map(|id| Ok((self.position(instance, id, &mut is_final)?, id))),
            )?;
            positions.retain(|(position, _)| position.is_some());
            positions.sort_by_key(|(position, _)| *position);
            ids = positions.into_iter().map(|(_, id)| id).collect();
        }
        let member = |id: &u32| {
            let state = match instance.state(*id) {
                done @ State::Done(_) => done,
                _ => State::Field(instance, *id),
            };
            Member {
                name: instance.name(*id),
                site: instance.key_site(*id),
                value: Cell::new(state),
            }
        };
        let members = &*self.arena.alloc_slice_fill_iter(ids.iter().map(member));
        instance.members.set(is_final.then_some(members));
        Ok(members)
    }

    /// The frame of braces that define these members, in this order.
    pub(in crate::lang::eval) fn view(&self, members: &'a [Member<'a>]) -> Outcome<Env<'a>> {
        let table = self.table_of(members, Site::NONE);
        Ok(self.instance(table)?.layer(0).0)
    }
}
