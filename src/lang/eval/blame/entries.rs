//! The text of one field as a file writes it, and edits that take it out or put others beside it.
//! They go by the spans of the field's name and value, and give up on any text that they do not expect.

use crate::lang::eval::Machine;
use crate::lang::resolve::ir::{ExprKind, Step, Write};
use crate::lang::source::Span;

pub type Edit = (Span, String);

/// `a.b = value`, or a block.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    text: &'a str,
    pub whole: Span,
    /// The last name before the `=`.
    pub name: Span,
    pub value: Span,
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

pub fn margin(text: &str, at: u32) -> &str {
    let line = &text[line_start(text, at as usize)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The comment that ends a line, if the line has one.
fn comment(line: &str) -> Option<&str> {
    let is_outside_strings = |at: &usize| line[..*at].matches('"').count().is_multiple_of(2);
    let marks = line.match_indices('#').chain(line.match_indices("//")).map(|(at, _)| at);
    marks.filter(is_outside_strings).min().map(|at| line[at..].trim_end())
}

impl<'a> Machine<'a> {
    pub(super) fn entry(&self, mut write: &'a Write<'a>) -> Option<Entry<'a>> {
        let first = self.user_span(write.site)?;
        while let ExprKind::Braces(braces) = write.value.kind
            && braces.is_path
        {
            let Step::Write(inner) = *braces.fields.first()?.steps.last()? else { return None };
            write = inner;
        }
        let (name, value) = (self.span(write.site)?, self.span(write.value.site)?);
        let text = self.sources.file(name.file).text;
        if value.contains(first) {
            return (value.start == first.start).then_some(Entry {
                text,
                whole: value,
                name,
                value,
            });
        }
        let before = text[..first.start as usize]
            .trim_end_matches(|it: char| it.is_alphanumeric() || "_-.*\"/".contains(it));
        let after = text[value.end as usize..].trim_start_matches([' ', '\t', '\r']);
        let is_plain =
            matches!(text.get(name.end as usize..value.start as usize)?.trim(), "=" | "?=")
                && before
                    .trim_end_matches([' ', '\t'])
                    .chars()
                    .next_back()
                    .is_none_or(|last| "\n{,".contains(last))
                && after.chars().next().is_none_or(|next| "\n},#/".contains(next));
        is_plain.then_some(Entry {
            text,
            whole: Span { start: before.len() as u32, ..value },
            name,
            value,
        })
    }
}

impl<'a> Entry<'a> {
    pub fn written(self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// Its lines go too if it has them to itself, but its comments stay.
    pub fn removal(self) -> Edit {
        let (text, whole) = (self.text, self.whole);
        let (start, end) = (whole.start as usize, whole.end as usize);
        let (first, last) =
            (line_start(text, start), text[end..].find('\n').map_or(text.len(), |at| end + at + 1));
        let rest = text[end..last].trim_start_matches([' ', '\t']).trim_start_matches(',');
        if !text[first..start].trim().is_empty()
            || !rest.trim().is_empty() && comment(rest) != Some(rest.trim())
        {
            let before = text[..start].trim_end_matches([' ', '\t']);
            let range = match before.strip_suffix(',') {
                Some(before) => before.len()..end,
                None => start..last - rest.trim_start_matches([' ', '\t']).len(),
            };
            return (Span::new(whole.file, range), String::new());
        }
        let comments = text[first..last].lines().filter_map(comment);
        let kept: String =
            comments.map(|comment| format!("{}{comment}\n", &text[first..start])).collect();
        // A blank line that only set it apart goes with it.
        let (above, below) = (
            text[..first].trim_end_matches([' ', '\t', '\r', '\n']),
            text[last..].split_inclusive('\n').next().unwrap_or_default(),
        );
        let has_gap = text[above.len()..first].matches('\n').count() > 1;
        let range = match () {
            _ if !kept.is_empty() => first..last,
            _ if below.trim().is_empty() && (has_gap || above.ends_with('{')) => {
                first..last + below.len()
            }
            _ if has_gap && below.trim_start().starts_with('}') => {
                line_start(text, first - 1)..last
            }
            _ => first..last,
        };
        (Span::new(whole.file, range), kept)
    }

    /// Other lines in place of its last name and its value. An `=` that is lined up with others stays so.
    pub fn replacement(self, lines: &[String]) -> Edit {
        let gap = self.text[self.name.start as usize..].find(['=', '?']).unwrap_or_default();
        let text = match lines {
            [line]
                if gap > self.name.range().len() + 1
                    && let Some((name, value)) = line.split_once(" = ") =>
            {
                format!("{name:width$} = {value}", width = gap - 1)
            }
            _ => lines.join(&format!("\n{}", margin(self.text, self.whole.start))),
        };
        (self.name.to(self.value), text)
    }
}

/// One level of indentation, as the lines inside some braces have it.
pub fn indent_within(text: &str, braces: Span) -> &str {
    let inner = text[braces.range()]
        .lines()
        .skip(1)
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default();
    let inner = &inner[..inner.len() - inner.trim_start().len()];
    inner.strip_prefix(margin(text, braces.start)).filter(|it| !it.is_empty()).unwrap_or("  ")
}

/// Adds lines to some braces: above the item at `near` if they are a block, and otherwise last.
pub fn insertion(
    text: &str,
    braces: Span,
    near: Span,
    lines: &[String],
    takes_commas: bool,
) -> Option<Vec<Edit>> {
    let inside = text[braces.range()].strip_suffix('}')?;
    let (open, close) = (braces.start as usize + inside.find('{')? + 1, braces.end as usize - 1);
    let outer = margin(text, braces.start);
    let inner = format!("{outer}{}", indent_within(text, braces));
    let edit = |range, text| (Span::new(braces.file, range), text);
    let added: String = lines.iter().map(|line| format!("{inner}{line}\n")).collect();
    let content = text[open..close].trim();
    if !text[open..close].contains('\n') {
        let end = open + text[open..close].trim_end().len();
        return Some(match content {
            "" if takes_commas => vec![edit(open..close, format!(" {} ", lines.join(", ")))],
            _ if takes_commas => vec![edit(end..end, format!(", {}", lines.join(", ")))],
            "" => vec![edit(open..close, format!("\n{added}{outer}"))],
            _ => vec![
                edit(open..end - content.len(), format!("\n{inner}")),
                edit(end..close, format!("\n{added}{outer}")),
            ],
        });
    }
    let mut at = line_start(text, close);
    if !text[at..close].trim().is_empty() {
        return Some(vec![edit(close..close, format!("\n{added}{outer}"))]);
    }
    if lines.len() == 1 || !braces.contains(near) {
        return Some(vec![edit(at..at, added)]);
    }
    at = line_start(text, near.start as usize);
    let is_commented = |at: usize| {
        comment(&text[line_start(text, at - 1)..at])
            .is_some_and(|it| it == text[line_start(text, at - 1)..at].trim())
    };

    while at > open && is_commented(at) {
        at = line_start(text, at - 1);
    }
    (at > open).then(|| vec![edit(at..at, added + "\n")])
}
