//! A file's bytes as text.

use std::io;
use std::path::Path;

use super::loader::{LARGEST_FILE, Loader, too_large};

/// A file's text, or the reason why there is none, as the end of a sentence.
///
/// It is UTF-8 unless a byte-order mark says UTF-16. The mark is dropped.
pub fn read_text(loader: &dyn Loader, path: &Path) -> Result<String, String> {
    let bytes = loader.read(path).map_err(|error| why_unread(&error))?;
    if bytes.len() > LARGEST_FILE {
        return Err(too_large());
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
    Err(format!("line {} {fault}; save the file as UTF-8", text[..at].split('\n').count()))
}

/// Why a file could not be read, as the end of a sentence.
pub fn why_unread(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        io::ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => error.to_string(),
    }
}
