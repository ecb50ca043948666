//! Records.
//!
//! Merging only notes what was merged. When a field is first needed, the record is flattened into
//! layers, one for each pair of braces. The [`layout`] of that combination is worked out once and
//! shared; the record's [`Instance`] has just a frame for each layer and a cell for each field.

mod closed;
mod declarations;
mod field;
mod instance;
mod layers;
mod layout;
mod new_fields;
mod overrides;
mod recursion;
mod rules;
mod sharing;
mod writes;

use std::cell::Cell;

pub use field::{Fate, Overriding, Touch};
pub use instance::{Instance, Progress};
pub use layers::Flags;
pub use layout::{Layouts, NameIndex, any_write};
pub use rules::Message;
pub use writes::Found;

use super::{Data, Env, Fault, Machine, Outcome, State, Thunk, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::Braces;
use crate::lang::source::Site;

pub struct Record<'a> {
    source: Source<'a>,
    instance: Cell<Option<&'a Instance<'a>>>,
    /// The first place that the record was put in, which is what errors call it.
    pub place: Cell<Place<'a>>,
    /// Whether it is a part of another record that has been used, which makes it a template.
    pub(super) is_merged: Cell<bool>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Braces(&'a Braces<'a>, Env<'a>),
    /// Made by Rust. It needs no layout until it is merged.
    Table(&'a Table<'a>),
    Merge(&'a [Part<'a>]),
    With(&'a Record<'a>, &'a Record<'a>),
    /// What an error kept from being computed. It might have had any field.
    Unknown(Fault),
}

struct Table<'a> {
    members: &'a [Member<'a>],
    site: Site,
    as_braces: Cell<Option<(&'a Braces<'a>, Env<'a>)>>,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub record: &'a Record<'a>,
    pub flags: Flags,
    /// The error of a condition that the part stands under.
    pub if_fault: Option<Fault>,
}

impl<'a> From<&'a Record<'a>> for Part<'a> {
    fn from(record: &'a Record<'a>) -> Part<'a> {
        Part { record, flags: Flags::default(), if_fault: None }
    }
}

