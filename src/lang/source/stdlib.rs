//! The files of `stdlib/`, built into the crate.

use std::path::Path;

/// Each file's path below [`ROOT`], and its text, in the order of the paths.
pub static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

/// The folder that stdlib files appear to be in.
pub const ROOT: &str = "<stdlib>";

/// Where each file's part of `CODE` and of `SPANS` starts, and then where the last ends.
static STARTS: &[[usize; 2]] = include!(concat!(env!("OUT_DIR"), "/starts.rs"));
static CODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/code"));
static SPANS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/spans"));

/// A file, with its program and its sites as the build script packed them.
pub struct Packed {
    pub text: &'static str,
    pub code: &'static [u8],
    pub spans: &'static [u8],
}

pub fn packed(path: &Path) -> Option<Packed> {
    let path = path.strip_prefix(ROOT).ok()?.to_str()?.replace('\\', "/");
    let number = FILES.binary_search_by_key(&path.as_str(), |(name, _)| name).ok()?;
    let ([code, spans], [code_end, spans_end]) = (STARTS[number], STARTS[number + 1]);
    Some(Packed {
        text: FILES[number].1,
        code: &CODE[code..code_end],
        spans: &SPANS[spans..spans_end],
    })
}

pub fn read(path: &Path) -> Option<&'static str> {
    packed(path).map(|file| file.text)
}

#[cfg(test)]
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(name, _)| *name)
}
