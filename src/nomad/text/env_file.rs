//! The `NAME=value` lines of an env template, as far as they can be seen before it is rendered.

use std::ops::Range;

use super::Flaw;
use super::go_tree::{Node, Template};
use crate::lang::stack::with_room;

/// What a stretch of the template does to the output.
enum Piece {
    Text(Range<usize>),
    Output,
    Open,
    Else,
    End,
}

fn flatten(template: &Template, body: usize, pieces: &mut Vec<Piece>) {
    for node in &template.bodies[body] {
        match node {
            Node::Text(bytes) => pieces.push(Piece::Text(bytes.clone())),
            Node::Action(it) if !template.pipelines[*it].variables.is_empty() => {}
            Node::Block { body, otherwise, .. } => {
                for (mark, body) in [(Piece::Open, Some(*body)), (Piece::Else, *otherwise)] {
                    let Some(body) = body else { continue };
                    pieces.push(mark);
                    with_room(|| flatten(template, body, pieces));
                }
                pieces.push(Piece::End);
            }
            _ => pieces.push(Piece::Output),
        }
    }
}

#[derive(Default)]
pub struct EnvFile<'t> {
    pub flaws: Vec<Flaw>,
    pub names: Vec<&'t str>,
    /// Whether the template may set variables other than `names`.
    pub is_open: bool,
}

/// Where the output has got to in its line.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Start,
    /// Past the `=`, or in a comment.
    Value,
    Unknown,
}

pub fn read<'t>(text: &'t str, template: &Template) -> EnvFile<'t> {
    let mut file = EnvFile::default();
    if !template.flaws.is_empty() || !template.defined.is_empty() {
        return EnvFile { is_open: true, ..file };
    }
    let mut pieces = Vec::new();
    flatten(template, 0, &mut pieces);
    // For each open block: the column before it, and whether each branch so far came back to that.
    let (mut column, mut blocks) = (Column::Start, Vec::new());
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Text(bytes) => {
                let (mut at, is_last) = (bytes.start, index + 1 == pieces.len());
                for line in text[bytes.clone()].split_inclusive('\n') {
                    let is_whole = is_last || line.ends_with('\n');
                    file.is_open |= column == Column::Unknown && !line.trim().is_empty();
                    if column == Column::Start {
                        let bytes =
                            at + line.len() - line.trim_start().len()..at + line.trim_end().len();
                        column = match file.line(line.trim(), bytes, is_whole) {
                            Ok(column) => column,
                            // Later lines are not judged: they may be the rest of this line's
                            // value.
                            Err(flaw) => {
                                return EnvFile { flaws: vec![flaw], is_open: true, ..file };
                            }
                        };
                    }
                    column = if is_whole { Column::Start } else { column };
                    at += line.len();
                }
            }
            Piece::Output if column == Column::Value => {}
            Piece::Output => (column, file.is_open) = (Column::Unknown, true),
            Piece::Open => blocks.push((column, true)),
            Piece::Else | Piece::End => {
                let Some((before, agree)) = blocks.pop() else { continue };
                let agree = agree && column == before;
                if matches!(piece, Piece::Else) {
                    blocks.push((before, agree));
                }
                column =
                    if agree || matches!(piece, Piece::Else) { before } else { Column::Unknown };
            }
        }
    }
    file
}

impl<'t> EnvFile<'t> {
    /// Reads one line of text. A line that is not whole is continued by an action.
    fn line(&mut self, line: &'t str, bytes: Range<usize>, is_whole: bool) -> Result<Column, Flaw> {
        if line.is_empty() || line.starts_with('#') {
            return Ok(if line.is_empty() { Column::Start } else { Column::Value });
        }
        let flaw = |message, help| Err(Flaw::new(message, help, bytes.clone()));
        let (key, value) =
            line.split_once('=').map_or((line, None), |(key, value)| (key, Some(value)));
        let name = key.strip_prefix("export ").unwrap_or(key).trim_end();
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_./".contains(c));
        match value {
            None if is_name && !is_whole => Ok(Column::Unknown),
            None => flaw(
                "has a line that is not `NAME=value`, though `env` is true",
                "give each variable one line, and start a comment with `#`",
            ),
            Some(_) if !is_name => flaw(
                "sets a variable whose name Nomad refuses",
                "use letters, digits, `_`, `.` and `/`, and start with a letter or `_`",
            ),
            Some(value) => match value_flaw(value).filter(|_| is_whole) {
                Some((message, help)) => flaw(message, help),
                None => {
                    self.names.push(name);
                    Ok(Column::Value)
                }
            },
        }
    }
}

fn value_flaw(value: &str) -> Option<(&'static str, &'static str)> {
    let (mut letters, mut quote) = (value.chars(), None);
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None, '#') => break,
            (None, '"' | '\'') => quote = Some(letter),
            (Some('"'), '\\') if letters.next().is_some_and(|c| !"\"\\/bfnrtu".contains(c)) => {
                let help = "write two backslashes, or put the value in single quotes";
                return Some(("has a value with an escape that Nomad does not know", help));
            }
            _ if quote == Some(letter) => quote = None,
            _ => {}
        }
    }
    quote.map(|_| {
        (
            "has a value whose quote is not closed on its line",
            "close it, or pipe the value through `toJSON`",
        )
    })
}
