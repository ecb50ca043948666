//! What an editor asks about a file, with no protocol: places are paths and byte offsets.
//!
//! Each question is one evaluation at most, over a [`Workspace`] that does not change under it.
//! Nothing is kept between questions, so nothing goes stale and nothing piles up.

pub mod diagnostics;
pub mod outline;
mod tree;
mod workspace;

use std::ops::Range;
use std::path::PathBuf;

pub use tree::is_program;
pub use workspace::Workspace;

/// A compiler that sees the editor's buffers.
pub type Analysis<'d> = crate::Compiler<Workspace<'d>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub path: PathBuf,
    pub range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub place: Place,
    pub text: String,
}
