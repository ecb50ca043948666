//! `check --fix`. Fixes are made in rounds, a few for each file at a time. Each job that reads a file is
//! built before and after, to prove that Nomad will do the same, and is then checked again.

mod texts;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use self::texts::{Edited, Texts};
use super::Compiler;
use super::parallel::in_parallel;
use super::reading::{Goal, Report};
use crate::lang::diagnostic::{Diagnostic, Edit, Safety};
use crate::lang::source::{Loader, is_program, read_text};
use crate::nomad::diff::{Diff, Effect};

/// One fix can bring out another, but not without end.
const MOST_ROUNDS: usize = 100;

/// What [`Compiler::fix`] would change, and what is left.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fixed {
    /// Each file that changes.
    pub files: Vec<FixedFile>,
    /// The fixes, in the order made.
    pub applied: Vec<AppliedFix>,
    /// What `check` finds in the files as they will be.
    pub diagnostics: Vec<Diagnostic>,
}

/// A file before and after its fixes, in its own encoding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FixedFile {
    /// The file, by the path that led to it.
    pub path: PathBuf,
    /// What it held.
    pub old: Vec<u8>,
    /// What it is to hold.
    pub new: Vec<u8>,
}

/// A diagnostic whose repair was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AppliedFix {
    /// Its lines are those that the file had at the time.
    pub diagnostic: Diagnostic,
    /// The most that the fix does to a job. None if a job could not be built on both sides.
    pub effect: Option<Effect>,
}

/// Repairs of one file that are tried together.
struct Batch {
    file: PathBuf,
    diagnostics: Vec<Diagnostic>,
    safety: Safety,
    /// The numbers of the checked files that read this one.
    readers: Vec<usize>,
    text: String,
}

struct Fixer<'f, L> {
    compiler: &'f Compiler<L>,
    paths: Vec<PathBuf>,
    reports: Vec<Report>,
    texts: Texts,
    /// The files in which fixes are tried one at a time, since several failed together.
    one_by_one: HashSet<PathBuf>,
    /// The repairs that proved unsafe or, with None, that broke their file.
    demoted: HashMap<Identity, Option<Safety>>,
}

/// What stays the same of a diagnostic while its file is edited.
type Identity = (Option<PathBuf>, String);

fn identity(diagnostic: &Diagnostic) -> Identity {
    (diagnostic.location.as_ref().map(|label| label.path.clone()), diagnostic.message.clone())
}

fn edits(diagnostic: &Diagnostic) -> &[Edit] {
    diagnostic.repair.as_ref().map_or(&[], |repair| &repair.edits)
}

fn overlap(first: &Edit, second: &Edit) -> bool {
    let (first, second) = (&first.place.bytes, &second.place.bytes);
    first.start == second.start || first.start < second.end && second.start < first.end
}

impl<L: Loader + Sync> Compiler<L> {
    /// Checks some files, and works out their fixes: the safe ones, or with [`Safety::Unsafe`] all.
    /// A `.jl` file that is not among them stays as it is. Nothing is written.
    pub fn fix(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>, most: Safety) -> Fixed {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let (reports, texts) = (self.reports(&paths, Goal::Check), Texts::new());
        let mut fixer = Fixer {
            compiler: self,
            paths,
            reports,
            texts,
            one_by_one: HashSet::new(),
            demoted: HashMap::new(),
        };
        let mut applied = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let batches = fixer.batches(most);
            if batches.is_empty() {
                break;
            }
            applied.extend(fixer.try_all(batches));
        }
        let edited = applied.iter().flat_map(|it: &AppliedFix| edits(&it.diagnostic));
        let edited: IndexMap<_, _> = edited
            .map(|it| (self.loader.canonical(&it.place.path), it.place.path.clone()))
            .collect();
        let file = |(canonical, path): (PathBuf, PathBuf)| {
            let old = self.loader.read(&path).ok()?;
            Some(FixedFile { new: texts::encoded(fixer.texts.get(&canonical)?, &old), old, path })
        };
        Fixed {
            files: edited.into_iter().filter_map(file).collect(),
            diagnostics: fixer.proved(fixer.seeing(&Texts::new()).all_diagnostics(&fixer.reports)),
            applied,
        }
    }
}

