//! Keeps every read inside one folder.

use std::path::{Path, PathBuf};
use std::{error, fmt, fs, io};

use super::{DiskLoader, Loader};

/// Reads from disk as [`DiskLoader`] does, but nothing outside one folder, wherever `..` or a link leads.
///
/// Relative paths still start from the working folder, and a `jobc.toml` above the root gives
/// only a warning. It does not guard against another process that changes links while it reads.
#[derive(Clone, Debug)]
pub struct FolderLoader {
    root: PathBuf,
}

#[derive(Debug)]
struct Outside {
    /// It is one of the [`PROJECT_MARKS`], in a folder above the root, and it exists.
    is_cut_off: bool,
}

/// The only names whose presence outside the root can be learnt.
const PROJECT_MARKS: [&str; 2] = ["jobc.toml", ".git"];

impl fmt::Display for Outside {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("it is outside the root folder")
    }
}

impl error::Error for Outside {}

/// Whether a [`FolderLoader`] refused the path.
pub fn is_outside(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<Outside>())
}

/// Whether a [`FolderLoader`] refused a `jobc.toml` or a `.git` that is there, above its root.
pub fn is_cut_off(error: &io::Error) -> bool {
    error
        .get_ref()
        .and_then(|cause| cause.downcast_ref::<Outside>())
        .is_some_and(|it| it.is_cut_off)
}

impl FolderLoader {
    /// Fails unless `root` is a folder.
    pub fn new(root: impl AsRef<Path>) -> io::Result<FolderLoader> {
        let root = fs::canonicalize(root)?;
        if root.is_dir() {
            Ok(FolderLoader { root })
        } else {
            Err(io::ErrorKind::NotADirectory.into())
        }
    }

    /// A missing path is judged by the nearest folder above it, so that a refusal does not tell what exists.
    fn inside(&self, path: &Path) -> io::Result<PathBuf> {
        let path = Path::new(".").join(path);
        let real = fs::canonicalize(&path);
        let nearest = match &real {
            Ok(real) => Some(real.clone()),
            Err(_) => path.ancestors().find_map(|folder| fs::canonicalize(folder).ok()),
        };
        match nearest.is_some_and(|nearest| nearest.starts_with(&self.root)) {
            true => real,
            false => {
                let is_above = self.root.ancestors().skip(1).any(|it| Some(it) == path.parent());
                let is_mark = PROJECT_MARKS.iter().any(|mark| path.ends_with(mark));
                Err(io::Error::other(Outside { is_cut_off: is_above && is_mark && real.is_ok() }))
            }
        }
    }
}

impl Loader for FolderLoader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        DiskLoader.read(&self.inside(path)?)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        DiskLoader.canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        DiskLoader.list(&self.inside(folder)?)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<(std::ffi::OsString, bool)>> {
        DiskLoader.entries(&self.inside(folder)?)
    }
}
