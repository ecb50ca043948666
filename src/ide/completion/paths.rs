//! The files, folders and libraries that an import can name.

use std::path::Path;

use super::{Completion, CompletionKind};
use crate::ide::session::Session;
use crate::lang::source::{Loader, Span, is_program};

/// `folder` is the path as typed, up to its last slash.
pub fn entries(session: &Session, folder: &str, import: Span) -> Vec<Completion> {
    let own = session.path(import.file);
    let found = session.locate(folder, import);
    let mut names =
        found.as_ref().and_then(|it| session.workspace.list(it).ok()).unwrap_or_default();
    let is_importer = |name: &str| found.as_ref().is_some_and(|found| found.join(name) == own);
    names
        .retain(|name| !name.starts_with('.') && !name.contains(['"', '\\']) && !is_importer(name));
    names.sort_by_key(|name| !is_program(Path::new(name)));
    if folder.is_empty() {
        names.extend(session.machine.settings.libraries.keys().map(|name| format!("@{name}/")));
    }
    let entry = |name: String| match name.ends_with('/') {
        true => Completion::plain(name, CompletionKind::Folder),
        false => Completion::plain(name, CompletionKind::File),
    };
    names.into_iter().map(entry).collect()
}
