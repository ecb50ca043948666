//! A Go template as a tree. Its parts refer to each other by number, so no depth needs a stack.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Flaw;

/// The tree is whole only if there is no flaw.
#[derive(Default)]
pub struct Template<'t> {
    pub flaws: Vec<Flaw>,
    /// The first is the template's own.
    pub bodies: Vec<Vec<Node>>,
    pub pipelines: Vec<Pipeline<'t>>,
    /// The body of each template that it defines.
    pub defined: IndexMap<String, usize>,
    /// The first call of each function.
    pub calls: IndexMap<&'t str, Range<usize>>,
    /// The variables that some `=` writes.
    pub reassigned: FxHashSet<&'t str>,
}

pub enum Node {
    /// Text, less what a `-` trims.
    Text(Range<usize>),
    /// A pipeline, which prints its value unless it has variables.
    Action(usize),
    /// An `else if` is an `otherwise` that holds one block.
    Block {
        keyword: Keyword,
        pipeline: usize,
        body: usize,
        otherwise: Option<usize>,
    },
    /// `template`, or the place of a `block`.
    Include {
        name: String,
        argument: Option<usize>,
        bytes: Range<usize>,
    },
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    If,
    With,
    Range,
}

#[derive(Default)]
pub struct Pipeline<'t> {
    /// What stands before `:=` or `=`.
    pub variables: Vec<&'t str>,
    pub declares: bool,
    /// Each is a value, or a function and its arguments.
    pub commands: Vec<Vec<Operand<'t>>>,
    pub bytes: Range<usize>,
}

pub struct Operand<'t> {
    pub term: Term<'t>,
    /// Each `.name` after the term, without its dot.
    pub fields: Vec<(&'t str, Range<usize>)>,
    pub bytes: Range<usize>,
}

pub enum Term<'t> {
    Dot,
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// A constant that Go has and jobc does not, such as a complex number or bytes that are not UTF-8.
    Exotic,
    Variable(&'t str),
    Function(&'t str),
    /// A pipeline in parentheses.
    Group(usize),
}
