//! HCL's conversions. A literal is converted here and now, and anything else by a call.

use hcl_edit::expr::Expression;

use super::Translator;
use super::types::{Type, Typed};
use crate::lang::eval::Data;
use crate::lang::source::{Site, Span};
use crate::lang::syntax::ast::ExprKind;
use crate::lang::syntax::duration;
use crate::nomad::convert::tree::Node;

/// A number as HCL prints it: `1.10` is `1.1`, and `0755` is `755`.
pub fn canonical_number(digits: &str) -> Option<String> {
    let is_plain = digits
        .bytes()
        .all(|byte| byte.is_ascii_digit() || matches!(byte, b'+' | b'-' | b'.' | b'e' | b'E'));
    Data::parse_number(digits).filter(|_| is_plain)?.at(Site::NONE).scalar_text()
}

impl<'t, 'a> Translator<'t, 'a> {
    pub(super) fn expression_as(
        &mut self,
        expression: &'t Expression,
        wanted: Type<'a>,
    ) -> Typed<'a> {
        let value = self.expression_for(expression, wanted);
        self.convert(value, wanted)
    }

    pub(super) fn convert(&mut self, value: Typed<'a>, wanted: Type<'a>) -> Typed<'a> {
        let (tree, span, wanted) = (self.tree, value.node.span, wanted.without_null());
        if !value.of.needs_converting(wanted, tree.arena) {
            return value;
        }
        let node = match (value.node.kind, wanted) {
            (ExprKind::Number(digits), Type::String) => tree.text(digits, span),
            (ExprKind::Bool(flag), Type::String) => tree.text(&flag.to_string(), span),
            (ExprKind::Number(digits), Type::Duration) => {
                digits.parse().map_or(value.node, |count| tree.text(&duration::format(count), span))
            }
            (ExprKind::Text(text), Type::Number) => {
                canonical_number(text).map_or(value.node, |digits| tree.number(digits, span))
            }
            (ExprKind::Text("true" | "1"), Type::Bool) => tree.node(ExprKind::Bool(true), span),
            (ExprKind::Text("false" | "0"), Type::Bool) => tree.node(ExprKind::Bool(false), span),
            (ExprKind::Text(_), Type::Bool) => value.node,
            (_, Type::String) if value.of.is_scalar() => {
                tree.call(self.global("str", span), &[value.node], span)
            }
            (_, Type::String) => self.call_in("hcl", "string", &[value.node], span),
            (_, Type::Number) => self.call_in("hcl", "number", &[value.node], span),
            (_, Type::Bool) => self.call_in("hcl", "bool", &[value.node], span),
            (_, Type::Duration) => self.call_in("hcl", "duration", &[value.node], span),
            _ => self.call_in("hcl", "convert", &[value.node, self.type_value(wanted, span)], span),
        };
        Typed { node, of: if value.of.may_be_null() { wanted.or_null(tree.arena) } else { wanted } }
    }

    /// A type as `hcl.convert` takes it.
    pub(super) fn type_value(&self, of: Type<'a>, span: Span) -> Node<'a> {
        let tree = self.tree;
        let wrapped = |name, inner| tree.record(&[tree.field(name, span, inner)], span);
        match of.without_null() {
            Type::Bool => tree.text("bool", span),
            Type::Number => tree.text("number", span),
            Type::String => tree.text("string", span),
            Type::List(element) => wrapped("list", self.type_value(*element, span)),
            Type::Set(element) => wrapped("set", self.type_value(*element, span)),
            Type::Map(element) => wrapped("map", self.type_value(*element, span)),
            Type::Object(fields) => {
                let fields: Vec<_> = fields
                    .iter()
                    .map(|(name, of)| tree.field(name, span, self.type_value(*of, span)))
                    .collect();
                wrapped("object", tree.record(&fields, span))
            }
            _ => tree.text("any", span),
        }
    }
}
