//! Finds a record that holds a changed copy of itself, as `{} with { a = self }` does.
//!
//! Each copy is a new record, so no cell is ever met twice, and the copies may well end, as in
//! `next = if n > 0 then self with { n = n - 1 } else null`. So this is asked only of a record
//! that has already grown too large or too deep.

use super::layers::{Flattened, Layer};
use super::{Instance, Place, Record};
use crate::eval::{Fault, Machine, Outcome};

/// Layers and `with`s together.
const LARGE_RECORD: usize = 512;
/// A large record is a runaway if it lies inside so many copies, and is so many times their size.
const FEWEST_COPIES: usize = 3;
const LEAST_GROWTH: usize = 8;

fn size(instance: &Instance) -> usize {
    instance.layout.layers.len() + instance.layout.withs.len()
}

impl<'a> Machine<'a> {
    /// The records around a place that share braces with these layers, innermost first. Each comes
    /// with the place in it that leads down.
    fn copies_around(
        &self,
        place: Place<'a>,
        layers: &[Layer<'a>],
    ) -> Vec<(&'a Instance<'a>, Place<'a>)> {
        let copy = |place: Place<'a>| {
            let Place::Field(outer, _) = place else { return None };
            let outer = outer.known_instance()?;
            self.charge(layers.len() + size(outer));
            // Data under a schema that refers to itself shares only that schema.
            let has_grown = layers.len() > outer.layout.layers.len();
            let own = outer.layers().filter(|layer| has_grown || !layer.flags.is_schema);
            let own: rustc_hash::FxHashSet<_> = own.map(|layer| layer.identity()).collect();
            layers.iter().any(|layer| own.contains(&layer.identity())).then_some((outer, place))
        };
        place.outwards().filter_map(copy).collect()
    }

    pub(super) fn refuse_endless_growth(
        &self,
        record: &'a Record<'a>,
        flat: &Flattened<'a>,
    ) -> Outcome<()> {
        let own_size = flat.layers.len() + flat.withs.len();
        if own_size < LARGE_RECORD {
            return Ok(());
        }
        match self.copies_around(record.place.get(), &flat.layers)[..] {
            ref copies @ [.., (outermost, place)]
                if copies.len() >= FEWEST_COPIES && own_size > LEAST_GROWTH * size(outermost) =>
            {
                Err(self.endless_copies(place))
            }
            _ => Ok(()),
        }
    }

    /// The error for a record that nests too deep, if copies of itself are the reason.
    pub(in crate::eval) fn nested_in_copies(&self, record: &'a Record<'a>) -> Option<Fault> {
        let mut flat = Flattened::default();
        self.flatten(record, &mut flat).ok()?;
        let copies = self.copies_around(record.place.get(), &flat.layers);
        copies
            .last()
            .filter(|_| copies.len() >= FEWEST_COPIES)
            .map(|(_, place)| self.endless_copies(*place))
    }
}