impl<L: Loader + Sync> Fixer<'_, L> {
    fn seeing<'s>(&'s self, trial: &'s Texts) -> Compiler<Edited<'s, L>> {
        self.compiler.reading(Edited { loader: &self.compiler.loader, texts: [trial, &self.texts] })
    }

    /// With the safety that each repair has proved to have.
    fn proved(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        for diagnostic in &mut diagnostics {
            match (self.demoted.get(&identity(diagnostic)), &mut diagnostic.repair) {
                (Some(Some(safety)), Some(repair)) => repair.safety = *safety,
                (Some(None), _) => (diagnostic.repair, diagnostic.fix) = (None, None),
                _ => {}
            }
        }
        diagnostics
    }

    /// For each file, its safe repairs or else the unsafe ones of one rule. No job reads two of the files.
    fn batches(&self, most: Safety) -> Vec<Batch> {
        let loader = &self.compiler.loader;
        let mut by_file: IndexMap<PathBuf, Vec<Diagnostic>> = IndexMap::new();
        for diagnostic in self.proved(self.seeing(&Texts::new()).all_diagnostics(&self.reports)) {
            if let Some(repair) = diagnostic
                .repair
                .as_ref()
                .filter(|it| it.safety == Safety::Safe || it.safety == most)
            {
                by_file.entry(repair.edits[0].place.path.clone()).or_default().push(diagnostic);
            }
        }
        let mut readers: HashMap<PathBuf, Vec<usize>> = HashMap::new();
        for (number, report) in self.reports.iter().enumerate().filter(|_| !by_file.is_empty()) {
            let files: HashSet<_> =
                report.files.iter().map(|file| loader.canonical(file)).collect();
            files.into_iter().for_each(|file| readers.entry(file).or_default().push(number));
        }
        let mut busy = HashSet::new();
        let batch = |(path, mut all): (PathBuf, Vec<Diagnostic>)| {
            let file = loader.canonical(&path);
            let readers = readers.get(&file)?.clone();
            let is_given = !is_program(&path)
                || readers.iter().any(|it| loader.canonical(&self.paths[*it]) == file);
            let text =
                read_text(&self.seeing(&Texts::new()).loader, &path).ok().filter(|_| is_given)?;
            if readers.iter().any(|reader| busy.contains(reader)) {
                return None;
            }
            busy.extend(readers.clone());

            let safety_of =
                |it: &Diagnostic| it.repair.as_ref().map_or(Safety::Unsafe, |repair| repair.safety);
            all.sort_by_key(|it| safety_of(it) != Safety::Safe);
            let (safety, rule) = (safety_of(&all[0]), all[0].rule.clone());
            let mut chosen: Vec<Diagnostic> = Vec::new();
            for next in all
                .into_iter()
                .filter(|it| safety_of(it) == safety && (safety == Safety::Safe || it.rule == rule))
            {
                let is_apart = |other: &Diagnostic| {
                    !edits(other).iter().any(|a| edits(&next).iter().any(|b| overlap(a, b)))
                };
                if chosen.is_empty()
                    || !self.one_by_one.contains(&file) && chosen.iter().all(is_apart)
                {
                    chosen.push(next);
                }
            }
            let text = texts::apply(&text, chosen.iter().flat_map(edits));
            Some(Batch { file, diagnostics: chosen, safety, readers, text })
        };
        by_file.into_iter().filter_map(batch).collect()
    }

    fn try_all(&mut self, batches: Vec<Batch>) -> Vec<AppliedFix> {
        let trial: Texts =
            batches.iter().map(|batch| (batch.file.clone(), batch.text.clone())).collect();
        let readers = Vec::from_iter(
            batches.iter().flat_map(|it| &it.readers).map(|it| self.paths[*it].clone()),
        );
        let nothing = Texts::new();
        let (before, after) = (self.seeing(&nothing), self.seeing(&trial));
        let mut reports = after.reports(&readers, Goal::Check).into_iter();
        let effect_in = |path: &PathBuf, environment: Option<&str>| {
            let (before, after) = (before.choosing(environment), after.choosing(environment));
            let (old, new) = (before.definitions(path).value?, after.definitions(path).value?);
            let effects =
                old.iter().zip(&new).filter_map(|(old, new)| Diff::between(Some(old), Some(new)));
            let most = effects.map(|diff| diff.effect).max().unwrap_or(Effect::Unchanged);
            let are_same_jobs = old.len() == new.len()
                && old.iter().zip(&new).all(|(old, new)| old.is_same_job(new));
            Some(if are_same_jobs { most } else { Effect::Create })
        };
        let effect_on = |path: &PathBuf| {
            let environments = before.environments_to_try(std::slice::from_ref(path)).concat();
            environments.iter().try_fold(Effect::Unchanged, |most, it| {
                Some(most.max(effect_in(path, it.as_deref())?))
            })
        };
        let mut effects = in_parallel(&readers, |paths| paths.map(effect_on).collect()).into_iter();

        let mut applied = Vec::new();
        for batch in batches {
            let reports = Vec::from_iter(reports.by_ref().take(batch.readers.len()));
            let effects = Vec::from_iter(effects.by_ref().take(batch.readers.len()));
            let most = effects.iter().flatten().max().copied();
            let is_disproved = batch.safety == Safety::Safe && most > Some(Effect::Unchanged);
            let is_broken = batch
                .readers
                .iter()
                .zip(&reports)
                .any(|(old, new)| batch.breaks(&self.reports[*old], new));
            match &batch.diagnostics[..] {
                [only] if is_broken || is_disproved => {
                    _ = self.demoted.insert(identity(only), (!is_broken).then_some(Safety::Unsafe))
                }
                _ if is_broken || is_disproved => _ = self.one_by_one.insert(batch.file),
                _ => {
                    batch
                        .readers
                        .into_iter()
                        .zip(reports)
                        .for_each(|(reader, new)| self.reports[reader] = new);
                    self.texts.insert(batch.file, batch.text);
                    let effect = most.filter(|_| effects.iter().all(Option::is_some));
                    applied.extend(
                        batch
                            .diagnostics
                            .into_iter()
                            .map(|diagnostic| AppliedFix { diagnostic, effect }),
                    );
                }
            }
        }
        applied
    }
}

impl Batch {
    /// Mending an error may bring out the next, but nothing else may add one. And a fix must work.
    fn breaks(&self, old: &Report, new: &Report) -> bool {
        let count = |report: &Report, test: &dyn Fn(&Diagnostic) -> bool| {
            report.diagnostics.iter().filter(|it| test(it)).count()
        };
        let grows = |test: &dyn Fn(&Diagnostic) -> bool| count(new, test) > count(old, test);
        let stays = |fixed: &Diagnostic| {
            let is_it = |other: &Diagnostic| identity(other) == identity(fixed);
            count(old, &is_it) > 0 && count(new, &is_it) >= count(old, &is_it)
        };
        let mends_an_error = self.diagnostics.iter().any(Diagnostic::is_error);
        grows(&|it| it.is_error() && (!mends_an_error || it.code == "syntax"))
            || self.diagnostics.iter().any(stays)
    }
}
