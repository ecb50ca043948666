//! Checks many files, on all cores, and reports each mistake once.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::inputs::Variant;
use super::{Compiler, inputs, jobs, types};
use crate::diagnostic::{Code, Diagnostic, Position};
use crate::source::{Loader, Role};

/// What tells one mistake from another across evaluations: its kind, and its place or else its words.
type Mistake = (&'static str, Result<(PathBuf, Position, Position), String>);

fn mistake(diagnostic: &Diagnostic) -> Mistake {
    let place =
        diagnostic.location.as_ref().map(|label| (label.path.clone(), label.start, label.end));
    (diagnostic.code, place.ok_or_else(|| diagnostic.message.clone()))
}

/// The results in the order of the items.
fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let threads = if items.len() > 1 {
        std::thread::available_parallelism().map_or(1, usize::from)
    } else {
        1
    };
    let mut results = std::thread::scope(|scope| {
        // If a thread cannot be had, the others do its share.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, take_turns).ok();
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
        let reports = in_parallel(&paths, |path| self.check_all_ways(path));
        let is_declared_somewhere = |diagnostic: &Diagnostic| {
            let lacks_it = |report: &Vec<Diagnostic>| {
                report.iter().any(|other| mistake(other) == mistake(diagnostic))
            };
            diagnostic.code == Code::UndeclaredInput.name() && !reports.iter().all(lacks_it)
        };

        // One mistake in a library is one error, however many of the files use the library.
        let mut seen = HashSet::new();
        let mut diagnostics = Vec::new();
        for report in &reports {
            let is_new = |diagnostic: &&Diagnostic| {
                !seen.contains(&mistake(diagnostic)) && !is_declared_somewhere(diagnostic)
            };
            diagnostics.extend(report.iter().filter(is_new).cloned());
            seen.extend(report.iter().map(mistake));
        }
        diagnostics
    }

    fn check_all_ways(&self, path: &Path) -> Vec<Diagnostic> {
        let (mut diagnostics, variants) = self.check_once(path);
        let usual: HashSet<Mistake> = diagnostics.iter().map(mistake).collect();
        let first_extra = diagnostics.len();
        for variant in variants {
            let compiler = self.reading(&self.loader).matrix(false);
            let (found, _) = compiler.var_value(&variant.name, &variant.value).check_once(path);
            for diagnostic in
                found.into_iter().filter(|diagnostic| !usual.contains(&mistake(diagnostic)))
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
        diagnostics
    }

    /// With the other inputs to try, if a matrix is asked for.
    fn check_once(&self, path: &Path) -> (Vec<Diagnostic>, Vec<Variant>) {
        let (mut is_library, mut variants) = (false, Vec::new());
        let mut checked = self.run(path, |machine, project| {
            machine.soften(Code::MissingInput);
            let root = self.job_file(machine, project, path)?;
            if self.matrix {
                variants = inputs::variants(machine, root);
            }
            is_library = !jobs::check(machine, root)?;
            Ok(())
        });
        if is_library {
            // Policies are about jobs, and that there are none shows only once all is merged.
            checked = self.run(path, |machine, _| {
                machine.soften(Code::MissingInput);
                let root = self.root(machine, || machine.load(path, Role::User), None, &[])?;
                types::check(machine, path, &[], types::Purpose::Library);
                jobs::check_library(machine, root);
                Ok(())
            });
        }
        (checked.diagnostics, variants)
    }
}
