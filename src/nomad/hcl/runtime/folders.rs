//! Where a relative path starts. Nomad starts from the working folder. jobc tries the folder of the
//! file that holds the call first, so that a job means the same from wherever it is checked.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::Machine;
use crate::lang::source::{Site, normalize, way_between};

pub struct FoundFile {
    pub path: PathBuf,
    /// The same file, from the folder of the call.
    pub from_caller: String,
    pub content: io::Result<Vec<u8>>,
}

fn folder_of(machine: &Machine, call: Site) -> PathBuf {
    let caller = machine.span(call).map(|span| machine.sources.file(span.file));
    caller.as_ref().and_then(|file| file.path.parent()).unwrap_or(Path::new("")).to_owned()
}

/// A path from the folder of the call, and from the working folder if that is another place.
pub fn candidates(machine: &Machine, path: &str, call: Site) -> (PathBuf, Option<PathBuf>) {
    let beside = normalize(&folder_of(machine, call).join(path));
    let working = Some(normalize(Path::new(path)))
        .filter(|working| *working != beside && !machine.is_sealed(machine.span(call)));
    (beside, working)
}

pub fn find_file(machine: &Machine, path: &str, call: Site) -> FoundFile {
    let (loader, (beside, working)) = (machine.settings.loader, candidates(machine, path, call));
    let other = working.and_then(|working| Some((loader.read(&working).ok()?, working)));
    let content = match (loader.read(&beside), other) {
        (Err(error), Some((bytes, working))) if error.kind() == ErrorKind::NotFound => {
            let [from, to] = [folder_of(machine, call), ".".into()].map(|it| loader.canonical(&it));
            let from_caller =
                way_between(&from, &to).join(path).to_string_lossy().replace('\\', "/");
            return FoundFile { path: working, from_caller, content: Ok(bytes) };
        }
        (Ok(own), Some((other, _))) if own != other => {
            warn_of_two_meanings(machine, call);
            Ok(own)
        }
        (content, _) => content,
    };
    FoundFile { path: beside, from_caller: path.to_owned(), content }
}

/// The path is left out of the message, since it may be a Secret.
pub fn warn_of_two_meanings(machine: &Machine, call: Site) {
    let message = "this path finds one thing beside the job, and another in the current folder";
    let problem = Problem::new(Code::Read, message)
        .at(machine.span(call), "jobc reads the one beside the job")
        .help("`nomad job run` would read the other from here; rename one of them");
    machine.complain(problem.warning());
}
