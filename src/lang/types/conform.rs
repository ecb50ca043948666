//! What a place expects, and how that is passed on to a record's fields and a list's elements.

use super::Checker;
use super::contracts::is_for_secrets;
use super::facts::{Context, Task};
use super::layers::{Layer, Shape, Source};
use super::model::{Kinds, Lazy, Pending, Type};
use super::words::Subject;
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Expr, ExprKind, Mode, Step};
use crate::lang::source::Site;
use crate::lang::stack::with_stack;

/// A record may hold itself, and so may its schema.
const DEEPEST_EXPECTATION: u32 = 48;
const MOST_OVERRIDES: usize = 16;

#[derive(Clone, Copy)]
pub struct Expected<'a> {
    /// Each was applied by itself, so each record contract among them is closed by itself.
    pub contracts: &'a [Type<'a>],
    pub subject: Option<&'a Subject<'a>>,
    /// All that is written for the place, of which this may be one part.
    pub whole: Option<&'a Lazy<'a>>,
    /// The records that are laid over this one with `with`.
    pub overrides: &'a [&'a Shape<'a>],
    pub depth: u32,
    /// What is expected of the record or the list around the place.
    pub outer: Option<&'a Expected<'a>>,
}

impl<'a> Expected<'a> {
    pub const NOTHING: Expected<'a> = Expected {
        contracts: &[],
        subject: None,
        whole: None,
        overrides: &[],
        depth: 0,
        outer: None,
    };

    pub(super) fn root(checker: &Checker<'_, 'a>, files: &[Type<'a>], root: &'a Shape<'a>) -> Self {
        Expected {
            contracts: checker.keep(files),
            subject: Some(checker.alloc(Subject::Root)),
            whole: Some(checker.lazy(Pending::Done(Type::Record(root)))),
            ..Expected::NOTHING
        }
    }

    /// For the value of a `let`, an argument or a result.
    pub(super) fn of(
        checker: &Checker<'_, 'a>,
        contract: Type<'a>,
        subject: Subject<'a>,
        value: &'a Expr<'a>,
        cx: Context<'a>,
    ) -> Self {
        if cx.task == Task::Infer || contract.is_any() {
            return Expected::NOTHING;
        }
        Expected {
            contracts: checker.keep(&[contract]),
            subject: Some(checker.alloc(subject)),
            whole: Some(checker.lazy(Pending::Expression(value, cx.scope))),
            ..Expected::NOTHING
        }
    }

    pub fn is_nothing(&self) -> bool {
        self.contracts.is_empty()
    }

    pub fn is_root(&self) -> bool {
        matches!(self.subject, Some(Subject::Root))
    }
}

