//! The standard library as read-only files in the user's cache folder, which any editor can open.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use crate::lang::source::stdlib::{FILES, ROOT, read};

/// Named for its content, so that two builds of jobc do not share a folder.
static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let cache = variable("XDG_CACHE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| Some(variable("HOME")?.join(in_home)))?;
    let mut hasher = DefaultHasher::new();
    FILES.hash(&mut hasher);
    Some(cache.join("jobc").join(format!("stdlib-{:016x}", hasher.finish())))
});

/// The built-in file that this is the copy of, if it is one.
pub fn original(path: &Path) -> Option<PathBuf> {
    let folder = FOLDER.as_ref()?.file_name()?;
    // An editor may have followed a link on the way to the cache folder.
    let root = path.ancestors().find(|ancestor| ancestor.file_name() == Some(folder))?;
    Some(Path::new(ROOT).join(path.strip_prefix(root).ok()?))
}

/// Writes a file's copy, unless it is there and intact.
pub fn copy(name: &Path) -> io::Result<PathBuf> {
    let text = read(&Path::new(ROOT).join(name)).ok_or(io::ErrorKind::NotFound)?;
    let root = FOLDER.as_ref().ok_or(io::ErrorKind::NotFound)?;
    let path = root.join(name);
    if let Some(folder) = path.parent()
        && !fs::read(&path).is_ok_and(|found| found == text.as_bytes())
    {
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        let mut permissions = draft.as_file().metadata()?.permissions();
        permissions.set_readonly(true);
        draft.as_file().set_permissions(permissions)?;
        draft.persist(&path)?;
        // Editors take a `.jl` file for Julia unless this is above it.
        fs::write(root.join("jobc.toml"), "")?;
    }
    Ok(path)
}
