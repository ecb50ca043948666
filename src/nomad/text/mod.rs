//! Parsers for the strings that only a node reads, when it starts a task.
//!
//! They say what a string holds and where. Which names exist is for the stdlib to say.

mod cron;
mod embedded;
pub mod go_dialect;
mod go_lexer;
mod go_literals;
mod go_patterns;
mod go_template;
mod go_tree;
mod image;
pub mod interpolation;
mod rendering;
mod search;
mod versions;

use std::ops::Range;

pub use self::go_template::KEYWORDS;

use self::search::Scope;
use crate::lang::eval::{Call, Data, Outcome, Primitive, State, Value};

pub const GROUPS: &[&[Primitive]] =
    &[ALL, cron::ALL, embedded::ALL, go_patterns::ALL, rendering::ALL, search::ALL, versions::ALL];

const ALL: &[Primitive] = &[
    Primitive::builtin("interpolations", 1, interpolations),
    Primitive::builtin("placeholders", 1, placeholders),
    Primitive::builtin("is_image_reference", 1, |call| {
        call.give(Data::Bool(image::is_reference(call.parsed_string(0)?)))
    }),
];

/// The most flaws reported for one string. More would bury the first, and each costs a search of
/// its file.
const MOST_FLAWS: usize = 20;

/// The memory counted for each token of a template, and each name in a `${…}`.
const BYTES_PER_WORD: usize = 96;

/// Counts one word and a number of further steps. False past a limit, when the parser must stop.
type Afford<'f> = &'f dyn Fn(usize) -> bool;

/// Runs a parser that counts its own steps and memory.
fn metered<T>(call: &Call, read: impl FnOnce(Afford) -> T) -> Outcome<T> {
    let read = read(&|steps| call.hold(BYTES_PER_WORD).and(call.spend(4 + steps)).is_ok());
    // After a limit every step fails, so what was read in part is dropped.
    call.spend(1).map(|()| read)
}

/// What is wrong with a part of a string. The words never quote it, as it may be a secret.
struct Flaw {
    message: &'static str,
    help: &'static str,
    bytes: Range<usize>,
}

impl Flaw {
    fn new(message: &'static str, help: &'static str, bytes: Range<usize>) -> Flaw {
        Flaw { message, help, bytes }
    }
}

fn record<'a>(call: &Call<'_, 'a>, fields: &[(&'static str, Data<'a>)]) -> Value<'a> {
    let members = fields.iter().map(|(name, data)| {
        (call.machine.names.intern(name), call.site, State::Done(data.at(call.site)))
    });
    call.machine.table(members, call.site)
}

fn bounds<'a>(call: &Call<'_, 'a>, bytes: &Range<usize>) -> Data<'a> {
    call.machine.list([bytes.start, bytes.end].map(|end| Data::Int(end as i64).at(call.site)))
}

/// A rule's message.
fn message<'a>(call: &Call<'_, 'a>, flaw: &Flaw, bytes: Data<'a>, below: Data<'a>) -> Value<'a> {
    let fields = [
        ("message", call.machine.text(flaw.message)),
        ("help", call.machine.text(flaw.help)),
        ("bytes", bytes),
        ("below", below),
    ];
    record(call, &fields)
}

fn messages<'a>(call: &Call<'_, 'a>, flaws: &[Flaw]) -> Data<'a> {
    call.machine.list(
        flaws
            .iter()
            .take(MOST_FLAWS)
            .map(|flaw| message(call, flaw, bounds(call, &flaw.bytes), Data::Null)),
    )
}

fn parse<'a>(call: &Call<'_, 'a>) -> Outcome<go_tree::Template<'a>> {
    parse_text(call, call.scanned_string(0)?)
}

/// The call's second and third arguments are the delimiters.
fn parse_text<'a>(call: &Call<'_, 'a>, text: &'a str) -> Outcome<go_tree::Template<'a>> {
    let delimiter =
        |index, usual| call.string(index).map(|given| if given.is_empty() { usual } else { given });
    let (left, right) = (delimiter(1, "{{")?, delimiter(2, "}}")?);
    // Inside an action, both delimiters are looked for at each character.
    call.spend(text.len().saturating_mul((left.len() + right.len()) / 64))?;
    metered(call, |afford| go_template::parse(text, left, right, afford))
}

/// `{ flaws, variables, calls }` for all the strings and nested keys in a value. A variable or a call is
/// `{ name, path, bytes, below }`, where `name` is the first segment of `path`.
fn interpolations<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let [flaws, variables, calls] = Search::run(call, true)?;
    Ok(record(call, &[("flaws", flaws), ("variables", variables), ("calls", calls)]))
}

/// Each plain `${NAME}` in the strings of a value, in the same form as those variables.
fn placeholders<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let [_, variables, _] = Search::run(call, false)?;
    call.give(variables)
}

struct Search<'s, 'c, 'a> {
    call: &'s Call<'c, 'a>,
    /// Whether the strings are HCL templates.
    is_hcl: bool,
    found: [Vec<Value<'a>>; 3],
}

impl<'a> Search<'_, '_, 'a> {
    fn run(call: &Call<'_, 'a>, is_hcl: bool) -> Outcome<[Data<'a>; 3]> {
        let mut search = Search { call, is_hcl, found: Default::default() };
        // In a job, a field that nobody wrote may hold its block's key. In a `config`, the outermost
        // keys are the names of options, and no expressions.
        let scope = if is_hcl { Scope::WrittenWithKeys } else { Scope::All };
        search::strings(call, call.value(0)?, scope, &mut |value, path, is_key| {
            let text = value.as_str().unwrap_or_default();
            match search::has_part(text, if is_hcl { "{" } else { "${" }) {
                true => search.scan(text, path, value.is_secret(), is_key),
                false => Ok(()),
            }
        })?;
        Ok(search.found.map(|found| call.machine.list(found)))
    }

    /// What is found in a key has no `bytes`, since they would be taken for its value's.
    fn scan(
        &mut self,
        text: &str,
        path: &[Value<'a>],
        is_secret: bool,
        is_key: bool,
    ) -> Outcome<()> {
        let (call, machine) = (self.call, self.call.machine);
        call.spend(text.len() / 4 + path.len())?;
        let read = if self.is_hcl { interpolation::scan } else { interpolation::scan_names };
        let scan = metered(call, |afford| read(text, afford))?;
        let place = |bytes| if is_key { Data::Null } else { bounds(call, bytes) };
        let below = machine.list(path.iter().copied());
        let word = |word: &str| {
            let value = machine.text(word).at(call.site);
            if is_secret { machine.conceal(value).data } else { value.data }
        };
        let mention = |path: &str, bytes| {
            let name = word(path.split('.').next().unwrap_or_default());
            record(
                call,
                &[("name", name), ("path", word(path)), ("bytes", bytes), ("below", below)],
            )
        };
        let [flaws, variables, calls] = &mut self.found;
        flaws.extend(scan.flaws.iter().map(|flaw| message(call, flaw, place(&flaw.bytes), below)));
        for (list, names) in [(variables, &scan.variables), (calls, &scan.calls)] {
            names
                .iter()
                .try_for_each(|(name, bytes)| call.push(list, mention(name, place(bytes))))?;
        }
        Ok(())
    }
}
