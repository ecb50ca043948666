//! The files that a folder stands for.

use std::cell::LazyCell;
use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::Ordering;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::vendor::is_plain_name;
use super::{Compiler, julia};
use crate::lang::source::{Loader, is_program};

/// The file in which `jobc build DIR --out-dir` lists what it wrote.
const BUILT_LIST: &str = ".jobc-built";

/// An editor searches on each change, and its `jobc.toml` may be at the top of a large tree.
const MOST_FOLDERS_FOR_AN_EDITOR: usize = 5_000;

/// What [`Compiler::files_below`] found, each list in order of name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The files.
    pub files: Vec<PathBuf>,
    /// The `.jl` files that were passed over, since they belong to a Julia project.
    pub of_julia: Vec<PathBuf>,
}

struct Folder {
    /// Files are named by way of this path.
    spelled: PathBuf,
    /// Files are matched by way of this one.
    absolute: PathBuf,
    /// Those of each folder above, the nearest first.
    rules: Vec<Rc<Gitignore>>,
}

impl<L: Loader> Compiler<L> {
    /// The files in a folder and below it, less what is hidden, in a `.gitignore`, in the `exclude`
    /// of a `jobc.toml`, or written by jobc, as the copy of a git library is.
    /// [`Compiler::is_checkable`] tells which may hold jobs.
    ///
    /// Git's settings for one user or one clone do not count, so every machine finds the same files.
    pub fn files_below(&self, folder: impl AsRef<Path>) -> io::Result<Listing> {
        let (loader, spelled) = (&self.loader, folder.as_ref().to_owned());
        let top = loader.canonical(&spelled);
        let rules = top.ancestors().skip(1).map(|it| Rc::new(rules_of(loader, it))).collect();
        let mut waiting = VecDeque::from([Folder { spelled, absolute: top.clone(), rules }]);
        // Links are followed, but no folder is entered twice, and none that holds the given one.
        let mut entered: HashSet<PathBuf> = top.ancestors().skip(1).map(Path::to_owned).collect();
        let mut listing = Listing::default();
        while let Some(Folder { spelled, absolute, mut rules }) = waiting.pop_front() {
            if self.cancelled.load(Ordering::Relaxed)
                || self.is_for_an_editor && entered.len() > MOST_FOLDERS_FOR_AN_EDITOR
            {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let real = loader.canonical(&spelled);
            if !entered.insert(real.clone()) {
                continue;
            }
            rules.insert(0, Rc::new(rules_of(loader, &absolute)));
            let is_julia = LazyCell::new(|| julia::owns(loader, &absolute, &top));
            let unreadable = |error: io::Error| {
                io::Error::new(error.kind(), format!("cannot read {spelled:?}: {error}"))
            };
            let mut entries = loader.entries(&spelled).map_err(unreadable)?;
            entries.sort();
            for (name, is_folder) in entries {
                let (path, absolute) = (spelled.join(&name), absolute.join(&name));
                if is_passed_over(&rules, &absolute, is_folder) {
                    continue;
                }
                if is_folder {
                    let is_link = loader.canonical(&path) != real.join(&name);
                    let inner = Folder { spelled: path, absolute, rules: rules.clone() };
                    // Links wait until last, so that a folder is found by its own name if it can be.
                    if is_link { waiting.push_back(inner) } else { waiting.push_front(inner) }
                } else {
                    let is_foreign = is_program(&path) && *is_julia;
                    let list = if is_foreign { &mut listing.of_julia } else { &mut listing.files };
                    list.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
                }
            }
        }
        listing.files.sort();
        listing.of_julia.sort();
        Ok(listing)
    }
}

/// Git passes over a malformed pattern too.
pub fn matcher<'p>(folder: &Path, patterns: impl Iterator<Item = &'p str>) -> Gitignore {
    let mut rules = GitignoreBuilder::new(folder);
    patterns.for_each(|line| _ = rules.add_line(None, line));
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}

/// A `.gitignore` that the loader refuses, such as one outside the root, ignores nothing.
fn rules_of(loader: &dyn Loader, folder: &Path) -> Gitignore {
    let [ignored, settings, built] = [".gitignore", "jobc.toml", BUILT_LIST].map(|name| {
        let content = loader.read(&folder.join(name)).unwrap_or_default();
        encoding_rs::UTF_8.decode(&content).0.into_owned()
    });
    let others = [excluded_in(&settings), copies_in(&settings), built_in(&built)];
    let others = Vec::from_iter(others.into_iter().flatten().flatten());
    matcher(folder, ignored.lines().chain(others.iter().map(|it| it.trim_start_matches("./"))))
}

/// The `exclude` of a `jobc.toml`. Checking any file below reports what is wrong with that.
fn excluded_in(settings: &str) -> Option<Vec<String>> {
    settings.parse::<toml::Table>().ok()?.remove("exclude")?.try_into().ok()
}

/// The copies of a `jobc.toml`'s git libraries. The rest of `vendor/` is the user's.
fn copies_in(settings: &str) -> Option<Vec<String>> {
    let settings = settings.parse::<toml::Table>().ok()?;
    let libraries = settings.get("libraries")?.as_table()?.iter();
    let from_git = libraries.filter(|(name, it)| is_plain_name(name) && it.get("git").is_some());
    Some(from_git.map(|(name, _)| format!("/vendor/{name}")).collect())
}

fn built_in(list: &str) -> Option<Vec<String>> {
    let list: serde_json::Value = serde_json::from_str(list).ok()?;
    let literal = |name: &String| {
        name.chars()
            .flat_map(|it| ['\\', it].into_iter().skip(usize::from(!"*?[]{}\\".contains(it))))
            .collect::<String>()
    };
    Some(list["files"].as_object()?.keys().map(|name| format!("/{}", literal(name))).collect())
}

fn is_passed_over(rules: &[Rc<Gitignore>], path: &Path, is_folder: bool) -> bool {
    let mut verdicts = rules.iter().map(|rules| rules.matched(path, is_folder));
    match verdicts.find(|verdict| !verdict.is_none()) {
        Some(verdict) => verdict.is_ignore(),
        None => path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")),
    }
}
