//! What the checker's survey says of a file, as things to show.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::about::{About, Signature, quote};
use super::completion::declared::{Reference, Side};
use super::session::{Session, Source};
use super::snippets::{DEEPEST_SNIPPET, Form, Repetition, Sketch, usual_fields};
use super::tree::{self, Node};
use super::{lets, words};
use crate::lang::eval::Record;
use crate::lang::source::{FileId, Role, Span, is_program};
use crate::lang::syntax::ast::{Expr, ExprKind, File, Item, ItemKind, Operator, SegmentKind};
use crate::lang::types::{self, Entry, Survey, Type};

pub struct Types<'s, 'a> {
    session: &'s Session<'s, 'a>,
    survey: Survey<'s, 'a>,
    /// What the checker calls the file's own braces.
    top: Option<Span>,
    /// The files that declare what has been described.
    sources: RefCell<FxHashMap<FileId, Rc<Source<'a>>>>,
}

impl<'s, 'a> Types<'s, 'a> {
    pub fn of(session: &'s Session<'s, 'a>, source: &Source<'a>) -> Self {
        let machine = session.machine;
        let program = machine.resolve(&File { is_reliable: true, ..source.tree }, None);
        let survey = Survey::new(machine, &session.examined.whole(program), source.tree.span.file);
        Types {
            session,
            survey,
            top: machine.span(program.value.site),
            sources: RefCell::default(),
        }
    }

    /// The fields that could stand at an index of an item's path.
    pub fn keys(&self, source: &Source<'a>, item: &'a Item<'a>, index: usize) -> Vec<About> {
        self.all(&self.owners(source, item, index))
    }

    /// The same fields, as a snippet would write them.
    pub fn sketches(&self, source: &Source<'a>, item: &'a Item<'a>, index: usize) -> Vec<Sketch> {
        self.entries(&self.owners(source, item, index)).map(|it| self.sketch(&it, 0)).collect()
    }

    fn sketch(&self, entry: &Entry<'a>, depth: usize) -> Sketch {
        let (survey, name) = (&self.survey, entry.name.as_str());
        let known = survey.type_of(entry);
        let shapes = [
            (Repetition::Keyed, survey.any_field(known)),
            (Repetition::Listed, survey.element(known)),
            (Repetition::Once, known),
        ];
        let mut blocks = shapes.into_iter().map(|(repetition, it)| (repetition, survey.fields(it)));
        let form = match blocks.find(|it| !it.1.is_empty()) {
            Some((repetition, fields)) if depth < DEEPEST_SNIPPET => {
                let usual = if entry.site.is_stdlib() {
                    usual_fields(self.session, name)
                } else {
                    Vec::new()
                };
                let is_due =
                    |it: &&Entry<'a>| usual.contains(&it.name.as_str()) || survey.is_required(it);
                Form::Block(
                    repetition,
                    fields.iter().filter(is_due).map(|it| self.sketch(it, depth + 1)).collect(),
                )
            }
            _ if survey.takes_text(known) => {
                let choices = survey
                    .choices(known)
                    .into_iter()
                    .filter_map(|it| it.as_str().map(str::to_owned));
                let declared = self.session.machine.span(entry.site).filter(|_| depth > 0);
                let reference =
                    declared.and_then(|it| Reference::of(self.session, it, Side::Values));
                let known = reference.and_then(|it| it.known(self.session)).unwrap_or_default();
                Form::Text(choices.chain(known).filter(|it| !it.is_empty()).collect())
            }
            _ if depth > 0 && survey.takes_record(known) => {
                Form::Block(Repetition::Once, Vec::new())
            }
            _ => Form::Other,
        };
        Sketch { name: name.to_owned(), form }
    }

    pub fn key(
        &self,
        source: &Source<'a>,
        item: &'a Item<'a>,
        index: usize,
        name: &str,
    ) -> Option<About> {
        Some(self.about(&self.named(&self.owners(source, item, index), name)?))
    }

    pub fn members(&self, record: &'a Expr<'a>) -> Vec<About> {
        self.all(self.inferred(record).as_slice())
    }

    pub fn member(&self, record: &'a Expr<'a>, name: &str) -> Option<About> {
        Some(self.about(&self.named(self.inferred(record).as_slice(), name)?))
    }

    /// Where a member is given its value, and then where it is declared.
    pub fn origins(&self, record: &'a Expr<'a>, name: &str) -> Vec<Span> {
        let entry = self.named(self.inferred(record).as_slice(), name);
        let sites =
            entry.into_iter().flat_map(|entry| entry.written.into_iter().chain([entry.site]));
        sites.filter_map(|site| self.session.machine.span(site)).collect()
    }

    /// The kinds of value that the expression at a span may have, as in "a string or null".
    pub fn kinds(&self, span: Span) -> Option<String> {
        self.survey.describe(self.survey.inferred(span)?)
    }

    /// The literals that suit the expression at a span, or that it could equal, as they are written.
    pub fn choices(&self, source: &Source<'a>, span: Span) -> Vec<String> {
        let mut types = self.survey.expected(span);
        if let [
            ..,
            Node::Expr(Expr { kind: ExprKind::Binary(Operator::Compare(_), other, _), .. }),
            _,
        ] = tree::around(&source.tree, span.start as usize)[..]
        {
            types.extend(self.inferred(other));
        }
        let values = types.iter().flat_map(|known| self.survey.choices(*known));
        let mut choices: Vec<String> =
            values.map(|value| self.session.machine.show(value)).collect();
        if types.iter().any(|known| self.survey.takes_bool(*known)) {
            choices.extend(["true", "false"].map(str::to_owned));
        }
        choices
    }

