//! The names that need no definition.

use crate::lang::diagnostic::Advice;

#[derive(Default)]
pub struct Globals {
    pub names: Vec<Global>,
    /// None for data, which reads no names.
    pub prelude: Option<&'static Prelude>,
}

#[derive(Clone, Copy)]
pub struct Global {
    pub name: &'static str,
    pub meaning: Meaning,
    pub visibility: Visibility,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    /// The evaluator's primitive with this number.
    Primitive(usize),
    /// The value of this stdlib file.
    Module(&'static str),
    Inputs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Everywhere,
    Stdlib,
    /// As `builtin.NAME`, in the stdlib.
    Builtin,
}

/// What the host adds to the names of every file.
pub struct Prelude {
    /// Each name, and the stdlib file whose value it has.
    pub modules: &'static [(&'static str, &'static str)],
    /// The first names of the `${…}` that the host fills in later, which are no mistake.
    pub placeholders: &'static [&'static str],
    /// Help for an unknown name, given the character after it and the help for a near miss.
    pub hint: fn(&str, Option<char>, Option<Advice>) -> Option<Advice>,
}

impl Prelude {
    /// The language's own module, and then the host's.
    pub fn all_modules(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        [("std", "std.jl")].iter().chain(self.modules).copied()
    }

    /// The globals that are not primitives.
    pub fn globals(&self) -> impl Iterator<Item = Global> {
        let global = |name, meaning| Global { name, meaning, visibility: Visibility::Everywhere };
        let modules =
            self.all_modules().map(move |(name, path)| global(name, Meaning::Module(path)));
        let rule = Global {
            visibility: Visibility::Stdlib,
            ..global("rule", Meaning::Module("std/rule.jl"))
        };
        [global("var", Meaning::Inputs), rule].into_iter().chain(modules)
    }
}
