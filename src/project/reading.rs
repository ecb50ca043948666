//! Reads one job file in one environment. One machine serves file after file.

use std::path::{Path, PathBuf};

use super::across::{self, Summary};
use super::parallel::cores;
use super::rules::INVALID_TEST;
use super::settings::Project;
use super::variants::{self, Variant};
use super::{Compiler, Job, environments, jobs, run_on, testing, types};
use crate::lang::diagnostic::{Code, Diagnostic};
use crate::lang::eval::{Machine, Outcome, Value};
use crate::lang::source::{Loader, Role};
use crate::lang::syntax::WAIVER;
use crate::nomad::diff::Definition;

/// A machine frees nothing, so past this size it takes no other file.
const MOST_KEPT_MEMORY: usize = 12 << 20;
/// A new machine would have to parse the shared files again. So each of their bytes allows so many
/// more, up to a bound that the threads share.
const KEPT_PER_PARSED_BYTE: usize = 48;
const MOST_KEPT_FOR_FILES: usize = 384 << 20;

fn is_full(machine: &Machine) -> bool {
    let (all, parsed) = machine.memory_kept();
    let spare = all.saturating_sub(MOST_KEPT_MEMORY + parsed);
    spare > parsed * KEPT_PER_PARSED_BYTE || spare > MOST_KEPT_FOR_FILES / cores()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// With no other file, so that most of the checks between jobs can be left out.
    CheckAlone,
    Check,
    /// For an editor that cannot wait: with no summary, and only the rules that an edit may have broken.
    CheckOwn,
    Build,
    /// As `Build`, with each job's definition.
    Deploy,
    /// Only what the checks between jobs need to know, with nothing verified.
    Summarize,
    /// Only the names of its jobs.
    Name,
}

impl Goal {
    fn is_check(self) -> bool {
        matches!(self, Goal::Check | Goal::CheckAlone | Goal::CheckOwn)
    }
}

/// What one file holds in one environment.
#[derive(Clone, Default)]
pub struct Contents {
    pub path: PathBuf,
    pub environment: Option<String>,
    /// None if they cannot be told. A library has no jobs.
    pub job_names: Option<Vec<String>>,
    pub inputs: Option<Vec<String>>,
    /// None if they were not worth making.
    pub summaries: Option<Vec<Summary>>,
    pub built: Vec<Job>,
    pub definitions: Vec<Definition>,
    pub has_errors: bool,
}

#[derive(Clone, Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The file itself, and all that was read for it but the stdlib.
    pub files: Vec<PathBuf>,
    /// The file and the offset of each waiver that waived something.
    pub used_waivers: Vec<(PathBuf, usize)>,
    /// One for each environment.
    pub contents: Vec<Contents>,
}

/// A report on a file as one of jobs, and what is still to be tried.
pub struct Read {
    report: Report,
    is_library: bool,
    /// The other inputs to try, if a matrix is asked for.
    variants: Vec<Variant>,
}

pub fn used_waivers(machine: &Machine) -> Vec<(PathBuf, usize)> {
    let used = machine.used_waivers().into_iter();
    used.map(|(file, at)| (machine.sources.file(file).path.clone(), at)).collect()
}

impl<L: Loader> Compiler<L> {
    /// The same settings, for one call whose files share what is known of runaway libraries.
    pub(super) fn for_many_files(&self) -> Compiler<&L> {
        let runaways = Some(self.runaways.clone().unwrap_or_default());
        Compiler { runaways, ..self.borrowed() }
    }

