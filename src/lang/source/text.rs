//! A file's bytes as text.

use std::io;
use std::path::Path;

use super::loader::{LARGEST_FILE, Loader, too_large};

/// Why a file has no text.
pub struct Unread {
    /// The end of a sentence.
    pub reason: String,
    /// If the encoding is at fault: the text up to there.
    pub before: Option<String>,
}

impl From<String> for Unread {
    fn from(reason: String) -> Unread {
        Unread { reason, before: None }
    }
}

/// A file's text.
///
/// It is UTF-8 unless a byte-order mark says UTF-16. The mark is dropped.
pub fn read_text(loader: &dyn Loader, path: &Path) -> Result<String, Unread> {
    let bytes = loader.read(path).map_err(|error| why_unread(&error))?;
    if bytes.len() > LARGEST_FILE {
        return Err(too_large().into());
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let (at, fault) = match text.find('\0') {
        Some(at) => (at, "has a zero byte, as in UTF-16 with no byte-order mark".to_owned()),
        None if is_malformed => {
            let guess = if encoding == encoding_rs::UTF_8 { " (it may be Latin-1)" } else { "" };
            (text.find('\u{fffd}').unwrap_or(0), format!("is not {}{guess}", encoding.name()))
        }
        None => return Ok(text.into_owned()),
    };
    let line = text[..at].split('\n').count();
    let reason = format!("line {line} {fault}; save the file as UTF-8");
    Err(Unread { reason, before: Some(text[..at].to_owned()) })
}

/// The ASCII of a file in any encoding, and what else can be made out: enough to tell its kind.
pub fn read_loosely(loader: &dyn Loader, path: &Path) -> Option<String> {
    Some(encoding_rs::UTF_8.decode(&loader.read(path).ok()?).0.replace('\0', ""))
}

/// Why a file could not be read, as the end of a sentence.
pub fn why_unread(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        io::ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => error.to_string(),
    }
}
