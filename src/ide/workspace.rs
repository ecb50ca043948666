//! The editor's buffers, laid over the disk.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::lang::source::{Loader, read_text, stdlib};

pub struct Workspace<'d> {
    disk: &'d (dyn Loader + Sync),
    /// By [`Workspace::key`].
    buffers: HashMap<PathBuf, Arc<str>>,
    /// The folders that the editor has open.
    pub folders: Vec<PathBuf>,
    /// Every file and folder that was asked for, whether or not it exists.
    reads: Mutex<HashSet<PathBuf>>,
}

impl<'d> Workspace<'d> {
    pub fn new(disk: &'d (dyn Loader + Sync)) -> Workspace<'d> {
        Workspace { disk, buffers: HashMap::new(), folders: Vec::new(), reads: Mutex::default() }
    }

    /// The buffers as they are now, with nothing read yet.
    pub fn snapshot(&self) -> Workspace<'d> {
        Workspace {
            buffers: self.buffers.clone(),
            folders: self.folders.clone(),
            ..Workspace::new(self.disk)
        }
    }

    /// The one name of a file, which stays the same when it is first saved.
    pub fn key(&self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            _ if path.starts_with(stdlib::ROOT) => path.to_owned(),
            (Some(folder), Some(name)) => {
                self.disk.canonical(&self.disk.canonical(folder).join(name))
            }
            _ => self.disk.canonical(path),
        }
    }

    pub fn set(&mut self, key: PathBuf, text: Arc<str>) {
        self.buffers.insert(key, text);
    }

    pub fn close(&mut self, key: &Path) {
        self.buffers.remove(key);
    }

    /// The text that offsets count in. It is empty if the file cannot be read.
    pub fn text(&self, path: &Path) -> String {
        stdlib::read(path)
            .map(str::to_owned)
            .or_else(|| read_text(self, path).ok())
            .unwrap_or_default()
    }

    pub fn buffer(&self, path: &Path) -> Option<&str> {
        self.buffers.get(&self.key(path)).map(|text| &**text)
    }

    pub fn open_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.buffers.keys()
    }

    pub fn reads(&self) -> HashSet<PathBuf> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn note_read(&self, path: &Path) -> PathBuf {
        let key = self.key(path);
        self.reads.lock().unwrap_or_else(PoisonError::into_inner).insert(key.clone());
        key
    }
}

impl Loader for Workspace<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.buffers.get(&self.note_read(path)) {
            Some(text) => Ok(text.as_bytes().to_vec()),
            None => self.disk.read(path),
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.disk.canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let key = self.note_read(folder);
        let unsaved = self.buffers.keys().filter(|path| path.parent() == Some(&key));
        let mut names = self.disk.list(folder)?;
        names.extend(unsaved.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())));
        names.sort();
        names.dedup();
        Ok(names)
    }
}
