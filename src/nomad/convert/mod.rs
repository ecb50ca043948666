//! Nomad's own formats as the language's tree, with their own spans.
//!
//! So there is one evaluator, one schema and one set of rules, errors land on the original lines,
//! and `jobc import` only has to print the tree.

pub mod keys;
mod print;
pub mod tidy;
pub mod tree;

pub use print::print;

use crate::lang::eval::{Machine, Outcome};
use crate::lang::source::Span;
use crate::lang::syntax::ast;

pub struct Converted<'a> {
    pub file: ast::File<'a>,
    /// In the order of their offsets.
    pub comments: Vec<Comment>,
    /// Whether the source's line breaks and blank lines are a person's choice, and worth keeping.
    pub keeps_layout: bool,
    /// The loops, whose bodies evaluation does not reach if they are empty.
    pub loops: Vec<Span>,
}

pub struct Comment {
    /// Where in the source it stands.
    pub offset: u32,
    /// One line, with its `#`.
    pub text: String,
    /// Whether it follows something on its line.
    pub is_trailing: bool,
}

/// Counts a reader's steps. Readers have spans, where the evaluator has sites.
pub fn spend(machine: &Machine, steps: usize, span: Span) -> Outcome<()> {
    machine.spend(steps, machine.sources.site(span))
}

/// The steps that looking for a near miss takes, among so many names.
pub const fn steps_to_suggest(names: usize) -> usize {
    32 * names
}
