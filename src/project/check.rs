//! Checks many files, on all cores, and reports each mistake once.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::rules::INVALID_TEST;
use super::variants::{self, Variant};
use super::{Compiler, jobs, kinds, run_on, testing, types};
use crate::lang::diagnostic::{Code, Diagnostic, Position};
use crate::lang::eval::Machine;
use crate::lang::source::{Loader, Role};
use crate::lang::syntax::WAIVER;

/// As much stack as the main thread has, so that evaluation seldom has to grow it.
const THREAD_STACK: usize = 8 << 20;
/// A machine frees nothing, so past this size it takes no other file.
const MOST_KEPT_MEMORY: usize = 8 << 20;

/// What tells one mistake from another across evaluations: its kind, and its place or else its words.
type Mistake = (&'static str, Result<(PathBuf, Position, Position), String>);

pub fn mistake(diagnostic: &Diagnostic) -> Mistake {
    let place =
        diagnostic.location.as_ref().map(|label| (label.path.clone(), label.start, label.end));
    (diagnostic.code, place.ok_or_else(|| diagnostic.message.clone()))
}

/// What checking one file has found.
#[derive(Clone, Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The file itself, and all that was read for it but the stdlib.
    pub files: Vec<PathBuf>,
    /// The file and the offset of each waiver that waived something.
    used_waivers: Vec<(PathBuf, usize)>,
}

/// A report on a file as one of jobs, and what is still to be tried.
struct Checked {
    report: Report,
    is_library: bool,
    /// The other inputs to try, if a matrix is asked for.
    variants: Vec<Variant>,
}

