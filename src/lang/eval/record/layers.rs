//! Flattens a record into layers: the schemas in the order applied, then the value's own braces.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Part, Place, Record, Source, Table};
use crate::lang::eval::{Env, Fault, Machine, Outcome, State};
use crate::lang::resolve::ir::{Braces, Mode};
use crate::lang::resolve::synthetic;
use crate::lang::source::Site;

/// How a part joins a record. Each flag holds for all the braces inside the part.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    /// It comes from a contract.
    pub is_schema: bool,
    /// It is a whole record contract, which refuses the fields that it does not name.
    pub is_closed: bool,
    /// It was given with `?=`, so its definitions give way.
    pub is_default: bool,
    /// The host would take the value, so a lenient run only warns.
    pub is_late: bool,
    /// A pattern gave it, so it says little about where the record is written.
    pub is_from_pattern: bool,
}

impl Flags {
    /// The flags that a layer keeps, as one number.
    pub fn bits(self) -> usize {
        let flags = [self.is_schema, self.is_default, self.is_late, self.is_from_pattern];
        flags.into_iter().fold(0, |bits, flag| bits << 1 | usize::from(flag))
    }
}

#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub braces: &'a Braces<'a>,
    pub env: Env<'a>,
    pub flags: Flags,
    /// The same braces are among the schemas, and count there.
    pub is_repeat: bool,
    /// One bit for each closed schema that the braces are part of.
    pub schemas: u64,
    /// The innermost `with` that has the braces on its right.
    pub right_of: Option<u32>,
    pub if_fault: Option<Fault>,
}

/// Layers `left..right` are the left side of a `with`, and `right..end` its right side.
#[derive(Clone, Copy)]
pub struct With {
    pub left: u32,
    pub right: u32,
    pub end: u32,
    /// The `with` that has this one on its right.
    pub outer: Option<u32>,
    /// How many `with`s a walk outwards meets, this one included.
    pub nesting: u32,
    is_in_schema: bool,
}

#[derive(Default)]
pub struct Flattened<'a> {
    pub layers: SmallVec<[Layer<'a>; 8]>,
    pub withs: Vec<With>,
    pub unknown: Option<Fault>,
    values: SmallVec<[Layer<'a>; 8]>,
    /// The record around the one being flattened, and the steps that flattening has taken so far.
    outer: Option<&'a Record<'a>>,
    steps: usize,
    closed: SmallVec<[&'a Record<'a>; 4]>,
    /// The latest place of each evaluation of braces, kept only for long lists.
    places: FxHashMap<(Identity, bool), usize>,
    /// Merges that share parts would take exponential time, so `seen` skips repeats past the first few.
    merges: usize,
    seen: FxHashSet<(usize, Flags, u64, Option<u32>)>,
}

/// The same evaluation of the same text.
type Identity = (usize, usize);

const SHORT_LIST: usize = 16;

/// A record that takes so many steps to flatten may be one that holds copies of itself.
const LARGE_RECORD: usize = 4096;
/// The memory of a `with` and its layer. It is counted, since `r with r` doubles their number.
const BYTES_PER_WITH: usize = 400;

#[derive(Clone, Copy, Default)]
struct Context {
    flags: Flags,
    schemas: u64,
    right_of: Option<u32>,
    if_fault: Option<Fault>,
}

impl Layer<'_> {
    pub fn identity(&self) -> Identity {
        (std::ptr::from_ref(self.braces).addr(), std::ptr::from_ref(self.env).addr())
    }
}

/// A `with`, and those that have it on their right.
pub fn enclosing(withs: &[With], innermost: Option<u32>) -> impl Iterator<Item = &With> {
    let get = |index: Option<u32>| index.map(|index| &withs[index as usize]);
    std::iter::successors(get(innermost), move |with| get(with.outer))
}

/// The steps that a walk over [`enclosing`] takes.
pub fn nesting(withs: &[With], innermost: Option<u32>) -> usize {
    innermost.map_or(0, |index| withs[index as usize].nesting as usize)
}

impl<'a> Flattened<'a> {
    fn side(&mut self, is_schema: bool) -> &mut SmallVec<[Layer<'a>; 8]> {
        if is_schema { &mut self.layers } else { &mut self.values }
    }

    fn find(&self, identity: Identity, is_schema: bool) -> Option<usize> {
        let side = if is_schema { &self.layers } else { &self.values };
        let late = || self.places.get(&(identity, is_schema)).copied();
        let early = || side.iter().take(SHORT_LIST).rposition(|layer| layer.identity() == identity);
        if side.len() > SHORT_LIST { late().or_else(early) } else { early() }
    }

    /// Braces count once, unless they come again to override themselves.
    fn add(&mut self, braces: &'a Braces<'a>, env: Env<'a>, context: Context) {
        let Context { flags, schemas, right_of, if_fault } = context;
        let layer = Layer { braces, env, flags, is_repeat: false, schemas, right_of, if_fault };
        let is_overridden = |place: &usize| {
            enclosing(&self.withs, right_of)
                .any(|with| (with.left..with.right).contains(&(*place as u32)))
        };
        if let Some(place) =
            self.find(layer.identity(), flags.is_schema).filter(|place| !is_overridden(place))
        {
            let first = &mut self.side(flags.is_schema)[place];
            first.schemas |= schemas;
            first.flags.is_default &= flags.is_default;
            first.flags.is_late &= flags.is_late;
            first.if_fault = first.if_fault.and(if_fault);
            return;
        }
        let place = self.side(flags.is_schema).len();
        self.side(flags.is_schema).push(layer);
        if place >= SHORT_LIST {
            self.places.insert((layer.identity(), flags.is_schema), place);
        }
    }

