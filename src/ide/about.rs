//! What is shown of a field, a name or a function.

use std::path::Path;

use super::completion::probe::PLACEHOLDER;
use super::session::{Session, Source};
use super::words::{self, Part};
use crate::lang::eval::Data;
use crate::lang::inspect::{Entry, Reader};
use crate::lang::source::{Site, Span, stdlib};
use crate::lang::syntax::ast::{Assignment, Expr, ExprKind, Field, Item, ItemKind};
use crate::lang::syntax::doc_above;

const LONGEST_QUOTE: usize = 160;
const MOST_NAMES_FOR_SECRETS: usize = 16;

#[derive(Clone, Default)]
pub struct About {
    pub name: String,
    /// What follows the name: `: Nat ?= 1`, or `(list, separator)`.
    pub signature: String,
    pub doc: String,
    pub is_function: bool,
    pub declared: Option<Span>,
}

#[derive(Default)]
pub struct Signature {
    pub name: String,
    pub doc: String,
    pub parameters: Vec<About>,
    /// `: Contract`, if it has one.
    pub result: String,
    pub active: Option<usize>,
}

impl About {
    /// A field as `jobc doc` describes it.
    pub fn documented(Entry { item, .. }: Entry, declared: Option<Span>) -> About {
        let (name, signature, doc) = (item.name, item.signature, item.doc);
        About { name, signature, doc, is_function: item.is_function, declared }
    }

    /// A name of the prelude. Its value is not computed, since that would load most of the stdlib.
    pub fn global(name: &str, index: Option<&Source>) -> About {
        let is_it = |item: &&Item| {
            words::path_of(item)
                .first()
                .zip(index)
                .is_some_and(|(key, index)| &index.text[key.span.range()] == name)
        };
        let item = index.and_then(|index| Some((index, index.tree.items.iter().find(is_it)?)));
        let doc = item.and_then(|(index, item)| doc_above(index.text, item.span.start as usize));
        About { name: name.to_owned(), doc: doc.unwrap_or_default(), ..About::default() }
    }

    /// A name as the text declares it.
    pub fn written(source: &Source, declared: Span) -> About {
        let Some(word) = words::at(&source.tree, declared.start as usize) else {
            return About::default();
        };
        let (item, contract, value) = match word.part {
            Part::Let(item @ &Item { kind: ItemKind::Let { contract, value, .. }, .. }) => {
                (Some(item), contract, Some((Assignment::Define, value)))
            }
            Part::Key(
                item @ &Item { kind: ItemKind::Field(Field { path, contract, value }), .. },
                index,
            ) if index + 1 == path.len() => (Some(item), contract, value),
            Part::Parameter(it) => {
                (None, it.contract, it.default.map(|it| (Assignment::Default, it)))
            }
            _ => (None, None, None),
        };
        let mut signature =
            contract.map(|it| format!(": {}", quote(source, it.span))).unwrap_or_default();
        let mut is_function = false;
        match value {
            Some((_, &Expr { kind: ExprKind::Function(function), span })) => {
                let head = quote(source, Span { end: function.body.span.start, ..span });
                let head = head.trim_start_matches("fn");
                let head = match head.rsplit_once("=>") {
                    Some((whole, _)) => Some(whole.trim().to_owned()),
                    None => head.ends_with("= …").then(|| format!("{})", head.trim())),
                };
                (signature, is_function) = (head.unwrap_or("(…)".to_owned()), true);
            }
            Some((_, &Expr { kind: ExprKind::Import { .. }, span })) => {
                signature += &format!(" = {}", quote(source, span));
            }
            Some((Assignment::Default, default)) => {
                let default = quote(source, default.span);
                let is_secret = secret_in(source, &format!("{signature} {default}")).is_some();
                signature += &format!(" ?= {}", if is_secret { "(secret)" } else { &default });
            }
            _ => {}
        }
        let doc = item.and_then(|item| doc_above(source.text, item.span.start as usize));
        let (name, doc) = (word.text.to_owned(), doc.unwrap_or_default());
        About { name, signature, doc, is_function, declared: Some(declared) }
    }
}

impl<'e, 'a> Session<'e, 'a> {
    /// A doc reader that shows every schema as `{ … }`. Naming one would load the whole stdlib.
    pub fn reader(&self) -> Reader<'e, 'a> {
        Reader::new(self.machine, Data::Null.at(Site::NONE), None)
    }

    /// The file that documents the prelude.
    pub fn prelude(&self) -> Option<Source<'a>> {
        self.source(&Path::new(stdlib::ROOT).join("index.jl"))
    }
}

/// Where a text first names `Secret`, or a contract at the top of the file that is made from it.
fn secret_in(source: &Source, text: &str) -> Option<usize> {
    let first = |text: &str, names: &[&str]| names.iter().filter_map(|name| text.find(name)).min();
    let mut names = vec!["Secret"];
    for item in source.tree.items {
        let written = &source.text[item.span.range()];
        let mut words = written.trim_start_matches("let ").split([' ', '=']);
        if let Some(name) = words.next().filter(|it| it.starts_with(char::is_uppercase))
            && names.len() < MOST_NAMES_FOR_SECRETS
            && first(written, &names).is_some()
        {
            names.push(name);
        }
    }
    first(text, &names)
}

/// A span's text on one line. It is cut short when it is long, and before a Secret's value.
pub fn quote(source: &Source, span: Span) -> String {
    let line = source.text[span.range()].lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let mut line = line.replace(PLACEHOLDER, "…");
    let gives_value = |at: &usize| {
        !line[..*at].ends_with(['<', '>', '!', '=']) && !line[at + 1..].starts_with(['>', '~', '='])
    };
    let secret = secret_in(source, &line).unwrap_or(line.len());
    if let Some(at) =
        line.match_indices('=').map(|it| it.0).filter(|at| *at > secret).find(gives_value)
    {
        line.replace_range(at + 1.., " …");
    }
    let end = line.floor_char_boundary(LONGEST_QUOTE);
    format!("{}{}", &line[..end], if end < line.len() { "…" } else { "" })
}
