//! A loader that notes what was asked of another.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Loader;

/// Reads through another loader, and notes all that a result depends on: for a cache, a watcher or
/// a build system. Lend it to a compiler as `&loader`. Paths are as the compiler spelled them.
#[derive(Debug)]
pub struct RecordingLoader<L> {
    loader: L,
    reads: Mutex<Reads>,
}

/// What a [`RecordingLoader`] was asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reads {
    /// The files that were read.
    pub files: BTreeSet<PathBuf>,
    /// The files that were sought but not read, such as a `jobc.toml` that is not there.
    pub missing: BTreeSet<PathBuf>,
    /// The folders that were listed.
    pub folders: BTreeSet<PathBuf>,
}

impl<L: Loader> RecordingLoader<L> {
    /// A loader that has noted nothing yet.
    pub fn new(loader: L) -> Self {
        RecordingLoader { loader, reads: Mutex::default() }
    }

    /// What has been asked for since the last call of this.
    pub fn take(&self) -> Reads {
        std::mem::take(&mut self.reads())
    }

    fn reads(&self) -> MutexGuard<'_, Reads> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<L: Loader> Loader for RecordingLoader<L> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let content = self.loader.read(path);
        let Reads { files, missing, .. } = &mut *self.reads();
        let list = if content.is_ok() { files } else { missing };
        list.insert(path.to_owned());
        content
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.loader.canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.reads().folders.insert(folder.to_owned());
        self.loader.list(folder)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        self.reads().folders.insert(folder.to_owned());
        self.loader.entries(folder)
    }
}
