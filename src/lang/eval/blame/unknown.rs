//! A field that a schema does not name: was it misspelt, or does it belong somewhere else?

use std::collections::BTreeSet;

use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::faults::Finding;
use crate::lang::eval::messages::{self, Meant};
use crate::lang::eval::{Instance, Machine, Place, Record};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{ExprKind, Write};
use crate::lang::source::Site;

impl<'a> Machine<'a> {
    /// `schema` is the bit of the schema that refuses the field.
    #[cold]
    pub(in crate::lang::eval) fn unknown_field(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        schema: u64,
    ) -> Finding {
        let (name, place) = (instance.name(id), instance.record.place.get());
        let may_search = self.afford_hint(instance.layout.fields.len());
        if may_search && let Some(finding) = self.forgotten_key(place, instance.record) {
            return finding;
        }
        let mut layers = instance.layout.layers.iter().filter(|layer| layer.schemas & schema != 0);
        let colon = layers
            .any(|layer| super::is_data(layer.braces))
            .then(|| self.colon_for_equals_around(place));
        if let Some(finding) = colon.flatten().or_else(|| self.missing_dots(instance, id, schema)) {
            return finding;
        }
        let names = instance.layout.names_in(schema).take_while(|_| may_search);
        let names = names.filter_map(|name| self.spelling(instance.record, name));
        let names = Vec::from_iter(indexmap::IndexSet::<_>::from_iter(names));
        let outer = may_search.then(|| self.home_outside(place, name)).flatten();
        let elsewhere = || {
            let by_key = self
                .field_with_json_key(instance, name)
                .and_then(|it| self.spelling(instance.record, it));
            by_key
                .map(Meant::JsonKey)
                .or_else(|| outer.map(|outer| Meant::Outside(self.path(outer))))
                .or_else(|| self.home_inside(instance, schema, name))
        };
        let is_the_hosts = instance
            .layout
            .layers
            .iter()
            .any(|it| it.schemas & schema != 0 && it.braces.site.is_stdlib());
        let foreign = || is_the_hosts.then(|| self.foreign_name(name.as_str(), &names))?;
        let meant = may_search
            .then(|| foreign().or_else(|| Meant::find(name.as_str(), &names, elsewhere)))
            .flatten();
        let write = self.main_write(instance, id).or(self.writes_of(instance, id).first().copied());
        let meant = meant
            .or_else(|| self.home_as_key(instance, schema, write.filter(|_| may_search)?.write));
        let subject =
            if place.path().is_empty() { "this record".to_owned() } else { self.subject(place) };
        let mut problem = messages::unknown_field(&subject, name, &names, meant.as_ref());
        let sibling = |name| Place::Field(instance.record, self.names.intern(name)).path();
        let meant_for = match meant {
            Some(Meant::Misspelt(meant) | Meant::JsonKey(meant)) => {
                // Renamed, it would be a second definition.
                let is_taken = instance
                    .id_of(self.names.intern(meant))
                    .is_some_and(|id| instance.is_written(id));
                problem.fix.take_if(|_| is_taken);
                Some(sibling(meant))
            }
            Some(Meant::Outside(_)) => outer.map(Place::path),
            Some(Meant::Inside(fields)) if !fields[0].1 => {
                Some(format!("{}.{name}", sibling(fields[0].0.as_str())))
            }
            _ => None,
        };
        let site = write
            .map(|found| found.site)
            .filter(|site| !site.is_stdlib())
            .unwrap_or_else(|| self.record_site(instance.record));
        let problem =
            self.locate(problem, site, "unknown field", write.map_or(self.top, |found| found.env));
        let rule = instance
            .layout
            .layers
            .iter()
            .find(|layer| layer.schemas & schema != 0)
            .map_or(Site::NONE, |layer| layer.braces.site);
        Finding {
            meant_for: meant_for
                .filter(|_| instance.is_written(id))
                .or(Some(sibling(name.as_str()))),
            ..self.also_elsewhere(problem, rule, "the schema").into()
        }
    }

