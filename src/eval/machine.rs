//! The state of one evaluation, and the limits that stop it.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use bumpalo::Bump;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::calls::Passed;
use super::faults::Faults;
use super::frame::{Activity, Frame};
use super::imports::Modules;
use super::limits::{Limits, size};
use super::record::Layouts;
use super::{Block, Env, Fault, Outcome, Primitive, State, Thunk, Value};
use crate::diagnostic::{Code, Problem};
use crate::pattern::Pattern;
use crate::resolve::packed::Library;
use crate::resolve::{Findings, Global, Name, Names};
use crate::source::{FileId, Loader, Site, Sources, Span};
use crate::syntax::ast;

/// How many steps pass between two looks at the other limits.
const STEPS_PER_LOOK: u64 = 4096;
/// The stack grows by a segment when less than the reserve is left.
const STACK_RESERVE: usize = 256 << 10;
const STACK_SEGMENT: usize = 4 << 20;
const MOST_STACK: usize = 512 << 20;

pub struct Settings<'a> {
    pub loader: &'a dyn Loader,
    pub globals: &'a [Global],
    pub primitives: &'a [&'static Primitive],
    pub library: &'a Library,
    /// Translates a file of Nomad's HCL, which takes the evaluator's knowledge of the schema.
    pub read_hcl: for<'m> fn(&Machine<'m>, FileId) -> Outcome<ast::File<'m>>,
    /// The folders that `import "@name/…"` looks in.
    pub libraries: IndexMap<String, PathBuf>,
    /// Whether what the stdlib marks as `late` is only a warning.
    pub lenient: bool,
    pub limits: Limits,
    /// Set by another thread, once the result is no longer wanted.
    pub cancelled: &'a AtomicBool,
}

