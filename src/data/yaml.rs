//! YAML 1.2: `no` and `0644` are strings.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, Spanned, UserMessageFormatter};

use super::{Parsed, Tree};
use crate::syntax::ast::{Expr, ExprKind};

pub fn parse(tree: Tree<'_>) -> Parsed<'_> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
    };
    match serde_saphyr::from_str_with_options(tree.text, options) {
        Ok(document) => Ok(value(tree, &document)),
        Err(error) => {
            let message = error.render_with_formatter(&UserMessageFormatter);
            let reason = match error.budget_breach() {
                Some(_) => "it is too large or too deep, with its aliases written out",
                None => message.split(" at line ").next().unwrap_or_default(),
            };
            Err((error.location().map_or(0..0, range_of), reason.to_owned()))
        }
    }
}

fn range_of(location: Location) -> Range<usize> {
    let span = location.span();
    let start = span.byte_offset().unwrap_or(span.offset()) as usize;
    start..start + span.byte_len().unwrap_or(span.len()) as usize
}

fn value<'a>(tree: Tree<'a>, node: &Spanned<Node>) -> &'a Expr<'a> {
    let kind = match &node.value {
        Node::Null => ExprKind::Null,
        Node::Bool(flag) => ExprKind::Bool(*flag),
        Node::Number(digits) => tree.number(digits),
        Node::Text(text) => tree.string(text),
        Node::List(elements) => {
            tree.list(elements.iter().map(|element| value(tree, element)).collect())
        }
        Node::Map(members) => {
            let field = |(key, member): &(Spanned<String>, _)| {
                tree.field(&key.value, range_of(key.defined), value(tree, member))
            };
            tree.record(members.iter().map(field).collect())
        }
    };
    tree.node(kind, range_of(node.defined))
}

enum Node {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<String>, Spanned<Node>)>),
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value that JSON can hold")
    }

    fn visit_unit<E: Error>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Bool(flag))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Node, E> {
        Ok(Node::Number(number.to_string()))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Node, E> {
        Ok(Node::Number(number.to_string()))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Node, E> {
        Ok(Node::Number(format!("{number:e}")))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Text(text.to_owned()))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut sequence: S) -> Result<Node, S::Error> {
        std::iter::from_fn(|| sequence.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Node::List)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Node, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
