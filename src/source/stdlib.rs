//! The files of `stdlib/`, built into the crate.

use std::path::Path;

/// Each file's path below [`ROOT`], and its text.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

/// The folder that stdlib files appear to be in.
pub const ROOT: &str = "<stdlib>";

pub fn read(path: &Path) -> Option<&'static str> {
    let path = path.strip_prefix(ROOT).ok()?.to_str()?.replace('\\', "/");
    FILES.iter().find(|(name, _)| *name == path).map(|(_, text)| *text)
}

#[cfg(test)]
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(name, _)| *name)
}