/// Each thread's `work` takes items for as long as there are any, and gives a result for each.
/// The results are in the order of the items.
pub fn in_parallel<'i, T: Sync, U: Send>(
    items: &'i [T],
    work: impl Fn(&mut dyn Iterator<Item = &'i T>) -> Vec<U> + Sync,
) -> Vec<U> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let mut taken = Vec::new();
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results =
            work(&mut turns.map_while(|index| items.get(index).inspect(|_| taken.push(index))));
        taken.into_iter().zip(results).collect::<Vec<_>>()
    };
    let threads = if items.len() > 1 {
        std::thread::available_parallelism().map_or(1, usize::from)
    } else {
        1
    };
    let mut results = std::thread::scope(|scope| {
        // If a thread cannot be had, the others do its share.
        let thread = || std::thread::Builder::new().stack_size(THREAD_STACK);
        let spawn = |_| thread().spawn_scoped(scope, take_turns).ok();
        let others: Vec<_> = (1..threads.min(items.len())).filter_map(spawn).collect();
        let mut results = take_turns();
        results.extend(others.into_iter().flat_map(|other| {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        }));
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

impl<L: Loader + Sync> Compiler<L> {
    /// The errors and warnings of some files, each once, in the order of the files.
    ///
    /// A `.jl` file with no job is checked as a library, and an input with no value is only a warning.
    pub fn check(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<Diagnostic> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        self.merged(&self.reports(&paths))
    }

    pub(super) fn reports(&self, paths: &[PathBuf]) -> Vec<Report> {
        in_parallel(paths, |paths| self.check_in_turn(paths))
    }

    /// One mistake in a library is one error, however many of the files use the library.
    pub(super) fn merged(&self, reports: &[Report]) -> Vec<Diagnostic> {
        let used = reports.iter().flat_map(|report| &report.used_waivers);
        let used: HashSet<_> =
            used.map(|(path, offset)| (self.loader.canonical(path), *offset)).collect();
        // An input, a rule's name or a waiver need only be of use to one of the files.
        let is_of_use = |diagnostic: &Diagnostic| {
            let Some(place) = &diagnostic.location else { return false };
            let has_it = |report: &Report| {
                report.diagnostics.iter().any(|other| mistake(other) == mistake(diagnostic))
            };
            match &*diagnostic.rule {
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
            let is_new = |it: &&Diagnostic| !seen.contains(&mistake(it)) && !is_of_use(it);
            diagnostics.extend(report.diagnostics.iter().filter(is_new).cloned());
            seen.extend(report.diagnostics.iter().map(mistake));
        }
        diagnostics
    }
}

impl<L: Loader> Compiler<L> {
    /// Whether a file is there to be checked: a `.jl` file, or Nomad's HCL or JSON that is meant as a job.
    pub fn is_checkable(&self, path: impl AsRef<Path>) -> bool {
        kinds::is_checkable(&self.loader, path.as_ref())
    }

    /// Loading the stdlib costs more than checking a small job, so a machine serves one file after
    /// another. But an error is always reported from a new machine, as if its file were the only one.
    /// So is a file with another target, since the stdlib's values depend on that.
    fn check_in_turn(&self, paths: &mut dyn Iterator<Item = &PathBuf>) -> Vec<Report> {
        let (mut paths, mut reports) = (paths.peekable(), Vec::new());
        while paths.peek().is_some() {
            self.with_machine(self.lenient, |machine| {
                let first = reports.len();
                while let Some(path) = paths.peek() {
                    let target = machine.settings.target();
                    let checked = self.check_jobs(machine, path);
                    let is_stale = reports.len() > first && machine.settings.target() != target;
                    let is_clean = !is_stale
                        && !machine.has_met_an_error()
                        && !checked.report.diagnostics.iter().any(Diagnostic::is_error);
                    if is_clean || reports.len() == first {
                        reports.push(self.check_other_ways(path, checked));
                        paths.next();
                    }
                    if !is_clean || machine.memory_in_use() > MOST_KEPT_MEMORY {
                        break;
                    }
                    machine.forget_program();
                }
            });
        }
        reports
    }

    fn check_other_ways(&self, path: &Path, mut checked: Checked) -> Report {
        let variants = std::mem::take(&mut checked.variants);
        let mut report = self.or_as_library(path, checked);
        let diagnostics = &mut report.diagnostics;
        let usual: HashSet<Mistake> = diagnostics.iter().map(mistake).collect();
        let first_extra = diagnostics.len();
        for variant in variants {
            let compiler = self.reading(&self.loader).matrix(false);
            let compiler = compiler.var_value(&variant.name, &variant.value);
            let checked =
                compiler.with_machine(self.lenient, |machine| compiler.check_jobs(machine, path));
            let found = compiler.or_as_library(path, checked);
            report.used_waivers.extend(found.used_waivers);
            for diagnostic in found
                .diagnostics
                .into_iter()
                .filter(|diagnostic| !usual.contains(&mistake(diagnostic)))
            {
                let is_same = |known: &Diagnostic| {
                    mistake(known) == mistake(&diagnostic)
                        && !known.inputs.contains(&variant.to_string())
                };
                match diagnostics[first_extra..].iter_mut().find(|known| is_same(known)) {
                    Some(known) => known.inputs.push(variant.to_string()),
                    None => diagnostics
                        .push(Diagnostic { inputs: vec![variant.to_string()], ..diagnostic }),
                }
            }
        }
        report
    }

    fn check_jobs(&self, machine: &mut Machine, path: &Path) -> Checked {
        let (mut is_library, mut variants, mut is_whole) = (false, Vec::new(), false);
        let first_file = machine.sources.ids().count();
        let checked = run_on(machine, path, |machine, project| {
            machine.soften(Code::MissingInput);
            let root = self.job_file(machine, project, path)?;
            if self.matrix {
                variants = variants::of(machine, root);
            }
            is_library = !jobs::check(machine, root)?;
            is_whole = !is_library && !machine.has_failures();
            Ok(())
        });
        let path_of = |file| machine.sources.file(file).path.clone();
        let read = machine
            .sources
            .ids()
            .skip(first_file)
            .filter(|file| machine.sources.file(*file).role != Role::Stdlib);
        let (read, mut diagnostics) = (Vec::from_iter(read), checked.diagnostics);
        let own = read
            .iter()
            .rfind(|file| path_of(**file) == path)
            .filter(|_| is_whole && checked.value.is_some());
        if let Some(&file) =
            own.filter(|file| machine.sources.file(**file).text.contains(&WAIVER[1..]))
        {
            machine.report_unused_waivers(
                file,
                &Vec::from_iter(super::rules().iter().map(|rule| rule.name)),
            );
            diagnostics.extend(machine.diagnostics());
        }
        let used_waivers =
            machine.used_waivers().into_iter().map(|(file, at)| (path_of(file), at)).collect();
        let report =
            Report { diagnostics, files: read.into_iter().map(path_of).collect(), used_waivers };
        Checked { report, is_library, variants }
    }

    /// Policies are about jobs, and that there are none shows only once all is merged.
    fn or_as_library(&self, path: &Path, checked: Checked) -> Report {
        match checked.is_library {
            true => Report { diagnostics: self.check_library(path), ..checked.report },
            false => checked.report,
        }
    }

    fn check_library(&self, path: &Path) -> Vec<Diagnostic> {
        if testing::is_named_as_tests(path) {
            let names = self.test_names(path);
            if names.diagnostics.iter().all(|it| it.rule != INVALID_TEST.name) {
                return names.diagnostics;
            }
        }
        let checked = self.run(path, |machine, _| {
            machine.soften(Code::MissingInput);
            let root = self.root(machine, || machine.load(path, Role::User), None, &[])?;
            types::check(machine, path, &[], types::Purpose::Library);
            jobs::check_library(machine, root);
            Ok(())
        });
        checked.diagnostics
    }
}
