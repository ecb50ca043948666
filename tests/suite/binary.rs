//! Runs the command: as it is, from a line of a transcript, or in a temporary folder.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const JOBC: &str = env!("CARGO_BIN_EXE_jobc");

/// A path within the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// With none of the developer's own cluster, tokens or inputs.
pub fn jobc() -> Command {
    let mut command = Command::new(JOBC);
    command.env_clear().env("TERM", "xterm-256color");
    command
}

/// Runs `[NAME=VALUE…] jobc ARGUMENTS`, where an argument may be in single quotes.
pub fn run_line(line: &str, folder: &Path) -> Result<Run, String> {
    let (variables, arguments) = line.split_once("jobc ").ok_or("this does not run jobc")?;
    let variables = variables.split_whitespace().filter_map(|variable| variable.split_once('='));
    let arguments = arguments.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
        0 => part.split_whitespace().collect(),
        _ => vec![part],
    });
    Ok(Run::of(jobc().envs(variables).args(arguments).current_dir(folder)))
}

pub struct Folder(TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Folder {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(name)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &str) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        Run::of(self.jobc().args(arguments.split_whitespace()).stdin(file))
    }

    /// For a run that needs other streams, or arguments with spaces.
    pub fn jobc(&self) -> Command {
        let mut command = jobc();
        command.current_dir(self.path());
        command
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn of(files: &[(&str, &str)]) -> Folder {
        files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code().unwrap(), out, errors }
    }

    /// Both streams, as a terminal would show them.
    pub fn printed(&self) -> String {
        format!("{}{}", self.errors, self.out)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 0, "{}", self.errors);
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub fn is_silent(&self) {
        assert_eq!((self.status, &*self.out, &*self.errors), (0, "", ""));
    }

    #[track_caller]
    pub fn fails(&self, status: i32, words: &str) {
        assert_eq!((self.status, &*self.out), (status, ""), "{}", self.errors);
        assert!(self.errors.contains(words), "{words:?} is not in:\n{}", self.errors);
    }

    /// The `FILE:LINE` of each error in the short format.
    pub fn places(&self) -> Vec<String> {
        let place = |line: &str| line.split(':').take(2).collect::<Vec<_>>().join(":");
        self.errors.lines().map(place).collect()
    }
}
