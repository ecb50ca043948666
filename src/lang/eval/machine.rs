//! The state of one evaluation.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use bumpalo::Bump;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::arena::RoomyTexts;
use super::budget::Budget;
use super::deferred::Deferred;
use super::faults::Faults;
use super::frame::{Activity, Frame};
use super::imports::Modules;
use super::input_reads::InputReads;
use super::kept::Kept;
use super::limits::Limits;
use super::membership::ListIndexes;
use super::record::Layouts;
use super::runaways::{Runaways, Suspects};
use super::sealed::{Hashes, Sealed};
use super::verdicts::Tracking;
use super::waivers::Waivers;
use super::{Block, Env, Host, Notation, Thunk, Value, Version};
use crate::lang::diagnostic::{Code, Level, Problem};
use crate::lang::pattern::Pattern;
use crate::lang::resolve::{Findings, Globals, Name, Names};
use crate::lang::source::{Loader, Site, Sources, Span};

/// Computes a function of the host's whose result the files do not decide, from its name and arguments.
pub type ImpureFunctions = fn(&str, &[&str]) -> Result<String, String>;

#[derive(Clone)]
pub struct Settings<'a> {
    pub loader: &'a dyn Loader,
    pub host: &'static Host,
    /// The folders that `import "@name/…"` looks in.
    pub libraries: IndexMap<String, PathBuf>,
    /// Those that the caller gives. They win over the project's.
    pub given_libraries: &'a IndexMap<String, PathBuf>,
    pub hashes: &'a Hashes,
    /// Whether what the stdlib marks as `late` is only a warning.
    pub lenient: bool,
    /// Whether a missing text or data file is an unknown value.
    pub allows_missing_files: bool,
    pub impure_functions: Option<ImpureFunctions>,
    /// The levels that a project gives rules, by their names.
    pub levels: IndexMap<String, Level>,
    /// The version to check for, as the caller gives it. It wins over the project's.
    pub target: Option<Version>,
    /// Values of the stdlib depend on the target, so none is valid once the target has changed.
    pub project_target: Option<Version>,
    pub limits: Limits,
    /// Set by another thread, once the result is no longer wanted.
    pub cancelled: &'a AtomicBool,
    pub deadline: Option<Instant>,
    /// Set if many programs share their libraries.
    pub runaways: Option<&'a Runaways>,
}

impl Settings<'_> {
    pub fn target(&self) -> Option<Version> {
        self.target.or(self.project_target)
    }

    /// The error to give, if the caller no longer wants the result.
    pub fn interruption(&self) -> Option<Problem> {
        let message = match self.deadline {
            _ if self.cancelled.load(Ordering::Relaxed) => "evaluation was cancelled",
            // Only a deadline reads the clock, since WebAssembly may have none.
            Some(deadline) if Instant::now() >= deadline => "evaluation passed its deadline",
            _ => return None,
        };
        Some(Problem::new(Code::Limit, message))
    }
}

pub struct Machine<'a> {
    pub arena: &'a Bump,
    pub sources: Sources<'a>,
    pub names: Names<'a>,
    pub settings: Settings<'a>,
    pub globals: Globals,
    pub findings: RefCell<Findings<'a>>,
    /// The program with its policies and inputs. The prelude's `var` is a field of it.
    pub root: &'a Thunk<'a>,
    /// The name `var`.
    pub var: Name<'a>,
    pub top: Env<'a>,
    /// Set if the file being built is in another format.
    pub notation: Cell<Option<&'a dyn Notation<'a>>>,
    pub(super) empty_list: &'a &'a [Thunk<'a>],

    pub(super) faults: RefCell<Faults>,
    pub(super) waivers: RefCell<Waivers<'a>>,
    pub(super) modules: RefCell<Modules<'a>>,
    pub(super) sealed: RefCell<Sealed>,
    pub(super) input_reads: RefCell<InputReads<'a>>,
    pub(super) layouts: Layouts<'a>,
    /// Schemas that have been described, by address.
    pub(super) blocks: RefCell<FxHashMap<usize, &'a Block<'a>>>,
    /// Each with the most memory that it can take.
    pub(super) regexes: RefCell<FxHashMap<&'a str, (Rc<Pattern>, usize)>>,
    /// Contracts that have been computed, each with the frame and the program that it came from.
    pub(super) memos: RefCell<Vec<(Env<'a>, Value<'a>, u32)>>,
    /// Lists that `+` made, each with the longer run of cells that it is the start of.
    pub(super) roomy_lists: RefCell<FxHashMap<Range<*const Thunk<'a>>, &'a [Thunk<'a>]>>,
    pub(super) roomy_texts: RoomyTexts<'a>,
    pub(super) list_indexes: RefCell<ListIndexes<'a>>,
    /// The fields and `let`s being computed, for the path of a cycle.
    pub(super) activities: RefCell<Vec<Activity<'a>>>,
    pub(super) deferred: RefCell<Deferred<'a>>,
    /// The innermost call outside the stdlib, which takes the blame for what fails in there.
    /// Then the call around that one.
    pub(super) callers: Cell<[Site; 2]>,
    pub(super) calls: Cell<u32>,
    pub(super) budget: Budget,
    pub(super) kept: RefCell<Kept<'a>>,
    /// Counts the programs that the machine has served, from 1.
    pub(super) program_number: u32,
    pub(super) suspects: Suspects<'a>,
    pub(super) tracking: Tracking<'a>,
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
            notation: Cell::new(None),
            empty_list: arena.alloc(&[][..]),
            faults: RefCell::default(),
            waivers: RefCell::default(),
            modules: RefCell::default(),
            sealed: RefCell::default(),
            input_reads: RefCell::default(),
            layouts: Layouts::new(arena),
            blocks: RefCell::default(),
            regexes: RefCell::default(),
            memos: RefCell::default(),
            roomy_lists: RefCell::default(),
            roomy_texts: RoomyTexts::new(arena),
            list_indexes: RefCell::default(),
            activities: RefCell::default(),
            deferred: RefCell::default(),
            callers: Cell::new([Site::NONE; 2]),
            calls: Cell::new(0),
            kept: RefCell::default(),
            program_number: 1,
            suspects: Suspects::default(),
            tracking: Tracking::default(),

            budget: Budget::new(&settings.limits, arena),
            globals: settings.host.globals(),
            names,
            settings,
        }
    }

    /// Makes way for another program, once the diagnostics are taken. What was computed from the
    /// stdlib alone is kept, and so its steps stay spent: no program gets further than it would alone.
    pub fn forget_program(&mut self) {
        self.root = self.arena.alloc(Thunk::default());
        self.modules.get_mut().keep_only_stdlib();
        self.notation.set(None);
        self.input_reads.take();
        self.deferred.take();
        self.waivers.take();
        self.sources.forget_program();
        self.kept.get_mut().forget_program();
        self.layouts.forget_values_of_tables();
        self.suspects.has_read_inputs.set(false);
        self.program_number += 1;
    }

    /// Makes way for a program that must see no value, fault or spent step of an earlier one.
    /// Only the user's parsed files are kept.
    pub fn start_afresh(&mut self) {
        self.forget_program();
        let new = Machine::new(self.arena, self.settings.clone());
        let Machine { sources, names, var, memos, mut kept, program_number, .. } =
            std::mem::replace(self, new);
        kept.get_mut().forget_memory();
        (self.sources, self.names, self.var) = (sources, names, var);
        (self.memos, self.kept, self.program_number) = (memos, kept, program_number);
    }

    pub fn span(&self, site: Site) -> Option<Span> {
        self.sources.span(site)
    }
}
