//! The other `.jl` files that may use a file.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::hcl::is_hcl;
use super::session::Session;
use crate::lang::source::{Loader, Site, is_program, stdlib};

const MOST_FOLDERS: usize = 20_000;

pub struct Neighbours {
    /// By key, and without the file itself.
    pub files: BTreeSet<PathBuf>,
    /// The same for files in HCL, which import nothing but may share a vars file or an overlay.
    pub in_hcl: BTreeSet<PathBuf>,
    /// False if there were too many folders to look in.
    pub is_complete: bool,
}

/// The open `.jl` files, and those below the editor's folders and the project's. With no `jobc.toml`,
/// the file's own folder stands for the project. Hidden folders are passed over.
pub fn neighbours(session: &Session, path: &Path) -> Neighbours {
    let workspace = session.workspace;
    let mut pending = workspace.folders.clone();
    pending.extend(session.examined.project.or(path.parent()).map(Path::to_owned));
    let mut files: BTreeSet<PathBuf> = workspace.open_files().cloned().collect();
    let mut seen = HashSet::new();
    while seen.len() < MOST_FOLDERS
        && session.machine.spend(100, Site::NONE).is_ok()
        && let Some(folder) = pending.pop()
    {
        let is_new = seen.insert(workspace.key(&folder));
        let names = is_new.then(|| workspace.list(&folder).ok()).flatten().unwrap_or_default();
        for name in names.iter().filter(|name| !name.starts_with('.')) {
            if name.ends_with('/') {
                pending.push(folder.join(name));
            } else if is_program(Path::new(name)) || is_hcl(Path::new(name)) {
                files.insert(workspace.key(&folder.join(name)));
            }
        }
    }
    files.remove(&workspace.key(path));
    let in_hcl = files.iter().filter(|file| is_hcl(file)).cloned().collect();
    files.retain(|file| is_program(file) && !file.starts_with(stdlib::ROOT));
    Neighbours { files, in_hcl, is_complete: pending.is_empty() }
}
