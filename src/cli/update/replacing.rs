//! Files and folders that are to be replaced. They can be read as if they were, and then written,
//! all or none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use jobc::{DiskLoader, Loader, MemoryLoader};

use super::tree::Files;
use crate::drafts::catch_signals;
use crate::failure::Failure;

#[derive(Clone)]
pub enum Content {
    File(String),
    Folder(Files),
    Nothing,
}

pub type Replacement = (PathBuf, Content);

/// The disk as it would be.
pub struct Preview<'d> {
    disk: &'d (dyn Loader + Sync),
    working: PathBuf,
    replaced: Vec<PathBuf>,
    files: MemoryLoader,
}

impl<'d> Preview<'d> {
    pub fn new(disk: &'d (dyn Loader + Sync), replacements: &[Replacement]) -> Preview<'d> {
        let working = disk.canonical(Path::new("."));
        let mut preview =
            Preview { disk, working, replaced: Vec::new(), files: MemoryLoader::new() };
        for (path, content) in replacements {
            let path = preview.absolute(path);
            preview.files = match content {
                Content::File(text) => preview.files.with(&path, &**text),
                Content::Folder(files) => files
                    .iter()
                    .fold(preview.files, |all, (name, bytes)| all.with(path.join(name), &**bytes)),
                Content::Nothing => preview.files,
            };
            preview.replaced.push(path);
        }
        preview
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.files.canonical(&self.working.join(path))
    }

    /// The path in memory, if it is one of the replaced or below one.
    pub fn replaced(&self, path: &Path) -> Option<PathBuf> {
        Some(self.absolute(path)).filter(|path| self.replaced.iter().any(|it| path.starts_with(it)))
    }
}

impl Loader for Preview<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.replaced(path).map_or_else(|| self.disk.read(path), |path| self.files.read(&path))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        // By its absolute path, since `vendor/` may not be on the disk yet.
        self.replaced(path).unwrap_or_else(|| self.disk.canonical(&self.working.join(path)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.replaced(folder).map_or_else(|| self.disk.list(folder), |it| self.files.list(&it))
    }
}

/// Drafts everything in a hidden folder within `folder`, and then only renames.
pub fn write(folder: &Path, replacements: &[Replacement]) -> Result<(), Failure> {
    let is_interrupted = catch_signals();
    let failed = |path: &Path, error| {
        Failure::Io(format!("cannot write {path:?}: {error}; nothing was changed"))
    };
    let folder = DiskLoader.canonical(folder);
    let drafts = tempfile::Builder::new().prefix(".jobc-update-").tempdir_in(&folder);
    let drafts = drafts.map_err(|error| failed(&folder, error))?;
    let mut moves = Vec::new();
    for (number, (path, content)) in replacements.iter().enumerate() {
        let [old, new] = ["old", "new"].map(|age| drafts.path().join(format!("{age}-{number}")));
        draft(&new, content).map_err(|error| failed(path, error))?;
        moves.extend(path.symlink_metadata().is_ok().then(|| (path, path.clone(), old)));
        moves.extend(new.exists().then(|| (path, new, path.clone())));
    }
    if is_interrupted.load(Ordering::Relaxed) {
        return Err(Failure::Interrupted("interrupted; nothing was changed".to_owned()));
    }
    let mut made = Vec::new();
    for (done, (path, from, to)) in moves.iter().enumerate() {
        made.extend(to.parent().filter(|parent| fs::create_dir(parent).is_ok()));
        let Err(error) = fs::rename(from, to) else { continue };
        if moves[..done].iter().rev().try_for_each(|(_, from, to)| fs::rename(to, from)).is_err() {
            let kept = drafts.keep();
            return Err(Failure::Io(format!(
                "cannot write {path:?}: {error}; the old files are in {kept:?}"
            )));
        }
        made.iter().for_each(|folder| _ = fs::remove_dir(folder));
        return Err(failed(path, error));
    }
    Ok(())
}

fn draft(path: &Path, content: &Content) -> io::Result<()> {
    match content {
        Content::File(text) => fs::write(path, text),
        Content::Folder(files) => files.iter().try_for_each(|(name, bytes)| {
            let file = path.join(name);
            fs::create_dir_all(file.parent().unwrap_or(path))?;
            // This fails for two names that the disk takes as one.
            File::create_new(file)?.write_all(bytes)
        }),
        Content::Nothing => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_moved_is_put_back_if_a_later_move_fails() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("a"), "old").unwrap();
        fs::write(path("file"), "").unwrap();
        let new = ["a", "made/b", "file/c"].map(|it| (path(it), Content::File("new".into())));
        assert!(write(folder.path(), &new).is_err());
        assert_eq!(fs::read_to_string(path("a")).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
