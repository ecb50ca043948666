//! Positions in source text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub(super) u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// For text that is printed, and never evaluated.
    pub const NOWHERE: Span = Span { file: FileId(0), start: 0, end: 0 };

    /// Offsets fit, because larger files are refused when they are read.
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

/// Whose file it is. An error points at the earliest role that it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    User,
    Policy,
    Stdlib,
}

/// A span's number in [`super::Sources`] and its file's role: small enough for every value to carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site(u32);

impl Site {
    /// What jobc made itself. It counts as the stdlib's.
    pub const NONE: Site = Site(u32::MAX);

    pub(super) fn new(number: usize, role: Role) -> Site {
        Site((number as u32) << 2 | role as u32)
    }

    /// A site of a packed file. These have numbers of their own.
    pub(super) fn packed(number: usize) -> Site {
        Site((number as u32) << 2 | 3)
    }

    pub(super) fn is_packed(self) -> bool {
        self.0 & 3 == 3
    }

    pub fn number(self) -> usize {
        (self.0 >> 2) as usize
    }

    /// The site so many further on in the same file.
    pub fn after(self, count: usize) -> Site {
        Site(self.0 + ((count as u32) << 2))
    }

    /// Sites are made in the order of the text, so this sorts the items of one pair of braces.
    pub fn order(self) -> u32 {
        self.0
    }

    pub fn role(self) -> Role {
        match self.0 & 3 {
            0 => Role::User,
            1 => Role::Policy,
            _ => Role::Stdlib,
        }
    }

    pub fn is_stdlib(self) -> bool {
        self.role() == Role::Stdlib
    }

    /// This site, unless the other is in a file that is nearer to the user.
    pub fn or(self, other: Site) -> Site {
        if other.role() < self.role() || self == Site::NONE { other } else { self }
    }
}
