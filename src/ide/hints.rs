//! Values to show beside the text: what an expression comes to, and what a group or a task inherits.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::session::Session;
use super::{Analysis, lets, values};
use crate::lang::eval::{Data, Fate, Instance, Value};
use crate::lang::inspect::Printer;
use crate::lang::resolve::ir::{Element, Expr, ExprKind, Mode};
use crate::lang::source::{FileId, Role, Site, Span, is_program, stdlib};
use crate::nomad::HOST;

/// How many of a template's values, or of a block's inherited fields, one hint lists.
const MOST_LISTED: usize = 3;
/// No further value is listed once a hint is this long.
const ROOM: usize = 48;

pub struct Hint {
    pub offset: usize,
    pub label: String,
}

/// The hints in a range of a file, in order. They are for its first environment, as a hover's values are.
pub fn hints(analysis: &Analysis, path: &Path, range: Range<usize>) -> Vec<Hint> {
    if path.starts_with(stdlib::ROOT) || !is_program(path) && !HOST.format.is_of(path) {
        return Vec::new();
    }
    Session::run(analysis, path, |session| {
        let (machine, text) = (session.machine, &analysis.loader.text(path));
        let (key, files) = (analysis.loader.key(path), FxHashMap::default());
        let mut found = Found { session, text, range, key, files, computed: BTreeMap::new() };
        values::records(session).into_iter().for_each(|instance| found.record(instance));
        for (binding, cell) in lets::of_file(machine, path, Role::User) {
            found.expression(binding.value, || machine.force(cell).ok());
        }
        let inherited = found.inherited().unwrap_or_default();
        // Only now is it known which texts go into secrets.
        let printer = Printer::new(machine);
        let mut hints =
            Vec::from_iter(found.computed.iter().filter_map(|(&(end, start), values)| {
                Some(Hint {
                    offset: end,
                    label: computed_label(&printer, &text[start..end], values)?,
                })
            }));
        hints.extend(inherited.into_iter().filter_map(|(offset, uses)| {
            Some(Hint { offset, label: inherited_label(&printer, &uses)? })
        }));
        hints.sort_by_key(|hint| hint.offset);
        // An evaluation that was stopped may not have come to a secret.
        if machine.spend(1, Site::NONE).is_ok() { hints } else { Vec::new() }
    })
}

/// The fields that one group or task inherits, each by its path in that block.
type Inherited<'a> = Vec<(String, Value<'a>)>;

struct Found<'s, 'a> {
    session: &'s Session<'s, 'a>,
    text: &'s str,
    range: Range<usize>,
    key: PathBuf,
    /// Whether each file of the evaluation is this one.
    files: FxHashMap<FileId, bool>,
    /// The values of each expression, by its end and its start.
    computed: BTreeMap<(usize, usize), Vec<Value<'a>>>,
}

impl<'a> Found<'_, 'a> {
    fn span_here(&mut self, site: Site) -> Option<Span> {
        let span = self.session.machine.span(site).filter(|_| !site.is_stdlib())?;
        let is_here = || self.session.place(span).path == self.key;
        (*self.files.entry(span.file).or_insert_with(is_here)).then_some(span)
    }

    fn is_in_range(&self, offset: usize) -> bool {
        (self.range.start..=self.range.end).contains(&offset)
    }

    fn record(&mut self, instance: &'a Instance<'a>) {
        let machine = self.session.machine;
        for (binding, cell) in lets::of_record(instance) {
            self.expression(binding.value, || machine.force(cell).ok());
        }
        for id in instance.ids().filter(|id| instance.is_written(*id)) {
            let value = || machine.field(instance, id).ok().flatten();
            for touch in machine.history(instance, id) {
                match (touch.write.mode, touch.fate) {
                    (Mode::Define | Mode::Default, Fate::Wins) => {
                        self.expression(touch.write.value, value);
                    }
                    // The whole list is news, even where the elements are written out.
                    (Mode::Append | Mode::Remove, Fate::Applies) => {
                        self.note(touch.write.value.site, value);
                    }
                    _ => {}
                }
            }
        }
    }

    fn expression(&mut self, written: &Expr, value: impl FnOnce() -> Option<Value<'a>>) {
        if !is_written_out(written) {
            self.note(written.site, value);
        }
    }

    fn note(&mut self, site: Site, value: impl FnOnce() -> Option<Value<'a>>) {
        if let Some(Range { start, end }) = self.span_here(site).map(Span::range)
            && self.is_in_range(end)
            && self.text.get(start..end).is_some()
            && let Some(value) = value().filter(is_shown)
        {
            self.computed.entry((end, start)).or_default().push(value);
        }
    }

    /// For the end of each line that names a group or a task, what each of those inherits.
    fn inherited(&mut self) -> Option<Vec<(usize, Vec<Inherited<'a>>)>> {
        let (session, mut all) = (self.session, BTreeMap::<_, Vec<_>>::new());
        let in_force = session.stdlib("nomad/in_force.jl")?;
        let mut note = |place: Option<(usize, u32)>, function, blocks: &[Value<'a>]| {
            let (place, function) = (place?, session.field(in_force, function)?);
            let effective = session.machine.invoke(function, blocks, Site::NONE).ok()?;
            all.entry(place).or_default().push(taken_over(
                session,
                effective,
                blocks.last().copied(),
            ));
            Some(())
        };
        for (job, _) in self.blocks(session.root()?, "job") {
            for (group, place) in self.blocks(job, "group") {
                note(place, "of_group", &[job, group]);
                for (task, place) in self.blocks(group, "task") {
                    note(place, "of_task", &[job, group, task]);
                }
            }
        }
        Some(all.into_iter().map(|((end, _), uses)| (end, uses)).collect())
    }

    /// Each block of a kind, with the end of the line and the offset where this file first names it.
    fn blocks(
        &mut self,
        owner: Value<'a>,
        kind: &'a str,
    ) -> Vec<(Value<'a>, Option<(usize, u32)>)> {
        let machine = self.session.machine;
        let all = self.session.field(owner, kind).and_then(Value::as_record);
        let Some(all) = all.and_then(|it| machine.instance(it).ok()) else { return Vec::new() };
        let block = |id| {
            let writes = machine.history(all, id).into_iter();
            let writes = writes.filter(|it| !it.is_from_pattern && it.fate != Fate::Skipped);
            let first = writes.filter_map(|it| self.span_here(it.write.site)).min();
            let place = first.and_then(|name| {
                let line = self.text.get(name.start as usize..)?.lines().next()?;
                Some((name.start as usize + line.trim_end().len(), name.start))
            });
            Some((machine.field(all, id).ok()??, place.filter(|it| self.is_in_range(it.0))))
        };
        all.ids().filter_map(block).collect()
    }
}

