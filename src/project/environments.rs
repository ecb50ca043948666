//! Which environments a file is in, and what one does to it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::rules::UNKNOWN_ENVIRONMENT;
use super::settings::{Environment, Project};
use super::{Compiler, inputs, jobs};
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::eval::{Data, Machine, Outcome, Record, Value};
use crate::lang::source::{Loader, Role, Site, Span};

impl<L: Loader> Compiler<L> {
    /// Reads each job file with the vars files, overlays and namespace of one of the `[environments]`
    /// of its `jobc.toml`. Without this, [`Compiler::check`] tries each, and the other calls use none.
    #[must_use]
    pub fn in_environment(mut self, name: impl Into<String>) -> Self {
        self.chosen = Some(name.into());
        self
    }

    /// For each file, the environments that have it among their `jobs`. None if its `jobc.toml` has errors.
    pub fn environments(&self, paths: &[impl AsRef<Path>]) -> Vec<Vec<String>> {
        self.with_projects(paths, |project, path| {
            let all = project.iter().flat_map(|it| &it.environments);
            all.filter(|(_, it)| it.has(&self.loader, path)).map(|(name, _)| name.clone()).collect()
        })
    }

    /// All the environments of a file's project, whether or not they have the file.
    #[doc(hidden)]
    pub fn environment_names(&self, path: &Path) -> Vec<String> {
        let names = |project: Option<&Project>, _: &Path| {
            Vec::from_iter(project.iter().flat_map(|it| it.environments.keys().cloned()))
        };
        self.with_projects(&[path], names).concat()
    }

    /// For each file, false if the chosen environment is one of its project's and leaves the file out.
    pub fn in_chosen_environment(&self, paths: &[impl AsRef<Path>]) -> Vec<bool> {
        let Some(name) = &self.chosen else { return vec![true; paths.len()] };
        self.with_projects(paths, |project, path| {
            project
                .and_then(|it| it.environments.get(name))
                .is_none_or(|it| it.has(&self.loader, path))
        })
    }

    /// The settings of each folder are read once.
    pub(super) fn with_projects<T>(
        &self,
        paths: &[impl AsRef<Path>],
        work: impl Fn(Option<&Project>, &Path) -> T,
    ) -> Vec<T> {
        self.with_machine(true, |machine| {
            let mut projects = HashMap::new();
            let each = paths.iter().map(AsRef::as_ref).map(|path| {
                let project = projects
                    .entry(path.parent())
                    .or_insert_with(|| Project::find(machine, path).ok());
                work(project.as_ref(), path)
            });
            each.collect()
        })
    }

    /// The same settings, for another environment or for none.
    pub(super) fn choosing(&self, name: Option<&str>) -> Compiler<&L> {
        Compiler { chosen: name.map(str::to_owned), ..self.borrowed() }
    }

    pub(super) fn environment_of<'p>(
        &self,
        machine: &Machine,
        project: &'p Project,
        path: &Path,
    ) -> Outcome<Option<&'p Environment>> {
        let Some(name) = &self.chosen else { return Ok(None) };
        let environment = project.environment(machine, name)?;
        if !environment.has(&self.loader, path) {
            let message = format!(
                "`{}` is not among the `jobs` of the environment {}",
                path.display(),
                words::quoted(name)
            );
            return Err(machine.fault(
                Problem::new(UNKNOWN_ENVIRONMENT, message).help("add it there, or choose another"),
            ));
        }
        Ok(Some(environment))
    }
}

/// The names under a record's `job` or `var`, with where each is written.
pub fn names_under<'a>(
    machine: &Machine<'a>,
    file: Value<'a>,
    field: &'static str,
) -> Outcome<Vec<(&'a str, Site)>> {
    let found = file.as_record().map(|it| machine.lookup(it, machine.names.intern(field)));
    let Some(record) = found.transpose()?.flatten().and_then(Value::as_record) else {
        return Ok(Vec::new());
    };
    Ok(machine.members(record)?.iter().map(|it| (it.name.as_str(), it.site)).collect())
}

