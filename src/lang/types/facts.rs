//! Where an expression stands, and what the tests around it say of the names that it reads.

use smallvec::SmallVec;

use super::model::{Kinds, Type};
use super::scope::{Owner, Scope};
use super::{Checker, Id, id};
use crate::lang::eval::Data;
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Comparison, Element, Expr, ExprKind, Operator, Step};

/// How far a path or a condition is followed.
const DEEPEST_LOOK: u32 = 24;
/// Under more tests than this, they count as unknown.
const MOST_FACTS: u32 = 128;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub scope: &'a Scope<'a>,
    pub task: Task,
    /// Whether it stands under a condition.
    pub is_guarded: bool,
    facts: Option<&'a Fact<'a>>,
    has_unknown_tests: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Only work out its type.
    Infer,
    /// Report all that is wrong in it. Each expression is checked once, where it is written.
    Check,
    /// A name or a call led here: report only what does not suit the place where it is used.
    Fit {
        /// That place is under a condition, which may be tied to those in here.
        only_what_is_sure: bool,
    },
}

/// A name and the fields read from it.
pub struct Path<'a> {
    root: (Id, usize),
    names: SmallVec<[Name<'a>; 4]>,
    pub is_from_caller: bool,
}

struct Fact<'a> {
    root: (Id, usize),
    names: &'a [Name<'a>],
    knowledge: Knowledge,
    earlier: Option<&'a Fact<'a>>,
    count: u32,
}

/// What the tests around an expression have told of a value, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Knowledge {
    Nothing,
    /// Something else that is read from the same name was tested.
    OfAnother,
    NotNull,
    /// It was compared with something.
    Tested,
    /// A function was asked about it, so it may be known to be anything.
    Opaque,
}

