//! Errors about fields that are not there.

use std::path::Path;

use crate::lang::diagnostic::{Advice, Code, Problem, words};
use crate::lang::eval::contract::Applied;
use crate::lang::eval::faults::Finding;

use crate::lang::eval::record::Found;
use crate::lang::eval::{
    Data, Env, Fault, Instance, Machine, Outcome, Place, Record, Value, messages,
};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Expr, ExprKind, Import, ImportKind};
use crate::lang::source::{Role, Site, stdlib};

impl<'a> Machine<'a> {
    /// A field has contracts and no value. Under a late contract in a lenient run, it is null.
    #[cold]
    pub(in crate::lang::eval) fn missing_field(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        contracts: &[Applied<'a>],
    ) -> Outcome<Value<'a>> {
        let (name, writes) = (instance.name(id), self.writes_of(instance, id));
        writes.iter().find_map(|found| found.if_fault).map_or(Ok(()), Err)?;
        let place = Place::Field(instance.record, name);
        let declared = writes
            .iter()
            .rfind(|found| !found.write.is_pattern())
            .map_or(Site::NONE, |found| found.site);
        let nearest = contracts.iter().min_by_key(|applied| applied.contract.site().role());
        let due = nearest.map(|applied| self.phrase(applied.contract)).unwrap_or_default();

        if let Some(input) = self.input_path(place) {
            let problem =
                Problem::new(Code::MissingInput, format!("the input `{input}` has no value"));
            let help = format!(
                "pass `--var {input}=VALUE` or a `--var-file`, or give it a default with `?=`"
            );
            return Err(
                self.fault(problem.at(self.span(declared), format!("it must be {due}")).help(help))
            );
        }
        let finding = match self
            .colon_for_equals(place, contracts)
            .or_else(|| self.misspelt_holder(place))
        {
            Some(finding) => finding,
            None => {
                let is_declared_here = writes
                    .iter()
                    .any(|found| found.site == declared && !instance.flags(found.layer).is_schema);
                let site = if is_declared_here {
                    declared
                } else {
                    self.record_site(instance.record).or(declared)
                };
                let problem =
                    Problem::new(Code::MissingField, format!("`{}` is missing", self.path(place)));
                let name =
                    words::segment(self.spelling(instance.record, name).unwrap_or(name.as_str()));
                let assignment =
                    self.notation.get().map_or(format!("{name} = …"), |it| it.assignment(&name));
                let problem = problem.at(
                    self.span(site),
                    if is_declared_here {
                        "it has no value".to_owned()
                    } else {
                        format!("this needs `{name}`")
                    },
                );
                let is_apart = |found: &Found| {
                    self.span(found.write.value.site) != self.span(site)
                        && !found.write.is_pattern()
                };
                let holder = self.write_at(instance.record.place.get()).filter(is_apart);
                let problem = self.also_elsewhere(
                    problem,
                    holder.map_or(Site::NONE, |found| found.write.site),
                    "it is used here",
                );
                let problem = problem
                    .also(self.span(declared), "it is required here")
                    .help(format!("add `{assignment}`, which must be {due}"));
                Finding { rule: declared, lacking: Some(place.path()), ..problem.into() }
            }
        };
        let is_late = contracts.iter().all(|applied| {
            applied.is_late || self.accepts(applied.contract, Data::Null.at(Site::NONE)) == Ok(true)
        });
        self.refuse(finding, is_late).map(|()| Data::Null.at(Site::NONE))
    }

    /// A name resolved to a field that this record lacks.
    #[cold]
    pub(in crate::lang::eval) fn absent_field(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        site: Site,
    ) -> Fault {
        let name = instance.name(id);
        let problem = Problem::new(
            Code::NoSuchField,
            format!("`{}` is not set here", Place::Field(instance.record, name).path()),
        );
        let cause = "it is under a condition that does not hold, or is unset";
        let problem = problem.help(format!("{cause}; `self?.{name}` gives null then"));
        instance.names_fault().unwrap_or_else(|| self.fail(problem, site, "read here", self.top))
    }

