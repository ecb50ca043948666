//! What `jobc.toml` says about deploying, and what jobs need of a cluster.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::across::{export, import};
use super::reading::Report;
use super::rules::INVALID_ORDER;
use super::settings::Project;
use super::{Compiled, Compiler, jobs};
use crate::lang::diagnostic::{Problem, words};
use crate::lang::eval::Machine;
use crate::lang::source::Loader;

/// The settings of one `jobc.toml`, with what it inherits, for the chosen environment.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeploymentSettings {
    /// The project's `name`, and the folder whose `jobc.toml` gives it.
    pub name: Option<(String, PathBuf)>,
    /// The environment's `address`.
    pub address: Option<String>,
    /// The environment's `namespace`.
    pub namespace: Option<String>,
    /// `[after]`: the names of the jobs that each job waits for. It has no cycle.
    pub after: BTreeMap<String, Vec<String>>,
}

impl<L: Loader + Sync> Compiler<L> {
    /// The settings of each `jobc.toml` that is the nearest to one of these files.
    pub fn deployment_settings(&self, paths: &[PathBuf]) -> Compiled<Vec<DeploymentSettings>> {
        let folders = self.with_projects(paths, |project, _| project.map(|it| it.folder.clone()));
        let firsts = IndexMap::<_, _>::from_iter(folders.into_iter().zip(paths));
        let each = firsts.into_values().map(|path| {
            self.run(path, |machine, project| {
                let environment = self
                    .chosen
                    .as_ref()
                    .map(|name| project.environment(machine, name))
                    .transpose()?;
                if let Some(top) = project.top.as_ref().filter(|_| !project.after.is_empty()) {
                    check_order(machine, project, self.all_job_names(top));
                }
                let names =
                    |earlier: &[(String, _)]| earlier.iter().map(|it| it.0.clone()).collect();
                Ok(DeploymentSettings {
                    name: project.name.clone(),
                    address: environment.and_then(|it| it.address.clone()),
                    namespace: environment.and_then(|it| Some(it.namespace.clone()?.0)),
                    after: project
                        .after
                        .iter()
                        .map(|(name, it)| (name.clone(), names(&it.1)))
                        .collect(),
                })
            })
        });
        let (values, reports): (Vec<_>, Vec<_>) = each
            .map(|it| (it.value, Report { diagnostics: it.diagnostics, ..Report::default() }))
            .unzip();
        let mut diagnostics = self.merged(&reports, &[]);
        diagnostics.retain(|it| it.is_error());
        Compiled { value: values.into_iter().collect(), diagnostics }
    }

    /// In every environment. None if a file hides some.
    fn all_job_names(&self, folder: &Path) -> Option<HashSet<String>> {
        let mut files = self.files_below(folder).ok()?.files;
        files.retain(|it| self.is_checkable(it));
        let names: Option<Vec<_>> = self.choosing(None).job_names(&files).into_iter().collect();
        Some(names?.into_iter().flatten().collect())
    }

    /// For each of the API's `Job` objects, the Nomad variables that its templates are sure to wait for.
    #[doc(hidden)]
    pub fn awaited_variables(&self, jobs: &[&Json]) -> Vec<Vec<String>> {
        fn all<'j>(holder: &'j Json, key: &str) -> impl Iterator<Item = &'j Json> + use<'j> {
            holder[key].as_array().into_iter().flatten()
        }
        self.with_machine(true, |machine| {
            let paths_in = |template: &Json| {
                let running = jobs::load_stdlib(machine, "nomad/templates/running.jl").ok()?;
                let file = json!({
                    "data": template["EmbeddedTmpl"].as_str().filter(|it| it.contains("nomadVar"))?,
                    "left_delimiter": template["LeftDelim"].as_str().unwrap_or_default(),
                    "right_delimiter": template["RightDelim"].as_str().unwrap_or_default(),
                    "error_on_missing_key": false,
                });
                let arguments = [json!({ "template": [] }), file].map(|it| import(machine, &it));
                let lookups = export(
                    machine,
                    jobs::call(machine, running, "run", &arguments)
                        .and_then(|it| jobs::field(machine, it, "lookups")),
                );
                let awaited = lookups
                    .as_array()?
                    .iter()
                    .filter(|it| it["name"] == "nomadVar" && it["is_reached"] == true);
                Some(Vec::from_iter(
                    awaited.filter_map(|it| Some(it["argument"].as_str()?.to_owned())),
                ))
            };
            let of_job = |job: &&Json| {
                let templates = all(job, "TaskGroups")
                    .flat_map(|it| all(it, "Tasks"))
                    .flat_map(|it| all(it, "Templates"));
                indexmap::IndexSet::<_>::from_iter(templates.filter_map(paths_in).flatten())
                    .into_iter()
                    .collect()
            };
            jobs.iter().map(of_job).collect()
        })
    }
}

fn check_order(machine: &Machine, project: &Project, known: Option<HashSet<String>>) {
    let own = project.after.iter().map(|(name, (span, _))| (name, span));
    let all =
        own.chain(project.after.values().flat_map(|it| &it.1).map(|(name, span)| (name, span)));
    for (name, span) in all.filter(|it| known.as_ref().is_some_and(|known| !known.contains(it.0))) {
        let mut names = Vec::from_iter(known.iter().flatten().map(String::as_str));
        names.sort_unstable();
        let problem = Problem::new(INVALID_ORDER, format!("the project has no job `{name}`"));
        machine.complain(problem.at(*span, "here").maybe_help(words::did_you_mean(name, names)));
    }
    // Once every job that waits for nothing is taken away, each that is left leads into a cycle.
    let mut left =
        IndexMap::<_, _>::from_iter(project.after.iter().map(|(name, it)| (name, &it.1)));
    while let Some(free) =
        left.iter().position(|(_, earlier)| earlier.iter().all(|it| !left.contains_key(&it.0)))
    {
        left.swap_remove_index(free);
    }
    let mut trail = IndexMap::new();
    let mut next = left.keys().min().copied();
    while let Some(name) = next.filter(|it| !trail.contains_key(it)) {
        let step = left[name].iter().find(|it| left.contains_key(&it.0));
        trail.insert(name, step.map(|it| it.1));
        next = step.map(|it| &it.0);
    }
    if let Some((start, name, span)) = next.and_then(|name| trail.get_full(name)) {
        let cycle =
            Vec::from_iter(trail.keys().skip(start).chain([name]).map(|it| format!("`{it}`")));
        let problem = Problem::new(
            INVALID_ORDER,
            format!("`[after]` has a cycle: {}", cycle.join(" waits for ")),
        );
        machine.complain(problem.at(*span, "here").help("take one of these out"));
    }
}
