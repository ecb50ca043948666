//! Finds what a name means, and notes what each item reads on the way.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::index::Target;
use super::ir::{Expr, ExprKind, Import, ImportKind, Let, Reach, Slots};
use super::{Meaning, Name, Resolver, Visibility};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::source::{Role, Span};
use crate::lang::syntax::ast;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Record,
    /// A level of a dotted path.
    Path,
    /// The body of an `if` item, whose `let`s live in the frame around.
    Branch,
    /// A turn of a `for` item, or a pattern's key.
    Variables,
    Function,
    /// The value of a field, in a frame that holds `super`.
    Super,
    /// A file, a loop in a list, or parentheses with `let`s.
    Plain,
}

#[derive(Clone, Copy)]
pub struct Binding {
    slot: u32,
    pub binder: Binder,
    pub span: Span,
    pub is_read: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binder {
    Let,
    Loop,
    /// A parameter, or a pattern's key.
    Other,
}

pub struct Scope<'a> {
    kind: ScopeKind,
    pub bindings: FxHashMap<Name<'a>, Binding>,
    /// None for a slot that the evaluator fills, or that is not resolved yet.
    slots: Vec<Option<&'a Expr<'a>>>,
    pub fields: IndexSet<Name<'a>, FxBuildHasher>,
    /// Where each field is first written, if an index is being made.
    pub first_writes: FxHashMap<Name<'a>, Span>,
    /// The field being computed, which its own name passes over.
    pub computing: Option<Name<'a>>,
    /// Where a `let` is read that has the name of one of these fields, and where it is bound.
    pub hidden_reads: Vec<(Name<'a>, Span, Span)>,
    reach: Reach<'a>,
    fields_read: Vec<u32>,
    others_read: Vec<Name<'a>>,
}

impl<'a> Scope<'a> {
    /// Its bindings, then its fields, each in the order written.
    pub fn names(&self) -> impl Iterator<Item = Name<'a>> {
        let mut bindings: Vec<_> = self.bindings.iter().collect();
        bindings.sort_by_key(|(_, binding)| binding.slot);
        bindings.into_iter().map(|(name, _)| *name).chain(self.fields.iter().copied())
    }

    pub fn name_count(&self) -> usize {
        self.bindings.len() + self.fields.len()
    }

    pub fn binds(&self, name: Name<'a>) -> bool {
        self.bindings.contains_key(&name)
    }

    fn has_frame(&self) -> bool {
        !matches!(self.kind, ScopeKind::Path | ScopeKind::Branch)
    }

