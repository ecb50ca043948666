//! The user's files that a machine keeps for its next programs: their texts, parsed and resolved.
//!
//! No value is kept. A record notes where it first stood, whether it was merged and how far it was
//! checked, and a library may read `var`. So each program computes what it needs of a file anew.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arena::used;
use super::record::NameIndex;
use super::{Machine, Outcome};
use crate::lang::resolve::Findings;
use crate::lang::resolve::ir::{Access, Braces, Program};
use crate::lang::source::{FileId, Role, Site};

/// A file that writes more names than this has them counted once, and not by each program.
const MANY_NAMES: usize = 256;

/// What a file is read as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ReadAs {
    Module,
    Inputs,
}

#[derive(Default)]
pub struct Kept<'a> {
    files: FxHashMap<(PathBuf, Role), FileId>,
    programs: FxHashMap<(FileId, ReadAs), Resolved<'a>>,
    settings: FxHashMap<FileId, Rc<dyn Any>>,
    /// By the address of the braces.
    indexes: FxHashMap<usize, NameIndex<'a>>,
    /// The accesses in the user's files that this program has marked.
    pub(super) succeeded: Vec<&'a Access<'a>>,
    /// The memory that this program's files take.
    bytes_in_use: usize,
}

struct Resolved<'a> {
    program: &'a Program<'a>,
    findings: Findings<'a>,
    bytes: usize,
    /// Whether the machine's count of its memory includes those bytes.
    is_counted: bool,
}

impl Kept<'_> {
    pub(super) fn forget_program(&mut self) {
        self.succeeded.drain(..).for_each(|access| access.is_routine.set(false));
        self.bytes_in_use = 0;
    }

    pub(super) fn forget_memory(&mut self) {
        self.programs.values_mut().for_each(|it| it.is_counted = false);
    }
}

impl<'a> Machine<'a> {
    /// A file that an earlier program read, and this one has not.
    pub(super) fn read_again(&self, path: &Path, role: Role) -> Option<FileId> {
        let file = *self.kept.borrow().files.get(&(path.to_owned(), role))?;
        // Equal paths may be spelled differently, and errors show the spelling.
        let is_same = self.sources.file(file).path.as_os_str() == path.as_os_str();
        (is_same && self.sources.take_up(file)).then_some(file)
    }

    pub(super) fn keep_file(&self, path: &Path, role: Role, file: FileId) {
        self.kept.borrow_mut().files.entry((path.to_owned(), role)).or_insert(file);
    }

    /// A file's program. `resolve` must depend on nothing but the file's text.
    pub fn resolve_once(
        &self,
        file: FileId,
        read_as: ReadAs,
        resolve: impl FnOnce() -> Outcome<&'a Program<'a>>,
    ) -> Outcome<&'a Program<'a>> {
        if let Some(program) = self.resolved_earlier(file, read_as) {
            return Ok(program);
        }
        let (others, start) = (self.findings.take(), used(self.arena));
        let (program, is_quiet) = self.noting_quiet(resolve);
        let findings = self.findings.replace(others);
        self.findings.borrow_mut().add(&findings);
        if let (Ok(program), true) = (program, is_quiet) {
            let bytes = used(self.arena) - start;
            let kept = &mut *self.kept.borrow_mut();
            kept.bytes_in_use += bytes;
            let resolved = Resolved { program, findings, bytes, is_counted: true };
            kept.programs.insert((file, read_as), resolved);
        }
        program
    }

    fn resolved_earlier(&self, file: FileId, read_as: ReadAs) -> Option<&'a Program<'a>> {
        let kept = &mut *self.kept.borrow_mut();
        let known = kept.programs.get_mut(&(file, read_as))?;
        if known.findings.written_names.len() > MANY_NAMES {
            let mut counts = FxHashMap::default();
            known
                .findings
                .written_names
                .drain(..)
                .for_each(|it| *counts.entry(it).or_default() += 1);
            known.findings.counted_names.push(Rc::new(counts));
        }
        self.findings.borrow_mut().add(&known.findings);
        if !std::mem::replace(&mut known.is_counted, true) {
            self.hold(known.bytes);
        }
        kept.bytes_in_use += known.bytes;
        Some(known.program)
    }

    /// The same for what the caller makes of a file of settings.
    pub fn interpret_once<T: Clone + 'static>(
        &self,
        file: FileId,
        interpret: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<T> {
        if let Some(known) = self.kept.borrow().settings.get(&file).and_then(|it| it.downcast_ref())
        {
            return Ok(T::clone(known));
        }
        let (made, is_quiet) = self.noting_quiet(interpret);
        if let (Ok(made), true) = (&made, is_quiet) {
            self.kept.borrow_mut().settings.insert(file, Rc::new(made.clone()));
        }
        made
    }

    /// Where a name is among the fields of large braces.
    pub(in crate::lang) fn index_of(&self, braces: &'a Braces<'a>) -> NameIndex<'a> {
        let make = || NameIndex::new(self.arena, braces.fields.iter().map(|it| it.name));
        *self
            .kept
            .borrow_mut()
            .indexes
            .entry(std::ptr::from_ref(braces).addr())
            .or_insert_with(make)
    }

    /// Part of the key of whatever is remembered about code, so that no later program finds what
    /// was computed from the user's.
    #[inline]
    pub(super) fn program_of(&self, site: Site) -> u32 {
        if site.is_stdlib() { 0 } else { self.program_number }
    }

    /// The memory that all programs so far have left, and the part that is this program's files.
    pub fn memory_kept(&self) -> (usize, usize) {
        (used(self.arena).max(self.memory_in_use()), self.kept.borrow().bytes_in_use)
    }
}
