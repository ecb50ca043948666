//! One way to walk the syntax tree, for features that look only at some of it.

use crate::lang::source::Span;
use crate::lang::syntax::ast::*;

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Item(&'a Item<'a>),
    Expr(&'a Expr<'a>),
}

/// A node's expressions, and the items of up to two pairs of braces.
type Parts<'a> = (Vec<&'a Expr<'a>>, [&'a [Item<'a>]; 2]);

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

pub fn touches(span: Span, offset: usize) -> bool {
    (span.start as usize..=span.end as usize).contains(&offset)
}

/// The nodes that hold an offset, the outermost first.
pub fn around<'a>(file: &File<'a>, offset: usize) -> Vec<Node<'a>> {
    let outermost = holder((Vec::from_iter(file.value), [file.items, &[]]), offset);
    std::iter::successors(outermost, |node| holder(node.parts(), offset)).collect()
}

/// The child that holds an offset. Items are bisected, as completion asks for each name in scope.
fn holder<'a>((expressions, items): Parts<'a>, offset: usize) -> Option<Node<'a>> {
    let last_begun = |items: &'a [Item<'a>]| {
        items[..items.partition_point(|item| item.span.start as usize <= offset)].last()
    };
    let items = items.into_iter().filter_map(last_begun).map(Node::Item);
    let nodes = expressions.into_iter().map(Node::Expr).chain(items);
    nodes.filter(|node| touches(node.span(), offset)).max_by_key(|node| node.span().start)
}

/// An expression without its parentheses.
pub fn bare<'a>(mut expression: &'a Expr<'a>) -> &'a Expr<'a> {
    while let ExprKind::Parenthesized(inner) = expression.kind {
        expression = inner;
    }
    expression
}

impl<'a> Node<'a> {
    pub fn span(self) -> Span {
        match self {
            Node::Item(item) => item.span,
            Node::Expr(expression) => expression.span,
        }
    }

    pub fn children(self) -> Vec<Node<'a>> {
        let (expressions, items) = self.parts();
        let items = items.into_iter().flatten().map(Node::Item);
        expressions.into_iter().map(Node::Expr).chain(items).collect()
    }

    fn parts(self) -> Parts<'a> {
        match self {
            Node::Item(item) => parts_of_item(item),
            Node::Expr(Expr { kind: ExprKind::Record(items), .. }) => (Vec::new(), [*items, &[]]),
            Node::Expr(Expr { kind: ExprKind::Lets(lets, value), .. }) => {
                (vec![*value], [*lets, &[]])
            }
            Node::Expr(expression) => (operands(expression), [&[]; 2]),
        }
    }
}

fn parts_of_item<'a>(item: &Item<'a>) -> Parts<'a> {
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
        | Lets(..)
        | Import { .. } => Vec::new(),
        Template(pieces) => {
            let inserted = |piece: &Piece<'a>| match *piece {
                Piece::Insert(value) => Some(value),
                Piece::Text(..) => None,
            };
            pieces.iter().filter_map(inserted).collect()
        }
        List(elements) => elements.iter().flat_map(nested).map(head_of).collect(),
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

/// An element, and those inside its `if`s and `for`s.
pub fn nested<'a>(element: &'a Element<'a>) -> impl Iterator<Item = &'a Element<'a>> {
    std::iter::successors(Some(element), |element| match **element {
        Element::Value(_) => None,
        Element::If(_, body) | Element::For(_, body) => Some(body),
    })
}

fn head_of<'a>(element: &Element<'a>) -> &'a Expr<'a> {
    match *element {
        Element::Value(head)
        | Element::If(head, _)
        | Element::For(&Loop { source: head, .. }, _) => head,
    }
}
