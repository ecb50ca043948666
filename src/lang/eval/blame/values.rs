//! Errors about values: the wrong kind, a broken contract or rule, two definitions.

use crate::lang::data::{DataFormat, value_on_line};
use crate::lang::diagnostic::{Code, Fix, Problem};
use crate::lang::eval::contract::Applied;
use crate::lang::eval::faults::Finding;
use crate::lang::eval::record::{Found, Message};
use crate::lang::eval::{
    Contract, Data, Env, Fault, Instance, Kind, Kinds, Machine, Place, Use, Value, messages,
};
use crate::lang::resolve::ir::{Comparison, Expr, ExprKind, Key, Mode, Rule};
use crate::lang::source::{Role, Site, Span};

impl<'a> Machine<'a> {
    #[cold]
    pub(in crate::lang::eval) fn wrong_kind(
        &self,
        usage: Use,
        value: Value<'a>,
        site: Site,
        env: Env<'a>,
    ) -> Fault {
        if let Some(problem) = self.equals_for_colon(value, Place::Nowhere) {
            return self.fault(problem);
        }
        let problem = usage.refuse(Kinds::of(value), &self.show(value));
        let problem = self.locate(problem, site, &format!("this is {}", value.kind()), env);
        self.fault(self.also_elsewhere(problem, value.site(), "it comes from here"))
    }

