//! The checker's errors, in words.

use super::Checker;
use super::conform::Expected;
use super::contracts::{Refusal, Schema};
use super::layers::Shape;
use super::members::Lack;
use super::model::{Kinds, Type};
use super::operators::{Operands, choices};
use crate::lang::diagnostic::path::{Key, Path};
use crate::lang::diagnostic::{Advice, Code, Problem, words};
use crate::lang::eval::messages::{self, Meant, Use};
use crate::lang::eval::{Contract, Data, Finding, Kind, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::Expr;
use crate::lang::source::{Site, Span};

const LONGEST_QUOTE: usize = 60;

/// What a value is for.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Root,
    /// With no name, it is computed or a pattern.
    Field(Option<&'a Subject<'a>>, Option<Name<'a>>, Site),
    Element(Option<&'a Subject<'a>>),
    Variable(Name<'a>),
    Parameter(Name<'a>),
    Default(Name<'a>),
    /// With its contract.
    Result(Site),
}

fn path_keys<'a>(subject: Option<&Subject<'a>>) -> Vec<Key<&'a str>> {
    let (outer, key) = match subject {
        None | Some(Subject::Root | Subject::Result(_)) => return Vec::new(),
        Some(Subject::Variable(name) | Subject::Parameter(name) | Subject::Default(name)) => {
            (None, Key::Name(name.as_str()))
        }
        Some(Subject::Element(list)) => (*list, Key::AnyIndex),
        Some(Subject::Field(record, name, _)) => {
            (*record, name.map_or(Key::AnyName, |name| Key::Name(name.as_str())))
        }
    };
    [path_keys(outer), vec![key]].concat()
}

fn path(subject: Option<&Subject>) -> String {
    Path(&path_keys(subject)).to_string()
}

fn describe_subject(subject: Option<&Subject>) -> String {
    match subject {
        Some(Subject::Result(_)) => "the function's result".to_owned(),
        Some(Subject::Default(name)) => format!("the default of `{name}`"),
        Some(Subject::Element(list)) => format!("each element of {}", describe_subject(*list)),
        Some(Subject::Parameter(name)) => format!("the argument `{name}`"),
        _ if path(subject).is_empty() => "this record".to_owned(),
        _ => format!("`{}`", path(subject)),
    }
}

/// Where the names of a field and of the two around it are written.
fn keys(subject: Option<&Subject>) -> [Site; 3] {
    match subject {
        Some(Subject::Field(record, _, site)) => {
            let [outer, outermost, _] = keys(*record);
            [*site, outer, outermost]
        }
        Some(Subject::Result(contract)) => [*contract, Site::NONE, Site::NONE],
        _ => [Site::NONE; 3],
    }
}

/// Where a contract that gives the type is written.
fn rule_site(known: Type) -> Site {
    let site = known.find(&|part| match part {
        Type::Kind(_, site) if site != Site::NONE => Some(site),
        Type::Choice(value) | Type::Bound(_, value) => Some(value.site()),
        _ => None,
    });
    site.unwrap_or(Site::NONE)
}

impl<'a> Checker<'_, 'a> {
    fn span(&self, site: Site) -> Option<Span> {
        self.machine.span(site)
    }

    /// Adds the contract that says what a value is, if the user wrote it.
    fn because(&self, problem: Problem, rule: Site, label: &str) -> Problem {
        problem.also(self.span(rule).filter(|_| !rule.is_stdlib()), label)
    }

    /// A name or a path as it is written. Anything else might hold a secret.
    pub(super) fn quote(&self, expression: &'a Expr<'a>, otherwise: &str) -> String {
        let text = self.span(expression.site).map(|span| self.machine.sources.text(span));
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.?".contains(c);
        let text = text.filter(|text| text.len() <= LONGEST_QUOTE && text.chars().all(is_plain));
        text.map_or(otherwise.to_owned(), |text| format!("`{text}`"))
    }

    pub(super) fn wrong_kind(&self, usage: Use, known: Type<'a>, site: Site) {
        let kinds = known.kinds().in_words();
        let problem =
            usage.refuse(known.kinds(), &kinds).at(self.span(site), format!("this is {kinds}"));
        self.complain(self.because(problem, rule_site(known), "because of this"));
    }

    pub(super) fn mismatch(
        &self,
        symbol: &str,
        operands: Operands<'a>,
        types: [Type<'a>; 2],
        culprit: usize,
    ) {
        let kinds = types.map(|known| known.kinds().in_words());
        let problem = messages::mismatch(symbol, types.map(Type::kinds), kinds.clone())
            .at(self.span(operands[culprit].site), format!("this is {}", kinds[culprit]))
            .also(self.span(operands[1 - culprit].site), format!("this is {}", kinds[1 - culprit]));
        self.complain(self.because(problem, rule_site(types[culprit]), "because of this"));
    }

    fn null_problem(&self, operand: &'a Expr<'a>, rule: Site) -> Problem {
        let subject = self.quote(operand, "this");
        let problem = Problem::new(Code::MayBeNull, format!("{subject} may be null"));
        self.because(problem.at(self.span(operand.site), "here"), rule, "this allows null")
    }

    pub(super) fn may_be_null(&self, operand: &'a Expr<'a>, rule: Site) {
        let help = "give it a fallback with `??`, or test it with `!= null` first";
        self.complain(self.null_problem(operand, rule).help(help));
    }

    pub(super) fn read_from_null(
        &self,
        record: &'a Expr<'a>,
        name: Name<'a>,
        at: Site,
        rule: Site,
    ) {
        let help = format!("write `?.{name}`, or test it with `!= null` first");
        let problem = self.null_problem(record, rule).also(self.span(at), "so this cannot be read");
        self.complain(problem.help(help));
    }

    pub(super) fn never_equal(
        &self,
        subject: &'a Expr<'a>,
        choices: &[Value<'a>],
        value: Value<'a>,
    ) {
        let machine = self.machine;
        let subject = self.quote(subject, "this");
        let offered = choices.iter().filter(|choice| choice.as_str() != Some(""));
        let listed = words::series(offered.map(|choice| machine.show(*choice)), "or");
        let near = value
            .as_str()
            .and_then(|text| words::nearest(text, choices.iter().filter_map(|x| x.as_str())));
        let message = format!("{subject} is never {}: it is {listed}", machine.show(value));
        let problem = Problem::new(Code::NeverEqual, message)
            .at(self.span(value.site()), "not one of its values")
            .maybe_help(near.zip(value.as_str()).map(|(near, written)| {
                Advice::renaming(format!("did you mean {}?", words::quoted(near)), written, near)
            }));
        self.complain(self.because(problem, choices[0].site(), "its contract"));
    }

    pub(super) fn candidate_names(&self, shape: &'a Shape<'a>) -> Vec<&'a str> {
        self.candidates(shape).into_iter().map(Name::as_str).collect()
    }

    /// The schema further out, or else those further in, that have a field of this name.
    fn other_home(
        &self,
        name: Name<'a>,
        schema: &'a Shape<'a>,
        record: &Expected<'a>,
    ) -> Option<Meant<'a>> {
        let has_it = |contract: &Type<'a>| {
            self.schema_of(*contract).is_some_and(|it| self.names(it.schema, name))
        };
        let mut around = std::iter::successors(record.outer, |inner| inner.outer);
        if let Some(outer) =
            around.find(|outer| !outer.is_root() && outer.contracts.iter().any(has_it))
        {
            return Some(Meant::Outside(path(Some(&Subject::Field(
                outer.subject,
                Some(name),
                Site::NONE,
            )))));
        }
        let home = |field| {
            let contract = self.declared(schema, Some(field)).contract;
            let element =
                || self.schema_of(contract).map(|inner| self.declared(inner.schema, None).contract);
            let is_keyed = !has_it(&contract);
            (!is_keyed || element().is_some_and(|element| has_it(&element)))
                .then_some((field, is_keyed))
        };
        let homes: Vec<_> = self.candidates(schema).into_iter().filter_map(home).collect();
        (!homes.is_empty()).then_some(Meant::Inside(homes))
    }

    fn site_of(&self, shape: &'a Shape<'a>) -> Site {
        self.flat(shape).layers.first().map_or(Site::NONE, |layer| layer.braces.site)
    }

    pub(super) fn no_such_field(
        &self,
        record: &'a Expr<'a>,
        name: Name<'a>,
        at: Site,
        lack: Lack<'a>,
    ) {
        let subject = self.quote(record, "this record");
        let problem = messages::no_such_field(&subject, name, &self.candidate_names(lack.shape));
        let problem = problem.maybe_help(self.machine.in_another_module(record, name));
        self.complain(problem.at(self.span(at), "read here"));
    }

    pub(super) fn unknown_field(
        &self,
        name: Name<'a>,
        site: Site,
        schema: Schema<'a>,
        record: &Expected<'a>,
    ) {
        let names = self.candidate_names(schema.schema);
        let is_the_hosts = self.site_of(schema.schema).is_stdlib();
        let foreign =
            is_the_hosts.then(|| self.machine.foreign_name(name.as_str(), &names)).flatten();
        let meant = foreign.or_else(|| {
            Meant::find(name.as_str(), &names, || self.other_home(name, schema.schema, record))
        });
        let problem = messages::unknown_field(
            &describe_subject(record.subject),
            name,
            &names,
            meant.as_ref(),
        )
        .at(self.span(site), "unknown field");
        let finding = self.because(problem, self.site_of(schema.schema), "the schema").into();
        let subject = Subject::Field(record.subject, Some(name), site);
        self.complain_of(finding, schema.is_late, keys(Some(&subject)));
    }

    pub(super) fn violation(
        &self,
        refusal: Refusal<'a>,
        known: Type<'a>,
        site: Site,
        expected: &Expected<'a>,
        is_secret: bool,
    ) {
        let machine = self.machine;
        let contract = self.as_value(refusal.part);
        let value = if let Type::Literal(value) = known { Some(*value) } else { None };
        let value = value.filter(|_| !is_secret);
        let values =
            value.map(|value| vec![value]).or_else(|| choices(known).filter(|_| !is_secret));
        let actual = values.map_or_else(
            || known.kinds().in_words(),
            |values| words::series(values.into_iter().map(|value| machine.show(value)), "or"),
        );
        let subject = describe_subject(expected.subject);
        let message = format!("{subject} must be {}, but it is {actual}", machine.phrase(contract));
        let written = value.map_or(site, |value| value.site().or(site));
        let rule = match self.schema_of(refusal.part) {
            Some(schema) => self.site_of(schema.schema),
            None => rule_site(refusal.part),
        };
        let (help, meant) =
            value.and_then(|value| machine.suggestion(&[contract.into()], contract, value)).unzip();
        let fix = value
            .zip(meant.flatten())
            .and_then(|(old, new)| machine.replace_literal(old, new, self.span(site)));
        let problem = Problem::new(Code::Contract, message)
            .maybe_help(help)
            .fix(fix)
            .at(self.span(written), format!("this is {actual}"));
        let problem =
            self.because(problem, site, "it is used here").also(self.span(rule), "the rule");
        // Where two contracts disagree, the value that shows it is not to blame.
        let is_between_contracts = rule_site(known) != Site::NONE;
        let finding = Finding {
            demanded_by: rule.role(),
            rule: if is_between_contracts { rule } else { Site::NONE },
            ..problem.into()
        };
        self.complain_of(finding, refusal.is_late, keys(expected.subject));
    }

    /// The contract as the evaluator has it, one level deep, so that both use the same words.
    fn as_value(&self, contract: Type<'a>) -> Value<'a> {
        let machine = self.machine;
        let cell = |value| {
            self.alloc(crate::lang::eval::Thunk::new(crate::lang::eval::State::Done(value)))
        };
        let contract = match contract {
            Type::Choice(value) => return *value,
            Type::Record(_) => return Data::Record(machine.merge(&[])).at(Site::NONE),
            Type::Late(inner) => return self.as_value(*inner),
            Type::All(parts) => return self.as_value(parts.types[0]),
            Type::Kind(kind, _) => Contract::Kind(kind),
            Type::Bound(test, limit) => Contract::Bound(test, cell(*limit).clone()),
            Type::List(_) => Contract::List(cell(self.as_value(Type::ANY))),
            Type::Either(parts) => {
                let offered = parts.types.iter().filter(|part| part.kinds() != Kinds::NULL);
                match offered.map(|part| self.as_value(*part)).collect::<Vec<_>>()[..] {
                    [only] => return only,
                    ref several => Contract::Either(self.keep(several)),
                }
            }
            _ => Contract::Kind(Kind::Any),
        };
        machine.contract(contract).at(Site::NONE)
    }
}
