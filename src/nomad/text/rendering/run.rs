//! Runs a template's blocks, as often as a node does.

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::datum::{CHANNEL, Datum, Form, Table};
use super::library::{Function, Library};
use super::lookups::Lookup;
use crate::lang::eval::{Call, Fault, Value};
use crate::nomad::text::go_tree::{Keyword, Node, Template};

/// A check gives up after this many actions, since a node has no limit that a template could pass.
pub const MOST_CHECKED_ACTIONS: usize = 20_000;

/// A value that nests deeper is not rendered. It may be a map that holds itself.
const DEEPEST_VALUE: usize = 100;

const BEFORE_DATA: &str = "a node first runs the template with no data, and a failure then is \
    final: use the lookup's result inside `with` or `range`";

/// Why a step has no value.
pub enum Stop<'a> {
    Fault(Fault),
    /// The node fails here: a message, and help.
    Fails(String, Option<String>),
    /// The result depends on the unknown value with this placeholder.
    Unknown(&'a str),
    /// The node has a result, and jobc does not know how to get it.
    NotRendered,
    Break,
    Continue,
    GivenUp,
}

pub type Done<'a, T = Datum<'a>> = Result<T, Stop<'a>>;

impl From<Fault> for Stop<'_> {
    fn from(fault: Fault) -> Self {
        Stop::Fault(fault)
    }
}

pub fn fails<'a>(message: impl Into<String>) -> Stop<'a> {
    Stop::Fails(message.into(), None)
}

/// Of several at one place, the first in this order is kept.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Verdict {
    Fails,
    NotRendered,
    MayFail,
    Garbled,
    Blank,
}

pub struct Finding {
    pub verdict: Verdict,
    pub message: String,
    pub help: Option<String>,
    pub bytes: Range<usize>,
}

/// What has gone into the value that is being made.
#[derive(Clone, Copy, Default)]
pub struct Marks<'a> {
    pub is_secret: bool,
    pub placeholder: Option<&'a str>,
    pub is_garbled: bool,
}

pub struct Run<'r, 'a> {
    pub call: &'r Call<'r, 'a>,
    pub library: Library<'r, 'a>,
    pub text: &'a str,
    pub template: &'r Template<'a>,
    /// Whether the text holds a Secret, so that messages must not quote it.
    pub is_private: bool,
    /// What answers lookups. Without it, every answer is unknown.
    pub world: Option<Value<'a>>,
    /// Whether an unknown condition runs both branches, and nothing is printed. Otherwise it is true.
    pub explores: bool,
    /// `error_on_missing_key`.
    pub is_strict: bool,
    pub changes_maps: bool,
    pub functions: FxHashMap<&'a str, Rc<Function<'a>>>,
    pub lookups: IndexMap<String, Lookup<'a>>,
    /// How often the template has been run before, and whether this run has met a new lookup.
    pub pass: usize,
    pub is_waiting: bool,
    pub tables: Vec<Table<'a>>,
    /// The tables that lookups gave. Their keys are names, and no secret.
    pub fetched: FxHashSet<usize>,
    pub scratch: Option<Datum<'a>>,
    pub variables: Vec<(&'a str, Datum<'a>)>,
    pub marks: Marks<'a>,
    pub state: State,
    /// For an editor: the field that stands at its cursor, and what was at hand when that was read.
    pub sought: Option<&'a str>,
    pub seen: Option<(Datum<'a>, Vec<(&'a str, Datum<'a>)>)>,
}

#[derive(Default)]
pub struct State {
    pub output: String,
    /// The output with its secrets masked.
    pub masked: String,
    pub has_placeholders: bool,
    /// By where they start.
    pub findings: IndexMap<usize, Finding>,
    /// Whether the node may never get here, and whether it may have left the loop that this is in.
    pub is_in_doubt: bool,
    pub may_have_left: bool,
    /// The bodies of the `define`s that are running.
    included: Vec<usize>,
    pub actions: usize,
    /// How far inside a value its walk is.
    nesting: usize,
}

impl<'a> Run<'_, 'a> {
    /// A node runs a template again each time that it has fetched what the last run asked for.
    /// If the task has other templates, one of those may have fetched it sooner.
    pub fn all_passes(&mut self, is_alone: bool) -> Result<(), Fault> {
        let mut early = Vec::new();
        loop {
            self.state = State { actions: self.state.actions, ..State::default() };
            (self.is_waiting, self.scratch) = (false, None);
            self.variables = vec![("$", Form::Nil.into())];
            match self.body(0, Form::Nil.into()) {
                Err(Stop::Fault(fault)) => return Err(fault),
                Ok(()) if self.is_waiting => {}
                Err(_) if self.is_waiting => break self.state.findings.clear(),
                _ => break,
            }
            let verdict =
                if self.pass == 0 || is_alone { Verdict::Fails } else { Verdict::MayFail };
            let failures =
                self.state.findings.drain(..).filter(|it| it.1.verdict == Verdict::Fails);
            early.extend(failures.map(|(_, it)| Finding { verdict, ..it }));
            self.pass += 1;
        }
        for finding in early {
            let later = self.state.findings.get(&finding.bytes.start);
            if later.is_none_or(|it| it.verdict != Verdict::Fails) {
                let is_lasting = later.is_some_and(|it| it.message == finding.message);
                let help = if is_lasting { finding.help } else { Some(BEFORE_DATA.to_owned()) };
                self.state.findings.insert(finding.bytes.start, Finding { help, ..finding });
            }
        }
        self.state.findings.sort_keys();
        Ok(())
    }

