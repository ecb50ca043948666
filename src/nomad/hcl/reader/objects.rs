//! Objects, and values as the names of fields.

use hcl_edit::expr::{Expression, Object, ObjectKey};
use indexmap::IndexMap;

use super::Translator;
use super::types::{Type, Typed};
use crate::lang::source::Span;
use crate::lang::syntax::ast::*;
use crate::nomad::convert::tree::Node;

/// An object's fields are found by linear search, so a larger object is typed as a map.
const MOST_FIELDS: usize = 1000;

/// The text that a key is sure to start with, and to end with.
fn ends_of<'a>(key: Segment<'a>) -> [&'a str; 2] {
    match key.kind {
        SegmentKind::Name(name) => [name, name],
        SegmentKind::Computed(Expr { kind: ExprKind::Template(pieces), .. }) => {
            [pieces.first(), pieces.last()]
                .map(|piece| if let Some(Piece::Text(text, _)) = piece { *text } else { "" })
        }
        _ => ["", ""],
    }
}

fn may_be_equal(first: Segment, second: Segment) -> bool {
    let ([start, end], [other_start, other_end]) = (ends_of(first), ends_of(second));
    (start.starts_with(other_start) || other_start.starts_with(start))
        && (end.ends_with(other_end) || other_end.ends_with(end))
}

impl<'t, 'a> Translator<'t, 'a> {
    /// A value as the name of a field.
    pub(super) fn key(&self, key: Node<'a>) -> Segment<'a> {
        let kind = match key.kind {
            ExprKind::Text(name) | ExprKind::Number(name) => SegmentKind::Name(name),
            ExprKind::Template(_) | ExprKind::Error => SegmentKind::Computed(key),
            _ => SegmentKind::Computed(self.tree.template(&[Piece::Insert(key)], key.span)),
        };
        Segment { kind, span: key.span }
    }

    fn object_key(&mut self, key: &'t ObjectKey) -> Segment<'a> {
        let span = self.span(key);
        let written = &self.source[span.range()];
        let node = match key {
            ObjectKey::Expression(Expression::Traversal(_)) => {
                let help = format!("write \"{written}\" for a name, or ({written}) for its value");
                self.refuse(span, "a key with `.` could mean two things", Some(help))
            }
            ObjectKey::Expression(Expression::String(_)) if !written.contains(['\\', '$', '%']) => {
                self.string(written.trim_matches('"'), span)
            }
            ObjectKey::Ident(_)
            | ObjectKey::Expression(
                Expression::Variable(_) | Expression::Null(_) | Expression::Bool(_),
            ) => self.string(written, span),
            ObjectKey::Expression(expression) => self.expression(expression).node,
        };
        self.key(node)
    }

    pub(super) fn object(&mut self, object: &'t Object, span: Span, wanted: Type<'a>) -> Typed<'a> {
        // Of equal keys the last wins. A computed key counts as unlike any other.
        let mut fields: IndexMap<Result<&str, usize>, (_, Type)> = IndexMap::new();
        for (index, (key, value)) in object.iter().enumerate() {
            let key = self.object_key(key);
            let name = if let SegmentKind::Name(name) = key.kind { Ok(name) } else { Err(index) };
            if let (Type::Object(known), Ok(name)) = (wanted.without_null(), name)
                && known.iter().all(|(other, _)| name != *other)
            {
                continue;
            }
            let value = self.expression_as(value.expr(), wanted.field(name.unwrap_or_default()));
            fields.shift_remove(&name);
            fields.insert(name, ((key, value.node), value.of));
        }
        let arena = self.tree.arena;
        let named: Option<Vec<_>> =
            fields.iter().map(|(name, (_, of))| Some((name.ok()?, *of))).collect();
        let of = match named.filter(|named| named.len() <= MOST_FIELDS) {
            Some(named) => Type::Object(arena.alloc_slice_copy(&named)),
            None => Type::Map(arena.alloc(Type::any_of(fields.values().map(|it| it.1), arena))),
        };
        let entries: Vec<_> = fields.values().map(|(entry, _)| *entry).collect();
        let (tree, keys) = (self.tree, entries.iter().map(|(key, _)| *key));
        let may_repeat = keys.clone().enumerate().any(|(index, key)| {
            matches!(key.kind, SegmentKind::Computed(_))
                && (entries.len() > MOST_FIELDS
                    || keys
                        .clone()
                        .enumerate()
                        .any(|(at, other)| at != index && may_be_equal(key, other)))
        });
        if may_repeat {
            let pair = |(key, value): &(Segment<'a>, Node<'a>)| {
                let key = match key.kind {
                    SegmentKind::Name(name) => tree.text(name, key.span),
                    SegmentKind::Computed(key) => key,
                    SegmentKind::Pattern(..) => tree.node(ExprKind::Error, key.span),
                };
                tree.list(&[key, value], key.span.to(value.span))
            };
            let pairs = tree.list(&entries.iter().map(pair).collect::<Vec<_>>(), span);
            return Typed { node: self.call_in("hcl", "object", &[pairs], span), of };
        }
        let write =
            |(key, value): &(Segment<'a>, Node<'a>)| tree.write(&[*key], Assignment::Define, value);
        Typed { node: tree.record(&entries.iter().map(write).collect::<Vec<_>>(), span), of }
    }
}
