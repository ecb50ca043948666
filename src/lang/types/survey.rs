//! What the checker knows of each place in one file, for an editor.

use super::conform::Expected;
use super::contracts::is_for_secrets;
use super::facts::Context;
use super::layers::Shape;
use super::model::{Kinds, Type};
use super::{Checker, Whole};
use crate::lang::eval::{Machine, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Function, Mode};
use crate::lang::source::{FileId, Site, Span};

pub struct Notes<'a> {
    file: FileId,
    expected: Vec<(Span, Type<'a>)>,
    inferred: Vec<(Span, Type<'a>)>,
}

/// The types in a file. Nothing is evaluated, and nothing is reported.
pub struct Survey<'m, 'a> {
    checker: Checker<'m, 'a>,
}

/// A field of a record or of a schema.
pub struct Entry<'a> {
    pub name: Name<'a>,
    /// Where its contract is written or, with none, its value. Its doc is above that.
    pub site: Site,
    /// Each place where a layer that is no schema writes it.
    pub written: Vec<Site>,
    shape: &'a Shape<'a>,
}

pub enum Signature<'a> {
    Function(&'a Function<'a>),
    Primitive,
}

impl<'m, 'a> Survey<'m, 'a> {
    pub fn new(machine: &'m Machine<'a>, whole: &Whole<'a>, file: FileId) -> Survey<'m, 'a> {
        let notes = Notes { file, expected: Vec::new(), inferred: Vec::new() };
        let checker = Checker::new(machine, Some(notes));
        checker.check_whole(whole);
        Survey { checker }
    }

    /// What is expected of the expression with this span, or of the field whose name has it.
    pub fn expected(&self, span: Span) -> Vec<Type<'a>> {
        self.noted(span, |notes| &notes.expected)
    }

    /// The type of the expression with this span, parentheses left out.
    pub fn inferred(&self, span: Span) -> Option<Type<'a>> {
        self.noted(span, |notes| &notes.inferred).pop()
    }

    fn noted(
        &self,
        span: Span,
        list: impl for<'n> Fn(&'n Notes<'a>) -> &'n Vec<(Span, Type<'a>)>,
    ) -> Vec<Type<'a>> {
        let Some(notes) = &self.checker.notes else { return Vec::new() };
        let notes = notes.borrow();
        list(&notes).iter().filter(|(at, _)| *at == span).map(|(_, known)| *known).collect()
    }

    /// The fields that a record of this type may have, each once.
    pub fn fields(&self, known: Type<'a>) -> Vec<Entry<'a>> {
        let checker = &self.checker;
        let shapes = std::cell::RefCell::new(Vec::new());
        known.find::<()>(&|part| {
            if let Type::Record(shape) = part {
                shapes.borrow_mut().push(shape);
            }
            None
        });
        let mut entries: indexmap::IndexMap<Name, Entry> = indexmap::IndexMap::new();
        for shape in shapes.into_inner() {
            for name in checker.field_names(shape) {
                entries.entry(name).or_insert_with(|| self.entry(shape, name));
            }
        }
        entries.into_values().collect()
    }

    fn entry(&self, shape: &'a Shape<'a>, name: Name<'a>) -> Entry<'a> {
        let mut writes = self.checker.writes(shape, Some(name), &|_, _| None);
        writes.retain(|found| !found.write.is_pattern());
        let of_mode = |mode| writes.iter().map(|found| found.write).find(|x| x.mode == mode);
        let first = of_mode(Mode::Contract).or(writes.first().map(|found| found.write));
        Entry {
            name,
            site: first.map_or(Site::NONE, |write| write.site),
            written: writes.iter().filter(|x| !x.is_schema).map(|x| x.write.site).collect(),
            shape,
        }
    }

    pub fn type_of(&self, entry: &Entry<'a>) -> Type<'a> {
        self.checker.member(entry.shape, entry.name)
    }

    /// Whether a record of the schema must write the field.
    pub fn is_required(&self, entry: &Entry<'a>) -> bool {
        let writes = self.checker.writes(entry.shape, Some(entry.name), &|_, _| None);
        writes.iter().all(|found| found.write.mode == Mode::Contract && found.is_sure)
            && !self.type_of(entry).kinds().meets(Kinds::NULL | Kinds::LIST | Kinds::RECORD)
    }

    /// What each element of a list is.
    pub fn element(&self, known: Type<'a>) -> Type<'a> {
        self.checker.element_of(known)
    }

    /// What each field of a map is.
    pub fn any_field(&self, known: Type<'a>) -> Type<'a> {
        self.checker.any_member(known)
    }

    /// Whether it takes strings, and is not open to anything.
    pub fn takes_text(&self, known: Type<'a>) -> bool {
        known.kinds().meets(Kinds::STRING) && !known.kinds().meets(Kinds::RECORD)
    }

    pub fn takes_record(&self, known: Type<'a>) -> bool {
        known.kinds().meets(Kinds::RECORD)
    }

    /// The literals that a contract names, null aside.
    pub fn choices(&self, known: Type<'a>) -> Vec<Value<'a>> {
        let choices = std::cell::RefCell::new(Vec::new());
        known.find::<()>(&|part| {
            if let Type::Choice(value) = part {
                choices.borrow_mut().extend(Some(*value).filter(|value| !value.is_null()));
            }
            None
        });
        choices.into_inner()
    }

    /// Whether it takes `true` and `false`, and is not open to anything.
    pub fn takes_bool(&self, known: Type<'a>) -> bool {
        known.find(&|part| (part.kinds() == Kinds::BOOL).then_some(())).is_some()
    }

    pub fn is_secret(&self, known: Type<'a>) -> bool {
        is_for_secrets(known)
    }

    pub fn signature(&self, known: Type<'a>) -> Option<Signature<'a>> {
        known.find(&|part| match part {
            Type::Function(closure) => Some(Signature::Function(closure.function)),
            Type::Primitive(_) => Some(Signature::Primitive),
            _ => None,
        })
    }

    /// As in "a string or null". None if it may be anything.
    pub fn describe(&self, known: Type<'a>) -> Option<String> {
        (known.kinds() != Kinds::ANY).then(|| known.kinds().in_words())
    }
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn note_types(
        &self,
        site: Site,
        known: Type<'a>,
        cx: Context<'a>,
        expected: &Expected<'a>,
    ) {
        let Some(notes) = &self.notes else { return };
        let notes = &mut *notes.borrow_mut();
        let Some(span) = self.machine.span(site).filter(|span| span.file == notes.file) else {
            return;
        };
        notes.expected.extend(expected.contracts.iter().map(|contract| (span, *contract)));
        if cx.is_checking() && !matches!(known, Type::Unknown) {
            notes.inferred.push((span, known));
        }
    }
}
