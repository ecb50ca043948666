//! Blocks, by what the schema says of each field.

use hcl_edit::structure::{Block as Written, Body, Structure};
use indexmap::IndexMap;

use super::Translator;
use super::types::Type;
use crate::lang::eval::{Block, Described, Machine, Outcome, Shape};
use crate::lang::source::Span;
use crate::lang::syntax::ast::*;
use crate::nomad::convert::blocks_of;
use crate::nomad::convert::keys::Keys;
use crate::nomad::convert::tree::Node;
use crate::nomad::schema::{HclForm, blocks_named};

/// What the line that opens a block tells of its body.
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

/// What the blocks of one body have taken so far.
#[derive(Default)]
pub struct Siblings<'t> {
    keys: IndexMap<&'t str, Keys>,
    first: IndexMap<&'t str, Span>,
}

fn inner_block<'a>(machine: &Machine<'a>, field: &Described<'a>) -> Outcome<Option<&'a Block<'a>>> {
    Ok(blocks_of(machine, field)?.map(|(schema, _)| schema))
}

impl<'t, 'a: 't> Translator<'t, 'a> {
    pub(super) fn body(
        &mut self,
        body: &'t Body,
        schema: &'a Block<'a>,
        heading: Heading<'t>,
    ) -> Outcome<Vec<Item<'a>>> {
        let (mut items, mut siblings) = (Vec::new(), Siblings::default());
        let is_job = heading.kind.is_empty();
        let mut first_blocks = IndexMap::new();
        for structure in body {
            self.spend(1, self.span(structure))?;
            if let Structure::Block(block) = structure {
                first_blocks.entry(block.ident.as_str()).or_insert(block);
            }
            match structure {
                Structure::Attribute(attribute) => {
                    siblings
                        .first
                        .entry(attribute.key.as_str())
                        .or_insert(self.span(&attribute.key));
                    if let Some(block) = first_blocks.get(attribute.key.as_str()) {
                        self.repeated(
                            &attribute.key,
                            self.span(&attribute.key),
                            self.span(&block.ident),
                        );
                    } else {
                        self.attribute(attribute, body, schema, heading, &mut items)?;
                    }
                }
                Structure::Block(block) if block.has_ident("dynamic") => {
                    items.extend(self.dynamic(block, |this, made, items| {
                        this.check_dynamic_labels(
                            block,
                            made,
                            this.takes_label(schema, made.kind, is_job),
                        );
                        this.block(made, schema, is_job, &mut siblings, items)
                    })?);
                }
                Structure::Block(block) => {
                    if is_job && block.has_ident("group") && !siblings.keys.contains_key("group") {
                        items.extend(self.places_for_lone_tasks(body, self.span(block)));
                    }
                    let occurrence = self.occurrence(block, schema, is_job);
                    self.block(occurrence, schema, is_job, &mut siblings, &mut items)?;
                }
            }
        }
        Ok(self.tree.with_additions_joined(&items))
    }

    /// None where there is no such block.
    fn takes_label(&self, schema: &'a Block<'a>, kind: &str, is_job: bool) -> Option<bool> {
        let field = blocks_named(schema, kind);
        field
            .map(|field| HclForm::of(field) == HclForm::Labelled)
            .or((is_job && kind == "task").then_some(true))
    }

    fn occurrence(
        &self,
        block: &'t Written,
        schema: &'a Block<'a>,
        is_job: bool,
    ) -> Occurrence<'t, 'a> {
        let (kind, field) = (block.ident.as_str(), blocks_named(schema, &block.ident));
        let mut label = None;
        if self.takes_label(schema, kind, is_job) == Some(true) {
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

    /// A task directly in a job gets a group of its own, ahead of the others.
    fn places_for_lone_tasks(&self, body: &'t Body, first_group: Span) -> Vec<Item<'a>> {
        let (tree, span) = (self.tree, Span { end: first_group.start, ..first_group });
        let later = body.get_blocks("task").filter(|task| self.span(*task).start > span.start);
        let place = |name: &str| {
            tree.write(
                &[tree.segment("group", span), tree.segment(name, span)],
                Assignment::Define,
                tree.record(&[], span),
            )
        };
        later.filter_map(|task| task.labels.first()).map(|label| place(label.as_str())).collect()
    }

    fn block(
        &mut self,
        block: Occurrence<'t, 'a>,
        schema: &'a Block<'a>,
        is_job: bool,
        siblings: &mut Siblings<'t>,
        items: &mut Vec<Item<'a>>,
    ) -> Outcome<()> {
        let (tree, Occurrence { kind, kind_span, span, .. }) = (self.tree, block);
        if is_job && kind == "task" {
            return self.lone_task(block, schema, items);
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
                // The schema knows best what was meant.
                None => items.push(tree.field(kind, kind_span, tree.record(&[], span))),
            }
            return Ok(());
        };
        let earlier = siblings.first.get(kind).copied();
        siblings.first.entry(kind).or_insert(kind_span);
        let heading = Heading { kind, ..Heading::default() };

        let value = match (self.machine.shape(&field.value)?, inner_block(self.machine, field)?) {
            (Shape::Map(_), Some(inner)) => {
                items.push(self.keyed_block(
                    block,
                    field,
                    inner,
                    siblings.keys.entry(kind).or_default(),
                )?);
                return Ok(());
            }
            (Shape::List(_), Some(inner)) => {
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
            _ if field.bare.is_some() => self.free_form(block.body, span),
            (_, Some(inner)) => tree.record(&self.body(block.body, inner, heading)?, span),
            // A block with no fields, such as a gateway's `mesh`.
            (Shape::Any, None) if HclForm::of(field) == HclForm::Usual => {
                self.free_form(block.body, span)
            }
            (Shape::Map(element), None) if HclForm::of(field) != HclForm::Attribute => {
                self.map(block, Type::of_shape(self.machine, self.machine.shape(element)?)?)
            }
            _ => self.refuse(
                kind_span,
                format!("`{kind}` is an argument, not a block"),
                Some(format!("write `{kind} = …`")),
            ),
        };
        // Which of several `dynamic` blocks makes one is not known yet.
        match earlier.filter(|_| block.iterator.is_none() && !self.is_dynamic_at(earlier)) {
            Some(first) => self.repeated(kind, kind_span, first),
            None => items.push(tree.field(kind, kind_span, value)),
        }
        Ok(())
    }

    fn is_dynamic_at(&self, span: Option<Span>) -> bool {
        span.is_some_and(|span| self.source[..span.start as usize].trim_end().ends_with("dynamic"))
    }

    fn lone_task(
        &mut self,
        block: Occurrence<'t, 'a>,
        job: &'a Block<'a>,
        items: &mut Vec<Item<'a>>,
    ) -> Outcome<()> {
        let inner = |schema: &'a Block<'a>, name| {
            blocks_named(schema, name).map_or(Ok(None), |field| inner_block(self.machine, field))
        };
        let task = inner(job, "group")?.map_or(Ok(None), |group| inner(group, "task"))?;
        if let Some((schema, label)) = task.zip(block.label) {
            let (tree, key) = (self.tree, self.key(label));
            let body = self.body(
                block.body,
                schema,
                Heading { kind: "task", key_field: Some("name"), is_labelled: true },
            )?;
            let path = [
                tree.segment("group", block.kind_span),
                key,
                tree.segment("task", block.kind_span),
                key,
            ];
            items.push(tree.write(&path, Assignment::Define, tree.record(&body, block.span)));
        }
        Ok(())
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
