//! The program that the evaluator runs.
//!
//! At run time each file, pair of braces, call, turn of a loop and pattern key has a frame. A name is
//! the number of frames to go up, and an index there.

use std::cell::Cell;

use super::{Name, Text};
use crate::lang::source::Site;
pub use crate::lang::syntax::ast::{Arithmetic, Comparison, Operator};

pub struct Program<'a> {
    pub slots: Slots<'a>,
    pub value: &'a Expr<'a>,
}

/// What a frame computes on demand: its `let`s, conditions and loop sources.
pub type Slots<'a> = &'a [&'a Expr<'a>];

pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub site: Site,
}

#[derive(Clone, Copy)]
pub enum ExprKind<'a> {
    /// A mistake that has been reported.
    Error,
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'a Text<'a>),
    /// What was typed for an input, and the value that it spells if it spells one.
    Typed(&'a Text<'a>, Option<&'a Expr<'a>>),
    Template(&'a [&'a Expr<'a>]),
    Slot {
        up: u32,
        index: u32,
    },
    /// `index` counts in [`Braces::fields`].
    Field {
        up: u32,
        index: u32,
    },
    SelfRecord {
        up: u32,
    },
    Primitive(usize),
    Inputs,
    Import(&'a Import<'a>),
    List(&'a [Element<'a>]),
    Braces(&'a Braces<'a>),
    Function(&'a Function<'a>),
    Let(&'a Let<'a>),
    /// Parentheses that start with `let`s, which have a frame as a file does.
    Lets(&'a Program<'a>),
    /// The condition of an `if` item, or with `false` the source of a `for` item.
    Control(&'a Expr<'a>, bool),
    Access(&'a Access<'a>),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Call(&'a Call<'a>),
    Nullable(&'a Expr<'a>),
    Negate(&'a Expr<'a>),
    Not(&'a Expr<'a>),
    Bound(Comparison, &'a Expr<'a>),
    Binary(Operator, &'a Expr<'a>, &'a Expr<'a>),
    If(&'a [&'a Expr<'a>; 3]),
}

pub struct Import<'a> {
    pub path: &'a str,
    pub kind: ImportKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImportKind {
    Value,
    Text,
    Stdlib,
}

pub struct Let<'a> {
    pub name: Name<'a>,
    pub name_site: Site,
    pub contract: Option<&'a Expr<'a>>,
    pub value: &'a Expr<'a>,
}

pub struct Access<'a> {
    pub record: &'a Expr<'a>,
    pub name: Name<'a>,
    pub name_site: Site,
    pub optional: bool,
    /// Set by the evaluator once the read has succeeded, and another would have nothing to note.
    pub is_routine: Cell<bool>,
}

pub struct Call<'a> {
    pub callee: &'a Expr<'a>,
    /// Those without a name come first.
    pub arguments: &'a [Argument<'a>],
}

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub name: Option<(Name<'a>, Site)>,
    pub value: &'a Expr<'a>,
}

pub struct Function<'a> {
    pub parameters: &'a [Parameter<'a>],
    pub result: Option<&'a Expr<'a>>,
    pub body: &'a Expr<'a>,
    /// From `fn` to the last parameter.
    pub site: Site,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: Name<'a>,
    pub contract: Option<&'a Expr<'a>>,
    pub default: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy)]
pub enum Element<'a> {
    Value(&'a Expr<'a>),
    If(&'a Expr<'a>, &'a Element<'a>),
    /// The frame of each turn holds the key, then the value.
    For(&'a Expr<'a>, &'a Element<'a>),
}

/// A record literal, or one level of a dotted path. Its items are sorted by what asks for them,
/// each still inside its `if`s and `for`s.
pub struct Braces<'a> {
    pub site: Site,
    /// A level of a path is no scope, and has no frame.
    pub is_path: bool,
    pub slots: Slots<'a>,
    /// Each named field with its writes, and the patterns among them.
    pub fields: &'a [Field<'a>],
    /// The patterns alone, for the fields that only other braces name.
    pub patterns: Steps<'a>,
    /// The writes whose name is computed.
    pub computed: Steps<'a>,
    pub rules: Steps<'a>,
    /// Each `..`
    pub open: Steps<'a>,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: Name<'a>,
    pub site: Site,
    pub steps: Steps<'a>,
}

pub type Steps<'a> = &'a [Step<'a>];

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Write(&'a Write<'a>),
    Rule(&'a Rule<'a>),
    Open,
    If(&'a Control<'a>, &'a [Steps<'a>; 2]),
    For(&'a Control<'a>, &'a Steps<'a>),
}

pub struct Control<'a> {
    /// The slot of the condition or the source, in the frame around.
    pub slot: u32,
    pub reach: Reach<'a>,
    /// For a loop, what each turn's frame holds after the key and the value.
    pub slots: Slots<'a>,
}

#[derive(Clone)]
pub struct Write<'a> {
    pub key: Key<'a>,
    pub mode: Mode,
    pub value: &'a Expr<'a>,
    /// Where the field's name is written.
    pub site: Site,
    pub reach: Reach<'a>,
    /// Whether the value is evaluated in one more frame, which holds `super`.
    pub has_super: bool,
    /// Whether it comes from `--var`, a vars file or the environment.
    pub is_input: bool,
    /// Whether it is in the host's format, and so takes the kind that the field wants.
    pub converts: bool,
    /// The evaluator's handle on a contract that it has computed before.
    pub memo: Cell<Option<u32>>,
}

#[derive(Clone, Copy)]
pub enum Key<'a> {
    Named(Name<'a>),
    Computed(&'a Expr<'a>),
    /// If it binds the key, the value is evaluated in a frame that holds it.
    Pattern {
        binds: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Define,
    Default,
    Append,
    Remove,
    Contract,
    /// The `K` of `[key: K]`.
    KeyContract,
    /// A level of a path on the way to a pattern: it joins a record, but makes none where null will do.
    Descend,
    Unset,
    /// An input from `--var` or a vars file.
    Override,
    /// An input from the environment.
    Fallback,
}

pub struct Rule<'a> {
    /// None for `warn`.
    pub condition: Option<&'a Expr<'a>>,
    pub message: &'a Expr<'a>,
    /// What the rule is about: a value, or `self` if none, and the keys that lead on from it.
    pub subject: Option<&'a Expr<'a>>,
    pub path: &'a [&'a Expr<'a>],
    pub site: Site,
    pub reach: Reach<'a>,
}

/// What an item reads, as seen from its braces. Items that read little are computed once, and shared.
#[derive(Clone, Copy, Default)]
pub struct Reach<'a> {
    /// Anything outside the braces.
    pub outer: bool,
    /// The key of its pattern, or a variable of its loop.
    pub variables: bool,
    /// `self` alone, or a `let` of the braces: it may read any field.
    pub whole: bool,
    pub fields: &'a [u32],
    /// The fields that it reads as `self.name`, which other braces may write.
    pub others: &'a [Name<'a>],
}

impl<'a> Function<'a> {
    /// The number of the parameter that an argument in this position is for.
    pub fn parameter_for(&self, argument: &Argument<'a>, position: usize) -> Option<usize> {
        match argument.name {
            Some((name, _)) => self.parameters.iter().position(|parameter| parameter.name == name),
            None => Some(position).filter(|position| *position < self.parameters.len()),
        }
    }
}

impl Mode {
    /// Whether it is `+=` or `-=`.
    pub fn edits_list(self) -> bool {
        matches!(self, Mode::Append | Mode::Remove)
    }
}

impl Write<'_> {
    pub fn is_pattern(&self) -> bool {
        matches!(self.key, Key::Pattern { .. })
    }
}
