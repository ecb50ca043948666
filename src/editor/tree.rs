//! One way to walk the syntax tree, for features that look only at some of it.

use std::path::Path;

use bumpalo::Bump;

use crate::source::{Role, Sources, Span};
use crate::syntax::ast::*;
use crate::syntax::parse;

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Item(&'a Item<'a>),
    Expr(&'a Expr<'a>),
}

pub fn is_program(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jl"))
}

/// The tree of a text that is not evaluated.
pub fn parse_alone<'a>(arena: &'a Bump, text: &'a str) -> File<'a> {
    parse(arena, Sources::default().add(Default::default(), text, Role::User), text).0
}

pub fn roots<'a>(file: &File<'a>) -> Vec<Node<'a>> {
    file.items.iter().map(Node::Item).chain(file.value.map(Node::Expr)).collect()
}

/// Every node, each before its children.
pub fn descendants<'a>(file: &File<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let mut pending: Vec<Node> = roots(file).into_iter().rev().collect();
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.children().into_iter().rev());
        Some(node)
    })
}

impl<'a> Node<'a> {
    pub fn span(self) -> Span {
        match self {
            Node::Item(item) => item.span,
            Node::Expr(expression) => expression.span,
        }
    }

    pub fn children(self) -> Vec<Node<'a>> {
        let (expressions, items) = match self {
            Node::Item(item) => parts_of_item(item),
            Node::Expr(Expr { kind: ExprKind::Record(items), .. }) => (Vec::new(), [*items, &[]]),
            Node::Expr(expression) => (operands(expression), [&[][..]; 2]),
        };
        let items = items.into_iter().flatten().map(Node::Item);
        expressions.into_iter().map(Node::Expr).chain(items).collect()
    }
}

fn parts_of_item<'a>(item: &Item<'a>) -> (Vec<&'a Expr<'a>>, [&'a [Item<'a>]; 2]) {
    let in_path = |path: &'a [Segment<'a>]| {
        path.iter().filter_map(|segment| match segment.kind {
            SegmentKind::Name(_) => None,
            SegmentKind::Computed(name) => Some(name),
            SegmentKind::Pattern(_, contract) => contract,
        })
    };
    let expressions = match item.kind {
        ItemKind::If { condition, then, otherwise } => return (vec![condition], [then, otherwise]),
        ItemKind::For(head, body) => return (vec![head.source], [body, &[]]),
        ItemKind::Error | ItemKind::Open => Vec::new(),
        ItemKind::Field(Field { path, contract, value }) => {
            in_path(path).chain(contract).chain(value.map(|(_, value)| value)).collect()
        }
        ItemKind::Let { contract, value, .. } => contract.into_iter().chain([value]).collect(),
        ItemKind::Rule { condition, message, at } => {
            condition.into_iter().chain([message]).chain(at).collect()
        }
        ItemKind::Unset(path) => in_path(path).collect(),
    };
    (expressions, [&[]; 2])
}

fn operands<'a>(expression: &Expr<'a>) -> Vec<&'a Expr<'a>> {
    use ExprKind::*;
    match expression.kind {
        Error
        | Null
        | Bool(_)
        | Number(_)
        | Text(_)
        | Name(_)
        | SelfRecord
        | Record(_)
        | Import { .. } => Vec::new(),
        Template(pieces) => {
            let inserted = |piece: &Piece<'a>| match *piece {
                Piece::Insert(value) => Some(value),
                Piece::Text(..) => None,
            };
            pieces.iter().filter_map(inserted).collect()
        }
        List(elements) => elements.iter().flat_map(in_element).collect(),
        Function(function) => {
            let parameters = function.parameters.iter();
            let heads = parameters.flat_map(|parameter| [parameter.contract, parameter.default]);
            heads.chain([function.result, Some(function.body)]).flatten().collect()
        }
        Parenthesized(inner)
        | Nullable(inner)
        | Negate(inner)
        | Not(inner)
        | Bound(_, inner)
        | Access { record: inner, .. } => vec![inner],
        Index(left, right) | Binary(_, left, right) => vec![left, right],
        Call(callee, arguments) => {
            [callee].into_iter().chain(arguments.iter().map(|argument| argument.value)).collect()
        }
        If(condition, then, otherwise) => vec![condition, then, otherwise],
    }
}

fn in_element<'a>(mut element: &Element<'a>) -> Vec<&'a Expr<'a>> {
    let mut parts = Vec::new();
    loop {
        match *element {
            Element::Value(value) => {
                parts.push(value);
                return parts;
            }
            Element::If(head, body) | Element::For(&Loop { source: head, .. }, body) => {
                parts.push(head);
                element = body;
            }
        }
    }
}
