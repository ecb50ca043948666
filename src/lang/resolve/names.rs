//! Strings, and interned names that compare by address.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::{Hash, Hasher};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::lang::diagnostic::words;

pub struct Text<'a> {
    pub text: &'a str,
    /// For a secret, what may be shown of it.
    pub masked: Option<&'a Text<'a>>,
}

#[derive(Clone, Copy)]
pub struct Name<'a>(&'a (Text<'a>, Notes));

/// What the evaluator notes of all the fields with one name. See `eval/verdicts.rs`.
#[derive(Default)]
pub struct Notes {
    pub digest: Cell<u64>,
    pub readers: Cell<u64>,
}

impl<'a> Name<'a> {
    pub fn as_str(self) -> &'a str {
        self.0.0.text
    }

    pub fn as_text(self) -> &'a Text<'a> {
        &self.0.0
    }

    pub fn notes(self) -> &'a Notes {
        &self.0.1
    }

    pub fn address(self) -> usize {
        std::ptr::from_ref(self.0).addr()
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name<'_> {}

impl Hash for Name<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

/// As a segment of a path: in quotes if it needs them.
impl fmt::Display for Name<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&words::segment(self.as_str()))
    }
}

pub struct Names<'a> {
    arena: &'a Bump,
    table: RefCell<FxHashMap<&'a str, Name<'a>>>,
}

impl<'a> Names<'a> {
    pub fn new(arena: &'a Bump) -> Names<'a> {
        Names { arena, table: RefCell::default() }
    }

    pub fn reserve(&self, count: usize) {
        self.table.borrow_mut().reserve(count);
    }

    /// With room for the table to double.
    pub fn table_bytes(&self) -> usize {
        2 * self.table.borrow().capacity() * size_of::<(&str, Name)>()
    }

    pub fn intern(&self, text: &'a str) -> Name<'a> {
        self.find(text).unwrap_or_else(|| {
            let name = Name(self.arena.alloc((Text { text, masked: None }, Notes::default())));
            self.table.borrow_mut().insert(text, name);
            name
        })
    }

    pub fn find(&self, text: &str) -> Option<Name<'a>> {
        self.table.borrow().get(text).copied()
    }

    pub fn matching(&self, test: impl Fn(&Name<'a>) -> bool) -> Vec<Name<'a>> {
        self.table.borrow().values().copied().filter(test).collect()
    }
}
