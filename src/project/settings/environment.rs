//! One of a project's `[environments]`, and its `[cluster]`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::Gitignore;
use indexmap::IndexMap;

use crate::lang::source::{Loader, Span, normalize};
use crate::project::listing::matcher;

/// What `[cluster]` can list.
pub const CLUSTER_LISTS: [&str; 7] =
    ["datacenters", "namespaces", "node_pools", "host_networks", "volumes", "drivers", "services"];

/// Each of those lists that is given.
pub type Cluster = IndexMap<String, Vec<String>>;

/// In a path of `var_files`, the folder of each job.
const JOBS_FOLDER: &str = "{dir}";

#[derive(Clone, Default)]
pub struct Environment {
    /// That of its `jobc.toml`.
    pub folder: PathBuf,
    /// Patterns as in `.gitignore`. With none, every file is one of its own.
    pub jobs: Option<Vec<String>>,
    pub var_files: Vec<(String, Span)>,
    pub overlays: Vec<(PathBuf, Span)>,
    pub namespace: Option<(String, Span)>,
    pub address: Option<String>,
    pub cluster: Cluster,
    pub(super) matcher: Arc<OnceLock<Gitignore>>,
}

impl Environment {
    pub fn has(&self, loader: &dyn Loader, file: &Path) -> bool {
        let Some(patterns) = &self.jobs else { return true };
        let patterns = patterns.iter().map(|it| it.trim_start_matches("./"));
        let matcher = self.matcher.get_or_init(|| matcher(Path::new(""), patterns));
        // A job that is a link counts where the link is.
        let folder = loader.canonical(file.parent().unwrap_or(Path::new("")));
        let within = folder.strip_prefix(loader.canonical(&self.folder)).ok();
        let within = within.zip(file.file_name()).map(|(folder, name)| folder.join(name));
        within.is_some_and(|path| matcher.matched_path_or_any_parents(path, false).is_ignore())
    }

    /// Its vars files for one job file, with where each is named. One in the job's folder may be absent.
    pub fn var_files_of(&self, loader: &dyn Loader, job: &Path) -> Vec<(PathBuf, Span)> {
        let beside = job.parent().unwrap_or(Path::new(""));
        let path = |(written, span): &(String, Span)| match written.strip_prefix(JOBS_FOLDER) {
            None => Some((normalize(&self.folder.join(written)), *span)),
            Some(rest) => {
                let path = normalize(&beside.join(rest.trim_start_matches('/')));
                let is_absent =
                    loader.read(&path).is_err_and(|it| it.kind() == std::io::ErrorKind::NotFound);
                (!is_absent).then_some((path, *span))
            }
        };
        self.var_files.iter().filter_map(path).collect()
    }
}
