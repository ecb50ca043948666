//! Counts an evaluation's steps, memory and stack, and stops it at a limit.

use std::cell::Cell;

use bumpalo::Bump;

use super::arena::{prepare_chunk, used};
use super::limits::{Limits, RAISING};
use super::{Fault, Machine, Outcome, State, Thunk};
use crate::lang::diagnostic::words::size;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::source::{FileId, Site};

/// How many steps pass between two looks at the other limits.
const STEPS_PER_LOOK: u64 = 4096;
/// The stack grows by a segment when less than the reserve is left.
const STACK_RESERVE: usize = 256 << 10;
const STACK_SEGMENT: usize = 4 << 20;

/// An evaluation is long once it has spent one part in so many of its steps or its memory.
const LONG_PART: u64 = 16;

pub const NO_END: &str = "look for a recursion or a loop with no end";

const BYTES_PER_STEP: usize = 64;
/// A hint may always look through so many names. Longer searches share one allowance.
const SHORT_SEARCH: usize = 500;
const MOST_SEARCHED: usize = 1_000_000;
const STEPS_PER_NAME: usize = 8;

pub struct Budget {
    /// What the arena had handed out before the evaluation began.
    arena_start: usize,
    /// The arena's size at the last look, which tells when it has a new chunk.
    arena_size: Cell<usize>,
    /// Memory in use outside the arena.
    held_bytes: Cell<usize>,
    /// The address below which the stack must grow, and how much it has grown.
    stack_floor: Cell<usize>,
    stack_added: Cell<usize>,
    steps_to_next_look: Cell<u64>,
    steps_left: Cell<u64>,
    names_searched: Cell<usize>,
    halted: Cell<Option<Fault>>,
}

impl Budget {
    pub fn new(limits: &Limits, arena: &Bump) -> Budget {
        Budget {
            arena_start: used(arena),
            arena_size: Cell::new(arena.allocated_bytes()),
            held_bytes: Cell::new(0),
            stack_floor: Cell::new(stack_floor()),
            stack_added: Cell::new(0),
            steps_to_next_look: Cell::new(0),
            steps_left: Cell::new(limits.steps),
            names_searched: Cell::new(0),
            halted: Cell::new(None),
        }
    }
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

impl Machine<'_> {
    /// Counts steps. Everything that loops or recurses passes through here.
    #[inline]
    pub fn spend(&self, steps: usize, site: Site) -> Outcome<()> {
        self.spend_and_allocate(steps, 0, site)
    }

    /// Call this before steps that take so many bytes at once.
    #[inline]
    pub(super) fn spend_and_allocate(&self, steps: usize, bytes: usize, site: Site) -> Outcome<()> {
        match self.budget.steps_to_next_look.get().checked_sub(steps as u64) {
            Some(left) => self.budget.steps_to_next_look.set(left),
            None => self.look_at_limits(steps as u64, bytes, site)?,
        }
        Ok(())
    }

    /// Counts steps that cannot fail. If they pass a limit, the next step does.
    #[inline]
    pub(super) fn charge(&self, steps: usize) {
        _ = self.spend(steps, Site::NONE);
    }

    /// Counts one pass over a text, to compare it or to hash it.
    #[inline]
    pub(super) fn charge_for_reading(&self, text: &str) {
        self.charge(text.len() / BYTES_PER_STEP);
    }

    /// Whether an error may look through so many names for a hint. It is reported either way.
    pub(super) fn afford_hint(&self, names: usize) -> bool {
        let searched = &self.budget.names_searched;
        let may_search = names <= SHORT_SEARCH
            || searched.replace(searched.get().saturating_add(names)) < MOST_SEARCHED;
        may_search && self.spend(names * STEPS_PER_NAME, Site::NONE).is_ok()
    }

    pub(super) fn is_halted(&self) -> bool {
        self.budget.halted.get().is_some()
    }

    /// Stops if the caller no longer wants the result. Call this before work that counts no steps.
    pub(super) fn heed_interruption(&self) -> Outcome<()> {
        self.settings.interruption().map_or(Ok(()), |problem| Err(self.halt_with(|| problem)))
    }

    #[cold]
    fn look_at_limits(&self, steps: u64, bytes: usize, site: Site) -> Outcome<()> {
        if let Some(fault) = self.budget.halted.get() {
            return Err(fault);
        }
        self.heed_interruption()?;
        if self.budget.arena_size.replace(self.arena.allocated_bytes())
            < self.arena.allocated_bytes()
        {
            prepare_chunk(self.arena);
        }
        let allowance = self.settings.limits.memory_bytes;
        if self.memory_in_use().saturating_add(bytes) > allowance {
            return Err(self.halt(format!("evaluation needs more than {}", size(allowance)), site));
        }
        let spent = self.settings.limits.steps - self.budget.steps_left.get();
        let is_large = self.wait_for_memory(bytes);
        let is_long = is_large || spent > self.settings.limits.steps / LONG_PART;
        self.look_for_runaways(is_long).map_or(Ok(()), Err)?;
        let Some(left) = (self.budget.steps_left.get() + self.budget.steps_to_next_look.get())
            .checked_sub(steps)
        else {
            return Err(self.halt(
                format!("evaluation takes more than {} steps", self.settings.limits.steps),
                site,
            ));
        };
        self.budget.steps_to_next_look.set(left.min(STEPS_PER_LOOK));
        self.budget.steps_left.set(left - self.budget.steps_to_next_look.get());
        Ok(())
    }

