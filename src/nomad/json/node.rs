//! Reading the nodes of a JSON document.

use indexmap::IndexMap;

use crate::lang::encoding::record;
use crate::lang::eval::{Data, Machine, Value};
use crate::lang::source::{Site, Span};
use crate::lang::syntax::ast::*;
use crate::nomad::convert::tree::Node;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub key: &'a str,
    pub key_span: Span,
    pub value: Node<'a>,
}

/// An object's members. Of two with one key the last counts, as it does for Nomad.
pub fn members(node: Node<'_>) -> Option<Vec<Member<'_>>> {
    let ExprKind::Record(items) = node.kind else { return None };
    let mut members = IndexMap::new();
    for item in items {
        if let ItemKind::Field(Field { path: [segment], value: Some((_, value)), .. }) = item.kind
            && let SegmentKind::Name(key) = segment.kind
        {
            members.insert(key, Member { key, key_span: segment.span, value });
        }
    }
    Some(members.into_values().collect())
}

/// The member that Nomad would read for a key, whatever its letter case.
pub fn find<'a>(members: &[Member<'a>], key: &str) -> Option<Member<'a>> {
    members.iter().rfind(|member| member.key.eq_ignore_ascii_case(key)).copied()
}

pub fn elements(node: Node<'_>) -> Option<Vec<Node<'_>>> {
    let ExprKind::List(elements) = node.kind else { return None };
    let values = elements.iter().filter_map(|element| match element {
        Element::Value(value) => Some(*value),
        _ => None,
    });
    Some(values.collect())
}

pub fn text(node: Node<'_>) -> Option<&str> {
    if let ExprKind::Text(text) = node.kind { Some(text) } else { None }
}

pub fn is_null(node: Node) -> bool {
    matches!(node.kind, ExprKind::Null)
}

/// Whether Go prints this for a field that was not set.
pub fn is_zero(node: Node) -> bool {
    matches!(
        node.kind,
        ExprKind::Null
            | ExprKind::Bool(false)
            | ExprKind::Number("0")
            | ExprKind::Text("")
            | ExprKind::List([])
            | ExprKind::Record([])
    )
}

/// Whether a scalar, or a list of them, is this value.
pub fn is_same<'a>(machine: &Machine<'a>, node: Node<'a>, value: Value<'a>) -> bool {
    match (node.kind, value.data) {
        (ExprKind::Bool(left), Data::Bool(right)) => left == right,
        (ExprKind::Number(digits), Data::Int(number)) => digits.parse() == Ok(number),
        (ExprKind::Text(left), Data::Text(right)) => left == right.text,
        (ExprKind::List(left), Data::List(right)) if left.len() == right.len() => {
            elements(node).into_iter().flatten().zip(*right).all(|(left, right)| {
                machine.force(right).is_ok_and(|right| is_same(machine, left, right))
            })
        }
        _ => false,
    }
}

pub fn to_value<'a>(machine: &Machine<'a>, node: Node<'a>) -> Value<'a> {
    let data = match node.kind {
        ExprKind::Bool(flag) => Data::Bool(flag),
        ExprKind::Text(text) => machine.text(text),
        ExprKind::Number(digits) => Data::parse_number(digits).unwrap_or(Data::Null),
        ExprKind::List(_) => {
            let elements = elements(node).unwrap_or_default();
            machine.list(elements.into_iter().map(|element| to_value(machine, element)))
        }
        ExprKind::Record(_) => {
            return members_to_value(machine, &members(node).unwrap_or_default());
        }
        _ => Data::Null,
    };
    data.at(Site::NONE)
}

pub fn members_to_value<'a>(machine: &Machine<'a>, members: &[Member<'a>]) -> Value<'a> {
    let fields = members.iter().map(|member| (member.key, to_value(machine, member.value)));
    record(machine, &fields.collect::<Vec<_>>(), Site::NONE)
}
