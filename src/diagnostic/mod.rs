//! Errors and warnings as data, and how they are shown.
//!
//! Every stage raises a [`Problem`], which refers to the evaluation's sources. At the end each
//! becomes a [`Diagnostic`], which stands alone.

mod excerpt;
mod fix;
mod problem;
mod render;
mod report;
pub(crate) mod words;

pub(crate) use excerpt::Publisher;
pub(crate) use problem::{Code, Problem};
pub use render::Format;
pub(crate) use render::printable;
pub use report::{Diagnostic, Label, Position, Severity};
