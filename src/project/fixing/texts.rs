//! Files as they are while fixes are tried on them. Nothing is written.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::lang::diagnostic::Edit;
use crate::lang::source::Loader;

/// The new text of some files, by their canonical paths.
pub type Texts = HashMap<PathBuf, String>;

/// A loader that serves those texts, the first set before the second.
pub struct Edited<'e, L> {
    pub loader: &'e L,
    pub texts: [&'e Texts; 2],
}

impl<L: Loader> Loader for Edited<'_, L> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let canonical = self.loader.canonical(path);
        match self.texts.iter().find_map(|texts| texts.get(&canonical)) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => self.loader.read(path),
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.loader.canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.loader.list(folder)
    }
}

/// The edits must not overlap. Their line breaks become the text's own.
pub fn apply<'e>(text: &str, edits: impl Iterator<Item = &'e Edit>) -> String {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|edit| (edit.place.bytes.start, edit.place.bytes.end));
    let (mut edited, mut copied) = (String::new(), 0);
    for edit in edits {
        edited += &text[copied..edit.place.bytes.start];
        edited += &edit.text.replace('\n', line_break);
        copied = edit.place.bytes.end;
    }
    edited + &text[copied..]
}

/// The text in the encoding of the bytes that it replaces.
pub fn encoded(text: &str, like: &[u8]) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match like {
        [0xef, 0xbb, 0xbf, ..] => marked.into_bytes(),
        [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}
