//! The way from a value to one of its parts.

use std::fmt::{self, Display};

use super::words::segment;

/// One step. `N` is a name, borrowed or owned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key<N> {
    Name(N),
    Index(usize),
    /// Any field, as a pattern writes it.
    AnyName,
    AnyIndex,
}

/// It displays as a program would write it: `job.shop.meta."a.b"` or `tags[0]`.
#[derive(Clone, Copy)]
pub struct Path<'k, N>(pub &'k [Key<N>]);

impl<N: AsRef<str>> Display for Path<'_, N> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, key)| {
            let dot = if position == 0 { "" } else { "." };
            match key {
                Key::Name(name) => write!(out, "{dot}{}", segment(name.as_ref())),
                Key::Index(index) => write!(out, "[{index}]"),
                Key::AnyName => write!(out, "{dot}*"),
                Key::AnyIndex => out.write_str("[…]"),
            }
        })
    }
}
