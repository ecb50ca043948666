//! What a file's name says of its format, in upper or lower case.

use std::path::Path;

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub fn is_program(path: &Path) -> bool {
    extension(path) == "jl"
}
