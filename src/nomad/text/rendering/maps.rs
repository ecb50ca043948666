//! The functions on maps of any values, and the scratch pad.

use std::collections::BTreeMap;

use super::datum::{ANY_LIST, ANY_MAP, Datum, Form, Sort, Table, port_key};
use super::run::{Done, Run, Stop, fails};

impl<'a> Run<'_, 'a> {
    pub fn on_maps(&mut self, name: &str, called: &str, arguments: &[Datum<'a>]) -> Done<'a> {
        let (blank, truth) = (Datum::from(Form::Text("")), |flag| Ok(Form::Bool(flag).into()));
        match (name, arguments) {
            ("dict", pairs) => {
                let mut table = Table::new();
                for pair in pairs.chunks(2) {
                    let key = self.shown(pair[0])?;
                    table.insert(self.keep(&key)?, pair.get(1).copied().unwrap_or(blank));
                }
                self.new_map(ANY_MAP, table)
            }
            ("get", [map, key]) => Ok(self.under(*map, *key)?.unwrap_or(blank)),
            ("Get", [map, key]) => Ok(self.under(*map, *key)?.unwrap_or(Form::Nil.into())),
            ("hasKey", [map, key]) => truth(self.under(*map, *key)?.is_some()),
            ("set", [map, key, value]) => self.put(*map, *key, *value, true).map(|()| *map),
            ("unset", [map, key]) => {
                let table = self.table(*map)?;
                self.tables[table].remove(key.text()?);
                Ok(*map)
            }
            ("keys" | "values", maps) => {
                let mut all = Vec::new();
                for map in maps {
                    for (key, it) in self.parts(*map)? {
                        let key = Datum::from(Form::Text(key.unwrap_or_default())).within(it);
                        all.push(if name == "keys" { key } else { it });
                    }
                    self.table(*map)?;
                    self.call.machine.afford_list(all.len(), self.call.site)?;
                }
                self.new_list(if name == "keys" { "[]string" } else { ANY_LIST }, &all)
            }
            ("pluck", [key, maps @ ..]) => {
                let found = maps.iter().filter_map(|map| self.under(*map, *key).transpose());
                self.new_list(ANY_LIST, &found.collect::<Done<Vec<_>>>()?)
            }
            ("pick" | "omit", [map, keys @ ..]) => {
                let keys = keys.iter().map(|it| it.text()).collect::<Done<Vec<_>>>()?;
                let mut table = self.tables[self.table(*map)?].clone();
                self.call.spend(table.len() * keys.len())?;
                table.retain(|key, _| keys.contains(key) == (name == "pick"));
                self.new_map(ANY_MAP, table)
            }
            ("dig", [keys @ .., default, map]) if !keys.is_empty() => {
                let found = keys.iter().try_fold(Some(*map), |holder, key| {
                    self.expect(called, *key, &[Sort::Text], "a string for a key")?;
                    holder.map_or(Ok(None), |holder| match holder.type_name() {
                        ANY_MAP | "any" => self.under(holder, *key),
                        _ => Err(self.unfit(called, holder, "a map")),
                    })
                });
                Ok(found?.unwrap_or(*default))
            }
            ("merge" | "overwrite", [target, sources @ ..]) => {
                for source in sources {
                    self.merge(self.table(*target)?, *source, name == "overwrite")?;
                }
                Ok(*target)
            }
            ("explode", [pairs]) => self.exploded(called, *pairs),
            ("Tags" | "Port", [services]) => self.grouped(called, *services, name),
            ("scratch", []) => {
                let scratch =
                    self.scratch.map_or_else(|| self.new_map("Scratch", Table::new()), Ok)?;
                Ok(*self.scratch.insert(scratch))
            }
            ("Set" | "SetX", [scratch, key, value]) => {
                self.put(*scratch, *key, *value, name == "Set").map(|()| blank)
            }
            ("MapSet" | "MapSetX", [scratch, map, key, value]) => {
                let empty = self.new_map(ANY_MAP, Table::new())?;
                self.put(*scratch, *map, empty, false)?;
                let map = self.under(*scratch, *map)?.unwrap_or(empty);
                self.expect(called, map, &[Sort::Map], "the name of a map")?;
                self.put(map, *key, *value, name == "MapSet").map(|()| blank)
            }
            ("MapValues", [scratch, map]) => match self.under(*scratch, *map)? {
                Some(map) if matches!(map.type_name(), ANY_MAP | "any") => {
                    self.on_maps("values", called, &[map])
                }
                _ => self.zero(ANY_LIST),
            },
            _ => Err(Stop::NotRendered),
        }
    }

    fn table(&self, map: Datum<'a>) -> Done<'a, usize> {
        if let Form::Map(_, table) = map.known()? { Ok(table) } else { Err(Stop::NotRendered) }
    }

    fn under(&self, map: Datum<'a>, key: Datum<'a>) -> Done<'a, Option<Datum<'a>>> {
        Ok(self.tables[self.table(map)?].get(key.text()?).copied())
    }

    fn put(
        &mut self,
        map: Datum<'a>,
        key: Datum<'a>,
        value: Datum<'a>,
        replaces: bool,
    ) -> Done<'a, ()> {
        // A placeholder can stand for a key, and the map stays of use.
        let key = if let Form::Unknown(it) = key.form { it.shown } else { key.text()? };
        let table =
            self.table(map).and_then(|it| (!map.is_nil).then_some(it).ok_or(Stop::NotRendered))?;
        self.call.hold(128)?;
        self.fetched.remove(&table);
        if replaces || !self.tables[table].contains_key(key) {
            self.tables[table]
                .insert(key, Datum { is_secret: value.is_secret || self.marks.is_secret, ..value });
        }
        Ok(())
    }

    /// Without `overwrites`, only what is missing or empty is filled in.
    fn merge(&mut self, target: usize, source: Datum<'a>, overwrites: bool) -> Done<'a, ()> {
        let entries = self.tables[self.table(source)?].clone();
        self.call.hold(entries.len() * 128)?;
        self.fetched.remove(&target);
        for (key, new) in entries {
            match (self.tables[target].get(key).map(|it| (it.form, *it)), new.form) {
                (Some((Form::Map(_, old), _)), Form::Map(..)) => {
                    self.nested(|run| run.merge(old, new.within(source), overwrites))?
                }
                (_, Form::Nil) if !overwrites => {}
                (Some((_, old)), _) if !overwrites && self.known_truth(old)? => {}
                _ => _ = self.tables[target].insert(key, new.within(source)),
            }
        }
        Ok(())
    }

    /// Nested maps, from a map or a list of pairs whose keys are paths.
    fn exploded(&mut self, function: &str, pairs: Datum<'a>) -> Done<'a> {
        pairs.known()?;
        let whole = self.new_map(ANY_MAP, Table::new())?;
        for (key, it) in self.parts(pairs)? {
            let (path, value) = match (key, it.form) {
                (Some(path), _) => (path, it),
                (_, Form::Struct("KeyPair", pair)) if !self.tables[pair].is_empty() => {
                    (self.tables[pair]["Key"].text()?, self.tables[pair]["Value"])
                }
                _ => return it.known().and(Err(Stop::NotRendered)),
            };
            let (mut holder, mut rest) = (whole, path);
            while let Some((name, below)) = rest.split_once('/') {
                let (name, empty) = (Form::Text(name).into(), self.new_map(ANY_MAP, Table::new())?);
                self.put(holder, name, empty, false)?;
                (holder, rest) = (self.under(holder, name)?.unwrap_or(empty), below);
                if !matches!(holder.type_name(), ANY_MAP | "any") {
                    return Err(fails(format!(
                        "gives `{function}` a key that is the folder of another"
                    )));
                }
            }
            if !rest.is_empty() {
                self.put(holder, Form::Text(rest).into(), value, true)?;
            }
        }
        Ok(whole)
    }

    /// Services by their port, or by each of their tags.
    fn grouped(&mut self, function: &str, services: Datum<'a>, field: &str) -> Done<'a> {
        let (of_type, field) = match field {
            "Port" => ("map[int][]any", "Port"),
            _ => ("map[string][]any", "Tags"),
        };
        let element = self.parts_of(services.type_name()).1;
        let all = match services.type_name() {
            "nil" => &[],
            name if name == "any" || self.library.field_type(element, field).is_some() => {
                self.elements(function, services)?
            }
            _ => return Err(self.unfit(function, services, "a list of services")),
        };
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for service in all {
            let Form::Struct(_, table) = service.known()? else { return Err(Stop::NotRendered) };
            let value = *self.tables[table].get(field).ok_or(Stop::NotRendered)?;
            let keys = match value.known()? {
                Form::List(_, tags) => tags.iter().map(|it| it.text()).collect::<Done<_>>()?,
                _ => vec![self.keep(&port_key(value.int()?))?],
            };
            keys.into_iter().for_each(|key| groups.entry(key).or_default().push(*service));
        }
        let lists = groups.into_iter().map(|(key, all)| Ok((key, self.new_list(ANY_LIST, &all)?)));
        let table = lists.collect::<Done<_>>()?;
        self.new_map(of_type, table)
    }
}