    /// Loading the stdlib costs more than checking a small job, so a machine serves one file after
    /// another. But an error is always reported from a fresh start, as if its file were the only one.
    /// So is a file with another target, since the stdlib's values depend on that.
    pub(super) fn in_turn<Source: ?Sized, T>(
        &self,
        paths: &mut dyn Iterator<Item = &impl std::borrow::Borrow<Source>>,
        lenient: bool,
        read: impl Fn(&mut Machine, &Source) -> T,
        has_errors: impl Fn(&T) -> bool,
    ) -> Vec<T> {
        let (mut paths, mut results) = (paths.peekable(), Vec::new());
        while paths.peek().is_some() {
            self.with_machine(lenient, |machine| {
                let mut is_fresh = true;
                while let Some(path) = paths.peek() {
                    let target = machine.settings.target();
                    let result = read(machine, (*path).borrow());
                    let is_stale = !is_fresh && machine.settings.target() != target;
                    let is_clean = !is_stale && !machine.has_met_an_error() && !has_errors(&result);
                    if is_clean || is_fresh {
                        results.push(result);
                        paths.next();
                    }
                    if is_full(machine) {
                        break;
                    }
                    is_fresh = !is_clean;
                    if is_fresh { machine.start_afresh() } else { machine.forget_program() }
                }
            });
        }
        results
    }

    pub(super) fn read_in_turn(
        &self,
        paths: &mut dyn Iterator<Item = &PathBuf>,
        goal: Goal,
    ) -> Vec<Report> {
        let read = |machine: &mut Machine, path: &Path| self.read(machine, path, goal);
        let has_errors = |it: &Read| it.report.diagnostics.iter().any(Diagnostic::is_error);
        let finish = |it: Read| self.try_other_ways(&it.report.contents[0].path.clone(), it, goal);
        self.in_turn(paths, self.lenient, read, has_errors).into_iter().map(finish).collect()
    }

    fn try_other_ways(&self, path: &Path, mut read: Read, goal: Goal) -> Report {
        let variants = std::mem::take(&mut read.variants);
        let mut report = self.or_as_library(path, read, goal);
        let usual = report.diagnostics.len();
        for variant in variants {
            let compiler = self.borrowed().matrix(false).var_value(&variant.name, &variant.value);
            let read = compiler.with_machine(self.lenient, |machine| {
                compiler.read(machine, path, Goal::CheckAlone)
            });
            let found = compiler.or_as_library(path, read, goal);
            report.used_waivers.extend(found.used_waivers);
            let flag = variant.to_string();
            for diagnostic in found.diagnostics {
                let is_same = |known: &Diagnostic| {
                    known.is_same_mistake(&diagnostic) && !known.inputs.contains(&flag)
                };
                match report.diagnostics.iter().position(is_same) {
                    Some(index) if index < usual => {}
                    Some(index) => report.diagnostics[index].inputs.push(flag.clone()),
                    None => report
                        .diagnostics
                        .push(Diagnostic { inputs: vec![flag.clone()], ..diagnostic }),
                }
            }
        }
        report
    }

    fn read(&self, machine: &mut Machine, path: &Path, goal: Goal) -> Read {
        let mut contents = Contents {
            path: path.to_owned(),
            environment: self.chosen.clone(),
            ..Contents::default()
        };
        let (mut variants, mut is_whole, mut is_library) = (Vec::new(), false, false);

        let outcome = run_on(machine, path, |machine, project| {
            machine.soften(if matches!(goal, Goal::Build | Goal::Deploy) {
                Code::UndeclaredInput
            } else {
                Code::MissingInput
            });
            if project.is_overlay(&self.loader, path) {
                (contents.job_names, contents.inputs) = (Some(Vec::new()), Some(Vec::new()));
                return machine.load(path, Role::User).map(drop);
            }
            let outcome = self.evaluate(machine, project, goal, &mut contents, &mut variants);
            is_library = contents.job_names.as_ref().is_some_and(Vec::is_empty) && outcome.is_ok();
            is_whole = goal.is_check() && !is_library && !machine.has_failures();
            outcome
        });
        let path_of = |file| machine.sources.file(file).path.clone();
        let read = machine.sources.ids();
        let read =
            Vec::from_iter(read.filter(|file| machine.sources.file(*file).role != Role::Stdlib));
        let mut diagnostics = outcome.diagnostics;
        let own = read
            .iter()
            .rfind(|file| path_of(**file) == path)
            .filter(|_| is_whole && outcome.value.is_some());
        if let Some(&file) =
            own.filter(|file| machine.sources.file(**file).text.contains(&WAIVER[1..]))
        {
            machine.report_unused_waivers(
                file,
                &Vec::from_iter(super::rules().iter().map(|rule| rule.name)),
            );
            diagnostics.extend(machine.diagnostics());
        }
        // What a library lacks may come later. But a broken file may have lost its jobs.
        let is_lack = |it: &Diagnostic| {
            [Code::MissingInput, Code::UndeclaredInput, Code::Assert]
                .iter()
                .any(|code| code.rule().code == it.code)
        };
        // A `--var` may be meant for another file, and leaves this one's jobs as they are.
        let is_own = |it: &Diagnostic| it.rule != Code::UndeclaredInput.rule().name;
        contents.has_errors = diagnostics
            .iter()
            .any(|it| it.is_error() && is_own(it) && !(is_library && is_lack(it)));
        if is_library && contents.has_errors {
            contents.job_names = None;
        }
        let files = read.into_iter().map(path_of).collect();
        let report = Report {
            diagnostics,
            files,
            used_waivers: used_waivers(machine),
            contents: vec![contents],
        };
        Read { report, is_library, variants }
    }

