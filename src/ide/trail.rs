//! Where a word stands in a `.jl` file, by the names of the fields around it.

use super::tree::{self, Node};
use super::words;
use crate::lang::source::Span;
use crate::lang::syntax::ast::*;

/// The names that lead to a field. One that is not written out is None.
pub type Trail<'a> = Vec<Option<&'a str>>;

/// One step from a value to a part of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Step<'a> {
    Field(&'a str),
    Let(&'a str),
    /// A pattern, a computed name, or an element of a list.
    Any,
}

pub fn name_of<'a>(segment: &Segment<'a>) -> Option<&'a str> {
    match segment.kind {
        SegmentKind::Name(name) => Some(name),
        _ => None,
    }
}

/// The way from the file's value to the record that a key is written in, or to a value. None where
/// that passes through something else than records and lists, such as a call.
pub fn steps_to<'a>(file: &File<'a>, span: Span) -> Option<Vec<Step<'a>>> {
    use ExprKind::*;
    let mut steps = Vec::new();
    for node in tree::around(file, span.start as usize) {
        match node {
            Node::Item(Item { kind: ItemKind::Let { name, .. }, .. }) => {
                steps.push(Step::Let(name.text))
            }
            Node::Item(
                Item { kind: ItemKind::If { condition: head, .. }, .. }
                | Item { kind: ItemKind::For(Loop { source: head, .. }, _), .. },
            )
            | Node::Expr(Expr { kind: If(head, ..), .. })
                if head.span.contains(span) =>
            {
                return None;
            }
            Node::Item(Item { kind: ItemKind::Rule { .. }, .. }) => return None,
            Node::Item(item) => {
                let before = words::path_of(item).iter().take_while(|it| !it.span.contains(span));
                steps.extend(before.map(|it| name_of(it).map_or(Step::Any, Step::Field)));
            }
            Node::Expr(expression) => match expression.kind {
                List(_) => steps.push(Step::Any),
                Record(_) | Parenthesized(_) | Lets(..) | If(..) => {}
                Binary(Operator::Merge | Operator::With | Operator::OrElse, ..) => {}
                _ if expression.span == span => {}
                _ => return None,
            },
        }
    }
    Some(steps)
}

/// The trail of the record that a key is written in, or of the field that a value is part of.
pub fn trail_to<'a>(file: &File<'a>, span: Span) -> Trail<'a> {
    let names = |node| match node {
        Node::Item(item) => {
            let before = words::path_of(item).iter().take_while(|it| it.span != span).count();
            Vec::from_iter(names_in(item).take(before.max(usize::from(is_let(item)))))
        }
        Node::Expr(_) => Vec::new(),
    };
    tree::around(file, span.start as usize).into_iter().flat_map(names).collect()
}

/// The trail of each field that the file writes.
pub fn trails<'a>(file: &File<'a>) -> Vec<Trail<'a>> {
    let mut trails = vec![Trail::new()];
    let mut pending: Vec<(Node, usize)> =
        tree::roots(file).into_iter().rev().map(|node| (node, 0)).collect();
    while let Some((node, mut outer)) = pending.pop() {
        if let Node::Item(item) = node {
            trails.push(trails[outer].iter().copied().chain(names_in(item)).collect());
            outer = trails.len() - 1;
        }
        pending.extend(node.children().into_iter().rev().map(|child| (child, outer)));
    }
    trails
}

fn is_let(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Let { .. })
}

/// What an item adds to the trail of all that is inside it.
fn names_in<'a>(item: &Item<'a>) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
    words::path_of(item).iter().map(name_of).chain(is_let(item).then_some(None))
}

/// The right side of the innermost `with` or `&` that has a span on that side.
pub fn laid_over(file: &File, span: Span) -> Option<Span> {
    tree::around(file, span.start as usize).into_iter().rev().find_map(|node| match node {
        Node::Expr(Expr {
            kind: ExprKind::Binary(Operator::With | Operator::Merge, _, right),
            ..
        }) => Some(right.span).filter(|right| right.contains(span)),
        _ => None,
    })
}

/// The fields that already have a value in the record where a key is written. Only the same braces
/// count, with the paths and the braces inside them: what is merged in is there to be overridden.
pub fn written_beside<'a>(file: &File<'a>, key: Span) -> Vec<&'a str> {
    let fields = |items: &'a [Item<'a>]| {
        items.iter().filter_map(|item| match item.kind {
            ItemKind::Field(field @ Field { value: Some((Assignment::Define, _), ..), .. }) => {
                Some(field)
            }
            _ => None,
        })
    };
    // Each path holds only what is left of it, from the record that the walk has reached.
    let mut beside = Vec::from_iter(fields(file.items));
    for node in tree::around(file, key.start as usize) {
        match node {
            Node::Expr(&Expr { kind: ExprKind::Record(items), .. }) => beside.extend(fields(items)),
            Node::Item(&Item { kind: ItemKind::If { then, otherwise, .. }, .. }) => {
                let has_key = |side: &&[Item]| side.iter().any(|it| it.span.contains(key));
                beside.extend([then, otherwise].into_iter().filter(has_key).flat_map(fields));
            }
            Node::Item(&Item { kind: ItemKind::For(_, body), .. }) => beside.extend(fields(body)),
            Node::Item(&Item { kind: ItemKind::Field(own), .. }) => {
                for name in own.path.iter().take_while(|it| it.span != key).map(name_of) {
                    let inside = |field: Field<'a>| match (&field.path[1..], field.value) {
                        ([], Some((_, &Expr { kind: ExprKind::Record(items), .. }))) => {
                            Vec::from_iter(fields(items))
                        }
                        ([], _) => Vec::new(),
                        (path, _) => vec![Field { path, ..field }],
                    };
                    beside.retain(|it| name.is_some() && name_of(&it.path[0]) == name);
                    beside = beside.into_iter().flat_map(inside).collect();
                }
            }
            _ => beside.clear(),
        }
    }
    beside.iter().filter(|it| it.path.len() == 1).filter_map(|it| name_of(&it.path[0])).collect()
}