    /// An operator's operands do not suit it.
    #[cold]
    pub(in crate::lang::eval) fn mismatch(
        &self,
        symbol: &str,
        operands: [&'a Expr<'a>; 2],
        values: [Value<'a>; 2],
        env: Env<'a>,
    ) -> Fault {
        if let Some(problem) =
            values.iter().find_map(|it| self.equals_for_colon(*it, Place::Nowhere))
        {
            return self.fault(problem);
        }
        let is_number = |value: Value| value.as_f64().is_some();
        let is_first_fine = match symbol {
            "+" => matches!(
                values[0].data,
                Data::Int(_) | Data::Float(_) | Data::Text(_) | Data::List(_)
            ),
            "<" | "<=" | ">" | ">=" => crate::lang::eval::order(values[0], values[0]).is_some(),
            "=~" | "!~" => values[0].as_str().is_some(),
            "in" => values[1].as_record().is_none(),
            "with" => values[0].as_record().is_some(),
            _ => is_number(values[0]),
        };
        let (culprit, other) = if is_first_fine { (1, 0) } else { (0, 1) };
        let problem =
            messages::mismatch(symbol, values.map(Kinds::of), values.map(|it| self.show(it)));
        let label = |index: usize| format!("this is {}", values[index].kind());
        let problem = self.locate(problem, operands[culprit].site, &label(culprit), env);
        let problem = problem.also(self.user_span(operands[other].site), label(other));
        self.fault(self.also_elsewhere(problem, values[culprit].site(), "it comes from here"))
    }

    /// The value as errors may show it, given the contracts that it was meant for.
    pub(super) fn discreet(&self, value: Value<'a>, contracts: &[Applied<'a>]) -> Value<'a> {
        if !self.ask_for_secret(&Vec::from_iter(contracts.iter().map(|applied| applied.contract))) {
            return value;
        }
        // YAML reads a password that starts with `&`, `#` or `[` as something that is not text.
        if let Some(span) = self.user_span(value.site())
            && let file = self.sources.file(span.file)
            && DataFormat::of(&file.path) == Some(DataFormat::Yaml)
        {
            let typed = value_on_line(file.text, span.start as usize);
            self.hide(self.sources.site(Span::new(span.file, typed)).into());
        }
        if value.is_null() {
            return value;
        }
        self.hide(value.origin);
        self.conceal(value.scalar_text().map_or(value, |text| self.text(&text).at(value.origin)))
    }

    /// Puts the main label where the value was written, and shows how it came to its place.
    pub(super) fn blame_value(
        &self,
        problem: Problem,
        value: Value<'a>,
        place: Place<'a>,
        label: &str,
        at: Site,
    ) -> Finding {
        let written = self.place_site(place);
        let main = at.or(written);
        let mut problem =
            problem.at(self.span(main), if main == at { label } else { "it is not set here" });
        if let Some(found) = self.write_at(place) {
            let is_here = self
                .span(found.write.value.site)
                .zip(self.span(main))
                .is_some_and(|(whole, part)| whole.contains(part));
            if main != at && main == written {
                problem = problem.at(self.span(main), label);
            } else if !is_here {
                problem = self.also_elsewhere(problem, found.write.site, "it is used here");
            }
            let call = self.users_call(found.env.calls());
            problem = self.also_elsewhere(problem, call.unwrap_or(Site::NONE), "in this call");
        } else if let Place::Parameter(_, call) = place {
            problem = self.also_elsewhere(problem, call, "in this call");
        }
        let field = self.write_at(place).map_or(Site::NONE, |found| found.write.site);
        Finding { value: (main == value.site()).then_some(value.origin), field, ..problem.into() }
    }

    /// `part` is the piece of `contract` that refuses the value.
    #[cold]
    pub(in crate::lang::eval) fn violation(
        &self,
        place: Place<'a>,
        value: Value<'a>,
        contract: Value<'a>,
        part: Value<'a>,
        all: &[Applied<'a>],
    ) -> Finding {
        if let Some(finding) = self
            .colon_for_equals(place, all)
            .or_else(|| self.equals_for_colon(value, place).map(Finding::from))
        {
            return finding;
        }
        if let Some(finding) = part.as_record().and_then(|schema| self.forgotten_key(place, schema))
        {
            return finding;
        }
        let shown = self.discreet(value, all);
        let actual = if shown.is_secret() && value.as_str().is_none() {
            value.kind()
        } else {
            self.show(shown)
        };
        let is_default = value.site().is_stdlib() && self.write_at(place).is_none();
        let (subject, verb) =
            (self.subject(place), if is_default { "its default is" } else { "it is" });
        let message = match part.data {
            Data::Contract(Contract::Bound(Comparison::NotEqual, _))
                if value.as_str() == Some("") =>
            {
                format!("{subject} must not be empty")
            }
            Data::Contract(Contract::Bound(Comparison::NotEqual, _)) => {
                format!("{subject} must not be {actual}")
            }
            _ => {
                format!("{subject} must be {}, but {verb} {actual}", self.phrase_in(contract, part))
            }
        };
        // An input that met its own contract cannot be mended by another value of the same kind.
        let is_misused = matches!(
            part.data,
            Data::Contract(Contract::Kind(Kind::Bool | Kind::Int | Kind::Nat | Kind::Number))
        ) && value.as_str().is_some()
            && self.span(value.site()).is_some_and(|span| self.sources.file(span.file).is_typed)
            && self.input_path(place).is_none();
        let site = self
            .write_at(place)
            .filter(|_| is_misused)
            .map_or(value.site(), |found| found.write.value.site);
        let is_the_hosts = contract.site().is_stdlib() && !shown.is_secret();
        let foreign = is_the_hosts
            .then(|| self.foreign_form(place, shown))
            .flatten()
            .map(|help| (help, None));
        let (help, meant) = foreign.or_else(|| self.suggestion(all, part, shown)).unzip();
        let fix = meant
            .flatten()
            .and_then(|meant| self.replace_literal(value, meant, self.written_for(place)));
        let problem = Problem::new(Code::Contract, message).maybe_help(help).fix(fix);
        let mut finding =
            self.blame_value(problem, value, place, &format!("this is {actual}"), site);
        finding.problem =
            finding.problem.also(self.span(part.site().or(contract.site())), "the rule");
        // One bad value is one mistake, however many contracts it meets.
        finding.rule = if finding.value.is_some() { Site::NONE } else { part.site() };
        finding.demanded_by = part.site().or(contract.site()).role();
        finding
    }

    #[cold]
    pub(in crate::lang::eval) fn conflict(
        &self,
        place: Place<'a>,
        mut sides: [(&Found<'a>, Value<'a>); 2],
        contracts: &[Applied<'a>],
    ) -> Fault {
        if let Some(problem) =
            sides.iter().find_map(|(_, value)| self.equals_for_colon(*value, place))
        {
            return self.fault(problem);
        }
        // The later one is what the user added, unless the other is nearer to them.
        if sides[1].0.site.role() <= sides[0].0.site.role() {
            sides.swap(0, 1);
        }
        let [(main, mine), (other, theirs)] =
            sides.map(|(found, value)| (found, self.show(self.discreet(value, contracts))));
        let message = match mine == theirs {
            true => format!("{} has two definitions that differ", self.subject(place)),
            false => format!("{} is defined as both {theirs} and {mine}", self.subject(place)),
        };
        if std::ptr::eq(main.write, other.write)
            && let Some(key) = self.repeated_key(place)
        {
            let problem = Problem::new(Code::Conflict, message);
            let problem = self.locate(problem, key, "this name comes twice", main.env);
            return self.fault(
                problem
                    .also(self.span(main.site), "so this is defined twice")
                    .help("give each a name of its own"),
            );
        }
        let holder =
            if let Place::Field(record, _) = place { record.known_instance() } else { None };
        let is_fixed = holder.is_some_and(|instance| instance.flags(other.layer).is_schema)
            || other.site.role() > main.site.role();
        let help = if is_fixed && other.site.role() == Role::User {
            format!(
                "the schema fixes it with `=`; make it {theirs} here, or a default there with `?=`"
            )
        } else if is_fixed {
            let reason = "the other definition cannot be overridden";
            format!("{reason}; leave this one out, or make it {theirs}")
        } else {
            let are_lists = sides.iter().all(|(_, value)| value.as_list().is_some());
            let ways =
                if are_lists { "add to the list with `+=`, replace it" } else { "override it" };
            format!("{ways} using `with`, or make one a default with `?=`")
        };
        let problem = self.locate(
            Problem::new(Code::Conflict, message).help(help),
            main.site,
            &format!("defined as {mine} here"),
            main.env,
        );
        let problem = problem.also(self.span(other.site), format!("and as {theirs} here"));
        self.fault(Finding { rule: other.site, ..problem.into() })
    }

    /// The computed name that a loop gave twice, at or above a place.
    fn repeated_key(&self, place: Place<'a>) -> Option<Site> {
        place.outwards().find_map(|place| {
            let Place::Field(record, name) = place else { return None };
            let instance = record.known_instance()?;
            let writes = self.writes_of(instance, instance.id_of(name)?);
            Some(
                writes
                    .iter()
                    .filter(|found| matches!(found.write.key, Key::Computed(_)))
                    .nth(1)?
                    .site,
            )
        })
    }

    /// Follows `at` as far as it leads, and puts the error there.
    #[cold]
    pub(in crate::lang::eval) fn broken_rule(
        &self,
        Message { mut problem, below, bytes, fix, edits, safety, is_optional, .. }: Message<'a>,
        instance: &'a Instance<'a>,
        rule: &'a Rule<'a>,
        env: Env<'a>,
    ) -> Finding {
        let own = Data::Record(instance.record).at(Site::NONE);
        let mut value =
            rule.subject.and_then(|subject| self.evaluate(subject, env).ok()).unwrap_or(own);
        let mut place =
            value.as_record().map_or(instance.record.place.get(), |record| record.place.get());
        let keys = rule.path.iter().map_while(|key| self.evaluate(key, env).ok());
        for key in keys.chain(below.iter().copied()) {
            let next = match (value.data, key.data) {
                (Data::Record(record), Data::Text(name)) if !key.is_secret() => {
                    value.settle(place);
                    let name = self.names.intern(name.text);
                    place = Place::Field(record, name);
                    self.lookup(record, name).ok().flatten()
                }
                (Data::List(elements), Data::Int(index)) => {
                    place = Place::Element(self.arena.alloc(place), index as u32);
                    elements.get(index as usize).and_then(|element| self.force(element).ok())
                }
                _ => break,
            };
            value = next.unwrap_or(Data::Null.at(Site::NONE));
        }

        let is_unset = self.write_at(place).is_none();
        if is_unset
            && rule.condition.is_some()
            && let Some(finding) = self.misspelt_holder(place)
        {
            return finding;
        }
        let path = self.path(place);
        if !path.is_empty() {
            // The stdlib's messages are written to follow the path.
            problem.message = format!(
                "`{path}`{} {}",
                if rule.site.is_stdlib() { "" } else { ":" },
                problem.message
            );
        }
        let site = match value.data {
            Data::Record(_) if matches!(place, Place::Root) => rule.site,
            Data::Record(record) => self.record_site(record),
            _ if self.is_schema_default(place, value) => Site::NONE,
            _ => value.site(),
        };
        let mut finding = self.blame_value(problem, value, place, "here", site);
        if finding.problem.main.is_none() {
            finding.problem = finding.problem.at(self.span(rule.site), "here");
        }
        // Without the conditions around it, a bare `assert false` of the stdlib's explains nothing.
        let is_bare = matches!(rule.condition, Some(Expr { kind: ExprKind::Bool(false), .. }));
        let shown = self.span(rule.site).filter(|_| !(is_bare && rule.site.is_stdlib()));
        finding.problem = finding.problem.also(shown, "the rule");
        let mut finding = Finding {
            rule: rule.site,
            demanded_by: rule.site.role(),
            is_optional,
            lacking: is_unset.then(|| place.path()),
            value: finding.value.filter(|origin| origin.from != Site::NONE),
            ..finding
        };
        finding.problem.fix = match bytes {
            None if !edits.is_empty() => {
                self.restructure(place, &edits).map(|it| Fix::Edits(it, safety))
            }
            None => fix.and_then(|fix| {
                let edit = self.replace_literal(value, fix.data, self.written_for(place));
                edit.or_else(|| {
                    Some(Fix::Edits(self.set_unwritten(place, fix).filter(|_| is_unset)?, safety))
                })
            }),
            Some(bytes) => {
                self.narrow(&mut finding, value, bytes.clone());
                let words = value
                    .as_str()
                    .and_then(|text| text.get(bytes))
                    .zip(fix.and_then(Value::as_str));
                words.map(|(from, to)| Fix::Rename { from: from.to_owned(), to: to.to_owned() })
            }
        };
        finding
    }

    fn is_schema_default(&self, place: Place<'a>, value: Value<'a>) -> bool {
        let Place::Field(record, name) = place else { return false };
        let Some((instance, id)) =
            record.known_instance().and_then(|instance| Some((instance, instance.id_of(name)?)))
        else {
            return false;
        };
        self.writes_of(instance, id).iter().any(|found| {
            found.write.mode == Mode::Default
                && instance.flags(found.layer).is_schema
                && found.write.value.site == value.site()
        })
    }
}
