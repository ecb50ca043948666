//! What an editor asks about a file, with no protocol: places are paths and byte offsets.
//!
//! Each question is one evaluation at most, over a [`Workspace`] that does not change under it.
//! Nothing is kept between questions, so nothing goes stale and nothing piles up.

// What the features stand on.
mod about;
mod lets;
mod meaning;
mod neighbours;
mod records;
mod session;
mod snippets;
mod strings;
mod trail;
mod tree;
mod typed;
mod values;
mod words;
mod workspace;

// The features.
pub mod actions;
pub mod completion;
pub mod definition;
pub mod diagnostics;
pub mod folding;
pub mod hints;
pub mod hover;
pub mod outline;
pub mod references;
pub mod rename;
pub mod signature;

// Their answers for Nomad's HCL. Each feature asks here when the file is not a `.jl` file.
mod hcl;

use std::ops::Range;
use std::path::PathBuf;

pub use about::{About, Signature};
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
