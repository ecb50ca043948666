//! Tree to program: every name becomes a position, and each pair of braces is sorted by field.

mod braces;
mod effort;
mod expressions;
mod globals;
mod hints;
pub mod index;
pub mod ir;
mod lints;
mod names;
pub mod packed;
mod scopes;
mod steps;
pub mod synthetic;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

pub use globals::{Global, Globals, Meaning, Prelude, Visibility};
pub use names::{Name, Names, Text};

use self::effort::Effort;
use self::ir::{Expr, ExprKind, Program};
use self::scopes::{Scope, ScopeKind};
use crate::lang::diagnostic::{Problem, add_problem};
use crate::lang::source::{Role, Site, Sources, Span, is_program};
use crate::lang::syntax::ast;

/// What resolving found besides the program.
#[derive(Default)]
pub struct Findings<'a> {
    pub problems: Vec<Problem>,
    /// The inside of each `${var.NAME}` or `${local.NAME}` in a string, which is a mistake only in a job.
    pub placeholders: Vec<(Span, &'a str)>,
    /// Whether a syntax error hides an item, which may be what other errors would miss.
    pub has_lost_items: bool,
    /// Those outside the stdlib, in code that runs or not.
    pub imports: Vec<(&'a ir::Import<'a>, Site)>,
    /// The name of each field that is written outside the stdlib, as often as it is.
    pub written_names: Vec<Name<'a>>,
    /// More such names, of large files that many programs share, with how often each is written.
    pub counted_names: Vec<std::rc::Rc<rustc_hash::FxHashMap<Name<'a>, u32>>>,
    /// The field names that the user's files read, in code that runs or not. Each comes with whether
    /// it is read as a name alone, or from `self` or `var`.
    pub read_names: FxHashSet<(Name<'a>, bool)>,
}

impl<'a> Findings<'a> {
    pub fn add(&mut self, more: &Findings<'a>) {
        self.problems.extend_from_slice(&more.problems);
        self.placeholders.extend(&more.placeholders);
        self.has_lost_items |= more.has_lost_items;
        self.imports.extend(&more.imports);
        self.written_names.extend(&more.written_names);
        self.counted_names.extend_from_slice(&more.counted_names);
        self.read_names.extend(&more.read_names);
    }
}

pub struct Resolver<'r, 'a> {
    arena: &'a Bump,
    sources: &'r Sources<'a>,
    names: &'r Names<'a>,
    globals: &'r Globals,
    text: &'a str,
    role: Role,
    scopes: Vec<Scope<'a>>,
    findings: Findings<'a>,
    /// The offset of each `super` in the text, strings and comments included.
    supers: Vec<usize>,
    /// None if the file gets no such warnings: it is not a program, or a mistake hides part of it.
    lints: Option<Vec<Problem>>,
    effort: Effort,
    index: Option<index::Index<'a>>,
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(
        arena: &'a Bump,
        sources: &'r Sources<'a>,
        names: &'r Names<'a>,
        globals: &'r Globals,
    ) -> Self {
        let (scopes, findings) = (Vec::new(), Findings::default());
        Resolver {
            arena,
            sources,
            names,
            globals,
            text: "",
            role: Role::User,
            scopes,
            findings,
            supers: Vec::new(),
            lints: None,
            effort: Effort::default(),
            index: None,
        }
    }

    /// `fields` are those of a record around the file, which `jobc eval -e` supplies.
    pub fn file(
        mut self,
        file: &ast::File<'a>,
        fields: Option<&[Name<'a>]>,
    ) -> (Program<'a>, Findings<'a>) {
        (self.program(file, fields), self.findings)
    }

    fn program(&mut self, file: &ast::File<'a>, fields: Option<&[Name<'a>]>) -> Program<'a> {
        let source = self.sources.file(file.span.file);
        (self.text, self.role) = (source.text, source.role);
        self.supers = self.text.match_indices("super").map(|(at, _)| at).collect();
        self.lints = is_program(&source.path).then(Vec::new);
        if let Some(fields) = fields {
            self.enter(ScopeKind::Record).fields.extend(fields);
        }
        self.enter(ScopeKind::Plain);
        let start = Span { end: file.span.start, ..file.span };
        let value = match file.value {
            _ if !file.is_reliable => self.node(ExprKind::Error, start),
            Some(value) => {
                self.bind_lets(file.items);
                self.expression(value)
            }
            None => {
                let site = self.site(file.items.first().map_or(start, |item| item.span));
                let braces = self.braces(file.items, site);
                self.arena.alloc(Expr { kind: ExprKind::Braces(braces), site })
            }
        };
        if self.effort.is_spent() {
            self.findings.problems.push(self.effort.problem());
            return Program { slots: &[], value: self.node(ExprKind::Error, start) };
        }
        let slots = self.leave();
        let is_whole = self.findings.problems.is_empty() && !self.findings.has_lost_items;
        self.findings.problems.extend(self.lints.take().filter(|_| is_whole).unwrap_or_default());
        Program { slots, value }
    }

    /// Gives what stands in for the mistake.
    fn complain(&mut self, problem: Problem) -> ExprKind<'a> {
        add_problem(&mut self.findings.problems, problem);
        ExprKind::Error
    }

    fn site(&self, span: Span) -> Site {
        self.sources.site(span)
    }

    fn at_site(&self, kind: ExprKind<'a>, site: Site) -> &'a Expr<'a> {
        self.arena.alloc(Expr { kind, site })
    }

    fn node(&self, kind: ExprKind<'a>, span: Span) -> &'a Expr<'a> {
        self.at_site(kind, self.site(span))
    }

    fn all<T, U: Copy>(
        &mut self,
        parts: &[T],
        mut each: impl FnMut(&mut Self, &T) -> U,
    ) -> &'a [U] {
        let arena = self.arena;
        arena.alloc_slice_fill_iter(parts.iter().map(|part| each(self, part)))
    }
}
