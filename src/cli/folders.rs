//! The files that a command's arguments stand for.

use std::path::{Path, PathBuf};

use jobc::{Compiler, Loader};

use crate::failure::Failure;
use crate::files::{CommandLoader, named};
use crate::options::Root;
use crate::terminal::{counted, say};

/// Each file as it is, and for each folder the wanted files [`below`] it.
pub fn expand(
    paths: &[PathBuf],
    root: &Root,
    what: &str,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(named(path));
            continue;
        }
        let found = below(path, root, &is_wanted)?;
        if found.is_empty() {
            return Err(Failure::Usage(format!("there is no {what} in {path:?}")));
        }
        files.extend(found);
    }
    Ok(files)
}

pub fn below(
    folder: &Path,
    root: &Root,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    listed(&Compiler::with_loader(root.disk()?), folder, is_wanted)
}

/// The same, among the files that a compiler sees.
pub fn listed(
    compiler: &Compiler<impl Loader>,
    folder: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let listing = compiler.files_below(folder);
    let mut listing = listing.map_err(|error| Failure::Io(error.to_string()))?;
    for list in [&mut listing.files, &mut listing.of_julia] {
        list.retain(|file| is_wanted(file));
    }
    if let Some(first) = listing.of_julia.first() {
        let count = counted(listing.of_julia.len() as u64, ".jl file");
        say(&format!(
            "note: passed over {count} in a Julia project, such as {first:?}; a folder of jobs there needs a jobc.toml"
        ));
    }
    Ok(listing.files)
}

/// The files and the jobs that a command is to work on.
#[derive(clap::Args)]
pub struct Selection {
    /// Jobs in .jl, Nomad HCL or Nomad JSON, folders of them, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR")]
    pub paths: Vec<PathBuf>,
    /// Only the jobs with this name, in which * stands for anything; can be repeated
    #[arg(long = "job", value_name = "PATTERN")]
    pub patterns: Vec<String>,
}

impl Selection {
    /// The one file that was named, if the command is about no more than that.
    pub fn lone_file(&self) -> Option<PathBuf> {
        match &self.paths[..] {
            [path] if !path.is_dir() => Some(named(path)),
            _ => None,
        }
    }

    pub fn takes(&self, job: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|it| matches(it, job))
    }

    /// Of a folder, only the files of the chosen environment. With `--job`, only those that may hold one.
    pub fn files(
        &self,
        compiler: &Compiler<CommandLoader>,
        root: &Root,
    ) -> Result<Vec<PathBuf>, Failure> {
        let mut files =
            expand(&self.paths, root, "job or .jl file", |it| compiler.is_checkable(it))?;
        let is_named = |file: &PathBuf| self.paths.iter().any(|it| named(it) == *file);
        let members = compiler.in_chosen_environment(&files);
        let mut members = members.into_iter();
        files.retain(|file| members.next() == Some(true) || is_named(file));
        if files.is_empty() {
            return Err(Failure::Usage(
                "no file there is among the environment's `jobs`".to_owned(),
            ));
        }
        if !self.patterns.is_empty() {
            let names = compiler.job_names(&files);
            if names.iter().all(Option::is_some) {
                self.refuse_unmatched(names.iter().flatten().flatten())?;
            }
            let mut names = names.into_iter();
            files.retain(|_| {
                names.next().flatten().is_none_or(|all| all.iter().any(|it| self.takes(it)))
            });
        }
        Ok(files)
    }

    /// Fails if a pattern matches none of the jobs.
    pub fn refuse_unmatched<'n>(
        &self,
        jobs: impl Iterator<Item = &'n String> + Clone,
    ) -> Result<(), Failure> {
        const MOST_LISTED: usize = 20;
        let is_unmatched = |pattern: &&String| !jobs.clone().any(|job| matches(pattern, job));
        let Some(pattern) = self.patterns.iter().find(is_unmatched) else { return Ok(()) };
        let mut listed = Vec::from_iter(jobs.take(MOST_LISTED + 1).map(|name| format!("{name:?}")));
        listed.get_mut(MOST_LISTED).into_iter().for_each(|last| "more".clone_into(last));
        let holder = if self.lone_file().is_some() { "the file has" } else { "the files have" };
        let listed = if listed.is_empty() { "none".to_owned() } else { listed.join(", ") };
        Err(Failure::Usage(format!("there is no job {pattern:?}; {holder} {listed}")))
    }
}

pub fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|it| it.strip_suffix(end));
    inner
        .and_then(|inner| {
            middle.split('*').try_fold(inner, |it, part| Some(it.split_once(part)?.1))
        })
        .is_some()
}