/// The fields of `effective` that someone wrote, and not in the block `own`. Nomad's defaults are left out.
fn taken_over<'a>(
    session: &Session<'_, 'a>,
    effective: Value<'a>,
    own: Option<Value<'a>>,
) -> Inherited<'a> {
    let machine = session.machine;
    let members = effective.as_record().and_then(|it| machine.members(it).ok());
    let mut fields = Vec::new();
    for member in members.unwrap_or_default() {
        let name = member.name.as_str();
        let Ok(value) = machine.force(&member.value) else { continue };
        let own = own.and_then(|it| session.field(it, name)).filter(|it| !it.is_null());
        if value.as_record().is_some() {
            let inner = taken_over(session, value, own).into_iter();
            fields.extend(inner.map(|(path, value)| (format!("{name}.{path}"), value)));
        } else if own.is_none() && !value.is_null() && !value.site().is_stdlib() {
            fields.push((name.to_owned(), value));
        }
    }
    fields
}

fn is_written_out(expression: &Expr) -> bool {
    use ExprKind::*;
    match expression.kind {
        Error | Null | Bool(_) | Int(_) | Float(_) | Text(_) | Braces(_) | Function(_) => true,
        List(elements) => elements.iter().all(|it| match it {
            Element::Value(value) => is_written_out(value),
            _ => false,
        }),
        _ => false,
    }
}

/// A record's fields have their own hints, and a text of several lines does not fit in one.
fn is_shown(value: &Value) -> bool {
    !matches!(
        value.data,
        Data::Record(_) | Data::Closure(_) | Data::Primitive(_) | Data::Contract(_)
    ) && value.as_str().is_none_or(|text| value.is_secret() || !text.contains('\n'))
}

/// An expression in a template has a value for each use.
fn computed_label<'a>(
    printer: &Printer<'_, 'a>,
    source: &str,
    values: &[Value<'a>],
) -> Option<String> {
    let shown = IndexSet::<_>::from_iter(values.iter().map(|value| printer.brief(*value)));
    let bare = |text: &str| text.replace(|it: char| it.is_whitespace() || it == ',', "");
    let says_nothing = |text: &String| text == "[…]" || bare(text) == bare(source);
    (!shown.iter().all(says_nothing)).then(|| format!("= {}", listed(shown, " | ")))
}

/// Of the blocks that one line makes, only what all inherit alike.
fn inherited_label<'a>(printer: &Printer<'_, 'a>, uses: &[Inherited<'a>]) -> Option<String> {
    let shown = uses.iter().map(|fields| {
        let field =
            |(path, value): &(String, Value<'a>)| format!("{path} = {}", printer.brief(*value));
        IndexSet::<_>::from_iter(fields.iter().map(field))
    });
    let shared = shown.reduce(|all, next| &all & &next).filter(|all| !all.is_empty())?;
    Some(format!("inherits {}", listed(shared, ", ")))
}

fn listed(all: IndexSet<String>, separator: &str) -> String {
    let mut text = String::new();
    for (number, next) in all.iter().enumerate() {
        if number > 0 {
            text += separator;
            if number == MOST_LISTED || text.len() > ROOM {
                return format!("{text}{} more", all.len() - number);
            }
        }
        text += next;
    }
    text
}