    pub fn note(
        &mut self,
        verdict: Verdict,
        message: String,
        help: Option<String>,
        bytes: &Range<usize>,
    ) {
        let is_unsure = verdict == Verdict::Fails && self.state.is_in_doubt;
        let verdict = if is_unsure { Verdict::MayFail } else { verdict };
        if verdict != Verdict::NotRendered || !self.explores {
            let finding = Finding { verdict, message, help, bytes: bytes.clone() };
            if self.state.findings.get(&bytes.start).is_none_or(|it| verdict < it.verdict) {
                self.state.findings.insert(bytes.start, finding);
            }
        }
    }

    /// Notes a failure, and goes on with an unknown value, so that one run finds every mistake.
    pub fn survive(&mut self, done: Done<'a>, bytes: &Range<usize>) -> Done<'a> {
        let Err(Stop::Fails(message, help)) = done else { return done };
        self.note(Verdict::Fails, message, help, bytes);
        Ok(self.unknown("any", "<failed>"))
    }

    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Done<'a, T>) -> Done<'a, T> {
        self.call.machine.deeper(self.call.site, || Ok(work(self)))?
    }

    /// Goes into a part of a value.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Done<'a, T>) -> Done<'a, T> {
        self.state.nesting += 1;
        let done = if self.state.nesting > DEEPEST_VALUE {
            Err(Stop::NotRendered)
        } else {
            self.deeper(work)
        };
        self.state.nesting -= 1;
        done
    }

