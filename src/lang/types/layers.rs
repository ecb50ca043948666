//! Record types: which braces a record is made of, and what they write for a field.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::model::{Lazy, Type};
use super::scope::{Owner, Scope};
use super::{Checker, id};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Braces, Step, Steps, Write};
use crate::lang::stack::with_stack;

/// Up to this many layers and fields, a record is searched in order.
const SMALL_RECORD: usize = 96;

pub struct Shape<'a> {
    pub source: Source<'a>,
    /// Whether this is the record itself. Otherwise more may be merged into it before it is read.
    pub is_final: bool,
    /// Whether `--var` may replace its values.
    pub is_input: bool,
    /// The first schema that is known to have been applied to it.
    pub applied: Option<&'a Shape<'a>>,
    flat: OnceCell<Flat<'a>>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Braces(&'a Braces<'a>, &'a Scope<'a>),
    /// `Map(T)`
    Map(&'a Lazy<'a>),
    Merge(&'a [&'a Shape<'a>]),
    With(&'a Shape<'a>, &'a Shape<'a>),
    /// Written under a condition.
    Perhaps(&'a Shape<'a>),
    /// Some record that meets this schema, and whether the schema may refuse a field.
    Meeting(&'a Shape<'a>, bool),
    /// What this schema adds to a record.
    Schema(&'a Shape<'a>),
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub braces: &'a Braces<'a>,
    pub scope: &'a Scope<'a>,
    pub is_schema: bool,
    pub is_sure: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Flat<'a> {
    pub layers: &'a [Layer<'a>],
    pub maps: &'a [&'a Lazy<'a>],
    /// The schemas that were applied to it.
    pub schemas: &'a [&'a Shape<'a>],
    /// Whether it has layers that are not known.
    pub is_partial: bool,
    pub has_with: bool,
    pub has_computed: bool,
    /// Whether, as a schema, a known layer lets it take fields that it does not name.
    pub is_open: bool,
    /// The numbers of the layers that have patterns.
    patterned: &'a [u32],
    size: usize,
}

#[derive(Default)]
struct Draft<'a> {
    layers: Vec<Layer<'a>>,
    maps: Vec<&'a Lazy<'a>>,
    schemas: Vec<&'a Shape<'a>>,
    is_partial: bool,
    has_with: bool,
}

/// A write that may bear on a field.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub write: &'a Write<'a>,
    pub scope: &'a Scope<'a>,
    pub is_sure: bool,
    pub is_schema: bool,
}

/// Each field of a record with many, as the numbers of its layer and of its place there.
pub type Index<'a> = FxHashMap<Name<'a>, Vec<(u32, u32)>>;

pub type Writes<'a> = SmallVec<[Found<'a>; 4]>;

/// Tells which way an `if` item goes, given the slot of its condition.
pub type Decide<'d, 'a> = &'d dyn Fn(&'a Scope<'a>, u32) -> Option<bool>;

