//! Standard input and output, folders to check, and files to write.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use jobc::{DiskLoader, FolderLoader, Job, Loader};

use crate::arguments::Root;
use crate::drafts::{self, Existing};
use crate::report::Failure;
use crate::terminal::{plain, plain_json};

const STANDARD_INPUT: &str = "<stdin>";

/// The disk, and standard input as a file in the current folder.
pub struct CommandLoader {
    standard_input: Vec<u8>,
    root: Option<FolderLoader>,
}

impl CommandLoader {
    pub fn for_files(files: &[PathBuf], root: &Root) -> Result<CommandLoader, Failure> {
        let confine = |folder: &PathBuf| {
            FolderLoader::new(folder)
                .map_err(|error| Failure::Usage(format!("{folder:?} cannot be the root: {error}")))
        };
        let root = root.folder.as_ref().map(confine).transpose()?;
        let mut standard_input = Vec::new();
        if files.iter().any(|file| file == Path::new(STANDARD_INPUT)) {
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
        if path == Path::new(STANDARD_INPUT) {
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

pub fn named(argument: &Path) -> PathBuf {
    if argument == Path::new("-") { STANDARD_INPUT.into() } else { argument.to_owned() }
}

pub fn is_program(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jl"))
}

/// Each file as it is, and for each folder the wanted files below it, in order of name.
/// Hidden files, and those that `.gitignore` names, are passed over.
pub fn expand(
    paths: &[PathBuf],
    what: &str,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(named(path));
            continue;
        }
        let found = below(path, &is_wanted)?;
        if found.is_empty() {
            return Err(Failure::Usage(format!("there is no {what} in {path:?}")));
        }
        files.extend(found);
    }
    Ok(files)
}

/// The wanted files of one folder, as [`expand`] finds them. There may be none.
pub fn below(path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    // Only what the project itself ignores, so that every machine checks the same files.
    let mut walk = WalkBuilder::new(path);
    walk.ignore(false).git_global(false).git_exclude(false).require_git(false);
    for entry in walk.sort_by_file_name(Ord::cmp).build() {
        let file = entry
            .map_err(|error| Failure::Io(format!("cannot read {path:?}: {error}")))?
            .into_path();
        if !file.is_dir() && is_wanted(&file) {
            files.push(file.strip_prefix(".").unwrap_or(&file).to_owned());
        }
    }
    Ok(files)
}

/// Text for people, and a line break.
pub fn print(text: impl AsRef<str>) -> Result<(), Failure> {
    write_out(&(plain(text.as_ref()) + "\n"))
}

pub fn print_json(json: impl AsRef<str>) -> Result<(), Failure> {
    write_out(&plain_json(json.as_ref())).and_then(|()| write_out("\n"))
}

/// A program's text, which only a terminal does not get exactly.
pub fn print_program(text: &str) -> Result<(), Failure> {
    if io::stdout().is_terminal() { write_out(&plain(text)) } else { write_out(text) }
}

pub fn write_out(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    written(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// A closed pipe is no error: the reader has all that it wants.
pub fn written(outcome: io::Result<()>) -> Result<(), Failure> {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Io(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes each job to `NAME.json`, directly in the folder.
pub fn write_jobs(folder: &Path, jobs: &[Job]) -> Result<(), Failure> {
    let (mut paths, mut names) = (Vec::new(), HashMap::new());
    for Job { name, .. } in jobs {
        let file = format!("{name}.json");
        let is_one_name =
            !name.contains(['\\', '\0']) && Path::new(&file).file_name() == Some(file.as_ref());
        let twin = names.insert(name.to_lowercase(), name);
        let fault = match twin.filter(|_| cfg!(any(target_os = "macos", windows))) {
            _ if !is_one_name => "cannot name a file".to_owned(),
            Some(other) => format!("would share a file with {other:?} on a disk that ignores case"),
            None => {
                paths.push(folder.join(file));
                continue;
            }
        };
        let advice = "give it another key, and set its `id` and `name`";
        return Err(Failure::Io(format!("the job {name:?} {fault}; {advice}")));
    }
    let texts = jobs.iter().map(|job| format!("{}\n", plain_json(job.json.as_str())));
    drafts::write_all(paths.into_iter().zip(texts), Existing::Replaced)
}
