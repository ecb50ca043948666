//! What is known of a record from its braces alone. It is worked out once for each combination.

use std::cell::RefCell;

use bumpalo::Bump;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::layers::{Flattened, Layer, With};
use super::sharing::{self, Shared};
use crate::lang::eval::{Machine, Outcome};
use crate::lang::resolve::ir::{Braces, Mode, Step, Steps, Write};
use crate::lang::resolve::{Name, synthetic};
use crate::lang::source::Site;
use crate::lang::stack::with_stack;

/// Plain braces with more fields than this are a table, whose layout serves later programs too.
const LARGE_TABLE: usize = 64;

pub struct Layouts<'a> {
    tables: RefCell<Vec<&'a Layout<'a>>>,
    known: RefCell<FxHashMap<&'a [u64], &'a Layout<'a>>>,
    recipes: RefCell<sharing::Recipes<'a>>,
    /// The braces of every `Map(T)`.
    pub(super) map: &'a Braces<'a>,
}

impl<'a> Layouts<'a> {
    pub fn new(arena: &'a Bump) -> Layouts<'a> {
        Layouts {
            known: RefCell::default(),
            recipes: RefCell::default(),
            tables: RefCell::default(),
            map: synthetic::map_of(arena),
        }
    }

    pub fn forget_values_of_tables(&mut self) {
        for table in self.tables.get_mut() {
            table.fields.iter().for_each(|it| it.shared.forget());
            table.rules.iter().for_each(|it| it.shared.forget());
        }
    }
}

pub struct Layout<'a> {
    /// The layers of the first record with this layout. Later records' frames are compared with these.
    pub layers: &'a [Layer<'a>],
    pub withs: &'a [With],
    /// For each layer, the id of each of its fields.
    pub ids: &'a [&'a [u32]],
    /// The value's fields, then those that only contracts add. A field's id is its index.
    pub fields: &'a [FieldPlan<'a>],
    pub index: NameIndex<'a>,
    pub patterns: &'a [LayerSteps<'a>],
    pub rules: &'a [RulePlan<'a>],
    /// One bit for each schema that may refuse a field.
    pub closed: u64,
    /// The ids of the fields that one of those schemas may not name.
    pub suspects: &'a [u32],
    /// Whether each of its fields is certain.
    pub is_certain: bool,
    /// Whether some name is computed.
    pub has_computed: bool,
    /// Whether `unset` or an input may take writes away.
    pub has_removals: bool,
}

/// What one layer says of a field.
#[derive(Clone, Copy)]
pub struct LayerSteps<'a> {
    pub layer: u32,
    pub steps: Steps<'a>,
}

/// Where a field is first named, and its sources so far.
type Draft<'a> = (Site, SmallVec<[LayerSteps<'a>; 2]>);

pub struct FieldPlan<'a> {
    pub name: Name<'a>,
    pub site: Site,
    pub sources: &'a [LayerSteps<'a>],
    /// Whether the record has the field, in this position, whatever its conditions come to.
    pub is_certain: bool,
    /// Whether the value names it, and not just a contract.
    pub is_written: bool,
    pub shared: Shared<'a>,
}

pub struct RulePlan<'a> {
    pub source: LayerSteps<'a>,
    pub shared: Shared<'a>,
}