impl<'a> Context<'a> {
    pub fn inferring(scope: &'a Scope<'a>) -> Context<'a> {
        let task = Task::Infer;
        Context { scope, task, is_guarded: false, facts: None, has_unknown_tests: false }
    }

    pub fn checking(scope: &'a Scope<'a>) -> Context<'a> {
        Context { task: Task::Check, ..Context::inferring(scope) }
    }

    pub fn within(self, scope: &'a Scope<'a>) -> Context<'a> {
        Context { scope, ..self }
    }

    pub fn quiet(self) -> Context<'a> {
        Context { task: Task::Infer, ..self }
    }

    /// For what a name or a call stands for.
    pub fn following(self, scope: &'a Scope<'a>) -> Context<'a> {
        let task = Task::Fit { only_what_is_sure: self.is_guarded };
        Context { scope, task, is_guarded: self.is_guarded, facts: None, has_unknown_tests: true }
    }

    pub fn under_unknown_tests(self) -> Context<'a> {
        Context { has_unknown_tests: true, ..self }
    }

    /// Whether a test around it reads a field of this name.
    pub fn has_tested(self, name: Name<'a>) -> bool {
        let mut facts = std::iter::successors(self.facts, |fact| fact.earlier);
        facts.any(|fact| fact.root.1 == name.address() || fact.names.contains(&name))
    }

    pub fn is_checking(self) -> bool {
        self.task == Task::Check
    }

    pub fn skips_branches(self) -> bool {
        self.task == Task::Fit { only_what_is_sure: true }
    }
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn path(&self, expression: &'a Expr<'a>, scope: &'a Scope<'a>) -> Option<Path<'a>> {
        path_within(expression, scope, DEEPEST_LOOK)
    }

    pub(super) fn knowledge_of(&self, expression: &'a Expr<'a>, cx: Context<'a>) -> Knowledge {
        let Some(path) = cx.facts.and_then(|_| self.path(expression, cx.scope)) else {
            return Knowledge::Nothing;
        };
        let facts = std::iter::successors(cx.facts, |fact| fact.earlier);
        let knowledge =
            facts.filter(|fact| fact.root == path.root).map(|fact| match fact.knowledge {
                Knowledge::Opaque if path.names.starts_with(fact.names) => Knowledge::Opaque,
                knowledge if path.names[..] == *fact.names => knowledge,
                // To read `a.b`, the test itself needed `a`.
                _ if fact.names.starts_with(&path.names) => Knowledge::NotNull,
                _ => Knowledge::OfAnother,
            });
        knowledge.max().unwrap_or(Knowledge::Nothing)
    }

    /// The type of a name or a field, given the tests around it.
    pub(super) fn narrow(&self, known: Type<'a>, read: &'a Expr<'a>, cx: Context<'a>) -> Type<'a> {
        match (self.knowledge_of(read, cx), known) {
            (Knowledge::Opaque, _)
            | (Knowledge::Tested | Knowledge::OfAnother, Type::Literal(_)) => Type::Unknown,
            // A null, 0 or "" behind a name often stands for "none", and some flag says when it is set.
            (_, Type::Literal(value)) if cx.is_guarded && is_blank(value.data) => Type::Unknown,
            (Knowledge::NotNull, _) => self.without_null(known),
            _ => known,
        }
    }

    /// Where the contract of a parameter lets this be null, if no test has ruled that out.
    pub(super) fn untested_null(
        &self,
        known: Type<'a>,
        read: &'a Expr<'a>,
        cx: Context<'a>,
    ) -> Option<crate::lang::source::Site> {
        if !cx.is_checking()
            || cx.has_unknown_tests
            || !known.kinds().meets(Kinds::NULL)
            || super::contracts::has_unknown(known)
        {
            return None;
        }
        let null = known.find(&|part| match part {
            Type::Choice(value) if value.is_null() => Some(value.site()),
            _ => None,
        })?;
        (self.path(read, cx.scope)?.is_from_caller
            && self.knowledge_of(read, cx) < Knowledge::NotNull)
            .then_some(null)
    }

    /// The context of what runs only if the condition comes out this way.
    pub(super) fn assuming(&self, test: &'a Expr<'a>, holds: bool, cx: Context<'a>) -> Context<'a> {
        self.knowing(test, Some(holds), Context { is_guarded: true, ..cx })
    }

    pub(super) fn knowing(
        &self,
        test: &'a Expr<'a>,
        holds: Option<bool>,
        mut cx: Context<'a>,
    ) -> Context<'a> {
        self.learn(test, holds, cx.scope, DEEPEST_LOOK, &mut cx);
        cx
    }

    /// A loop over `x ?? []` runs only if `x` is there.
    pub(super) fn looping(&self, source: &'a Expr<'a>, cx: Context<'a>) -> Context<'a> {
        if self.path(source, cx.scope).is_some() { cx } else { self.knowing(source, None, cx) }
    }

    /// `holds` is None where the outcome of this part is not known.
    fn learn(
        &self,
        test: &'a Expr<'a>,
        holds: Option<bool>,
        scope: &'a Scope<'a>,
        depth: u32,
        cx: &mut Context<'a>,
    ) {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.afford(1)) else {
            cx.has_unknown_tests = true;
            return;
        };
        let is_null = |side: &Expr| matches!(side.kind, ExprKind::Null);
        match test.kind {
            ExprKind::Control(inner, _) => self.learn(inner, holds, scope, depth, cx),
            ExprKind::Let(binding) => self.learn(binding.value, holds, scope, depth, cx),
            ExprKind::Not(inner) => self.learn(inner, holds.map(|x| !x), scope, depth, cx),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let both = holds.filter(|holds| *holds == (operator == Operator::And));
                self.learn(left, both, scope, depth, cx);
                self.learn(right, both, scope, depth, cx);
            }
            ExprKind::Binary(Operator::Compare(sign), left, right)
                if is_null(left) || is_null(right) =>
            {
                let subject = if is_null(left) { right } else { left };
                if holds == Some(sign == Comparison::NotEqual) {
                    self.note(subject, Knowledge::NotNull, scope, depth, cx);
                } else if holds.is_none() {
                    self.note(subject, Knowledge::Tested, scope, depth, cx);
                }
            }
            _ => {
                self.note(test, Knowledge::Tested, scope, depth, cx);
                if let Some((value, scope)) = definition(test, scope) {
                    self.learn(value, holds, scope, depth, cx);
                }
            }
        }
    }

    /// Notes what is known of a path, or of each path that an expression reads.
    fn note(
        &self,
        subject: &'a Expr<'a>,
        knowledge: Knowledge,
        scope: &'a Scope<'a>,
        depth: u32,
        cx: &mut Context<'a>,
    ) {
        let count = cx.facts.map_or(1, |fact| fact.count + 1);
        let Some(depth) = depth.checked_sub(1).filter(|_| count < MOST_FACTS) else {
            cx.has_unknown_tests = true;
            return;
        };
        if let Some(Path { root, names, .. }) = self.path(subject, scope) {
            // After `a?.b`, it is not even known that `a` has a `b`.
            let is_optional = matches!(subject.kind, ExprKind::Access(access) if access.optional);
            let knowledge = if is_optional && knowledge == Knowledge::Tested {
                Knowledge::Opaque
            } else {
                knowledge
            };
            let (names, earlier) = (self.keep(&names), cx.facts);
            cx.facts = Some(self.alloc(Fact { root, names, knowledge, earlier, count }));
            if let Some((value, scope)) = definition(subject, scope)
                && self.path(value, scope).is_some()
            {
                self.note(value, knowledge, scope, depth, cx);
            }
            return;
        }
        let mut note = |part, knowledge: Knowledge| self.note(part, knowledge, scope, depth, cx);
        let knowledge = knowledge.max(Knowledge::Tested);
        match subject.kind {
            ExprKind::Binary(Operator::In, part, whole) => {
                note(part, knowledge);
                note(whole, Knowledge::Opaque);
            }
            ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => {
                note(left, knowledge);
                note(right, knowledge);
            }
            ExprKind::Not(inner) | ExprKind::Negate(inner) => note(inner, knowledge),
            ExprKind::Lets(_) => cx.has_unknown_tests = true,
            ExprKind::Access(access) => note(access.record, knowledge),
            ExprKind::Template(parts) => parts.iter().for_each(|part| note(part, knowledge)),
            ExprKind::If(parts) => parts.iter().for_each(|part| note(part, knowledge)),
            ExprKind::List(elements) => elements.iter().for_each(|element| {
                if let Element::Value(part) = element {
                    note(part, knowledge);
                }
            }),
            ExprKind::Call(call) => {
                call.arguments.iter().for_each(|argument| note(argument.value, Knowledge::Opaque));
                // A function with no arguments can only be testing names from around it.
                cx.has_unknown_tests |= call.arguments.is_empty();
            }
            _ => {}
        }
    }
}

