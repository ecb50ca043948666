//! URIs to paths, and back.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::stdlib;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A buffer that is no file gets a name in the current folder, as standard input does.
pub fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.0.strip_prefix("file:") else {
        let name = uri.0.replace(['/', '\\'], " ");
        let has_extension = Path::new(&name).extension().is_some();
        return PathBuf::from(if has_extension { name } else { name + ".jl" });
    };
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    let local = ["//localhost/", "///"].iter().find_map(|start| rest.strip_prefix(start));
    let path = match local {
        Some(path) if cfg!(windows) => PathBuf::from(path),
        Some(path) => Path::new("/").join(path),
        None => PathBuf::from(&*rest),
    };
    stdlib::original(&path).unwrap_or(path)
}

/// None for a file that an editor cannot open.
pub fn from_path(path: &Path) -> Option<Uri> {
    let path = match path.strip_prefix(crate::lang::source::stdlib::ROOT) {
        Ok(name) => stdlib::copy(name).ok()?,
        Err(_) => path.to_owned(),
    };
    let text = path.to_str().filter(|_| path.has_root())?;
    let text = match cfg!(windows) {
        true => format!("/{}", text.trim_start_matches(r"\\?\").replace('\\', "/")),
        false => text.to_owned(),
    };
    Some(Uri(format!("file://{}", utf8_percent_encode(&text, ESCAPED))))
}
