//! What an environment's vars files and overlays say of no job file at all.

use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};

use crate::lang::diagnostic::{Problem, words};
use crate::lang::eval::Machine;
use crate::lang::source::Site;
use crate::project::environments::{load_overlay, names_under};
use crate::project::inputs::file_layer;
use crate::project::reading::Contents;
use crate::project::rules::UNUSED_IN_ENVIRONMENT;
use crate::project::settings::Environment;

/// `files` must be all of the environment's.
pub fn report(machine: &Machine, environment: &Environment, files: &[&Contents]) {
    let has_jobs = |it: &&&Contents| it.job_names.as_ref().is_some_and(|all| !all.is_empty());
    let files = Vec::from_iter(files.iter().filter(has_jobs));
    if files.iter().any(|it| it.inputs.is_none()) {
        return;
    }
    let warn = |name: &str, site: Site, known: &IndexSet<&str>, what: &str| {
        if !known.contains(name) {
            let problem = Problem::new(
                UNUSED_IN_ENVIRONMENT,
                format!("no job file of this environment has the {what} `{name}`"),
            );
            let help = words::did_you_mean(name, known.iter().copied());
            machine.complain(
                problem.at(machine.span(site), "this has no effect").maybe_help(help).warning(),
            );
        }
    };
    let mut readers = IndexMap::<PathBuf, IndexSet<&str>>::new();
    for file in &files {
        for (path, _) in environment.var_files_of(machine.settings.loader, &file.path) {
            readers
                .entry(path)
                .or_default()
                .extend(file.inputs.iter().flatten().map(String::as_str));
        }
    }
    for (path, declared) in readers {
        // No job takes the value, so none says whether it is a Secret.
        _ = file_layer(machine, &path, Site::NONE, |it| {
            warn(it.name.as_str(), it.site, &declared, "input");
            crate::project::inputs::hide_value(machine, it);
            false
        });
    }
    let jobs =
        files.iter().flat_map(|it| it.job_names.iter().flatten()).map(String::as_str).collect();
    let inputs =
        files.iter().flat_map(|it| it.inputs.iter().flatten()).map(String::as_str).collect();
    for overlay in environment.overlays.iter().filter_map(|it| load_overlay(machine, it).ok()) {
        for (field, known, what) in [("job", &jobs, "job"), ("var", &inputs, "input")] {
            let names = names_under(machine, overlay, field).unwrap_or_default();
            names.into_iter().for_each(|(name, site)| warn(name, site, known, what));
        }
    }
}