/// Names to numbers: a hash table by address, at most half full.
#[derive(Clone, Copy)]
pub struct NameIndex<'a>(&'a [Option<(Name<'a>, u32)>]);

impl<'a> NameIndex<'a> {
    pub fn new(arena: &'a Bump, names: impl ExactSizeIterator<Item = Name<'a>>) -> NameIndex<'a> {
        let entries = arena.alloc_slice_fill_copy((2 * names.len()).next_power_of_two(), None);
        for (id, name) in (0..).zip(names) {
            let place = NameIndex::place(entries, name);
            entries[place] = Some((name, id));
        }
        NameIndex(entries)
    }

    #[inline]
    pub fn get(self, name: Name<'a>) -> Option<u32> {
        self.0[NameIndex::place(self.0, name)].map(|(_, id)| id)
    }

    /// Where the name is, or else where it would go.
    #[inline]
    fn place(entries: &[Option<(Name<'a>, u32)>], name: Name<'a>) -> usize {
        let mask = entries.len() - 1;
        let mut place =
            ((name.address() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & mask;
        while entries[place].is_some_and(|(other, _)| other != name) {
            place = (place + 1) & mask;
        }
        place
    }
}

/// Whether any write passes the test, under whatever conditions.
pub fn any_write<'a>(steps: Steps<'a>, test: &impl Fn(&'a Write<'a>) -> bool) -> bool {
    steps.iter().any(|step| match *step {
        Step::Write(write) => test(write),
        Step::If(_, branches) => with_stack(|| branches.iter().any(|steps| any_write(steps, test))),
        Step::For(_, body) => any_write(body, test),
        Step::Rule(_) | Step::Open => false,
    })
}

pub fn creates(write: &Write) -> bool {
    let is_from_environment =
        write.mode == Mode::Fallback || write.mode == Mode::Descend && write.is_input;
    !write.is_pattern() && write.mode != Mode::Unset && !is_from_environment
}

fn always_creates(steps: Steps) -> bool {
    steps.iter().any(|step| matches!(step, Step::Write(write) if creates(write)))
}

impl<'a> Machine<'a> {
    pub(super) fn layout(&self, flat: &Flattened<'a>) -> Outcome<&'a Layout<'a>> {
        let mut key: SmallVec<[u64; 32]> = SmallVec::new();
        let is_table = matches!(&flat.layers[..], [Layer { braces, flags, .. }]
            if braces.fields.len() > LARGE_TABLE && !flags.is_schema && !braces.site.is_stdlib());
        for Layer { braces, flags, is_repeat, schemas, right_of, .. } in &flat.layers {
            let program = if is_table { 0 } else { u64::from(self.program_of(braces.site)) };
            let flags = (flags.bits() as u64) << 1 | u64::from(*is_repeat);
            let right_of = right_of.map_or(0, |index| u64::from(index) + 1);
            key.extend([
                std::ptr::from_ref(*braces).addr() as u64,
                *schemas,
                program << 40 | right_of << 8 | flags,
            ]);
        }
        for With { left, right, end, outer, .. } in &flat.withs {
            key.extend([
                0,
                u64::from(*left) << 32 | u64::from(*right),
                u64::from(*end) << 32 | u64::from(outer.unwrap_or(u32::MAX)),
            ]);
        }
        if let Some(layout) = self.layouts.known.borrow().get(&key[..]) {
            return Ok(layout);
        }
        let layout = &*self.arena.alloc(Layout::new(self, flat)?);
        sharing::plan(layout, &mut self.layouts.recipes.borrow_mut(), self);
        self.layouts.tables.borrow_mut().extend(is_table.then_some(layout));
        self.layouts.known.borrow_mut().insert(self.arena.alloc_slice_copy(&key), layout);
        Ok(layout)
    }
}

impl<'a> Layout<'a> {
    fn new(machine: &Machine<'a>, flat: &Flattened<'a>) -> Outcome<Layout<'a>> {
        let arena = machine.arena;
        let layers = arena.alloc_slice_copy(&flat.layers);
        drop_equal_schemas(layers);
        let layers = &*layers;
        let counted = || (0..).zip(layers).filter(|(_, layer)| !layer.is_repeat);

        let mut table: IndexMap<Name, Draft, FxBuildHasher> = IndexMap::default();
        let (schemas, values) =
            layers.split_at(layers.partition_point(|layer| layer.flags.is_schema));
        for field in values.iter().flat_map(|layer| layer.braces.fields) {
            table.entry(field.name).or_insert((field.site, SmallVec::new()));
        }
        let written = table.len();
        for field in schemas.iter().flat_map(|layer| layer.braces.fields) {
            table.entry(field.name).or_insert((field.site, SmallVec::new()));
        }
        let id_of = |name: Name| table.get_index_of(&name).unwrap_or_default() as u32;
        let ids_of = |layer: &Layer<'a>| {
            &*arena.alloc_slice_fill_iter(layer.braces.fields.iter().map(|field| id_of(field.name)))
        };
        let ids = &*arena.alloc_slice_fill_iter(layers.iter().map(ids_of));

        // Each pattern is noted for each field, in a draft and again in the arena.
        let noted =
            table.len() * counted().filter(|(_, layer)| !layer.braces.patterns.is_empty()).count();
        machine.spend_and_allocate(noted, 3 * noted * size_of::<LayerSteps>(), Site::NONE)?;
        let (mut patterns, mut rules) = (Vec::new(), Vec::new());
        for (layer, Layer { braces, .. }) in counted() {
            for (field, id) in braces.fields.iter().zip(ids[layer as usize]) {
                table[*id as usize].1.push(LayerSteps { layer, steps: field.steps });
            }
            if !braces.patterns.is_empty() {
                let source = LayerSteps { layer, steps: braces.patterns };
                let is_unnamed =
                    |sources: &[LayerSteps]| sources.last().is_none_or(|last| last.layer != layer);
                table
                    .values_mut()
                    .filter(|(_, sources)| is_unnamed(sources))
                    .for_each(|(_, sources)| sources.push(source));
                patterns.push(source);
            }
            rules.extend(braces.rules.chunks(1).map(|steps| LayerSteps { layer, steps }));
        }

        let removes =
            |steps| any_write(steps, &|write| matches!(write.mode, Mode::Unset | Mode::Override));
        let plan = |(id, (name, (site, sources))): (usize, (&Name<'a>, &Draft<'a>))| {
            let is_written = id < written;
            let is_first = |source: &&LayerSteps<'a>| {
                (!is_written || !layers[source.layer as usize].flags.is_schema)
                    && any_write(source.steps, &creates)
            };
            let is_certain =
                sources.iter().find(is_first).is_some_and(|first| always_creates(first.steps))
                    && !sources.iter().any(|source| removes(source.steps));
            let sources = arena.alloc_slice_copy(sources);
            FieldPlan {
                name: *name,
                site: *site,
                sources,
                is_certain,
                is_written,
                shared: Shared::default(),
            }
        };
        let fields = &*arena.alloc_slice_fill_iter(table.iter().enumerate().map(plan));

        let closed = closed_schemas(layers);
        let names_it = |source: &&LayerSteps| always_creates(source.steps);
        let named_by = |field: &FieldPlan| {
            field
                .sources
                .iter()
                .filter(names_it)
                .fold(0, |bits, source| bits | layers[source.layer as usize].schemas)
        };
        let suspects: Vec<u32> = (0..)
            .zip(fields)
            .filter(|(_, field)| closed & !named_by(field) != 0)
            .map(|(id, _)| id)
            .collect();

        Ok(Layout {
            layers,
            withs: arena.alloc_slice_copy(&flat.withs),
            ids,
            fields,
            index: NameIndex::new(arena, table.keys().copied()),
            patterns: arena.alloc_slice_copy(&patterns),
            rules: arena.alloc_slice_fill_iter(
                rules.into_iter().map(|source| RulePlan { source, shared: Shared::default() }),
            ),
            closed,
            suspects: arena.alloc_slice_copy(&suspects),
            is_certain: fields.iter().all(|field| field.is_certain),
            has_computed: counted().any(|(_, layer)| !layer.braces.computed.is_empty()),
            has_removals: counted().any(|(_, Layer { braces, .. })| {
                removes(braces.computed)
                    || removes(braces.patterns)
                    || braces.fields.iter().any(|field| removes(field.steps))
            }),
        })
    }
}

/// A schema that was applied twice need only be applied once.
fn drop_equal_schemas(layers: &mut [Layer]) {
    let count = 64 - layers.iter().fold(0, |bits, layer| bits | layer.schemas).leading_zeros();
    for later in 1..count {
        let is_same = |earlier: u32| {
            layers.iter().all(|layer| layer.schemas >> earlier & 1 == layer.schemas >> later & 1)
        };
        if (0..later).any(is_same) {
            layers.iter_mut().for_each(|layer| layer.schemas &= !(1 << later));
        }
    }
}

/// The schemas that no plain `..` or pattern opens.
fn closed_schemas(layers: &[Layer]) -> u64 {
    let opens = |layer: &&Layer| {
        layer
            .braces
            .open
            .iter()
            .chain(layer.braces.patterns)
            .any(|step| matches!(step, Step::Open | Step::Write(_)))
    };
    let bits = |bits: u64, layer: &Layer| bits | layer.schemas;
    layers.iter().fold(0, bits) & !layers.iter().filter(opens).fold(0, bits)
}
