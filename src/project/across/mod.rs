//! The checks between jobs, and the graph.
//!
//! Jobs are evaluated apart. Each leaves a summary, one evaluation judges all the summaries of an
//! environment, and only the files with a finding are opened again, to find its lines.

mod around;
mod blame;
mod others;
mod remembered;
mod summary;
mod unused;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

pub use self::remembered::Remembered;
pub use self::summary::{Summary, export, import, summarize};

use self::blame::{Finding, Spot};
use self::summary::{CHECKS, checks_of};
use super::check::once_each;
use super::reading::{Contents, Goal, Report};
use super::settings::{CLUSTER_LISTS, Project};
use super::{Compiled, Compiler, jobs};
use crate::lang::diagnostic::{Code, Diagnostic, Problem};
use crate::lang::eval::{Machine, Outcome, Place, Value};
use crate::lang::source::{Loader, Role, Site};

/// How [`Compiler::graph`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// A Mermaid flowchart.
    Mermaid,
    /// Graphviz.
    Dot,
}

/// A job among those that are judged together.
type Entry<'c> = (&'c Path, &'c Summary);

fn entries<'c>(files: &[&'c Contents]) -> Vec<Entry<'c>> {
    files
        .iter()
        .flat_map(|file| file.summaries.iter().flatten().map(|it| (&*file.path, it)))
        .collect()
}

