//! The records that a key is written in, as evaluation makes them.
//!
//! Types do not know the keys that a function computes, nor which driver a task of another file has.
//! Fields are lazy, so following one path from the file's value computes little else.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::Place;
use super::about::About;
use super::lets;
use super::session::Session;
use super::trail::Step;
use crate::lang::eval::{Data, Fate, Instance, Record, Touch, Value};
use crate::lang::inspect::Printer;
use crate::lang::source::{Site, Span};

/// Patterns multiply the records that a path leads to, and most of them are alike.
const MOST_VALUES: usize = 500;

pub struct Found {
    pub about: About,
    /// Whether one of the user's files gives it a value.
    pub is_written: bool,
}

/// Asks of each value that the steps lead to.
pub fn each<T>(
    session: &Session,
    steps: &[Step],
    question: impl for<'a> Fn(&Session<'_, 'a>, Value<'a>) -> Vec<T>,
) -> Vec<T> {
    let job = match steps {
        [Step::Field("job"), Step::Field(name), ..] => Some(*name),
        _ => None,
    };
    // An overlay that is half typed would fail each file that it is laid over, so it is left out.
    session.in_each_job_file(job, "", |session| {
        values_at(session, steps).into_iter().flat_map(|it| question(session, it)).collect()
    })
}

fn values_at<'a>(session: &Session<'_, 'a>, steps: &[Step]) -> Vec<Value<'a>> {
    let (machine, mut values) = (session.machine, Vec::from_iter(session.root()));
    for (index, step) in steps.iter().enumerate() {
        let parts = |value: Value<'a>| match (*step, value.data) {
            (Step::Field(name), _) => {
                let name = &*machine.arena.alloc_str(name);
                // A block that is not there yet has the fields of its schema.
                let schema = || {
                    let entry = session.reader().field(value.as_record()?, name)?;
                    let is_one = !entry.is_repeated || entry.takes_one_alone;
                    Some(Data::Record(entry.record.filter(|_| is_one)?).at(Site::NONE))
                };
                Vec::from_iter(
                    session.field(value, name).filter(|it| !it.is_null()).or_else(schema),
                )
            }
            (Step::Let(name), _) => {
                let top = if index == 0 { session.top_lets() } else { Vec::new() };
                let own = instance_of(session, value).into_iter().flat_map(lets::of_record);
                let named = top.into_iter().chain(own).filter(|it| it.0.name.as_str() == name);
                named.filter_map(|(_, cell)| machine.force(cell).ok()).collect()
            }
            (Step::Any, Data::List(elements)) => {
                elements.iter().take(MOST_VALUES).filter_map(|it| machine.force(it).ok()).collect()
            }
            (Step::Any, _) => instance_of(session, value).map_or_else(Vec::new, |it| {
                it.ids().take(MOST_VALUES).filter_map(|id| machine.field(it, id).ok()?).collect()
            }),
        };
        values = values.into_iter().flat_map(parts).take(MOST_VALUES).collect();
    }
    values
}

fn instance_of<'a>(session: &Session<'_, 'a>, value: Value<'a>) -> Option<&'a Instance<'a>> {
    session.machine.instance(value.as_record()?).ok()
}

/// The writes of a field that are in force or were overridden, without the patterns that match it.
fn writes<'a>(session: &Session<'_, 'a>, value: Value<'a>, name: &str) -> Vec<Touch<'a>> {
    let machine = session.machine;
    let name = machine.names.intern(machine.arena.alloc_str(name));
    let all = instance_of(session, value).and_then(|it| Some(machine.history(it, it.id_of(name)?)));
    let counts = |it: &Touch| it.fate != Fate::Skipped && !it.write.is_pattern();
    all.into_iter().flatten().filter(counts).collect()
}

fn place_of(session: &Session, site: Site) -> Option<Place> {
    Some(session.place(session.machine.span(site)?))
}