    /// Whether the evaluation is large with so many more bytes. If so, it waits until no other is.
    fn wait_for_memory(&self, bytes: usize) -> bool {
        let share = self.settings.limits.memory_bytes / LONG_PART as usize;
        let is_large = self.memory_in_use().saturating_add(bytes) > share;
        if is_large {
            self.become_the_large_one();
        }
        is_large
    }

    /// Call this before making a file's tree of about so many bytes.
    pub fn afford_parsing(&self, file: FileId, bytes: usize) -> Outcome<()> {
        let admitted =
            self.settings.limits.admit_tree(file, self.memory_in_use().saturating_add(bytes));
        admitted.map_err(|problem| self.fault(problem))?;
        self.wait_for_memory(bytes);
        Ok(())
    }

    pub fn memory_in_use(&self) -> usize {
        let Budget { arena_start, held_bytes, stack_added, .. } = &self.budget;
        let tables = size_of_val(&self.faults.borrow().derivations[..]) + self.names.table_bytes();
        used(self.arena) - arena_start + tables + stack_added.get() + held_bytes.get()
    }

    /// Counts memory outside the arena, for the next look at the limits.
    pub fn hold(&self, bytes: usize) {
        self.budget.held_bytes.update(|held| held.saturating_add(bytes));
    }

    #[inline]
    pub(super) fn release(&self, bytes: usize) {
        self.budget.held_bytes.update(|held| held.saturating_sub(bytes));
    }

    /// Takes one step, one level further down.
    #[inline(always)]
    pub fn deeper<T>(&self, site: Site, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        if self.try_step() { work() } else { self.step_slowly(site, work) }
    }

    /// Takes a step, unless it is time to look at the limits or to grow the stack.
    #[inline(always)]
    pub(super) fn try_step(&self) -> bool {
        let left = self.budget.steps_to_next_look.get();
        // Other code may have moved to a segment of its own, which lies anywhere.
        let is_clear = left > 0
            && stack_position().wrapping_sub(self.budget.stack_floor.get()) < 2 * STACK_SEGMENT;
        if is_clear {
            self.budget.steps_to_next_look.set(left - 1);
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
        let (floor, added) = (self.budget.stack_floor.get(), self.budget.stack_added.get());
        let work = || {
            self.budget.stack_floor.set(stack_floor());
            work()
        };
        let result = if stacker::remaining_stack().is_some_and(|left| left > STACK_RESERVE + 4096) {
            work()
        } else if added < self.settings.limits.stack_bytes {
            self.budget.stack_added.set(added + STACK_SEGMENT);
            stacker::grow(STACK_SEGMENT, work)
        } else {
            Err(self.halt(
                format!(
                    "evaluation nests deeper than {} of stack",
                    size(self.settings.limits.stack_bytes)
                ),
                site,
            ))
        };
        self.budget.stack_floor.set(floor);
        self.budget.stack_added.set(added);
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
        self.spend_and_allocate(bytes / BYTES_PER_STEP, bytes, site)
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
        self.spend_and_allocate(added, added * size_of::<Thunk>(), site)
    }

    /// Ends the evaluation at a limit.
    #[cold]
    pub(in crate::lang) fn halt(&self, message: String, site: Site) -> Fault {
        self.halt_advising(message, site, format!("{NO_END}; {RAISING}"))
    }

    pub(super) fn halt_advising(&self, message: String, site: Site, help: String) -> Fault {
        self.halt_with(|| {
            let file =
                if let State::Done(root) = self.root.get() { root.site() } else { Site::NONE };
            let span = self.span(self.nearest_user_site(site).or(file));
            self.note_runaway(&message, span);
            let problem = Problem::new(Code::Limit, message).at(span, "stopped here");
            problem.help(help)
        })
    }

    /// Ends the evaluation: every later step fails with this one error.
    pub(super) fn halt_with(&self, problem: impl FnOnce() -> Problem) -> Fault {
        let fault = self.budget.halted.get().unwrap_or_else(|| self.fault(problem()));
        self.budget.steps_to_next_look.set(0);
        self.budget.halted.set(Some(fault));
        self.report(fault);
        fault
    }
}
