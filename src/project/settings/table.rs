//! Reads one `jobc.toml`. Each mistake is shown on its line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{CLUSTER_LISTS, Cluster, Environment, FILE_NAME, Project};
use crate::lang::diagnostic::{Advice, Level, Problem, lookalike, words};
use crate::lang::eval::{Fault, Machine, Outcome};
use crate::lang::source::{FileId, Role, Site, Span, normalize};
use crate::project::rules::INVALID_SETTINGS;

/// Each setting, and how it is written.
const SETTINGS: [(&str, &str); 10] = [
    ("name", "name = \"shop\""),
    ("environments", "[environments.prod]"),
    ("cluster", "cluster.datacenters = [\"dc1\"]"),
    ("after", "after.api = [\"db\"]"),
    ("nomad", "nomad = \"1.9.7\""),
    ("policies", "policies = [\"policy.jl\"]"),
    ("libraries", "libraries.platform = \"../platform\""),
    ("exclude", "exclude = [\"legacy/**\"]"),
    ("rules", "rules.deprecated-cron = \"off\""),
    ("root", "root = true"),
];

const OF_AN_ENVIRONMENT: [(&str, &str); 6] = [
    ("jobs", "jobs = [\"jobs/**\"]"),
    ("var_files", "var_files = [\"prod.yaml\"]"),
    ("overlays", "overlays = [\"overlays/prod.jl\"]"),
    ("namespace", "namespace = \"shop\""),
    ("address", "address = \"https://nomad.example.com:4646\""),
    ("cluster", "cluster.datacenters = [\"dc1\"]"),
];

const LEVELS: [(&str, Level); 3] =
    [("off", Level::Off), ("warn", Level::Warning), ("error", Level::Error)];

/// The built-in errors that a build can go past, by their codes.
const LOWERABLE: [&str; 7] = [
    "assert",
    "contract",
    "unknown-field",
    "missing-field",
    "missing-input",
    "never-equal",
    "may-be-null",
];

pub(super) type Node<'t> = Spanned<DeValue<'t>>;

pub(super) struct Reader<'r, 'a> {
    pub machine: &'r Machine<'a>,
    pub file: FileId,
    pub folder: &'r Path,
}

pub fn read(machine: &Machine, folder: &Path) -> Outcome<Project> {
    let file = machine.read(&folder.join(FILE_NAME), Role::User, Site::NONE)?;
    machine.interpret_once(file, || interpret(machine, file, folder))
}

fn interpret(machine: &Machine, file: FileId, folder: &Path) -> Outcome<Project> {
    let (reader, text) = (Reader { machine, file, folder }, machine.sources.file(file).text);
    reader.hide_credentials(text);
    let table = DeTable::parse(text).map_err(|error| {
        let range = error.span().unwrap_or(0..0);
        let help = lookalike(text, range.start).map(Advice::from);
        reader.refuse(range, format!("this is not valid TOML: {}", error.message()), help)
    })?;
    let mut project = Project {
        folder: Some(folder.to_owned()),
        top: Some(folder.to_owned()),
        vendors: vec![crate::Vendor::of(folder)],
        ..Project::default()
    };
    let settings = table.get_ref().iter();
    machine.all::<(), ()>(
        settings.map(|(key, value)| reader.setting(key.get_ref(), key.span(), value, &mut project)),
    )?;
    Ok(project)
}

impl Reader<'_, '_> {
    pub fn refuse(&self, range: Range<usize>, message: String, help: Option<Advice>) -> Fault {
        let problem =
            Problem::new(INVALID_SETTINGS, message).at(Span::new(self.file, range), "here");
        self.machine.fault(problem.maybe_help(help))
    }

    fn setting(
        &self,
        name: &str,
        span: Range<usize>,
        value: &Node,
        project: &mut Project,
    ) -> Outcome<()> {
        let machine = self.machine;
        match (name, value.get_ref()) {
            ("root", DeValue::Boolean(is_root)) => project.is_root = *is_root,
            ("nomad", DeValue::String(version)) => {
                let refuse =
                    |why: crate::InvalidVersion| self.refuse(value.span(), why.to_string(), None);
                project.nomad = Some(version.parse().map_err(refuse)?);
            }
            ("policies", DeValue::Array(paths)) => {
                project.policies = machine.all(paths.iter().map(|it| self.path(it)))?
            }
            // These are read again where folders are listed.
            ("exclude", DeValue::Array(globs)) => {
                machine.all(globs.iter().map(|it| self.path(it).map(drop)))?
            }
            ("libraries", DeValue::Table(libraries)) => self.libraries(libraries, project)?,
            ("rules", DeValue::Table(levels)) => {
                let levels = levels.iter().map(|(name, level)| {
                    let level = self.level(name.get_ref(), level)?;
                    Ok((name.get_ref().to_string(), (level, Span::new(self.file, name.span()))))
                });
                project.levels = machine.all(levels)?;
            }
            ("name", DeValue::String(name)) if !name.is_empty() => {
                project.name = Some((name.to_string(), self.folder.to_owned()))
            }
            ("cluster", DeValue::Table(lists)) => project.cluster = self.cluster(lists)?,
            ("environments", DeValue::Table(all)) => {
                let all = all
                    .iter()
                    .map(|(name, it)| Ok((name.get_ref().to_string(), self.environment(it)?)));
                project.environments = machine.all(all)?;
            }
            ("after", DeValue::Table(all)) => {
                let all = all.iter().map(|(name, earlier)| {
                    Ok((
                        name.get_ref().to_string(),
                        (Span::new(self.file, name.span()), self.texts(earlier)?),
                    ))
                });
                project.after = machine.all(all)?;
            }
            _ => return Err(self.misfit(name, span, value, &SETTINGS, &format!("`{FILE_NAME}`"))),
        }
        Ok(())
    }

