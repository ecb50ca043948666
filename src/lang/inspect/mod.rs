//! Answers questions about a program: why a field has its value, and what a schema or function takes.
//!
//! It evaluates more than a build does, such as the defaults that lost. Errors in that are not the
//! user's concern, so it works [`quietly`].

mod contracts;
mod doc;
mod explain;
mod path;

pub use doc::{Documentation, Input, Item as DocItem, Section as DocSection, document, inputs};
pub use explain::{Explanation, explain};
pub use path::Path;
pub use {
    doc::entries::{Entry, Reader},
    explain::values::Printer,
};

use crate::lang::diagnostic::printable;
use crate::lang::eval::Machine;

fn quietly<T>(machine: &Machine, work: impl FnOnce() -> T) -> T {
    let mut result = None;
    machine.reporting_only(|_| false, || result = Some(work()));
    result.expect("the work has been done")
}

/// Lines that are safe for a terminal, with no final newline.
fn joined(lines: &[String]) -> String {
    let lines: Vec<String> = lines.iter().map(|line| printable(line.trim_end())).collect();
    lines.join("\n").trim_end().to_owned()
}