/// What a `let` or a sibling field is defined as.
fn definition<'a>(
    read: &'a Expr<'a>,
    scope: &'a Scope<'a>,
) -> Option<(&'a Expr<'a>, &'a Scope<'a>)> {
    let (scope, field) = match read.kind {
        ExprKind::Slot { up, index } => {
            return Some((scope.up(up).slots[index as usize].expression?, scope.up(up)));
        }
        _ => scope.sibling(read)?,
    };
    let Owner::Record(braces, _) = scope.owner else { return None };
    let field = match read.kind {
        ExprKind::Field { index, .. } => &braces.fields[index as usize],
        _ => braces.fields.iter().find(|other| other.name == field)?,
    };
    match field.steps {
        [Step::Write(write)] if !write.is_pattern() && !write.has_super => {
            Some((write.value, scope))
        }
        _ => None,
    }
}

fn is_blank(data: Data) -> bool {
    matches!(data, Data::Null | Data::Int(0)) || matches!(data, Data::Text(x) if x.text.is_empty())
}

fn path_within<'a>(expression: &'a Expr<'a>, scope: &'a Scope<'a>, depth: u32) -> Option<Path<'a>> {
    let depth = depth.checked_sub(1)?;
    let start = |root, is_from_caller| Path { root, names: SmallVec::new(), is_from_caller };
    match expression.kind {
        ExprKind::Control(source, _) => path_within(source, scope, depth),
        ExprKind::Slot { up, index } => {
            let scope = scope.up(up);
            let slot = &scope.slots[index as usize];
            let alias = match slot.expression.map(|expression| expression.kind) {
                Some(ExprKind::Let(binding)) if binding.contract.is_none() => {
                    path_within(binding.value, scope, depth)
                }
                _ => None,
            };
            let is_given = slot.expression.is_none() && matches!(scope.owner, Owner::Caller);
            alias.or_else(|| Some(start((id(scope), index as usize), is_given)))
        }
        _ if let Some((scope, name)) = scope.sibling(expression) => {
            Some(start((id(scope), name.address()), false))
        }
        ExprKind::Inputs => Some(start((0, 0), false)),
        ExprKind::Access(access) => {
            let mut path = path_within(access.record, scope, depth)?;
            path.names.push(access.name);
            Some(path)
        }
        _ => None,
    }
}