    /// The error for a setting that is not among the `known`, or has the wrong shape.
    fn misfit(
        &self,
        name: &str,
        span: Range<usize>,
        value: &Node,
        known: &[(&str, &str)],
        holder: &str,
    ) -> Fault {
        if let Some((_, example)) = known.iter().find(|(known, _)| *known == name) {
            let help = Some(format!("write `{example}`").into());
            return self.refuse(value.span(), format!("`{name}` has the wrong shape"), help);
        }
        let is_on_top = SETTINGS.iter().any(|(known, _)| *known == name);
        let help = match is_on_top {
            true => Some("it belongs above the first `[…]` of the file".into()),
            false => words::suggest(name, &Vec::from_iter(known.iter().map(|it| it.0)), "it takes"),
        };
        self.refuse(span, format!("`{name}` is not a setting of {holder}"), help)
    }

    fn environment(&self, value: &Node) -> Outcome<Environment> {
        let DeValue::Table(settings) = value.get_ref() else {
            let help = Some("start it with a line such as `[environments.prod]`".into());
            return Err(self.refuse(
                value.span(),
                "an environment must be a table".to_owned(),
                help,
            ));
        };
        let mut it = Environment { folder: self.folder.to_owned(), ..Environment::default() };
        self.machine.all::<(), ()>(settings.iter().map(|(key, value)| {
            match (&**key.get_ref(), value.get_ref()) {
                ("jobs", DeValue::Array(_)) => {
                    it.jobs = Some(self.texts(value)?.into_iter().map(|it| it.0).collect())
                }
                ("var_files", DeValue::Array(_)) => it.var_files = self.texts(value)?,
                ("overlays", DeValue::Array(_)) => {
                    let path =
                        |(path, span): (String, Span)| (normalize(&self.folder.join(path)), span);
                    it.overlays = self.texts(value)?.into_iter().map(path).collect();
                }
                ("namespace", DeValue::String(name)) => {
                    it.namespace = Some((name.to_string(), Span::new(self.file, value.span())))
                }
                ("address", DeValue::String(address)) if address.contains("://") => {
                    it.address = Some(address.to_string())
                }
                ("cluster", DeValue::Table(lists)) => it.cluster = self.cluster(lists)?,
                (name, _) => {
                    return Err(self.misfit(
                        name,
                        key.span(),
                        value,
                        &OF_AN_ENVIRONMENT,
                        "an environment",
                    ));
                }
            }
            Ok(())
        }))?;
        Ok(it)
    }

    fn cluster(&self, lists: &DeTable) -> Outcome<Cluster> {
        self.machine.all(lists.iter().map(|(key, value)| {
            let name = &**key.get_ref();
            if !CLUSTER_LISTS.contains(&name) {
                return Err(self.misfit(
                    name,
                    key.span(),
                    value,
                    &CLUSTER_LISTS.map(|it| (it, "")),
                    "`[cluster]`",
                ));
            }
            Ok((name.to_owned(), self.texts(value)?.into_iter().map(|it| it.0).collect()))
        }))
    }

    fn texts(&self, value: &Node) -> Outcome<Vec<(String, Span)>> {
        let refuse = |it: &Node, message: &str| self.refuse(it.span(), message.to_owned(), None);
        let DeValue::Array(all) = value.get_ref() else {
            return Err(refuse(value, "expected a list of strings, such as `[\"a\"]`"));
        };
        self.machine.all(all.iter().map(|it| match it.get_ref().as_str() {
            Some(text) => Ok((text.to_owned(), Span::new(self.file, it.span()))),
            None => Err(refuse(it, "expected a string in quotes")),
        }))
    }

    pub fn path(&self, value: &Node) -> Outcome<PathBuf> {
        let path = value.get_ref().as_str().map(|path| normalize(&self.folder.join(path)));
        path.ok_or_else(|| self.refuse(value.span(), "expected a path in quotes".to_owned(), None))
    }

    fn level(&self, rule: &str, value: &Node) -> Outcome<Level> {
        let word = value.get_ref().as_str().unwrap_or_default();
        let Some(&(_, level)) = LEVELS.iter().find(|(known, _)| *known == word) else {
            let near = LEVELS.iter().find(|(known, _)| word.to_lowercase().starts_with(known));
            let help = near
                .map(|(near, _)| Advice::renaming(format!("did you mean \"{near}\"?"), word, near));
            let message = "a rule's level is \"off\", \"warn\" or \"error\"".to_owned();
            return Err(self.refuse(value.span(), message, help));
        };
        let is_fatal = |it: &&crate::Rule| {
            it.name == rule && it.level == Level::Error && !LOWERABLE.contains(&it.code)
        };
        if level != Level::Error && crate::rules().iter().any(is_fatal) {
            let message = format!("`{rule}` cannot be lowered, since nothing can be built past it");
            let help =
                "leave the file out with `exclude`, or record the finding with `--write-baseline`";
            return Err(self.refuse(value.span(), message, Some(help.into())));
        }
        Ok(level)
    }
}
