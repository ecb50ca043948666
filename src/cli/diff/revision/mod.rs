//! The files as they were at a git revision, under the paths that they have in the working tree.
//!
//! A file that the revision lacks is missing if git tracks it now, and otherwise comes from disk.

mod git;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fs, io};

use jobc::Loader;

use self::git::{Entry, Repository};
use crate::failure::Failure;
use crate::files::{CommandLoader, named};
use crate::options::Options;
use crate::terminal::say;

/// As on Linux, a longer chain is taken for a loop.
const MOST_LINKS: usize = 40;

enum Node {
    File(Blob),
    Link(Blob),
    Folder(Vec<OsString>),
    /// A submodule whose commit is not at hand.
    Unavailable,
}

struct Blob {
    repository: Arc<Repository>,
    id: String,
    content: OnceLock<Vec<u8>>,
}

impl Blob {
    fn read(&self) -> io::Result<Vec<u8>> {
        if let Some(content) = self.content.get() {
            return Ok(content.clone());
        }
        let content = self.repository.blob(&self.id)?;
        Ok(self.content.get_or_init(|| content).clone())
    }
}

pub struct Revision<'d> {
    pub name: String,
    disk: &'d CommandLoader,
    /// The paths below are all absolute, and lead through no link.
    working_folder: PathBuf,
    top: PathBuf,
    root: Option<PathBuf>,
    nodes: HashMap<PathBuf, Node>,
    /// The files that git tracks now, and their folders.
    tracked: HashSet<PathBuf>,
    /// The vars files and policies of the command line, which must not go missing.
    of_flags: HashSet<PathBuf>,
    /// The other files of the repository that were read from disk.
    untracked: Mutex<BTreeSet<PathBuf>>,
}

impl<'d> Revision<'d> {
    /// A revision of the repository that holds `path`.
    pub fn open(
        name: &str,
        path: &Path,
        disk: &'d CommandLoader,
        options: &Options,
    ) -> Result<Self, Failure> {
        if disk.stream(&named(path)).is_some() {
            return Err(Failure::Usage(
                "`--rev` needs a file or a folder, and not a pipe".to_owned(),
            ));
        }
        let working_folder = std::env::current_dir()
            .map_err(|error| Failure::Io(format!("cannot tell the working folder: {error}")))?;
        let absolute = PathBuf::from_iter(working_folder.join(path).components());
        let folder = absolute.ancestors().find(|it| it.is_dir()).unwrap_or(&working_folder);
        let repository = Repository::around(folder).map_err(Failure::Usage)?;
        let commit = repository.commit(name).map_err(Failure::Usage)?;
        let top = repository.folder.clone();
        let mut revision = Revision {
            name: name.to_owned(),
            disk,
            working_folder,
            root: None,
            nodes: HashMap::from([(top.clone(), Node::Folder(Vec::new()))]),
            top,
            tracked: HashSet::new(),
            of_flags: HashSet::new(),
            untracked: Mutex::default(),
        };
        revision.root =
            options.root.folder.as_ref().map(|it| revision.canonical(&disk.canonical(it)));
        revision.add(Arc::new(repository), &commit).map_err(Failure::Io)?;
        let of_flags = options.var_files.iter().chain(&options.policies);
        revision.of_flags = of_flags.map(|it| revision.canonical(it)).collect();
        Ok(revision)
    }

    fn add(&mut self, repository: Arc<Repository>, commit: &str) -> Result<(), String> {
        let entries = repository.entries(commit)?;
        for file in repository.tracked()? {
            _ = file.ancestors().find(|it| !self.tracked.insert(it.to_path_buf()));
        }
        for Entry { mode, id, path } in entries {
            // Git's own commands make no such tree, but `ls-tree` would list one.
            if path.components().any(|it| it == Component::ParentDir)
                || self.nodes.contains_key(&path)
            {
                continue;
            }
            let blob = |id| Blob { repository: repository.clone(), id, content: OnceLock::new() };
            match &*mode {
                "120000" => self.insert(&path, Node::Link(blob(id))),
                "160000" => {
                    self.insert(&path, Node::Folder(Vec::new()));
                    let submodule = Arc::new(Repository::at(path.clone()));
                    if !path.join(".git").exists() || self.add(submodule, &id).is_err() {
                        self.nodes.insert(path, Node::Unavailable);
                    }
                }
                _ => self.insert(&path, Node::File(blob(id))),
            }
        }
        Ok(())
    }

