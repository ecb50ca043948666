//! A schema refuses the fields that it does not name.

use super::layout::{Layout, any_write, creates};
use super::writes::{Found, Met, Writes};
use super::{Instance, Record, Source};
use crate::lang::diagnostic::words;
use crate::lang::eval::blame::is_data;
use crate::lang::eval::{Fault, Machine};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::Mode;
use crate::lang::source::Role;

impl<'a> Layout<'a> {
    /// The names that some of these schemas have, under whatever conditions.
    pub(in crate::lang::eval) fn names_in(&self, schemas: u64) -> impl Iterator<Item = Name<'a>> {
        let layers = self.layers.iter().filter(move |layer| layer.schemas & schemas != 0);
        layers.flat_map(|layer| layer.braces.fields).map(|field| field.name)
    }

    pub(in crate::lang::eval) fn is_late(&self, schemas: u64) -> bool {
        self.layers
            .iter()
            .filter(|layer| layer.schemas & schemas != 0)
            .any(|layer| layer.flags.is_late)
    }

    pub(super) fn has_unnamed_fields(&self) -> bool {
        self.unnamed_fields().next().is_some()
    }

    /// The written fields that a schema has no name for at all, each with that schema's bit.
    fn unnamed_fields(&self) -> impl Iterator<Item = (u32, u64)> {
        self.suspects.iter().filter_map(|id| {
            let field = &self.fields[*id as usize];
            let named = field.sources.iter().filter(|source| any_write(source.steps, &creates));
            let refusing = named.fold(self.closed, |bits, source| {
                bits & !self.layers[source.layer as usize].schemas
            });
            (field.is_written && refusing != 0).then_some((*id, refusing & refusing.wrapping_neg()))
        })
    }
}

impl<'a> Machine<'a> {
    /// The error of an unknown field that was meant to be this one. The default must not stand in
    /// for it, or rules would fail for the same mistake.
    pub(super) fn misspelling_of(&self, instance: &'a Instance<'a>, id: u32) -> Option<Fault> {
        let layout = instance.layout;
        if !self.afford_hint(layout.suspects.len()) {
            return None;
        }
        layout.unnamed_fields().find_map(|(unnamed, schema)| {
            let written = instance.name(unnamed).as_str();
            // Most are not even near, and need not be compared with the schema's other names.
            words::nearest(written, [instance.name(id).as_str()])?;
            let names = layout.names_in(schema).map(Name::as_str);
            let meant =
                self.afford_hint(layout.fields.len()).then(|| words::nearest(written, names))??;
            let is_this = meant == instance.name(id).as_str()
                && !(self.settings.lenient && layout.is_late(schema));
            let schema = if is_this { self.refusing(instance, unnamed, &mut true) } else { 0 };
            (schema != 0).then(|| self.fault(self.unknown_field(instance, unnamed, schema)))
        })
    }

    /// Called whenever a record is read from outside its own braces. Its unknown fields are
    /// reported now, and if it has a schema it is checked whole at the end.
    #[inline]
    pub fn note_read(&self, record: &'a Record<'a>) {
        if !matches!(record.source, Source::Table(_))
            && let Ok(instance) = self.instance(record)
            && !instance.is_noted.get()
        {
            self.unknown_fields(instance);
            instance.is_noted.set(instance.refused.get().is_some());
            if instance.has_schema() {
                self.deferred.borrow_mut().read.push(instance);
            }
        }
    }

    /// Reports the unknown fields, and gives those that are errors.
    #[inline]
    pub(in crate::lang) fn unknown_fields(&self, instance: &'a Instance<'a>) -> &'a [u32] {
        instance.refused.get().unwrap_or_else(|| self.find_unknown_fields(instance))
    }

    fn find_unknown_fields(&self, instance: &'a Instance<'a>) -> &'a [u32] {
        // The conditions below may read this record from outside again.
        instance.refused.set(Some(&[]));
        let mut is_final = self.has_all_names(instance);
        let layout = instance.layout;
        let mut refused = Vec::new();
        for id in layout.suspects.iter().copied().chain(instance.ids().skip(layout.fields.len())) {
            let schema = self.refusing(instance, id, &mut is_final);
            if schema != 0
                && let Err(fault) =
                    self.refuse(self.unknown_field(instance, id, schema), layout.is_late(schema))
            {
                self.report(fault);
                refused.push(id);
            }
        }
        let refused = &*self.arena.alloc_slice_copy(&refused);
        instance.refused.set(is_final.then_some(refused));
        refused
    }

    /// A field that only a schema adds is no mistake to another schema, but for these cases.
    fn is_misplaced(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        adding: &Found<'a>,
        other: u64,
    ) -> bool {
        let layout = instance.layout;
        let Some(layer) = layout.layers.iter().find(|layer| layer.schemas & other != 0) else {
            return false;
        };
        if !layer.braces.site.is_stdlib() {
            return adding.site.is_stdlib()
                && is_data(layer.braces)
                && self.colon_for_equals_around(instance.record.place.get()).is_some();
        }
        let is_slip = || {
            layout
                .names_in(other)
                .any(|name| words::is_slip(instance.name(id).as_str(), name.as_str()))
        };
        let is_about_this_block = layout.layers[adding.layer as usize].braces.is_path
            || adding.site.role() == Role::Policy;
        // What only the node reads is sent as it is, defaults included.
        let is_sent = layer.flags.is_late && adding.write.mode != Mode::Contract;
        !adding.site.is_stdlib() && (is_about_this_block || is_sent || is_slip())
    }

    /// The bit of the first schema that refuses a field, or 0.
    fn refusing(&self, instance: &'a Instance<'a>, id: u32, is_final: &mut bool) -> u64 {
        let layout = instance.layout;
        let mut writes = Writes::default();
        self.gather(instance, id, &mut writes);
        let naming = writes.found.iter().filter(|found| creates(found.write));
        let mut refusing = naming
            .clone()
            .fold(layout.closed, |bits, found| bits & !layout.layers[found.layer as usize].schemas);
        if refusing != 0
            && naming.clone().all(|found| instance.flags(found.layer).is_schema)
            && !writes.is_provisional
        {
            let bits = (0..64).map(|bit| 1 << bit).filter(|bit| refusing & bit != 0);
            refusing = bits
                .filter(|bit| naming.clone().any(|it| self.is_misplaced(instance, id, it, *bit)))
                .sum();
        }
        for (layer, plan) in (0..).zip(layout.layers) {
            if plan.schemas & refusing == 0 {
                continue;
            }
            for steps in [plan.braces.open, plan.braces.patterns] {
                self.walk_layer(instance, layer, steps, &mut |met| {
                    writes.is_provisional |= matches!(met, Met::Busy(..));
                    refusing &= !plan.schemas;
                });
            }
        }
        *is_final &= !writes.is_provisional;
        let is_sure = !writes.is_provisional && writes.lost.is_none() && instance.unknown.is_none();
        match refusing != 0 && is_sure && self.remains(instance, id, &mut writes) == Ok(true) {
            true => refusing & refusing.wrapping_neg(),
            false => 0,
        }
    }
}