    /// The signature of the function that is called. The caller fills in its name and doc.
    pub fn function(&self, callee: &'a Expr<'a>) -> Option<Signature> {
        let function = match self.survey.signature(self.inferred(callee)?)? {
            types::Signature::Function(function) => function,
            types::Signature::Primitive => {
                let parameters = vec![About { name: "…".to_owned(), ..About::default() }];
                return Some(Signature { parameters, ..Signature::default() });
            }
        };
        let head = self.session.machine.span(function.site)?;
        let source = self.source(head.file)?;
        let Node::Expr(Expr { kind: ExprKind::Function(written), .. }) =
            tree::around(&source.tree, head.start as usize).pop()?
        else {
            return None;
        };
        let parameters = written.parameters.iter().map(|it| About::written(&source, it.name.span));
        let result = written.result.map(|it| format!(": {}", quote(&source, it.span)));
        Some(Signature {
            parameters: parameters.collect(),
            result: result.unwrap_or_default(),
            ..Signature::default()
        })
    }

    fn inferred(&self, expression: &'a Expr<'a>) -> Option<Type<'a>> {
        self.survey.inferred(tree::bare(expression).span)
    }

    /// The types of the record that a key is written in: what is expected of it, then what it is merged with.
    fn owners(&self, source: &Source<'a>, item: &'a Item<'a>, index: usize) -> Vec<Type<'a>> {
        let (mut record, mut merged) = (self.top, Vec::new());
        for node in tree::around(&source.tree, words::path_of(item)[index].span.start as usize) {
            match node {
                Node::Item(Item { kind: ItemKind::Let { .. } | ItemKind::Rule { .. }, .. }) => {
                    merged.clear()
                }
                Node::Item(outer) => {
                    let levels = if outer.span == item.span { index } else { usize::MAX };
                    for segment in words::path_of(outer).iter().take(levels) {
                        let field = match segment.kind {
                            SegmentKind::Name(name) => self.named(&merged, name),
                            _ => None,
                        };
                        merged = Vec::from_iter(field.map(|field| self.survey.type_of(&field)));
                        record = Some(segment.span);
                    }
                }
                Node::Expr(expression) => match expression.kind {
                    ExprKind::Record(_) => record = Some(expression.span),
                    ExprKind::Binary(Operator::Merge | Operator::With, left, right) => {
                        let other = if left.span.contains(item.span) { right } else { left };
                        merged.extend(self.inferred(other));
                    }
                    ExprKind::Parenthesized(_) | ExprKind::Lets(..) | ExprKind::If(..) => {}
                    _ => merged.clear(),
                },
            }
        }
        record.map(|span| self.survey.expected(span)).into_iter().flatten().chain(merged).collect()
    }

    fn entries(&self, records: &[Type<'a>]) -> impl Iterator<Item = Entry<'a>> {
        records.iter().flat_map(|record| self.survey.fields(*record))
    }

    fn named(&self, records: &[Type<'a>], name: &str) -> Option<Entry<'a>> {
        self.entries(records).find(|entry| entry.name.as_str() == name)
    }

    fn all(&self, records: &[Type<'a>]) -> Vec<About> {
        self.entries(records).map(|entry| self.about(&entry)).collect()
    }

    fn about(&self, entry: &Entry<'a>) -> About {
        let declared = self.session.machine.span(entry.site);
        let about = declared.and_then(|span| {
            self.documented(entry, span)
                .or_else(|| Some(About::written(&*self.source(span.file)?, span)))
        });
        let mut about = about.unwrap_or_default();
        // The contract may call `Secret` by another name.
        if let Some((contract, _)) = about.signature.split_once(" ?= ")
            && !entry.site.is_stdlib()
            && self.survey.is_secret(self.survey.type_of(entry))
        {
            about.signature = format!("{contract} ?= (secret)");
        }
        About { name: entry.name.as_str().to_owned(), declared, ..about }
    }

    /// The stdlib's contracts are written with private names and notes, which `jobc doc` spells out.
    fn documented(&self, entry: &Entry<'a>, span: Span) -> Option<About> {
        let machine = self.session.machine;
        let path = entry.site.is_stdlib().then(|| self.session.path(span.file))?;
        let file = machine.load(&path, Role::Stdlib).ok()?.as_record()?;
        let starts_above = |(binding, _): &lets::Bound| {
            let name = machine.span(binding.name_site);
            name.is_some_and(|name| name.file == span.file && name.start < span.start)
        };
        let nearest = lets::of_file(machine, &path, Role::Stdlib).into_iter().rfind(starts_above);
        let inner = std::iter::once_with(|| machine.force(nearest?.1).ok()?.as_record()).flatten();
        let declares = |record: &&'a Record<'a>| {
            let instance = machine.instance(record).ok();
            let writes = instance.and_then(|it| Some(machine.history(it, it.id_of(entry.name)?)));
            writes.is_some_and(|writes| writes.iter().any(|it| it.write.site == entry.site))
        };
        let record = [file].into_iter().chain(inner).find(declares)?;
        Some(About::documented(self.session.reader().field(record, entry.name.as_str())?, None))
    }

    fn source(&self, file: FileId) -> Option<Rc<Source<'a>>> {
        let parse = || Rc::new(self.session.parse(file));
        is_program(&self.session.path(file))
            .then(|| self.sources.borrow_mut().entry(file).or_insert_with(parse).clone())
    }
}
