//! Builds the language's tree. Every node takes the span of what it stands for.

use bumpalo::Bump;

use crate::source::Span;
use crate::syntax::ast::*;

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

    /// `name = value`
    pub fn field(self, name: &str, span: Span, value: Node<'a>) -> Item<'a> {
        self.write(&[self.segment(name, span)], Assignment::Define, value)
    }

    /// A file that is a record.
    pub fn file(self, items: &[Item<'a>], span: Span) -> File<'a> {
        File { items: self.slice(items), value: None, comments: &[], span, is_reliable: true }
    }
}
