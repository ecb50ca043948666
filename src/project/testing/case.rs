//! Runs one test, and says how it failed.

use std::path::Path;

use serde_json::Value as Tree;

use crate::lang::diagnostic::{self, Diagnostic, Problem, Publisher, words};
use crate::lang::eval::{Data, Fault, Machine, Outcome, Place, Seen, Value};
use crate::lang::source::{Loader, Span};
use crate::project::rules::{INVALID_TEST, TEST_FAILED};
use crate::project::settings::Project;
use crate::project::{Compiler, trees};

const FIELDS: [&str; 4] = ["actual", "expected", "fails", "snapshot"];

pub struct Case<'c> {
    pub path: &'c Path,
    pub name: &'c str,
    pub stored: Option<&'c Tree>,
    pub update: bool,
}

pub struct Verdict {
    pub has_passed: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// What a test with `snapshot = true` has now. If it has an error, that is what was stored.
    pub snapshot: Option<Tree>,
}

enum Expectation<'a> {
    Equals(Value<'a>),
    Fails(&'a str),
    Snapshot,
}

/// A value as JSON, and the same with its Secrets masked.
type Trees = [Tree; 2];

impl Case<'_> {
    pub fn run<L: Loader>(&self, compiler: &Compiler<L>) -> Verdict {
        compiler.with_machine(compiler.lenient, |machine| {
            Project::find(machine, self.path).unwrap_or_default().configure(machine);
            match self.open(compiler, machine) {
                Ok((span, actual, expectation)) => self.judge(machine, span, actual, expectation),
                Err(fault) => {
                    machine.report(fault);
                    Verdict {
                        has_passed: false,
                        diagnostics: machine.diagnostics(),
                        snapshot: self.stored.cloned(),
                    }
                }
            }
        })
    }

    /// Where the test's name is, its `actual`, and what it expects.
    fn open<'a, L: Loader>(
        &self,
        compiler: &Compiler<L>,
        machine: &Machine<'a>,
    ) -> Outcome<(Option<Span>, Outcome<Value<'a>>, Expectation<'a>)> {
        let tests = compiler.tests_of(machine, self.path)?.ok_or(Fault::REPORTED)?;
        let member = machine
            .members(tests)?
            .iter()
            .find(|it| it.name.as_str() == self.name)
            .ok_or(Fault::REPORTED)?;
        let span = machine.span(member.site);
        let malformed =
            || {
                let problem = Problem::new(
                    INVALID_TEST,
                    "a test needs `actual`, and one of `expected`, `fails` and `snapshot`",
                );
                machine.fault(problem.at(span, "here").help(
                    "`fails` is a rule's name or part of a message, and `snapshot` is `true`",
                ))
            };
        let test = machine.force(&member.value)?.as_record().ok_or_else(malformed)?;
        if let Some(other) =
            machine.members(test)?.iter().find(|it| !FIELDS.contains(&it.name.as_str()))
        {
            let problem =
                Problem::new(INVALID_TEST, format!("`{}` is not a field of a test", other.name));
            let help = words::suggest(other.name.as_str(), &FIELDS, "it takes");
            return Err(
                machine.fault(problem.at(machine.span(other.site), "here").maybe_help(help))
            );
        }
        let [actual, expected, fails, snapshot] =
            FIELDS.map(|name| machine.lookup(test, machine.names.intern(name)));
        let expectation = match (expected?, fails?.map(Value::as_str), snapshot?.map(|it| it.data))
        {
            (Some(value), None, None) => Expectation::Equals(value),
            (None, Some(Some(text)), None) if !text.is_empty() => Expectation::Fails(text),
            (None, None, Some(Data::Bool(true))) => Expectation::Snapshot,
            _ => return Err(malformed()),
        };
        Ok((span, actual.transpose().ok_or_else(malformed)?, expectation))
    }

    fn judge<'a>(
        &self,
        machine: &Machine<'a>,
        span: Option<Span>,
        actual: Outcome<Value<'a>>,
        expectation: Expectation<'a>,
    ) -> Verdict {
        let seen = Seen::default();
        let tree = |value: Outcome<Value<'a>>| {
            machine.verify(value, Place::Nowhere);
            machine
                .serialize(value.ok()?, &seen, |value| serde_json::to_value(value))
                .map_err(|it| machine.report(it))
                .ok()?
                .ok()
        };
        let actual = tree(actual);
        let expected = if let Expectation::Equals(value) = expectation {
            tree(Ok(value))
        } else {
            self.stored.cloned()
        };
        machine.run_deferred_checks();
        let (hidden, mut diagnostics) = (machine.hidden(), machine.diagnostics());
        let secrets = seen.secrets.take();
        let [actual, expected] =
            [actual, expected].map(|tree| tree.map(|tree| [tree.clone(), masked(tree, &secrets)]));

        let has_errors = diagnostics.iter().any(Diagnostic::is_error);
        let is_snapshot = matches!(expectation, Expectation::Snapshot);
        let mut diff = Vec::new();
        let failure = match (expectation, &actual, &expected) {
            (Expectation::Fails(text), ..) => {
                let says_it = |it: &Diagnostic| it.rule == text || it.message.contains(text);
                let is_met = diagnostics.iter().any(says_it);
                diagnostics.retain(|_| !is_met);
                let outcome = if has_errors { "fails in another way" } else { "has no error" };
                (!is_met).then(|| {
                    (format!("should fail with {}, but {outcome}", words::quoted(text)), None)
                })
            }
            _ if has_errors => Some(("has an error".to_owned(), None)),
            (Expectation::Snapshot, ..) if self.update => None,
            (_, Some(actual), Some(expected)) => {
                // A stored snapshot has only the masks.
                let actual =
                    if is_snapshot { &[actual[1].clone(), actual[1].clone()] } else { actual };
                diff = trees::diff_lines(&expected[1], &actual[1]);
                mismatch(expected, actual).map(|words| {
                    (
                        words,
                        is_snapshot.then_some("if the change is meant, run `jobc test --update`"),
                    )
                })
            }
            _ => Some((
                "has no snapshot".to_owned(),
                Some("run `jobc test --update`, and read what it writes"),
            )),
        };
        let has_passed = failure.is_none();
        if let Some((words, help)) = failure {
            let problem =
                Problem::new(TEST_FAILED, format!("the test {} {words}", words::quoted(self.name)));
            let mut failure = Publisher::new(&machine.sources, hidden)
                .publish(problem.at(span, "this test").maybe_help(help));
            failure.diff = diff;
            diagnostics.insert(0, failure);
        }
        let fresh = actual.filter(|_| !has_errors).map(|[_, masked]| masked);
        let snapshot = is_snapshot.then(|| fresh.or(self.stored.cloned())).flatten();
        Verdict { has_passed, diagnostics, snapshot }
    }
}

