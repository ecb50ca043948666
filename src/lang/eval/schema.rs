//! A schema as Rust sees it: each field's shape, JSON keys and notes, read from its contracts.

use std::cell::Cell;

use super::{Contract, Data, Kind, Machine, Outcome, Record, State, Thunk, Value};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::resolve::Name;
use crate::lang::source::Site;

pub struct Block<'a> {
    pub schema: &'a Record<'a>,
    pub fields: &'a [Described<'a>],
    /// What a pattern asks of every field.
    element: Option<Value<'a>>,
}

pub struct Described<'a> {
    pub name: Name<'a>,
    /// The declaration, with its `##` comment above it.
    pub site: Site,
    pub contract: Value<'a>,
    pub value: Type<'a>,
    pub is_nullable: bool,
    /// Where the field goes in JSON. Each takes its share of what the earlier ones left.
    pub outlets: &'a [Outlet<'a>],
    /// A function that chooses the value, given the enclosing blocks.
    pub inherit: Option<Value<'a>>,
    /// A function that gives the field's JSON.
    pub convert: Option<Value<'a>>,
    /// Whether null, `[]` and `{}` go into the JSON.
    pub keeps_empty: bool,
    /// For a free-form record, the mark of a record in it that is not wrapped.
    pub bare: Option<&'a Record<'a>>,
    /// Whether the field's own fields go into the block's JSON.
    pub is_merged: bool,
    /// For keyed blocks, the field of each that its key is the default of.
    pub key_field: Option<Name<'a>>,
    /// The fields of all its notes, in the order written.
    notes: &'a [(Name<'a>, Value<'a>)],
}

#[derive(Clone, Copy)]
pub struct Outlet<'a> {
    pub key: Name<'a>,
    pub form: Form<'a>,
    /// Whether no note gives the key, so that it is the field's name in UpperCamelCase.
    pub is_derived: bool,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    Whole,
    Listed,
    ByName,
    Some(Value<'a>),
    First(Value<'a>),
}

/// A contract whose shape is worked out when first asked for, since that may load a file.
pub struct Type<'a> {
    contract: &'a Thunk<'a>,
    shape: Cell<Option<Shape<'a>>>,
}

#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Any,
    Bool,
    Int,
    Number,
    String,
    /// A string that may be written as a number or a Bool.
    Scalar,
    Duration,
    List(&'a Type<'a>),
    Map(&'a Type<'a>),
    Block(&'a Block<'a>),
}

impl<'a> Described<'a> {
    /// What the last note that has a field of this name says.
    pub fn note(&self, name: &str) -> Option<Value<'a>> {
        self.notes.iter().rfind(|(key, _)| key.as_str() == name).map(|(_, value)| *value)
    }
}

fn upper_camel_case(name: &str) -> String {
    let capitalized = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    name.split('_').map(capitalized).collect()
}

impl<'a> Machine<'a> {
    pub fn describe(&self, schema: &'a Record<'a>) -> Outcome<&'a Block<'a>> {
        let address = std::ptr::from_ref(schema).addr();
        if let Some(block) = self.blocks.borrow().get(&address) {
            return Ok(block);
        }
        let declarations = self.declarations(schema)?;
        let mut fields = Vec::new();
        for same in declarations.chunk_by(|first, second| first.name == second.name) {
            let both = |left, right| self.contract(Contract::Both(left, right)).at(Site::NONE);
            let contract =
                same[1..].iter().map(|declared| declared.contract).fold(same[0].contract, both);
            if let Some(name) = same[0].name {
                let key_field = self.key_field(self.instance(schema)?, name);
                fields.push(Described {
                    key_field,
                    ..self.describe_field(name, same[0].site, contract)?
                });
            }
        }
        let element = declarations
            .iter()
            .find(|declared| declared.name.is_none())
            .map(|declared| declared.contract);
        let block = &*self.arena.alloc(Block {
            schema,
            fields: self.arena.alloc_slice_fill_iter(fields),
            element,
        });
        self.blocks.borrow_mut().insert(address, block);
        Ok(block)
    }

