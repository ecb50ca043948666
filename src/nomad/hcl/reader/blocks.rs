//! Blocks, by what the schema says of each field.

use hcl_edit::structure::{Block as Written, Body, Structure};
use indexmap::IndexMap;

use super::Translator;
use super::types::Type;
use crate::lang::eval::{Block, Described, Outcome, Shape};
use crate::lang::source::Span;
use crate::lang::syntax::ast::*;

use crate::nomad::convert::keys::Keys;
use crate::nomad::convert::tree::Node;
use crate::nomad::schema::{HclForm, Nesting, blocks_named, implied_around, text_note};

/// What a block's opening line says, which its body needs to know.
#[derive(Clone, Copy, Default)]
pub struct Heading<'t> {
    pub kind: &'t str,
    /// The field that the block's key or label stands for.
    pub key_field: Option<&'t str>,
    pub is_labelled: bool,
}

/// A block as it is written, or as a `dynamic` block makes it.
#[derive(Clone, Copy)]
pub struct Occurrence<'t, 'a> {
    pub kind: &'t str,
    pub kind_span: Span,
    pub label: Option<Node<'a>>,
    pub body: &'t Body,
    pub span: Span,
    /// In a `dynamic` block, the name of the iterator.
    pub iterator: Option<&'t str>,
}

/// The keys that a body's blocks have taken so far, and where each name first appears.
#[derive(Default)]
pub struct Siblings<'t> {
    keys: IndexMap<&'t str, Keys>,
    first: IndexMap<&'t str, Span>,
}

/// Whether blocks of this name have a label. None if the schema has no such block.
fn takes_label(schema: &Block, kind: &str) -> Option<bool> {
    let field = blocks_named(schema, kind).or_else(|| implied_around(schema, kind));
    field.map(|field| HclForm::of(field) == HclForm::Labelled)
}

