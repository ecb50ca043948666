//! What an editor asks about a file, with no protocol, and on the caller's thread.
//!
//! Places are byte offsets in a file's text as UTF-8, with no byte-order mark. Unsaved text comes
//! through the compiler's [`Loader`], and errors with their fixes from [`Compiler::check`].

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::ide::completion::CompletionKind;
use crate::ide::outline::SymbolKind;
use crate::ide::{self, About, Analysis, Workspace};
use crate::{Compiler, Loader};

/// Answers questions about one file. [`Compiler::editor`] makes it.
///
/// It keeps nothing between questions. An offset past the end counts as the end, and one inside a
/// character as the start of that character.
pub struct Editor<'c> {
    analysis: Analysis<'c>,
    path: PathBuf,
}

/// A range of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The file, by its [canonical](Loader::canonical) name. The standard library's are on no disk.
    pub path: PathBuf,
    /// The range.
    pub bytes: Range<usize>,
}

/// A field, a name or a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// Its name.
    pub name: String,
    /// What follows the name: `: Nat ?= 1`, or `(list, separator)`.
    pub signature: String,
    /// Its `##` comment. Indented lines are examples.
    pub doc: String,
}

/// Something that could be written at the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Completion {
    /// Its name is the text to write.
    pub about: Description,
    /// The range that the text replaces.
    pub bytes: Range<usize>,
    /// For an icon: `field`, `function`, `name`, `value`, `keyword`, `file` or `folder`.
    pub kind: &'static str,
}

/// What the word at the cursor means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hover {
    /// Its declaration.
    pub about: Description,
    /// The word.
    pub bytes: Range<usize>,
    /// Lines that show its values or its type. Secrets are masked.
    pub values: Vec<String>,
}

/// The call around the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Call {
    /// The function. Its signature is only the contract of its result.
    pub about: Description,
    /// Its parameters.
    pub parameters: Vec<Description>,
    /// The index of the parameter that is being written.
    pub active: Option<usize>,
}

/// An entry in a file's outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name, or its path.
    pub name: String,
    /// The whole item.
    pub bytes: Range<usize>,
    /// For an icon: `field`, `record`, `name` or `function`.
    pub kind: &'static str,
    /// The items inside it.
    pub children: Vec<Symbol>,
}

impl<L: Loader + Sync> Compiler<L> {
    /// Starts on an editor's questions about a `.jl` or HCL file.
    pub fn editor(&self, path: impl AsRef<Path>) -> Editor<'_> {
        let analysis = self.reading(Workspace::new(&self.loader));
        Editor { path: analysis.loader.key(path.as_ref()), analysis }
    }
}

impl Editor<'_> {
    /// What could be written at an offset, the likeliest first. The caller narrows the list by
    /// what is typed.
    pub fn complete(&self, offset: usize) -> Vec<Completion> {
        let Some(found) = self.ask(offset, ide::completion::complete) else { return Vec::new() };
        let completion = |item: ide::completion::Completion| Completion {
            bytes: found.range.clone(),
            kind: match item.kind {
                _ if item.about.is_function => "function",
                CompletionKind::Field => "field",
                CompletionKind::Name => "name",
                CompletionKind::Value => "value",
                CompletionKind::Keyword => "keyword",
                CompletionKind::File => "file",
                CompletionKind::Folder => "folder",
            },
            about: describe(item.about),
        };
        found.items.into_iter().map(completion).collect()
    }

    /// What the word at an offset means.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let found = self.ask(offset, ide::hover::hover)?;
        Some(Hover { about: describe(found.about), bytes: found.range, values: found.values })
    }

    /// The call around an offset.
    pub fn signature(&self, offset: usize) -> Option<Call> {
        let found = self.ask(offset, ide::signature::signature)?;
        Some(Call {
            about: Description { name: found.name, signature: found.result, doc: found.doc },
            parameters: found.parameters.into_iter().map(describe).collect(),
            active: found.active,
        })
    }

    /// Where the word at an offset is declared.
    pub fn definition(&self, offset: usize) -> Option<Place> {
        self.ask(offset, ide::definition::definition).map(place)
    }

    /// Where the name at an offset is declared and used, here and in the files nearby.
    pub fn references(&self, offset: usize) -> Vec<Place> {
        let found = self
            .ask(offset, |it, path, offset| ide::references::references(it, path, offset, true));
        found.into_iter().map(place).collect()
    }

    /// The new text of each place that changes if the name at an offset gets another.
    ///
    /// # Errors
    ///
    /// Why it cannot be renamed so, in one line.
    pub fn rename(&self, offset: usize, name: &str) -> Result<Vec<(Place, String)>, String> {
        let edits = self.ask(offset, |it, path, at| ide::rename::rename(it, path, at, name))?;
        Ok(edits.into_iter().map(|edit| (place(edit.place), edit.text)).collect())
    }

    /// The file's items, as a tree.
    pub fn outline(&self) -> Vec<Symbol> {
        ide::outline::outline(&self.analysis, &self.path).into_iter().map(symbol).collect()
    }

    fn ask<T>(&self, offset: usize, question: impl FnOnce(&Analysis, &Path, usize) -> T) -> T {
        let offset = self.analysis.loader.text(&self.path).floor_char_boundary(offset);
        question(&self.analysis, &self.path, offset)
    }
}

fn describe(about: About) -> Description {
    Description { name: about.name, signature: about.signature, doc: about.doc }
}

fn place(place: ide::Place) -> Place {
    Place { path: place.path, bytes: place.range }
}

fn symbol(found: ide::outline::Symbol) -> Symbol {
    let kind = match found.kind {
        SymbolKind::Field => "field",
        SymbolKind::Record => "record",
        SymbolKind::Let => "name",
        SymbolKind::Function => "function",
    };
    let children = found.children.into_iter().map(symbol).collect();
    Symbol { name: found.name, bytes: found.range, kind, children }
}
