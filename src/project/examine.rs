//! An evaluation that has not begun, for an editor to take only as far as its question needs.

use std::path::{Path, PathBuf};

pub use super::across::{export, import};

use super::settings::Project;
use super::types::{self, Purpose};
use super::{Compiler, jobs, load_policy};
use crate::lang::eval::{Env, Machine, Outcome, Value};
use crate::lang::resolve::ir::Program;
use crate::lang::source::{Loader, Role, Site, Span};
use crate::lang::types::Whole;

#[derive(Clone, Copy)]
pub struct Examined<'e, 'a> {
    pub machine: &'e Machine<'a>,
    /// The folder of `jobc.toml`.
    pub project: Option<&'e Path>,
    pub policies: &'e [PathBuf],
    /// Starts on the file with its policies and inputs, as a build does, but checks no types.
    /// A draft takes the file's place.
    pub root: &'e dyn Fn(Option<Draft<'a>>) -> Outcome<Value<'a>>,
    /// Whether an environment lays the file over its jobs.
    pub is_overlay: bool,
}

/// A program, and the frame of its `let`s.
type Draft<'a> = (&'a Program<'a>, Env<'a>);

/// The files that `jobc.toml` adds to a file's evaluation, in any of its environments.
pub struct Companions {
    pub policies: Vec<PathBuf>,
    pub overlays: Vec<PathBuf>,
    pub var_files: Vec<PathBuf>,
}

impl<L: Loader> Compiler<L> {
    /// The mistakes in a `jobc.toml`, and in those that it inherits from.
    pub(crate) fn check_settings(&self, path: &Path) -> Vec<crate::Diagnostic> {
        self.with_machine(self.lenient, |machine| {
            super::finish(machine, Project::find(machine, path)).diagnostics
        })
    }

    /// A file is read in the first environment that has it. Errors are dropped, those of `jobc.toml` included.
    pub(crate) fn examine<T>(&self, path: &Path, work: impl FnOnce(Examined) -> T) -> T {
        self.with_machine(self.lenient, |machine| {
            let project = Project::find(machine, path).unwrap_or_default();
            project.configure(machine);
            let (machine, policies) = (&*machine, [&project.policies[..], &self.policies].concat());
            let first = project.environments.iter().find(|(_, it)| it.has(&self.loader, path));
            let chosen = self.chosen.as_ref().or(first.map(|it| it.0));
            let is_overlay = project.is_overlay(&self.loader, path);
            let chosen = chosen.filter(|_| !is_overlay);
            let compiler = self.choosing(chosen.map(String::as_str));
            work(Examined {
                machine,
                project: project.folder.as_deref(),
                policies: &policies,
                root: &|draft| match draft {
                    Some((program, frame)) => {
                        let load = || machine.evaluate(program.value, frame);
                        compiler.as_job_file(machine, &project, path, load)
                    }
                    None => compiler.unchecked_job_file(machine, &project, path),
                },
                is_overlay,
            })
        })
    }

    /// The first environment that has an overlay, and the files that it is laid over there.
    pub(crate) fn overlaid_by(&self, overlay: &Path) -> Option<(String, Vec<PathBuf>)> {
        let loader = &self.loader;
        let found = self.with_projects(&[overlay], |project, _| {
            let is_it = |it: &(PathBuf, Span)| loader.canonical(&it.0) == loader.canonical(overlay);
            let project = project?;
            let (name, own) =
                project.environments.iter().find(|it| it.1.overlays.iter().any(is_it))?;
            let mut files = self.files_below(&own.folder).ok()?.files;
            files.retain(|it| {
                own.has(loader, it) && !project.is_overlay(loader, it) && self.is_checkable(it)
            });
            Some((name.clone(), files))
        });
        found.into_iter().next()?
    }
}

impl<'a> Examined<'_, 'a> {
    pub fn companions(&self, file: &Path) -> Companions {
        let loader = self.machine.settings.loader;
        let project = Project::find(self.machine, file).unwrap_or_default();
        let own = || project.environments.values().filter(|it| it.has(loader, file));
        Companions {
            overlays: own().flat_map(|it| &it.overlays).map(|it| it.0.clone()).collect(),
            var_files: own().flat_map(|it| it.var_files_of(loader, file)).map(|it| it.0).collect(),
            policies: project.policies.clone(),
        }
    }

    /// Whether a file is in the copy of a git library, which only `jobc update` may change.
    pub fn is_vendored(&self, file: &Path) -> bool {
        let id = self.machine.read(file, Role::User, Site::NONE);
        self.machine.is_sealed(id.ok().map(|it| Span::new(it, 0..0)))
    }

    /// What the checker would be given, were this the file's program.
    pub fn whole(&self, file: &'a Program<'a>) -> Whole<'a> {
        let _ = jobs::schema(self.machine);
        self.policies.iter().for_each(|policy| _ = load_policy(self.machine, policy));
        Whole {
            file: Some(file),
            ..types::whole(self.machine, Path::new(""), self.policies, Purpose::Jobs)
        }
    }
}