    fn is_braces(&self) -> bool {
        matches!(self.kind, ScopeKind::Record | ScopeKind::Path)
    }
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn enter(&mut self, kind: ScopeKind) -> &mut Scope<'a> {
        self.scopes.push_mut(Scope {
            kind,
            bindings: FxHashMap::default(),
            slots: Vec::new(),
            fields: IndexSet::default(),
            first_writes: FxHashMap::default(),
            computing: None,
            hidden_reads: Vec::new(),
            reach: Reach::default(),
            fields_read: Vec::new(),
            others_read: Vec::new(),
        })
    }

    /// The slots that the scope computes. They follow those that the evaluator fills.
    pub(super) fn leave(&mut self) -> Slots<'a> {
        let Some(scope) = self.scopes.pop() else { return &[] };
        self.lint_unread(&scope);
        self.arena.alloc_slice_copy(&Vec::from_iter(scope.slots.into_iter().flatten()))
    }

    fn innermost(&mut self, test: impl Fn(&Scope<'a>) -> bool) -> &mut Scope<'a> {
        let index = self.scopes.iter().rposition(test).unwrap_or_default();
        &mut self.scopes[index]
    }

    pub(super) fn current_braces(&mut self) -> &mut Scope<'a> {
        self.innermost(Scope::is_braces)
    }

    pub(super) fn add_slot(&mut self, content: Option<&'a Expr<'a>>) -> u32 {
        let slots = &mut self.innermost(Scope::has_frame).slots;
        slots.push(content);
        slots.len() as u32 - 1
    }

    /// Gives the next slot a name.
    pub(super) fn bind(&mut self, name: ast::Name<'a>, binder: Binder) -> u32 {
        let binding =
            Binding { slot: self.add_slot(None), binder, span: name.span, is_read: false };
        let interned = self.names.intern(name.text);
        self.note(name.span, Target::Binding(name.span));
        let earlier = self.innermost(|_| true).bindings.insert(interned, binding);
        let problem = match earlier {
            _ if matches!(name.text, "self" | "null" | "true" | "false") => Problem::new(
                Code::DuplicateName,
                format!("`{}` cannot be given a new meaning", name.text),
            )
            .at(name.span, "here"),
            Some(earlier) if name.text != "_" => {
                Problem::new(Code::DuplicateName, format!("`{}` is bound twice", name.text))
                    .at(name.span, "again here")
                    .also(earlier.span, "first here")
            }
            _ => return binding.slot,
        };
        self.complain(problem.help("choose another name"));
        binding.slot
    }

    /// `let`s see each other in any order, so all are bound before any is resolved.
    pub(super) fn bind_lets(&mut self, items: &[ast::Item<'a>]) {
        let mut lets = Vec::new();
        for item in items {
            match item.kind {
                ast::ItemKind::Let { name, contract, value } => {
                    lets.push((self.bind(name, Binder::Let), name, contract, value))
                }
                ast::ItemKind::Error => self.findings.has_lost_items = true,
                _ => {}
            }
        }
        for (slot, name, contract, value) in lets {
            let name_site = self.site(name.span);
            let contract = contract.map(|contract| self.expression(contract));
            let binding = Let {
                name: self.names.intern(name.text),
                name_site,
                contract,
                value: self.expression(value),
            };
            let expression =
                Expr { kind: ExprKind::Let(self.arena.alloc(binding)), site: name_site };
            self.innermost(Scope::has_frame).slots[slot as usize] =
                Some(self.arena.alloc(expression));
        }
    }

    /// Resolves part of an item, and tells what that part reads.
    pub(super) fn with_reach<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> (T, Reach<'a>) {
        let braces = self.current_braces();
        braces.reach = Reach::default();
        braces.fields_read.clear();
        braces.others_read.clear();
        let (result, arena) = (resolve(self), self.arena);
        let braces = self.current_braces();
        let (fields, others) = (
            arena.alloc_slice_copy(&braces.fields_read),
            arena.alloc_slice_copy(&braces.others_read),
        );
        (result, Reach { fields, others, ..braces.reach })
    }

    /// `+=` counts once for each evaluation of its braces, so nothing around it may be shared.
    pub(super) fn forbid_sharing(&mut self) {
        self.scopes.iter_mut().for_each(|scope| scope.reach.whole = true);
    }

    /// Notes a read in the scope at `depth`, and counts the frames up to the one that it uses.
    fn reach_up_to(&mut self, depth: usize) -> u32 {
        let inner = &mut self.scopes[depth + 1..];
        inner.iter_mut().for_each(|scope| scope.reach.outer = true);
        inner.iter().filter(|scope| scope.has_frame()).count() as u32
    }

    pub(super) fn is_bound(&self, name: &'a str) -> bool {
        let name = self.names.intern(name);
        self.scopes.iter().any(|scope| scope.binds(name))
    }

    fn find_binding(&self, name: Name<'a>) -> Option<(usize, Binding)> {
        let mut scopes = self.scopes.iter().enumerate().rev();
        scopes.find_map(|(depth, scope)| Some((depth, *scope.bindings.get(&name)?)))
    }

    pub(super) fn binding(&mut self, name: Name<'a>) -> Option<ExprKind<'a>> {
        let (depth, binding) = self.find_binding(name)?;
        self.scopes[depth].bindings.insert(name, Binding { is_read: true, ..binding });
        let is_in_item = !matches!(self.scopes[depth].kind, ScopeKind::Function | ScopeKind::Plain);
        if is_in_item
            && let Some(braces) = self.scopes[..=depth].iter_mut().rfind(|scope| scope.is_braces())
        {
            braces.reach.whole |= binding.binder == Binder::Let;
            braces.reach.variables = true;
        }
        Some(ExprKind::Slot { up: self.reach_up_to(depth), index: binding.slot })
    }

    /// The depth of the field's scope, and its index there.
    fn find_field(&self, name: Name<'a>) -> Option<(usize, u32)> {
        let mut is_direct = true;
        for (depth, scope) in self.scopes.iter().enumerate().rev() {
            if let Some(index) = scope.fields.get_index_of(&name)
                && !(is_direct && scope.computing == Some(name))
            {
                return Some((depth, index as u32));
            }
            is_direct &= !matches!(scope.kind, ScopeKind::Record | ScopeKind::Function);
        }
        None
    }

    fn field(&mut self, name: Name<'a>) -> Option<ExprKind<'a>> {
        let (depth, index) = self.find_field(name)?;
        self.scopes[depth].fields_read.push(index);
        self.note_field_read(name, true);
        Some(ExprKind::Field { up: self.reach_up_to(depth), index })
    }

    /// What [`Resolver::name`] would find, without counting as a read.
    pub(super) fn target(&self, name: Name<'a>) -> Target {
        let binding = self.find_binding(name).map(|(_, binding)| Target::Binding(binding.span));
        let field = || self.scopes[self.find_field(name)?.0].first_writes.get(&name).copied();
        binding.or_else(|| field().map(Target::Field)).unwrap_or(Target::Outside)
    }

    pub(super) fn global(&self, name: &str, is_builtin: bool) -> Option<ExprKind<'a>> {
        let global = self.globals.names.iter().find(|global| {
            global.name == name
                && match global.visibility {
                    Visibility::Everywhere => !is_builtin,
                    Visibility::Stdlib => !is_builtin && self.role == Role::Stdlib,
                    Visibility::Builtin => is_builtin,
                }
        })?;
        Some(match global.meaning {
            Meaning::Primitive(number) => ExprKind::Primitive(number),
            Meaning::Module(path) => {
                ExprKind::Import(self.arena.alloc(Import { path, kind: ImportKind::Stdlib }))
            }
            Meaning::Inputs => ExprKind::Inputs,
        })
    }

    pub(super) fn name(&mut self, text: &'a str, span: Span) -> ExprKind<'a> {
        let name = self.names.intern(text);
        self.note_read(name, span);
        if let Some((_, Binding { binder: Binder::Let, span: bound, .. })) = self.find_binding(name)
            && let Some(braces) = self.scopes.iter_mut().rfind(|it| it.kind == ScopeKind::Record)
            && braces.fields.contains(&name)
        {
            braces.hidden_reads.push((name, span, bound));
        }
        let meaning =
            self.binding(name).or_else(|| self.field(name)).or_else(|| self.global(text, false));
        meaning
            .or_else(|| self.overridden_value(text))
            .unwrap_or_else(|| self.unknown_name(name, span))
    }

    fn overridden_value(&mut self, text: &str) -> Option<ExprKind<'a>> {
        let is_it = |scope: &Scope| scope.kind == ScopeKind::Super && text == "super";
        let depth = self.scopes.iter().rposition(is_it)?;
        Some(ExprKind::Slot { up: self.reach_up_to(depth), index: 0 })
    }

    pub(super) fn note_field_read(&mut self, name: Name<'a>, is_own: bool) {
        if self.role == Role::User || self.role == Role::Policy && is_own {
            self.findings.read_names.insert((name, is_own));
        }
    }

    /// `field` is the one that is read from it, if that is all that it is used for.
    pub(super) fn self_record(&mut self, span: Span, field: Option<Name<'a>>) -> ExprKind<'a> {
        let Some(depth) = self.scopes.iter().rposition(|scope| scope.kind == ScopeKind::Record)
        else {
            let problem = Problem::new(Code::UnknownName, "`self` stands outside any braces");
            return self.complain(problem.at(span, "there is no record here"));
        };
        self.scopes[depth].reach.whole |= field.is_none();
        self.scopes[depth].others_read.extend(field);
        ExprKind::SelfRecord { up: self.reach_up_to(depth) }
    }
}
