//! The one door to the file system.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

pub(super) const LARGEST_FILE: usize = 256 << 20;

/// Supplies every file that jobc reads: the program, its imports, policies, inputs and `jobc.toml`.
pub trait Loader {
    /// The content of a file. A file that does not exist is [`io::ErrorKind::NotFound`].
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The one name of a file or folder that several paths may lead to.
    ///
    /// A file is evaluated once for each such name, and `jobc.toml` is looked for above it.
    fn canonical(&self, path: &Path) -> PathBuf {
        normalize(path)
    }

    /// The names in a folder, in any order, with `/` after those of folders.
    ///
    /// Only functions that search a folder, such as `fileset`, ask for this.
    /// By default it is [`io::ErrorKind::Unsupported`].
    fn list(&self, _folder: &Path) -> io::Result<Vec<String>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Each name in a folder, and whether it is a folder's, for finding jobs. By default these are
    /// the names of [`Loader::list`]; on a disk, broken links count too, so that they are reported.
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let entry = |name: String| (name.trim_end_matches('/').into(), name.ends_with('/'));
        Ok(self.list(folder)?.into_iter().map(entry).collect())
    }
}

macro_rules! load_through {
    ($($pointer:ty),*) => {$(
        impl<L: Loader + ?Sized> Loader for $pointer {
            fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
                (**self).read(path)
            }

            fn canonical(&self, path: &Path) -> PathBuf {
                (**self).canonical(path)
            }

            fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
                (**self).list(folder)
            }

            fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
                (**self).entries(folder)
            }
        }
    )*};
}

load_through!(&L, Box<L>, std::sync::Arc<L>);

/// Reads regular files from disk.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskLoader;

impl Loader for DiskLoader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::Error::other("it is a folder, not a file"));
        }
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > LARGEST_FILE as u64 {
            return Err(io::Error::other(too_large()));
        }
        fs::read(path)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        fs::canonicalize(Path::new(".").join(path)).unwrap_or_else(|_| normalize(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(Path::new(".").join(folder))? {
            let entry = entry?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            if path.is_dir() {
                names.push(name + "/");
            } else if path.is_file() {
                names.push(name);
            }
        }
        Ok(names)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let entry =
            |it: io::Result<fs::DirEntry>| it.map(|it| (it.file_name(), it.path().is_dir()));
        fs::read_dir(Path::new(".").join(folder))?.map(entry).collect()
    }
}

/// Serves files from memory, and nothing else.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: HashMap<PathBuf, Vec<u8>>,
}

impl MemoryLoader {
    /// A loader with no files.
    pub fn new() -> MemoryLoader {
        MemoryLoader::default()
    }

    /// Adds a file, or replaces it.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> MemoryLoader {
        self.files.insert(normalize(path.as_ref()), content.into());
        self
    }
}

impl Loader for MemoryLoader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(&normalize(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let folder = normalize(folder);
        let name = |path: &PathBuf| {
            let mut parts = path.strip_prefix(&folder).ok()?.components();
            let Component::Normal(name) = parts.next()? else { return None };
            Some(format!("{}{}", name.display(), parts.next().map_or("", |_| "/")))
        };
        Ok(Vec::from_iter(self.files.keys().filter_map(name).collect::<BTreeSet<_>>()))
    }
}

pub(super) fn too_large() -> String {
    format!("it is larger than {} MiB", LARGEST_FILE >> 20)
}

/// The relative path from one folder to another.
pub fn way_between(from: &Path, to: &Path) -> PathBuf {
    let [from, to] = [from, to].map(|folder| {
        normalize(&std::path::absolute(Path::new(".").join(folder)).unwrap_or_default())
    });
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(first, second)| first == second)
        .count();
    from.components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(to.components().skip(shared))
        .collect()
}

/// Removes `.` and `name/..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}
