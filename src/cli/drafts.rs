//! Writes files whole or not at all: each is drafted beside its place, and then renamed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::Failure;

/// What becomes of whatever is at a path already. A file that is written over keeps its owner and permissions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    /// It stays, and writing fails.
    Kept,
    /// It goes. A link is replaced, not followed.
    Replaced,
    /// It gets the new text. A link is followed.
    Edited,
}

/// Every file is written in full before any takes its place.
pub fn write_all(
    files: impl IntoIterator<Item = (PathBuf, String)>,
    existing: Existing,
) -> Result<(), Failure> {
    let failed = |path: &Path, error| Failure::Io(format!("cannot write {path:?}: {error}"));
    let mut drafts = Vec::new();
    for (path, text) in files {
        drafts.push((draft(&path, &text, existing).map_err(|error| failed(&path, error))?, path));
    }
    drafts.into_iter().try_for_each(|((draft, target), path)| {
        let placed = match existing {
            Existing::Kept => draft.persist_noclobber(target),
            Existing::Replaced | Existing::Edited => draft.persist(target),
        };
        placed.map_err(|failure| failed(&path, failure.error))
    })
}

/// The draft, and the path that it is to take.
fn draft(path: &Path, text: &str, existing: Existing) -> io::Result<(TempPath, PathBuf)> {
    let is_edit = existing == Existing::Edited;
    let target = if is_edit { fs::canonicalize(path)? } else { path.to_owned() };
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // What would stop the renaming, such as a name that is too long, is found before any is done.
    let old = match target.symlink_metadata() {
        Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        old => old.ok(),
    };
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old.filter(fs::Metadata::is_file) {
        take_over(draft.as_file(), &old)?;
    }
    draft.as_file_mut().write_all(text.as_bytes())?;
    // A source file, unlike a built one, cannot be made again after a crash.
    if is_edit {
        draft.as_file().sync_all()?;
    }
    Ok((draft.into_temp_path(), target))
}

fn take_over(draft: &File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone else keeps what they can.
        let _ = fchown(draft, None, Some(old.gid()));
        let _ = fchown(draft, Some(old.uid()), None);
    }
    draft.set_permissions(old.permissions())
}
