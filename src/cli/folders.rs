//! The files that a folder stands for.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use jobc::Loader;

use crate::failure::Failure;
use crate::files::named;
use crate::options::Root;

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

/// In order of name, less what is hidden or in a `.gitignore`. Links to folders are not followed.
///
/// Git's settings for one user or one clone do not count, so every machine finds the same files.
pub fn below(
    folder: &Path,
    root: &Root,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let loader = root.disk()?;
    loader.list(folder).map_err(|error| unreadable(folder, &error))?;
    let real = loader.canonical(folder);
    let mut rules = Vec::from_iter(real.ancestors().skip(1).map(|it| rules_of(&loader, it)));
    rules.reverse();
    let mut walk = Walk { loader: &loader, rules, files: Vec::new() };
    walk.enter(folder, &real)?;
    walk.files.retain(|file| is_wanted(file));
    Ok(walk.files)
}

fn unreadable(folder: &Path, error: &io::Error) -> Failure {
    Failure::Io(format!("cannot read {folder:?}: {error}"))
}

/// A `.gitignore` that the loader refuses, such as one outside the root, ignores nothing.
fn rules_of(loader: &dyn Loader, folder: &Path) -> Gitignore {
    let content = loader.read(&folder.join(".gitignore")).unwrap_or_default();
    let mut rules = GitignoreBuilder::new(folder);
    for line in String::from_utf8_lossy(&content).trim_start_matches('\u{feff}').lines() {
        // Git passes over a malformed pattern too.
        _ = rules.add_line(None, line);
    }
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}

struct Walk<'l> {
    loader: &'l dyn Loader,
    /// Those of each folder down to the current one.
    rules: Vec<Gitignore>,
    files: Vec<PathBuf>,
}

impl Walk<'_> {
    /// Files are named by way of `spelled`, and matched by way of `real`.
    fn enter(&mut self, spelled: &Path, real: &Path) -> Result<(), Failure> {
        let entries = fs::read_dir(spelled).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(|error| unreadable(spelled, &error))?;
        entries.sort_by_cached_key(DirEntry::file_name);
        self.rules.push(rules_of(self.loader, real));
        for entry in entries {
            let (path, real) = (entry.path(), real.join(entry.file_name()));
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if self.is_passed_over(&real, is_folder) {
                continue;
            } else if is_folder {
                self.enter(&path, &real)?;
            } else if !path.is_dir() {
                self.files.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
            }
        }
        self.rules.pop();
        Ok(())
    }

    fn is_passed_over(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.rules.iter().rev().map(|rules| rules.matched(path, is_folder));
        match verdicts.find(|verdict| !verdict.is_none()) {
            Some(verdict) => verdict.is_ignore(),
            None => path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")),
        }
    }
}
