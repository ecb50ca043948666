//! What an editor keeps from one check to the next, so that a key does not evaluate every job of a
//! project, nor run every rule.
//!
//! Not every editor tells of changes on disk. So a summary is kept with a hash of all that was read for
//! it, and is used only if reading that again gives the same.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::lang::eval::Verdicts;
use crate::lang::source::Loader;
use crate::project::Compiler;
use crate::project::reading::{Contents, Goal};

/// By file and environment.
#[derive(Default)]
pub struct Remembered {
    summaries: Mutex<HashMap<FileInEnvironment, Arc<Entry>>>,
    verdicts: Mutex<HashMap<FileInEnvironment, Verdicts>>,
}

type FileInEnvironment = (PathBuf, Option<String>);

struct Entry {
    contents: Vec<Contents>,
    reads: Vec<(Read, u64)>,
}

/// A call of a loader.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Read {
    File(PathBuf),
    List(PathBuf),
    Entries(PathBuf),
}

/// The hash of what each call gave.
pub type Hashes = HashMap<Read, u64>;

impl std::fmt::Debug for Remembered {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Remembered")
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hash(result: &io::Result<impl Hash>) -> u64 {
    let mut hasher = DefaultHasher::new();
    result.as_ref().map_err(io::Error::kind).hash(&mut hasher);
    hasher.finish()
}

impl Read {
    fn hash_now(&self, loader: &dyn Loader) -> u64 {
        match self {
            Read::File(path) => hash(&loader.read(path)),
            Read::List(folder) => hash(&loader.list(folder)),
            Read::Entries(folder) => hash(&loader.entries(folder)),
        }
    }
}

struct Recorder<'l> {
    loader: &'l (dyn Loader + Sync),
    reads: Mutex<Hashes>,
}

impl Recorder<'_> {
    fn noted<T: Hash>(&self, read: Read, result: io::Result<T>) -> io::Result<T> {
        locked(&self.reads).entry(read).or_insert_with(|| hash(&result));
        result
    }
}

impl Loader for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.noted(Read::File(path.to_owned()), self.loader.read(path))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.loader.canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.noted(Read::List(folder.to_owned()), self.loader.list(folder))
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        self.noted(Read::Entries(folder.to_owned()), self.loader.entries(folder))
    }
}

impl Remembered {
    /// The work has a copy, so that a check which is being cancelled holds up no other.
    pub fn with_verdicts<T>(
        &self,
        file: FileInEnvironment,
        work: impl FnOnce(&mut Verdicts) -> T,
    ) -> T {
        let mut verdicts = locked(&self.verdicts).get(&file).cloned().unwrap_or_default();
        let result = work(&mut verdicts);
        locked(&self.verdicts).insert(file, verdicts);
        result
    }

    /// What some files hold. `now` has what this check has read again so far, since files share libraries.
    pub fn summarize(
        &self,
        compiler: &Compiler<impl Loader + Sync>,
        paths: &[PathBuf],
        now: &mut Hashes,
    ) -> Vec<Contents> {
        let key = |path: &PathBuf| (path.clone(), compiler.chosen.clone());
        let mut is_same = |(read, hash): &(Read, u64)| {
            *hash == *now.entry(read.clone()).or_insert_with(|| read.hash_now(&compiler.loader))
        };
        let known = Vec::from_iter(paths.iter().map(|path| {
            let entry = locked(&self.summaries).get(&key(path)).cloned();
            entry.filter(|entry| entry.reads.iter().all(&mut is_same))
        }));
        let due = paths.iter().zip(&known).filter(|it| it.1.is_none()).map(|it| it.0.clone());
        let due = Vec::from_iter(due);
        let made = evaluate(compiler, &due);
        // A summary that was cut short says nothing of its file.
        if !compiler.cancelled.load(Ordering::Relaxed) {
            locked(&self.summaries).extend(due.iter().map(key).zip(made.iter().cloned()));
        }
        let mut made = made.into_iter();
        let entries = known.into_iter().filter_map(|entry| entry.or_else(|| made.next()));
        entries.flat_map(|entry| entry.contents.clone()).collect()
    }
}

/// A report names the sources of its file. Any other read, such as that of a missing file, counts for all.
fn evaluate(compiler: &Compiler<impl Loader + Sync>, paths: &[PathBuf]) -> Vec<Arc<Entry>> {
    if paths.is_empty() {
        return Vec::new();
    }
    let recorder = Recorder { loader: &compiler.loader, reads: Mutex::default() };
    let reports = compiler.reading(&recorder).reports(paths, Goal::Summarize);
    let reads = locked(&recorder.reads);
    let sources = HashSet::<_>::from_iter(reports.iter().flat_map(|it| &it.files));
    let entries = reports.iter().map(|report| {
        let is_used = |read: &Read| match read {
            Read::File(path) if sources.contains(path) => report.files.contains(path),
            _ => true,
        };
        let used =
            reads.iter().filter(|it| is_used(it.0)).map(|(read, hash)| (read.clone(), *hash));
        Arc::new(Entry { contents: report.contents.clone(), reads: used.collect() })
    });
    entries.collect()
}
