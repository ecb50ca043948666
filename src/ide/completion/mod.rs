//! What could be written at the cursor. The editor narrows the list by what is typed.
//!
//! It takes types and scopes, which cost the same however much a job computes. Evaluation adds what
//! those cannot know, and goes only along the path to the cursor.

pub mod declared;
mod paths;
pub mod probe;

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;

use self::declared::{Reference, Side};
use self::probe::{PLACEHOLDER, Probe, probe};
use super::about::About;
use super::meaning::Program;
use super::session::Session;
use super::snippets::{Form, Repetition, Sketch};
use super::trail::{self, Step};
use super::tree::{self, Node};
use super::words::{self, Part, Word};
use super::{Analysis, hcl, records, snippets, strings};
use crate::lang::diagnostic::words::segment;
use crate::lang::resolve::index::Target;
use crate::lang::source::is_program;
use crate::lang::syntax::ast::{Assignment, Expr, ExprKind, Field, Item, ItemKind, Operator};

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
    /// What to write instead, where the editor takes snippets: in the syntax of LSP and TextMate.
    pub snippet: Option<String>,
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
        Completion::of(About { name: name.into(), ..About::default() }, kind)
    }

    pub fn of(about: About, kind: CompletionKind) -> Completion {
        Completion { about, kind, snippet: None }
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
    match strings::complete(analysis, path, offset) {
        in_string if !is_program(path) => return hcl::complete(analysis, path, offset, in_string),
        Some(in_string) => return Some(in_string),
        None => {}
    }
    Session::run(analysis, path, |session| {
        let Probe { source, word, typed, is_quoted, is_after_at, is_new_key } =
            probe(session, path, offset)?;
        if let Part::Import = word.part {
            let text = session.workspace.text(path);
            let before = text.get(typed.start..offset)?;
            let folder = &before[..before.rfind('/').map_or(0, |slash| slash + 1)];
            let items = paths::entries(session, folder, word.span);
            return Some(Completions { range: typed.start + folder.len()..typed.end, items });
        }
        session.evaluate_instead(&source.tree);
        let cursor = Cursor { program: &Program::new(session, source), word, is_quoted };
        let mut items = match word.part {
            Part::Key(item, index) => cursor.keys(item, index, is_new_key),
            Part::Member(record) => cursor.members(record),
            Part::Text => cursor.values(),
            Part::Name if is_after_at => {
                cursor.names().into_iter().filter(|it| it.about.declared.is_some()).collect()
            }
            Part::Name => [cursor.arguments(" ="), cursor.values(), cursor.names()]
                .into_iter()
                .flatten()
                .collect(),
            Part::Argument(_) => cursor.arguments(if is_new_key { " =" } else { "" }),
            _ => return None,
        };
        let mut seen = FxHashSet::default();
        items.retain(|it| it.about.name != PLACEHOLDER && seen.insert(it.about.name.clone()));
        Some(Completions { range: typed, items })
    })
}

/// Its schema depends on the task's driver, which only evaluation tells.
const CONFIG: &str = "config";

