//! `jobc.toml`: the settings of the files below it.

mod environment;
mod libraries;
mod table;

use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

pub use self::environment::{CLUSTER_LISTS, Cluster, Environment};
use super::rules::{INVALID_SETTINGS, SETTINGS_OUTSIDE_ROOT, UNKNOWN_ENVIRONMENT};
use crate::lang::diagnostic::{Level, Problem, words};
use crate::lang::eval::{Machine, Outcome};
use crate::lang::source::{Loader, Role, Span, is_cut_off, is_outside, normalize};

use crate::nomad::version::NomadVersion;

const FILE_NAME: &str = "jobc.toml";

#[derive(Clone, Default)]
pub struct Project {
    /// The folders of the nearest `jobc.toml`, and of the outermost, which holds the whole project.
    pub folder: Option<PathBuf>,
    pub top: Option<PathBuf>,
    /// With the folder that gives it.
    pub name: Option<(String, PathBuf)>,
    pub environments: IndexMap<String, Environment>,
    pub cluster: Cluster,
    /// The jobs that each job waits for, with where each name is written.
    pub after: IndexMap<String, (Span, Vec<(String, Span)>)>,
    pub policies: Vec<PathBuf>,
    libraries: IndexMap<String, PathBuf>,
    /// One for each `jobc.toml`, the outermost first.
    pub vendors: Vec<super::Vendor>,
    nomad: Option<NomadVersion>,
    /// Each rule's level, and where its name is written.
    levels: IndexMap<String, (Level, Span)>,
    /// Whether it says `root = true`, and so inherits nothing.
    is_root: bool,
}

fn cut_off(folder: &Path) -> Problem {
    let path = folder.join(FILE_NAME);
    let message =
        format!("`{}` is above the root folder, so its policies do not apply", path.display());
    let help = format!(
        "give `--root` that folder, or write `root = true` in a `{FILE_NAME}` inside the root"
    );
    Problem::new(SETTINGS_OUTSIDE_ROOT, message).help(help).warning()
}

/// Whether a repository starts in a folder. `.git` is a folder, or in a worktree a file.
fn is_repository(loader: &dyn Loader, folder: &Path) -> bool {
    let is_there = |error: io::Error| match is_outside(&error) {
        true => is_cut_off(&error),
        false => error.kind() != io::ErrorKind::NotFound,
    };
    [".git", ".git/HEAD"]
        .iter()
        .any(|name| loader.read(&folder.join(name)).err().is_none_or(is_there))
}

impl Project {
    /// The nearest `jobc.toml` in the file's folder or above, with all that it inherits.
    pub fn find(machine: &Machine, file: &Path) -> Outcome<Project> {
        let (loader, mut project) = (machine.settings.loader, Project::default());
        let mut spelled = file.parent().unwrap_or(Path::new("")).to_owned();
        for folder in loader.canonical(&spelled).ancestors() {
            // Errors name files by the user's own relative path, unless a link makes that wrong.
            let shown = || if loader.canonical(&spelled) == folder { &spelled } else { folder };
            match loader.read(&folder.join(FILE_NAME)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) if is_cut_off(&error) => {
                    machine.complain(cut_off(folder));
                    break;
                }
                // A link out of the root is an error below, or its policies would be lost unseen.
                Err(error)
                    if is_outside(&error)
                        && loader.list(folder).is_err_and(|it| is_outside(&it)) => {}
                _ => project = project.below(table::read(machine, shown())?),
            }
            if project.is_root || project.folder.is_some() && is_repository(loader, folder) {
                break;
            }
            spelled = normalize(&spelled.join(".."));
        }
        Ok(project)
    }

    /// The parent's policies come first. Of two other settings with one name, the nearer wins.
    fn below(self, mut parent: Project) -> Project {
        parent.policies.retain(|policy| !self.policies.contains(policy));
        parent.policies.extend(self.policies);
        parent.libraries.extend(self.libraries);
        parent.vendors.extend(self.vendors);
        parent.levels.extend(self.levels);
        parent.environments.extend(self.environments);
        parent.cluster.extend(self.cluster);
        parent.after.extend(self.after);
        parent.name = self.name.or(parent.name);
        Project {
            folder: self.folder.or(parent.folder),
            nomad: self.nomad.or(parent.nomad),
            ..parent
        }
    }

    /// The environment of this name, which the project must have.
    pub fn environment(&self, machine: &Machine, name: &str) -> Outcome<&Environment> {
        self.environments.get(name).ok_or_else(|| {
            let known = Vec::from_iter(self.environments.keys().map(String::as_str));
            let how =
                format!("declare it as `[environments.{}]` in `{FILE_NAME}`", words::segment(name));
            let help =
                words::suggest(name, &known, "the project has").filter(|_| !known.is_empty());
            let problem = Problem::new(
                UNKNOWN_ENVIRONMENT,
                format!("there is no environment {}", words::quoted(name)),
            );
            machine.fault(problem.help(help.unwrap_or(how.into())))
        })
    }

    /// An overlay is a part of other files, and holds no job of its own.
    pub fn is_overlay(&self, loader: &dyn Loader, file: &Path) -> bool {
        let mut overlays = self.environments.values().flat_map(|it| &it.overlays);
        overlays.any(|(path, _)| {
            path.file_name() == file.file_name() && loader.canonical(path) == loader.canonical(file)
        })
    }

    pub fn configure(&self, machine: &mut Machine) {
        machine.settings.libraries = self.libraries.clone();
        machine.settings.libraries.extend(machine.settings.given_libraries.clone());
        let copies = self.vendors.iter().flat_map(super::Vendor::copies);
        machine.seal(copies);
        machine.settings.project_target = self.nomad.map(|version| version.0);
        machine.settings.levels =
            self.levels.iter().map(|(name, (level, _))| (name.clone(), *level)).collect();
    }

    /// Reports each name in `[rules]` that is neither built in nor in a file that has been read.
    pub fn check_rule_names(&self, machine: &Machine) {
        let known = (!self.levels.is_empty()).then(super::rules).unwrap_or_default();
        for (name, (level, span)) in
            self.levels.iter().filter(|(name, _)| known.iter().all(|it| it.name != *name))
        {
            let mut files = machine.sources.ids().map(|file| machine.sources.file(file));
            let quoted = format!("\"{name}\"");
            let Some(owner) =
                files.find(|file| !file.path.ends_with(FILE_NAME) && file.text.contains(&quoted))
            else {
                let near = words::did_you_mean(name, known.iter().map(|rule| rule.name));
                let problem = Problem::new(INVALID_SETTINGS, format!("there is no rule `{name}`"))
                    .at(*span, "here");
                // Another of the project's jobs may have a rule of this name.
                machine.complain(match near {
                    Some(near) => problem.help(near),
                    None => problem.help("`jobc rules` lists those that are built in").warning(),
                });
                continue;
            };
            if owner.role == Role::Policy && *level == Level::Off {
                let problem = Problem::new(
                    INVALID_SETTINGS,
                    format!("`{name}` is a policy's rule, and cannot be lowered"),
                );
                machine.complain(problem.at(*span, "this has no effect").warning());
            }
        }
    }
}
