//! YAML takes `“a”` for a text with quotes in it. In data that may be meant; in a vars file it is not.

use bumpalo::Bump;

use super::DataFormat;
use crate::diagnostic::{Code, Problem};
use crate::source::{FileId, Span};
use crate::syntax::ast::{Element, Expr, ExprKind, ItemKind};

const QUOTES: [(char, char); 2] = [('“', '”'), ('‘', '’')];

/// The first key or value of a YAML text that stands in curly quotes alone.
pub fn refuse_curly_quotes(arena: &Bump, file: FileId, text: &str) -> Result<(), Problem> {
    if !QUOTES.iter().any(|(open, _)| text.contains(*open)) {
        return Ok(());
    }
    let document = DataFormat::Yaml.parse(arena, file, text)?;
    let Some(span) = first_quoted(document, text) else { return Ok(()) };
    let problem = Problem::new(Code::Data, "curly quotes do not quote in YAML").at(span, "here");
    Err(problem.help("use straight quotes; to keep the curly ones, put straight ones around them"))
}

fn first_quoted(value: &Expr, text: &str) -> Option<Span> {
    let if_quoted = |span: Span| {
        let written = text.get(span.range())?;
        let is_in = |(open, close): (char, char)| {
            let inside = written.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
            inside.is_some_and(|inside| !inside.contains(close))
        };
        QUOTES.into_iter().any(is_in).then_some(span)
    };
    match value.kind {
        ExprKind::Text(content) => {
            if_quoted(value.span).filter(|span| &text[span.range()] == content)
        }
        ExprKind::List(elements) => elements.iter().find_map(|element| match element {
            Element::Value(value) => first_quoted(value, text),
            _ => None,
        }),
        ExprKind::Record(items) => items.iter().find_map(|item| {
            let ItemKind::Field(field) = item.kind else { return None };
            if_quoted(item.span).or_else(|| first_quoted(field.value?.1, text))
        }),
        _ => None,
    }
}
