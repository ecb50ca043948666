//! Turns the `edits` of a rule's message into edits of the file. `stdlib/std/rule.jl` lists their forms.

use super::entries::{self, Edit, Entry};
use crate::lang::diagnostic::path::{Key, Path};

use crate::lang::eval::{Data, Machine, Place, Record, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::Mode;
use crate::lang::source::{Span, is_program};

/// The names that lead to a new field, and the text of its value. With no text it is an empty record.
pub type Addition<'a> = (Vec<Name<'a>>, Option<String>);

/// A record, and the names that lead on from it.
type Route<'a> = (&'a Record<'a>, Vec<Name<'a>>);

impl<'a> Machine<'a> {
    /// `blamed` is the field that the rule points at. None unless every change can be made.
    pub(super) fn restructure(
        &self,
        blamed: Place<'a>,
        changes: &[Value<'a>],
    ) -> Option<Vec<Edit>> {
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for change in changes {
            let field = |name| self.lookup(change.as_record()?, self.names.intern(name)).ok()?;
            let route = |name| self.route(blamed, field(name)?);
            if field("remove").is_some() {
                removed.extend(self.entries_at(self.end_of(&route("remove")?)?)?);
                continue;
            }
            let text = match field("from") {
                Some(_) => {
                    let [entry] = self.entries_at(self.end_of(&route("from")?)?)?[..] else {
                        return None;
                    };
                    let text =
                        Some(entry.written(entry.value)).filter(|text| !text.contains('\n'))?;
                    Some(if field("listed").is_some() {
                        format!("[{text}]")
                    } else {
                        text.to_owned()
                    })
                }
                None if field("to")?.as_record().is_some() => None,
                None => Some(self.literal(field("to")?.data)?),
            };
            added.push((route("set")?, text));
        }
        // What is made by a loop or a condition would be lost.
        let is_fixed = |entry: &Entry| {
            let mut words = entry
                .written(entry.whole)
                .lines()
                .filter_map(|line| line.split_whitespace().next());
            !words.any(|word| matches!(word, "dynamic" | "for" | "if" | "let"))
        };
        removed.iter().all(is_fixed).then(|| self.edits(blamed, removed, added))?
    }

    /// Writes a field that has only its default.
    pub(super) fn set_unwritten(&self, place: Place<'a>, value: Value<'a>) -> Option<Vec<Edit>> {
        let Place::Field(record, name) = place else { return None };
        self.edits(place, Vec::new(), vec![((record, vec![name]), Some(self.literal(value.data)?))])
    }

    fn route(&self, blamed: Place<'a>, path: Value<'a>) -> Option<Route<'a>> {
        let steps = self.elements(path.as_list()?).ok()?;
        let names = |steps: &[Value<'a>]| {
            steps.iter().map(|it| Some(self.names.intern(it.as_str()?))).collect::<Option<_>>()
        };
        match (&steps[..], blamed) {
            ([Value { data: Data::Record(record), .. }, rest @ ..], _) => {
                Some((record, names(rest)?))
            }
            ([], Place::Field(record, name)) => Some((record, vec![name])),
            (_, Place::Field(record, _)) => Some((record, names(&steps)?)),
            _ => None,
        }
    }