/// The jobs as the checks see them, each with what `more` knows of it. A job for which that is None is left out.
/// Files are named from the folder `base`, if they are in it.
fn described<'a, 'c>(
    machine: &Machine<'a>,
    jobs: &[Entry<'c>],
    base: &Path,
    more: impl Fn(&'c Summary) -> Option<&'c Json>,
) -> Value<'a> {
    let each = jobs.iter().enumerate().filter_map(|(number, (file, job))| {
        let file = file.strip_prefix(base).unwrap_or(file);
        let own = json!({ "number": number, "file": file.to_string_lossy(), "base": job.base });
        let parts =
            [&job.about, more(job)?, &own].into_iter().filter_map(Json::as_object).flatten();
        job.about.is_object().then(|| {
            import(
                machine,
                &Json::Object(parts.map(|(key, it)| (key.clone(), it.clone())).collect()),
            )
        })
    });
    machine.list(Vec::from_iter(each)).at(Site::NONE)
}

impl<L: Loader + Sync> Compiler<L> {
    /// Draws which job of these files uses which job's services and volumes.
    pub fn graph(&self, paths: &[PathBuf], format: GraphFormat) -> Compiled<String> {
        let mut reports = self.reports(paths, Goal::Summarize);
        reports.iter_mut().for_each(|it| it.diagnostics.retain(Diagnostic::is_error));
        let diagnostics = self.merged(&reports, &[]);
        let (Some(first), []) = (paths.first(), &diagnostics[..]) else {
            return Compiled { value: None, diagnostics };
        };
        let jobs = entries(&Vec::from_iter(reports.iter().flat_map(|it| &it.contents)));
        self.run(first, |machine, _| {
            let format = machine
                .text(if format == GraphFormat::Dot { "dot" } else { "mermaid" })
                .at(Site::NONE);
            let arguments =
                [described(machine, &jobs, Path::new(""), |_| Some(&Json::Null)), format];
            let graph =
                jobs::call(machine, jobs::load_stdlib(machine, CHECKS)?, "graph", &arguments)?;
            Ok(graph.as_str().unwrap_or_default().to_owned())
        })
    }

    /// What is wrong between the jobs of some files and the other jobs of their projects.
    pub(super) fn between_jobs(&self, reports: &[Report]) -> Report {
        let mut all = Report::default();
        let is_waiving =
            reports.iter().flat_map(|it| &it.diagnostics).any(|it| it.rule == "unused-waiver");
        let contents = Vec::from_iter(reports.iter().flat_map(|it| &it.contents));
        if !is_waiving && contents.iter().all(|it| it.summaries.as_ref().is_none_or(Vec::is_empty))
        {
            return all;
        }
        let tops = self
            .with_projects(&Vec::from_iter(contents.iter().map(|it| &it.path)), |project, _| {
                project?.top.clone()
            });
        let mut projects = IndexMap::<_, (Option<PathBuf>, IndexMap<_, Vec<_>>)>::new();
        for (file, top) in contents.into_iter().zip(tops) {
            let project = projects
                .entry(top.as_ref().map(|it| self.loader.canonical(it)))
                .or_insert((top, IndexMap::new()));
            project.1.entry(file.environment.clone()).or_default().push(file);
        }
        for (top, environments) in projects.into_values() {
            let lists = environments.into_iter().map(|(name, files)| {
                let found = self.choosing(name.as_deref()).in_one_environment(
                    top.as_deref(),
                    &files,
                    is_waiving,
                );
                all.used_waivers.extend(found.used_waivers);
                (name, found.diagnostics)
            });
            let lists = lists.collect();
            all.diagnostics.extend(once_each(lists));
        }
        all
    }

    /// The project's other files are read only if they could change what is found.
    fn in_one_environment(
        &self,
        top: Option<&Path>,
        given: &[&Contents],
        is_waiving: bool,
    ) -> Report {
        let has_policy = given
            .iter()
            .flat_map(|it| it.summaries.iter().flatten())
            .any(|it| !it.for_policies.is_empty());
        let is_alone = given.len() == 1;
        let judged = |files: &[&Contents]| self.judge(files, top.is_some() || !is_alone, is_alone);
        let is_due = top.is_some() && (has_policy || is_waiving || self.is_for_an_editor);
        let mut outcome = (!is_due).then(|| judged(given));
        if let Some(top) = top
            && outcome.as_ref().is_none_or(|it| {
                it.value.as_ref().is_some_and(|all| !all.is_empty()) || !it.diagnostics.is_empty()
            })
        {
            let summarized =
                Vec::from_iter(given.iter().copied().filter(|it| it.summaries.is_some()));
            let others = self.other_files(top, &summarized, given);
            if self.cancelled.load(Ordering::Relaxed) {
                return Report::default();
            }
            if outcome.is_none() || !others.is_empty() {
                outcome = Some(judged(&summarized.into_iter().chain(&others).collect::<Vec<_>>()));
            }
        }
        let Some(Compiled { value, diagnostics }) = outcome else { return Report::default() };
        let own = HashSet::<_>::from_iter(given.iter().map(|it| &it.path));
        let is_wanted = |it: &Finding| {
            own.contains(&it.spot.file) || it.also.iter().any(|other| own.contains(&other.0.file))
        };
        let mut report =
            self.blamed(&Vec::from_iter(value.into_iter().flatten().filter(is_wanted)));
        report.diagnostics.extend(diagnostics);
        report
    }

    /// The diagnostics are those of the policies' own mistakes, and of an environment's unused keys.
    fn judge(
        &self,
        files: &[&Contents],
        may_be_all: bool,
        is_alone: bool,
    ) -> Compiled<Vec<Finding>> {
        let jobs = entries(files);
        let Some((first, _)) = jobs.first() else {
            return Compiled { value: None, diagnostics: Vec::new() };
        };
        let is_read = |it: &&Contents| {
            !it.has_errors
                && it.job_names.as_ref().is_some_and(|all| all.is_empty() || it.summaries.is_some())
        };
        let is_complete =
            may_be_all && files.iter().all(is_read) && jobs.iter().all(|it| it.1.about.is_object());
        let mut findings = Vec::new();
        let judged = self.run(first, |machine, project| {
            let environment = self.chosen.as_ref().and_then(|name| project.environments.get(name));
            if let Some(environment) = environment.filter(|_| is_complete && !is_alone) {
                unused::report(machine, environment, files);
            }
            // An editor gives whole paths, which would drown a message.
            let base = project.top.as_deref().filter(|_| self.is_for_an_editor);
            let base = base.unwrap_or(Path::new(""));
            let about = import(machine, &self.about_project(project, is_complete));
            let mut ask = |check, list, name: Option<&str>| {
                let found = jobs::call(
                    machine,
                    check,
                    "findings",
                    &[list, about][..if name.is_some() { 1 } else { 2 }],
                );
                let found = found.and_then(|it| read_findings(machine, it, &jobs, name));
                found.map_or_else(|fault| machine.report(fault), |it| findings.extend(it));
            };
            ask(
                jobs::load_stdlib(machine, CHECKS)?,
                described(machine, &jobs, base, |_| Some(&Json::Null)),
                None,
            );
            let wanted = IndexSet::<_>::from_iter(
                jobs.iter().flat_map(|it| &it.1.for_policies).map(|it| &it.0),
            );
            for wanted in wanted {
                let list = described(machine, &jobs, base, |job| {
                    job.for_policies.iter().find(|it| it.0 == *wanted).map(|it| &it.1)
                });
                let checks = checks_of(machine, &wanted.0).into_iter();
                checks
                    .filter(|it| it.0 == wanted.1)
                    .for_each(|(name, check)| ask(check, list, Some(name)));
            }
            Ok(())
        });
        // The files' own reports have what is wrong with the settings.
        let diagnostics = judged
            .diagnostics
            .into_iter()
            .filter(|it| it.code != super::rules::INVALID_SETTINGS.code)
            .collect();
        Compiled { value: Some(findings), diagnostics }
    }

    fn about_project(&self, project: &Project, is_complete: bool) -> Json {
        let own = self.chosen.as_ref().and_then(|name| project.environments.get(name));
        let list = |name| own.and_then(|it| it.cluster.get(name)).or(project.cluster.get(name));
        let cluster = Json::from_iter(CLUSTER_LISTS.map(|name| (name, json!(list(name)))));
        json!({ "is_complete": is_complete, "environment": self.chosen, "cluster": cluster })
    }
}

/// `policy` is the name of a policy's check, which is also that of its rule.
fn read_findings<'a>(
    machine: &Machine<'a>,
    list: Value<'a>,
    jobs: &[Entry],
    policy: Option<&str>,
) -> Outcome<Vec<Finding>> {
    let malformed = |value: Value<'a>| {
        let problem =
            Problem::new(Code::Kind, "`findings` must give a list of `{ job, at, message }`");
        machine.fault(
            problem
                .at(machine.span(value.site()), "here")
                .help("`job` is one of the jobs that it was given"),
        )
    };
    let part = |holder, name| {
        let value = jobs::field(machine, holder, name);
        machine.verify(value, Place::Nowhere);
        value.map(|it| export(machine, Ok(it)))
    };
    let spot = |holder: Value<'a>| {
        let number = part(jobs::field(machine, holder, "job")?, "number")?.as_u64();
        let (file, job) =
            number.and_then(|it| jobs.get(it as usize)).ok_or_else(|| malformed(holder))?;
        Ok(Spot {
            file: file.to_path_buf(),
            job: job.name.clone(),
            keys: part(holder, "at")?,
            bytes: part(holder, "bytes")?,
        })
    };
    machine.all(machine.elements(list.as_list().ok_or_else(|| malformed(list))?)?.into_iter().map(
        |it| {
            let (other, message) = (jobs::field(machine, it, "also")?, part(it, "message")?);
            if message.is_null() {
                return Err(malformed(it));
            }
            let note = part(other, "note")?.as_str().unwrap_or("the other place").to_owned();
            Ok(Finding {
                spot: spot(it)?,
                also: if other.is_null() { None } else { Some((spot(other)?, note)) },
                message: json!({ "message": message, "rule": policy, "help": part(it, "help")? }),
                role: if policy.is_some() { Role::Policy } else { Role::Stdlib },
                is_error: policy.is_some() && part(it, "level")? != "warn",
            })
        },
    ))
}
