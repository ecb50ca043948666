//! What the translator knows of a value before it is computed.

use bumpalo::Bump;

use crate::lang::eval::{Machine, Outcome, Shape};
use crate::nomad::convert::tree::Node;

const DEEPEST_TYPE: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Type<'a> {
    Unknown,
    /// The elements of an empty list.
    Nothing,
    Null,
    Bool,
    Number,
    String,
    /// A string, a number or a Bool.
    Scalar,
    Duration,
    List(&'a Type<'a>),
    /// A list that is sorted and has no repeats.
    Set(&'a Type<'a>),
    Map(&'a Type<'a>),
    Object(&'a [(&'a str, Type<'a>)]),
    Nullable(&'a Type<'a>),
}

#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub node: Node<'a>,
    pub of: Type<'a>,
}

impl<'a> Type<'a> {
    /// The type of a value that has any one of these types.
    pub fn any_of(types: impl IntoIterator<Item = Type<'a>>, arena: &'a Bump) -> Type<'a> {
        types.into_iter().fold(Type::Nothing, |all, one| all.or(one, arena))
    }

    /// What a field of this shape wants.
    pub fn of_shape(machine: &Machine<'a>, shape: Shape<'a>) -> Outcome<Type<'a>> {
        let inner =
            |element| Ok(&*machine.arena.alloc(Type::of_shape(machine, machine.shape(element)?)?));
        Ok(match shape {
            Shape::Any | Shape::Block(_) => Type::Unknown,
            Shape::Bool => Type::Bool,
            Shape::Int | Shape::Number => Type::Number,
            Shape::String => Type::String,
            Shape::Scalar => Type::Scalar,
            Shape::Duration => Type::Duration,
            Shape::List(element) => Type::List(inner(element)?),
            Shape::Map(element) => Type::Map(inner(element)?),
        })
    }

    /// Names that refer to each other can make a type as deep as they are many, and exponentially
    /// large. Past `room` parts, only its outermost level is kept.
    pub fn within(self, mut room: usize, arena: &'a Bump) -> Type<'a> {
        match self {
            _ if self.fits(&mut room, DEEPEST_TYPE) => self,
            Type::List(_) => Type::List(&Type::Unknown),
            Type::Set(_) => Type::Set(&Type::Unknown),
            Type::Map(_) | Type::Object(_) => Type::Map(&Type::Unknown),
            Type::Nullable(inner) => inner.within(0, arena).or_null(arena),
            _ => self,
        }
    }

    fn fits(self, room: &mut usize, depth: usize) -> bool {
        if *room == 0 || depth == 0 {
            return false;
        }
        *room -= 1;
        match self {
            Type::List(inner) | Type::Set(inner) | Type::Map(inner) | Type::Nullable(inner) => {
                inner.fits(room, depth - 1)
            }
            Type::Object(fields) => fields.iter().all(|(_, of)| of.fits(room, depth - 1)),
            _ => true,
        }
    }

    pub fn may_be_null(self) -> bool {
        matches!(self, Type::Null | Type::Nullable(_))
    }

    pub fn without_null(self) -> Type<'a> {
        if let Type::Nullable(inner) = self { *inner } else { self }
    }

    pub fn or_null(self, arena: &'a Bump) -> Type<'a> {
        if self.may_be_null() { self } else { Type::Nullable(arena.alloc(self)) }
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Type::Bool | Type::Number | Type::String | Type::Scalar)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Type::List(_) | Type::Set(_))
    }

    pub fn is_record(self) -> bool {
        matches!(self, Type::Map(_) | Type::Object(_))
    }

    /// The type of any one element or field.
    pub fn element(self, arena: &'a Bump) -> Type<'a> {
        match self.without_null() {
            Type::List(element) | Type::Set(element) | Type::Map(element) => *element,
            Type::Object(fields) => Type::any_of(fields.iter().map(|(_, of)| *of), arena),
            _ => Type::Unknown,
        }
    }

    pub fn field(self, name: &str) -> Type<'a> {
        match self.without_null() {
            Type::Map(element) => *element,
            Type::Object(fields) => {
                fields.iter().find(|(other, _)| *other == name).map_or(Type::Unknown, |(_, of)| *of)
            }
            _ => Type::Unknown,
        }
    }

    /// The type of a value that has one type or the other.
    pub fn or(self, other: Type<'a>, arena: &'a Bump) -> Type<'a> {
        let same_names = |first: &[(&str, Type)], second: &[(&str, Type)]| {
            first.iter().map(|field| field.0).eq(second.iter().map(|field| field.0))
        };
        match (self, other) {
            _ if self == other => self,
            (Type::Nothing, only) | (only, Type::Nothing) => only,
            (Type::Null, only) | (only, Type::Null) => only.or_null(arena),
            (Type::Nullable(first), second) | (second, Type::Nullable(first)) => {
                first.or(second, arena).or_null(arena)
            }
            (Type::Object(first), Type::Object(second)) if same_names(first, second) => {
                Type::Object(arena.alloc_slice_fill_iter(
                    first.iter().zip(second).map(|(a, b)| (a.0, a.1.or(b.1, arena))),
                ))
            }
            _ if self.is_scalar() && other.is_scalar() => Type::Scalar,
            _ if self.is_list() && other.is_list() => {
                Type::List(arena.alloc(self.element(arena).or(other.element(arena), arena)))
            }
            _ if self.is_record() && other.is_record() => {
                Type::Map(arena.alloc(self.element(arena).or(other.element(arena), arena)))
            }
            _ => Type::Unknown,
        }
    }

    /// What HCL converts both branches of a conditional to; `Unknown` where nothing changes.
    pub fn unified(self, other: Type<'a>, arena: &'a Bump) -> Type<'a> {
        let elements = || match (self.element(arena), other.element(arena)) {
            (Type::Scalar, Type::Nothing) | (Type::Nothing, Type::Scalar) => &Type::String,
            (first, second) => &*arena.alloc(first.unified(second, arena)),
        };
        match (self.without_null(), other.without_null()) {
            (Type::String, rest) | (rest, Type::String)
                if rest.is_scalar() || rest == Type::Unknown =>
            {
                Type::String
            }
            (Type::Object(first), Type::Object(second))
                if first.len() == second.len()
                    && first
                        .iter()
                        .all(|(name, _)| second.iter().any(|field| field.0 == *name)) =>
            {
                Type::Object(arena.alloc_slice_fill_iter(
                    first.iter().map(|(name, of)| (*name, of.unified(other.field(name), arena))),
                ))
            }
            (first, second) if first.is_list() && second.is_list() => Type::List(elements()),
            (first, second) if first.is_record() && second.is_record() => Type::Map(elements()),
            _ => Type::Unknown,
        }
    }

    /// This type, with null allowed wherever a value of the other has one.
    pub fn with_nulls_of(self, value: Type<'a>, arena: &'a Bump) -> Type<'a> {
        let inner =
            |element: &Type<'a>| &*arena.alloc(element.with_nulls_of(value.element(arena), arena));
        let own = match self {
            Type::List(element) => Type::List(inner(element)),
            Type::Set(element) => Type::Set(inner(element)),
            Type::Map(element) => Type::Map(inner(element)),
            Type::Object(fields) => Type::Object(arena.alloc_slice_fill_iter(
                fields.iter().map(|(name, of)| (*name, of.with_nulls_of(value.field(name), arena))),
            )),
            _ => self,
        };
        if value.may_be_null() { own.or_null(arena) } else { own }
    }

    /// Whether HCL might change such a value to make it the wanted type. What it cannot convert at
    /// all is left for a contract to refuse.
    pub fn needs_converting(self, wanted: Type<'a>, arena: &'a Bump) -> bool {
        match (self.without_null(), wanted.without_null()) {
            (Type::Null | Type::Nothing, _)
            | (_, Type::Unknown | Type::Nothing | Type::Null | Type::Scalar) => false,
            (Type::Unknown, Type::List(element) | Type::Map(element)) => {
                Type::Unknown.needs_converting(*element, arena)
            }
            (Type::Unknown, _) => true,
            (own, Type::Duration) => matches!(own, Type::Number | Type::Scalar),
            (own, Type::String) => matches!(own, Type::Number | Type::Bool | Type::Scalar),
            (own, Type::Number | Type::Bool) => matches!(own, Type::String | Type::Scalar),
            (own, Type::List(element) | Type::Set(element)) => {
                own.is_list() && own.element(arena).needs_converting(*element, arena)
            }
            (own, Type::Map(element)) => {
                own.is_record() && own.element(arena).needs_converting(*element, arena)
            }
            (own, Type::Object(fields)) => {
                fields.iter().any(|(name, of)| own.field(name).needs_converting(*of, arena))
            }
            (_, Type::Nullable(_)) => false,
        }
    }
}
