//! Variables and locals: where each is declared, and where it is read.

use std::ops::Range;
use std::path::Path;

use super::scan::{Entry, Scanned, Token, scan};
use super::{Cursor, ask};
use crate::ide::Analysis;
use crate::ide::about::About;
use crate::ide::values::{self, Values};
use crate::lang::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Var,
    Local,
}

impl Scope {
    pub fn word(self) -> &'static str {
        match self {
            Scope::Var => "var",
            Scope::Local => "local",
        }
    }

    pub(super) fn of(word: &str) -> Option<Scope> {
        [Scope::Var, Scope::Local].into_iter().find(|it| it.word() == word)
    }
}

#[derive(Default)]
pub struct Mentions {
    pub declarations: Vec<Range<usize>>,
    pub reads: Vec<Range<usize>>,
    /// The first `var` or `local` with no name after it, which may read any of them.
    pub whole: Option<usize>,
}

/// The variable or the local at the cursor.
pub fn name_at(analysis: &Analysis, path: &Path, offset: usize) -> Option<(Scope, String)> {
    ask(analysis, path, offset, |it| it.declaration().map(|(scope, name)| (scope, name.to_owned())))
}

pub fn mentions(text: &str, scope: Scope, name: &str) -> Mentions {
    let (file, mut found) = (scan(text), Mentions::default());
    let declared = file.entries.iter().filter_map(|it| declared_by(&file, it));
    found.declarations =
        declared.filter(|it| it.0 == scope && it.1 == name).map(|it| it.2).collect();
    for (index, (token, range)) in file.tokens.iter().enumerate() {
        let is_member = index > 0 && file.tokens[index - 1].0 == Some(Token::Dot);
        if *token != Some(Token::Name) || &text[range.clone()] != scope.word() || is_member {
            continue;
        }
        match &file.tokens[index + 1..] {
            [(Some(Token::Dot), _), (Some(Token::Name), read), ..] => {
                found.reads.extend((&text[read.clone()] == name).then(|| read.clone()))
            }
            [(Some(Token::Equals | Token::OpenBrace), _), ..] => {}
            _ => found.whole = found.whole.or(Some(range.start)),
        }
    }
    found
}

/// The name that an entry declares, and its range without quotes.
pub fn declared_by<'t>(
    file: &Scanned<'t>,
    entry: &Entry<'t>,
) -> Option<(Scope, &'t str, Range<usize>)> {
    let outer = entry.parent.map(|it| &file.entries[it]);
    match outer.map(|it| (it.name, it.parent)) {
        None if entry.name == "variable" => {
            let (name, range) = entry.label.clone()?;
            let start = range.start + usize::from(range.len() > name.len());
            Some((Scope::Var, name, start..start + name.len()))
        }
        Some(("variables", None)) => Some((Scope::Var, entry.name, entry.range.clone())),
        Some(("locals", None)) => Some((Scope::Local, entry.name, entry.range.clone())),
        _ => None,
    }
}

impl<'a> Cursor<'_, 'a> {
    /// `var` or `local`, if the name follows that and a dot.
    pub(super) fn scope(&self) -> Option<Scope> {
        let dot = self.text[..self.name.start].strip_suffix('.')?.len();
        let word = super::name_around(self.text, dot);
        let is_root = !self.text[..word.start].ends_with('.') && self.file.is_code(self.offset);
        Scope::of(&self.text[word]).filter(|_| is_root)
    }

    /// The variable or the local that is read or declared at the cursor.
    pub(super) fn declaration(&self) -> Option<(Scope, &'a str)> {
        let mut declared = self.file.entries.iter().filter_map(|it| declared_by(&self.file, it));
        let scope = self.scope().or_else(|| Some(declared.find(|it| it.2 == self.name)?.0))?;
        Some((scope, self.word())).filter(|it| !it.1.is_empty())
    }

    /// The value of a variable or a local, whose name is `declared` there.
    pub(super) fn values_of(&self, scope: Scope, name: &'a str, declared: Span) -> Values<'a> {
        match scope {
            Scope::Var => values::field(self.session, values::inputs(self.session), name),
            Scope::Local => values::written_at(self.session, name, declared),
        }
    }

    pub(super) fn declared_in(&self, scope: Scope) -> Vec<About> {
        let declared = |(index, entry): (usize, &Entry<'a>)| {
            let (_, name, range) = declared_by(&self.file, entry).filter(|it| it.0 == scope)?;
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
}