    /// `template.data = …` for `template.NAME.data = …`: what stands as a key is a field of the schema.
    pub(super) fn forgotten_key(
        &self,
        place: Place<'a>,
        schema: &'a Record<'a>,
    ) -> Option<Finding> {
        let Place::Field(keyed, key) = place else { return None };
        let is_field =
            self.declarations(schema).ok()?.iter().any(|declared| declared.name == Some(key));
        let is_keyed = || {
            self.afford_hint(keyed.known_instance().map_or(0, |keyed| keyed.layout.fields.len()))
                && self
                    .declarations(keyed)
                    .is_ok_and(|all| all.iter().any(|declared| declared.name.is_none()))
        };
        let outer @ Place::Field(_, name) = keyed.place.get() else { return None };
        let problem = Problem::new(
            Code::UnknownField,
            format!("each block in `{}` needs a name", outer.path()),
        );
        let problem = problem.at(self.span(self.place_site(outer)), "a name must follow this");
        let problem =
            problem.help(format!("write `{name}.NAME.{key}`, or `{name}.NAME = {{ … }}`"));
        (is_field && name != key && is_keyed())
            .then(|| Finding { meant_for: Some(place.path()), ..problem.into() })
    }

    fn field_with_json_key(&self, instance: &'a Instance<'a>, name: Name<'a>) -> Option<Name<'a>> {
        let fields = self.describe(instance.record).ok()?.fields;
        Some(
            fields.iter().find(|field| field.outlets.iter().any(|outlet| outlet.key == name))?.name,
        )
    }

    fn home_outside(&self, place: Place<'a>, name: Name<'a>) -> Option<Place<'a>> {
        place.outwards().find_map(|place| {
            let Place::Field(outer, _) = place else { return None };
            outer.known_instance()?.layout.names_in(u64::MAX).find(|other| *other == name)?;
            Some(Place::Field(outer, name))
        })
    }

    /// `job.shop.web.count` for `job.shop.group.web.count`: the unknown name is a block's key, if the
    /// elements of only one field take what is written under it.
    fn home_as_key(
        &self,
        instance: &'a Instance<'a>,
        schema: u64,
        write: &Write<'a>,
    ) -> Option<Meant<'a>> {
        let ExprKind::Braces(braces) = write.value.kind else { return None };
        match self.home_inside(instance, schema, braces.fields.first()?.name)? {
            Meant::Inside(homes) if let [(field, true)] = homes[..] => {
                Some(Meant::Inside(vec![(field, false)]))
            }
            _ => None,
        }
    }

    /// Looks in the schemas of the record's own fields, and of their elements.
    fn home_inside(
        &self,
        instance: &'a Instance<'a>,
        schema: u64,
        name: Name<'a>,
    ) -> Option<Meant<'a>> {
        let mut homes: Vec<(Name, bool)> = Vec::new();
        let named = instance.layout.names_in(schema).filter_map(|name| instance.id_of(name));
        for id in BTreeSet::from_iter(named) {
            let names_it = |schema: &'a Record<'a>| {
                self.instance(schema).is_ok_and(|schema| schema.id_of(name).is_some())
            };
            let has = |contract, test: &dyn Fn(&'a Record<'a>) -> bool| {
                self.any_conjunct(contract, true, &|part| part.as_record().is_some_and(test))
            };
            let elements_name_it = |schema: &'a Record<'a>| {
                let declarations = self.declarations(schema).unwrap_or_default();
                declarations
                    .iter()
                    .any(|declared| declared.name.is_none() && has(declared.contract, &names_it))
            };
            let contracts = self.contracts_of(instance, id);
            if contracts.iter().any(|contract| has(*contract, &names_it)) {
                homes.push((instance.name(id), false));
            } else if contracts.iter().any(|contract| has(*contract, &elements_name_it)) {
                homes.push((instance.name(id), true));
            }
        }
        homes.retain_mut(|(field, _)| {
            let spelled = self.spelling(instance.record, *field);
            spelled.inspect(|spelled| *field = self.names.intern(spelled)).is_some()
        });
        let homes = Vec::from_iter(indexmap::IndexSet::<_>::from_iter(homes));
        (!homes.is_empty()).then_some(Meant::Inside(homes))
    }
}
