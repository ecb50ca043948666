//! A driver's `config` and its kin, so that they come out wrapped as Nomad's parser wraps them.
//!
//! The parser puts each block, and each object that is written out, in a list. The language wraps
//! every record that is not in a list or marked as bare.

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Body, Structure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Translator;
use super::types::Type;
use crate::lang::source::Span;
use crate::nomad::convert::tree::Node;

const MOST_LABELS: usize = 64;

fn may_be_record(of: Type) -> bool {
    of.without_null().is_record() || of.without_null() == Type::Unknown
}

impl<'t, 'a> Translator<'t, 'a> {
    pub(super) fn free_form(&mut self, body: &'t Body, span: Span) -> Node<'a> {
        self.free_body(body, span, true)
    }

    /// `is_wrapping` says whether the language would wrap a record in this place.
    fn free_body(&mut self, body: &'t Body, span: Span, is_wrapping: bool) -> Node<'a> {
        let (tree, mut items) = (self.tree, Vec::new());
        let (mut counts, mut seen) = (FxHashMap::default(), FxHashSet::default());
        body.blocks().for_each(|block| *counts.entry(block.ident.as_str()).or_insert(0) += 1);
        for structure in body {
            let (name, name_span) = self.name_of(structure);
            match structure {
                Structure::Attribute(_) if counts.contains_key(name) => {}
                Structure::Attribute(attribute) => items.push(tree.field(
                    name,
                    name_span,
                    self.free_value(&attribute.value, is_wrapping),
                )),
                Structure::Block(block) if is_wrapping && counts[name] == 1 => {
                    items.push(tree.field(name, name_span, self.free_block(block, true)));
                }
                Structure::Block(block) => {
                    let element = self.free_block(block, false);
                    items.push(tree.addition(name, name_span, element, seen.insert(name)));
                }
            }
        }
        tree.record(&tree.with_additions_joined(&items), span)
    }

    /// Each of the block's labels nests its body in one more record.
    fn free_block(&mut self, block: &'t Block, is_wrapping: bool) -> Node<'a> {
        let (tree, span) = (self.tree, self.span(block));
        if let Some(label) = block.labels.get(MOST_LABELS) {
            return self.past_limit(
                self.span(label),
                format!("a block has more than {MOST_LABELS} labels"),
            );
        }
        let body = self.free_body(&block.body, span, is_wrapping);
        block.labels.iter().rev().fold(body, |inner, label| {
            let inner = if is_wrapping { inner } else { tree.list(&[inner], span) };
            tree.record(&[tree.field(label.as_str(), self.span(label), inner)], span)
        })
    }

    fn free_value(&mut self, expression: &'t Expression, is_wrapping: bool) -> Node<'a> {
        let value = self.expression(expression);
        let (node, span) = (value.node, value.node.span);
        let holds_records = match value.of {
            Type::Object(fields) => fields.iter().any(|(_, of)| may_be_record(*of)),
            of => may_be_record(of.element(self.tree.arena)),
        };
        match expression.is_object() {
            true if is_wrapping && !holds_records => node,
            true => self.tree.list(&[node], span),
            false if is_wrapping && value.of.is_record() => {
                self.call_in("stanza", "bare", &[node], span)
            }
            false if is_wrapping && may_be_record(value.of) => {
                self.call_in("hcl", "free", &[node], span)
            }
            false => node,
        }
    }
}
