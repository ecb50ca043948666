//! Templates as a node would write them.

use std::path::Path;

use super::across::{export, import};
use super::jobs::field;
use super::reading::Report;
use super::{Compiled, Compiler, OutputFormat, jobs};
use crate::lang::diagnostic::{Code, Diagnostic};
use crate::lang::eval::{Data, Machine, Outcome, Place, Value};
use crate::lang::source::{Loader, Role, Site};

/// One template of a task.
#[derive(Clone)]
#[non_exhaustive]
pub struct Rendered {
    /// The job's ID.
    pub job: String,
    /// The group's name.
    pub group: String,
    /// The task's name.
    pub task: String,
    /// Where the node writes it, from the task's folder.
    pub destination: String,
    /// What the node writes, with a placeholder for each thing that a warning names.
    pub text: String,
    /// The same with `(secret)` for each Secret, and for what came from a variable or from Vault.
    pub masked: String,
}

/// Shows only the masked text.
impl std::fmt::Debug for Rendered {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Rendered { job, group, task, destination, masked, .. } = self;
        write!(out, "{job}/{group}/{task}/{destination}: {masked:?}")
    }
}

impl<L: Loader> Compiler<L> {
    /// Renders the templates of the tasks for which `is_wanted(job's name, task's name)`. The sample
    /// is a file of what the cluster holds; nothing else is read or contacted.
    pub fn render(
        &self,
        paths: &[impl AsRef<Path>],
        sample: Option<&Path>,
        is_wanted: impl Fn(&str, &str) -> bool,
    ) -> Compiled<Vec<Rendered>> {
        let mut compiled = self.with_tasks(paths, is_wanted, |machine, task| {
            let nothing = Data::Record(machine.merge(&[])).at(Site::NONE);
            let sample = sample.map_or(Ok(nothing), |path| machine.load(path, Role::User))?;
            let sample = call(machine, "checked", &[sample])?;
            machine.verify(Ok(sample), Place::Nowhere);
            let templates = call(machine, "of_task", &[task, sample])?;
            machine.verify(Ok(templates), Place::Nowhere);
            let templates = machine.elements(templates.as_list().unwrap_or_default())?;
            machine
                .all(templates.into_iter().filter_map(|it| Rendered::of(machine, it).transpose()))
        });
        // What a check could only warn of, the sample has shown.
        let place =
            |it: &Diagnostic| it.location.as_ref().map(|at| (at.path.clone(), at.bytes.clone()));
        let failures =
            Vec::from_iter(compiled.diagnostics.iter().filter(|it| it.is_error()).map(place));
        compiled.diagnostics.retain(|it| it.is_error() || !failures.contains(&place(it)));
        compiled
    }

    /// A sample for [`Compiler::render`] as YAML, with null for each thing that the templates look up.
    pub fn blank_sample(
        &self,
        paths: &[impl AsRef<Path>],
        is_wanted: impl Fn(&str, &str) -> bool,
    ) -> Compiled<String> {
        let Compiled { value, diagnostics } = self.with_tasks(paths, is_wanted, |machine, task| {
            Ok(vec![export(machine, call(machine, "lookups_of", &[task]))])
        });
        let text = value.and_then(|parts| {
            self.with_machine(true, |machine| {
                let sample = call(machine, "joined", &[import(machine, &parts.into())]);
                sample.and_then(|it| OutputFormat::Yaml.write(machine, it)).ok()
            })
        });
        Compiled { value: text, diagnostics }
    }

    /// `work` gets each wanted task of the checked jobs, as `{ job, group, task }`.
    fn with_tasks<T>(
        &self,
        paths: &[impl AsRef<Path>],
        is_wanted: impl Fn(&str, &str) -> bool,
        work: impl for<'a> Fn(&Machine<'a>, Value<'a>) -> Outcome<Vec<T>>,
    ) -> Compiled<Vec<T>> {
        let (mut results, mut reports) = (Vec::new(), Vec::new());
        for path in paths.iter().map(AsRef::as_ref) {
            let compiled = self.run(path, |machine, project| {
                // An input need be declared by only one of the files.
                if paths.len() > 1 {
                    machine.soften(Code::UndeclaredInput);
                }
                let mut done = Vec::new();
                for job in jobs::some_jobs(machine, self.job_file(machine, project, path)?)? {
                    let tasks = call(machine, "tasks", &[machine.force(&job.value)?])?;
                    for task in machine.elements(tasks.as_list().unwrap_or_default())? {
                        let name = field(machine, field(machine, task, "task")?, "name")?;
                        if is_wanted(job.name.as_str(), name.as_str().unwrap_or_default()) {
                            done.push(work(machine, task));
                        }
                    }
                }
                machine.all::<_, Vec<_>>(done.into_iter())
            });
            results.extend(compiled.value.into_iter().flatten().flatten());
            reports.push(Report { diagnostics: compiled.diagnostics, ..Report::default() });
        }
        let diagnostics = self.merged(&reports, &[]);
        let has_failed = reports.iter().flat_map(|it| &it.diagnostics).any(Diagnostic::is_error);
        Compiled { value: (!has_failed).then_some(results), diagnostics }
    }
}

fn call<'a>(machine: &Machine<'a>, name: &'a str, arguments: &[Value<'a>]) -> Outcome<Value<'a>> {
    jobs::call(
        machine,
        jobs::load_stdlib(machine, "nomad/templates/rendering.jl")?,
        name,
        arguments,
    )
}

impl Rendered {
    /// None if the template has no text.
    fn of<'a>(machine: &Machine<'a>, template: Value<'a>) -> Outcome<Option<Rendered>> {
        let Data::Text(text) = field(machine, template, "text")?.data else { return Ok(None) };
        let name = |key| {
            field(machine, template, key).map(|it| it.as_str().unwrap_or_default().to_owned())
        };
        machine.hold(text.text.len() * 2);
        Ok(Some(Rendered {
            job: name("job")?,
            group: name("group")?,
            task: name("task")?,
            destination: name("destination")?,
            text: text.text.to_owned(),
            masked: text.masked.unwrap_or(text).text.to_owned(),
        }))
    }
}
