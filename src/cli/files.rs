//! The files that a command reads: on disk or on standard input.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jobc::{DiskLoader, FolderLoader, Loader};

use crate::failure::Failure;

const STANDARD_INPUT: &str = "<stdin>";

/// The disk, and standard input as a file in the current folder.
pub struct CommandLoader {
    standard_input: Vec<u8>,
    root: Option<FolderLoader>,
}

impl CommandLoader {
    /// Reads standard input, if it is among the paths.
    pub fn new(paths: &[impl AsRef<Path>], root: Option<&Path>) -> Result<CommandLoader, Failure> {
        let confine = |folder: &Path| {
            FolderLoader::new(folder)
                .map_err(|error| Failure::Usage(format!("{folder:?} cannot be the root: {error}")))
        };
        let root = root.map(confine).transpose()?;
        let mut standard_input = Vec::new();
        if paths.iter().any(|path| is_standard_input(&named(path.as_ref()))) {
            // Far past the size at which the library refuses a file.
            let read = io::stdin().take(1 << 29).read_to_end(&mut standard_input);
            read.map_err(|error| Failure::Io(format!("cannot read standard input: {error}")))?;
        }
        Ok(CommandLoader { standard_input, root })
    }

    fn disk(&self) -> &dyn Loader {
        self.root.as_ref().map_or(&DiskLoader, |root| root)
    }
}

impl Loader for CommandLoader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if is_standard_input(path) {
            Ok(self.standard_input.clone())
        } else {
            self.disk().read(path)
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.disk().canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.disk().list(folder)
    }
}

pub fn is_standard_input(file: &Path) -> bool {
    file == Path::new(STANDARD_INPUT)
}

/// The file that an argument stands for.
pub fn named(argument: &Path) -> PathBuf {
    if argument == Path::new("-") { STANDARD_INPUT.into() } else { argument.to_owned() }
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
