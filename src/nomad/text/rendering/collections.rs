//! The functions on lists of any values, by the names that `does` gives them in the stdlib.

use super::datum::{ANY_LIST, CHANNEL, Datum, Form, Sort, Table};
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
            ("has", [part, list]) => {
                let all = self.elements(called, *list)?;
                truth(self.holds(all, *part)?)
            }
            ("sprig slice", [list, bounds @ ..]) => match self.sort(*list) {
                Sort::Text => Err(self.unfit(called, *list, "a list")),
                _ if self.elements(called, *list)?.is_empty() => Ok(nil),
                _ => self.slice(called, *list, &bounds[..bounds.len().min(2)]),
            },
            ("sort", [list]) => {
                let of_type = if self.sort(*list) == Sort::List { "~[]string" } else { "~string" };
                let texts = self.cast(of_type, *list)?;
                let mut all =
                    if let Form::List(_, all) = texts.form { all.to_vec() } else { vec![texts] };
                self.call.spend(all.len() * 16)?;
                all.sort_by_key(|it| it.text().unwrap_or_default());
                self.new_list("[]string", &all)
            }
            ("chunk", [size, list]) => {
                let all = self.elements(called, *list)?;
                let size = usize::try_from(size.int()?).ok().filter(|it| *it > 0);
                let chunks = all
                    .chunks(size.ok_or(Stop::NotRendered)?)
                    .map(|it| Form::List(ANY_LIST, it).into());
                self.new_list("[][]any", &Vec::from_iter(chunks))
            }
            ("concat", lists) => {
                let all: Done<Vec<_>> = lists.iter().map(|it| self.elements(called, *it)).collect();
                let all = all?;
                self.call
                    .machine
                    .afford_list(all.iter().map(|it| it.len()).sum(), self.call.site)?;
                let all = all.concat();
                if all.is_empty() { self.zero(ANY_LIST) } else { self.new_list(ANY_LIST, &all) }
            }
            ("first" | "last" | "rest" | "initial" | "reverse" | "compact" | "uniq", [list])
            | ("append" | "prepend" | "without", [list, ..]) => {
                let (all, others) = (self.elements(called, *list)?, &arguments[1..]);
                let result = match name {
                    "first" => return Ok(all.first().copied().unwrap_or(nil)),
                    "last" => return Ok(all.last().copied().unwrap_or(nil)),
                    "rest" | "initial" if all.is_empty() => return self.zero(ANY_LIST),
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

    pub fn elements(&self, function: &str, list: Datum<'a>) -> Done<'a, &'a [Datum<'a>]> {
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
    fn holds(&mut self, all: &[Datum<'a>], part: Datum<'a>) -> Done<'a, bool> {
        for it in all {
            if self.nested(|run| run.deep_equal(*it, part))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// consul-template's search, which finds only numbers and strings.
    fn is_in(&self, whole: Datum<'a>, part: Datum<'a>) -> Done<'a, bool> {
        let is_comparable = |it: Datum<'a>| match self.sort(it) {
            Sort::Text => it.type_name() == part.type_name(),
            _ if [it, part].iter().any(|it| it.type_name().starts_with('u')) => false,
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
                Ok(found
                    || it.known().map(|_| is_comparable(*it))?
                        && self.compare("eq", *it, &[part])?)
            }),
            _ => Ok(false),
        }
    }

    fn count(&mut self, function: &str, bounds: &[Datum<'a>]) -> Done<'a> {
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
        let numbers = Vec::from_iter((from..to).map(|it| Datum::from(Form::Int(it, "int64"))));
        let table = Table::from([("", self.new_list("[]int64", &numbers)?)]);
        Ok(Form::Struct(CHANNEL, self.new_table(table)?).into())
    }
}
