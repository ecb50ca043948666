//! Blocks that repeat under keys, and the key that each gets.

use hcl_edit::structure::Body;

use super::Translator;
use super::blocks::{Heading, Occurrence};
use super::names::BindingRole;
use super::types::Type;
use crate::lang::eval::{Block, Described, Outcome};
use crate::lang::source::Span;
use crate::lang::syntax::ast::*;
use crate::nomad::convert::keys::Keys;
use crate::nomad::convert::tree::Node;
use crate::nomad::schema::{HclForm, text_note};

impl<'t, 'a: 't> Translator<'t, 'a> {
    /// The key is the block's label or name where that is free and reads well. Otherwise one is
    /// made up, and the name is written out.
    pub(super) fn keyed_block(
        &mut self,
        block: Occurrence<'t, 'a>,
        field: &'a Described<'a>,
        schema: &'a Block<'a>,
        keys: &mut Keys,
    ) -> Outcome<Item<'a>> {
        let (tree, Occurrence { kind, kind_span, body, span, .. }) = (self.tree, block);
        let (key_field, is_labelled) =
            (field.key_field.map(|name| name.as_str()), HclForm::of(field) == HclForm::Labelled);
        let attribute =
            key_field.filter(|_| !is_labelled).and_then(|name| body.get_attribute(name));
        let mut name = block
            .label
            .or_else(|| attribute.map(|name| self.expression_as(&name.value, Type::String).node));
        match name.map(|name| (name.kind, name.span)) {
            Some((ExprKind::Text(text), span)) if key_field.is_none() => {
                name = Some(tree.text(&text.to_lowercase(), span))
            }
            None => name = text_note(field, "unnamed").map(|name| tree.text(name, kind_span)),
            _ => {}
        }
        let is_key = name.is_some_and(|name| match name.kind {
            _ if block.iterator.is_some() => is_labelled,
            ExprKind::Text(text) => {
                !text.is_empty()
                    && (key_field != Some("name") || is_labelled || !text.contains("${"))
                    && keys.claim(text)
            }
            _ => false,
        });

        let heading =
            Heading { kind, key_field: key_field.filter(|_| is_key || is_labelled), is_labelled };
        let mut items = self.body(body, schema, heading)?;
        let key = match name {
            Some(name) if is_key => self.key(name),
            _ => {
                if let Some(key_field) =
                    key_field.filter(|_| attribute.is_none_or(|name| name.value.is_null()))
                {
                    let start = Span { end: span.start, ..span };
                    let name = name.unwrap_or(tree.node(ExprKind::Null, start));
                    let brace = self.source[span.range()].find('{').unwrap_or(0) as u32;
                    let span = Span { start: span.start + brace, ..start };
                    items.insert(0, Item { span, ..tree.field(key_field, start, name) });
                }
                let hint = keys.invent(hint_for(name, body).unwrap_or(kind));
                self.invented_key(&hint, block)
            }
        };
        Ok(tree.block(&[tree.segment(kind, kind_span), key], &items, span))
    }

    /// A key made from `hint`. In a `dynamic` block it includes the iterator's key, to stay unique.
    fn invented_key(&mut self, hint: &str, block: Occurrence<'t, 'a>) -> Segment<'a> {
        let (tree, span) = (self.tree, block.kind_span);
        let Some(turn) =
            block.iterator.and_then(|iterator| self.bound(iterator, BindingRole::Key, span))
        else {
            return tree.segment(hint, span);
        };
        let turn = if turn.of.is_scalar() {
            turn.node
        } else {
            tree.call(self.global("str", span), &[turn.node], span)
        };
        let pieces =
            [Piece::Text(tree.arena.alloc_str(&format!("{hint}.")), span), Piece::Insert(turn)];
        self.key(tree.template(&pieces, span))
    }
}

/// A word from the block that tells it from its siblings.
fn hint_for<'t>(name: Option<Node<'t>>, body: &'t Body) -> Option<&'t str> {
    let literal = |name| body.get_attribute(name)?.value.as_str();
    let own =
        name.and_then(|name| if let ExprKind::Text(text) = name.kind { Some(text) } else { None });
    let file = literal("source").and_then(|source| {
        source.split(['?', '#']).next()?.trim_end_matches('/').rsplit('/').next()
    });
    [own, literal("type"), literal("port"), file]
        .into_iter()
        .flatten()
        .find(|hint| !hint.is_empty() && !hint.contains("${"))
}
