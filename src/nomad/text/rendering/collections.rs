//! The functions on lists and maps of any values, by the names that `does` gives them in the stdlib.

use super::datum::{ANY_LIST, ANY_MAP, Datum, Form, Sort, Table};
use super::run::{Done, Run, Stop, fails};

/// A check takes a longer run of numbers for an unknown list.
const LONGEST_CHECKED_COUNT: i64 = 100;

impl<'a> Run<'_, 'a> {
    pub fn on_collections(
        &mut self,
        name: &str,
        called: &str,
        arguments: &[Datum<'a>],
    ) -> Done<'a> {
        let truth = |flag| Ok(Form::Bool(flag).into());
        let nil = Datum::from(Form::Nil);
        match (name, arguments) {
            ("list", all) => self.new_list(ANY_LIST, all),
            ("loop", [_] | [_, _]) => self.count(called, arguments),
            ("loop", _) => Err(fails("gives `loop` neither one argument nor two")),
            ("default", [default, given @ ..]) => match given.first() {
                Some(given) if self.known_truth(*given)? => Ok(*given),
                _ => Ok(*default),
            },
            ("empty", [it]) => truth(!self.known_truth(*it)?),
            ("coalesce", all) => {
                Ok(self.kept(all, |run, it| run.known_truth(it))?.first().copied().unwrap_or(nil))
            }
            ("all", all) => {
                truth(self.kept(all, |run, it| run.known_truth(it))?.len() == all.len())
            }
            ("any", all) => truth(!self.kept(all, |run, it| run.known_truth(it))?.is_empty()),
            ("ternary", [yes, no, test]) => Ok(if self.known_truth(*test)? { *yes } else { *no }),
            ("contains", [part, whole]) | ("in", [whole, part]) => {
                truth(self.is_in(*whole, *part)?)
            }
            ("containsAll" | "containsAny" | "containsNone" | "containsNotAll", [parts, whole]) => {
                let parts = self.elements(called, *parts)?;
                let found = self.kept(parts, |run, it| run.is_in(*whole, it))?.len();
                let holds = if name.ends_with("All") { found == parts.len() } else { found > 0 };
                truth(holds != name.starts_with("containsNo"))
            }
            ("has", [_, Datum { form: Form::Nil, .. }]) => truth(false),
            ("has", [part, list]) => truth(self.holds(self.elements(called, *list)?, *part)?),
            ("concat", lists) => {
                let all: Done<Vec<_>> = lists.iter().map(|it| self.elements(called, *it)).collect();
                let all = all?;
                self.call
                    .machine
                    .afford_list(all.iter().map(|it| it.len()).sum(), self.call.site)?;
                self.new_list(ANY_LIST, &all.concat())
            }
            ("first" | "last" | "rest" | "initial" | "reverse" | "compact" | "uniq", [list])
            | ("append" | "prepend" | "without", [list, ..]) => {
                let (all, others) = (self.elements(called, *list)?, &arguments[1..]);
                let result = match name {
                    "first" => return Ok(all.first().copied().unwrap_or(nil)),
                    "last" => return Ok(all.last().copied().unwrap_or(nil)),
                    "rest" => all.get(1..).unwrap_or_default().to_vec(),
                    "initial" => all[..all.len().saturating_sub(1)].to_vec(),
                    "reverse" => all.iter().rev().copied().collect(),
                    "append" => [all, others].concat(),
                    "prepend" => [others, all].concat(),
                    "compact" => self.kept(all, |run, it| run.known_truth(it))?,
                    "without" => self.kept(all, |run, it| Ok(!run.holds(others, it)?))?,
                    _ => all.iter().try_fold(Vec::new(), |mut unique, it| {
                        let is_new = !self.holds(&unique, *it)?;
                        unique.extend(is_new.then_some(*it));
                        Ok::<_, Stop>(unique)
                    })?,
                };
                self.new_list(ANY_LIST, &result)
            }
            _ => self.on_maps(name, called, arguments),
        }
    }

    fn on_maps(&mut self, name: &str, called: &str, arguments: &[Datum<'a>]) -> Done<'a> {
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
                    let entries = self.tables[self.table(*map)?].iter();
                    all.extend(entries.map(|(key, it)| {
                        if name == "keys" { Form::Text(key).into() } else { *it }
                    }));
                }
                self.new_list(if name == "keys" { "[]string" } else { ANY_LIST }, &all)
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
                    holder.map_or(Ok(None), |holder| self.under(holder, *key))
                });
                Ok(found?.unwrap_or(*default))
            }
            ("merge" | "overwrite", [target, sources @ ..]) => {
                for source in sources {
                    self.merge(self.table(*target)?, *source, name == "overwrite")?;
                }
                Ok(*target)
            }
            ("byTag", [services]) => self.by_tag(called, *services),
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
                self.put(map, *key, *value, name == "MapSet").map(|()| blank)
            }
            ("MapValues", [scratch, map]) => match self.under(*scratch, *map)? {
                Some(map) => self.on_maps("values", called, &[map]),
                None => self.new_list(ANY_LIST, &[]),
            },
            _ => Err(Stop::NotRendered),
        }
    }

    fn elements(&self, function: &str, list: Datum<'a>) -> Done<'a, &'a [Datum<'a>]> {
        self.expect(function, list, &[Sort::List], "a list")?;
        if let Form::List(_, elements) = list.known()? {
            Ok(elements)
        } else {
            Err(Stop::NotRendered)
        }
    }

    fn kept(
        &mut self,
        all: &[Datum<'a>],
        test: impl Fn(&mut Self, Datum<'a>) -> Done<'a, bool>,
    ) -> Done<'a, Vec<Datum<'a>>> {
        self.call.spend(all.len())?;
        all.iter()
            .filter_map(|it| test(self, *it).map(|is_kept| is_kept.then_some(*it)).transpose())
            .collect()
    }

    /// Whether a list has an element of the same type and value.
    fn holds(&self, all: &[Datum<'a>], part: Datum<'a>) -> Done<'a, bool> {
        for it in all {
            let is_alike =
                it.known().and(part.known()).map(|_| it.type_name() == part.type_name())?;
            if is_alike && self.is_same(*it, part)? {
                return Ok(true);
            }
        }
        self.call.spend(all.len()).map(|()| false).map_err(Stop::from)
    }

    fn is_same(&self, left: Datum<'a>, right: Datum<'a>) -> Done<'a, bool> {
        match self.sort(left) {
            Sort::List | Sort::Map | Sort::Struct => Err(Stop::NotRendered),
            _ => self.compare("eq", left, &[right]),
        }
    }

    /// consul-template's search, which finds only numbers and strings.
    fn is_in(&self, whole: Datum<'a>, part: Datum<'a>) -> Done<'a, bool> {
        let is_comparable = |it: Datum<'a>| match self.sort(it) {
            Sort::Text => it.type_name() == part.type_name(),
            sort => matches!(sort, Sort::Int | Sort::Float) && sort == self.sort(part),
        };
        match (whole.known()?, part.known()?) {
            (_, Form::Nil) => Err(Stop::NotRendered),
            (Form::Text(whole), Form::Text(part)) => {
                self.call.spend(whole.len() / 8)?;
                Ok(whole.contains(part))
            }
            (Form::List(_, all), _) => all.iter().try_fold(false, |found, it| {
                self.call.spend(1)?;
                Ok(found || it.known().map(|_| is_comparable(*it))? && self.is_same(*it, part)?)
            }),
            _ => Ok(false),
        }
    }

    fn count(&self, function: &str, bounds: &[Datum<'a>]) -> Done<'a> {
        let bound = |datum: Datum<'a>| match self.expect(
            function,
            datum,
            &[Sort::Int, Sort::Text],
            "a whole number",
        )? {
            Sort::Text if datum.text()?.is_empty() => Ok(0),
            Sort::Text => datum
                .text()?
                .parse()
                .map_err(|_| fails("gives `loop` a text that is not a whole number")),
            _ => datum.int(),
        };
        let (from, to) = match bounds {
            [from, to] => (bound(*from)?, bound(*to)?),
            _ => (0, bound(bounds[0])?),
        };
        let length = to.saturating_sub(from).max(0);
        if self.explores && length > LONGEST_CHECKED_COUNT {
            return Err(Stop::Unknown(""));
        }
        self.call.machine.afford_list(length as usize, self.call.site)?;
        self.new_list(
            "[]int64",
            &Vec::from_iter((from..to).map(|it| Datum::from(Form::Int(it, "int64")))),
        )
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
        let table = self.table(map)?;
        self.call.hold(128)?;
        if replaces || !self.tables[table].contains_key(key) {
            self.tables[table]
                .insert(key, Datum { is_secret: value.is_secret || self.marks.is_secret, ..value });
        }
        Ok(())
    }

    /// Without `overwrites`, only what is missing or empty is filled in.
    fn merge(&mut self, target: usize, source: Datum<'a>, overwrites: bool) -> Done<'a, ()> {
        for (key, new) in self.tables[self.table(source)?].clone() {
            self.call.hold(128)?;
            match (self.tables[target].get(key).map(|it| (it.form, *it)), new.form) {
                (Some((Form::Map(_, old), _)), Form::Map(..)) => {
                    self.deeper(|run| run.merge(old, new.within(source), overwrites))?
                }
                (Some((_, old)), _) if !overwrites && self.known_truth(old)? => {}
                _ => _ = self.tables[target].insert(key, new.within(source)),
            }
        }
        Ok(())
    }

    fn by_tag(&mut self, function: &str, services: Datum<'a>) -> Done<'a> {
        let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
        for service in self.elements(function, services)? {
            let Form::Struct(_, table) = service.known()? else { return Err(Stop::NotRendered) };
            for tag in
                self.elements(function, *self.tables[table].get("Tags").ok_or(Stop::NotRendered)?)?
            {
                groups.entry(tag.text()?).or_default().push(*service);
            }
        }
        let lists = groups.into_iter().map(|(tag, all)| Ok((tag, self.new_list(ANY_LIST, &all)?)));
        let table = lists.collect::<Done<_>>()?;
        self.new_map("map[string][]any", table)
    }
}
