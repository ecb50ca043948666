//! Where text comes from, and positions in it.

mod extensions;
mod files;
mod folder;
mod lines;
mod loader;
mod recording;
mod span;
pub(crate) mod stdlib;
mod text;

pub(crate) use extensions::{extension, is_program};
pub(crate) use files::Sources;
pub use folder::FolderLoader;
pub(crate) use folder::{is_cut_off, is_outside};
pub(crate) use lines::{LineIndex, Unit};
pub use loader::{DiskLoader, Loader, MemoryLoader};
pub(crate) use loader::{normalize, way_between};
pub use recording::{Reads, RecordingLoader};
pub(crate) use span::{FileId, Role, Site, Span};
pub(crate) use text::{Unread, read_loosely, read_text, why_unread};
