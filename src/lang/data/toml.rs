//! TOML. Dates and times become strings.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Parsed, Tree};
use crate::lang::syntax::ast::ExprKind;

/// The parser's own limit.
const DEEPEST_NESTING: usize = 80;

pub fn parse(tree: Tree<'_>) -> Parsed<'_> {
    let table = DeTable::parse(tree.text).map_err(|error| {
        let range = error.span().unwrap_or(0..0);
        match error.message() {
            reason if reason.contains("recursion") => tree.too_deep(range, DEEPEST_NESTING),
            reason => tree.invalid(range, reason),
        }
    })?;
    value(tree, &Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

fn value<'a>(tree: Tree<'a>, spanned: &Spanned<DeValue>) -> Parsed<'a> {
    let kind = match spanned.get_ref() {
        DeValue::String(text) if text.contains("\r\n") => {
            // The file's line ends are no part of the value, but an escaped `\r` is.
            let written = tree.text[spanned.span()].replace("\r\n", "\n");
            let again = DeValue::parse(&written).ok();
            tree.string(again.as_ref().and_then(|it| it.get_ref().as_str()).unwrap_or(text))
        }
        DeValue::String(text) => tree.string(text),
        DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => tree.number(number),
            Err(_) => {
                return Err(tree.invalid(spanned.span(), "the number does not fit in 64 bits"));
            }
        },
        DeValue::Float(number) => tree.number(number.as_str()),
        DeValue::Boolean(flag) => ExprKind::Bool(*flag),
        DeValue::Datetime(time) => tree.string(&time.to_string()),
        DeValue::Array(elements) => tree
            .list(elements.iter().map(|element| value(tree, element)).collect::<Result<_, _>>()?),
        DeValue::Table(table) => {
            let mut fields = Vec::new();
            for (key, member) in table {
                fields.push(tree.field(key.get_ref(), key.span(), value(tree, member)?));
            }
            tree.record(fields)
        }
    };
    Ok(tree.node(kind, spanned.span()))
}
