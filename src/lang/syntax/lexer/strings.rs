//! Strings: escapes, `\(…)`, and the indentation of long ones.

use super::limits::DEEPEST_STRING;
use super::{Kind, Lexer, Token};
use crate::lang::diagnostic::false_closer;
use crate::lang::source::Span;

/// What ended a run of plain text.
enum Stop {
    Insert,
    /// The closing mark, after this many bytes of indentation.
    Close(usize),
    Unclosed,
}

impl<'a> Lexer<'a> {
    /// False if it is never closed.
    pub(super) fn string(&mut self) -> bool {
        let (mark, start) = (self.logos.slice(), self.logos.span().start);
        let first_token = self.out.tokens.len();
        let known_problems = self.out.problems.len();
        let opening = self.since(start);
        if mark.len() == 3 && !self.start_long_string(mark, start) {
            return true;
        }
        self.push(Kind::OpenTemplate, mark, start);
        let mut runs = Vec::new();
        let indentation = loop {
            let rest = self.logos.remainder();
            let (length, stop) = scan(rest, mark, runs.is_empty());
            let from = self.position();
            self.logos.bump(length);
            runs.push(self.out.tokens.len());
            self.push(Kind::Text, &rest[..length], from);
            let after = self.position();
            match stop {
                Stop::Close(width) => {
                    self.logos.bump(width + mark.len());
                    self.push(Kind::CloseTemplate, mark, after);
                    break &rest[length..length + width];
                }
                Stop::Insert if self.insert(after, known_problems, mark) => {}
                Stop::Insert | Stop::Unclosed => {
                    if matches!(stop, Stop::Unclosed) {
                        self.unclosed(mark, opening, &rest[..length]);
                    }
                    self.out.tokens.truncate(first_token);
                    self.push(Kind::Error, mark, start);
                    return false;
                }
            }
        };

        let known_problems = self.out.problems.len();
        for (number, index) in runs.iter().enumerate() {
            let run = self.out.tokens[*index];
            self.out.tokens[*index].text = self.decode(run, mark, indentation, number == 0);
        }
        let is_broken = self.out.problems.len() > known_problems;
        if runs.len() == 1 || is_broken {
            let text = self.out.tokens[runs[0]].text;
            self.out.tokens.truncate(first_token);
            self.push(if is_broken { Kind::Error } else { Kind::Text }, text, start);
        }
        true
    }

    fn start_long_string(&mut self, mark: &str, start: usize) -> bool {
        self.skip_while(|character| matches!(character, ' ' | '\t' | '\r'));
        let rest = self.logos.remainder();
        if rest.starts_with('\n') {
            self.logos.bump(1);
            return true;
        }
        let help = format!("break the line after `{mark}`, and before the closing `{mark}`");
        self.complain(self.since(start), "a long string starts on the next line", Some(help));
        self.logos.bump(rest.find(mark).map_or(0, |end| end + mark.len()));
        self.push(Kind::Error, "", start);
        false
    }

    /// Reads `\(…)`. If it never ends, the rest of its line is skipped, or of the file for a long string.
    fn insert(&mut self, start: usize, known_problems: usize, mark: &str) -> bool {
        self.logos.bump(2);
        self.push(Kind::OpenParen, "(", start);
        let opening = self.since(start);
        self.open_strings += 1;
        self.too_deep = self.too_deep.or((self.open_strings > DEEPEST_STRING).then_some(opening));
        let is_closed = self.too_deep.is_none() && self.code();
        self.open_strings -= 1;
        if !is_closed {
            self.skip_while(|character| character != '\n' || mark.len() == 3);
            self.out.problems.truncate(known_problems);
            self.out.is_reliable = false;
            let help =
                "end it with `)`; for a plain backslash write `\\\\(`, or use a raw '…' string";
            self.complain(opening, "this `\\(` is never closed", Some(help.to_owned()));
        }
        is_closed
    }

