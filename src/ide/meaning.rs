//! Where each word of a `.jl` file is declared: by the resolver's scopes, and else by the checker's types.

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::about::About;
use super::session::{Session, Source};
use super::trail::{self, Step};
use super::typed::Types;
use super::words::{self, Part, Word};
use super::{Place, records};
use crate::lang::resolve::Meaning;
use crate::lang::resolve::index::Target;
use crate::lang::source::{Span, is_program, stdlib};

pub struct Program<'s, 'a> {
    pub session: &'s Session<'s, 'a>,
    pub source: Source<'a>,
    targets: OnceCell<FxHashMap<Span, Target>>,
    types: OnceCell<Types<'s, 'a>>,
}

impl<'s, 'a> Program<'s, 'a> {
    pub fn new(session: &'s Session<'s, 'a>, source: Source<'a>) -> Program<'s, 'a> {
        Program { session, source, targets: OnceCell::new(), types: OnceCell::new() }
    }

    /// Asks a question of a file. None if it is not a `.jl` file that can be read.
    pub fn ask<T>(
        analysis: &super::Analysis,
        path: &Path,
        question: impl FnOnce(&Program) -> Option<T>,
    ) -> Option<T> {
        let path = Some(path).filter(|path| is_program(path))?;
        Session::run(analysis, path, |session| {
            question(&Program::new(session, session.source(path)?))
        })
    }

    pub fn word_at(&self, offset: usize) -> Option<Word<'a>> {
        words::at(&self.source.tree, offset)
    }

    pub fn types(&self) -> &Types<'s, 'a> {
        self.types.get_or_init(|| Types::of(self.session, &self.source))
    }

    /// The binding or field that the resolver ties a word to. None for a word that it does not resolve.
    pub fn target(&self, word: &Word) -> Option<Target> {
        let index = || self.session.index(&self.source, None).0.mentions.into_iter().collect();
        self.targets.get_or_init(index).get(&word.span).copied()
    }

    /// The field that a key writes or a member reads, as its record's type has it.
    pub fn field(&self, word: &Word<'a>) -> Option<About> {
        match word.part {
            Part::Key(item, index) => {
                self.types().key(&self.source, item, index, word.text).or_else(|| {
                    let (steps, _) = self.overlay_around(word)?;
                    let found = records::fields(self.session, &steps, |name| name == word.text);
                    let about =
                        found.into_iter().map(|it| it.about).find(|it| it.name == word.text);
                    about.filter(|it| {
                        it.declared.is_some_and(|it| {
                            self.session.place(it) != self.session.place(word.span)
                        })
                    })
                })
            }
            Part::Member(record) => self.types().member(record, word.text),
            _ => None,
        }
    }

    /// The write that a key of an overlay replaces, or adds to.
    pub fn overridden(&self, word: &Word<'a>) -> Option<Place> {
        let (steps, overlay) =
            matches!(word.part, Part::Key(..)).then(|| self.overlay_around(word))??;
        records::overridden(self.session, &steps, word.text, &self.session.place(overlay))
    }

    /// The way to a key's record, and the braces or the file that lays the key over another record.
    fn overlay_around(&self, key: &Word) -> Option<(Vec<Step<'a>>, Span)> {
        let tree = &self.source.tree;
        let whole = self.session.examined.is_overlay.then_some(tree.span);
        let overlay = trail::laid_over(tree, key.span).or(whole)?;
        Some((trail::steps_to(tree, key.span)?, overlay))
    }

    /// Where a word is declared. A field has two places: its schema's, and then its own braces'.
    pub fn declarations(&self, word: &Word<'a>) -> Vec<Span> {
        let scoped = || match self.target(word) {
            Some(Target::Binding(span) | Target::Field(span)) => Some(span),
            _ => None,
        };
        let typed = || self.field(word).and_then(|field| field.declared);
        let found = match word.part {
            Part::Name => [scoped().or_else(|| self.module(word.text)), None],
            Part::Key(..) => [typed(), scoped().or(Some(word.span))],
            Part::Member(record) => return self.types().origins(record, word.text),
            Part::Let(_) | Part::Parameter(_) | Part::Variable => [Some(word.span), None],
            Part::Argument(callee) => {
                let parameters = self.types().function(callee).map(|function| function.parameters);
                let named = parameters.into_iter().flatten().find(|it| it.name == word.text);
                [named.and_then(|parameter| parameter.declared), None]
            }
            Part::Import => {
                [self.session.locate(word.text, word.span).and_then(|it| self.start_of(&it)), None]
            }
            Part::Text => [None, None],
        };
        found.into_iter().flatten().collect()
    }

    fn module(&self, name: &str) -> Option<Span> {
        match self.session.machine.globals.names.iter().find(|it| it.name == name)?.meaning {
            Meaning::Module(file) => self.start_of(&Path::new(stdlib::ROOT).join(file)),
            _ => None,
        }
    }

    fn start_of(&self, path: &Path) -> Option<Span> {
        Some(Span::new(self.session.read(path)?, 0..0))
    }
}
