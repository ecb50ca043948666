//! Completion, hover and go to definition in Nomad's HCL, from the schema.

pub(super) mod scan;
mod schemas;

use std::ops::Range;
use std::path::Path;

use self::scan::{Entry, Scanned, scan};
use self::schemas::Body;
use super::about::About;
use super::completion::declared::{Reference, Side, Trail};
use super::completion::probe::name_around;
use super::completion::{Completion, CompletionKind, Completions};
use super::hover::Hover;
use super::session::Session;
use super::{Analysis, Place, values};
use crate::lang::source::{FileId, Span};
use crate::nomad::HOST;

pub fn complete(analysis: &Analysis, path: &Path, offset: usize) -> Option<Completions> {
    ask(analysis, path, offset, |cursor| cursor.complete())
}

pub fn hover(analysis: &Analysis, path: &Path, offset: usize) -> Option<Hover> {
    ask(analysis, path, offset, |cursor| {
        let (session, name) = (cursor.session, &cursor.text[cursor.name.clone()]);
        let about = cursor.about()?;
        let written = match cursor.scope() {
            Some("var") => values::field(session, values::inputs(session), name),
            Some(_) => values::written_at(session, name, about.declared?),
            None => values::written_at(session, name, Span::new(cursor.id, cursor.name.clone())),
        };
        Some(Hover { range: cursor.name.clone(), about, values: values::lines(session, written) })
    })
}

pub fn definition(analysis: &Analysis, path: &Path, offset: usize) -> Option<Place> {
    ask(analysis, path, offset, |cursor| Some(cursor.session.place(cursor.about()?.declared?)))
}

fn ask<T>(
    analysis: &Analysis,
    path: &Path,
    offset: usize,
    question: impl FnOnce(&Cursor) -> Option<T>,
) -> Option<T> {
    let path = Some(path).filter(|path| HOST.format.is_of(path))?;
    Session::run(analysis, path, |session| {
        let id = session.read(path)?;
        let text = session.machine.sources.file(id).text;
        let (file, offset) = (scan(text), text.floor_char_boundary(offset));
        if file.comments.iter().any(|comment| comment.start < offset && offset <= comment.end) {
            return None;
        }
        question(&Cursor { session, id, text, file, offset, name: name_around(text, offset) })
    })
}

struct Cursor<'s, 'a> {
    session: &'s Session<'s, 'a>,
    id: FileId,
    text: &'a str,
    file: Scanned<'a>,
    offset: usize,
    name: Range<usize>,
}

impl<'s, 'a> Cursor<'s, 'a> {
    fn body(&self, block: Option<usize>) -> Option<Body<'s, 'a>> {
        Body::of(self.session, &self.file, self.text, block?)
    }

    /// `var` or `local`, if the name follows that and a dot.
    fn scope(&self) -> Option<&'a str> {
        let dot = self.text[..self.name.start].strip_suffix('.')?.len();
        Some(&self.text[name_around(self.text, dot)]).filter(|it| matches!(*it, "var" | "local"))
    }

    fn declared_in(&self, scope: &str) -> Vec<About> {
        let declared = |(index, entry): (usize, &Entry<'a>)| {
            let outer = entry.parent.map(|outer| self.file.entries[outer].name);
            let (name, range) = match (scope, outer) {
                ("var", None) if entry.name == "variable" => entry.label.clone()?,
                ("var", Some("variables")) | ("local", Some("locals")) => {
                    (entry.name, entry.range.clone())
                }
                _ => return None,
            };
            let argument = |name| {
                let inside =
                    self.file.children(Some(index)).find(|it| it.name == name)?.inside.clone()?;
                Some(self.text[inside].trim())
            };
            Some(About {
                name: name.to_owned(),
                signature: argument("type").map(|it| format!(": {it}")).unwrap_or_default(),
                doc: argument("description").unwrap_or_default().trim_matches('"').to_owned(),
                is_function: false,
                declared: Some(Span::new(self.id, range)),
            })
        };
        self.file.entries.iter().enumerate().filter_map(declared).collect()
    }

    fn about(&self) -> Option<About> {
        let name = &self.text[self.name.clone()];
        if let Some(scope) = self.scope() {
            return self.declared_in(scope).into_iter().find(|it| it.name == name);
        }
        let entry = self.file.entries.iter().find(|entry| entry.range == self.name)?;
        self.body(entry.parent)?.about(schemas::kind(entry))
    }

    fn complete(&self) -> Option<Completions> {
        let range = self.name.start..self.offset;
        if let Some(scope) = self.scope() {
            let name = |about| Completion { about, kind: CompletionKind::Name };
            return Some(Completions {
                range,
                items: self.declared_in(scope).into_iter().map(name).collect(),
            });
        }
        let around = self.file.around(self.offset);
        if let Some(argument) = around.filter(|index| !self.file.entries[*index].is_block) {
            return self.complete_value(argument);
        }
        let before = self.text[..self.name.start].trim_end_matches([' ', '\t']);
        let body = self.body(around).filter(|_| before.ends_with(['\n', '{']))?;
        let is_set = |name: &&str| {
            let mut others = self.file.children(around).filter(|it| it.range != self.name);
            others.any(|other| other.name == *name && !other.is_block)
        };
        let abouts =
            body.names().into_iter().filter(|name| !is_set(name)).filter_map(|it| body.about(it));
        let items = abouts.map(|about| Completion { about, kind: CompletionKind::Field }).collect();
        Some(Completions { range, items })
    }

    fn complete_value(&self, argument: usize) -> Option<Completions> {
        let content = |string: &Range<usize>| {
            let inner = &self.text[string.start + 1..string.end];
            let end = string.start + 1 + inner.strip_suffix('"').unwrap_or(inner).len();
            let typed = string.start + 1..if end < string.end { end } else { self.offset };
            (string.start < self.offset && self.offset <= end).then_some(typed)
        };
        let quoted = self.file.strings.iter().find_map(content);
        let (entry, is_quoted) = (&self.file.entries[argument], quoted.is_some());
        if !is_quoted && self.text[..self.name.start].ends_with(['.', '"']) {
            return None;
        }
        let body = self.body(entry.parent)?;
        let choices = body.choices(entry.name).into_iter();
        let mut items: Vec<Completion> =
            choices.filter_map(|it| Completion::value(&it, is_quoted)).collect();
        if let Some(reference) =
            Reference::of(self.session, body.about(entry.name)?.declared?, Side::Values)
        {
            let written: Vec<Trail> =
                (0..self.file.entries.len()).map(|it| self.trail(it)).collect();
            let names = reference.names(self.session, &self.trail(argument), &written).into_iter();
            items.extend(names.filter_map(|name| Completion::text(name, is_quoted)));
        }
        Some(Completions { range: quoted.unwrap_or(self.name.start..self.offset), items })
    }

    fn trail(&self, index: usize) -> Trail<'a> {
        let lineage = self.file.lineage(Some(index)).into_iter().map(|it| &self.file.entries[it]);
        let names = |it: &Entry<'a>| [Some(it.name), it.label.as_ref().map(|(label, _)| *label)];
        lineage.flat_map(names).flatten().map(Some).collect()
    }
}
