//! The editor's questions for Nomad's HCL, answered from the schema and from a scan of the text.

mod completion;
mod functions;
mod names;
pub(super) mod scan;
mod schemas;

use std::ops::Range;
use std::path::Path;

pub use self::completion::{complete, string_at};
pub use self::names::{Scope, mentions, name_at};

use self::scan::{Entry, Scanned, scan};
use self::schemas::Body;
use super::about::{About, Signature};
use super::completion::probe::name_around;
use super::hover::Hover;
use super::outline::{Symbol, SymbolKind};
use super::session::Session;
use super::{Analysis, Place, strings, values};
use crate::lang::source::{FileId, Span};
use crate::nomad::HOST;

pub fn is_hcl(path: &Path) -> bool {
    HOST.format.is_of(path)
}

pub fn hover(analysis: &Analysis, path: &Path, offset: usize) -> Option<Hover> {
    ask(analysis, path, offset, |cursor| {
        let (session, name) = (cursor.session, cursor.word());
        let about = cursor.about()?;
        let written = |name, range| values::written_at(session, name, Span::new(cursor.id, range));
        let found = match (cursor.declaration(), cursor.entry()) {
            (Some((scope, _)), _) => cursor.values_of(scope, name, about.declared?),
            (_, Some((_, entry))) if !entry.is_block => written(name, entry.range.clone()),
            _ => Vec::new(),
        };
        // A block has no key to find it by, so its text stands for it.
        let block = cursor.entry().filter(|(_, entry)| entry.name == "template");
        let text =
            block.and_then(|it| cursor.file.children(Some(it.0)).find(|it| it.name == "data"));
        let texts = text.map_or_else(|| found.clone(), |it| written(it.name, it.range.clone()));
        let rendered = texts.first().map(|it| strings::rendering_of(session, it));
        let values = [values::lines(session, found), rendered.unwrap_or_default()].concat();
        Some(Hover { range: cursor.name.clone(), about, values })
    })
}

pub fn definition(analysis: &Analysis, path: &Path, offset: usize) -> Option<Place> {
    ask(analysis, path, offset, |cursor| Some(cursor.session.place(cursor.about()?.declared?)))
}

pub fn signature(analysis: &Analysis, path: &Path, offset: usize) -> Option<Signature> {
    ask(analysis, path, offset, |cursor| {
        let (name, position) = cursor.file.call_around(cursor.text, cursor.offset)?;
        functions::signature(cursor.session, &cursor.text[name], position)
    })
}

/// The blocks and arguments, nested to at most so many levels.
pub fn outline(text: &str, levels: usize) -> Vec<Symbol> {
    let file = scan(text);
    // The symbols of the file, and then of each entry. An entry comes after its block.
    let mut children = Vec::from_iter((0..=file.entries.len()).map(|_| Vec::new()));
    for (index, entry) in file.entries.iter().enumerate().rev() {
        let Some(inside) = entry.inside.as_ref() else { continue };
        if file.lineage(Some(index)).len() > levels {
            continue;
        }
        let end = entry.label.as_ref().map_or(entry.range.end, |(_, range)| range.end);
        let name_range = entry.range.start..end;
        let kind = match names::declared_by(&file, entry) {
            Some(_) => SymbolKind::Let,
            None if entry.is_block => SymbolKind::Record,
            None => SymbolKind::Field,
        };
        let end = text[..text.len().min(inside.end + usize::from(entry.is_block))].trim_end().len();
        let own = std::mem::take(&mut children[index + 1]);
        children[entry.parent.map_or(0, |it| it + 1)].push(Symbol {
            name: text[name_range.clone()].to_owned(),
            kind,
            range: entry.range.start..end,
            name_range,
            children: own.into_iter().rev().collect(),
        });
    }
    children.swap_remove(0).into_iter().rev().collect()
}

fn ask<T>(
    analysis: &Analysis,
    path: &Path,
    offset: usize,
    question: impl FnOnce(&Cursor) -> Option<T>,
) -> Option<T> {
    let path = Some(path).filter(|path| is_hcl(path))?;
    Session::run(analysis, path, |session| {
        let text = session.machine.sources.file(session.read(path)?).text;
        question(&Cursor::new(session, text, offset)?)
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
    /// None in a comment.
    fn new(session: &'s Session<'s, 'a>, text: &'a str, offset: usize) -> Option<Self> {
        let (file, offset) = (scan(text), text.floor_char_boundary(offset));
        if file.comments.iter().any(|comment| comment.start < offset && offset <= comment.end) {
            return None;
        }
        let (id, name) = (session.read(session.file)?, name_around(text, offset));
        Some(Cursor { session, id, text, file, offset, name })
    }

    fn word(&self) -> &'a str {
        &self.text[self.name.clone()]
    }

    fn body(&self, block: Option<usize>) -> Option<Body<'s, 'a>> {
        Body::of(self.session, &self.file, self.text, block)
    }

    /// The block or argument whose name is at the cursor.
    fn entry(&self) -> Option<(usize, &Entry<'a>)> {
        let has_it = |it: &Entry| {
            let label = it.label.as_ref().filter(|_| it.name == "dynamic");
            it.range == self.name || label.is_some_and(|label| label.1.contains(&self.offset))
        };
        self.file.entries.iter().enumerate().find(|(_, entry)| has_it(entry))
    }

    fn about(&self) -> Option<About> {
        if let Some((scope, name)) = self.declaration() {
            return self.declared_in(scope).into_iter().find(|it| it.name == name);
        }
        if let Some((_, entry)) = self.entry() {
            return self.body(entry.parent)?.about(schemas::kind(entry));
        }
        let is_call = self.text[self.name.end..].starts_with('(') && self.file.is_code(self.offset);
        is_call.then(|| functions::about(self.session, self.word()))?
    }
}
