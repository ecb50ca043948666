//! Remembers the values of libraries that passed a limit, so that each runs away only once.
//!
//! A value counts if it is a file's own, which no merge or argument has changed; no library has
//! read `var`; and it took nearly the whole limit by itself.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use super::frame::{Activity, Computing};
use super::{Fault, Machine, Place, Record, State, Thunk, Value, Version};
use crate::lang::source::{Site, Span};

/// How many of the outermost computations are looked at.
const MOST_ACTIVITIES: usize = 256;

/// Shared by the machines of all threads.
#[derive(Debug, Default)]
pub struct Runaways {
    known: Mutex<Vec<Runaway>>,
    /// Held by the one machine that may use much memory, so that threads do not multiply the limit.
    large_one: Mutex<()>,
}

#[derive(Debug)]
struct Runaway {
    values: Vec<FileValue>,
    libraries: IndexMap<String, PathBuf>,
    target: Option<Version>,
    message: String,
    stopped_at: Option<(PathBuf, Range<usize>)>,
}

/// A file, the fields that lead from its value to another, and perhaps the number of a `let` there.
#[derive(Clone, Debug, PartialEq)]
struct FileValue(PathBuf, Vec<String>, Option<usize>);

#[derive(Default)]
pub struct Suspects<'a> {
    /// What was being computed when the evaluation began to be long.
    values: RefCell<Option<Vec<(&'a Thunk<'a>, FileValue)>>>,
    pub has_read_inputs: Cell<bool>,
    large_one: OnceCell<MutexGuard<'a, ()>>,
}

impl Runaways {
    fn known(&self) -> MutexGuard<'_, Vec<Runaway>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_record<'a>(value: Option<Value<'a>>, record: &Record<'a>) -> bool {
    value.and_then(Value::as_record).is_some_and(|it| std::ptr::eq(it, record))
}

fn known_value<'a>(cell: &Thunk<'a>) -> Option<Value<'a>> {
    if let State::Done(value) = cell.get() { Some(value) } else { None }
}

type Files<'a> = [(PathBuf, &'a Thunk<'a>)];

fn file_value_of<'a>(files: &Files<'a>, mut record: &'a Record<'a>) -> Option<FileValue> {
    let mut names = Vec::new();
    for _ in 0..MOST_ACTIVITIES {
        if let Some((path, _)) = files.iter().find(|it| is_record(known_value(it.1), record)) {
            names.reverse();
            return Some(FileValue(path.clone(), names, None));
        }
        let Place::Field(holder, name) = record.place.get() else { break };
        let instance = holder.known_instance()?;
        if !is_record(instance.known_value(instance.id_of(name)?), record) {
            break;
        }
        names.push(name.as_str().to_owned());
        record = holder;
    }
    None
}

fn file_value<'a>(files: &Files<'a>, activity: &Activity<'a>) -> Option<FileValue> {
    if let Computing::Field(instance, id) = activity.what {
        let mut value = file_value_of(files, instance.record)?;
        value.1.push(instance.name(id).as_str().to_owned());
        return Some(value);
    }
    files.iter().find_map(|(path, cell)| {
        let slot = || {
            let instance = known_value(cell)?.as_record()?.known_instance()?;
            let slots = (instance.layout.layers.len() == 1).then(|| instance.layer(0).0.slots)?;
            slots.iter().position(|it| std::ptr::eq(it, activity.cell))
        };
        let slot = if std::ptr::eq(*cell, activity.cell) { None } else { Some(slot()?) };
        Some(FileValue(path.clone(), Vec::new(), slot))
    })
}

impl<'a> Machine<'a> {
    /// Waits until no other thread's machine is large. This one then is, until it is dropped.
    pub(super) fn become_the_large_one(&self) {
        if let Some(Runaways { large_one, .. }) = self.settings.runaways {
            let wait = || large_one.lock().unwrap_or_else(PoisonError::into_inner);
            self.suspects.large_one.get_or_init(wait);
        }
    }

    fn busy_file_values(&self) -> Vec<(&'a Thunk<'a>, FileValue)> {
        let (files, activities) = (self.user_modules(), self.activities.borrow());
        let outermost = activities.iter().take(MOST_ACTIVITIES);
        outermost.filter_map(|it| Some((it.cell, file_value(&files, it)?))).collect()
    }

    /// Halts, as an earlier program did, if a value is being computed that is known to run away.
    /// `is_long` says that a small part of a limit is spent.
    pub(super) fn look_for_runaways(&self, is_long: bool) -> Option<Fault> {
        let known = self.settings.runaways?.known();
        if is_long {
            self.suspects.values.borrow_mut().get_or_insert_with(|| self.busy_file_values());
        }
        let busy = (!known.is_empty()).then(|| self.busy_file_values())?;
        let runaway = known.iter().find(|it| {
            busy.iter().any(|(_, value)| it.values.contains(value))
                && (&it.libraries, it.target) == (&self.settings.libraries, self.settings.target())
        })?;
        let site = runaway.stopped_at.as_ref().and_then(|(path, bytes)| {
            let is_it =
                |file: &_| self.settings.loader.canonical(&self.sources.file(*file).path) == *path;
            Some(self.sources.site(Span::new(self.sources.ids().find(is_it)?, bytes.clone())))
        });
        let message = runaway.message.clone();
        drop(known);
        self.suspects.values.replace(Some(Vec::new()));
        Some(self.halt(message, site.unwrap_or(Site::NONE)))
    }

    /// Call this as the evaluation passes a limit.
    pub(super) fn note_runaway(&self, message: &str, span: Option<Span>) {
        let suspects = self.suspects.values.replace(Some(Vec::new())).into_iter().flatten();
        let values =
            Vec::from_iter(suspects.filter(|it| matches!(it.0.get(), State::Busy)).map(|it| it.1));
        let is_due = !values.is_empty() && !self.suspects.has_read_inputs.get();
        let Some(runaways) = self.settings.runaways.filter(|_| is_due) else { return };
        let path = |span: Span| self.settings.loader.canonical(&self.sources.file(span.file).path);
        runaways.known().push(Runaway {
            values,
            libraries: self.settings.libraries.clone(),
            target: self.settings.target(),
            message: message.to_owned(),
            stopped_at: span.map(|span| (path(span), span.range())),
        });
    }
}
