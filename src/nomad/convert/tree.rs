//! Builds the language's tree. Every node takes the span of what it stands for.

use bumpalo::Bump;

use crate::lang::source::Span;
use crate::lang::syntax::ast::*;

pub type Node<'a> = &'a Expr<'a>;

#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub arena: &'a Bump,
}

impl<'a> Tree<'a> {
    pub fn node(self, kind: ExprKind<'a>, span: Span) -> Node<'a> {
        self.arena.alloc(Expr { kind, span })
    }

    pub fn slice<T: Copy>(self, elements: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(elements)
    }

    pub fn name(self, text: &str, span: Span) -> Name<'a> {
        Name { text: self.arena.alloc_str(text), span }
    }

    pub fn text(self, text: &str, span: Span) -> Node<'a> {
        self.node(ExprKind::Text(self.arena.alloc_str(text)), span)
    }

    pub fn number(self, digits: impl ToString, span: Span) -> Node<'a> {
        self.node(ExprKind::Number(self.arena.alloc_str(&digits.to_string())), span)
    }

    pub fn variable(self, name: &str, span: Span) -> Node<'a> {
        self.node(ExprKind::Name(self.arena.alloc_str(name)), span)
    }

    pub fn list(self, elements: &[Node<'a>], span: Span) -> Node<'a> {
        let elements = elements.iter().copied().map(Element::Value);
        self.node(ExprKind::List(self.arena.alloc_slice_fill_iter(elements)), span)
    }

    pub fn record(self, items: &[Item<'a>], span: Span) -> Node<'a> {
        self.node(ExprKind::Record(self.slice(items)), span)
    }

    /// The span is that of the name.
    pub fn access(self, record: Node<'a>, name: &str, span: Span) -> Node<'a> {
        let name = self.arena.alloc(self.name(name, span));
        let whole = Span {
            start: record.span.start.min(span.start),
            end: record.span.end.max(span.end),
            ..span
        };
        self.node(ExprKind::Access { record, name, optional: false }, whole)
    }

    pub fn call(self, callee: Node<'a>, arguments: &[Node<'a>], span: Span) -> Node<'a> {
        let arguments = arguments.iter().map(|value| Argument { name: None, value });
        self.node(ExprKind::Call(callee, self.arena.alloc_slice_fill_iter(arguments)), span)
    }

    /// `(fn(name) => body)(value)`
    pub fn with_name(self, name: &str, value: Node<'a>, body: Node<'a>) -> Node<'a> {
        let parameter =
            Parameter { name: self.name(name, body.span), contract: None, default: None };
        let function = Function { parameters: self.slice(&[parameter]), result: None, body };
        self.call(
            self.node(ExprKind::Function(self.arena.alloc(function)), body.span),
            &[value],
            body.span,
        )
    }

    pub fn binary(self, operator: Operator, [left, right]: [Node<'a>; 2], span: Span) -> Node<'a> {
        self.node(ExprKind::Binary(operator, left, right), span)
    }

    pub fn template(self, pieces: &[Piece<'a>], span: Span) -> Node<'a> {
        self.node(ExprKind::Template(self.slice(pieces)), span)
    }

    /// `[for … => body]`
    pub fn comprehension(self, head: &'a Loop<'a>, body: Element<'a>, span: Span) -> Node<'a> {
        self.node(ExprKind::List(self.slice(&[Element::For(head, self.arena.alloc(body))])), span)
    }

    /// `if condition { items }`
    pub fn when(self, condition: Node<'a>, items: &[Item<'a>]) -> ItemKind<'a> {
        ItemKind::If { condition, then: self.slice(items), otherwise: &[] }
    }

    pub fn segment(self, name: &str, span: Span) -> Segment<'a> {
        Segment { kind: SegmentKind::Name(self.arena.alloc_str(name)), span }
    }

    /// `path = value`, or with another assignment. The path must not be empty.
    pub fn write(self, path: &[Segment<'a>], assignment: Assignment, value: Node<'a>) -> Item<'a> {
        let start = path.iter().map(|segment| segment.span.start).fold(value.span.start, u32::min);
        let field =
            Field { path: self.slice(path), contract: None, value: Some((assignment, value)) };
        Item { kind: ItemKind::Field(field), span: Span { start, ..value.span } }
    }

    /// `path = { items }`
    pub fn block(self, path: &[Segment<'a>], items: &[Item<'a>], span: Span) -> Item<'a> {
        self.write(path, Assignment::Define, self.record(items, span))
    }

    /// `name = value`
    pub fn field(self, name: &str, span: Span, value: Node<'a>) -> Item<'a> {
        self.write(&[self.segment(name, span)], Assignment::Define, value)
    }

    /// `name = [element]` for a list's first element, and `name += [element]` for the others.
    pub fn addition(self, name: &str, span: Span, element: Node<'a>, is_first: bool) -> Item<'a> {
        let assignment = if is_first { Assignment::Define } else { Assignment::Append };
        let list = self.list(&[element], span.to(element.span));
        self.write(&[self.segment(name, span)], assignment, list)
    }

    /// `name = [a]` and then `name += [b]` is `name = [a, b]`.
    pub fn with_additions_joined(self, items: &[Item<'a>]) -> Vec<Item<'a>> {
        let adds_to = |first: &Item<'a>, second: &Item<'a>| {
            ListWrite::of(first).zip(ListWrite::of(second)).is_some_and(|(first, second)| {
                first.name == second.name && matches!(second.assignment, Assignment::Append)
            })
        };
        let join = |run: &[Item<'a>]| {
            let (Some(first), [_, .., last]) = (ListWrite::of(&run[0]), run) else { return run[0] };
            let elements = run.iter().filter_map(ListWrite::of).flat_map(|write| write.elements);
            let elements = self.slice(&Vec::from_iter(elements.copied()));
            let list = self.node(ExprKind::List(elements), first.span.to(last.span));
            self.write(&[self.segment(first.name, first.span)], first.assignment, list)
        };
        items.chunk_by(adds_to).map(join).collect()
    }

    /// A file that is a record.
    pub fn file(self, items: &[Item<'a>], span: Span) -> File<'a> {
        File { items: self.slice(items), value: None, comments: &[], span, is_reliable: true }
    }
}

/// `name = […]`, or with another assignment.
struct ListWrite<'a> {
    name: &'a str,
    /// Of the name.
    span: Span,
    assignment: Assignment,
    elements: &'a [Element<'a>],
}

impl<'a> ListWrite<'a> {
    fn of(item: &Item<'a>) -> Option<ListWrite<'a>> {
        match item.kind {
            ItemKind::Field(Field {
                path: &[Segment { kind: SegmentKind::Name(name), span }],
                value: Some((assignment, &Expr { kind: ExprKind::List(elements), .. })),
                ..
            }) => Some(ListWrite { name, span, assignment, elements }),
            _ => None,
        }
    }
}
