//! Says what a syntax error is, from hcl-edit's reason and the text around it.
//!
//! hcl-edit often stops at the start of the argument that holds a mistake, so the mistakes that an
//! [`Outline`] shows are looked for first.

mod strings;
mod structure;
mod values;

use std::ops::Range;

use super::outline::Outline;

use crate::lang::diagnostic::{Code, Fix, Problem, Safety, lookalike};
use crate::lang::source::{FileId, Span};

/// The place where hcl-edit stopped.
pub struct Stop<'s> {
    pub file: FileId,
    pub source: &'s str,
    pub outline: &'s Outline,
    pub reason: &'s str,
    pub at: usize,
}

/// The line that holds an offset, without its line break.
pub fn line_at(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    start..text[at..].find('\n').map_or(text.len(), |end| at + end)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-')
}

impl Stop<'_> {
    pub fn explain(&self) -> Problem {
        self.too_deep()
            .or_else(|| self.false_blank())
            .or_else(|| self.in_heredoc())
            .or_else(|| self.open_string())
            .or_else(|| self.bare_interpolation())
            .or_else(|| self.equals_for_comparison())
            .or_else(|| self.heading())
            .or_else(|| self.habit())
            .or_else(|| self.value())
            .unwrap_or_else(|| self.unexpected())
    }

    fn problem(&self, at: usize, message: impl Into<String>, help: impl Into<String>) -> Problem {
        let end = self.source.ceil_char_boundary(at + 1).min(line_at(self.source, at).end);
        let span = Span::new(self.file, at..end);
        Problem::new(Code::Syntax, message).at(span, "here").help(help.into())
    }

    fn edit(&self, range: Range<usize>, text: impl Into<String>) -> Fix {
        Fix::guess(Span::new(self.file, range), text)
    }

    /// Puts quotes around a text, in place of `width` bytes at each end. The text may be a secret, so
    /// the edits do not repeat it.
    fn quoting(&self, Range { start, end }: Range<usize>, width: usize) -> Fix {
        let quote = |range| (Span::new(self.file, range), "\"".to_owned());
        Fix::Edits(vec![quote(start..start + width), quote(end - width..end)], Safety::Unsafe)
    }

    /// The end of the last code before the stop.
    fn end_of_previous(&self) -> usize {
        self.outline.code[..self.at].trim_end().len()
    }

    /// The innermost bracket that is open at an offset.
    fn open_bracket(&self, at: usize) -> Option<(usize, u8)> {
        let mut depth = 0;
        self.outline.code.bytes().enumerate().take(at).rfind(|(_, byte)| {
            depth += i32::from(b")]}".contains(byte)) - i32::from(b"([{".contains(byte));
            depth < 0
        })
    }

    /// The text may be valid, so no mistake is looked for in it.
    fn too_deep(&self) -> Option<Problem> {
        let (_, limit) = self.reason.split_once("nesting depth; expected ")?;
        let help = "move an inner part to a local value";
        Some(self.problem(self.at, format!("HCL may have {limit}"), help))
    }

    /// A character that shows as a space or a line break. Taken for one, it would hide the mistake.
    fn false_blank(&self) -> Option<Problem> {
        let rest = self.source[self.at..].trim_start_matches([' ', '\t']);
        if !rest.starts_with(char::is_whitespace)
            || rest.starts_with('\n')
            || rest.starts_with("\r\n")
        {
            return None;
        }
        let at = self.source.len() - rest.len();
        Some(self.problem(at, "HCL cannot read this character", lookalike(self.source, at)?))
    }

    /// What can be said when nothing more is known.
    fn unexpected(&self) -> Problem {
        let (at, line) = (self.at, line_at(self.source, self.at));
        let (head, tail) = (self.source[line.start..at].trim(), self.source[at..line.end].trim());
        // Any more than one letter may be a secret.
        let found = match tail.chars().next() {
            None if at >= self.source.trim_end().len() => "the end of the file".to_owned(),
            None => "the end of the line".to_owned(),
            Some('"') => "a string".to_owned(),
            Some(letter) if letter.is_numeric() => "a number".to_owned(),
            Some(letter) if letter.is_alphabetic() => "a name".to_owned(),
            Some('\\') => "a backslash".to_owned(),
            Some(letter) => format!("`{}`", letter.escape_debug()),
        };
        let is_item = head.is_empty() && !matches!(self.open_bracket(at), Some((_, b'[' | b'(')));
        let (message, help) = match self.reason {
            reason if reason.contains("invalid expression") => (
                format!("a value cannot start with {found}"),
                "write a value here; text needs straight double quotes",
            ),
            _ if is_item && found == "a name" => (
                "the value of this argument is not valid HCL".to_owned(),
                "look at its quotes, brackets and operators, and at each `${` and `%{` in its text",
            ),
            _ if is_item => (
                format!("an argument or a block cannot start with {found}"),
                "write `name = value` or `name { … }`",
            ),
            reason if reason.contains("newline") => (
                format!("{found} cannot follow the value on its line"),
                "end the line here, or put all of the text in one pair of quotes",
            ),
            _ => {
                (format!("{found} cannot stand here"), "look at the brackets and quotes before it")
            }
        };
        self.problem(at, message, lookalike(self.source, at).unwrap_or(help.to_owned()))
    }
}