impl<'a> Checker<'_, 'a> {
    /// Reports a value that cannot meet a contract at its own level. Its parts then need not either.
    pub(super) fn if_it_fits<'e>(
        &self,
        known: Type<'a>,
        site: Site,
        expected: &'e Expected<'a>,
    ) -> &'e Expected<'a> {
        let is_secret = expected.contracts.iter().any(|contract| is_for_secrets(*contract));
        if let (Type::Literal(value), true) = (known, is_secret) {
            self.machine.hide(value.origin);
        }
        let refusals =
            expected.contracts.iter().filter_map(|contract| self.refusal(*contract, known));
        match refusals.min_by_key(|refusal| refusal.is_late) {
            Some(refusal) if expected.overrides.is_empty() && !expected.is_root() => {
                self.violation(refusal, known, site, expected, is_secret);
                &Expected::NOTHING
            }
            _ => expected,
        }
    }

    /// For a value that is written elsewhere: a name, an import or a call.
    pub(super) fn conform(
        &self,
        known: Type<'a>,
        site: Site,
        cx: Context<'a>,
        expected: &Expected<'a>,
    ) {
        if !expected.is_nothing() && cx.task != Task::Infer {
            self.conform_parts(known, site, cx, self.if_it_fits(known, site, expected));
        }
    }

    fn conform_parts(&self, known: Type<'a>, site: Site, cx: Context<'a>, expected: &Expected<'a>) {
        if expected.is_nothing() || !known.kinds().meets(Kinds::RECORD | Kinds::LIST) {
            return;
        }
        match known {
            Type::Record(&Shape { source: Source::Meeting(schema, _), .. }) => {
                self.conform_schema(schema, site, cx, expected)
            }
            Type::Record(shape) => self.conform_shape(shape, cx, expected),
            Type::Items(items) => {
                self.visit_elements(items.elements, cx.following(items.scope), expected)
            }
            Type::List(element) => {
                let expected = self.for_elements(expected);
                self.if_it_fits(self.force(element), site, &expected);
            }
            Type::Branches(sides) if !cx.is_guarded => {
                sides.types.iter().for_each(|side| self.conform_parts(*side, site, cx, expected))
            }
            _ => {}
        }
    }

    /// A value that meets one schema has all of its required fields, so the schema that is due must take them.
    fn conform_schema(
        &self,
        given: &'a Shape<'a>,
        site: Site,
        cx: Context<'a>,
        expected: &Expected<'a>,
    ) {
        let schemas = expected.contracts.iter().filter_map(|contract| self.schema_of(*contract));
        for due in schemas.filter(|_| expected.overrides.is_empty() && !expected.is_root()) {
            let is_shared = |layer: &&Layer<'a>| {
                self.flat(due.schema)
                    .layers
                    .iter()
                    .any(|other| std::ptr::eq(other.braces, layer.braces))
            };
            let layers =
                self.flat(given).layers.iter().filter(|layer| layer.is_sure && !is_shared(layer));
            for field in layers.flat_map(|layer| layer.braces.fields) {
                let name = field.name;
                if !matches!(field.steps, [Step::Write(write), ..] if !write.is_pattern())
                    || !self.afford(1)
                {
                    continue;
                }
                if self.refuses(due.schema, name, 1) {
                    // A field that need not be written may be one that only this schema adds.
                    let may_be_unset = Kinds::NULL | Kinds::LIST | Kinds::RECORD;
                    if field.steps.len() > 1
                        || self.declared(given, Some(name)).contract.kinds().meets(may_be_unset)
                    {
                        continue;
                    }
                    return self.unknown_field(name, site, due, expected);
                }
                let contract = self.declared(due.schema, Some(name)).contract;
                let subject = Subject::Field(expected.subject, Some(name), Site::NONE);
                let inner =
                    self.one_level_down(expected, [(contract, due.is_late)].into_iter(), subject);
                if !inner.is_nothing() {
                    self.conform(self.declared(given, Some(name)).contract, site, cx, &inner);
                }
            }
        }
    }

    /// The contracts of a record still hold for what `&` or `with` adds to it.
    pub(super) fn conform_addition(
        &self,
        base: Type<'a>,
        added: Type<'a>,
        written: &'a Expr<'a>,
        cx: Context<'a>,
    ) {
        if let (Type::Record(&Shape { applied: Some(schema), .. }), Type::Record(added)) =
            (base, added)
            && cx.is_checking()
            && matches!(written.kind, ExprKind::Braces(_))
        {
            let contracts = self.keep(&[self.as_contract(Type::Record(schema))]);
            self.conform_shape(added, cx, &Expected { contracts, ..Expected::NOTHING });
        }
    }

    pub(super) fn refuses_null(&self, expected: &Expected<'a>) -> bool {
        expected.overrides.is_empty()
            && expected
                .contracts
                .iter()
                .any(|contract| !contract.kinds().meets(Kinds::NULL | Kinds::RECORD))
    }

    fn conform_shape(&self, shape: &'a Shape<'a>, cx: Context<'a>, expected: &Expected<'a>) {
        if expected.is_nothing() || !self.afford(1) {
            return;
        }
        with_stack(|| match shape.source {
            Source::Braces(braces, scope) => {
                self.note_types(braces.site, Type::Unknown, cx, expected);
                self.visit_braces(braces, cx.following(scope), expected)
            }
            Source::Merge(parts) => {
                parts.iter().for_each(|part| self.conform_shape(part, cx, expected))
            }
            Source::With(base, changes) => {
                self.conform_shape(changes, cx, expected);
                self.conform_shape(base, cx, &self.overridden_by(changes, expected));
            }
            Source::Perhaps(inner) if !cx.is_guarded => self.conform_shape(inner, cx, expected),
            _ => {}
        });
    }

    /// For the left side of a `with`, where what the right side writes does not count.
    pub(super) fn overridden_by(
        &self,
        changes: &'a Shape<'a>,
        expected: &Expected<'a>,
    ) -> Expected<'a> {
        if expected.is_nothing() || expected.overrides.len() >= MOST_OVERRIDES {
            return Expected::NOTHING;
        }
        Expected { overrides: self.keep(&[expected.overrides, &[changes]].concat()), ..*expected }
    }

    /// The records that override a field's own fields. None if the field may be replaced whole.
    pub(super) fn overrides_within(
        &self,
        outer: &Expected<'a>,
        name: Option<Name<'a>>,
    ) -> Option<&'a [&'a Shape<'a>]> {
        let mut inner = Vec::new();
        for shape in outer.overrides {
            let (flat, name) = (self.flat(shape), name?);
            if flat.is_partial || flat.has_computed {
                return None;
            }
            let writes = self.writes(shape, Some(name), &|_, _| None);
            if writes.iter().any(|found| {
                !matches!(found.write.mode, Mode::Contract | Mode::Append | Mode::Remove)
            }) {
                let Type::Record(changes) = self.written(shape, name) else { return None };
                inner.push(changes);
            }
        }
        Some(self.keep(&inner))
    }

    pub(super) fn for_elements(&self, list: &Expected<'a>) -> Expected<'a> {
        if list.is_nothing() || !list.overrides.is_empty() {
            return Expected::NOTHING;
        }
        let contracts =
            list.contracts.iter().filter_map(|contract| self.element_contract(*contract));
        self.one_level_down(list, contracts, Subject::Element(list.subject))
    }

    /// Each contract comes with whether the one around it is late.
    pub(super) fn one_level_down(
        &self,
        outer: &Expected<'a>,
        contracts: impl Iterator<Item = (Type<'a>, bool)>,
        subject: Subject<'a>,
    ) -> Expected<'a> {
        let says_something =
            |(contract, _): &(Type, bool)| !contract.is_any() && !matches!(contract, Type::Unknown);
        let contracts: smallvec::SmallVec<[Type; 4]> = contracts
            .filter(says_something)
            .map(|(x, is_late)| if is_late { Type::Late(self.alloc(x)) } else { x })
            .collect();
        if contracts.is_empty() || outer.depth > DEEPEST_EXPECTATION {
            return Expected::NOTHING;
        }
        Expected {
            contracts: self.keep(&contracts),
            subject: Some(self.alloc(subject)),
            depth: outer.depth + 1,
            outer: Some(self.alloc(*outer)),
            ..Expected::NOTHING
        }
    }
}
