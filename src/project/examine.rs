//! An evaluation that has not begun, for an editor to take only as far as its question needs.

use std::path::{Path, PathBuf};

use super::settings::Project;
use super::types::{self, Purpose};
use super::{Compiler, jobs, load_policy};
use crate::lang::eval::{Machine, Outcome, Value};
use crate::lang::resolve::ir::Program;
use crate::lang::source::Loader;
use crate::lang::types::Whole;

#[derive(Clone, Copy)]
pub struct Examined<'e, 'a> {
    pub machine: &'e Machine<'a>,
    /// The folder of `jobc.toml`.
    pub project: Option<&'e Path>,
    pub policies: &'e [PathBuf],
    /// Starts on the file with its policies and inputs, as a build does, but checks no types.
    pub root: &'e dyn Fn() -> Outcome<Value<'a>>,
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
            let chosen = chosen.filter(|_| !project.is_overlay(&self.loader, path));
            let compiler = self.choosing(chosen.map(String::as_str));
            let root = || compiler.unchecked_job_file(machine, &project, path);
            work(Examined {
                machine,
                project: project.folder.as_deref(),
                policies: &policies,
                root: &root,
            })
        })
    }
}

impl<'a> Examined<'_, 'a> {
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
