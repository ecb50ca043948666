//! Where text comes from, and positions in it.

mod files;
mod loader;
mod span;
pub(crate) mod stdlib;

pub(crate) use files::Sources;
pub use loader::{DiskLoader, Loader, MemoryLoader};
pub(crate) use loader::{normalize, read_text};
pub(crate) use span::{FileId, Role, Site, Span};
