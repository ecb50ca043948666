//! Errors and warnings as data, and how they are shown.
//!
//! Every stage raises a [`Problem`], which refers to the evaluation's sources. At the end each
//! becomes a [`Diagnostic`], which stands alone.

mod advice;
mod excerpt;
mod lookalikes;
pub(crate) mod path;
mod problem;
mod render;
mod report;
mod rules;
mod terminal;
mod unread;
pub(crate) mod words;

pub(crate) use advice::{Advice, Fix};
pub(crate) use excerpt::Publisher;
pub(crate) use lookalikes::{as_meant, false_closer, is_curly_quote, is_false_space, lookalike};
pub(crate) use problem::{MOST_PROBLEMS, Problem, add_problem};
pub use render::Format;
pub use report::{Diagnostic, Edit, Label, Position, Repair, Safety, Severity};
pub(crate) use rules::{Code, own, rules};
pub use rules::{Level, Rule};
pub(crate) use terminal::is_control;
pub use terminal::printable;
pub(crate) use unread::{cannot_read, missing_file};
