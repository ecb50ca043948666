//! Jobs in the form in which they are compared.

use std::path::{Path, PathBuf};

use super::parallel::in_parallel;
use super::{Compiled, Compiler, Job, job_files, jobs, run_on};
use crate::lang::diagnostic::{Code, Diagnostic};
use crate::lang::eval::{Data, Machine, Member, Outcome, Value};
use crate::lang::source::{Loader, Role, Span, read_text};
use crate::nomad::diff::{self, Definition};

impl<L: Loader + Sync> Compiler<L> {
    /// What [`Compiler::definitions`] gives for each of many files, in their order. It uses all cores.
    pub fn definitions_of_all(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Vec<Compiled<Vec<Definition>>> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|it| it.as_ref().to_owned()).collect();
        let compiler = self.for_many_files();
        let read = |machine: &mut Machine, path: &Path| compiler.definitions_on(machine, path);
        in_parallel(&paths, |paths| compiler.in_turn(paths, true, read, |it| it.value.is_none()))
    }

    /// What [`Compiler::stored_definition`] gives for each of many jobs, in their order.
    #[doc(hidden)]
    pub fn stored_definitions(&self, jobs: &[&serde_json::Value]) -> Vec<Compiled<Definition>> {
        let read = |machine: &mut Machine, job: &serde_json::Value| self.stored_on(machine, job);
        in_parallel(jobs, |jobs| self.in_turn(jobs, true, read, |it| it.value.is_none()))
    }
}

impl<L: Loader> Compiler<L> {
    /// The jobs of a file, for [`Diff::between`](crate::Diff::between). A library has none.
    ///
    /// The file is read as by `build`, but always leniently, and an input that it does not declare
    /// is only a warning, since the same inputs are given for both sides. A field that depends on an
    /// unknown value, such as HCL's `uuidv4()`, gets a warning and is `(unknown)`.
    pub fn definitions(&self, path: impl AsRef<Path>) -> Compiled<Vec<Definition>> {
        self.with_machine(true, |machine| self.definitions_on(machine, path.as_ref()))
    }

    fn definitions_on(&self, machine: &mut Machine, path: &Path) -> Compiled<Vec<Definition>> {
        let mut is_library = false;
        let compiled = run_on(machine, path, |machine, project| {
            if project.is_overlay(&self.loader, path) {
                return Ok(Vec::new());
            }
            machine.soften(Code::UndeclaredInput);
            machine.soften(Code::UnknownValue);
            let root = self.job_file(machine, project, path)?;
            let is_json = job_files::is_json(&self.loader, path);
            let mut found = definitions(machine, root, !is_json)?;
            let is_stored = is_json && read_text(&self.loader, path).is_ok_and(|it| is_stored(&it));
            found.iter_mut().for_each(|job| job.is_stored = is_stored);
            let has_policies = !project.policies.is_empty() || !self.policies.is_empty();
            if let ([job], true) = (&mut found[..], is_json && has_policies) {
                let json = read_text(&self.loader, path)
                    .ok()
                    .and_then(|it| serde_json::from_str(&it).ok());
                let bare = json.and_then(|json| self.stored_definition(&json).value);
                job.without_policies = bare.map(|mut bare| {
                    bare.is_stored = is_stored;
                    Box::new(bare)
                });
            }
            is_library = found.is_empty();
            Ok(found)
        });
        // What a library lacks may come later. But a broken file may have lost its jobs.
        let is_lack = |it: &Diagnostic| {
            !it.is_error()
                || [Code::MissingInput, Code::Assert].iter().any(|code| code.rule().code == it.code)
        };
        if is_library && compiled.diagnostics.iter().all(is_lack) {
            return Compiled { value: Some(Vec::new()), diagnostics: Vec::new() };
        }
        compiled
    }

    /// Each job of a file, built and as a definition.
    pub(super) fn built_and_defined<'a>(
        &self,
        machine: &Machine<'a>,
        path: &Path,
        members: &'a [Member<'a>],
    ) -> Outcome<Vec<(Job, Definition)>> {
        let is_json = job_files::is_json(&self.loader, path);
        let is_stored = is_json && read_text(&self.loader, path).is_ok_and(|it| is_stored(&it));
        machine.all(members.iter().map(|member| {
            let (job, value) = (jobs::build_one(machine, member)?, machine.force(&member.value)?);
            let mut definition =
                diff::definition(machine, &job.name, value, job.secrets.clone(), !is_json)?;
            definition.is_stored = is_stored;
            Ok((job, definition))
        }))
    }

    /// A job that Nomad's API gave, with or without `{"Job": …}` around it. No inputs or policies
    /// apply, and diagnostics do not show its text, any of which may be a Secret.
    pub fn stored_definition(&self, job: &serde_json::Value) -> Compiled<Definition> {
        self.with_machine(true, |machine| self.stored_on(machine, job))
    }

    fn stored_on(&self, machine: &Machine, job: &serde_json::Value) -> Compiled<Definition> {
        let text = machine.arena.alloc_str(&format!("{job:#}"));
        let file = machine.sources.add("<the server's job>".into(), text, Role::User);
        machine.hide(machine.sources.site(Span::new(file, 0..text.len())).into());
        let bare = Compiler::with_loader(&self.loader);
        let load = || machine.evaluate_tree(&crate::nomad::json::read(machine, file)?.file);
        let found = jobs::schema(machine)
            .and_then(|schema| bare.root(machine, load, schema.as_record(), &[]))
            .and_then(|root| definitions(machine, root, false))
            .and_then(|mut all| all.pop().ok_or(crate::lang::eval::Fault::REPORTED));
        super::finish(
            machine,
            found.map(|mut job| {
                job.is_stored = true;
                job
            }),
        )
    }
}

/// Each Secret in the known parts of a value, and its masked form.
fn secrets_in<'a>(machine: &Machine<'a>, value: Value<'a>, found: &mut Vec<(&'a str, &'a str)>) {
    let parts = match value.data {
        Data::Text(text) => {
            return found.extend(text.masked.map(|masked| (text.text, masked.text)));
        }
        Data::List(elements) => Vec::from_iter(elements.iter()),
        Data::Record(record) => {
            Vec::from_iter(machine.members(record).unwrap_or_default().iter().map(|it| &it.value))
        }
        _ => return,
    };
    for part in parts.into_iter().filter_map(|part| machine.force(part).ok()) {
        _ = machine.deeper(part.site(), || {
            secrets_in(machine, part, found);
            Ok(())
        });
    }
}

/// Only a server gives a job an index.
fn is_stored(json: &str) -> bool {
    serde_json::from_str(json).is_ok_and(|json: serde_json::Value| {
        json.get("Job").unwrap_or(&json)["CreateIndex"].as_u64().is_some_and(|index| index > 0)
    })
}

fn definitions<'a>(
    machine: &Machine<'a>,
    file: Value<'a>,
    knows_secrets: bool,
) -> Outcome<Vec<Definition>> {
    machine.all(jobs::verified_jobs(machine, file)?.unwrap_or_default().iter().map(|job| {
        let value = machine.force(&job.value)?;
        let secrets = match jobs::build_one(machine, job) {
            Ok(built) => built.secrets,
            Err(fault) => {
                machine.pass_over_unknown(fault)?;
                let mut found = Vec::new();
                secrets_in(machine, value, &mut found);
                diff::Secrets::new(found)
            }
        };
        diff::definition(machine, job.name.as_str(), value, secrets, knows_secrets)
    }))
}
