//! What could be written at the cursor. The editor narrows the list by what is typed.
//!
//! It takes types and scopes, which cost the same however much a job computes. Only a port's or a
//! volume's name is evaluated, and only in its own group.

pub mod declared;
mod paths;
pub mod probe;

use std::ops::Range;
use std::path::Path;

use self::declared::{Reference, Side, Trail};
use self::probe::{PLACEHOLDER, Probe, probe};
use super::about::About;
use super::meaning::Program;
use super::session::Session;
use super::tree::{self, Node};
use super::words::{self, Part, Word};
use super::{Analysis, hcl};
use crate::lang::diagnostic::words::segment;
use crate::lang::resolve::index::Target;
use crate::lang::source::is_program;
use crate::lang::syntax::ast::{Expr, ExprKind, File, Item, ItemKind, Operator, SegmentKind};

pub struct Completions {
    /// What each of them replaces.
    pub range: Range<usize>,
    /// The likeliest first.
    pub items: Vec<Completion>,
}

pub struct Completion {
    /// Its name is the text to write.
    pub about: About,
    pub kind: CompletionKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CompletionKind {
    Field,
    Name,
    Value,
    Keyword,
    File,
    Folder,
}

impl Completion {
    pub fn plain(name: impl Into<String>, kind: CompletionKind) -> Completion {
        Completion { about: About { name: name.into(), ..About::default() }, kind }
    }

    /// None for a value that is no string, between quotes.
    pub fn value(literal: &str, is_quoted: bool) -> Option<Completion> {
        let text = if is_quoted { literal.strip_prefix('"')?.strip_suffix('"')? } else { literal };
        // An enum's empty string only means "not set".
        (literal != "\"\"").then(|| Completion::plain(text, CompletionKind::Value))
    }

    pub fn text(text: &str, is_quoted: bool) -> Option<Completion> {
        Completion::value(&serde_json::Value::from(text).to_string(), is_quoted)
    }
}

pub fn complete(analysis: &Analysis, path: &Path, offset: usize) -> Option<Completions> {
    if !is_program(path) {
        return hcl::complete(analysis, path, offset);
    }
    Session::run(analysis, path, |session| {
        let Probe { source, word, typed, is_quoted, is_after_at } = probe(session, path, offset)?;
        if let Part::Import = word.part {
            let text = session.workspace.text(path);
            let before = text.get(typed.start..offset)?;
            let folder = &before[..before.rfind('/').map_or(0, |slash| slash + 1)];
            let items = paths::entries(session, folder, word.span);
            return Some(Completions { range: typed.start + folder.len()..typed.end, items });
        }
        let cursor = Cursor { program: &Program::new(session, source), word, is_quoted };
        let mut items = match word.part {
            Part::Key(item, index) => cursor.keys(item, index),
            Part::Member(record) => cursor.fields(cursor.program.types().members(record)).collect(),
            Part::Text => cursor.values(),
            Part::Name if is_after_at => {
                cursor.names().into_iter().filter(|it| it.about.declared.is_some()).collect()
            }
            Part::Name => cursor.values().into_iter().chain(cursor.names()).collect(),
            _ => return None,
        };
        let mut seen = rustc_hash::FxHashSet::default();
        items.retain(|it| it.about.name != PLACEHOLDER && seen.insert(it.about.name.clone()));
        Some(Completions { range: typed, items })
    })
}

struct Cursor<'s, 'a> {
    program: &'s Program<'s, 'a>,
    word: Word<'a>,
    is_quoted: bool,
}

impl<'a> Cursor<'_, 'a> {
    fn fields(&self, fields: Vec<About>) -> impl Iterator<Item = Completion> {
        fields.into_iter().map(|about| {
            let name = if self.is_quoted { about.name } else { segment(&about.name) };
            Completion { about: About { name, ..about }, kind: CompletionKind::Field }
        })
    }

    fn keys(&self, item: &'a Item<'a>, index: usize) -> Vec<Completion> {
        let mut fields = self.program.types().keys(&self.program.source, item, index);
        let named = |name: &str| About { name: name.to_owned(), ..About::default() };
        fields.extend(self.declared(Side::Keys).into_iter().map(named));
        let keywords = ["let", "if", "for", "assert", "fail", "warn", "unset"].into_iter();
        let starts_item = index == 0 && !self.is_quoted && matches!(item.kind, ItemKind::Field(_));
        let keywords = keywords.filter(|_| starts_item);
        self.fields(fields)
            .chain(keywords.map(|it| Completion::plain(it, CompletionKind::Keyword)))
            .collect()
    }