impl<'t, 'a: 't> Translator<'t, 'a> {
    pub(super) fn body(
        &mut self,
        body: &'t Body,
        schema: &'a Block<'a>,
        heading: Heading<'t>,
    ) -> Outcome<Vec<Item<'a>>> {
        let (mut items, mut siblings) = (Vec::new(), Siblings::default());

        let mut first_blocks = IndexMap::new();
        for structure in body {
            self.spend(1, self.span(structure))?;
            let (name, span) = self.name_of(structure);
            if structure.is_block() {
                first_blocks.entry(name).or_insert(span);
            }
            match structure {
                Structure::Attribute(attribute) => {
                    siblings.first.entry(name).or_insert(span);
                    if let Some(block) = first_blocks.get(name) {
                        self.repeated(name, span, *block);
                    } else {
                        self.attribute(attribute, body, schema, heading, &mut items)?;
                    }
                }
                Structure::Block(block) if self.misplaced_blocks.contains(&self.span(block)) => {}
                Structure::Block(block) if block.has_ident("dynamic") => {
                    self.loops.push(self.span(block));
                    items.extend(self.dynamic(block, |this, made, items| {
                        this.check_dynamic_labels(block, made, takes_label(schema, made.kind));
                        this.block(made, schema, &mut siblings, items)
                    })?);
                }
                Structure::Block(block) => {
                    if !siblings.keys.contains_key(name)
                        && let Some(field) = blocks_named(schema, name)
                    {
                        items.extend(self.places_for_implied_blocks(body, field, self.span(block)));
                    }
                    let occurrence = self.occurrence(block, schema);
                    self.block(occurrence, schema, &mut siblings, &mut items)?;
                }
            }
        }
        Ok(self.tree.with_additions_joined(&items))
    }

    fn occurrence(&self, block: &'t Written, schema: &'a Block<'a>) -> Occurrence<'t, 'a> {
        let (kind, field) = (block.ident.as_str(), blocks_named(schema, &block.ident));
        let mut label = None;
        if takes_label(schema, kind) == Some(true) {
            label = self.label(block).map(|(text, span)| self.tree.text(text, span));
        } else if let Some(field) = field {
            let help = field
                .key_field
                .zip(block.labels.first())
                .map(|(key, label)| format!("write `{key} = \"{}\"` inside it", label.as_str()));
            self.no_label(block, help);
        }
        Occurrence {
            kind,
            kind_span: self.span(&block.ident),
            label,
            body: &block.body,
            span: self.span(block),
            iterator: None,
        }
    }

    /// Nomad puts implied blocks ahead of the written ones. This gives an empty block for each that
    /// comes after `first`, the field's first written block, to hold its place in the order.
    fn places_for_implied_blocks(
        &self,
        body: &'t Body,
        field: &Described,
        first: Span,
    ) -> Vec<Item<'a>> {
        let Some(inner) = text_note(field, "implied_around") else { return Vec::new() };
        let (tree, span) = (self.tree, Span { end: first.start, ..first });
        let later = body.get_blocks(inner).filter(|block| self.span(*block).start > span.start);
        let place = |name: &str| {
            tree.block(&[field.name.as_str(), name].map(|name| tree.segment(name, span)), &[], span)
        };
        later.filter_map(|block| block.labels.first()).map(|label| place(label.as_str())).collect()
    }

    fn block(
        &mut self,
        block: Occurrence<'t, 'a>,
        schema: &'a Block<'a>,
        siblings: &mut Siblings<'t>,
        items: &mut Vec<Item<'a>>,
    ) -> Outcome<()> {
        let (tree, Occurrence { kind, kind_span, span, .. }) = (self.tree, block);
        if let Some(outer) = implied_around(schema, kind) {
            items.extend(self.in_implied_block(block, outer)?);
            return Ok(());
        }
        let Some(field) = blocks_named(schema, kind) else {
            match schema.fields.iter().find(|field| field.name.as_str() == kind).map(HclForm::of) {
                Some(HclForm::Block(name)) => {
                    _ = self.refuse(
                        kind_span,
                        format!("there is no `{kind}` block"),
                        Some(format!("write one `{name}` block for each")),
                    )
                }
                Some(_) => {
                    _ = self.refuse(kind_span, format!("there is no `{kind}` block in HCL"), None)
                }
                // An unknown name is passed on, so that the schema's check reports it with a near
                // miss.
                None => items.push(tree.field(kind, kind_span, tree.record(&[], span))),
            }
            return Ok(());
        };
        let earlier = siblings.first.get(kind).copied();
        siblings.first.entry(kind).or_insert(kind_span);
        let heading = Heading { kind, ..Heading::default() };

        let value = match (Nesting::of(self.machine, field)?, self.machine.shape(&field.value)?) {
            (Nesting::Keyed(inner), _) => {
                let keys = siblings.keys.entry(kind).or_default();
                items.push(self.keyed_block(block, field, inner, keys)?);
                return Ok(());
            }
            (Nesting::Repeated(inner), _) => {
                let record = tree.record(&self.body(block.body, inner, heading)?, span);
                let is_first = earlier.is_none() && block.iterator.is_none();
                let has_own_field = schema.fields.iter().any(|field| field.name.as_str() == kind);
                match is_first && has_own_field {
                    true => items.push(tree.field(kind, kind_span, record)),
                    false => {
                        items.push(tree.addition(field.name.as_str(), kind_span, record, is_first))
                    }
                }
                return Ok(());
            }
            (Nesting::FreeForm(_), _) => self.free_form(block.body, span),
            (Nesting::Block(inner), _) => {
                tree.record(&self.body(block.body, inner, heading)?, span)
            }
            // A block with no fields, such as a gateway's `mesh`.
            (_, Shape::Any) if HclForm::of(field) == HclForm::Usual => {
                self.free_form(block.body, span)
            }
            (_, Shape::Map(element)) if HclForm::of(field) != HclForm::Attribute => {
                self.map(block, Type::of_shape(self.machine, self.machine.shape(element)?)?)
            }
            _ => self.refuse(
                kind_span,
                format!("`{kind}` is an argument, not a block"),
                Some(format!("write `{kind} = …`")),
            ),
        };
        // `dynamic` blocks may repeat a name: only evaluation tells how many blocks they make.
        match earlier.filter(|_| block.iterator.is_none() && !self.is_dynamic_at(earlier)) {
            Some(first) => self.repeated(kind, kind_span, first),
            None => items.push(tree.field(kind, kind_span, value)),
        }
        Ok(())
    }

    fn is_dynamic_at(&self, span: Option<Span>) -> bool {
        span.is_some_and(|span| self.source[..span.start as usize].trim_end().ends_with("dynamic"))
    }

    /// Puts a block in one of `outer`'s blocks that has the same label, as a job's `task` in a group.
    fn in_implied_block(
        &mut self,
        block: Occurrence<'t, 'a>,
        outer: &Described<'a>,
    ) -> Outcome<Option<Item<'a>>> {
        let (machine, tree, Occurrence { kind, kind_span, .. }) = (self.machine, self.tree, block);
        let field =
            Nesting::of(machine, outer)?.schema().and_then(|outer| blocks_named(outer, kind));
        let Some((field, label)) = field.zip(block.label) else { return Ok(None) };
        let Some(schema) = Nesting::of(machine, field)?.schema() else { return Ok(None) };
        let (key, key_field) = (self.key(label), field.key_field.map(|name| name.as_str()));
        let body = self.body(block.body, schema, Heading { kind, key_field, is_labelled: true })?;
        let path =
            [tree.segment(outer.name.as_str(), kind_span), key, tree.segment(kind, kind_span), key];
        Ok(Some(tree.block(&path, &body, block.span)))
    }

    pub(super) fn no_blocks(&self, body: &Body, owner: &str) {
        for block in body.blocks() {
            let help = match block.ident.as_str() {
                "dynamic" => format!("write `{owner} = {{ for … }}` where Nomad takes that"),
                name => format!("write `{name} = {{ … }}`"),
            };
            self.refuse(
                self.span(&block.ident),
                format!("`{owner}` cannot hold a block"),
                Some(help),
            );
        }
    }

    fn map(&mut self, block: Occurrence<'t, 'a>, element: Type<'a>) -> Node<'a> {
        self.no_blocks(block.body, block.kind);
        let mut items = Vec::new();
        for attribute in block.body.attributes() {
            let mut value = self.expression_as(&attribute.value, element).node;
            if matches!(value.kind, ExprKind::Null) {
                let message = format!("Nomad takes no null in `{}`", block.kind);
                value = self.refuse(value.span, message, Some("leave the argument out".to_owned()));
            }
            items.push(self.tree.field(&attribute.key, self.span(&attribute.key), value));
        }
        self.tree.record(&items, block.span)
    }
}