    fn insert(&mut self, path: &Path, node: Node) {
        self.nodes.insert(path.to_owned(), node);
        for (folder, inner) in path.ancestors().skip(1).zip(path.ancestors()) {
            let is_known = self.nodes.contains_key(folder);
            if let Node::Folder(names) =
                self.nodes.entry(folder.to_owned()).or_insert(Node::Folder(Vec::new()))
            {
                names.extend(inner.file_name().map(ToOwned::to_owned));
            }
            if is_known {
                break;
            }
        }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.nodes.contains_key(&self.canonical(path))
    }

    pub fn has_folder(&self, path: &Path) -> bool {
        matches!(self.nodes.get(&self.canonical(path)), Some(Node::Folder(_) | Node::Unavailable))
    }

    /// A change to such a file cannot show, and it may be one that was only not added yet.
    pub fn tell_of_untracked_files(&self) {
        let files = self.untracked.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(first) = files.first() else { return };
        let first = first.strip_prefix(&self.working_folder).unwrap_or(first);
        let more =
            if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
        say(&format!("note: both sides read {first:?}{more} from disk, which git does not track"));
    }

    /// Follows links as they were at the revision.
    fn follow(&self, mut reached: PathBuf, path: &Path, links: &mut usize) -> PathBuf {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = reached.pop(),
                other => {
                    reached.push(other);
                    if let Some(target) = self.target_of(&reached).filter(|_| *links < MOST_LINKS) {
                        *links += 1;
                        reached.pop();
                        reached = self.follow(reached, &target, links);
                    }
                }
            }
        }
        reached
    }

    fn target_of(&self, path: &Path) -> Option<PathBuf> {
        match self.nodes.get(path) {
            Some(Node::Link(blob)) => Some(String::from_utf8(blob.read().ok()?).ok()?.into()),
            None if !self.tracked.contains(path) => fs::read_link(path).ok(),
            _ => None,
        }
    }

    /// What the revision has at a canonical path, or None if that is for the disk to answer. The disk
    /// also refuses what is outside `--root`.
    fn node(&self, path: &Path) -> io::Result<Option<&Node>> {
        if self.root.as_ref().is_some_and(|root| !path.starts_with(root)) {
            return Ok(None);
        }
        let Some(node) = self.nodes.get(path) else {
            let nearest = path.ancestors().find_map(|it| self.nodes.get(it));
            return match nearest {
                Some(Node::Unavailable) => Err(io::Error::other(
                    "its submodule lacks the commit of that revision; fetch it there",
                )),
                Some(_) if self.tracked.contains(path) && !self.of_flags.contains(path) => {
                    Err(io::ErrorKind::NotFound.into())
                }
                _ => Ok(None),
            };
        };
        Ok(Some(node))
    }
}

impl Loader for Revision<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(content) = self.disk.stream(path) {
            return Ok(content.to_vec());
        }
        let path = self.canonical(path);
        match self.node(&path)? {
            Some(Node::File(blob)) => blob.read(),
            Some(Node::Link(_)) => Err(io::Error::other("it is a link that leads nowhere")),
            Some(_) => Err(io::Error::other("it is a folder, not a file")),
            None => self.disk.read(&path).inspect(|_| {
                // These say only where to look for jobs.
                let is_mark =
                    [".git", ".gitignore", ".git/HEAD"].iter().any(|it| path.ends_with(it));
                if path.starts_with(&self.top) && !is_mark && !self.of_flags.contains(&path) {
                    self.untracked
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .insert(path.clone());
                }
            }),
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.follow(self.working_folder.clone(), path, &mut 0)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let name = |(name, is_folder): (OsString, bool)| {
            format!("{}{}", name.display(), if is_folder { "/" } else { "" })
        };
        Ok(self.entries(folder)?.into_iter().map(name).collect())
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let folder = self.canonical(folder);
        let entry = |name: &OsString| {
            let path = self.canonical(&folder.join(name));
            let is_folder =
                self.has_folder(&path) || matches!(self.node(&path), Ok(None)) && path.is_dir();
            (name.clone(), is_folder)
        };
        match self.node(&folder)? {
            Some(Node::Folder(names)) => Ok(names.iter().map(entry).collect()),
            // As on disk, a submodule that was never checked out is empty.
            Some(Node::Unavailable) if !folder.join(".git").exists() => Ok(Vec::new()),
            Some(Node::Unavailable) => Err(io::Error::other(
                "this submodule lacks the commit of that revision; fetch it there",
            )),
            Some(_) => Err(io::ErrorKind::NotADirectory.into()),
            None => self.disk.entries(&folder),
        }
    }
}
