//! Nomad's own formats as the language's tree, with their own spans.
//!
//! So there is one evaluator, one schema and one set of rules, errors land on the original lines,
//! and `jobc import` only has to print the tree.

pub mod hcl;
mod json;
mod keys;
mod print;
mod tree;

use std::path::Path;

pub use print::print;

use crate::eval::{Block, Fault, Machine, Outcome};
use crate::source::{FileId, Role, stdlib};
use crate::syntax::ast;

pub struct Converted<'a> {
    pub file: ast::File<'a>,
    /// In the order of their offsets.
    pub comments: Vec<Comment>,
    /// Whether the source's line breaks and blank lines are a person's choice, and worth keeping.
    pub keeps_layout: bool,
}

pub struct Comment {
    /// Where in the source it stands.
    pub offset: u32,
    /// One line, with its `#`.
    pub text: String,
    /// Whether it follows something on its line.
    pub is_trailing: bool,
}

pub fn json_job<'a>(machine: &Machine<'a>, file: FileId) -> Outcome<Converted<'a>> {
    json::read(machine, file)
}

pub fn job_schema<'a>(machine: &Machine<'a>) -> Outcome<&'a Block<'a>> {
    let schema =
        machine.load(&Path::new(stdlib::ROOT).join("nomad/blocks/job.jl"), Role::Stdlib)?;
    machine.describe(schema.as_record().ok_or(Fault::REPORTED)?)
}
