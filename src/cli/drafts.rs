//! Writes files whole or not at all: each is drafted beside its place, and then renamed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::signal;
use tempfile::TempPath;

use crate::failure::Failure;

/// What becomes of whatever is at a path already. A file that is written over keeps its owner and permissions.
#[derive(PartialEq, Eq)]
pub enum Existing {
    /// It stays, and writing fails.
    Kept,
    /// As `Kept`. The new file gets these permissions, so that a copy is as private as its original.
    KeptElseWith(fs::Permissions),
    /// It goes. A link is replaced, not followed.
    Replaced,
    /// It gets the new text, provided that it still holds these bytes. A link is followed.
    Edited(Vec<u8>),
}

/// Every file is written in full before any takes its place.
///
/// Ctrl-C removes the drafts, or else waits until all are in place. It is caught from here on, so
/// writing must be a command's last work.
pub fn write_all(
    files: impl IntoIterator<Item = (PathBuf, impl AsRef<[u8]>, Existing)>,
) -> Result<(), Failure> {
    let is_interrupted = catch_signals();
    let heed_signals = |state: &str| match is_interrupted.load(Ordering::Relaxed) {
        true => Err(Failure::Interrupted(format!("interrupted; {state}"))),
        false => Ok(()),
    };
    let failed = |path: &Path, error| format!("cannot write {path:?}: {error}");
    let mut drafts = Vec::new();
    for (path, text, existing) in files {
        let draft = draft(&path, text.as_ref(), &existing)
            .map_err(|error| Failure::Io(failed(&path, error)))?;
        drafts.push((draft, path, existing));
        heed_signals("no file was written")?;
    }

    let (mut created, mut failures) = (Vec::new(), Vec::new());
    for ((draft, target), path, existing) in drafts {
        match place(draft, &target, &existing) {
            Ok(()) => created.extend(
                matches!(existing, Existing::Kept | Existing::KeptElseWith(_)).then_some(target),
            ),
            Err(error) => failures.push(failed(&path, error)),
        }
    }
    if failures.is_empty() {
        return heed_signals("every file was written");
    }
    // A second try would refuse to overwrite these.
    created.iter().for_each(|file| _ = fs::remove_file(file));
    Err(Failure::Io(failures.join("\nerror: ")))
}

/// The flag is set by Ctrl-C, `kill` or a closed terminal, which no longer end the process.
pub fn catch_signals() -> Arc<AtomicBool> {
    let is_caught = Arc::new(AtomicBool::new(false));
    for signal in [
        signal::SIGINT,
        signal::SIGTERM,
        #[cfg(unix)]
        signal::SIGHUP,
    ] {
        // Without a handler, the signal still ends the process.
        _ = signal_hook::flag::register(signal, is_caught.clone());
    }
    is_caught
}

fn place(draft: TempPath, target: &Path, existing: &Existing) -> io::Result<()> {
    match existing {
        Existing::Kept | Existing::KeptElseWith(_) => Ok(draft.persist_noclobber(target)?),
        Existing::Edited(read) if fs::read(target)? != *read => {
            Err(io::Error::other("it changed after jobc read it, and is left as it is"))
        }
        Existing::Replaced | Existing::Edited(_) => Ok(draft.persist(target)?),
    }
}

/// The draft, and the path that it is to take.
fn draft(path: &Path, text: &[u8], existing: &Existing) -> io::Result<(TempPath, PathBuf)> {
    let is_edit = matches!(existing, Existing::Edited(_));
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
    if let Existing::KeptElseWith(permissions) = existing {
        draft.as_file().set_permissions(permissions.clone())?;
    }
    draft.as_file_mut().write_all(text)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The names in a folder, each with its text.
    fn contents(folder: &Path) -> Vec<String> {
        let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
        let text = |file: fs::DirEntry| {
            format!("{} {}", file.file_name().display(), fs::read_to_string(file.path()).unwrap())
        };
        let mut contents = Vec::from_iter(files.map(text));
        contents.sort();
        contents
    }

    #[test]
    fn a_file_that_was_saved_meanwhile_stays() {
        let folder = tempfile::tempdir().unwrap();
        let files = [("a", "saved"), ("b", "read")].map(|(name, text)| {
            fs::write(folder.path().join(name), text).unwrap();
            (folder.path().join(name), "new".to_owned(), Existing::Edited(b"read".into()))
        });
        assert!(matches!(write_all(files), Err(Failure::Io(it)) if it.contains("changed after")));
        assert_eq!(contents(folder.path()), ["a saved", "b new"]);
    }

    #[test]
    fn new_files_are_taken_back_if_one_has_no_room() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("b"), "mine").unwrap();
        let files = ["a", "b", "c"].map(|it| (folder.path().join(it), "new", Existing::Kept));
        assert!(write_all(files).is_err());
        assert_eq!(contents(folder.path()), ["b mine"]);
    }
}
