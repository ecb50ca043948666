//! The files that a command reads: on disk, on standard input or in a pipe.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use jobc::{DiskLoader, FolderLoader, Loader};

use crate::failure::Failure;
use crate::streams;

/// The disk, and the streams that the command line names.
pub struct CommandLoader {
    /// By the name that [`named`] gives.
    streams: HashMap<PathBuf, Vec<u8>>,
    root: Option<FolderLoader>,
}

impl CommandLoader {
    /// Reads the streams among the arguments. No other path opens one, so an import cannot hang.
    pub fn new(
        arguments: &[impl AsRef<Path>],
        root: Option<&Path>,
    ) -> Result<CommandLoader, Failure> {
        let confine = |folder: &Path| {
            FolderLoader::new(folder)
                .map_err(|error| Failure::Usage(format!("{folder:?} cannot be the root: {error}")))
        };
        let mut loader =
            CommandLoader { streams: HashMap::new(), root: root.map(confine).transpose()? };
        let is_inside = |path: &Path| {
            root.is_none_or(|root| {
                DiskLoader.canonical(path).starts_with(DiskLoader.canonical(root))
            })
        };
        for path in arguments.iter().map(AsRef::as_ref) {
            let is_stream =
                streams::name(path).is_some() || streams::is_pipe(path) && is_inside(path);
            if is_stream && loader.stream(&named(path)).is_none() {
                let content = streams::read(path).map_err(|error| {
                    Failure::Io(format!("cannot read {:?}: {error}", named(path)))
                })?;
                loader.streams.insert(named(path), content);
            }
        }
        Ok(loader)
    }

    /// What the file held, if it is a stream.
    pub fn stream(&self, file: &Path) -> Option<&[u8]> {
        self.streams.get(file).map(Vec::as_slice)
    }

    fn disk(&self) -> &dyn Loader {
        self.root.as_ref().map_or(&DiskLoader, |root| root)
    }
}

impl Loader for CommandLoader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.stream(path).map_or_else(|| self.disk().read(path), |content| Ok(content.to_vec()))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.disk().canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.disk().list(folder)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<(std::ffi::OsString, bool)>> {
        self.disk().entries(folder)
    }
}

/// The file that an argument stands for.
pub fn named(argument: &Path) -> PathBuf {
    streams::name(argument).unwrap_or_else(|| argument.to_owned())
}

pub fn has_extension(file: &Path, wanted: &str) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_program(file: &Path) -> bool {
    has_extension(file, "jl")
}

/// The same for two paths that would be one file. The disks of macOS and Windows ignore case.
pub fn identity(file: &Path) -> PathBuf {
    let ignores_case = cfg!(any(target_os = "macos", windows));
    if ignores_case { file.to_string_lossy().to_lowercase().into() } else { file.to_owned() }
}
