//! YAML 1.2: `no` and `0644` are strings.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Location, Spanned, UserMessageFormatter};

use super::{Parsed, Tree};
use crate::lang::diagnostic::{Problem, words};
use crate::lang::source::Span;
use crate::lang::syntax::ast::{Expr, ExprKind};

const DEEPEST_NESTING: usize = 64;
const MOST_NODES: usize = 1_000_000;
const MOST_TEXT: usize = 64 << 20;

pub fn parse(tree: Tree<'_>) -> Parsed<'_> {
    // An alias counts as the nodes that it stands for, so their limit bounds the other counts.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
        reject_unsupported_tags: true,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: usize::MAX },
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST_NESTING,
            max_nodes: MOST_NODES,
            max_total_scalar_bytes: MOST_TEXT,
            max_recorded_anchor_bytes: MOST_TEXT,
            max_recorded_anchor_events: 2 * MOST_NODES,
            max_events: usize::MAX,
            max_aliases: usize::MAX,
            max_anchors: usize::MAX,
            max_merge_keys: usize::MAX,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(tree.text, options)
        .map(|document| value(tree, &document))
        .map_err(|error| refusal(tree, &error))
}

fn refusal(tree: Tree, error: &serde_saphyr::Error) -> Problem {
    let range = error.location().map_or(0..0, range_of);
    let message = error.render_with_formatter(&UserMessageFormatter);
    let most = match error.budget_breach() {
        Some(BudgetBreach::Nodes { .. } | BudgetBreach::RecordedAnchorEvents { .. }) => {
            format!("{MOST_NODES} keys and values")
        }
        Some(BudgetBreach::ScalarBytes { .. } | BudgetBreach::RecordedAnchorBytes { .. }) => {
            format!("{} of text", words::size(MOST_TEXT))
        }
        Some(BudgetBreach::Depth { .. }) => return tree.too_deep(range, DEEPEST_NESTING),
        _ if message.starts_with("recursion limit") => {
            return tree.too_deep(range, DEEPEST_NESTING);
        }
        _ => return invalid(tree, range, error, &message),
    };
    tree.past_limit(range, &format!("has more than {most}, with its aliases written out"))
}

/// Passwords often start with a character that means something to YAML, so an error shows neither
/// the value on its line nor the parser's words about it.
fn invalid(tree: Tree, range: Range<usize>, error: &serde_saphyr::Error, message: &str) -> Problem {
    let value = value_on_line(tree.text, range.start);
    let quotes = "if it is text, put it in single quotes";
    let problem = match tree.text[value.clone()].chars().next() {
        _ if matches!(error, serde_saphyr::Error::UnsupportedTag { .. }) => {
            tree.invalid(range, "`!` starts a tag, and jobc knows only YAML's own").help(quotes)
        }
        Some('*') => {
            tree.invalid(range, "`*` starts an alias, and no anchor has this name").help(quotes)
        }
        _ => tree.invalid(range, message.split(" at line ").next().unwrap_or_default()),
    };
    problem.hiding(Span::new(tree.file, value))
}

/// What follows the key or the `- ` on the line of an offset.
pub fn value_on_line(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let end = before.len() + after.find('\n').unwrap_or(after.len());
    let line = &text[before.rfind('\n').map_or(0, |end| end + 1)..end];
    let value =
        line.split_once(": ").map(|(_, value)| value).or(line.trim_start().strip_prefix("- "));
    end - value.map_or(0, |value| value.trim_start().len())..end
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
