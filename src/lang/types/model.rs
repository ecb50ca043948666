//! What is known of a value before it is computed.
//!
//! A contract and the values that it accepts have one form. The contract itself, as a value, is that
//! form inside [`Type::Contract`].

use std::cell::{Cell, OnceCell};

use super::Checker;
use super::facts::Context;
use super::layers::Shape;
use super::scope::Scope;
pub use crate::lang::eval::Kinds;
use crate::lang::eval::{Data, Kind, Primitive, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Comparison, Element, Expr, Function};
use crate::lang::source::Site;
use crate::lang::stack::with_stack;

/// Past this many alternatives or parts, a type is unknown.
const WIDEST_TYPE: usize = 512;

#[derive(Clone, Copy)]
pub enum Type<'a> {
    Unknown,
    /// A string, number, Bool or null that is written out.
    Literal(&'a Value<'a>),
    /// A literal that a contract names.
    Choice(&'a Value<'a>),
    /// With where a contract asks for it, if one does.
    Kind(Kind, Site),
    Bound(Comparison, &'a Value<'a>),
    /// A list that is written out.
    Items(&'a Items<'a>),
    List(&'a Lazy<'a>),
    Record(&'a Shape<'a>),
    Function(&'a Closure<'a>),
    Primitive(&'static Primitive),
    Contract(&'a Type<'a>),
    /// None of the parts is an `All`.
    All(&'a Parts<'a>),
    /// None of the alternatives is an `Either`. A use is wrong only if it suits none of them.
    Either(&'a Parts<'a>),
    /// The two sides of an `if`, neither of which is known to be dead.
    Branches(&'a Parts<'a>),
    /// The host would take the value, so a lenient run only warns.
    Late(&'a Type<'a>),
}

pub struct Parts<'a> {
    pub types: &'a [Type<'a>],
    kinds: Kinds,
    /// How many types it holds, at every depth.
    size: usize,
}

pub struct Items<'a> {
    pub elements: &'a [Element<'a>],
    pub scope: &'a Scope<'a>,
    pub element: OnceCell<Type<'a>>,
}

pub struct Closure<'a> {
    pub function: &'a Function<'a>,
    pub scope: &'a Scope<'a>,
    /// The scope of the body, where each parameter is anything that its contract takes.
    pub inside: OnceCell<&'a Scope<'a>>,
}

pub type Lazy<'a> = Cell<Pending<'a>>;

