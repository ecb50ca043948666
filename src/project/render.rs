//! Templates as a node would write them.

use std::path::Path;

use super::{Compiled, Compiler, OutputFormat, jobs};
use crate::lang::diagnostic::Diagnostic;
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
    /// Renders the templates of a file's jobs, or only of the tasks of one name. The sample is a
    /// file of what the cluster holds; nothing else is read or contacted.
    pub fn render(
        &self,
        path: impl AsRef<Path>,
        sample: Option<&Path>,
        task: Option<&str>,
    ) -> Compiled<Vec<Rendered>> {
        let mut compiled =
            self.with_templates(path.as_ref(), "all", task, |machine, all, jobs, task| {
                let nothing = Data::Record(machine.merge(&[])).at(Site::NONE);
                let sample = sample.map_or(Ok(nothing), |path| machine.load(path, Role::User))?;
                let sample =
                    machine.invoke(function(machine, "checked")?, &[sample], Site::NONE)?;
                machine.verify(Ok(sample), Place::Nowhere);
                let mut rendered = Vec::new();
                for job in jobs {
                    let templates = machine.invoke(all, &[*job, sample, task], Site::NONE)?;
                    machine.verify(Ok(templates), Place::Nowhere);
                    for template in machine.elements(templates.as_list().unwrap_or_default())? {
                        rendered.extend(Rendered::of(machine, template)?);
                    }
                }
                Ok(rendered)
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
    pub fn blank_sample(&self, path: impl AsRef<Path>, task: Option<&str>) -> Compiled<String> {
        self.with_templates(path.as_ref(), "blank_sample", task, |machine, blank, jobs, task| {
            let jobs = machine.list(jobs.iter().copied()).at(Site::NONE);
            OutputFormat::Yaml.write(machine, machine.invoke(blank, &[jobs, task], Site::NONE)?)
        })
    }

    /// `work` gets the stdlib's function of that name, the checked jobs, and the task's name or null.
    fn with_templates<T>(
        &self,
        path: &Path,
        name: &'static str,
        task: Option<&str>,
        work: impl for<'a> FnOnce(&Machine<'a>, Value<'a>, &[Value<'a>], Value<'a>) -> Outcome<T>,
    ) -> Compiled<T> {
        self.run(path, |machine, project| {
            let found = jobs::some_jobs(machine, self.job_file(machine, project, path)?)?;
            let found: Vec<_> = machine.all(found.iter().map(|job| machine.force(&job.value)))?;
            let task = task.map_or(Data::Null, |name| machine.text(name)).at(Site::NONE);
            work(machine, function(machine, name)?, &found, task)
        })
    }
}

fn field<'a>(machine: &Machine<'a>, record: Value<'a>, name: &'static str) -> Outcome<Value<'a>> {
    let found = record.as_record().map(|it| machine.lookup(it, machine.names.intern(name)));
    Ok(found.transpose()?.flatten().unwrap_or(Data::Null.at(Site::NONE)))
}

fn function<'a>(machine: &Machine<'a>, name: &'static str) -> Outcome<Value<'a>> {
    field(machine, jobs::load_stdlib(machine, "nomad/templates/rendering.jl")?, name)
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
