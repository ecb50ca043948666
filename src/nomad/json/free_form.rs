//! Records with no fixed fields, such as a driver's `config`, written so that they build to the
//! same JSON again.

use super::node;
use crate::lang::syntax::ast::ExprKind;
use crate::nomad::convert::tree::{Node, Tree};

/// A build wraps each record in a list. So `[{…}]` is a record, and `{…}` is `stanza.bare({…})`.
pub fn unwrapped<'a>(tree: Tree<'a>, object: Node<'a>) -> Node<'a> {
    with_members(tree, object, |value| match (value.kind, node::elements(value).as_deref()) {
        (_, Some([only])) if matches!(only.kind, ExprKind::Record(_)) => unwrapped(tree, only),
        (ExprKind::Record(_), _) => {
            let bare = tree.access(tree.variable("stanza", value.span), "bare", value.span);
            tree.call(bare, &[as_written(tree, value)], value.span)
        }
        _ => as_written(tree, value),
    })
}

fn as_written<'a>(tree: Tree<'a>, json: Node<'a>) -> Node<'a> {
    match json.kind {
        ExprKind::Record(_) => with_members(tree, json, |value| as_written(tree, value)),
        ExprKind::List(_) => {
            let elements = node::elements(json).into_iter().flatten();
            tree.list(&elements.map(|each| as_written(tree, each)).collect::<Vec<_>>(), json.span)
        }
        // The server keeps every number here as a float.
        ExprKind::Number(digits) => {
            tree.number(digits.strip_suffix(".0").unwrap_or(digits), json.span)
        }
        _ => json,
    }
}

fn with_members<'a>(
    tree: Tree<'a>,
    object: Node<'a>,
    change: impl Fn(Node<'a>) -> Node<'a>,
) -> Node<'a> {
    let members = node::members(object).into_iter().flatten();
    let items = members.map(|member| tree.field(member.key, member.key_span, change(member.value)));
    tree.record(&items.collect::<Vec<_>>(), object.span)
}