pub struct Member<'a> {
    pub name: Name<'a>,
    /// Where the name is written.
    pub site: Site,
    pub value: Thunk<'a>,
}

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Nowhere,
    Root,
    Field(&'a Record<'a>, Name<'a>),
    /// A field's name, as opposed to its value.
    Key(&'a Record<'a>, Name<'a>),
    Element(&'a Place<'a>, u32),
    Variable(Name<'a>, Site),
    /// With the site of the call.
    Parameter(Name<'a>, Site),
    Result(Site),
}

/// Up to this many members, a table is searched in order.
const SMALL_TABLE: usize = 24;

impl<'a> Record<'a> {
    pub fn known_instance(&self) -> Option<&'a Instance<'a>> {
        self.instance.get()
    }

    /// A field that has been computed, of a record whose reads need no more noting.
    #[inline(always)]
    pub fn ready_field(&self, name: Name<'a>) -> Option<Value<'a>> {
        let instance = self.instance.get().filter(|instance| instance.is_noted.get())?;
        instance.known_value(instance.layout.index.get(name)?)
    }

    fn as_small_table(&self) -> Option<&'a [Member<'a>]> {
        let Source::Table(table) = self.source else { return None };
        Some(table.members).filter(|members| members.len() <= SMALL_TABLE)
    }

    /// Whether it is what a dotted path stands for.
    pub fn is_path(&self) -> bool {
        matches!(self.source, Source::Braces(Braces { is_path: true, .. }, _))
    }

    /// Whether the record is the direct result of applying this schema.
    pub fn has_schema(&self, schema: &Part<'a>) -> bool {
        let is_same = |part: &Part<'a>| {
            std::ptr::eq(part.record, schema.record) && part.flags == schema.flags
        };
        matches!(self.source, Source::Merge(parts) if parts.iter().any(is_same))
    }
}

impl<'a> Value<'a> {
    /// Gives a record its place, if it has none.
    #[inline]
    pub fn settle(self, place: Place<'a>) {
        if let Data::Record(record) = self.data
            && matches!(record.place.get(), Place::Nowhere | Place::Result(_))
        {
            record.place.set(place);
        }
    }
}

impl<'a> Machine<'a> {
    fn record(&self, source: Source<'a>) -> &'a Record<'a> {
        self.arena.alloc(Record {
            source,
            instance: Cell::new(None),
            place: Cell::new(Place::Nowhere),
            is_merged: Cell::new(false),
        })
    }

    pub fn braces(&self, braces: &'a Braces<'a>, env: Env<'a>) -> &'a Record<'a> {
        self.record(Source::Braces(braces, env))
    }

    /// The names must differ.
    pub fn table(
        &self,
        members: impl IntoIterator<Item = (Name<'a>, Site, State<'a>), IntoIter: ExactSizeIterator>,
        site: Site,
    ) -> Value<'a> {
        let members = members.into_iter().map(|(name, site, state)| Member {
            name,
            site,
            value: Cell::new(state),
        });
        Data::Record(self.table_of(self.arena.alloc_slice_fill_iter(members), site)).at(site)
    }

    fn table_of(&self, members: &'a [Member<'a>], site: Site) -> &'a Record<'a> {
        self.charge(members.len());
        self.record(Source::Table(self.arena.alloc(Table {
            members,
            site,
            as_braces: Cell::new(None),
        })))
    }

    pub fn merge(&self, records: &[&'a Record<'a>]) -> &'a Record<'a> {
        self.record(Source::Merge(
            self.arena.alloc_slice_fill_iter(records.iter().map(|record| Part::from(*record))),
        ))
    }

    pub(super) fn merge_parts(&self, parts: &[Part<'a>]) -> &'a Record<'a> {
        match parts {
            [Part { record, flags, if_fault: None }] if *flags == Flags::default() => record,
            _ => self.record(Source::Merge(self.arena.alloc_slice_copy(parts))),
        }
    }

    pub fn with(&self, base: &'a Record<'a>, changes: &'a Record<'a>) -> &'a Record<'a> {
        self.record(Source::With(base, changes))
    }

    /// Stands in for a record that has an error, so that what it merges with can still be checked.
    pub fn unknown(&self, fault: Fault) -> &'a Record<'a> {
        self.record(Source::Unknown(fault))
    }

    /// `{ *: element }`
    pub(in crate::lang) fn map_of(&self, element: &'a Thunk<'a>) -> &'a Record<'a> {
        self.braces(self.layouts.map, self.frame(self.top, std::slice::from_ref(element)))
    }

    pub fn lookup(&self, record: &'a Record<'a>, name: Name<'a>) -> Outcome<Option<Value<'a>>> {
        self.note_name(name);
        if let Some(members) = record.as_small_table() {
            let member = members.iter().find(|member| member.name == name);
            return member.map(|member| self.force(&member.value)).transpose();
        }
        let instance = self.instance(record)?;
        let value = instance.id_of(name).map_or(Ok(None), |id| self.unnoted_field(instance, id))?;
        instance.names_fault().filter(|_| value.is_none()).map_or(Ok(value), Err)
    }

    /// Whether the record has the field. Its value is not computed.
    pub fn has(&self, record: &'a Record<'a>, name: Name<'a>) -> Outcome<bool> {
        if let Some(members) = record.as_small_table() {
            return Ok(members.iter().any(|member| member.name == name));
        }
        let instance = self.instance(record)?;
        let is_present =
            instance.id_of(name).map_or(Ok(false), |id| self.is_present(instance, id))?;
        instance.names_fault().filter(|_| !is_present).map_or(Ok(is_present), Err)
    }

    pub(in crate::lang) fn count_fields(&self, record: &'a Record<'a>) -> Outcome<usize> {
        match record.instance.get().filter(|instance| instance.has_plain_fields()) {
            Some(instance) => Ok(instance.ids().len()),
            None => Ok(self.members(record)?.len()),
        }
    }

    /// The fields in order. Their values are not computed.
    pub fn members(&self, record: &'a Record<'a>) -> Outcome<&'a [Member<'a>]> {
        let members = match record.source {
            Source::Table(table) => table.members,
            _ => self.list_members(self.instance(record)?)?,
        };
        self.note_names(members.iter().map(|member| member.name));
        Ok(members)
    }
}