impl<'a> Checker<'_, 'a> {
    pub(super) fn shape(&self, source: Source<'a>, is_final: bool) -> &'a Shape<'a> {
        let applied = match source {
            Source::Meeting(schema, true) | Source::Schema(schema) => Some(schema),
            Source::Merge(parts) => parts.iter().find_map(|part| part.applied),
            Source::With(base, changes) => base.applied.or(changes.applied),
            _ => None,
        };
        self.alloc(Shape { source, is_final, is_input: false, applied, flat: OnceCell::new() })
    }

    pub(super) fn as_inputs(&self, shape: &'a Shape<'a>, is_final: bool) -> &'a Shape<'a> {
        self.alloc(Shape { is_final, is_input: true, flat: OnceCell::new(), ..*shape })
    }

    /// What a value of this type brings to a merge.
    pub(super) fn shape_of(&self, known: Type<'a>) -> &'a Shape<'a> {
        match known {
            Type::Record(shape) => shape,
            Type::Branches(sides) => {
                let side = |side: &Type<'a>| self.shape_of(*side);
                let sides: Vec<_> = sides.types.iter().map(side).collect();
                let is_final = sides.iter().all(|side| side.is_final);
                let both = self.shape(Source::Merge(self.keep(&sides)), is_final);
                self.shape(Source::Perhaps(both), is_final)
            }
            _ => self.shape(Source::Unknown, false),
        }
    }

    pub(super) fn flat(&self, shape: &'a Shape<'a>) -> &'a Flat<'a> {
        shape.flat.get_or_init(|| {
            let mut draft = Draft::default();
            self.flatten(shape, shape, (false, true), &mut draft);
            let Draft { layers, maps, schemas, is_partial, has_with } = draft;
            let has_patterns = |(_, layer): &(u32, &Layer)| !layer.braces.patterns.is_empty();
            let patterned: Vec<_> = (0..).zip(&layers).filter(has_patterns).map(|x| x.0).collect();
            let has_computed = layers.iter().any(|layer| !layer.braces.computed.is_empty());
            Flat {
                is_open: has_computed
                    || !maps.is_empty()
                    || !patterned.is_empty()
                    || layers.iter().any(|layer| !layer.braces.open.is_empty()),
                size: layers.iter().map(|layer| 1 + layer.braces.fields.len()).sum(),
                layers: self.keep(&layers),
                maps: self.keep(&maps),
                schemas: self.keep(&schemas),
                patterned: self.keep(&patterned),
                is_partial,
                has_with,
                has_computed,
            }
        })
    }

    fn flatten(
        &self,
        part: &'a Shape<'a>,
        whole: &'a Shape<'a>,
        (is_schema, is_sure): (bool, bool),
        out: &mut Draft<'a>,
    ) {
        let mut add = |part, flags| with_stack(|| self.flatten(part, whole, flags, out));
        match part.source {
            _ if !self.afford(1) => out.is_partial = true,
            Source::Unknown => out.is_partial = true,
            Source::Braces(braces, outer) => {
                let scope = match braces.is_path {
                    true => outer,
                    false => {
                        self.scope(Some(outer), Owner::Record(braces, whole), &[], braces.slots)
                    }
                };
                out.layers.push(Layer { braces, scope, is_schema, is_sure });
            }
            Source::Map(element) if is_sure => out.maps.push(element),
            Source::Map(_) => out.is_partial = true,
            Source::Merge(parts) => parts.iter().for_each(|part| add(part, (is_schema, is_sure))),
            Source::With(base, changes) => {
                add(base, (is_schema, is_sure));
                add(changes, (is_schema, is_sure));
                out.has_with = true;
            }
            Source::Perhaps(inner) => add(inner, (is_schema, false)),
            Source::Schema(schema) => {
                add(schema, (true, is_sure));
                out.schemas.extend(Some(schema).filter(|_| is_sure));
            }
            Source::Meeting(schema, may_refuse) => {
                add(schema, (true, is_sure));
                out.schemas.extend(Some(schema).filter(|_| is_sure && may_refuse));
                out.is_partial = true;
            }
        }
    }

    /// Each layer that names a field, with the field's place in it.
    fn places(&self, flat: &'a Flat<'a>, name: Name<'a>) -> SmallVec<[(u32, u32); 4]> {
        let all = || {
            (0..).zip(flat.layers).flat_map(|(number, layer)| {
                (0..).zip(layer.braces.fields).map(move |(at, field)| (field.name, (number, at)))
            })
        };
        if flat.size <= SMALL_RECORD {
            return all().filter(|(other, _)| *other == name).map(|(_, place)| place).collect();
        }
        if let [layer] = flat.layers {
            return self
                .machine
                .index_of(layer.braces)
                .get(name)
                .map(|at| (0, at))
                .into_iter()
                .collect();
        }
        let mut indexes = self.indexes.borrow_mut();
        let index = indexes.entry(id(flat)).or_insert_with(|| {
            let mut index = Index::default();
            all().for_each(|(name, place)| index.entry(name).or_default().push(place));
            index
        });
        index.get(&name).map(|places| places[..].into()).unwrap_or_default()
    }

    pub(super) fn names(&self, shape: &'a Shape<'a>, name: Name<'a>) -> bool {
        !self.places(self.flat(shape), name).is_empty()
    }

    pub(super) fn field_names(&self, shape: &'a Shape<'a>) -> Vec<Name<'a>> {
        let fields = self.flat(shape).layers.iter().flat_map(|layer| layer.braces.fields);
        fields.map(|field| field.name).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// The fields that a name may be a slip for. None, once too many names have been compared.
    pub(super) fn candidates(&self, shape: &'a Shape<'a>) -> Vec<Name<'a>> {
        let left = self.comparisons_left.get().saturating_sub(self.flat(shape).size);
        self.comparisons_left.set(left);
        if left == 0 { Vec::new() } else { self.field_names(shape) }
    }

    /// With no name, the writes that bear on every field.
    pub(super) fn writes(
        &self,
        shape: &'a Shape<'a>,
        name: Option<Name<'a>>,
        decide: Decide<'_, 'a>,
    ) -> Writes<'a> {
        let flat = self.flat(shape);
        let places = name.map(|name| self.places(flat, name)).unwrap_or_default();
        let braces = |number: u32| flat.layers[number as usize].braces;
        let mut sources: SmallVec<[(u32, Steps); 4]> = SmallVec::new();
        sources.extend(
            places.iter().map(|&(at, field)| (at, braces(at).fields[field as usize].steps)),
        );
        sources.extend(flat.patterned.iter().map(|&at| (at, braces(at).patterns)));
        // A field's own steps hold the patterns of its braces already.
        sources.sort_by_key(|(number, _)| *number);
        sources.dedup_by_key(|(number, _)| *number);
        self.afford(sources.len());

        let mut writes = Writes::new();
        for (number, steps) in sources {
            self.gather(steps, flat.layers[number as usize], decide, &mut writes);
        }
        writes
    }

    pub(super) fn gather(
        &self,
        steps: Steps<'a>,
        layer: Layer<'a>,
        decide: Decide<'_, 'a>,
        out: &mut Writes<'a>,
    ) {
        let Layer { scope, is_schema, is_sure, .. } = layer;
        let unsure = Layer { is_sure: false, ..layer };
        for step in steps {
            match *step {
                Step::Write(write) => {
                    let scope = self.scope_of_value(write, scope);
                    out.push(Found { write, scope, is_sure, is_schema });
                }
                Step::If(control, sides) => with_stack(|| match decide(scope, control.slot) {
                    Some(holds) => self.gather(sides[usize::from(!holds)], layer, decide, out),
                    None => sides.iter().for_each(|side| self.gather(side, unsure, decide, out)),
                }),
                Step::For(control, body) => {
                    let turn = Layer { scope: self.turn_of_item(control, scope), ..unsure };
                    with_stack(|| self.gather(body, turn, decide, out));
                }
                Step::Rule(_) | Step::Open => {}
            }
        }
    }
}