    fn evaluate(
        &self,
        machine: &Machine,
        project: &Project,
        goal: Goal,
        contents: &mut Contents,
        variants: &mut Vec<Variant>,
    ) -> Outcome<()> {
        let root = match goal {
            Goal::Name | Goal::Summarize => {
                self.unchecked_job_file(machine, project, &contents.path)?
            }
            _ => self.job_file(machine, project, &contents.path)?,
        };
        if self.matrix && goal.is_check() {
            *variants = variants::of(machine, root);
        }
        let outcome = match goal {
            Goal::Name | Goal::Summarize => Ok(()),
            Goal::Check | Goal::CheckAlone => jobs::check(machine, root),
            Goal::CheckOwn => self.check_again(machine, &contents.path, root),
            Goal::Deploy => jobs::verified_jobs(machine, root)
                .and_then(|all| {
                    self.built_and_defined(machine, &contents.path, all.unwrap_or_default())
                })
                .map(|all| (contents.built, contents.definitions) = all.into_iter().unzip()),
            Goal::Build => jobs::build_any(machine, root).map(|built| contents.built = built),
        };
        let names = environments::names_under(machine, root, "job");
        contents.job_names =
            names.ok().map(|all| all.into_iter().map(|it| it.0.to_owned()).collect());
        contents.inputs = environments::declared_inputs(machine, root)
            .map(|all| all.into_iter().map(str::to_owned).collect());
        if !matches!(goal, Goal::Name | Goal::CheckOwn) {
            contents.summaries =
                across::summarize(self, machine, project, root, goal == Goal::CheckAlone);
        }
        outcome
    }

    /// The jobs are not made into JSON, which could only show that two blocks have one name.
    fn check_again<'a>(&self, machine: &Machine<'a>, path: &Path, root: Value<'a>) -> Outcome<()> {
        let (Some(remembered), Ok(all)) = (&self.remembered, jobs::field(machine, root, "job"))
        else {
            return jobs::check(machine, root);
        };
        remembered.with_verdicts((path.to_owned(), self.chosen.clone()), |verdicts| {
            machine.apply_verdicts(all, verdicts);
            let outcome = jobs::verified_jobs(machine, root).map(drop);
            machine.renew_verdicts(verdicts);
            outcome
        })
    }

    /// Policies are about jobs, and that there are none shows only once all is merged.
    fn or_as_library(
        &self,
        path: &Path,
        Read { mut report, is_library, .. }: Read,
        goal: Goal,
    ) -> Report {
        match goal {
            _ if !is_library => {}
            _ if goal.is_check() => report.diagnostics = self.check_library(path),
            _ if report.contents[0].has_errors => {}
            _ => report.diagnostics.clear(),
        }
        report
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
