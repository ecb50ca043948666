//! Finds what is wrong in every branch and function, used or not, without running any of it.
//!
//! The checker is an interpreter whose values are [`Type`]s. It computes contracts as it would any
//! other value, so they are the only notation, and a schema is read from the same program that the
//! evaluator runs. Whatever it cannot work out is [`Type::Unknown`], which suits every use.

mod calls;
mod conform;
mod constants;
mod contracts;
mod expressions;
mod facts;
mod items;
mod layers;
mod members;
mod model;
mod operators;
mod prelude;
mod scope;
mod survey;
mod warnings;
mod words;

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::model::Type;
pub use self::survey::{Entry, Signature, Survey};

use self::conform::Expected;
use self::contracts::{Declared, Schema};
use self::facts::Context;
use self::layers::{Index, Shape, Source};
use self::model::Lazy;
use self::scope::Scope;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Finding, Machine};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::Program;
use crate::lang::source::{Role, Site, Span};

/// Following names and calls could take exponential time. Past this much work for each site in the
/// program, what they lead to is unknown.
const EFFORT_PER_SITE: usize = 16;
const LEAST_EFFORT: usize = 50_000;
/// How many pairs of names may be compared in search of slips.
const MOST_COMPARISONS: usize = 2_000_000;

/// The files that are merged into the program. A file that is not jobc's own language is None.
pub struct Whole<'a> {
    /// What jobs are checked against.
    pub schema: Option<&'a Program<'a>>,
    pub file: Option<&'a Program<'a>>,
    pub policies: Vec<Option<&'a Program<'a>>>,
    /// Whether other files may yet be merged into it.
    pub is_library: bool,
}

/// Hands what it finds to the machine, which drops what evaluation finds too.
pub fn check<'a>(machine: &Machine<'a>, whole: &Whole<'a>) {
    Checker::new(machine, None).check_whole(whole);
}

/// Something in the arena, by its address.
type Id = usize;

fn id<T>(thing: &T) -> Id {
    std::ptr::from_ref(thing).addr()
}

struct Checker<'m, 'a> {
    machine: &'m Machine<'a>,
    root: Cell<Option<&'a Shape<'a>>>,
    /// How often the user's files write each field name. A second write may override or extend the first.
    times_written: RefCell<FxHashMap<Name<'a>, u32>>,
    counted_names: RefCell<Vec<std::rc::Rc<FxHashMap<Name<'a>, u32>>>>,
    effort_left: Cell<usize>,
    comparisons_left: Cell<usize>,
    /// The stdlib takes no blame, unless it is what is being checked.
    last_role: Cell<Role>,