    fn unclosed(&mut self, mark: &str, opening: Span, last_run: &str) {
        self.out.is_reliable = false;
        let help = match mark.len() {
            3 => format!("end it with `{mark}` at the start of a line"),
            _ if let Some(help) = false_closer(last_run) => help,
            _ => format!("end it with `{mark}` on this line, or write a long string with `\"\"\"`"),
        };
        self.complain(opening, "this string is never closed", Some(help));
    }

    /// Takes the indentation and the escapes out of a run of text.
    fn decode(&mut self, run: Token<'a>, mark: &str, indentation: &str, is_first: bool) -> &'a str {
        let is_raw = mark.starts_with('\'');
        if mark.len() == 1 && (is_raw || !run.text.contains('\\')) {
            return run.text;
        }
        let mut text = String::with_capacity(run.text.len());
        let mut offset = run.span.start as usize;
        for (number, line) in run.text.split('\n').enumerate() {
            let is_whole = offset + line.len() < run.span.end as usize;
            let is_end = !is_whole && !self.logos.source()[offset + line.len()..].starts_with('\\');
            let mut content = if is_whole { line.strip_suffix('\r').unwrap_or(line) } else { line };
            let mut start = offset;
            if is_first || number > 0 {
                match content.strip_prefix(indentation) {
                    Some(rest) => (content, start) = (rest, start + indentation.len()),
                    None if (is_whole || is_end) && content.trim().is_empty() => content = "",
                    None => {
                        let span = Span::new(self.file, offset..offset + content.len());
                        let help = "indent it like the closing mark, with the same spaces or tabs";
                        let message = "this line is indented less than its string's closing mark";
                        self.complain(span, message, Some(help.to_owned()));
                        return "";
                    }
                }
            }
            if is_raw {
                text += content;
            } else if let Err(range) = unescape(content, &mut text) {
                let message = format!("`{}` is not an escape", &content[range.clone()]);
                let help =
                    "write `\\\\` for a backslash, or use a raw '…' string, which has no escapes";
                let span = Span::new(self.file, start + range.start..start + range.end);
                self.complain(span, message, Some(help.to_owned()));
            }
            text += if is_whole { "\n" } else { "" };
            offset += line.len() + 1;
        }
        self.arena.alloc_str(&text)
    }
}

/// The length of the plain text at the start of `rest`, and what ends it.
fn scan(rest: &str, mark: &str, is_first: bool) -> (usize, Stop) {
    let (bytes, quote, is_long) = (rest.as_bytes(), mark.as_bytes()[0], mark.len() == 3);
    let mut index = 0;
    loop {
        let starts_line = if index == 0 { is_first } else { bytes[index - 1] == b'\n' };
        if is_long && starts_line {
            let content = rest[index..].trim_start_matches([' ', '\t']);
            if content.starts_with(mark) {
                return (index, Stop::Close(rest.len() - index - content.len()));
            }
        }
        match &bytes[index..] {
            [] => return (index, Stop::Unclosed),
            [b'\n', ..] if !is_long => return (index, Stop::Unclosed),
            [byte, ..] if *byte == quote && !is_long => return (index, Stop::Close(0)),
            [b'\\', b'(', ..] if quote == b'"' => return (index, Stop::Insert),
            [b'\\', b'\\' | b'"', ..] if quote == b'"' => index += 2,
            _ => index += 1,
        }
    }
}

/// Undoes JSON's escapes. An error is the range of a bad one.
fn unescape(text: &str, out: &mut String) -> Result<(), std::ops::Range<usize>> {
    let mut rest = text;
    while let Some(at) = rest.find('\\') {
        *out += &rest[..at];
        let escape = &rest[at..];
        let length = match escape.as_bytes() {
            [_, b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => 12,
            [_, b'u', ..] => 6,
            _ => 2,
        };
        let length = escape.ceil_char_boundary(length);
        let start = text.len() - escape.len();
        let decoded: String = serde_json::from_str(&format!("\"{}\"", &escape[..length]))
            .map_err(|_| start..start + length)?;
        *out += &decoded;
        rest = &escape[length..];
    }
    *out += rest;
    Ok(())
}