#[derive(Clone, Copy)]
pub enum Pending<'a> {
    Done(Type<'a>),
    Expression(&'a Expr<'a>, &'a Scope<'a>),
    Contract(&'a Lazy<'a>),
    /// A parameter: its contract, and its argument.
    Passed(&'a Lazy<'a>, &'a Lazy<'a>),
    /// All that a record's layers write for a field, with no contract applied.
    Written(&'a Lazy<'a>, Name<'a>),
}

impl<'a> Type<'a> {
    pub(super) const ANY: Type<'a> = Type::of(Kind::Any);

    pub(super) const fn of(kind: Kind) -> Type<'a> {
        Type::Kind(kind, Site::NONE)
    }

    pub(super) fn kinds(self) -> Kinds {
        match self {
            Type::Literal(value) | Type::Choice(value) => Kinds::of(*value),
            Type::Bound(Comparison::NotEqual, limit) if limit.is_null() => Kinds::NOT_NULL,
            Type::Unknown | Type::Kind(Kind::Any, _) | Type::Bound(..) => Kinds::ANY,
            Type::Kind(Kind::Bool, _) => Kinds::BOOL,
            Type::Kind(Kind::Number | Kind::Int | Kind::Nat, _) => Kinds::NUMBER,
            Type::Kind(Kind::String | Kind::Secret | Kind::Duration, _) => Kinds::STRING,
            Type::Items(_) | Type::List(_) => Kinds::LIST,
            Type::Record(_) => Kinds::RECORD,
            Type::Function(_) | Type::Primitive(_) => Kinds::FUNCTION,
            Type::Contract(_) => Kinds::CONTRACT,
            Type::All(parts) | Type::Either(parts) | Type::Branches(parts) => parts.kinds,
            Type::Late(inner) => inner.kinds(),
        }
    }

    /// The types directly inside it.
    pub(super) fn parts(self) -> &'a [Type<'a>] {
        match self {
            Type::All(parts) | Type::Either(parts) | Type::Branches(parts) => parts.types,
            Type::Late(inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// The first thing that `pick` finds in it or, at any depth, among its parts.
    pub(super) fn find<T>(self, pick: &impl Fn(Type<'a>) -> Option<T>) -> Option<T> {
        pick(self).or_else(|| self.parts().iter().find_map(|part| part.find(pick)))
    }

    pub(super) fn is_any(self) -> bool {
        matches!(self, Type::Kind(Kind::Any, _))
    }

    fn size(self) -> usize {
        match self {
            Type::All(parts) | Type::Either(parts) | Type::Branches(parts) => parts.size,
            Type::Late(inner) => inner.size() + 1,
            _ => 1,
        }
    }
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn literal(&self, data: Data<'a>, site: Site) -> Type<'a> {
        Type::Literal(self.alloc(data.at(site)))
    }

    pub(super) fn list_of(&self, element: Type<'a>) -> Type<'a> {
        Type::List(self.lazy(Pending::Done(element)))
    }

    pub(super) fn all(&self, parts: impl IntoIterator<Item = Type<'a>>) -> Type<'a> {
        let mut types = Vec::new();
        for part in parts {
            match part {
                Type::All(inner) => types.extend_from_slice(inner.types),
                _ => types.extend(Some(part).filter(|part| !part.is_any())),
            }
        }
        let kinds = types.iter().fold(Kinds::ANY, |kinds, part| kinds & part.kinds());
        // Contracts that contradict each other are for evaluation to report.
        let kinds = if kinds == Kinds::NONE { Kinds::ANY } else { kinds };
        if types.is_empty() { Type::ANY } else { self.compound(Type::All, &types, kinds) }
    }

    pub(super) fn either(&self, alternatives: impl IntoIterator<Item = Type<'a>>) -> Type<'a> {
        let mut types = Vec::new();
        for alternative in alternatives {
            match alternative {
                Type::Either(inner) => types.extend_from_slice(inner.types),
                _ => types.push(alternative),
            }
            if types.len() > WIDEST_TYPE {
                return Type::Unknown;
            }
        }
        let kinds = types.iter().fold(Kinds::NONE, |kinds, part| kinds | part.kinds());
        self.compound(Type::Either, &types, kinds)
    }

    pub(super) fn branches(&self, then: Type<'a>, otherwise: Type<'a>) -> Type<'a> {
        self.compound(Type::Branches, &[then, otherwise], then.kinds() | otherwise.kinds())
    }

    fn compound(
        &self,
        wrap: fn(&'a Parts<'a>) -> Type<'a>,
        types: &[Type<'a>],
        kinds: Kinds,
    ) -> Type<'a> {
        let size = 1 + types.iter().map(|part| part.size()).sum::<usize>();
        match types {
            [only] => *only,
            _ if types.is_empty() || size > WIDEST_TYPE => Type::Unknown,
            _ => wrap(self.alloc(Parts { types: self.keep(types), kinds, size })),
        }
    }

    /// The same type after a test for null has passed.
    pub(super) fn without_null(&self, known: Type<'a>) -> Type<'a> {
        let rest = || {
            let parts = known.parts().iter().filter(|part| part.kinds() != Kinds::NULL);
            parts.map(|part| self.without_null(*part))
        };
        match known {
            _ if !known.kinds().meets(Kinds::NULL) => known,
            Type::Literal(_) | Type::Choice(_) => Type::Unknown,
            Type::All(_) => self.all(rest()),
            Type::Either(_) | Type::Branches(_) => self.either(rest()),
            Type::Late(inner) => Type::Late(self.alloc(self.without_null(*inner))),
            _ => known,
        }
    }

    pub(super) fn lazy(&self, pending: Pending<'a>) -> &'a Lazy<'a> {
        self.alloc(Cell::new(pending))
    }

    /// A type that depends on itself is unknown.
    pub(super) fn force(&self, lazy: &'a Lazy<'a>) -> Type<'a> {
        if let Pending::Done(known) = lazy.get() {
            return known;
        }
        let known = with_stack(|| match lazy.replace(Pending::Done(Type::Unknown)) {
            Pending::Done(known) => known,
            Pending::Expression(expression, scope) => {
                self.infer(expression, Context::inferring(scope))
            }
            Pending::Contract(value) => self.as_contract(self.force(value)),
            Pending::Passed(contract, value) => {
                self.passed(self.force(contract), self.force(value))
            }
            Pending::Written(record, name) => match self.force(record) {
                Type::Record(shape) => self.written(shape, name),
                _ => Type::Unknown,
            },
        });
        lazy.set(Pending::Done(known));
        known
    }
}
