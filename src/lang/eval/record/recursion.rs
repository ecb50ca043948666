//! Finds a record that holds a changed copy of itself, as `{} with { a = self }` does.
//!
//! Each copy is a new record, so no cell is ever met twice, and the copies may well end, as in
//! `next = if n > 0 then self with { n = n - 1 } else null`. So this is asked only of a record
//! that has already grown too large or too deep.

use rustc_hash::FxHashSet;

use super::{Place, Record};
use crate::lang::eval::{Fault, Machine};

const FEWEST_COPIES: usize = 2;

impl<'a> Machine<'a> {
    /// The error for a record that nests too deep, if copies of itself are the reason.
    pub(in crate::lang::eval) fn nested_in_copies(&self, record: &'a Record<'a>) -> Option<Fault> {
        // Data under a schema that refers to itself shares only that schema.
        let has_data = self.instance(record).ok()?.layers().any(|layer| !layer.flags.is_schema);
        self.copies_around(record, !has_data)
    }

    /// Halts if several of the records around this one share braces with it.
    pub(super) fn copies_around(
        &self,
        record: &'a Record<'a>,
        counts_schemas: bool,
    ) -> Option<Fault> {
        let own =
            record.known_instance()?.layers().filter(|it| counts_schemas || !it.flags.is_schema);
        let own: FxHashSet<_> = own.map(|layer| layer.identity()).collect();
        let is_in_a_copy = |place: &Place<'a>| {
            let Place::Field(outer, _) = place else { return false };
            outer.known_instance().is_some_and(|outer| {
                self.charge(outer.layout.layers.len());
                outer.layers().any(|layer| own.contains(&layer.identity()))
            })
        };
        let places: Vec<Place> = record.place.get().outwards().filter(is_in_a_copy).collect();
        places.last().filter(|_| places.len() >= FEWEST_COPIES).map(|it| self.endless_copies(*it))
    }
}
