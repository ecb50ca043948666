//! The loader behind `import`, which shows the disk as it will be once a job's files have moved.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::lang::source::{Loader, MemoryLoader, normalize};

/// One spelling for each path, by its text alone: the new folder may not exist yet.
pub fn absolute(path: &Path) -> PathBuf {
    normalize(&std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()))
}

pub struct Moved<'l, L> {
    loader: &'l L,
    /// By their [`absolute`] paths.
    new: MemoryLoader,
    gone: BTreeSet<PathBuf>,
    /// The new folder as it is spelled, and where it will be. Until it exists, no `..` leads out of it.
    folder: [PathBuf; 2],
}

impl<'l, L: Loader> Moved<'l, L> {
    /// `moves` has each file's old path by its new one.
    pub fn new(
        loader: &'l L,
        program: &Path,
        text: &str,
        moves: &BTreeMap<PathBuf, PathBuf>,
    ) -> Self {
        let copies =
            moves.iter().filter_map(|(new, old)| Some((absolute(new), loader.read(old).ok()?)));
        let new = copies.fold(MemoryLoader::new(), |files, (path, bytes)| files.with(path, bytes));
        let gone = moves.values().map(|old| absolute(old)).collect();
        let spelled = program.parent().unwrap_or(Path::new(""));
        let existing = spelled.ancestors().find(|it| loader.list(it).is_ok()).unwrap_or(spelled);
        let real =
            loader.canonical(existing).join(spelled.strip_prefix(existing).unwrap_or(spelled));
        Moved {
            loader,
            new: new.with(absolute(program), text),
            gone,
            folder: [spelled.to_owned(), real],
        }
    }
}

impl<L: Loader> Loader for Moved<'_, L> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let full = absolute(path);
        self.new.read(&full).or_else(|missing| match self.gone.contains(&full) {
            true => Err(missing),
            false => {
                self.loader.read(path).or_else(|error| match path.strip_prefix(&self.folder[0]) {
                    Ok(rest) => self.loader.read(&normalize(&self.folder[1].join(rest))),
                    Err(_) => Err(error),
                })
            }
        })
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.loader.canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let new = self.new.list(&absolute(folder))?;
        let old = self
            .loader
            .list(folder)
            .or_else(|error| if new.is_empty() { Err(error) } else { Ok(Vec::new()) })?;
        let stays = |name: &String| !self.gone.contains(&absolute(&folder.join(name)));
        Ok(Vec::from_iter(BTreeSet::from_iter(old.into_iter().filter(stays).chain(new))))
    }
}
