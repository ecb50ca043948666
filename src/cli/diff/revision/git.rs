//! Reads objects from a repository with `git`. No call changes it, runs a filter or fetches.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

/// One more than the library takes, so that it refuses a blob as it does a large file.
const MOST_BYTES: u64 = (256 << 20) + 1;

pub struct Repository {
    /// The top of its working tree.
    pub folder: PathBuf,
    /// `git cat-file --batch`, which gives one object for each line that it gets.
    reader: Mutex<Option<Child>>,
}

/// A line of `git ls-tree`.
pub struct Entry {
    pub mode: String,
    pub id: String,
    pub path: PathBuf,
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // Git sets these for its hooks. They would not suit another folder, or a submodule.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    command.env("GIT_NO_LAZY_FETCH", "1").env("LC_ALL", "C").current_dir(folder);
    command
}

/// What git prints, or else its complaint.
fn output(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let output = git(folder).args(arguments).output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => "`git` is not installed, or not on the PATH".to_owned(),
        _ => format!("cannot run `git`: {error}"),
    })?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(format!("git: {}", String::from_utf8_lossy(&output.stderr).trim())),
    }
}

fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

impl Repository {
    pub fn at(folder: PathBuf) -> Repository {
        Repository { folder, reader: Mutex::default() }
    }

    /// The repository that holds a folder.
    pub fn around(folder: &Path) -> Result<Repository, String> {
        match output(folder, &["rev-parse", "--show-toplevel"]) {
            Ok(top) => Ok(Repository::at(path_of(top.strip_suffix(b"\n").unwrap_or(&top)))),
            Err(said) if said.contains("not a git repository") => {
                Err(format!("`--rev` needs a git repository, and {folder:?} is in none"))
            }
            Err(said) => Err(said),
        }
    }

    /// The ID of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<String, String> {
        if revision.is_empty() || revision.starts_with('-') {
            return Err(format!(
                "{revision:?} is not a revision; give a branch, a tag or a commit, as in `--rev main`"
            ));
        }
        let word = |arguments: &[&str]| {
            let output = output(&self.folder, &[&["rev-parse"], arguments].concat()).ok()?;
            Some(String::from_utf8_lossy(&output).trim().to_owned())
        };
        // In two steps, since a suffix would be a part of the text in `:/text`.
        let object = word(&["--verify", "--quiet", revision]).filter(|it| !it.starts_with('^'));
        let commit =
            object.and_then(|id| word(&["--verify", "--quiet", &format!("{id}^{{commit}}")]));
        commit.ok_or_else(|| match word(&["--is-shallow-repository"]).as_deref() {
            Some("true") => format!(
                "this shallow clone has no commit {revision:?}; fetch that first, or clone with the whole history"
            ),
            _ => format!("the repository {:?} has no commit {revision:?}", self.folder),
        })
    }

    /// Each file, link and submodule of a commit.
    pub fn entries(&self, commit: &str) -> Result<Vec<Entry>, String> {
        let listing = output(&self.folder, &["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let entry = |line: &[u8]| {
            let (facts, path) = line.split_at(line.iter().position(|byte| *byte == b'\t')?);
            let [mode, _, id] = Vec::from_iter(str::from_utf8(facts).ok()?.split(' '))[..] else {
                return None;
            };
            Some(Entry {
                mode: mode.to_owned(),
                id: id.to_owned(),
                path: self.folder.join(path_of(&path[1..])),
            })
        };
        Ok(listing.split(|byte| *byte == 0).filter_map(entry).collect())
    }

    /// The files that git tracks now.
    pub fn tracked(&self) -> Result<Vec<PathBuf>, String> {
        let listing = output(&self.folder, &["ls-files", "-z"])?;
        let names = listing.split(|byte| *byte == 0).filter(|name| !name.is_empty());
        Ok(names.map(|name| self.folder.join(path_of(name))).collect())
    }

    pub fn blob(&self, id: &str) -> io::Result<Vec<u8>> {
        let mut slot = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let mut reader = match slot.take() {
            Some(reader) => reader,
            None => git(&self.folder)
                .args(["cat-file", "--batch"])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()?,
        };
        let content = ask(&mut reader, id);
        match content {
            Some(_) => *slot = Some(reader),
            None => _ = reader.wait(),
        }
        content.ok_or_else(|| {
            io::Error::other("git lacks its content at that revision, as a partial clone may")
        })
    }
}

/// The answer is a line that ends in the size, the content, and a line break.
fn ask(reader: &mut Child, id: &str) -> Option<Vec<u8>> {
    reader.stdin.as_mut()?.write_all(format!("{id}\n").as_bytes()).ok()?;
    let (mut answer, mut facts) = (BufReader::new(reader.stdout.as_mut()?), String::new());
    answer.read_line(&mut facts).ok()?;
    let size: u64 = facts.trim_end().rsplit(' ').next()?.parse().ok()?;
    let mut content = Vec::new();
    let kept = answer.by_ref().take(size.min(MOST_BYTES)).read_to_end(&mut content).ok()? as u64;
    let rest = io::copy(&mut answer.take(size + 1 - kept), &mut io::sink()).ok()?;
    (kept + rest == size + 1).then_some(content)
}

impl Drop for Repository {
    /// Waiting closes the reader's input, which ends it.
    fn drop(&mut self) {
        if let Ok(Some(reader)) = self.reader.get_mut() {
            _ = reader.wait();
        }
    }
}