    fn type_of(&self, contract: Value<'a>) -> Type<'a> {
        Type {
            contract: self.arena.alloc(Thunk::new(State::Done(contract))),
            shape: Cell::new(None),
        }
    }

    fn describe_field(
        &self,
        name: Name<'a>,
        site: Site,
        contract: Value<'a>,
    ) -> Outcome<Described<'a>> {
        let is_nullable = self.is_nullable(&[contract.into()]);
        let value = self.type_of(contract);
        let mut field = Described {
            name,
            site,
            contract,
            value,
            is_nullable,
            outlets: &[],
            inherit: None,
            convert: None,
            keeps_empty: false,
            bare: None,
            is_merged: false,
            key_field: None,
            notes: &[],
        };
        let (mut outlets, mut notes) = (Vec::new(), Vec::new());
        let mut needs_outlet = true;
        for part in self.conjuncts(contract, false) {
            let Data::Contract(Contract::Note(Value { data: Data::Record(note), .. })) = part.data
            else {
                continue;
            };
            let start = notes.len();
            for member in self.members(note)? {
                notes.push((member.name, self.force(&member.value)?));
            }
            let get = |name: &str| {
                let found = notes[start..].iter().find(|(key, _)| key.as_str() == name);
                found.map_or(Data::Null.at(site), |(_, value)| *value)
            };
            let form = get("form").as_str();
            if let Some(key) = get("key").as_str() {
                let form = match form {
                    Some("listed") => Form::Listed,
                    Some("by_name") => Form::ByName,
                    Some("some") => Form::Some(get("test")),
                    Some("first") => Form::First(get("test")),
                    _ => Form::Whole,
                };
                needs_outlet = matches!(form, Form::Some(_) | Form::First(_));
                outlets.push(Outlet { key: self.names.intern(key), form, is_derived: false });
            }
            match form {
                Some("inherited") => field.inherit = Some(get("choose")),
                Some("free_form") => field.bare = get("bare").as_record(),
                Some("merged") => (field.is_merged, needs_outlet) = (true, false),
                Some("left_out") => needs_outlet = false,
                Some("converted") => field.convert = Some(get("convert")),
                Some("kept") => field.keeps_empty = true,
                _ => {}
            }
        }
        if needs_outlet {
            let key = self.names.intern(self.arena.alloc_str(&upper_camel_case(name.as_str())));
            outlets.push(Outlet { key, form: Form::Whole, is_derived: true });
        }
        let notes = self.arena.alloc_slice_copy(&notes);
        Ok(Described { notes, outlets: self.arena.alloc_slice_copy(&outlets), ..field })
    }

    #[inline]
    pub fn shape(&self, of: &Type<'a>) -> Outcome<Shape<'a>> {
        if let Some(shape) = of.shape.get() {
            return Ok(shape);
        }
        let shape = self.shape_of(self.force(of.contract)?, true)?;
        of.shape.set(Some(shape));
        Ok(shape)
    }

    pub(super) fn shape_of(&self, contract: Value<'a>, is_outermost: bool) -> Outcome<Shape<'a>> {
        let parts = self.conjuncts(contract, false);
        let records: Vec<&Record> = parts.iter().filter_map(|part| part.as_record()).collect();
        if !records.is_empty() {
            return Ok(
                match self.describe(if let [only] = records[..] {
                    only
                } else {
                    self.merge(&records)
                })? {
                    Block { fields: [], element: Some(element), .. } => {
                        Shape::Map(self.arena.alloc(self.type_of(*element)))
                    }
                    Block { fields: [], .. } => Shape::Any,
                    block => Shape::Block(block),
                },
            );
        }
        let inner = |part: Value<'a>| self.deeper(part.site(), || self.shape_of(part, false));
        let mut shape = Shape::Any;
        for part in parts {
            let narrower = match part.data {
                Data::Bool(_) | Data::Contract(Contract::Kind(Kind::Bool)) => Shape::Bool,
                Data::Int(_) | Data::Contract(Contract::Kind(Kind::Int | Kind::Nat)) => Shape::Int,
                Data::Float(_) | Data::Contract(Contract::Kind(Kind::Number)) => Shape::Number,
                Data::Text(_) | Data::Contract(Contract::Kind(Kind::String | Kind::Secret)) => {
                    Shape::String
                }
                Data::Contract(Contract::Kind(Kind::Duration)) => Shape::Duration,
                Data::Contract(Contract::List(contract)) => {
                    Shape::List(self.arena.alloc(Type { contract, shape: Cell::new(None) }))
                }
                Data::Contract(Contract::Nullable(contract)) => inner(self.force(contract)?)?,
                Data::Contract(Contract::Either(alternatives)) => {
                    let shapes: Vec<Shape> = self.all(
                        alternatives.iter().filter(|part| !part.is_null()).map(|part| inner(*part)),
                    )?;
                    shapes.into_iter().reduce(Shape::widened).unwrap_or(Shape::Any)
                }
                Data::Contract(Contract::Note(_)) if !is_outermost => {
                    let problem = Problem::new(
                        Code::BadContract,
                        "a JSON note must stand outside `?` and `|`",
                    );
                    return Err(
                        self.fault(problem.at(self.span(part.site()), "it would be lost here"))
                    );
                }
                _ => continue,
            };
            if matches!(
                (shape, narrower),
                (Shape::Any, _) | (Shape::String, Shape::Duration) | (Shape::Number, Shape::Int)
            ) {
                shape = narrower;
            }
        }
        Ok(shape)
    }
}

impl<'a> Shape<'a> {
    /// The shape of a union.
    fn widened(self, other: Shape<'a>) -> Shape<'a> {
        use Shape::*;
        match (self, other) {
            (Duration, Duration | Int | String) | (Int | String, Duration) => Duration,
            (Bool, Bool) | (Int, Int) | (String, String) => self,
            (Int | Number, Int | Number) => Number,
            (Bool | Int | Number | String | Scalar, Bool | Int | Number | String | Scalar) => {
                Scalar
            }
            _ => Any,
        }
    }
}