    pub fn field_names(&self, record: &'a Record<'a>) -> Vec<&'a str> {
        let names = |instance: &'a Instance<'a>| {
            instance
                .ids()
                .filter(|id| self.has(record, instance.name(*id)) == Ok(true))
                .map(|id| instance.name(id).as_str())
                .collect()
        };
        self.instance(record).map(names).unwrap_or_default()
    }

    #[cold]
    pub(in crate::lang::eval) fn no_such_field(
        &self,
        container: Value<'a>,
        written: &'a Expr<'a>,
        name: Name<'a>,
        site: Site,
        env: Env<'a>,
    ) -> Fault {
        let record = container.as_record();
        let may_search = |record: &&'a Record<'a>| {
            self.instance(record).is_ok_and(|instance| self.afford_hint(instance.ids().len()))
        };
        let names =
            record.filter(may_search).map(|record| self.field_names(record)).unwrap_or_default();
        let subject = match record.map(|record| record.place.get()) {
            _ if matches!(written.kind, ExprKind::Import(_)) => {
                format!("`{}`", self.span(written.site).map_or("", |span| self.sources.text(span)))
            }
            Some(place) if !place.path().is_empty() || matches!(place, Place::Root) => {
                self.subject(place)
            }
            _ => "this record".to_owned(),
        };
        // In a template, `self.x` may be waiting for a merge, as a missing field is.
        let code = if matches!(written.kind, ExprKind::SelfRecord { .. }) {
            Code::MissingField
        } else {
            Code::NoSuchField
        };
        let problem = Problem { code, ..messages::no_such_field(&subject, name, &names) };
        let problem = problem.maybe_help(self.in_another_module(written, name));
        let problem = self.locate(problem, site, "read here", env);
        let row = record.map_or(Site::NONE, |record| self.record_site(record));
        let is_file = record.is_some_and(|record| record.place.get().path().is_empty())
            && matches!(written.kind, ExprKind::Import(_));
        let problem =
            if is_file { problem } else { self.also_elsewhere(problem, row, "the record") };
        let Some(record) =
            record.filter(|_| matches!(written.kind, ExprKind::Slot { .. }) && !row.is_stdlib())
        else {
            return self.fault(problem);
        };
        // If the same words read the field from other records, this record is the mistake.
        let slip = words::nearest(name.as_str(), names).map(|slip| self.names.intern(slip));
        let blame_row = Problem::new(code, problem.message.clone())
            .at(
                self.span(slip.map_or(row, |slip| self.place_site(Place::Field(record, slip)))),
                "here",
            )
            .also(self.span(site), "it is read here")
            .help(match slip {
                Some(slip) => Advice::renaming(
                    format!("is `{slip}` meant to be `{name}`?"),
                    slip.as_str(),
                    name.as_str(),
                ),
                None => format!("add `{name}`, or read it with `?.`").into(),
            });
        let [reader, row] = [(problem, false), (blame_row, true)].map(|(problem, succeeds)| {
            self.fault(Finding {
                only_if_read_succeeds: Some((site, succeeds)),
                rule: site,
                ..problem.into()
            })
        });
        self.join(Some(reader), row)
    }

    /// Help for a function that is looked for in the wrong one of the prelude's modules.
    pub(in crate::lang) fn in_another_module(
        &self,
        module: &Expr,
        name: Name<'a>,
    ) -> Option<String> {
        let ExprKind::Import(Import { kind: ImportKind::Stdlib, path }) = module.kind else {
            return None;
        };
        let has_it = |(_, other): &(&str, &str)| {
            let module = self.load(&Path::new(stdlib::ROOT).join(other), Role::Stdlib).ok();
            other != path
                && module
                    .and_then(Value::as_record)
                    .is_some_and(|it| self.has(it, name) == Ok(true))
        };
        let (module, _) = self.settings.host.prelude.all_modules().find(has_it)?;
        Some(format!("did you mean `{module}.{name}`?"))
    }

    #[cold]
    pub(in crate::lang::eval) fn misplaced_unset(&self, unset: &Found<'a>) -> Fault {
        let problem = Problem::new(Code::Unset, "`unset` only works on the right of `with`");
        self.fail(problem.help("write `base with { unset name }`"), unset.site, "here", unset.env)
    }

    #[cold]
    pub(in crate::lang::eval) fn nothing_to_unset(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        unset: &Found<'a>,
    ) -> Fault {
        let name = instance.name(id);
        let may_search = self.afford_hint(instance.ids().len());
        let others: Vec<&str> = instance
            .ids()
            .take_while(|_| may_search)
            .filter(|other| *other != id)
            .map(|other| instance.name(other).as_str())
            .collect();
        let problem = Problem::new(
            Code::Unset,
            format!("there is no `{}` to unset", Place::Field(instance.record, name).path()),
        );
        self.fail(
            problem.maybe_help(words::suggest(name.as_str(), &others, "the left side has")),
            unset.site,
            "here",
            unset.env,
        )
    }

    #[cold]
    pub(in crate::lang::eval) fn undeclared_input(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        input: &Found<'a>,
    ) -> Fault {
        let place = Place::Field(instance.record, instance.name(id));
        // A misspelt input may hold a secret.
        self.hide(input.write.value.site.into());
        let is_declared = |other: &u32| {
            self.writes_of(instance, *other).iter().any(|found| !found.write.is_input)
        };
        let may_search = self.afford_hint(instance.ids().len());
        let declared: Vec<&str> = instance
            .ids()
            .take_while(|_| may_search)
            .filter(is_declared)
            .map(|other| instance.name(other).as_str())
            .collect();
        let path = self.input_path(place).unwrap_or_else(|| place.path());
        let help = words::suggest(instance.name(id).as_str(), &declared, "the file declares")
            .unwrap_or(format!("declare it: `var.{path}: String`").into());
        let problem =
            Problem::new(Code::UndeclaredInput, format!("the input `{path}` is not declared"));
        // One vars file may serve many jobs, each of which declares only some of its keys.
        let is_shared = self.settings.lenient
            && self.span(input.site).is_some_and(|span| !self.sources.file(span.file).is_typed);
        let problem = problem.at(self.span(input.site), "given here").help(help);
        self.fault(if is_shared { problem.warning() } else { problem })
    }

    /// Any part of the input may be a secret, so none is shown.
    #[cold]
    pub(in crate::lang::eval) fn unreadable_input(&self, typed: Value<'a>) -> Fault {
        self.hide(typed.origin);
        let problem =
            Problem::new(Code::Input, "this input is not a list or a record that jobc can read");
        let help =
            "write it as JSON, with strings in double quotes: `--var 'zones=[\"a\", \"b\"]'`";
        self.fault(problem.at(self.span(typed.site()), "here").help(help))
    }
}
