//! The fields and `let`s of a file, nested as they are written.

use std::ops::Range;
use std::path::Path;

use super::session::{Session, Source};
use super::tree::{self, Node};
use super::{Analysis, hcl};
use crate::lang::source::is_program;
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::{Expr, ExprKind, Item, ItemKind};

/// Some editors' JSON parsers give up on deeper answers.
const DEEPEST_OUTLINE: usize = 24;

pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Field,
    Record,
    Let,
    Function,
}

pub fn outline(analysis: &Analysis, path: &Path) -> Vec<Symbol> {
    if hcl::is_hcl(path) {
        return hcl::outline(&analysis.loader.text(path), DEEPEST_OUTLINE);
    } else if !is_program(path) {
        return Vec::new();
    }
    let outline = |source: Source| symbols(tree::roots(&source.tree), source.text, DEEPEST_OUTLINE);
    Session::run(analysis, path, |session| session.source(path).map(outline).unwrap_or_default())
}

fn symbols(nodes: Vec<Node>, text: &str, levels: usize) -> Vec<Symbol> {
    let mut found = Vec::new();
    for node in nodes.into_iter().filter(|_| levels > 0) {
        let inside = |levels| with_stack(|| symbols(node.children(), text, levels));
        let (name, kind, value) = match node {
            Node::Item(Item { kind: ItemKind::Let { name, value, .. }, .. }) => {
                (name.span, SymbolKind::Let, Some(*value))
            }
            Node::Item(Item { kind: ItemKind::Field(field), .. }) => {
                let name = field.path[0].span.to(field.path[field.path.len() - 1].span);
                (name, SymbolKind::Field, field.value.map(|(_, value)| value))
            }
            _ => {
                found.extend(inside(levels));
                continue;
            }
        };
        let children = inside(levels - 1);
        let kind = match value {
            Some(Expr { kind: ExprKind::Function(_), .. }) => SymbolKind::Function,
            _ if kind == SymbolKind::Field && !children.is_empty() => SymbolKind::Record,
            _ => kind,
        };
        let (range, name_range) = (node.span().range(), name.range());
        let name = text[name.range()].to_owned();
        found.push(Symbol { name, kind, range, name_range, children });
    }
    found
}
