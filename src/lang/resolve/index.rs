//! What each name of a file means, noted on request while the file is resolved.

use super::scopes::Scope;
use super::{Findings, Name, Resolver, Visibility};
use crate::lang::source::Span;
use crate::lang::syntax::ast;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A `let`, a parameter, a loop variable or a pattern's key.
    Binding(Span),
    /// A field, by where its braces first write it.
    Field(Span),
    /// A name of the prelude, or of nothing.
    Outside,
}

#[derive(Default)]
pub struct Index<'a> {
    /// Each name that is bound, read, or written at the start of a path.
    pub mentions: Vec<(Span, Target)>,
    /// The names that could stand in place of the one at the cursor, the nearest first.
    pub visible: Vec<(&'a str, Target)>,
    cursor: Option<usize>,
}

impl<'a> Resolver<'_, 'a> {
    /// Goes through a tree even if its brackets had to be guessed.
    pub fn index(
        mut self,
        file: &ast::File<'a>,
        cursor: Option<usize>,
    ) -> (Index<'a>, Findings<'a>) {
        self.index = Some(Index { cursor, ..Index::default() });
        self.program(&ast::File { is_reliable: true, ..*file }, None);
        (self.index.unwrap_or_default(), self.findings)
    }

    pub(super) fn note(&mut self, span: Span, target: Target) {
        if let Some(index) = &mut self.index {
            index.mentions.push((span, target));
        }
    }

    pub(super) fn note_write(&mut self, name: Name<'a>, span: Span) {
        if self.index.is_some() {
            let first = *self.current_braces().first_writes.entry(name).or_insert(span);
            self.note(span, Target::Field(first));
        }
    }

    pub(super) fn note_read(&mut self, name: Name<'a>, span: Span) {
        let Some(index) = &self.index else { return };
        if index.cursor == Some(span.start as usize) {
            let globals =
                self.globals.names.iter().filter(|it| it.visibility == Visibility::Everywhere);
            let mut names = indexmap::IndexSet::new();
            names.extend(self.scopes.iter().rev().flat_map(Scope::names));
            names.extend(globals.map(|global| self.names.intern(global.name)));
            let meanings = names.into_iter().map(|name| (name.as_str(), self.target(name)));
            let exists = |(name, target): &(&str, Target)| {
                *target != Target::Outside || self.global(name, false).is_some()
            };
            let visible = meanings.filter(exists).collect();
            self.index.get_or_insert_default().visible = visible;
        }
        self.note(span, self.target(name));
    }
}
