//! Which files are evaluated together, and so must agree on a name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Refusable;
use crate::ide::neighbours::neighbours;
use crate::ide::session::Session;
use crate::lang::source::{is_program, stdlib};

/// A file with all that takes part in its evaluation. Each path is a key of the workspace.
pub struct Build {
    pub root: PathBuf,
    /// The root, its environments' overlays, and all that those import.
    pub files: BTreeSet<PathBuf>,
    /// With all that they import.
    pub policies: BTreeSet<PathBuf>,
    pub var_files: BTreeSet<PathBuf>,
}

impl Build {
    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.policies).chain(&self.var_files)
    }
}

/// One for the session's file, and one for each of its neighbours.
pub fn builds(session: &Session) -> Refusable<Vec<Build>> {
    let (found, key) = (neighbours(session, session.file), |it: &Path| session.workspace.key(it));
    if !found.is_complete {
        return Err("there are too many folders to search for uses of this name".to_owned());
    }
    let mut imports = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
    let mut with_imports = |mut pending: Vec<PathBuf>| {
        let mut reached = BTreeSet::new();
        while let Some(file) = pending.pop().map(|it| key(&it)) {
            if !file.starts_with(stdlib::ROOT) && reached.insert(file.clone()) && is_program(&file)
            {
                pending.extend_from_slice(imports.entry(file).or_insert_with_key(|file| {
                    let found = session.source(file).map(|it| session.imports(&it));
                    found.into_iter().flatten().map(|(_, file)| file).collect()
                }));
            }
        }
        reached
    };
    let build = |root: PathBuf| {
        let shared = session.examined.companions(&root);
        Build {
            files: with_imports([vec![root.clone()], shared.overlays].concat()),
            policies: with_imports(shared.policies),
            var_files: shared.var_files.iter().map(|it| key(it)).collect(),
            root,
        }
    };
    let roots = [key(session.file)].into_iter().chain(found.files).chain(found.in_hcl);
    Ok(roots.map(build).collect())
}
