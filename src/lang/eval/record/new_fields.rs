//! Fields that a merge adds where it was meant to change one: `with { job.shpo.count = 3 }`.

use indexmap::IndexMap;

use super::layout::{any_write, creates};
use super::{Instance, Place, Record};
use crate::lang::diagnostic::{Advice, Code, Problem, words};
use crate::lang::eval::{Finding, Machine};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::Write;
use crate::lang::source::Site;

/// How far below a record to look for the place where a field was meant to go.
const DEEPEST_HOME: usize = 4;

impl<'a> Instance<'a> {
    /// The first layer that names a field, under whatever conditions. Inputs do not count.
    fn first_layer(&self, id: u32) -> Option<u32> {
        let names = |write: &Write| creates(write) && !write.is_input;
        let sources = self.layout.fields.get(id as usize).map_or(&[][..], |field| field.sources);
        let named =
            sources.iter().find(|source| any_write(source.steps, &names)).map(|it| it.layer);
        named.into_iter().chain(self.computed_writes(id).first().map(|found| found.layer)).min()
    }

    fn is_overriding(&self, layer: u32) -> bool {
        self.layout.layers[layer as usize].right_of.is_some()
    }
}

impl<'a> Machine<'a> {
    /// The names that a record had before a layer.
    fn earlier_names(&self, instance: &'a Instance<'a>, layer: u32) -> Vec<&'a str> {
        let may_search = self.afford_hint(instance.ids().len());
        let layers = instance.layout.layers;
        let start = layers[layer as usize]
            .right_of
            .map_or(layer, |it| instance.layout.withs[it as usize].right);
        let is_earlier = |id: &u32| instance.first_layer(*id).is_some_and(|first| first < start);
        let ids = instance.ids().filter(|_| may_search).filter(is_earlier);
        let present = ids.filter(|id| self.is_present(instance, *id) == Ok(true));
        present.map(|id| instance.name(id).as_str()).collect()
    }

    /// If a field is missing because a name above it is misspelt, the error at that name.
    #[cold]
    pub(in crate::lang::eval) fn misspelt_holder(&self, lacking: Place<'a>) -> Option<Finding> {
        let misspelt = |place: Place<'a>| {
            let Place::Field(record, name) = place else { return None };
            let instance = record.known_instance()?;
            let id = instance.id_of(name)?;
            let layer = instance.first_layer(id).filter(|it| !instance.flags(*it).is_schema)?;
            let (word, names) = (name.as_str(), self.earlier_names(instance, layer));
            let is_numbered = |other: &&str| {
                word.trim_end_matches(char::is_numeric) == other.trim_end_matches(char::is_numeric)
            };
            let slip = names.iter().copied().find(|other| words::is_slip(word, other));
            let near = words::nearest(word, names.into_iter().filter(|it| !is_numbered(it)));
            let meant = slip.or(near.filter(|_| instance.is_overriding(layer)))?;
            let site = Some(instance.key_site(id)).filter(|site| self.is_in_program(*site))?;
            Some((place, site, words::meant(word, meant)))
        };
        let (place, site, advice) = lacking.outwards().skip(1).filter_map(misspelt).last()?;
        let message = format!("`{}` is new here, so `{}` is missing", place.path(), lacking.path());
        let problem =
            Problem::new(Code::MissingField, message).at(self.span(site), "this adds a field");
        Some(problem.help(advice).into())
    }

    fn is_in_program(&self, site: Site) -> bool {
        let file = self.user_span(site).map(|span| self.sources.file(span.file));
        file.is_some_and(|file| !file.is_typed && !self.settings.host.format.is_of(&file.path))
    }

    /// Warns of what the right side of a `with` adds: a near miss of a name on the left or, if all
    /// the output has been computed, a field that nothing has read.
    pub(in crate::lang::eval) fn check_overlays(
        &self,
        overlays: &[&'a Instance<'a>],
        is_output_whole: bool,
    ) {
        let mut added: IndexMap<Site, (&'a Instance<'a>, u32, u32)> = IndexMap::new();
        for instance in overlays {
            for id in instance.ids().filter(|id| instance.is_written(*id)) {
                if let Some(layer) = instance.first_layer(id)
                    && instance.is_overriding(layer)
                    && !instance.refused.get().is_some_and(|refused| refused.contains(&id))
                {
                    added.entry(instance.key_site(id)).or_insert((instance, id, layer));
                }
            }
        }
        for (site, (instance, id, layer)) in added {
            if !self.is_in_program(site) || self.is_present(instance, id) != Ok(true) {
                continue;
            }
            let (name, names) = (instance.name(id), self.earlier_names(instance, layer));
            let path = || Place::Field(instance.record, name).path();
            let problem = match names.iter().find(|other| words::is_slip(name.as_str(), other)) {
                Some(meant) => {
                    let message = format!(
                        "this adds `{}`, and leaves `{}` as it is",
                        path(),
                        words::segment(meant)
                    );
                    Problem::new(Code::MisspelledOverride, message)
                        .help(words::meant(name.as_str(), meant))
                }
                None if is_output_whole && self.is_unread(instance, id, overlays) => {
                    let home = || self.home_below(instance.record, name, DEEPEST_HOME);
                    let home =
                        || home().map(|it| Advice::from(format!("did you mean `{}`?", it.path())));
                    let help = words::did_you_mean(name.as_str(), names).or_else(home);
                    let message = format!("this adds `{}`, which nothing reads", path());
                    Problem::new(Code::UnusedOverride, message).maybe_help(help)
                }
                None => continue,
            };
            self.complain(
                problem.at(self.span(site), "the left side of `with` has no such field").warning(),
            );
        }
    }

    /// A field counts as read if a branch that was not taken, or another copy of its record, reads it.
    fn is_unread(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        overlays: &[&'a Instance<'a>],
    ) -> bool {
        let (name, place) = (instance.name(id), instance.record.place.get());
        // Inputs are computed whether or not anything reads them.
        let is_input = matches!(place, Place::Field(_, holder) if holder == self.var);
        let is_named = |is_own| self.findings.borrow().read_names.contains(&(name, is_own));
        let is_computed = |it: &&'a Instance<'a>| {
            it.id_of(name).is_some_and(|other| {
                it.is_computed(other)
                    && self
                        .writes_of(it, other)
                        .iter()
                        .any(|found| found.site == instance.key_site(id))
            })
        };
        let is_named = is_named(true) || !matches!(place, Place::Root) && is_named(false);
        !is_named
            && (is_input
                || !instance.is_computed(id)
                    && self.afford_hint(overlays.len())
                    && !overlays.iter().any(is_computed))
    }

    /// A field of this name further in, among the records that have been computed.
    fn home_below(
        &self,
        record: &'a Record<'a>,
        name: Name<'a>,
        depth: usize,
    ) -> Option<Place<'a>> {
        let instance =
            record.known_instance().filter(|it| depth > 0 && self.afford_hint(it.ids().len()))?;
        let inner = || instance.ids().filter_map(|id| instance.known_value(id)?.as_record());
        let holder =
            inner().find(|it| it.known_instance().is_some_and(|it| it.id_of(name).is_some()));
        holder
            .map(|holder| Place::Field(holder, name))
            .or_else(|| inner().find_map(|it| self.home_below(it, name, depth - 1)))
    }
}
