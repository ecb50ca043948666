//! `jobc.toml`: the policies and library folders of the files below it.

use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Code, Problem, lookalike, words};
use crate::eval::{Machine, Outcome};
use crate::source::{Role, Site, Span, is_outside, normalize};

const FILE_NAME: &str = "jobc.toml";

#[derive(Default)]
pub struct Project {
    #[cfg_attr(not(feature = "lsp"), allow(dead_code))]
    pub folder: Option<PathBuf>,
    pub policies: Vec<PathBuf>,
    pub libraries: IndexMap<String, PathBuf>,
}

impl Project {
    /// The nearest `jobc.toml` in the file's folder or above.
    pub fn find(machine: &Machine, file: &Path) -> Outcome<Project> {
        let loader = machine.settings.loader;
        let mut spelled = file.parent().unwrap_or(Path::new("")).to_owned();
        for folder in loader.canonical(&spelled).ancestors() {
            let error = loader.read(&folder.join(FILE_NAME)).err();
            // One that is itself a link out of the root is an error, or its policies would be lost unseen.
            if error.as_ref().is_some_and(is_outside)
                && loader.list(folder).is_err_and(|error| is_outside(&error))
            {
                break;
            }
            if error.is_none_or(|error| error.kind() != io::ErrorKind::NotFound) {
                // Errors name files by the user's own relative path, unless a link makes that wrong.
                return Project::read(
                    machine,
                    if loader.canonical(&spelled) == folder { &spelled } else { folder },
                );
            }
            spelled = normalize(&spelled.join(".."));
        }
        Ok(Project::default())
    }

    fn read(machine: &Machine, folder: &Path) -> Outcome<Project> {
        let file = machine.read(&folder.join(FILE_NAME), Role::User, Site::NONE)?;
        let refuse = |range, message: String, help: Option<String>| {
            machine.fault(
                Problem::new(Code::Settings, message)
                    .at(Span::new(file, range), "here")
                    .maybe_help(help),
            )
        };
        let text = machine.sources.file(file).text;
        let table = DeTable::parse(text).map_err(|error| {
            let range = error.span().unwrap_or(0..0);
            let help = lookalike(text, range.start);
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
                ("policies", _) => "policies = [\"policy.jl\"]",
                ("libraries", _) => "libraries.platform = \"../platform\"",
                (other, _) => {
                    let help = words::suggest(other, &["policies", "libraries"], "it takes");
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
                Some(format!("write `{example}`")),
            ))
        }))?;
        Ok(project)
    }
}