/// The inputs that a file declares, whether or not they have values.
pub fn declared_inputs<'a>(machine: &Machine<'a>, root: Value<'a>) -> Option<Vec<&'a str>> {
    let Some(inputs) = machine.lookup(root.as_record()?, machine.var).ok()? else {
        return Some(Vec::new());
    };
    let inputs = machine.instance(inputs.as_record()?).ok()?;
    Some(inputs.ids().map(|id| inputs.name(id).as_str()).collect())
}

pub fn load_overlay<'a>(
    machine: &Machine<'a>,
    (path, span): &(PathBuf, Span),
) -> Outcome<Value<'a>> {
    if let Err(error) = machine.settings.loader.read(path) {
        let problem = Problem::new(
            Code::Read,
            format!("cannot read the overlay `{}`: {error}", path.display()),
        );
        return Err(machine.fault(problem.at(*span, "named here")));
    }
    let overlay = machine.load(path, Role::User)?;
    let problem = Problem::new(
        Code::Kind,
        format!("an overlay must be a record, but this is {}", overlay.kind()),
    );
    overlay
        .as_record()
        .map(|_| overlay)
        .ok_or_else(|| machine.fault(problem.at(machine.span(overlay.site()), "here")))
}

/// An environment's files are shared, so each job file takes only the inputs and the jobs that it has.
/// `assemble` makes the root from the file's record and the layers of its vars files. With `None`
/// it gives the root no inputs at all.
pub fn apply<'a>(
    machine: &Machine<'a>,
    environment: &Environment,
    path: &Path,
    file: &'a Record<'a>,
    assemble: impl Fn(&'a Record<'a>, Option<&[Outcome<Value<'a>>]>) -> Value<'a>,
) -> Outcome<Value<'a>> {
    let declared = declared_inputs(machine, assemble(file, None));
    let is_declared = |name: &str| declared.as_ref().is_none_or(|all| all.contains(&name));
    let var_files = environment.var_files_of(machine.settings.loader, path).into_iter();
    let shared = Vec::from_iter(var_files.map(|(path, span)| {
        inputs::file_layer(machine, &path, machine.sources.site(span), |it| {
            is_declared(it.name.as_str())
        })
    }));
    let plain = assemble(file, Some(&shared));
    let own_jobs = names_under(machine, plain, "job").unwrap_or_default();
    if own_jobs.is_empty() {
        return Ok(plain);
    }

    let layers = jobs::load_stdlib(machine, "nomad/environment.jl")?;
    let list = |names: Vec<&'a str>| {
        machine.list(names.into_iter().map(|it| machine.text(it).at(Site::NONE))).at(Site::NONE)
    };
    let mut file = file;
    for overlay in &environment.overlays {
        let overlay = load_overlay(machine, overlay)?;
        let jobs =
            names_under(machine, overlay, "job").unwrap_or_default().into_iter().map(|it| it.0);
        let other_jobs = jobs.filter(|name| own_jobs.iter().all(|own| own.0 != *name)).collect();
        let other_inputs = declared_inputs(machine, overlay)
            .into_iter()
            .flatten()
            .filter(|it| !is_declared(it))
            .collect();
        let trimming =
            jobs::call(machine, layers, "without", &[list(other_jobs), list(other_inputs)])?;
        for layer in [overlay, trimming].into_iter().filter_map(Value::as_record) {
            file = machine.with(file, layer);
        }
    }
    if let Some((name, span)) = &environment.namespace {
        let name = machine.text(name).at(machine.sources.site(*span));
        if let Data::Record(layer) = jobs::call(machine, layers, "in_namespace", &[name])?.data {
            file = machine.with(file, layer);
        }
    }
    Ok(assemble(file, Some(&shared)))
}
