//! Sets of the kinds of value. The evaluator knows one kind, and the checker the possible ones.

use std::ops::{BitAnd, BitOr};

use super::{Data, Value};
use crate::lang::diagnostic::words;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Kinds = Kinds(0);
    pub const NULL: Kinds = Kinds(1);
    pub const BOOL: Kinds = Kinds(2);
    pub const NUMBER: Kinds = Kinds(4);
    pub const STRING: Kinds = Kinds(8);
    pub const LIST: Kinds = Kinds(16);
    pub const RECORD: Kinds = Kinds(32);
    pub const FUNCTION: Kinds = Kinds(64);
    pub const CONTRACT: Kinds = Kinds(128);
    pub const ANY: Kinds = Kinds(255);
    pub const NOT_NULL: Kinds = Kinds(254);

    pub fn of(value: Value) -> Kinds {
        match value.data {
            Data::Null => Kinds::NULL,
            Data::Bool(_) => Kinds::BOOL,
            Data::Int(_) | Data::Float(_) => Kinds::NUMBER,
            Data::Text(_) => Kinds::STRING,
            Data::List(_) => Kinds::LIST,
            Data::Record(_) => Kinds::RECORD,
            Data::Closure(_) | Data::Primitive(_) => Kinds::FUNCTION,
            Data::Contract(_) => Kinds::CONTRACT,
        }
    }

    pub fn meets(self, other: Kinds) -> bool {
        self & other != Kinds::NONE
    }

    /// As in "it is a string or null".
    pub fn in_words(self) -> String {
        let all = [
            (Kinds::STRING, "a string"),
            (Kinds::NUMBER, "a number"),
            (Kinds::BOOL, "a Bool"),
            (Kinds::LIST, "a list"),
            (Kinds::RECORD, "a record"),
            (Kinds::FUNCTION, "a function"),
            (Kinds::CONTRACT, "a contract"),
            (Kinds::NULL, "null"),
        ];
        let met =
            all.into_iter().filter(|(kind, _)| self.meets(*kind)).map(|(_, words)| words.into());
        if self == Kinds::ANY { "a value".to_owned() } else { words::series(met, "or") }
    }
}

impl BitOr for Kinds {
    type Output = Kinds;

    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}

impl BitAnd for Kinds {
    type Output = Kinds;

    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}
