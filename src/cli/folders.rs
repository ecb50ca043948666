//! The files that a folder stands for.

use std::cell::LazyCell;
use std::collections::{HashSet, VecDeque};
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use jobc::Loader;

use crate::failure::Failure;
use crate::files::{is_program, named};
use crate::julia;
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

/// In order of name, less what is hidden, Julia's, in a `.gitignore` or in the `exclude` of a `jobc.toml`.
///
/// Git's settings for one user or one clone do not count, so every machine finds the same files.
pub fn below(
    folder: &Path,
    root: &Root,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let loader = root.disk()?;
    let top = loader.canonical(folder);
    let rules = top.ancestors().skip(1).map(|it| Rc::new(rules_of(&loader, it))).collect();
    let mut waiting =
        VecDeque::from([Folder { spelled: folder.to_owned(), absolute: top.clone(), rules }]);
    // Links are followed, but no folder is entered twice, and none that holds the given one.
    let mut entered: HashSet<PathBuf> = top.ancestors().skip(1).map(Path::to_owned).collect();
    let (mut files, mut of_julia) = (Vec::new(), Vec::new());
    while let Some(Folder { spelled, absolute, mut rules }) = waiting.pop_front() {
        if !entered.insert(loader.canonical(&spelled)) {
            continue;
        }
        rules.insert(0, Rc::new(rules_of(&loader, &absolute)));
        let is_julia = LazyCell::new(|| julia::owns(&loader, &absolute, &top));
        for entry in entries(&loader, &spelled).map_err(|error| unreadable(&spelled, &error))? {
            let (path, absolute) = (entry.path(), absolute.join(entry.file_name()));
            let is_folder = path.is_dir();
            if is_passed_over(&rules, &absolute, is_folder) {
                continue;
            }
            if is_folder {
                let inner = Folder { spelled: path, absolute, rules: rules.clone() };
                // Links wait until last, so that a folder is found by its own name if it can be.
                if inner.spelled.is_symlink() {
                    waiting.push_back(inner)
                } else {
                    waiting.push_front(inner)
                }
            } else if is_wanted(&path) {
                let list = if is_program(&path) && *is_julia { &mut of_julia } else { &mut files };
                list.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
            }
        }
    }
    if let Some(first) = of_julia.iter().min() {
        let count = counted(of_julia.len() as u64, ".jl file");
        say(&format!(
            "note: passed over {count} in a Julia project, such as {first:?}; a folder of jobs there needs a jobc.toml"
        ));
    }
    files.sort();
    Ok(files)
}

struct Folder {
    /// Files are named by way of this path.
    spelled: PathBuf,
    /// Files are matched by way of this one.
    absolute: PathBuf,
    /// Those of each folder above, the nearest first.
    rules: Vec<Rc<Gitignore>>,
}

fn entries(loader: &dyn Loader, folder: &Path) -> io::Result<Vec<DirEntry>> {
    // The loader refuses a folder outside the root. Its own list leaves out broken links.
    loader.list(folder)?;
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(DirEntry::file_name);
    Ok(entries)
}

fn unreadable(folder: &Path, error: &io::Error) -> Failure {
    Failure::Io(format!("cannot read {folder:?}: {error}"))
}

/// A `.gitignore` that the loader refuses, such as one outside the root, ignores nothing.
fn rules_of(loader: &dyn Loader, folder: &Path) -> Gitignore {
    let content = loader.read(&folder.join(".gitignore")).unwrap_or_default();
    let (content, excluded) =
        (String::from_utf8_lossy(&content), excluded_in(loader, folder).unwrap_or_default());
    let mut rules = GitignoreBuilder::new(folder);
    for line in content
        .trim_start_matches('\u{feff}')
        .lines()
        .chain(excluded.iter().map(|it| it.trim_start_matches("./")))
    {
        // Git passes over a malformed pattern too.
        _ = rules.add_line(None, line);
    }
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The `exclude` of a folder's `jobc.toml`. Checking any file below reports what is wrong with that.
fn excluded_in(loader: &dyn Loader, folder: &Path) -> Option<Vec<String>> {
    let content = loader.read(&folder.join("jobc.toml")).ok()?;
    let mut settings: toml::Table = encoding_rs::UTF_8.decode(&content).0.parse().ok()?;
    settings.remove("exclude")?.try_into().ok()
}

fn is_passed_over(rules: &[Rc<Gitignore>], path: &Path, is_folder: bool) -> bool {
    let mut verdicts = rules.iter().map(|rules| rules.matched(path, is_folder));
    match verdicts.find(|verdict| !verdict.is_none()) {
        Some(verdict) => verdict.is_ignore(),
        None => path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")),
    }
}