    fn has_seen(&mut self, merge: &Record, context: Context) -> bool {
        self.merges += 1;
        let key =
            (std::ptr::from_ref(merge).addr(), context.flags, context.schemas, context.right_of);
        self.merges > SHORT_LIST && context.if_fault.is_none() && !self.seen.insert(key)
    }

    fn finish(&mut self) {
        let offset = self.layers.len() as u32;
        for with in self.withs.iter_mut().filter(|with| !with.is_in_schema) {
            (with.left, with.right, with.end) =
                (with.left + offset, with.right + offset, with.end + offset);
        }
        for index in 0..self.values.len() {
            let layer = self.values[index];
            self.values[index].is_repeat =
                layer.right_of.is_none() && self.find(layer.identity(), true).is_some();
        }
        self.layers.extend_from_slice(&self.values);
    }
}

impl<'a> Machine<'a> {
    pub(super) fn flatten(&self, record: &'a Record<'a>, out: &mut Flattened<'a>) -> Outcome<()> {
        out.outer = record.place.get().outwards().find_map(|place| match place {
            Place::Field(outer, _) => Some(outer),
            _ => None,
        });
        self.flatten_into(record, Context::default(), out)?;
        out.finish();
        self.release(out.withs.len() * BYTES_PER_WITH);
        Ok(())
    }

    fn flatten_into(
        &self,
        record: &'a Record<'a>,
        context: Context,
        out: &mut Flattened<'a>,
    ) -> Outcome<()> {
        let nesting = nesting(&out.withs, context.right_of);
        self.spend(nesting, Site::NONE)?;
        record.is_merged.update(|is_merged| is_merged || out.steps > 0);
        let was_large = out.steps >= LARGE_RECORD;
        out.steps += 1 + nesting;
        if !was_large
            && out.steps >= LARGE_RECORD
            && let Some(outer) = out.outer
        {
            self.copies_around(outer, true).map_or(Ok(()), Err)?;
        }
        match record.source {
            Source::Braces(braces, env) => out.add(braces, env, context),
            Source::Table(table) => {
                let (braces, env) = self.table_as_braces(table);
                out.add(braces, env, context);
            }
            Source::Unknown(fault) => out.unknown = Some(self.join(out.unknown, fault)),
            Source::Merge(_) if out.has_seen(record, context) => {}
            Source::Merge(parts) => self.deeper(Site::NONE, || {
                parts.iter().try_for_each(|part| self.flatten_part(part, context, out))
            })?,
            Source::With(base, changes) => self.deeper(Site::NONE, || {
                let is_in_schema = context.flags.is_schema;
                let left = out.side(is_in_schema).len() as u32;
                self.flatten_into(base, context, out)?;
                let (right, index) = (out.side(is_in_schema).len() as u32, out.withs.len());
                self.hold(BYTES_PER_WITH);
                out.withs.push(With {
                    left,
                    right,
                    end: right,
                    outer: context.right_of,
                    nesting: nesting as u32 + 1,
                    is_in_schema,
                });
                self.flatten_into(
                    changes,
                    Context { right_of: Some(index as u32), ..context },
                    out,
                )?;
                out.withs[index].end = out.side(is_in_schema).len() as u32;
                Ok(())
            })?,
        }
        Ok(())
    }

    fn flatten_part(
        &self,
        part: &Part<'a>,
        outer: Context,
        out: &mut Flattened<'a>,
    ) -> Outcome<()> {
        let mut context = Context { if_fault: outer.if_fault.or(part.if_fault), ..outer };
        if part.flags.is_schema && !outer.flags.is_schema {
            // What a contract says stands outside the value, where neither `with` nor `?=` reaches it.
            context = Context { if_fault: context.if_fault, ..Context::default() };
        }
        if part.flags.is_closed {
            let is_same = |other: &&Record<'a>| std::ptr::eq(*other, part.record);
            let number = out.closed.iter().take(64).position(is_same).unwrap_or_else(|| {
                out.closed.push(part.record);
                out.closed.len() - 1
            });
            context.schemas |= 1 << number.min(63);
        }
        context.flags.is_schema |= part.flags.is_schema;
        context.flags.is_default |= part.flags.is_default;
        context.flags.is_late |= part.flags.is_late;
        context.flags.is_from_pattern |= part.flags.is_from_pattern;
        self.flatten_into(part.record, context, out)
    }

    fn table_as_braces(&self, table: &'a Table<'a>) -> (&'a Braces<'a>, Env<'a>) {
        let converted = table.as_braces.get().unwrap_or_else(|| {
            let fields = table.members.iter().enumerate().map(|(index, member)| {
                (member.name, member.site, synthetic::outer_slot(self.arena, index, member.site))
            });
            let slots =
                self.thunks(table.members.iter().map(|member| State::sharing(&member.value)));
            (
                synthetic::record(self.arena, Mode::Define, fields, table.site),
                self.frame(self.top, slots),
            )
        });
        table.as_braces.set(Some(converted));
        converted
    }

    /// Whether these braces are among a record's layers, which makes them a mark that survives merging.
    pub(in crate::lang) fn has_layer(
        &self,
        record: &'a Record<'a>,
        mark: &'a Record<'a>,
    ) -> Outcome<bool> {
        let Source::Braces(braces, _) = mark.source else { return Ok(false) };
        Ok(self
            .instance(record)?
            .layout
            .layers
            .iter()
            .any(|layer| std::ptr::eq(layer.braces, braces)))
    }
}
