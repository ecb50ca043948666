//! The calls to `git`. It only fetches objects into an empty bare repository. Nothing is checked out,
//! so no hook, filter or conversion of line ends runs.

use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jobc::GitSource;
use tempfile::TempDir;

use super::tree::{self, Entry, Files};

const SETTINGS: [&str; 6] = [
    "core.hooksPath=/dev/null",
    // These transports run a command, or wait on a descriptor, that the URL names.
    "protocol.ext.allow=never",
    "protocol.fd.allow=never",
    "fetch.recurseSubmodules=false",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// Git sets these for its hooks. They would lead it to the user's own repository.
const OF_ANOTHER_REPOSITORY: [&str; 9] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

pub struct Repository<'s> {
    source: &'s GitSource,
    /// Where a relative path in `git = …` starts.
    start: PathBuf,
    scratch: TempDir,
}

/// The commit that a source's ref names, and the files of its folder there.
pub fn fetch(source: &GitSource, start: &Path) -> Result<(String, Files), String> {
    let scratch = TempDir::new().map_err(|error| format!("no temporary folder: {error}"))?;
    let repository = Repository { source, start: Path::new(".").join(start), scratch };
    repository.git(&["init", "--quiet", "--bare", "--template="], Stdio::null())?;
    let commit = repository.commit()?;
    let entries = repository.entries(&commit)?;
    Ok((commit, tree::files(&entries, |ids| repository.blobs(ids))?))
}

impl Repository<'_> {
    fn git(&self, arguments: &[&str], input: Stdio) -> Result<Vec<u8>, String> {
        let mut command = Command::new("git");
        OF_ANOTHER_REPOSITORY.iter().for_each(|name| _ = command.env_remove(name));
        command.env("GIT_DIR", self.scratch.path()).env("LC_ALL", "C").current_dir(&self.start);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        let output = command.stdin(input).output().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "`git` is not installed, or not on the PATH".to_owned(),
            _ => format!("cannot run `git`: {error}"),
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = self.without_credentials(&String::from_utf8_lossy(&output.stderr));
        let lines = said.lines().filter(|line| !line.is_empty());
        Err(lines.fold("git failed".to_owned(), |all, line| format!("{all}\n  git: {line}")))
    }

    /// Git may repeat the URL, or a part of it, in any of its messages.
    fn without_credentials(&self, text: &str) -> String {
        let (url, public) = (&self.source.git, self.source.without_credentials().git);
        let words = |url| str::split(url, [':', '/', '@', '?', '&', '=']);
        let mut secrets =
            Vec::from_iter(words(url).filter(|it| words(&public).all(|own| own != *it)));
        secrets.retain(|secret| !secret.is_empty());
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets.into_iter().fold(text.replace(url, &public), |text, secret| {
            let decoded = percent_encoding::percent_decode_str(secret).decode_utf8_lossy();
            text.replace(secret, "***").replace(&*decoded, "***")
        })
    }

    fn commit(&self) -> Result<String, String> {
        let GitSource { git: url, reference, .. } = self.source;
        let fetch = |options: &[&str], references: &[&str]| {
            let command = [&["fetch", "--quiet", "--no-tags"], options, &["--", url], references];
            self.git(&command.concat(), Stdio::null())
        };
        let name = match fetch(&["--depth=1"], &[reference]) {
            Ok(_) => "FETCH_HEAD",
            // No server takes a short commit ID, and not every one takes a full one.
            Err(_)
                if reference.len() >= 7 && reference.bytes().all(|it| it.is_ascii_hexdigit()) =>
            {
                fetch(&[], &["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"])?;
                reference
            }
            // A plain web server can give only the whole history.
            Err(said) if said.contains("shallow") => {
                fetch(&[], &[reference]).map(|_| "FETCH_HEAD")?
            }
            Err(said) => return Err(said),
        };
        let id = self.git(&["rev-parse", "--verify", &format!("{name}^{{commit}}")], Stdio::null());
        let id = id.map_err(|_| format!("{reference:?} is not a commit there"))?;
        Ok(String::from_utf8_lossy(&id).trim().to_owned())
    }

    fn entries(&self, commit: &str) -> Result<Vec<Entry>, String> {
        let folder = &self.source.folder;
        let tree = format!("{commit}:{folder}");
        let listing = self.git(&["ls-tree", "-r", "-z", "--long", &tree], Stdio::null());
        let listing =
            listing.map_err(|_| format!("there is no folder {folder:?} in that commit"))?;
        let entry = |line: &[u8]| {
            let (facts, path) = str::from_utf8(line).ok()?.split_once('\t')?;
            let [mode, _, id, size] = Vec::from_iter(facts.split_whitespace())[..] else {
                return None;
            };
            let [path, mode, id] = [path, mode, id].map(str::to_owned);
            Some(Entry { path, mode, id, size: size.parse().unwrap_or(0) })
        };
        let lines = listing.split(|byte| *byte == 0).filter(|line| !line.is_empty());
        let entries = lines.map(entry).collect::<Option<_>>();
        entries.ok_or_else(|| "the name of a file is not UTF-8".to_owned())
    }

    /// The bytes of each entry, exactly as they were committed.
    fn blobs(&self, entries: &[&Entry]) -> Result<Vec<Vec<u8>>, String> {
        // With a pipe, git and jobc could each wait for the other to read.
        let questions = || -> io::Result<fs::File> {
            let mut file = tempfile::tempfile()?;
            file.write_all(
                String::from_iter(entries.iter().flat_map(|it| [&it.id, "\n"])).as_bytes(),
            )?;
            file.rewind().map(|()| file)
        };
        let questions = questions().map_err(|error| format!("no temporary file: {error}"))?;
        let answers = self.git(&["cat-file", "--batch"], questions.into())?;
        // Each answer is a line of facts, the content, and a line break.
        let mut rest = &answers[..];
        let mut next = |entry: &&Entry| {
            let start = rest.iter().position(|byte| *byte == b'\n')? + 1;
            let content = rest.get(start..start + entry.size)?;
            rest = rest.get(start + entry.size + 1..)?;
            Some(content.to_vec())
        };
        entries.iter().map(&mut next).collect::<Option<_>>().ok_or_else(|| "git lost a file".into())
    }
}