    fn values(&self) -> Vec<Completion> {
        let choices = self.program.types().choices(&self.program.source, self.word.span);
        let choices =
            choices.iter().filter_map(|literal| Completion::value(literal, self.is_quoted));
        let declared = self.declared(Side::Values).into_iter();
        choices.chain(declared.filter_map(|name| Completion::text(name, self.is_quoted))).collect()
    }

    fn names(&self) -> Vec<Completion> {
        let Program { session, source, .. } = self.program;
        let (visible, prelude) = (
            session.index(source, Some(self.word.span.start as usize)).0.visible,
            session.prelude(),
        );
        let name = |(name, target): (&str, Target)| {
            let about = match target {
                Target::Binding(span) | Target::Field(span) => About::written(source, span),
                Target::Outside => About::global(name, prelude.as_ref()),
            };
            Completion { about, kind: CompletionKind::Name }
        };
        let readable =
            visible.into_iter().filter(|(name, _)| *name != "_" && segment(name) == *name);
        let keywords = self.keywords().map(|it| Completion::plain(it, CompletionKind::Keyword));
        readable.map(name).chain(keywords).collect()
    }

    /// The keywords that can stand where a value is due.
    fn keywords(&self) -> impl Iterator<Item = &'static str> {
        let span = self.word.span;
        let around = tree::around(&self.program.source.tree, span.start as usize);
        let is_overriding = |node: &&Node| {
            matches!(node, Node::Expr(Expr { kind: ExprKind::Binary(Operator::With, _, right), .. })
                if right.span.contains(span))
        };
        let is_field_value = |node: &Node| {
            matches!(node, Node::Item(Item { kind: ItemKind::Field(field), .. })
                if field.value.is_some_and(|(_, value)| value.span.contains(span)))
        };
        let has_super = around.iter().skip_while(|node| !is_overriding(node)).any(is_field_value);
        let has_let = around.iter().any(|node| match node {
            Node::Expr(Expr {
                kind: ExprKind::Parenthesized(value) | ExprKind::Lets(_, value),
                ..
            }) => value.span.start == span.start,
            _ => false,
        });
        let always = ["true", "false", "null", "self", "if", "fn", "import"];
        always.into_iter().chain(has_super.then_some("super")).chain(has_let.then_some("let"))
    }

    /// The names that the field around the cursor can refer to.
    fn declared(&self, side: Side) -> Vec<&'a str> {
        let Program { session, source, .. } = self.program;
        let (mut here, mut owner) = (Trail::new(), None);
        for node in tree::around(&source.tree, self.word.span.start as usize) {
            let Node::Item(item) = node else { continue };
            let before = words::path_of(item).iter().take_while(|it| it.span != self.word.span);
            owner = before.clone().last().map(|key| key.span).or(owner);
            here.extend(names_in(item).take(before.count().max(usize::from(is_let(item)))));
        }
        let owner = owner.and_then(|key| self.program.word_at(key.start as usize));
        let declaration = owner.and_then(|word| self.program.field(&word)?.declared);
        let reference = declaration.and_then(|span| Reference::of(session, span, side));
        reference.map(|it| it.names(session, &here, &trails(&source.tree))).unwrap_or_default()
    }
}

fn is_let(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Let { .. })
}

/// What an item adds to the trail of all that is inside it.
fn names_in<'a>(item: &Item<'a>) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
    let names = words::path_of(item).iter().map(|segment| match segment.kind {
        SegmentKind::Name(name) => Some(name),
        _ => None,
    });
    names.chain(is_let(item).then_some(None))
}

/// The trail of each field that the file writes.
fn trails<'a>(file: &File<'a>) -> Vec<Trail<'a>> {
    let mut trails = vec![Trail::new()];
    let mut pending: Vec<(Node, usize)> =
        tree::roots(file).into_iter().rev().map(|node| (node, 0)).collect();
    while let Some((node, mut outer)) = pending.pop() {
        if let Node::Item(item) = node {
            trails.push(trails[outer].iter().copied().chain(names_in(item)).collect());
            outer = trails.len() - 1;
        }
        pending.extend(node.children().into_iter().rev().map(|child| (child, outer)));
    }
    trails
}
