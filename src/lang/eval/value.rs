//! Values.

use super::frame::{Env, State, Thunk};
use super::{Contract, Machine, Outcome, Primitive, Record};
use crate::lang::resolve::{Name, Text, ir};
use crate::lang::source::Site;

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub data: Data<'a>,
    pub origin: Origin,
}

const _: () = assert!(size_of::<Value>() <= 24 && size_of::<Thunk>() <= 24);

// With a tag of one byte, values are copied in odd pieces, and the processor stalls on each.
#[repr(u64)]
#[derive(Clone, Copy)]
pub enum Data<'a> {
    Null,
    Bool(bool),
    Int(i64),
    /// Finite, and never a whole number that an `Int` could hold.
    Float(f64),
    Text(&'a Text<'a>),
    List(&'a &'a [Thunk<'a>]),
    Record(&'a Record<'a>),
    Closure(&'a Closure<'a>),
    Primitive(&'static Primitive),
    Contract(&'a Contract<'a>),
}

pub struct Closure<'a> {
    pub function: &'a ir::Function<'a>,
    pub env: Env<'a>,
}

/// Where a value was written. It keeps this through names, fields, arguments and imports.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin {
    pub at: Site,
    /// If `at` computed it, where the operand that came from elsewhere was written.
    pub from: Site,
}

impl From<Site> for Origin {
    fn from(at: Site) -> Origin {
        Origin { at, from: Site::NONE }
    }
}

impl<'a> Data<'a> {
    pub fn at(self, origin: impl Into<Origin>) -> Value<'a> {
        Value { data: self, origin: origin.into() }
    }

    /// A number in decimal, exactly if it is a whole one that fits.
    pub fn parse_number(text: &str) -> Option<Data<'a>> {
        text.parse().ok().map(Data::Int).or_else(|| Data::number(text.parse().ok()?))
    }

    /// None if the number is not finite.
    pub fn number(number: f64) -> Option<Data<'a>> {
        let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
        number.is_finite().then_some(if is_whole {
            Data::Int(number as i64)
        } else {
            Data::Float(number)
        })
    }
}

impl<'a> Value<'a> {
    pub fn site(self) -> Site {
        self.origin.at
    }

    pub fn is_null(self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_secret(self) -> bool {
        matches!(self.data, Data::Text(Text { masked: Some(_), .. }))
    }

    pub fn as_f64(self) -> Option<f64> {
        match self.data {
            Data::Int(number) => Some(number as f64),
            Data::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_str(self) -> Option<&'a str> {
        if let Data::Text(text) = self.data { Some(text.text) } else { None }
    }

    pub fn as_list(self) -> Option<&'a [Thunk<'a>]> {
        if let Data::List(elements) = self.data { Some(elements) } else { None }
    }

    pub fn as_record(self) -> Option<&'a Record<'a>> {
        if let Data::Record(record) = self.data { Some(record) } else { None }
    }

    /// A number or a Bool as `\(…)` writes it.
    pub fn scalar_text(self) -> Option<String> {
        match self.data {
            Data::Bool(flag) => Some(flag.to_string()),
            Data::Int(number) => Some(number.to_string()),
            Data::Float(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// As in "it is a string".
    pub fn kind(self) -> String {
        super::Kinds::of(self).in_words()
    }
}

/// What is shown of a secret.
pub const MASK: &Text = &Text { text: "(secret)", masked: None };

impl<'a> Machine<'a> {
    pub fn text(&self, text: &str) -> Data<'a> {
        Data::Text(self.arena.alloc(Text { text: self.arena.alloc_str(text), masked: None }))
    }

    /// The same value, masked if it is a string.
    pub fn conceal(&self, value: Value<'a>) -> Value<'a> {
        match value.data {
            Data::Text(&Text { text, masked: None }) => {
                Data::Text(self.arena.alloc(Text { text, masked: Some(MASK) })).at(value.origin)
            }
            _ => value,
        }
    }

    pub fn key(&self, name: Name<'a>, site: Site) -> Value<'a> {
        Data::Text(name.as_text()).at(site)
    }

    pub fn list(
        &self,
        values: impl IntoIterator<Item = Value<'a>, IntoIter: ExactSizeIterator>,
    ) -> Data<'a> {
        self.lazy_list(values.into_iter().map(State::Done))
    }

    pub fn lazy_list(
        &self,
        states: impl IntoIterator<Item = State<'a>, IntoIter: ExactSizeIterator>,
    ) -> Data<'a> {
        let states = states.into_iter();
        self.charge(states.len());
        Data::List(if states.len() == 0 {
            self.empty_list
        } else {
            self.arena.alloc(self.thunks(states))
        })
    }

    /// Every element, or the faults of all that have one.
    pub fn elements(&self, list: &'a [Thunk<'a>]) -> Outcome<Vec<Value<'a>>> {
        self.charge(list.len());
        self.all(list.iter().map(|element| self.force(element)))
    }
}