pub struct Machine<'a> {
    pub arena: &'a Bump,
    pub sources: Sources<'a>,
    pub names: Names<'a>,
    pub settings: Settings<'a>,
    pub findings: RefCell<Findings<'a>>,
    /// The program with its policies and inputs. The prelude's `var` is a field of it.
    pub root: &'a Thunk<'a>,
    /// The name `var`.
    pub var: Name<'a>,
    pub top: Env<'a>,
    pub(super) empty_list: &'a &'a [Thunk<'a>],

    pub(super) faults: RefCell<Faults>,
    pub(super) modules: RefCell<Modules<'a>>,
    pub(super) layouts: Layouts<'a>,
    /// Schemas that have been described, by address.
    pub(super) blocks: RefCell<FxHashMap<usize, &'a Block<'a>>>,
    /// Each with the most memory that it can take.
    pub(super) regexes: RefCell<FxHashMap<&'a str, (Rc<Pattern>, usize)>>,
    /// Contracts that have been computed, each with the frame that it came from.
    pub(super) memos: RefCell<Vec<(Env<'a>, Value<'a>)>>,
    /// Lists that `+` made, each with the longer run of cells that it is the start of.
    pub(super) roomy_lists: RefCell<FxHashMap<Range<*const Thunk<'a>>, &'a [Thunk<'a>]>>,
    /// The fields and `let`s being computed, for the path of a cycle.
    pub(super) activities: RefCell<Vec<Activity<'a>>>,
    /// Arguments whose fields are still to be checked. None once that has begun.
    pub(super) passed: RefCell<Option<Vec<Passed<'a>>>>,
    /// The innermost call outside the stdlib, which takes the blame for what fails in there.
    /// Then the call around that one.
    pub(super) callers: Cell<[Site; 2]>,
    pub(super) calls: Cell<u32>,
    /// The size of the user's programs and data, which earns them memory.
    pub(super) source_bytes: Cell<usize>,
    /// Memory in use outside the arena: faults and output.
    pub(super) held_bytes: Cell<usize>,

    /// The address below which the stack must grow, and how much it has grown.
    stack_floor: Cell<usize>,
    stack_added: Cell<usize>,
    steps_to_next_look: Cell<u64>,
    steps_left: Cell<u64>,
    halted: Cell<Option<Fault>>,
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(&marker).addr()
}

fn stack_floor() -> usize {
    let room = stacker::remaining_stack().unwrap_or(0).saturating_sub(STACK_RESERVE);
    stack_position() - room.min(STACK_SEGMENT)
}

impl<'a> Machine<'a> {
    pub fn new(arena: &'a Bump, settings: Settings<'a>) -> Machine<'a> {
        let names = Names::new(arena);
        Machine {
            arena,
            sources: Sources::default(),
            findings: RefCell::default(),
            root: arena.alloc(Thunk::default()),
            var: names.intern("var"),
            top: arena.alloc(Frame::TOP),
            empty_list: arena.alloc(&[][..]),
            faults: RefCell::default(),
            modules: RefCell::default(),
            layouts: Layouts::new(arena),
            blocks: RefCell::default(),
            regexes: RefCell::default(),
            memos: RefCell::default(),
            roomy_lists: RefCell::default(),
            activities: RefCell::default(),
            passed: RefCell::new(Some(Vec::new())),
            callers: Cell::new([Site::NONE; 2]),
            calls: Cell::new(0),
            source_bytes: Cell::new(0),
            held_bytes: Cell::new(0),
            stack_floor: Cell::new(stack_floor()),
            stack_added: Cell::new(0),
            steps_to_next_look: Cell::new(0),
            steps_left: Cell::new(settings.limits.steps),
            halted: Cell::new(None),
            names,
            settings,
        }
    }

    /// Makes way for another program, once the diagnostics are taken. What was computed from the
    /// stdlib alone is kept, and so its steps stay spent: no program gets further than it would alone.
    pub fn forget_program(&mut self) {
        self.root = self.arena.alloc(Thunk::default());
        self.modules.get_mut().keep_only_stdlib();
        self.source_bytes.set(0);
        *self.passed.get_mut() = Some(Vec::new());
    }

    pub fn span(&self, site: Site) -> Option<Span> {
        self.sources.span(site)
    }

    /// Counts steps. Everything that loops or recurses passes through here.
    #[inline]
    pub fn spend(&self, steps: usize, site: Site) -> Outcome<()> {
        match self.steps_to_next_look.get().checked_sub(steps as u64) {
            Some(left) => self.steps_to_next_look.set(left),
            None => self.look_at_limits(steps as u64, site)?,
        }
        Ok(())
    }

    #[cold]
    fn look_at_limits(&self, steps: u64, site: Site) -> Outcome<()> {
        if let Some(fault) = self.halted.get() {
            return Err(fault);
        }
        if self.settings.cancelled.load(Ordering::Relaxed) {
            return Err(self.halt("evaluation was cancelled".to_owned(), site));
        }
        let allowance = self.settings.limits.memory_for(self.source_bytes.get());
        if self.memory_in_use() > allowance {
            return Err(self.halt(format!("evaluation needs more than {}", size(allowance)), site));
        }
        let Some(left) = (self.steps_left.get() + self.steps_to_next_look.get()).checked_sub(steps)
        else {
            return Err(self.halt(
                format!("evaluation takes more than {} steps", self.settings.limits.steps),
                site,
            ));
        };
        self.steps_to_next_look.set(left.min(STEPS_PER_LOOK));
        self.steps_left.set(left - self.steps_to_next_look.get());
        Ok(())
    }

    fn memory_in_use(&self) -> usize {
        let arena = self.arena.allocated_bytes() - self.arena.chunk_capacity();
        let derivations = size_of_val(&self.faults.borrow().derivations[..]);
        arena + derivations + self.stack_added.get() + self.held_bytes.get()
    }

    /// Counts memory outside the arena, for the next look at the limits.
    pub fn hold(&self, bytes: usize) {
        self.held_bytes.set(self.held_bytes.get().saturating_add(bytes));
    }

    /// Takes one step, one level further down.
    #[inline(always)]
    pub fn deeper<T>(&self, site: Site, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        if self.try_step() { work() } else { self.step_slowly(site, work) }
    }

    /// Takes a step, unless it is time to look at the limits or to grow the stack.
    #[inline(always)]
    pub(super) fn try_step(&self) -> bool {
        let left = self.steps_to_next_look.get();
        // Other code may have moved to a segment of its own, which lies anywhere.
        let is_clear =
            left > 0 && stack_position().wrapping_sub(self.stack_floor.get()) < 2 * STACK_SEGMENT;
        if is_clear {
            self.steps_to_next_look.set(left - 1);
        }
        is_clear
    }

    #[cold]
    #[inline(never)]
    pub(super) fn step_slowly<T>(
        &self,
        site: Site,
        work: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<T> {
        self.spend(1, site)?;
        let (floor, added) = (self.stack_floor.get(), self.stack_added.get());
        let work = || {
            self.stack_floor.set(stack_floor());
            work()
        };
        let result = if stacker::remaining_stack().is_some_and(|left| left > STACK_RESERVE + 4096) {
            work()
        } else if added < MOST_STACK {
            self.stack_added.set(added + STACK_SEGMENT);
            stacker::grow(STACK_SEGMENT, work)
        } else {
            Err(self.halt(
                format!("evaluation nests deeper than {} MiB of stack", MOST_STACK >> 20),
                site,
            ))
        };
        self.stack_floor.set(floor);
        self.stack_added.set(added);
        result
    }

    /// Call this before making a string of so many bytes.
    pub fn afford_text(&self, bytes: usize, site: Site) -> Outcome<()> {
        self.afford_growth(0, bytes, site)
    }

    pub fn afford_growth(&self, length: usize, bytes: usize, site: Site) -> Outcome<()> {
        let longest = self.settings.limits.string_bytes;
        if length.saturating_add(bytes) > longest {
            return Err(self.halt(format!("a string grows past {}", size(longest)), site));
        }
        self.spend(bytes / 64, site)
    }

    /// Call this before making a list of so many elements.
    pub fn afford_list(&self, length: usize, site: Site) -> Outcome<()> {
        self.afford_list_growth(0, length, site)
    }

    pub(super) fn afford_list_growth(
        &self,
        length: usize,
        added: usize,
        site: Site,
    ) -> Outcome<()> {
        let longest = self.settings.limits.list_length;
        if length.saturating_add(added) > longest {
            return Err(self.halt(format!("a list grows past {longest} elements"), site));
        }
        self.spend(added, site)
    }

    /// Ends the evaluation: every later step fails with this one error.
    #[cold]
    pub fn halt(&self, message: String, site: Site) -> Fault {
        self.steps_to_next_look.set(0);
        let fault = self.halted.get().unwrap_or_else(|| {
            let problem = Problem::new(Code::Limit, message)
                .help("look for a recursion or a loop with no end");
            let file =
                if let State::Done(root) = self.root.get() { root.site() } else { Site::NONE };
            self.fault(problem.at(self.span(self.nearest_user_site(site).or(file)), "stopped here"))
        });
        self.halted.set(Some(fault));
        self.report(fault);
        fault
    }
}
