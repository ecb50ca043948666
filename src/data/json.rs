//! JSON. serde_json has no spans, but its raw values are slices of the text, which give them.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Parsed, Tree};
use crate::syntax::ast::ExprKind;

const DEEPEST_NESTING: usize = 128;

pub fn parse(tree: Tree<'_>) -> Parsed<'_> {
    value(tree, read(tree, tree.text)?, 0)
}

fn range_of(tree: Tree, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - tree.text.as_ptr().addr();
    start..start + part.len()
}

fn read<'a, T: Deserialize<'a>>(
    tree: Tree<'a>,
    part: &'a str,
) -> Result<T, (Range<usize>, String)> {
    serde_json::from_str(part).map_err(|error| {
        let lines_above = part.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let start = range_of(tree, part).start + offset;
        let message = error.to_string();
        let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason);
        let (before, after) = tree.text.split_at(tree.text.floor_char_boundary(start));
        let reason = match after.chars().next() {
            Some('/' | '#') if error.is_syntax() && !reason.contains("escape") => {
                "it cannot have comments"
            }
            Some('}' | ']') if error.is_syntax() && before.trim_end().ends_with(',') => {
                "trailing comma"
            }
            _ => reason,
        };
        (start..start + 1, reason.to_owned())
    })
}

fn value<'a>(tree: Tree<'a>, raw: &'a RawValue, depth: usize) -> Parsed<'a> {
    let (text, range) = (raw.get(), range_of(tree, raw.get()));
    if depth > DEEPEST_NESTING {
        return Err((range, format!("it nests more than {DEEPEST_NESTING} deep")));
    }
    let kind = match text.as_bytes().first() {
        Some(b'n') => ExprKind::Null,
        Some(b't' | b'f') => ExprKind::Bool(text == "true"),
        Some(b'"') => tree.string(&read::<String>(tree, text)?),
        Some(b'[') => {
            let elements = read::<Vec<&RawValue>>(tree, text)?.into_iter();
            tree.list(
                elements
                    .map(|element| value(tree, element, depth + 1))
                    .collect::<Result<_, _>>()?,
            )
        }
        Some(b'{') => {
            let mut fields = Vec::new();
            for (key, member) in read::<Members>(tree, text)?.0 {
                let name: String = read(tree, key.get())?;
                fields.push(tree.field(
                    &name,
                    range_of(tree, key.get()),
                    value(tree, member, depth + 1)?,
                ));
            }
            tree.record(fields)
        }
        _ => ExprKind::Number(text),
    };
    Ok(tree.node(kind, range))
}

/// An object's members in order, with both keys and values still as text.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
