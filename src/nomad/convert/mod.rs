//! Nomad's own formats as the language's tree, with their own spans.
//!
//! So there is one evaluator, one schema and one set of rules, errors land on the original lines,
//! and `jobc import` only has to print the tree.

pub mod keys;
mod print;
pub mod tree;

use std::path::Path;

pub use print::print;

use crate::lang::eval::{Block, Described, Fault, Machine, Outcome, Shape};
use crate::lang::source::{Role, Span, stdlib};
use crate::lang::syntax::ast;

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

pub fn job_schema<'a>(machine: &Machine<'a>) -> Outcome<&'a Block<'a>> {
    let schema =
        machine.load(&Path::new(stdlib::ROOT).join("nomad/blocks/job.jl"), Role::Stdlib)?;
    machine.describe(schema.as_record().ok_or(Fault::REPORTED)?)
}

/// The schema of a field's blocks, and whether they repeat. None for a plain field.
pub fn blocks_of<'a>(
    machine: &Machine<'a>,
    field: &Described<'a>,
) -> Outcome<Option<(&'a Block<'a>, bool)>> {
    Ok(match machine.shape(&field.value)? {
        Shape::Block(schema) => Some((schema, false)),
        Shape::List(element) | Shape::Map(element) => match machine.shape(element)? {
            Shape::Block(schema) => Some((schema, true)),
            _ => None,
        },
        _ => None,
    })
}

/// Counts a reader's work. It has spans, and no sites yet.
pub fn spend(machine: &Machine, steps: usize, span: Span) -> Outcome<()> {
    machine.spend(steps, machine.sources.site(span))
}

/// The steps that looking for a near miss takes, among so many names.
pub const fn steps_to_suggest(names: usize) -> usize {
    32 * names
}
