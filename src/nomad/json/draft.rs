//! A job between JSON and the tree: it has the schema's fields, and can still be changed.

use super::node::{self, Member};
use crate::lang::encoding::record;
use crate::lang::eval::{Block, Data, Described, Machine, Outcome, Value};
use crate::lang::source::{Site, Span};
use crate::nomad::convert::spend;
use crate::nomad::convert::tree::Node;
use crate::nomad::schema::Nesting;

/// A block's place in [`Draft::blocks`].
pub type Handle = usize;

pub const JOB: Handle = 0;

#[derive(Default)]
pub struct Draft<'a> {
    pub blocks: Vec<DraftBlock<'a>>,
}

pub struct DraftBlock<'a> {
    pub schema: &'a Block<'a>,
    pub span: Span,
    /// The JSON key that the block stood under.
    pub from: &'a str,
    /// One for each of the schema's fields.
    pub slots: Vec<Slot<'a>>,
    /// The keys that hold the server's state, which `stdlib/nomad/reading/state.jl` lists.
    pub state: Vec<Member<'a>>,
    /// What to make the block's key from, if it has no name of its own.
    pub key_hint: Option<&'a str>,
    pub is_dropped: bool,
}

#[derive(Default)]
pub struct Slot<'a> {
    /// The span of the JSON key.
    pub span: Option<Span>,
    pub value: Option<Node<'a>>,
    pub blocks: Vec<Handle>,
    /// Whether the value is written even if it looks like the schema's default.
    pub is_pinned: bool,
}

impl<'a> DraftBlock<'a> {
    pub fn slot(&self, name: &str) -> Option<&Slot<'a>> {
        self.slots.get(self.index_of(name)?)
    }

    pub fn slot_mut(&mut self, name: &str) -> Option<&mut Slot<'a>> {
        self.index_of(name).map(|index| &mut self.slots[index])
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.schema.fields.iter().position(|field| field.name.as_str() == name)
    }

    pub fn fields(&self) -> impl Iterator<Item = (&'a Described<'a>, &Slot<'a>)> {
        self.schema.fields.iter().zip(&self.slots)
    }

    /// What a plain field is when it is not written. None if it is required.
    pub fn default_of(&self, machine: &Machine<'a>, field: &Described<'a>) -> Option<Value<'a>> {
        machine.lookup(self.schema.schema, field.name).ok().flatten()
    }

    /// A plain field's value, or None if it is the default.
    pub fn written(
        &self,
        machine: &Machine<'a>,
        field: &Described<'a>,
        slot: &Slot<'a>,
    ) -> Option<Node<'a>> {
        let is_default = |value| {
            field.bare.is_none()
                && self
                    .default_of(machine, field)
                    .is_some_and(|default| node::is_same(machine, value, default))
        };
        slot.value.filter(|value| slot.is_pinned || !is_default(value))
    }
}

impl<'a> Draft<'a> {
    pub fn remaining<'d>(&'d self, slot: &'d Slot) -> impl Iterator<Item = Handle> + use<'d, 'a> {
        slot.blocks.iter().copied().filter(|handle| !self.blocks[*handle].is_dropped)
    }

    /// The names of the fields that differ from their defaults.
    pub fn written(&self, machine: &Machine<'a>, handle: Handle) -> Vec<&'a str> {
        let block = &self.blocks[handle];
        let says_something = |field: &Described<'a>, slot: &Slot<'a>| {
            let is_always_there =
                !field.is_nullable && matches!(Nesting::of(machine, field), Ok(Nesting::Block(_)));
            block.written(machine, field, slot).is_some()
                || self
                    .remaining(slot)
                    .any(|inner| !is_always_there || !self.written(machine, inner).is_empty())
        };
        let fields = block.fields().filter(|(field, slot)| says_something(field, slot));
        fields.map(|(field, _)| field.name.as_str()).collect()
    }

    /// A block as `stdlib/nomad/reading/edits.jl` describes it.
    pub fn view(&self, machine: &Machine<'a>, handle: Handle) -> Outcome<Value<'a>> {
        let block = &self.blocks[handle];
        spend(machine, block.slots.len(), block.span)?;
        let null = Data::Null.at(Site::NONE);
        let written = self.written(machine, handle);
        let written = written.iter().map(|name| machine.text(name).at(Site::NONE));
        let mut fields = vec![
            ("handle", Data::Int(handle as i64).at(Site::NONE)),
            ("from", machine.text(block.from).at(Site::NONE)),
            ("written", machine.list(written).at(Site::NONE)),
            ("state", node::members_to_value(machine, &block.state)),
        ];
        for (field, slot) in block.fields() {
            let inner: Vec<Value> =
                machine.all(self.remaining(slot).map(|inner| self.view(machine, inner)))?;
            let value = match (slot.value, Nesting::of(machine, field)?) {
                (Some(value), _) => node::to_value(machine, value),
                (None, Nesting::Repeated(_) | Nesting::Keyed(_)) => {
                    machine.list(inner).at(Site::NONE)
                }
                (None, Nesting::Block(_)) => inner.first().copied().unwrap_or(null),
                (None, Nesting::FreeForm(_)) => record(machine, &[], Site::NONE),
                (None, Nesting::Plain | Nesting::Merged) => {
                    block.default_of(machine, field).unwrap_or(null)
                }
            };
            fields.push((field.name.as_str(), value));
        }
        Ok(record(machine, &fields, Site::NONE))
    }
}
