//! `jobc test`: runs each field of `test` in an evaluation of its own.

mod case;
mod snapshots;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::case::Case;
use self::snapshots::Snapshots;
use super::parallel::in_parallel;
use super::rules::INVALID_TEST;
use super::types::{self, Purpose};
use super::{Compiled, Compiler};
use crate::lang::diagnostic::{Diagnostic, Problem};
use crate::lang::eval::{Extent, Machine, Outcome, Place, Record};
use crate::lang::source::{Loader, Role};

/// What running some files of tests has found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tested {
    /// How many tests passed.
    pub passed: usize,
    /// How many failed. The tests of a file that cannot be read are not counted.
    pub failed: usize,
    /// The failures, and all other errors and warnings, each once.
    pub diagnostics: Vec<Diagnostic>,
    /// If snapshots are being updated: each file of them that has to change, and its new text.
    pub snapshots: Vec<(PathBuf, String)>,
}

pub fn is_named_as_tests(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().to_ascii_lowercase().ends_with(b".test.jl"))
}

impl<L: Loader + Sync> Compiler<L> {
    /// Runs the tests of some files, on all cores. With `update`, a snapshot that is missing or
    /// different is no failure. Nothing is written.
    ///
    /// ```
    /// use jobc::{Compiler, MemoryLoader};
    ///
    /// let files = MemoryLoader::new().with("a.test.jl", "test.sum = { actual = 1 + 1, expected = 2 }");
    /// assert_eq!(Compiler::with_loader(files).test(["a.test.jl"], false).passed, 1);
    /// ```
    pub fn test(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>, update: bool) -> Tested {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let open = |path: &PathBuf| (self.test_names(path), Snapshots::read(self, path));
        let files = in_parallel(&paths, |paths| paths.map(open).collect());

        let mut cases = Vec::new();
        for (path, (names, stored)) in paths.iter().zip(&files) {
            let Some((names, stored)) = names.value.as_ref().zip(stored.value.as_ref()) else {
                continue;
            };
            cases.extend(names.iter().flatten().map(|name| Case {
                path,
                name,
                stored: stored.get(name),
                update,
            }));
        }
        let mut results =
            in_parallel(&cases, |cases| cases.map(|case| case.run(self)).collect()).into_iter();

        let mut tested = Tested::default();
        for (names, stored) in files {
            tested.diagnostics.extend(names.diagnostics.into_iter().chain(stored.diagnostics));
            let Some((Some(names), stored)) = names.value.zip(stored.value) else { continue };
            let mut fresh = Vec::new();
            for (name, result) in names.into_iter().zip(&mut results) {
                *if result.has_passed { &mut tested.passed } else { &mut tested.failed } += 1;
                tested.diagnostics.extend(result.diagnostics);
                fresh.extend(result.snapshot.map(|snapshot| (name, snapshot)));
            }
            match update {
                true => tested.snapshots.extend(stored.replaced_by(fresh)),
                false => tested.diagnostics.extend(stored.unused(self, &fresh)),
            }
        }
        let mut seen = HashSet::new();
        tested.diagnostics.retain(|it| seen.insert((it.mistake(), it.message.clone())));
        tested
    }
}

impl<L: Loader> Compiler<L> {
    /// The names of a file's tests, if it is not a job's file. Its types are checked, but for the
    /// tests that are meant to fail.
    pub(super) fn test_names(&self, path: &Path) -> Compiled<Option<Vec<String>>> {
        let (mut meant_to_fail, mut names) = (Vec::new(), None);
        let mut run = self.run(path, |machine, _| {
            machine.note_extent(Extent::Library);
            let tests = self.tests_of(machine, path);
            types::check(machine, path, &[], Purpose::Value);
            let Some(tests) = tests? else { return Ok(()) };
            let members = machine.members(tests)?;
            for member in members {
                let test = machine.force(&member.value).ok().and_then(|test| test.as_record());
                let test = test
                    .filter(|test| machine.has(test, machine.names.intern("fails")) == Ok(true));
                let actual = test.map(|test| Place::Field(test, machine.names.intern("actual")));
                let places =
                    actual.into_iter().flat_map(|it| [it, Place::Field(tests, member.name)]);
                let spans = places.filter_map(|place| machine.written_for(place));
                meant_to_fail.extend(
                    spans.map(|span| (machine.sources.file(span.file).path.clone(), span.range())),
                );
            }
            names = Some(members.iter().map(|member| member.name.as_str().to_owned()).collect());
            Ok(())
        });
        run.diagnostics.retain(|diagnostic| {
            let mut labels = diagnostic.location.iter().chain(&diagnostic.related);
            matches!(&*diagnostic.rule, "syntax" | "unknown-name")
                || !labels.any(|label| {
                    meant_to_fail.iter().any(|(path, bytes)| {
                        *path == label.path && bytes.contains(&label.bytes.start)
                    })
                })
        });
        let is_sound = !run.diagnostics.iter().any(Diagnostic::is_error);
        Compiled { value: is_sound.then_some(names), diagnostics: run.diagnostics }
    }

    /// None for a file such as `deploy.test.jl` that has jobs for a cluster called "test".
    fn tests_of<'a>(&self, machine: &Machine<'a>, path: &Path) -> Outcome<Option<&'a Record<'a>>> {
        let root = self.root(machine, || machine.load(path, Role::User), None, &[])?;
        let field = |name| {
            root.as_record().map_or(Ok(None), |it| machine.lookup(it, machine.names.intern(name)))
        };
        match field("test")?.and_then(|tests| tests.as_record()) {
            None if matches!(field("job"), Ok(None)) => {
                let problem =
                    Problem::new(INVALID_TEST, format!("`{}` has no tests", path.display()));
                Err(machine.fault(
                    problem
                        .help("write each as `test.\"its name\" = { actual = …, expected = … }`"),
                ))
            }
            tests => Ok(tests),
        }
    }
}
