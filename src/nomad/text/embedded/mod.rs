//! What a template makes, and what a command gives to a shell. Nothing is run.
//!
//! A flaw is reported only if every text that the template could write has one, whatever its
//! actions give. In doubt, or past the budget, nothing is said.

mod data;
mod drafts;
mod env_file;
mod shell;
mod stand_ins;

use std::cell::Cell;
use std::ops::Range;

use indexmap::IndexSet;

use self::drafts::Drafts;
use super::{Flaw, bounds, message, messages, parse, record};
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("output_flaws", 5, output_flaws),
    Primitive::builtin("env_template", 3, env_template),
    Primitive::builtin("command_flaws", 1, command_flaws),
];

/// About how many bytes may be written and parsed for one text.
const MOST_WORK: usize = 2 << 20;

struct Budget<'b> {
    left: Cell<usize>,
    spend: &'b dyn Fn(usize) -> bool,
}

impl Budget<'_> {
    fn pay(&self, bytes: usize) -> Option<()> {
        let left = self.left.take().checked_sub(bytes + 1)?;
        (self.spend)(1 + bytes / 2).then(|| self.left.set(left))
    }
}

fn budgeted<T>(call: &Call, work: impl FnOnce(&Budget) -> T) -> Outcome<T> {
    let spend = |steps| call.spend(steps).is_ok();
    let result = work(&Budget { left: Cell::new(MOST_WORK), spend: &spend });
    // After one of the evaluator's limits every step fails.
    call.spend(1).map(|()| result)
}

struct Format {
    /// `None` if the text is sound, or is not judged.
    first_flaw: fn(&str, &Budget) -> Option<Flaw>,
    /// What an action may give after this text, the likeliest first. `N` stands for a number.
    stand_ins: fn(&str) -> &'static [&'static str],
    /// Whether one line can change how the later ones are read.
    spans_lines: bool,
    /// Whether a program may fill in more before it parses the file.
    has_placeholders: bool,
    /// Finds a better place for the one flaw that is reported.
    locate: fn(&str, Flaw, &Budget) -> Flaw,
}

/// Each line without its end, and where it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len() + 1), line)))
}

fn line_around(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    start..text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// A label needs a character: an empty range becomes the last one before it that is not a space.
fn visible(text: &str, bytes: Range<usize>) -> Range<usize> {
    let last = text[..bytes.start].trim_end().char_indices().next_back();
    last.filter(|_| bytes.is_empty()).map_or(bytes, |(at, letter)| at..at + letter.len_utf8())
}

/// Of the drafts' flaws, the one furthest on: an earlier one may be in a draft that no node writes.
fn certain_flaw(drafts: Drafts, format: &Format, budget: &Budget) -> Option<Flaw> {
    let mut furthest = None;
    for draft in drafts {
        let draft = draft?;
        // An empty file is no use to a program, but Nomad takes an empty env file.
        if format.spans_lines && draft.gaps.is_empty() && draft.text.trim().is_empty() {
            continue;
        }
        let failure = stand_ins::failure(&draft, format, budget)?;
        let at = failure.in_draft(failure.flaw.bytes.start);
        let at = draft.source(at..at).start;
        if furthest.as_ref().is_none_or(|(other, _, _)| at > *other) {
            furthest = Some((at, draft, failure));
        }
    }
    let (_, draft, failure) = furthest?;
    let Flaw { message, help, bytes } = &failure.flaw;
    let flaw = (format.locate)(&failure.text, Flaw::new(message, help, bytes.clone()), budget);
    let bytes = failure.in_draft(flaw.bytes.start)..failure.in_draft(flaw.bytes.end);
    Some(Flaw { bytes: draft.source(visible(&draft.text, bytes)), ..flaw })
}

/// A list of at most one flaw. It takes a template, its delimiters, the format of what it makes, and
/// the functions whose result is never empty.
fn output_flaws<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let format = match call.string(3)? {
        "env" => &env_file::FORMAT,
        "json" => &data::JSON,
        "yaml" => &data::YAML,
        "toml" => &data::TOML,
        "script" => &shell::SCRIPT,
        _ => return Err(call.expected("the name of a format", call.value(3)?)),
    };
    let certain = call.list(4)?.iter().map(|name| call.read_string(call.machine.force(name)?));
    let certain = certain.collect::<Outcome<Vec<_>>>()?;
    let (text, template) = (call.string(0)?, parse(call)?);
    let flaw = budgeted(call, |budget| {
        let drafts = Drafts::new(text, &template, &certain, budget);
        template.flaws.is_empty().then(|| certain_flaw(drafts, format, budget))?
    })?;
    call.give(messages(call, flaw.as_slice()))
}

/// `{ names }`, which is null if the template may set others than it shows.
fn env_template<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, template) = (call.string(0)?, parse(call)?);
    let names = budgeted(call, |budget| {
        let mut names = template.flaws.is_empty().then(IndexSet::new)?;
        for draft in Drafts::new(text, &template, &[], budget) {
            names.extend(env_file::names(&draft?)?.into_iter().map(str::to_owned));
        }
        Some(names)
    })?;
    let names = match &names {
        Some(names) => {
            let names = names.iter().map(|name| call.text(name));
            call.machine.list(names.collect::<Outcome<Vec<_>>>()?)
        }
        None => Data::Null,
    };
    Ok(record(call, &[("names", names)]))
}

/// The flaw in a command's `-c` script, as a list of at most one. The command is a list of
/// `[field, value]`, where a value is a word, a list of words or null.
fn command_flaws<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (machine, mut words, mut places) = (call.machine, Vec::new(), Vec::new());
    for part in call.list(0)? {
        let [field, value] = call.read_list(machine.force(part)?)? else { continue };
        let (field, value) = (machine.force(field)?, machine.force(value)?);
        for (index, word) in value.as_list().unwrap_or_default().iter().enumerate() {
            call.push(&mut words, machine.force(word)?.as_str().unwrap_or_default())?;
            call.push(&mut places, (field, Some(Data::Int(index as i64).at(call.site))))?;
        }
        if let Some(word) = value.as_str().filter(|word| !word.is_empty()) {
            words.push(word);
            places.push((field, None));
        }
    }
    call.spend(words.iter().map(|word| word.len() / 64).sum())?;
    let found = budgeted(call, |budget| {
        let index = shell::script_among(&words)?;
        let (flaw, (field, index)) = (shell::command_flaw(words[index], budget)?, places[index]);
        let below = machine.list([field].into_iter().chain(index).collect::<Vec<_>>());
        Some(message(call, &flaw, bounds(call, &flaw.bytes), below))
    })?;
    call.give(machine.list(found))
}