    files: RefCell<FxHashMap<Id, (&'a Scope<'a>, &'a Lazy<'a>)>>,
    turns: RefCell<FxHashMap<(Id, Id), &'a Scope<'a>>>,
    members: RefCell<FxHashMap<(Id, Name<'a>), Type<'a>>>,
    /// What is written for each field, before its contracts.
    written: RefCell<FxHashMap<(Id, Name<'a>), Type<'a>>>,
    indexes: RefCell<FxHashMap<Id, Index<'a>>>,
    schemas: RefCell<FxHashMap<Id, Option<Schema<'a>>>>,
    declared: RefCell<FxHashMap<(Id, Option<Name<'a>>), Declared<'a>>>,
    /// Scopes that may hold a `let` which nothing uses.
    visited: RefCell<Vec<&'a Scope<'a>>>,
    blamed: RefCell<FxHashSet<Option<Span>>>,
    /// Whether the types at hand are only likely ones, those of a function that is given to `std`.
    is_guessing: Cell<bool>,
    notes: Option<RefCell<survey::Notes<'a>>>,
}

impl<'m, 'a> Checker<'m, 'a> {
    fn new(machine: &'m Machine<'a>, notes: Option<survey::Notes<'a>>) -> Checker<'m, 'a> {
        Checker {
            machine,
            root: Cell::new(None),
            times_written: RefCell::default(),
            counted_names: RefCell::default(),
            effort_left: Cell::new(0),
            comparisons_left: Cell::new(MOST_COMPARISONS),
            last_role: Cell::new(Role::Policy),
            files: RefCell::default(),
            turns: RefCell::default(),
            members: RefCell::default(),
            written: RefCell::default(),
            indexes: RefCell::default(),
            schemas: RefCell::default(),
            declared: RefCell::default(),
            visited: RefCell::default(),
            blamed: RefCell::default(),
            is_guessing: Cell::new(false),
            notes: notes.map(RefCell::new),
        }
    }

    fn check_whole(&self, whole: &Whole<'a>) {
        let imported = self.machine.imported_programs();
        for name in self.machine.findings.borrow_mut().written_names.drain(..) {
            *self.times_written.borrow_mut().entry(name).or_default() += 1;
        }
        self.counted_names
            .borrow_mut()
            .append(&mut self.machine.findings.borrow_mut().counted_names);
        self.effort_left.set(LEAST_EFFORT + EFFORT_PER_SITE * self.machine.sources.site_count());

        let shape_of = |program: &Option<&'a Program<'a>>| {
            self.shape_of(program.map_or(Type::Unknown, |program| self.file_type(program)))
        };
        let own = [whole.file].into_iter().chain(whole.policies.iter().copied());
        let parts: Vec<_> = own.map(|program| shape_of(&program)).collect();
        let is_final = !whole.is_library && parts.iter().all(|part| part.is_final);
        let root = self.shape(Source::Merge(self.keep(&parts)), is_final);
        self.root.set(Some(root));

        let schema = whole.schema.map(|schema| shape_of(&Some(schema)));
        let demands: Vec<_> = schema.iter().chain(&parts[1..]).map(|s| self.as_open(s)).collect();
        if let Some(file) = whole.file {
            self.last_role.set(file.value.site.role().max(Role::Policy));
            self.visit_file(file, &Expected::root(self, &demands, root));
        }
        for policy in whole.policies.iter().flatten() {
            let demands = &demands[..usize::from(schema.is_some())];
            self.visit_file(policy, &Expected::root(self, demands, root));
        }
        for program in imported {
            self.visit_file(program, &Expected::NOTHING);
        }
        self.visit_unused_lets();
    }

    fn visit_file(&self, program: &'a Program<'a>, expected: &Expected<'a>) {
        let scope = self.file(program).0;
        self.visited.borrow_mut().push(scope);
        self.check(program.value, Context::checking(scope), expected);
    }

    fn times_written(&self, name: Name<'a>) -> u32 {
        let (own, counted) = (self.times_written.borrow(), self.counted_names.borrow());
        counted.iter().map(|it| &**it).chain([&*own]).filter_map(|it| it.get(&name)).sum()
    }

    fn alloc<T>(&self, thing: T) -> &'a T {
        self.machine.arena.alloc(thing)
    }

    fn keep<T: Copy>(&self, things: &[T]) -> &'a [T] {
        self.machine.arena.alloc_slice_copy(things)
    }

    /// False once the effort is used up.
    fn afford(&self, effort: usize) -> bool {
        let left = self.effort_left.get().checked_sub(effort);
        self.effort_left.set(left.unwrap_or(0));
        left.is_some()
    }

    fn complain(&self, problem: Problem) {
        self.complain_of(problem.into(), false, [Site::NONE; 3]);
    }

    fn complain_of(&self, mut finding: Finding, is_late: bool, keys: [Site; 3]) {
        match finding.problem.code {
            _ if !self.is_guessing.get() => {}
            Code::NoSuchField | Code::MisspelledRead => {
                finding.problem =
                    Problem { code: Code::MisspelledRead, ..finding.problem.warning() }
            }
            Code::NeverEqual | Code::MixedComparison => finding.problem = finding.problem.warning(),
            _ => return,
        }
        let span = finding.problem.span();
        let role = span.map(|span| self.machine.sources.file(span.file).role);
        let is_due = self.notes.is_none() && role.is_some_and(|role| role <= self.last_role.get());
        if is_due && self.blamed.borrow_mut().insert(span) {
            self.machine.hold_back(finding, is_late, keys);
        }
    }
}