/// The first difference, in words.
fn mismatch(
    [expected, masked_expected]: &Trees,
    [actual, masked_actual]: &Trees,
) -> Option<String> {
    let (keys, _) = trees::difference(expected, actual)?;
    let shown = |tree: &Tree| {
        let found = keys.iter().try_fold(tree, |tree, key| match key {
            diagnostic::path::Key::Name(name) => tree.get(name),
            diagnostic::path::Key::Index(index) => tree.get(index),
            _ => None,
        });
        match found {
            None => "nothing".to_owned(),
            Some(Tree::Object(_)) => "a record".to_owned(),
            Some(Tree::Array(_)) => "a list".to_owned(),
            Some(Tree::String(text)) => words::quoted(text),
            Some(plain) => plain.to_string(),
        }
    };
    let place = if keys.is_empty() {
        String::new()
    } else {
        format!(" at `{}`", diagnostic::path::Path(&keys))
    };
    Some(format!("expects {}{place}, but gets {}", shown(masked_expected), shown(masked_actual)))
}

/// Each string that is a Secret on either side is masked.
fn masked(tree: Tree, secrets: &[(String, String)]) -> Tree {
    match tree {
        Tree::String(text) => secrets
            .iter()
            .find(|(secret, _)| *secret == text)
            .map_or(text, |(_, mask)| mask.clone())
            .into(),
        Tree::Array(elements) => elements.into_iter().map(|it| masked(it, secrets)).collect(),
        Tree::Object(fields) => {
            fields.into_iter().map(|(name, it)| (name, masked(it, secrets))).collect()
        }
        plain => plain,
    }
}
