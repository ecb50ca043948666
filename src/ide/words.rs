//! The words of a `.jl` file that a cursor can ask about, each with the part that it plays.

use super::tree::{self, Node};
use crate::lang::source::Span;
use crate::lang::syntax::ast::*;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    /// Without quotes, which `span` includes.
    pub text: &'a str,
    pub span: Span,
    pub part: Part<'a>,
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// A name that is read.
    Name,
    Text,
    /// The name after this expression's dot.
    Member(&'a Expr<'a>),
    /// The segment with this index in an item's path.
    Key(&'a Item<'a>, usize),
    Let(&'a Item<'a>),
    Parameter(&'a Parameter<'a>),
    /// Of a loop or a pattern.
    Variable,
    /// The name of an argument to this function.
    Argument(&'a Expr<'a>),
    Import,
}

pub fn all<'a>(file: &File<'a>) -> impl Iterator<Item = Word<'a>> + use<'a> {
    tree::descendants(file).flat_map(of)
}

/// A cursor just after a word is on it, unless another starts there.
pub fn at<'a>(file: &File<'a>, offset: usize) -> Option<Word<'a>> {
    let words = tree::around(file, offset).into_iter().flat_map(of);
    words.filter(|word| tree::touches(word.span, offset)).max_by_key(|word| word.span.start)
}

/// The word that an expression ends in, as `lib.docker` does in `docker`.
pub fn last<'a>(expression: &'a Expr<'a>) -> Option<Word<'a>> {
    let is_last = |word: &Word| matches!(word.part, Part::Name | Part::Member(_) | Part::Import);
    of(Node::Expr(tree::bare(expression))).pop().filter(is_last)
}

pub fn path_of<'a>(item: &Item<'a>) -> &'a [Segment<'a>] {
    match item.kind {
        ItemKind::Field(Field { path, .. }) | ItemKind::Unset(path) => path,
        _ => &[],
    }
}

fn named<'a>(name: &Name<'a>, part: Part<'a>) -> Word<'a> {
    Word { text: name.text, span: name.span, part }
}

fn variables<'a>(head: &'a Loop<'a>) -> impl Iterator<Item = Word<'a>> {
    head.key.iter().chain([&head.value]).map(|name| named(name, Part::Variable))
}

fn of(node: Node<'_>) -> Vec<Word<'_>> {
    match node {
        Node::Item(item) => of_item(item),
        Node::Expr(expression) => of_expression(expression),
    }
}

fn of_item<'a>(item: &'a Item<'a>) -> Vec<Word<'a>> {
    let key = |(index, segment): (usize, &Segment<'a>)| match segment.kind {
        SegmentKind::Name(text) => {
            Some(Word { text, span: segment.span, part: Part::Key(item, index) })
        }
        SegmentKind::Pattern(key, _) => key.map(|key| named(key, Part::Variable)),
        SegmentKind::Computed(_) => None,
    };
    match &item.kind {
        ItemKind::Let { name, .. } => vec![named(name, Part::Let(item))],
        ItemKind::For(head, _) => variables(head).collect(),
        _ => path_of(item).iter().enumerate().filter_map(key).collect(),
    }
}

fn of_expression<'a>(&Expr { kind, span }: &Expr<'a>) -> Vec<Word<'a>> {
    match kind {
        ExprKind::Name(text) => vec![Word { text, span, part: Part::Name }],
        ExprKind::Text(text) => vec![Word { text, span, part: Part::Text }],
        ExprKind::Import { path, .. } => vec![Word { text: path, span, part: Part::Import }],
        ExprKind::Access { record, name, .. } => vec![named(name, Part::Member(record))],
        ExprKind::Function(function) => {
            let word =
                |parameter: &'a Parameter<'a>| named(&parameter.name, Part::Parameter(parameter));
            function.parameters.iter().map(word).collect()
        }
        ExprKind::Call(callee, arguments) => {
            let names = arguments.iter().filter_map(|argument| argument.name);
            names.map(|name| named(&name, Part::Argument(callee))).collect()
        }
        ExprKind::List(elements) => {
            let head = |element: &Element<'a>| match *element {
                Element::For(head, _) => Some(head),
                _ => None,
            };
            elements.iter().flat_map(tree::nested).filter_map(head).flat_map(variables).collect()
        }
        _ => Vec::new(),
    }
}
