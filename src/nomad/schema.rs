//! Nomad's blocks, as `stdlib/nomad/blocks/` declares them: how their fields nest, and what the notes
//! of `stdlib/nomad/api.jl` say of each. Every reader of a job asks here.

use std::path::Path;

use crate::lang::eval::{Block, Described, Fault, Machine, Outcome, Record, Shape, Value};
use crate::lang::source::{Role, stdlib};

/// The value of a file in `stdlib/nomad/`.
pub fn load<'a>(machine: &Machine<'a>, name: &str) -> Outcome<Value<'a>> {
    machine.load(&Path::new(stdlib::ROOT).join("nomad").join(name), Role::Stdlib)
}

pub fn job_schema<'a>(machine: &Machine<'a>) -> Outcome<&'a Block<'a>> {
    machine.describe(load(machine, "blocks/job.jl")?.as_record().ok_or(Fault::REPORTED)?)
}

/// A record's field. None if it has no such field, or the value is not a record.
pub fn field_of<'a>(
    machine: &Machine<'a>,
    record: Value<'a>,
    name: &'a str,
) -> Outcome<Option<Value<'a>>> {
    record.as_record().map_or(Ok(None), |record| machine.lookup(record, machine.names.intern(name)))
}

/// The strings in a note or a table. One that is absent has none.
pub fn texts<'a>(machine: &Machine<'a>, list: Option<Value<'a>>) -> Outcome<Vec<&'a str>> {
    let elements = machine.elements(list.and_then(Value::as_list).unwrap_or_default())?;
    Ok(elements.into_iter().filter_map(Value::as_str).collect())
}

pub fn text_note<'a>(field: &Described<'a>, name: &str) -> Option<&'a str> {
    field.note(name)?.as_str()
}

/// What a field holds. Each kind of block comes with its schema.
#[derive(Clone, Copy)]
pub enum Nesting<'a> {
    /// A scalar, or a list or map of scalars.
    Plain,
    /// A record with no fixed fields. This is the schema that marks an inner record as not wrapped.
    FreeForm(&'a Record<'a>),
    /// Keys that go into the block's own JSON.
    Merged,
    Block(&'a Block<'a>),
    Repeated(&'a Block<'a>),
    Keyed(&'a Block<'a>),
}

impl<'a> Nesting<'a> {
    pub fn of(machine: &Machine<'a>, field: &Described<'a>) -> Outcome<Nesting<'a>> {
        Ok(match machine.shape(&field.value)? {
            _ if let Some(bare) = field.bare => Nesting::FreeForm(bare),
            _ if field.is_merged => Nesting::Merged,
            Shape::Block(schema) => Nesting::Block(schema),
            Shape::List(of) if let Shape::Block(schema) = machine.shape(of)? => {
                Nesting::Repeated(schema)
            }
            Shape::Map(of) if let Shape::Block(schema) = machine.shape(of)? => {
                Nesting::Keyed(schema)
            }
            _ => Nesting::Plain,
        })
    }

    pub fn schema(self) -> Option<&'a Block<'a>> {
        match self {
            Nesting::Block(schema) | Nesting::Repeated(schema) | Nesting::Keyed(schema) => {
                Some(schema)
            }
            Nesting::Plain | Nesting::FreeForm(_) | Nesting::Merged => None,
        }
    }

    pub fn repeats(self) -> bool {
        matches!(self, Nesting::Repeated(_) | Nesting::Keyed(_))
    }
}

/// The first field that passes the test, in a schema or in the blocks within it.
pub fn find_field<'a>(
    machine: &Machine<'a>,
    schema: &Block<'a>,
    test: &impl Fn(&Described<'a>) -> bool,
) -> Option<&'a Described<'a>> {
    let within = |field| find_field(machine, Nesting::of(machine, field).ok()?.schema()?, test);
    schema.fields.iter().find(|field| test(field)).or_else(|| schema.fields.iter().find_map(within))
}

/// How HCL writes a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HclForm<'a> {
    /// A block for a block or a map, and otherwise an attribute.
    Usual,
    Labelled,
    /// Blocks of this name.
    Block(&'a str),
    Attribute,
    BlockOrAttribute,
    None,
}

impl<'a> HclForm<'a> {
    pub fn of(field: &Described<'a>) -> HclForm<'a> {
        match text_note(field, "hcl") {
            Some("labelled") => HclForm::Labelled,

            Some("attribute") => HclForm::Attribute,
            Some("block_or_attribute") => HclForm::BlockOrAttribute,
            Some("none") => HclForm::None,
            _ => text_note(field, "block").map_or(HclForm::Usual, HclForm::Block),
        }
    }
}

/// The field that HCL's blocks of a name go in. Of `network` and `networks`, it is the list.
pub fn blocks_named<'a>(schema: &Block<'a>, name: &str) -> Option<&'a Described<'a>> {
    let is_named = |field: &&Described| {
        field.name.as_str() == name
            && !matches!(HclForm::of(field), HclForm::Block(_) | HclForm::None)
    };
    let list = schema.fields.iter().find(|field| HclForm::of(field) == HclForm::Block(name));
    list.or_else(|| schema.fields.iter().find(is_named))
}

/// The field whose block HCL implies around a block of this name, as a group around a job's `task`.
pub fn implied_around<'a>(schema: &Block<'a>, name: &str) -> Option<&'a Described<'a>> {
    schema.fields.iter().find(|field| text_note(field, "implied_around") == Some(name))
}
