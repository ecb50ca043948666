//! Nomad's blocks, as `stdlib/nomad/blocks/` declares them and `stdlib/nomad/api.jl` notes them.

use crate::lang::eval::{Block, Described};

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
        let text = |name| field.note(name).and_then(|note| note.as_str());
        match text("hcl") {
            Some("labelled") => HclForm::Labelled,
            Some("block") => HclForm::Block(text("name").unwrap_or_default()),
            Some("attribute") => HclForm::Attribute,
            Some("block_or_attribute") => HclForm::BlockOrAttribute,
            Some("none") => HclForm::None,
            _ => HclForm::Usual,
        }
    }
}

/// The field that HCL's blocks of a name go in. Where there are two, this is the list.
pub fn blocks_named<'a>(schema: &Block<'a>, name: &str) -> Option<&'a Described<'a>> {
    let is_named = |field: &&Described| {
        field.name.as_str() == name
            && !matches!(HclForm::of(field), HclForm::Block(_) | HclForm::None)
    };
    let list = schema.fields.iter().find(|field| HclForm::of(field) == HclForm::Block(name));
    list.or_else(|| schema.fields.iter().find(is_named))
}
