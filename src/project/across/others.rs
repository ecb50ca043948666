//! The files of a project that were not given, as far as the checks between jobs need them.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use crate::lang::source::Loader;
use crate::project::Compiler;
use crate::project::reading::{Contents, Goal};

/// An editor checks on each change, so it reads only this many files, and gives up on each sooner.
const MOST_FILES_FOR_AN_EDITOR: usize = 300;
const MOST_STEPS_FOR_AN_EDITOR: u64 = 5_000_000;
/// How many files are read before the next look at whether the check was cancelled.
const BATCH_FOR_AN_EDITOR: usize = 32;

impl<L: Loader + Sync> Compiler<L> {
    /// The files of this environment that have no summary yet. Those that were `given` keep their spelling.
    ///
    /// If any are left unread, one with errors stands for them, so that nothing is called absent.
    pub(super) fn other_files(
        &self,
        top: &Path,
        summarized: &[&Contents],
        given: &[&Contents],
    ) -> Vec<Contents> {
        let listing = self.files_below(top);
        let is_listed = listing.is_ok();
        let mut seen =
            HashSet::<_>::from_iter(summarized.iter().map(|it| self.loader.canonical(&it.path)));
        let mut listed = listing.map(|it| it.files).unwrap_or_default();
        let (most, batch, steps) = match self.is_for_an_editor {
            true => (MOST_FILES_FOR_AN_EDITOR, BATCH_FOR_AN_EDITOR, MOST_STEPS_FOR_AN_EDITOR),
            false => (usize::MAX, usize::MAX, u64::MAX),
        };
        if let Some(own) = given.first().filter(|_| listed.len() > most) {
            let shared =
                |path: &Path| path.iter().zip(&own.path).take_while(|(a, b)| a == b).count();
            listed.sort_by_key(|path| Reverse(shared(path)));
        }
        let is_wanted = || !self.cancelled.load(Ordering::Relaxed);
        let candidates =
            given.iter().map(|it| it.path.clone()).chain(listed).take_while(|_| is_wanted());
        let mut candidates =
            candidates.filter(|it| seen.insert(self.loader.canonical(it)) && self.is_checkable(it));
        let paths = self.members(top, candidates.by_ref().take(most).collect());
        let compiler = self.borrowed().step_limit(steps.min(self.limits.steps));
        let batches = paths.chunks(batch).take_while(|_| is_wanted());
        let mut hashes = Default::default();
        let mut others = Vec::from_iter(batches.flat_map(|paths| match &self.remembered {
            Some(remembered) => remembered.summarize(&compiler, paths, &mut hashes),
            None => {
                let reports = compiler.reports(paths, Goal::Summarize);
                reports.into_iter().flat_map(|it| it.contents).collect()
            }
        }));
        if !is_listed || !is_wanted() || candidates.next().is_some() {
            others.push(Contents { has_errors: true, ..Contents::default() });
        }
        others
    }

    /// Those of the files that are in this project, and in the chosen environment or in none.
    fn members(&self, top: &Path, files: Vec<PathBuf>) -> Vec<PathBuf> {
        let belongs = self.with_projects(&files, |project, path| {
            let Some(project) = project else { return true };
            let mut environments =
                project.environments.iter().filter(|(_, it)| it.has(&self.loader, path));
            let is_member = match &self.chosen {
                Some(name) => environments.any(|it| it.0 == name),
                None => environments.next().is_none(),
            };
            is_member
                && project.top.as_ref().map(|it| self.loader.canonical(it))
                    == Some(self.loader.canonical(top))
        });
        files
            .into_iter()
            .zip(belongs)
            .filter_map(|(path, belongs)| belongs.then_some(path))
            .collect()
    }
}
