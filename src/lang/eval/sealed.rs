//! Sealed folders hold someone else's code. It reads nothing outside its folder, and the user
//! cannot mend it, so an error points at the user's line if that line is the cause.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::{Machine, Outcome};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::source::{FileId, Role, Site, Span};

/// The hash of each sealed folder that has been verified. Evaluations share it.
pub type Hashes = Mutex<HashMap<PathBuf, io::Result<String>>>;

/// Labels that say how evaluation came to a line, and not that the line gave a bad value.
const PASSED_THROUGH: [&str; 2] = ["in this call", "it is used here"];
/// Labels of lines that are never the cause.
const BYSTANDERS: [&str; 2] = ["imported here", "the rule"];

#[derive(Default)]
pub struct Sealed {
    /// Canonical paths.
    folders: Vec<PathBuf>,
    /// For each file that has been asked about: how many folders down it is, if it is sealed.
    depths: FxHashMap<FileId, Option<usize>>,
}

/// Whether a path that starts so many folders down never climbs above the top.
fn stays_inside(depth: usize, path: &str) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    Path::new(path).components().try_fold(depth, step).is_some()
}

impl Machine<'_> {
    /// The folders must hold no links.
    pub fn seal(&self, folders: impl Iterator<Item = PathBuf>) {
        let folders = folders.map(|folder| self.settings.loader.canonical(&folder)).collect();
        self.sealed.replace(Sealed { folders, ..Sealed::default() });
    }

    fn sealed_depth(&self, span: Option<Span>) -> Option<usize> {
        let Sealed { folders, depths } = &mut *self.sealed.borrow_mut();
        let id = span.filter(|_| !folders.is_empty())?.file;
        *depths.entry(id).or_insert_with(|| {
            let file = Some(self.sources.file(id)).filter(|file| file.role != Role::Stdlib)?;
            let path = self.settings.loader.canonical(&file.path);
            let inner = folders.iter().find_map(|folder| path.strip_prefix(folder).ok())?;
            inner.components().count().checked_sub(1)
        })
    }

    pub fn is_sealed(&self, span: Option<Span>) -> bool {
        self.sealed_depth(span).is_some()
    }

    /// Fails if the site is sealed, and the path leaves its folder. The path starts beside the
    /// site's file, or else at the top of a library.
    pub(super) fn confine(&self, site: Site, path: &str, is_beside: bool) -> Outcome<()> {
        match self.sealed_depth(self.span(site)) {
            Some(depth) if !stays_inside(if is_beside { depth } else { 0 }, path) => {
                // The path is left out, since it may be a Secret.
                let problem =
                    Problem::new(Code::Read, "a git library cannot read outside its folder")
                        .at(self.span(site), "this path leads outside")
                        .help("read the file in the project, and pass its content to the library");
                Err(self.fault(problem))
            }
            _ => Ok(()),
        }
    }

    /// For a file that the stdlib reads with a function that it was handed, as in
    /// `std.map(paths, read)`. Evaluation is lazy, so nothing tells whose function that was.
    pub(super) fn refuse_unknown_reader(&self, site: Site) -> Outcome<()> {
        if self.sealed.borrow().folders.is_empty() {
            return Ok(());
        }
        let message =
            "in a project with git libraries, a function that reads files must be called directly";
        let problem = Problem::new(Code::Read, message)
            .at(self.span(self.nearest_user_site(site)), "this needs such a file")
            .help("where the function is passed as a value, pass `fn(path) => …(path)` instead");
        Err(self.fault(problem))
    }

    /// The innermost of some calls that the user wrote, or else the innermost outside the stdlib.
    pub(super) fn users_call(&self, calls: impl Iterator<Item = Site>) -> Option<Site> {
        let mut calls = calls.filter(|call| !call.is_stdlib()).peekable();
        let innermost = calls.peek().copied();
        calls.find(|call| !self.is_sealed(self.span(*call))).or(innermost)
    }

    /// Moves the main label out of a sealed file: to the user's value, or to the user's call that
    /// the file refuses on purpose. What is left is a mistake in the file itself.
    pub(super) fn blame_caller(&self, problem: &mut Problem) {
        let Some(main) = problem.main.as_mut().filter(|it| self.is_sealed(Some(it.0))) else {
            return;
        };
        problem.fix = None;
        let is_refusal = matches!(problem.code, Code::Assert | Code::Warn | Code::MissingField);
        let is_cause = |(span, label): &&mut (Span, String)| {
            self.sources.file(span.file).role == Role::User
                && !self.is_sealed(Some(*span))
                && !BYSTANDERS.contains(&&**label)
                && (is_refusal || !PASSED_THROUGH.contains(&&**label))
        };
        if let Some(cause) = problem.related.iter_mut().find(is_cause) {
            std::mem::swap(main, cause);
        }
    }
}