/// The fields of the records, each once. Only those that are `wanted` are described.
pub fn fields(session: &Session, steps: &[Step], is_wanted: impl Fn(&str) -> bool) -> Vec<Found> {
    let seen = RefCell::new(FxHashSet::default());
    let found = each(session, steps, |session, value| {
        let Some(instance) = instance_of(session, value) else { return Vec::new() };
        let field = |name| {
            let writes = writes(session, value, name);
            let is_written = writes.iter().any(|it| !it.is_in_schema && !it.write.site.is_stdlib());
            let declared = writes.iter().min_by_key(|it| !it.is_in_schema)?.write.site;
            seen.borrow_mut().insert((str::to_owned(name), is_written)).then_some(())?;
            let about = is_wanted(name).then(|| described(session, value.as_record()?, name));
            let about = About { name: str::to_owned(name), ..about.flatten().unwrap_or_default() };
            Some((
                Found { about, is_written },
                place_of(session, declared).filter(|_| is_wanted(name)),
            ))
        };
        instance.ids().map(|id| instance.name(id).as_str()).filter_map(field).collect()
    });
    let span = |place: Place| Some(Span::new(session.read(&place.path)?, place.range));
    let own = |(mut found, place): (Found, Option<Place>)| {
        found.about.declared = place.and_then(span);
        found
    };
    found.into_iter().map(own).collect()
}

/// Without its value: only a whole evaluation tells whether that goes into a Secret.
fn described<'a>(
    session: &Session<'_, 'a>,
    record: &'a Record<'a>,
    name: &'a str,
) -> Option<About> {
    let mut about = About::documented(session.reader().field(record, name)?, None);
    let value = [" = ", " ?= "].iter().filter_map(|sign| about.signature.find(sign)).min();
    about.signature.truncate(value.unwrap_or(usize::MAX));
    Some(about)
}

/// The fields that the first of the records must be given.
pub fn required(session: &Session, steps: &[Step]) -> Vec<String> {
    let each = each(session, steps, |session, value| {
        let Some(instance) = instance_of(session, value) else { return Vec::new() };
        let is_required = |name: &&str| {
            let name = session.machine.arena.alloc_str(name);
            session.reader().field(instance.record, name).is_some_and(|it| it.item.is_required)
        };
        let names = instance.ids().map(|id| instance.name(id).as_str());
        vec![Vec::from_iter(names.filter(is_required).map(str::to_owned))]
    });
    each.into_iter().next().unwrap_or_default()
}

/// The literals that the contracts of a field list, as they are written.
pub fn choices(session: &Session, steps: &[Step]) -> Vec<String> {
    let [owner @ .., Step::Field(name)] = steps else { return Vec::new() };
    each(session, owner, |session, value| {
        let (machine, instance) = (session.machine, instance_of(session, value));
        let name = machine.names.intern(machine.arena.alloc_str(name));
        let choices = instance.and_then(|it| Some(machine.choices(it, it.id_of(name)?, None)));
        choices.into_iter().flatten().map(|it| machine.show(it)).collect()
    })
}

/// The strings and numbers that are there now, as they are written. Secrets are left out.
pub fn scalars(session: &Session, steps: &[Step]) -> Vec<String> {
    each(session, steps, |session, value| {
        let is_scalar = value.as_str().is_some() || value.as_f64().is_some();
        let shown = is_scalar.then(|| Printer::new(session.machine).full(value));
        Vec::from_iter(shown.filter(|it| it != crate::lang::eval::MASK.text))
    })
}

/// The last of the user's writes of a field that comes before the overlay, which is a part of a file.
pub fn overridden(session: &Session, steps: &[Step], name: &str, overlay: &Place) -> Option<Place> {
    let is_outside = |it: &Place| {
        it.path != overlay.path
            || it.range.start < overlay.range.start
            || it.range.end > overlay.range.end
    };
    let found = each(session, steps, |session, value| {
        let writes = writes(session, value, name).into_iter();
        let own = writes.filter(|it| it.write.site.role() == crate::lang::source::Role::User);
        let (declared, given): (Vec<_>, Vec<_>) = own.partition(|it| it.is_in_schema);
        let places =
            declared.iter().chain(&given).filter_map(|it| place_of(session, it.write.site));
        Vec::from_iter(places.take_while(is_outside).last())
    });
    found.into_iter().next()
}
