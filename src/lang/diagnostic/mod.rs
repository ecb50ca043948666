//! Errors and warnings as data, and how they are shown.
//!
//! Every stage raises a [`Problem`], which refers to the evaluation's sources. At the end each
//! becomes a [`Diagnostic`], which stands alone.

mod excerpt;
mod fix;
mod lookalikes;
mod problem;
mod render;
mod report;
mod terminal;
mod unread;
pub(crate) mod words;

pub(crate) use excerpt::Publisher;
pub(crate) use lookalikes::{as_meant, false_closer, is_curly_quote, is_false_space, lookalike};
pub(crate) use problem::{Code, MOST_PROBLEMS, Problem, add_problem};
pub use render::Format;
pub use report::{Diagnostic, Label, Position, Severity};
pub(crate) use terminal::is_control;
pub use terminal::printable;
pub(crate) use unread::cannot_read;