    /// Runs what the node may not reach.
    pub fn in_doubt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.state.is_in_doubt, true);
        let done = work(self);
        self.state.is_in_doubt = before || self.state.may_have_left;
        done
    }

    pub fn assign(&mut self, name: &'a str, datum: Datum<'a>) -> Done<'a, ()> {
        let is_unsure = self.explores && self.state.is_in_doubt;
        let datum = if is_unsure { self.unknown("any", "") } else { datum };
        self.variable(name).map(|it| *it = datum)
    }

    pub fn variable(&mut self, name: &str) -> Done<'a, &mut Datum<'a>> {
        self.call.spend(self.variables.len() / 16)?;
        let found = self.variables.iter_mut().rfind(|it| it.0 == name).map(|it| &mut it.1);
        found.ok_or_else(|| fails("reads a variable in its own declaration"))
    }

    pub fn body(&mut self, body: usize, dot: Datum<'a>) -> Done<'a, ()> {
        let (template, outer) = (self.template, self.variables.len());
        let done =
            self.deeper(|run| template.bodies[body].iter().try_for_each(|it| run.node(it, dot)));
        self.variables.truncate(outer);
        done
    }

    fn node(&mut self, node: &Node, dot: Datum<'a>) -> Done<'a, ()> {
        self.call.spend(8)?;
        self.state.actions += 1;
        let pipelines = &self.template.pipelines;
        match *node {
            _ if self.explores && self.state.actions > MOST_CHECKED_ACTIONS => Err(Stop::GivenUp),
            Node::Text(ref bytes) => self.write(&self.text[bytes.clone()], false),
            Node::Action(pipeline) => {
                let (pipeline, datum) = (&pipelines[pipeline], self.pipeline(pipeline, dot)?);
                if pipeline.variables.is_empty() {
                    self.print(datum, &pipeline.bytes)
                } else {
                    Ok(())
                }
            }
            Node::Block { keyword, pipeline, body, otherwise } => {
                let (outer, datum) = (self.variables.len(), self.pipeline(pipeline, dot)?);
                let otherwise = |run: &mut Self| otherwise.map_or(Ok(()), |it| run.body(it, dot));
                let inner = if keyword == Keyword::With { datum } else { dot };
                let done = match keyword {
                    Keyword::Range => self.range(&pipelines[pipeline], datum, body, otherwise),
                    _ => self.branch(self.truth(datum), |run| run.body(body, inner), otherwise),
                };
                self.variables.truncate(outer);
                done
            }
            Node::Include { ref name, argument, ref bytes } => {
                let dot = argument.map_or(Ok(Form::Nil.into()), |it| self.pipeline(it, dot))?;
                self.include(name, dot, bytes)
            }
            Node::Break => Err(Stop::Break),
            Node::Continue => Err(Stop::Continue),
        }
    }

    pub fn branch(
        &mut self,
        truth: Option<bool>,
        then: impl FnOnce(&mut Self) -> Done<'a, ()>,
        otherwise: impl FnOnce(&mut Self) -> Done<'a, ()>,
    ) -> Done<'a, ()> {
        let stay = |run: &mut Self, done| match done {
            Err(Stop::Break | Stop::Continue) => {
                run.state.may_have_left = true;
                Ok(())
            }
            done => done,
        };
        self.state.has_placeholders |= truth.is_none();
        // An editor's cursor may be in either branch.
        match truth.filter(|_| self.sought.is_none()) {
            Some(true) => then(self),
            Some(false) => otherwise(self),
            None if !self.explores => self.in_doubt(then),
            None => self.in_doubt(|run| {
                let done = then(run);
                stay(run, done)?;
                let done = otherwise(run);
                stay(run, done)
            }),
        }
    }

    fn include(&mut self, name: &str, dot: Datum<'a>, bytes: &Range<usize>) -> Done<'a, ()> {
        let Some(body) = self.template.defined.get(name).copied().or(name.is_empty().then_some(0))
        else {
            let help = "add a `define` for it: templates do not see each other's";
            let message = "includes a template that it does not define";
            self.note(Verdict::Fails, message.into(), Some(help.into()), bytes);
            return Ok(());
        };
        // Under an unknown condition, a template that includes itself would never end.
        if self.state.is_in_doubt && self.state.included.contains(&body) {
            return Ok(());
        }
        self.call.hold(256)?;
        let outer = std::mem::replace(&mut self.variables, vec![("$", dot)]);
        self.state.included.push(body);
        let done = self.body(body, dot);
        self.state.included.pop();
        self.variables = outer;
        done
    }

    fn print(&mut self, datum: Datum<'a>, bytes: &Range<usize>) -> Done<'a, ()> {
        self.marks = Marks::default();
        let shown = match datum.form {
            Form::Nil => {
                let help = "nothing has this field or key here; outside `with` and `range`, `.` has no value";
                self.note(Verdict::Garbled, "prints `<no value>`".into(), Some(help.into()), bytes);
                Ok("<no value>".to_owned())
            }
            _ if datum.type_name() == CHANNEL => {
                let failure = self.misuse(format!("prints {}", self.described(CHANNEL)), datum);
                return self.survive(Err(failure), bytes).map(drop);
            }
            _ if self.explores => return Ok(()),
            Form::Struct(_, table) if self.tables[table].is_empty() => {
                let message =
                    "prints an item that the sample lacks, for which the node would write a blank";
                self.note(Verdict::Blank, message.into(), None, bytes);
                Ok(String::new())
            }
            _ => self.shown(self.pointed_to(datum)),
        };
        let text = match shown {
            Err(Stop::NotRendered) => {
                let message =
                    format!("prints {}, which is not rendered", self.described(datum.type_name()));
                self.note(Verdict::NotRendered, message, None, bytes);
                "<not rendered>".to_owned()
            }
            shown => shown?,
        };
        self.state.has_placeholders |= self.marks.placeholder.is_some();
        self.write(&text, self.marks.is_secret && !text.is_empty())
    }

    fn write(&mut self, text: &str, is_secret: bool) -> Done<'a, ()> {
        if !self.explores {
            self.call.machine.afford_growth(self.state.output.len(), text.len(), self.call.site)?;
            self.call.hold(text.len() * 2)?;
            self.state.output += text;
            self.state.masked += if is_secret { crate::lang::eval::MASK.text } else { text };
        }
        Ok(())
    }
}
