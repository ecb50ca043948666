//! The two sides of a comparison: where each is read, and which files it has in each environment.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use jobc::{Compiled, Compiler, Definition, Loader};

use super::DiffArguments;
use super::revision::Revision;
use crate::failure::Failure;
use crate::files::{self, CommandLoader};
use crate::folders;
use crate::options::Options;
use crate::report::accept;
use crate::terminal::say;

type AnyLoader<'l> = &'l (dyn Loader + Sync);

/// The environments in which the old side and the new are read for one comparison.
pub type Round = [Option<String>; 2];

pub struct Side<'s> {
    pub given: &'s Path,
    pub is_folder: bool,
    pub revision: Option<&'s str>,
    compiler: Compiler<AnyLoader<'s>>,
    files: Vec<PathBuf>,
    /// Those of each file.
    environments: Vec<Vec<String>>,
    /// False if only the other side has environments. This one is then read as it stands in each.
    takes_environments: bool,
}

/// With a revision, a path may be absent from one side, which then has no jobs.
pub fn both<'s>(
    [old, new]: [&'s Path; 2],
    disk: &'s CommandLoader,
    revision: Option<&'s Revision>,
    options: &Options,
) -> Result<[Side<'s>; 2], Failure> {
    let was_there = revision.is_some_and(|it| it.has(old));
    let was_folder = revision.is_some_and(|it| it.has_folder(old));
    let is_new = revision.is_some() && !was_there && old.exists();
    let is_gone = was_there && old == new && !new.exists();
    let before = match revision {
        Some(revision) => {
            Side::new(old, was_folder || is_new && old.is_dir(), is_new, revision, options)?
        }
        None => Side::new(old, old.is_dir(), false, disk, options)?,
    };
    let after = Side::new(new, new.is_dir() || is_gone && was_folder, is_gone, disk, options)?;
    let mut sides = [Side { revision: revision.map(|it| &*it.name), ..before }, after];
    for (own, other) in [(0, 1), (1, 0)] {
        let Ok([own, other]) = sides.get_disjoint_mut([own, other]) else { continue };
        if other.takes_environments
            && !other.names().is_empty()
            && own.stands_apart_from(other, disk)
        {
            own.follow(other);
        }
    }
    Ok(sides)
}

/// The chosen environments; or else each environment in turn, and then the files that are in none.
pub fn rounds(sides: &[Side; 2], arguments: &DiffArguments) -> Result<Vec<Round>, Failure> {
    let names = BTreeSet::from_iter(sides.iter().flat_map(Side::names));
    let Some(chosen) = arguments.environments()? else {
        let has_strays = sides.iter().any(|it| it.environments.iter().any(Vec::is_empty));
        let none = (has_strays || names.is_empty()).then_some(None);
        let each = names.into_iter().cloned().map(Some).chain(none);
        return Ok(each.map(|name| [name.clone(), name]).collect());
    };
    if let Some(name) = chosen.iter().find(|name| !names.contains(name)) {
        // The library says whether the name is unknown, or leaves the file out.
        if let Some((side, file)) = sides.iter().rev().find_map(|it| Some((it, it.files.first()?)))
        {
            accept(
                side.compiler.clone().in_environment(name).definitions(file),
                &arguments.options,
            )?;
        }
        return Err(Failure::Usage(format!("no job there is in an environment {name:?}")));
    }
    Ok(vec![chosen.map(Some)])
}

impl<'s> Side<'s> {
    fn new(
        given: &'s Path,
        is_folder: bool,
        is_absent: bool,
        loader: AnyLoader<'s>,
        options: &Options,
    ) -> Result<Side<'s>, Failure> {
        let compiler = options.compiler_with(loader)?;
        let files = match is_folder {
            _ if is_absent => Vec::new(),
            true => folders::listed(&compiler, given, |file| compiler.is_checkable(file))?,
            false => vec![files::named(given)],
        };
        let environments = compiler.environments(&files);
        Ok(Side {
            given,
            is_folder,
            revision: None,
            compiler,
            files,
            environments,
            takes_environments: true,
        })
    }

    fn names(&self) -> BTreeSet<&String> {
        self.environments.iter().flatten().collect()
    }

    /// Whether the other side's environments have nothing to say of this side: it is older than they
    /// are, or outside their project, or a job that a server gave.
    fn stands_apart_from(&self, other: &Side, disk: &CommandLoader) -> bool {
        if let (false, [file]) = (self.is_folder || self.given == other.given, &self.files[..]) {
            return self.names().is_empty() || is_from_a_server(disk, file);
        }
        let leaves_files_out = |name: &String| {
            self.compiler
                .clone()
                .in_environment(name)
                .in_chosen_environment(&self.files)
                .contains(&false)
        };
        !self.files.is_empty()
            && self.names().is_empty()
            && !other.names().into_iter().any(leaves_files_out)
    }

    /// Puts each file in the environments of its namesake on the other side, or else in all.
    fn follow(&mut self, other: &Side) {
        let all = Vec::from_iter(other.names().into_iter().cloned());
        let paths = other.files.iter().map(|file| other.within(file));
        let namesakes = HashMap::<_, _>::from_iter(paths.zip(&other.environments));
        let of_file =
            |file: &PathBuf| namesakes.get(self.within(file)).copied().unwrap_or(&all).clone();
        self.environments = self.files.iter().map(of_file).collect();
        self.takes_environments = false;
        let shown = self.shown(&files::named(self.given));
        say(&format!("note: no environment applies to {shown:?}, so it is read as it stands"));
    }

    /// The jobs of each file that is in an environment, or in none.
    pub fn definitions(
        &self,
        environment: Option<&str>,
    ) -> Vec<(PathBuf, Compiled<Vec<Definition>>)> {
        let is_member = |(_, names): &(_, &Vec<String>)| match environment {
            Some(name) => names.iter().any(|it| it == name),
            None => names.is_empty(),
        };
        let members = self.files.iter().zip(&self.environments).filter(is_member);
        let files = Vec::from_iter(members.map(|it| it.0.clone()));
        let environment = environment.filter(|_| self.takes_environments);
        let compiler =
            environment.into_iter().fold(self.compiler.clone(), Compiler::in_environment);
        let compiled = compiler.definitions_of_all(&files);
        files.into_iter().zip(compiled).collect()
    }

    /// A file's path within the folder that was given.
    pub fn within<'p>(&self, file: &'p Path) -> &'p Path {
        file.strip_prefix(self.given.strip_prefix(".").unwrap_or(self.given)).unwrap_or(file)
    }

    /// A file of a revision is named as git names it.
    pub fn shown(&self, file: &Path) -> PathBuf {
        self.revision
            .map_or_else(|| file.to_owned(), |name| format!("{name}:{}", file.display()).into())
    }
}

/// Such a job has had its overlays already. Only a server gives a job an index.
fn is_from_a_server(disk: &CommandLoader, file: &Path) -> bool {
    let json = disk.read(file).ok().and_then(|it| serde_json::from_slice(&it).ok());
    json.is_some_and(|it: serde_json::Value| {
        it.get("Job").unwrap_or(&it)["CreateIndex"].as_u64() > Some(0)
    })
}
