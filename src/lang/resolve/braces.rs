//! Resolves items. A dotted path becomes nested braces that are no scope.

use std::cell::Cell;

use super::Resolver;
use super::ir::*;
use super::scopes::{Binder, ScopeKind};
use super::steps::{Sorted, lone_writes, path_level};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::source::{Site, Span};
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::{self, Assignment, ItemKind, Segment, SegmentKind};

/// Each level of a path looks through those above it.
const LONGEST_PATH: usize = 1000;

/// What stands at the end of a path.
#[derive(Clone, Copy)]
enum Leaf<'a> {
    Field(ast::Field<'a>),
    Unset,
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn braces(&mut self, items: &[ast::Item<'a>], site: Site) -> &'a Braces<'a> {
        self.enter(ScopeKind::Record).fields.reserve(items.len());
        self.declare_fields(items);
        let steps = self.body(items);
        self.lint_hidden_fields(items);
        let names = std::mem::take(&mut self.current_braces().fields);
        let slots = self.leave();
        if let Some(fields) = lone_writes(self.arena, &steps, names.len()) {
            return self.arena.alloc(Braces { slots, fields, ..Braces::empty(site) });
        }
        match Sorted::of(self.arena, &steps, &self.effort) {
            Some(sorted) => sorted.into_braces(self.arena, names, slots, site),
            None => self.arena.alloc(Braces::empty(site)),
        }
    }

    fn declare_fields(&mut self, items: &[ast::Item<'a>]) {
        for item in items {
            match item.kind {
                ItemKind::Field(ast::Field { path, .. }) | ItemKind::Unset(path) => {
                    if let SegmentKind::Name(name) = path[0].kind {
                        let name = self.names.intern(name);
                        self.current_braces().fields.insert(name);
                        self.note_write(name, path[0].span);
                    }
                }
                ItemKind::If { then, otherwise, .. } => with_stack(|| {
                    self.declare_fields(then);
                    self.declare_fields(otherwise);
                }),
                ItemKind::For(_, body) => self.declare_fields(body),
                _ => {}
            }
        }
    }

    fn body(&mut self, items: &[ast::Item<'a>]) -> Vec<Step<'a>> {
        if self.effort.is_spent() {
            return Vec::new();
        }
        self.bind_lets(items);
        let mut steps = Vec::with_capacity(items.len());
        for item in items {
            match item.kind {
                ItemKind::Let { .. } => {}
                // An item with a syntax error may have named a field, which a schema must not refuse.
                ItemKind::Open | ItemKind::Error => steps.push(Step::Open),
                ItemKind::Field(field) => {
                    if let [Segment { kind: SegmentKind::Name(name), .. }] = field.path {
                        self.current_braces().computing = Some(self.names.intern(name));
                    }
                    self.write(field.path, Leaf::Field(field), &mut steps);
                    self.current_braces().computing = None;
                }
                ItemKind::Unset(path) => self.write(path, Leaf::Unset, &mut steps),
                ItemKind::Rule { condition, message, at } => {
                    steps.push(self.rule(condition, message, at, item.span))
                }
                ItemKind::If { condition, then, otherwise } => {
                    let control = self.control(condition, true);
                    let branches = [then, otherwise].map(|items| {
                        self.enter(ScopeKind::Branch);
                        let steps = with_stack(|| self.body(items));
                        self.leave();
                        &*self.arena.alloc_slice_copy(&steps)
                    });
                    steps.push(Step::If(self.arena.alloc(control), self.arena.alloc(branches)));
                }
                ItemKind::For(head, items) => {
                    let control = self.control(head.source, false);
                    self.enter_loop(head, ScopeKind::Variables);
                    let body: Steps = self.arena.alloc_slice_copy(&self.body(items));
                    let control = Control { slots: self.leave(), ..control };
                    steps.push(Step::For(self.arena.alloc(control), self.arena.alloc(body)));
                }
            }
        }
        steps
    }

    fn control(&mut self, expression: &ast::Expr<'a>, is_condition: bool) -> Control<'a> {
        let (value, reach) = self.with_reach(|this| this.expression(expression));
        let slot =
            self.add_slot(Some(self.at_site(ExprKind::Control(value, is_condition), value.site)));
        Control { slot, reach, slots: &[] }
    }

    /// Adds the writes of a path's first segment.
    fn write(&mut self, path: &[Segment<'a>], leaf: Leaf<'a>, steps: &mut Vec<Step<'a>>) {
        let Some((segment, mut rest)) = path.split_first() else { return };
        if let Some(excess) = path.get(LONGEST_PATH) {
            let message = format!("a path has more than {LONGEST_PATH} names");
            self.complain(Problem::new(Code::Limit, message).at(excess.span, "here"));
            rest = &[];
        }
        let (arena, site) = (self.arena, self.site(segment.span));
        let has_super =
            matches!((rest, leaf), ([], Leaf::Field(field)) if self.may_read_super(field));
        let mut add = |key: Key<'a>, mode: Mode, (value, reach): (&'a Expr<'a>, Reach<'a>)| {
            steps.push(Step::Write(arena.alloc(Write {
                key,
                mode,
                value,
                site,
                reach,
                has_super: has_super && !matches!(mode, Mode::Contract | Mode::KeyContract),
                is_input: false,
                converts: false,
                memo: Cell::new(None),
            })));
        };
        let key = match segment.kind {
            SegmentKind::Name(name) => {
                let name = self.names.intern(name);
                self.findings.written_names.extend(Some(name).filter(|_| !site.is_stdlib()));
                Key::Named(name)
            }
            SegmentKind::Computed(name) => Key::Computed(self.expression(name)),
            SegmentKind::Pattern(name, contract) => {
                if let Some(contract) = contract {
                    let contract = self.with_reach(|this| this.expression(contract));
                    add(Key::Pattern { binds: false }, Mode::KeyContract, contract);
                }
                if let Some(name) = name {
                    self.enter(ScopeKind::Variables);
                    self.bind(*name, Binder::Other);
                }
                Key::Pattern { binds: name.is_some() }
            }
        };

        match (rest, leaf) {
            ([], Leaf::Unset) => {
                add(key, Mode::Unset, (self.at_site(ExprKind::Null, site), Reach::default()))
            }
            ([], Leaf::Field(ast::Field { contract, value, .. })) => {
                if let Some(contract) = contract {
                    add(key, Mode::Contract, self.with_reach(|this| this.expression(contract)));
                }
                if let Some((assignment, value)) = value {
                    let mode = match assignment {
                        Assignment::Define => Mode::Define,
                        Assignment::Default => Mode::Default,
                        Assignment::Append => Mode::Append,
                        Assignment::Remove => Mode::Remove,
                    };
                    if has_super {
                        self.enter(ScopeKind::Super);
                    }
                    add(key, mode, self.with_reach(|this| this.expression(value)));
                    if has_super {
                        self.leave();
                    }
                    if mode == Mode::Append {
                        self.forbid_sharing();
                    }
                }
            }
            _ => {
                let mode = match leaf {
                    Leaf::Field(ast::Field { value: None, .. }) => Mode::Contract,
                    _ if rest.iter().any(|next| matches!(next.kind, SegmentKind::Pattern(..))) => {
                        Mode::Descend
                    }
                    _ => Mode::Define,
                };
                add(
                    key,
                    mode,
                    self.with_reach(|this| with_stack(|| this.path_level(rest, leaf, site))),
                );
            }
        }
        if matches!(key, Key::Pattern { binds: true }) {
            self.leave();
        }
    }

    /// A frame must be counted before the value is resolved, so the text decides. One too many is harmless.
    fn may_read_super(&self, field: ast::Field<'a>) -> bool {
        let holds_the_word = |(_, value): (_, &ast::Expr)| {
            let next = self.supers.partition_point(|at| *at < value.span.start as usize);
            self.supers.get(next).is_some_and(|at| value.span.range().contains(at))
        };
        field.value.is_some_and(holds_the_word)
    }

    fn path_level(&mut self, path: &[Segment<'a>], leaf: Leaf<'a>, site: Site) -> &'a Expr<'a> {
        self.enter(ScopeKind::Path);
        let mut steps = Vec::new();
        self.write(path, leaf, &mut steps);
        self.leave();
        self.at_site(ExprKind::Braces(path_level(self.arena, &steps, site)), site)
    }

    fn rule(
        &mut self,
        condition: Option<&ast::Expr<'a>>,
        message: &ast::Expr<'a>,
        at: Option<&ast::Expr<'a>>,
        span: Span,
    ) -> Step<'a> {
        let site = self.site(condition.map_or(span, |condition| condition.span));
        let (condition, reach) =
            self.with_reach(|this| condition.map(|condition| this.expression(condition)));
        let message = self.expression(message);
        let mut path = Vec::new();
        let subject = at.and_then(|at| self.subject(at, &mut path));
        let path = self.arena.alloc_slice_copy(&path);
        Step::Rule(self.arena.alloc(Rule { condition, message, subject, path, site, reach }))
    }

    /// Reads what follows `at`. It starts at a field of `self`, unless it names a variable.
    fn subject(
        &mut self,
        at: &ast::Expr<'a>,
        path: &mut Vec<&'a Expr<'a>>,
    ) -> Option<&'a Expr<'a>> {
        let (subject, key) = match at.kind {
            ast::ExprKind::SelfRecord => return None,
            ast::ExprKind::Text(_) | ast::ExprKind::Template(_) => (None, self.expression(at)),
            ast::ExprKind::Name(name) => {
                let interned = self.names.intern(name);
                let is_own = self.current_braces().fields.contains(&interned);
                if is_own {
                    self.note_write(interned, at.span);
                } else if self.is_bound(name) {
                    self.note_read(interned, at.span);
                }
                match self.binding(interned) {
                    Some(variable) if !is_own => return Some(self.node(variable, at.span)),
                    _ => (None, self.node(self.text_of(name), at.span)),
                }
            }
            ast::ExprKind::Access { record, name, .. } => (
                with_stack(|| self.subject(record, path)),
                self.node(self.text_of(name.text), name.span),
            ),
            ast::ExprKind::Index(record, key) => {
                (with_stack(|| self.subject(record, path)), self.expression(key))
            }
            ast::ExprKind::Error => return None,
            _ => {
                self.refuse(
                    at.span,
                    "`at` takes the path of a field",
                    "write `at name` or `at a.b`".to_owned(),
                );
                return None;
            }
        };
        path.push(key);
        subject
    }
}
