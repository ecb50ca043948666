//! The values that a field or a `let` ends up with. One in a template has a value in each use.

use rustc_hash::FxHashSet;

use super::session::Session;
use super::{Place, lets};
use crate::lang::diagnostic::path::{Key, Path};
use crate::lang::eval::{Data, Instance, Value};
use crate::lang::inspect::Printer;
use crate::lang::source::{Role, Site, Span};

/// A record that no job reads may nest without end, since fields are computed lazily.
const DEEPEST_SEARCH: usize = 24;
const LARGEST_HELPER: usize = 2_000;
const MOST_SHOWN: usize = 5;

/// A value with its path in the file's value.
pub type Found<'a> = (Vec<Key<&'a str>>, Value<'a>);
pub type Values<'a> = Vec<Found<'a>>;

/// The values of the field or the `let` whose name is written at a span.
pub fn written_at<'a>(session: &Session<'_, 'a>, name: &str, span: Span) -> Values<'a> {
    let Some(root) = session.root() else { return Vec::new() };
    let mut search = Search::new(session, Some((name, session.place(span))));
    search.value(root, &[]);
    if search.found.is_empty() {
        let machine = session.machine;
        for (binding, cell) in lets::of_file(machine, &session.path(span.file), Role::User) {
            let (path, Ok(value)) = (below(&[], binding.name.as_str()), machine.force(cell)) else {
                continue;
            };
            if search.is_sought(binding.name_site) {
                search.found.push((path.clone(), value));
            }
            search.value(value, &path);
        }
    }
    search.found
}

/// The path of the first string in a job that holds the needle. The blocks on the trail come first.
pub fn path_of_text<'a>(
    session: &Session<'_, 'a>,
    trail: &[&'a str],
    needle: &str,
) -> Option<Vec<Key<&'a str>>> {
    let top = field(session, vec![(Vec::new(), session.root()?)], "job");
    let inner = |outer: Values<'a>, name: &&'a str| {
        let found = field(session, outer.clone(), name);
        if found.is_empty() { Err(outer) } else { Ok(found) }
    };
    let (Ok(nearest) | Err(nearest)) = trail.iter().skip(1).try_fold(top.clone(), inner);
    let mut search =
        Search { needle: Some(needle), room: usize::MAX, ..Search::new(session, None) };
    nearest.into_iter().chain(top).for_each(|(path, value)| search.value(value, &path));
    search.found.pop().map(|(path, _)| path)
}

/// The program's inputs. All is computed first, to learn which of them go into secrets.
pub fn inputs<'a>(session: &Session<'_, 'a>) -> Values<'a> {
    let Some(root) = session.root() else { return Vec::new() };
    Search::new(session, None).value(root, &[]);
    field(session, vec![(Vec::new(), root)], "var")
}

/// The records of the file's value, with all their fields computed.
pub fn records<'a>(session: &Session<'_, 'a>) -> Vec<&'a Instance<'a>> {
    let mut search = Search::new(session, None);
    session.root().into_iter().for_each(|root| search.value(root, &[]));
    search.records
}

pub fn field<'a>(session: &Session<'_, 'a>, records: Values<'a>, name: &'a str) -> Values<'a> {
    let inner = |(path, record): (Vec<_>, Value<'a>)| {
        Some((below(&path, name), session.field(record, name)?))
    };
    records.into_iter().filter_map(inner).collect()
}

/// `path = value` for each, with secrets masked. Functions and large records would say nothing.
pub fn lines<'a>(session: &Session<'_, 'a>, values: Values<'a>) -> Vec<String> {
    let printer = Printer::new(session.machine);
    let line = |(path, value): (Vec<_>, Value<'a>)| {
        let is_data =
            !matches!(value.data, Data::Closure(_) | Data::Primitive(_) | Data::Contract(_));
        let shown = printer.brief(value);
        (is_data && shown != "{ … }").then(|| format!("{} = {shown}", Path(&path)))
    };
    let mut lines: Vec<String> = values.into_iter().filter_map(line).collect();
    if lines.len() > MOST_SHOWN + 1 {
        let rest = lines.split_off(MOST_SHOWN).len();
        lines.push(format!("# and {rest} more"));
    }
    lines
}

fn below<'a>(path: &[Key<&'a str>], name: &'a str) -> Vec<Key<&'a str>> {
    [path, &[Key::Name(name)]].concat()
}

struct Search<'s, 'a> {
    session: &'s Session<'s, 'a>,
    /// A name, and where it is written.
    sought: Option<(&'s str, Place)>,
    /// A part of a string. The search ends at the first that has it.
    needle: Option<&'s str>,
    /// Records, by address.
    seen: FxHashSet<usize>,
    /// How many more lists and records to look into, below the current top-level name.
    room: usize,
    found: Values<'a>,
    records: Vec<&'a Instance<'a>>,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(session: &'s Session<'s, 'a>, sought: Option<(&'s str, Place)>) -> Self {
        let (seen, found, records) = Default::default();
        Search { session, sought, needle: None, seen, room: 1, found, records }
    }

    fn value(&mut self, value: Value<'a>, path: &[Key<&'a str>]) {
        let machine = self.session.machine;
        if let [top] = path {
            self.room = if *top == Key::Name("job") { usize::MAX } else { LARGEST_HELPER };
        }
        let is_over = self.room == 0 || self.needle.is_some() && !self.found.is_empty();
        if path.len() > DEEPEST_SEARCH || is_over || machine.spend(1, Site::NONE).is_err() {
            return;
        }
        self.room -= usize::from(matches!(value.data, Data::List(_) | Data::Record(_)));
        match value.data {
            Data::List(elements) => {
                for (index, element) in elements.iter().enumerate() {
                    if let Ok(element) = machine.force(element) {
                        self.value(element, &[path, &[Key::Index(index)]].concat());
                    }
                }
            }
            Data::Record(record) if self.seen.insert(std::ptr::from_ref(record).addr()) => {
                machine.instance(record).into_iter().for_each(|it| self.record(it, path));
            }
            Data::Text(text) if self.needle.is_some_and(|it| text.text.contains(it)) => {
                self.found.push((path.to_vec(), value))
            }
            _ => {}
        }
    }

    fn record(&mut self, instance: &'a Instance<'a>, path: &[Key<&'a str>]) {
        let machine = self.session.machine;
        self.records.push(instance);
        for (binding, cell) in lets::of_record(instance) {
            if self.is_sought(binding.name_site) {
                let value = machine.force(cell).ok();
                self.found.extend(value.map(|value| (below(path, binding.name.as_str()), value)));
            }
        }
        for id in instance.ids() {
            let Ok(Some(value)) = machine.field(instance, id) else { continue };
            let name = instance.name(id).as_str();
            if self.sought.as_ref().is_some_and(|(sought, _)| name == *sought)
                && machine.history(instance, id).iter().any(|it| self.is_sought(it.write.site))
            {
                self.found.push((below(path, name), value));
            }
            if self.needle.is_some() || matches!(value.data, Data::List(_) | Data::Record(_)) {
                self.value(value, &below(path, name));
            }
        }
    }

    fn is_sought(&self, site: Site) -> bool {
        let pair = self.session.machine.span(site).zip(self.sought.as_ref());
        pair.is_some_and(|(span, (_, place))| {
            span.range() == place.range && self.session.place(span) == *place
        })
    }
}