    /// The place that a route leads to, if each record on the way exists.
    fn end_of(&self, (record, names): &Route<'a>) -> Option<Place<'a>> {
        let (last, on_the_way) = names.split_last()?;
        let holder = on_the_way
            .iter()
            .try_fold(*record, |it, name| self.lookup(it, *name).ok()??.as_record());
        Some(Place::Field(holder?, *last))
    }

    /// Each entry that gives a field its value. There is at least one.
    fn entries_at(&self, place: Place<'a>) -> Option<Vec<Entry<'a>>> {
        let Place::Field(record, name) = place else { return None };
        let instance = self.instance(record).ok()?;
        let writes = self.writes_of(instance, instance.id_of(name)?).into_iter();
        let own = writes
            .filter(|it| !instance.flags(it.layer).is_schema && it.write.mode != Mode::Contract);
        own.map(|found| self.entry(found.write))
            .collect::<Option<Vec<_>>>()
            .filter(|all| !all.is_empty())
    }

    fn edits(
        &self,
        blamed: Place<'a>,
        mut removed: Vec<Entry<'a>>,
        added: Vec<(Route<'a>, Option<String>)>,
    ) -> Option<Vec<Edit>> {
        let near = self.user_span(self.place_site(blamed))?;
        let source = self.sources.file(near.file);
        let mut edits = Vec::new();
        // The additions to each record, with its braces.
        let mut groups: Vec<(&Record, Option<Span>, Vec<Addition>)> = Vec::new();
        for (route, text) in added {
            if let Some(entries) = self.end_of(&route).and_then(|place| self.entries_at(place)) {
                let [entry] = entries[..] else { return None };
                edits.push((entry.value, text?));
                continue;
            }
            // In a program, a field that takes the place of a dotted one needs no braces.
            let is_beside =
                matches!(blamed, Place::Field(holder, _) if std::ptr::eq(holder, route.0));
            let takes_its_place =
                is_beside && is_program(&source.path) && removed.iter().any(|it| it.name == near);
            let (record, braces, names) = match takes_its_place {
                true => (route.0, None, route.1),
                false => self.nearest_braces(route, near)?,
            };
            match groups.iter_mut().find(|(other, ..)| std::ptr::eq(*other, record)) {
                Some((.., fields)) => fields.push((names, text)),
                None => groups.push((record, braces, vec![(names, text)])),
            }
        }
        for (record, braces, fields) in groups {
            let indent = braces.map_or("  ", |braces| entries::indent_within(source.text, braces));
            let lines = match is_program(&source.path) {
                true => fields.iter().map(as_item).collect(),
                false => {
                    self.notation.get()?.lines(self, &record.place.get().keys(), &fields, indent)?
                }
            };
            let is_beside =
                matches!(blamed, Place::Field(holder, _) if std::ptr::eq(holder, record));
            let is_alone =
                |entry: &Entry| lines.len() == 1 || entry.whole.start == entry.name.start;
            match removed
                .iter()
                .position(|it| is_beside && it.name == near && it.value != it.whole && is_alone(it))
            {
                Some(index) => edits.push(removed.remove(index).replacement(&lines)),
                None => edits.extend(entries::insertion(
                    source.text,
                    braces?,
                    self.item_around(near, braces?),
                    &lines,
                    is_program(&source.path),
                )?),
            }
            // Two fixes must not each add one block, so both edit the same character.
            let first =
                braces.filter(|_| lines.len() > 1).map(|it| Span { end: it.start + 1, ..it });
            edits.extend(first.map(|span| (span, self.sources.text(span).to_owned())));
        }
        edits.extend(removed.into_iter().map(Entry::removal));
        edits.sort_by_key(|(span, _)| *span);
        let are_apart = edits.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start);
        (are_apart && edits.iter().all(|(span, _)| span.file == near.file)).then_some(edits)
    }

    /// The outermost expression in some braces that holds `near`.
    fn item_around(&self, near: Span, braces: Span) -> Span {
        let is_inside = |it: &Span| braces.start < it.start && it.end < braces.end;
        let spans = self.sources.spans_in(near.file).into_iter().filter(is_inside);
        spans.filter(|it| it.contains(near)).min_by_key(|it| it.start).unwrap_or(near)
    }

    /// The last record on a route that has braces of its own around `near`, or within those.
    fn nearest_braces(
        &self,
        (start, names): Route<'a>,
        near: Span,
    ) -> Option<(&'a Record<'a>, Option<Span>, Vec<Name<'a>>)> {
        let mut steps: Vec<(&Record, Name)> = Vec::new();
        for place in start.place.get().outwards() {
            let Place::Field(record, name) = place else { break };
            steps.insert(0, (record, name));
        }
        let (first, mut record) = (steps.len(), Some(start));
        for name in &names {
            let Some(holder) = record else { break };
            steps.push((holder, *name));
            record = self.lookup(holder, *name).ok()?.and_then(Value::as_record);
        }
        let all = Vec::from_iter(steps[..first].iter().map(|(_, name)| *name).chain(names));
        let mut best: Option<(usize, Span)> = None;
        for (index, (record, _)) in steps.iter().enumerate() {
            let layers = self
                .instance(record)
                .ok()?
                .layout
                .layers
                .iter()
                .filter(|it| !it.flags.is_schema && !it.braces.is_path);
            let mut spans = layers
                .filter_map(|layer| self.user_span(layer.braces.site))
                .filter(|it| self.sources.text(*it).ends_with('}'));
            let is_root = matches!(record.place.get(), Place::Root);
            let found = spans.find(|span| {
                span.contains(near) || best.is_some_and(|(_, outer)| outer.contains(*span))
            });
            best = found.filter(|_| !is_root).map(|span| (index, span)).or(best);
        }
        best.map(|(index, span)| (steps[index].0, Some(span), all[index..].to_vec()))
    }
}

fn as_item((names, value): &Addition) -> String {
    let path = Vec::from_iter(names.iter().map(|name| Key::Name(name.as_str())));
    format!("{} = {}", Path(&path), value.as_deref().unwrap_or("{}"))
}
