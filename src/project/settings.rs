//! `jobc.toml`: the policies and library folders of the files below it.

use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::rules::{INVALID_SETTINGS, SETTINGS_OUTSIDE_ROOT};
use crate::lang::diagnostic::{Advice, Problem, lookalike, words};
use crate::lang::eval::{Machine, Outcome};
use crate::lang::source::{Loader, Role, Site, Span, is_cut_off, is_outside, normalize};

const FILE_NAME: &str = "jobc.toml";

fn cut_off(folder: &Path) -> Problem {
    let path = folder.join(FILE_NAME);
    let message =
        format!("`{}` is above the root folder, so its policies do not apply", path.display());
    let help = format!(
        "give `--root` that folder, or write `root = true` in a `{FILE_NAME}` inside the root"
    );
    Problem::new(SETTINGS_OUTSIDE_ROOT, message).help(help).warning()
}

#[derive(Default)]
pub struct Project {
    #[cfg_attr(not(feature = "lsp"), allow(dead_code))]
    pub folder: Option<PathBuf>,
    pub policies: Vec<PathBuf>,
    pub libraries: IndexMap<String, PathBuf>,
    /// Whether it says `root = true`, and so inherits nothing.
    is_root: bool,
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
                _ => project = project.below(Project::read(machine, shown())?),
            }
            if project.is_root || project.folder.is_some() && is_repository(loader, folder) {
                break;
            }
            spelled = normalize(&spelled.join(".."));
        }
        Ok(project)
    }

    /// The parent's policies come first, and of two libraries with one name the nearer wins.
    fn below(self, mut parent: Project) -> Project {
        parent.policies.retain(|policy| !self.policies.contains(policy));
        parent.policies.extend(self.policies);
        parent.libraries.extend(self.libraries);
        Project { folder: self.folder.or(parent.folder), ..parent }
    }

    fn read(machine: &Machine, folder: &Path) -> Outcome<Project> {
        let file = machine.read(&folder.join(FILE_NAME), Role::User, Site::NONE)?;
        let refuse = |range, message: String, help: Option<Advice>| {
            machine.fault(
                Problem::new(INVALID_SETTINGS, message)
                    .at(Span::new(file, range), "here")
                    .maybe_help(help),
            )
        };
        let text = machine.sources.file(file).text;
        let table = DeTable::parse(text).map_err(|error| {
            let range = error.span().unwrap_or(0..0);
            let help = lookalike(text, range.start).map(Advice::from);
            refuse(range, format!("this is not valid TOML: {}", error.message()), help)
        })?;
        let path = |value: &Spanned<DeValue>| match value.get_ref().as_str() {
            Some(path) => Ok(normalize(&folder.join(path))),
            None => Err(refuse(value.span(), "expected a path in quotes".to_owned(), None)),
        };

        let mut project = Project { folder: Some(folder.to_owned()), ..Project::default() };
        machine.all::<(), ()>(table.get_ref().iter().map(|(key, value)| {
            let example = match (&**key.get_ref(), value.get_ref()) {
                ("policies", DeValue::Array(paths)) => {
                    return machine
                        .all(paths.iter().map(path))
                        .map(|paths| project.policies = paths);
                }
                ("libraries", DeValue::Table(folders)) => {
                    let libraries = folders
                        .iter()
                        .map(|(name, folder)| Ok((name.get_ref().to_string(), path(folder)?)));
                    return machine.all(libraries).map(|libraries| project.libraries = libraries);
                }
                ("root", DeValue::Boolean(is_root)) => {
                    project.is_root = *is_root;
                    return Ok(());
                }
                ("root", _) => "root = true",
                ("policies", _) => "policies = [\"policy.jl\"]",
                ("libraries", _) => "libraries.platform = \"../platform\"",
                (other, _) => {
                    let help =
                        words::suggest(other, &["policies", "libraries", "root"], "it takes");
                    return Err(refuse(
                        key.span(),
                        format!("`{other}` is not a setting of `{FILE_NAME}`"),
                        help,
                    ));
                }
            };
            Err(refuse(
                value.span(),
                format!("`{}` has the wrong shape", key.get_ref()),
                Some(format!("write `{example}`").into()),
            ))
        }))?;
        Ok(project)
    }
}
