//! YAML takes curly quotes and no-break spaces for text. In data that may be meant; in a vars file,
//! where they stand in the place of its own quotes and spaces, it is not.

use bumpalo::Bump;

use super::DataFormat;
use crate::lang::diagnostic::{Code, Problem, is_curly_quote, is_false_space};
use crate::lang::source::{FileId, Span};
use crate::lang::syntax::ast::{Element, Expr, ExprKind, ItemKind, SegmentKind};

/// Refuses the first such key or value of a YAML text.
pub fn refuse_lookalikes(arena: &Bump, file: FileId, text: &str) -> Result<(), Problem> {
    if !text.contains(|letter| is_curly_quote(letter) || is_false_space(letter)) {
        return Ok(());
    }
    first_mistake(DataFormat::Yaml.parse(arena, file, text)?, text).map_or(Ok(()), Err)
}

fn first_mistake(value: &Expr, text: &str) -> Option<Problem> {
    let if_plain = |content: &str, span: Span| {
        let (message, help) = mistake(text.get(span.range()).filter(|it| *it == content)?)?;
        Some(Problem::new(Code::Data, message).at(span, "here").help(help))
    };
    match value.kind {
        ExprKind::Text(content) => if_plain(content, value.span),
        ExprKind::List(elements) => elements.iter().find_map(|element| match element {
            Element::Value(value) => first_mistake(value, text),
            _ => None,
        }),
        ExprKind::Record(items) => items.iter().find_map(|item| {
            let ItemKind::Field(field) = item.kind else { return None };
            let SegmentKind::Name(key) = field.path.first()?.kind else { return None };
            if_plain(key, item.span).or_else(|| first_mistake(field.value?.1, text))
        }),
        _ => None,
    }
}

/// The message and the help for a key or value that has no quotes of YAML's own.
fn mistake(plain: &str) -> Option<(String, &'static str)> {
    let after_key = plain.split_once(':').filter(|(key, _)| !key.contains(char::is_whitespace));
    let starts = [Some(plain), plain.strip_prefix('-'), after_key.map(|(_, rest)| rest)];
    let edges = starts.into_iter().flatten().filter_map(|part| part.chars().next());
    if let Some(space) = edges.chain(plain.chars().next_back()).find(|it| is_false_space(*it)) {
        return Some((
            format!("U+{:04X} only looks like a space, and is text in YAML", space as u32),
            "replace it with a space; to keep it, put quotes around the text",
        ));
    }
    let close = plain.chars().next_back()?;
    let inside = plain.strip_prefix(is_curly_quote)?.strip_suffix(is_curly_quote)?;
    (!inside.contains(close)).then(|| {
        let help = "use straight quotes; to keep the curly ones, put straight ones around them";
        ("curly quotes do not quote in YAML".to_owned(), help)
    })
}
