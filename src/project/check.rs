//! Checks or builds many files, in each of their environments, and reports each mistake once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::parallel::in_parallel;
use super::reading::{Contents, Goal, Report};
use super::rules::INVALID_ORDER;
use super::settings::Project;
use super::{Compiled, Compiler, Job, jobs, kinds};
use crate::lang::diagnostic::{Diagnostic, Severity};
use crate::lang::source::Loader;
use crate::nomad::diff::Definition;

fn owned(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    paths.into_iter().map(|path| path.as_ref().to_owned()).collect()
}

/// One list from that of each environment. What only some of them have names those.
pub fn once_each(lists: Vec<(Option<String>, Vec<Diagnostic>)>) -> Vec<Diagnostic> {
    let environments = lists.iter().filter(|it| it.0.is_some()).count();
    let mut all = IndexMap::<_, Diagnostic>::new();
    for (environment, diagnostics) in lists {
        // One place may have several mistakes of a kind.
        let mut counts = HashMap::new();
        for diagnostic in diagnostics {
            let count = counts.entry(diagnostic.mistake()).and_modify(|it| *it += 1).or_insert(0);
            all.entry((diagnostic.mistake(), *count))
                .or_insert(diagnostic)
                .environments
                .extend(environment.clone());
        }
    }
    all.values_mut()
        .filter(|it| it.environments.len() == environments)
        .for_each(|it| it.environments.clear());
    all.into_values().collect()
}

