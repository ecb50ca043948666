//! What the rest of a project offers to a file that is being edited.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::lang::source::Loader;
use crate::project::Compiler;

impl<L: Loader + Sync> Compiler<L> {
    /// `{ jobs, listed }`: the services of each job in the file's environment, and those of `[cluster]`.
    pub(crate) fn services_around(&self, path: &Path) -> Json {
        let found = self.with_projects(&[path], |project, path| {
            let mut own = project?.environments.iter().filter(|(_, it)| it.has(&self.loader, path));
            let name = self.chosen.clone().or_else(|| Some(own.next()?.0.clone()));
            let about = self.choosing(name.as_deref()).about_project(project?, false);
            Some((project?.top.clone()?, name, about["cluster"]["services"].clone()))
        });
        let Some((top, name, listed)) = found.into_iter().flatten().next() else {
            return json!({ "jobs": [], "listed": [] });
        };
        let files = self.choosing(name.as_deref()).other_files(&top, &[], &[]);
        let jobs = files.iter().flat_map(|it| it.summaries.iter().flatten()).map(|job| {
            Json::from_iter(["name", "namespace", "services"].map(|it| (it, job.about[it].clone())))
        });
        json!({ "jobs": Vec::from_iter(jobs), "listed": listed.as_array().unwrap_or(&Vec::new()) })
    }
}