fn config(session: &Session, mut steps: Vec<Step>) -> Sketch {
    steps.push(Step::Field(CONFIG));
    let options = records::required(session, &steps).into_iter();
    let options = options.map(|name| Sketch { name, form: Form::Text(Vec::new()) });
    Sketch { name: CONFIG.to_owned(), form: Form::Block(Repetition::Once, options.collect()) }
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
            Completion::of(About { name, ..about }, CompletionKind::Field)
        })
    }

    fn steps(&self) -> Option<Vec<Step<'a>>> {
        trail::steps_to(&self.program.source.tree, self.word.span)
    }

    fn keys(&self, item: &'a Item<'a>, index: usize, is_new: bool) -> Vec<Completion> {
        let Program { session, source, .. } = self.program;
        let mut fields = self.program.types().keys(source, item, index);
        let typed = FxHashSet::from_iter(fields.iter().map(|it| it.name.clone()));
        let found =
            self.steps().map(|it| records::fields(session, &it, |name| !typed.contains(name)));
        let found = found.unwrap_or_default();
        let there = FxHashSet::from_iter(
            found.iter().filter(|it| it.is_written).map(|it| it.about.name.clone()),
        );
        fields.extend(found.into_iter().map(|it| it.about));
        fields.extend(
            self.declared(Side::Keys).into_iter().map(|name| About { name, ..About::default() }),
        );
        // What is there already is the likeliest to be overridden.
        fields.sort_by_key(|it| !there.contains(&it.name));

        let is_field = matches!(item.kind, ItemKind::Field(_));
        if is_field && index + 1 == words::path_of(item).len() {
            let written = FxHashSet::from_iter(trail::written_beside(&source.tree, self.word.span));
            fields.retain(|it| !written.contains(&*it.name));
        }
        let mut items = Vec::from_iter(self.fields(fields));
        if is_field && index == 0 && !self.is_quoted {
            let mut sketches = Vec::new();
            if is_new {
                sketches = self.program.types().sketches(source, item, index);
                let is_offered = items.iter().any(|it| it.about.name == CONFIG);
                sketches.extend(self.steps().filter(|_| is_offered).map(|it| config(session, it)));
            }
            for sketch in sketches.iter().filter(|it| !there.contains(&it.name)) {
                if let Some(item) = items.iter_mut().find(|it| it.about.name == sketch.name) {
                    item.snippet = item.snippet.take().or_else(|| sketch.in_jl());
                }
            }
            let keywords = ["let", "if", "for", "assert", "fail", "warn", "unset"];
            items.extend(keywords.map(|it| Completion::plain(it, CompletionKind::Keyword)));
        }
        items
    }

    fn members(&self, record: &'a Expr<'a>) -> Vec<Completion> {
        let mut fields = self.program.types().members(record);
        // An environment's overlay reads the inputs of the files that it is laid over.
        if matches!(record.kind, ExprKind::Name("var")) && self.program.session.examined.is_overlay
        {
            let inputs = records::fields(self.program.session, &[Step::Field("var")], |_| true);
            fields.extend(inputs.into_iter().map(|it| it.about));
        }
        self.fields(fields).collect()
    }

    fn values(&self) -> Vec<Completion> {
        let Program { session, source, .. } = self.program;
        let mut literals = self.program.types().choices(source, self.word.span);
        let is_removal = |node: &Node| {
            matches!(
                node,
                Node::Item(Item {
                    kind: ItemKind::Field(Field { value: Some((Assignment::Remove, _)), .. }),
                    ..
                })
            )
        };
        match self.steps() {
            Some(steps)
                if tree::around(&source.tree, self.word.span.start as usize)
                    .iter()
                    .any(is_removal) =>
            {
                _ = literals.splice(..0, records::scalars(session, &steps))
            }
            Some(steps) if literals.is_empty() => literals = records::choices(session, &steps),
            _ => {}
        }
        let literals = literals.iter().filter_map(|it| Completion::value(it, self.is_quoted));
        let declared = self.declared(Side::Values).into_iter();
        literals
            .chain(declared.filter_map(|name| Completion::text(&name, self.is_quoted)))
            .collect()
    }

    /// The parameters that no other argument fills, if the word starts an argument. The sign follows each.
    fn arguments(&self, sign: &str) -> Vec<Completion> {
        let span = self.word.span;
        let call = |node| {
            let Node::Expr(&Expr { kind: ExprKind::Call(callee, arguments), .. }) = node else {
                return None;
            };
            let own = arguments
                .iter()
                .position(|it| it.name.map_or(it.value.span, |it| it.span) == span)?;
            Some((self.program.types().function(callee)?, arguments, own))
        };
        let around = tree::around(&self.program.source.tree, span.start as usize);
        let Some((function, arguments, own)) = around.into_iter().find_map(call) else {
            return Vec::new();
        };
        let by_position = arguments[..own].iter().filter(|it| it.name.is_none()).count();
        let is_free = |parameter: &About| {
            segment(&parameter.name) == parameter.name
                && !arguments.iter().filter_map(|it| it.name).any(|it| it.text == parameter.name)
        };
        let argument = |about: About| Completion {
            snippet: (!sign.is_empty())
                .then(|| format!("{}{sign} $0", snippets::literal(&about.name))),
            ..Completion::of(
                About { name: format!("{}{sign}", about.name), ..about },
                CompletionKind::Field,
            )
        };
        function.parameters.into_iter().skip(by_position).filter(is_free).map(argument).collect()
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
            Completion::of(about, CompletionKind::Name)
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
    fn declared(&self, side: Side) -> Vec<String> {
        let Program { session, source, .. } = self.program;
        let key_before = |node| match node {
            Node::Item(item) => {
                words::path_of(item).iter().take_while(|it| it.span != self.word.span).last()
            }
            Node::Expr(_) => None,
        };
        let around = tree::around(&source.tree, self.word.span.start as usize);
        let owner = around.into_iter().rev().find_map(key_before);
        let owner = owner.and_then(|key| self.program.word_at(key.span.start as usize));
        let declaration = owner.and_then(|word| self.program.field(&word)?.declared);
        let reference = declaration.and_then(|span| Reference::of(session, span, side));
        let here = trail::trail_to(&source.tree, self.word.span);
        reference
            .map(|it| it.names(session, &here, &trail::trails(&source.tree)))
            .unwrap_or_default()
    }
}