impl<L: Loader + Sync> Compiler<L> {
    /// The errors and warnings of some files, each once, in the order of the files; and then what is
    /// wrong between their jobs.
    ///
    /// A `.jl` file with no job is checked as a library, and an input with no value is only a warning.
    pub fn check(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<Diagnostic> {
        let paths = owned(paths);
        if let [_] = &paths[..] {
            let is_in_project =
                |it: Option<&Project>, _: &Path| it.is_some_and(|it| it.top.is_some());
            let is_alone = !self.is_for_an_editor || !self.with_projects(&paths, is_in_project)[0];
            let goal = if is_alone { Goal::CheckAlone } else { Goal::Check };
            return self.all_diagnostics(&self.reports(&paths, goal));
        }
        let mut diagnostics = self.all_diagnostics(&self.reports(&paths, Goal::Check));
        let of_order = self.deployment_settings(&paths).diagnostics.into_iter();
        diagnostics.extend(of_order.filter(|it| it.rule == INVALID_ORDER.name));
        diagnostics
    }

    /// What `check` finds in one file before it compares jobs. An editor shows this until `check` has ended.
    pub(crate) fn check_own(&self, path: &Path) -> Vec<Diagnostic> {
        let mut own = self.merged(&self.reports(&[path.to_owned()], Goal::CheckOwn), &[]);
        // A waiver may turn out to be for a finding between jobs.
        own.retain(|it| it.rule != "unused-waiver");
        own
    }

    /// Builds the jobs of many files on all cores, each with its file, and checks them against each
    /// other. A library has no jobs, and an input need be declared by only one of the files.
    pub fn build_all(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Compiled<Vec<(PathBuf, Job)>> {
        self.built(&owned(paths), Goal::Build, |it| {
            it.built.into_iter().map(|job| (it.path.clone(), job)).collect()
        })
    }

    /// As [`Compiler::build_all`], or for one file [`Compiler::build`], with each job's definition. Both
    /// come from one evaluation, so they agree on a value such as HCL's `uuidv4()`.
    #[doc(hidden)]
    pub fn build_with_definitions(
        &self,
        paths: &[PathBuf],
    ) -> Compiled<Vec<(PathBuf, Job, Definition)>> {
        let with_file = |path: &PathBuf, all: Vec<(Job, Definition)>| {
            Vec::from_iter(all.into_iter().map(|it| (path.clone(), it.0, it.1)))
        };
        match paths {
            [path] => self.run(path, |machine, project| {
                let members = jobs::some_jobs(machine, self.job_file(machine, project, path)?)?;
                Ok(with_file(path, self.built_and_defined(machine, path, members)?))
            }),
            _ => self.built(paths, Goal::Deploy, |it| {
                with_file(&it.path, it.built.into_iter().zip(it.definitions).collect())
            }),
        }
    }

    fn built<T>(
        &self,
        paths: &[PathBuf],
        goal: Goal,
        results: impl Fn(Contents) -> Vec<T>,
    ) -> Compiled<Vec<T>> {
        let reports = self.reports(paths, goal);
        let mut diagnostics = self.all_diagnostics(&reports);
        for undeclared in
            diagnostics.iter_mut().filter(|it| it.rule == "undeclared-input" && !self.lenient)
        {
            undeclared.severity = Severity::Error;
        }
        let results = reports.into_iter().flat_map(|it| it.contents).flat_map(results);
        Compiled {
            value: (!diagnostics.iter().any(Diagnostic::is_error)).then(|| results.collect()),
            diagnostics,
        }
    }

    /// For each file, the names of its jobs, or None if errors hide them. Nothing is checked.
    pub fn job_names(&self, paths: &[PathBuf]) -> Vec<Option<Vec<String>>> {
        let names = |report: Report| {
            let each: Option<Vec<_>> = report.contents.into_iter().map(|it| it.job_names).collect();
            Some(IndexSet::<_>::from_iter(each?.concat()).into_iter().collect())
        };
        self.reports(paths, Goal::Name).into_iter().map(names).collect()
    }

    /// The environments in which each file is read, with None for no environment.
    pub(super) fn environments_to_try(&self, paths: &[PathBuf]) -> Vec<Vec<Option<String>>> {
        let or_none = |names: Vec<String>| match names.is_empty() {
            true => vec![None],
            false => names.into_iter().map(Some).collect(),
        };
        match &self.chosen {
            Some(_) => vec![vec![self.chosen.clone()]; paths.len()],
            None => self.environments(paths).into_iter().map(or_none).collect(),
        }
    }

    /// One for each file.
    pub(super) fn reports(&self, paths: &[PathBuf], goal: Goal) -> Vec<Report> {
        let plans = match goal {
            Goal::Build | Goal::Deploy => vec![vec![self.chosen.clone()]; paths.len()],
            _ => self.environments_to_try(paths),
        };
        let mut found: Vec<Vec<Report>> = vec![Vec::new(); paths.len()];
        let shared = self.for_many_files();
        for environment in IndexSet::<_>::from_iter(plans.iter().flatten()) {
            let is_due = |number: &usize| plans[*number].contains(environment);
            let numbers = Vec::from_iter((0..paths.len()).filter(is_due));
            let (compiler, due) = (
                shared.choosing(environment.as_deref()),
                owned(numbers.iter().map(|it| &paths[*it])),
            );
            let reports = in_parallel(&due, |paths| compiler.read_in_turn(paths, goal));
            numbers
                .into_iter()
                .zip(reports)
                .for_each(|(number, report)| found[number].push(report));
        }
        let joined = |reports: Vec<Report>| {
            let (mut all, mut lists) = (Report::default(), Vec::new());
            for report in reports {
                lists.push((report.contents[0].environment.clone(), report.diagnostics));
                all.files.extend(report.files);
                all.used_waivers.extend(report.used_waivers);
                all.contents.extend(report.contents);
            }
            Report { diagnostics: once_each(lists), ..all }
        };
        found.into_iter().map(joined).collect()
    }

    pub(super) fn all_diagnostics(&self, reports: &[Report]) -> Vec<Diagnostic> {
        let between = self.between_jobs(reports);
        let mut diagnostics = self.merged(reports, &between.used_waivers);
        diagnostics.extend(between.diagnostics);
        diagnostics
    }
}

impl<L: Loader> Compiler<L> {
    /// One mistake in a library is one error, however many of the files use the library.
    pub(super) fn merged(
        &self,
        reports: &[Report],
        other_waivers: &[(PathBuf, usize)],
    ) -> Vec<Diagnostic> {
        let used = reports.iter().flat_map(|report| &report.used_waivers).chain(other_waivers);
        let used: HashSet<_> =
            used.map(|(path, offset)| (self.loader.canonical(path), *offset)).collect();
        // An input, a rule's name or a waiver need only be of use to one of the files.
        let is_of_use = |diagnostic: &Diagnostic| {
            let Some(place) = &diagnostic.location else { return false };
            let has_it = |report: &Report| {
                report.diagnostics.iter().any(|other| other.is_same_mistake(diagnostic))
            };
            let has_jobs = |report: &&Report| report.contents.iter().any(|it| !it.built.is_empty());
            match &*diagnostic.rule {
                "undeclared-input" if reports.iter().any(|it| has_jobs(&it)) => {
                    !reports.iter().filter(has_jobs).all(has_it)
                }
                "undeclared-input" => !reports.iter().all(has_it),
                "invalid-settings" => {
                    reports.iter().any(|it| it.files.contains(&place.path) && !has_it(it))
                }
                "unused-waiver" => {
                    used.contains(&(self.loader.canonical(&place.path), place.bytes.start))
                }
                _ => false,
            }
        };
        let (mut seen, mut diagnostics) = (HashSet::new(), Vec::new());
        for report in reports {
            let is_new = |it: &&Diagnostic| !seen.contains(&it.mistake()) && !is_of_use(it);
            diagnostics.extend(report.diagnostics.iter().filter(is_new).cloned());
            seen.extend(report.diagnostics.iter().map(Diagnostic::mistake));
        }
        diagnostics
    }

    /// Whether a file is there to be checked: a `.jl` file, or Nomad's HCL or JSON that is meant as a job.
    pub fn is_checkable(&self, path: impl AsRef<Path>) -> bool {
        kinds::is_checkable(&self.loader, path.as_ref())
    }
}
