//! Text that is no token: mostly habits from other languages, each with its own hint.

use super::{Kind, Lexer};
use crate::lang::diagnostic::{is_curly_quote, is_false_space};
use crate::lang::syntax::duration;

impl Lexer<'_> {
    pub(super) fn number(&mut self) {
        let start = self.logos.span().start;
        let rest = self.logos.remainder().as_bytes();
        let runs_on = matches!(rest, [b'.', b'0'..=b'9', ..] | [b'a'..=b'z' | b'A'..=b'Z', ..]);
        if runs_on {
            self.skip_while(|character| character.is_ascii_alphanumeric() || character == '.');
        }
        let text = self.logos.slice();
        if !runs_on && !matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) {
            return self.push(Kind::Number, text, start);
        }
        let unit = text.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
        let what = match duration::parse(text) {
            Some(_) => "a duration is",
            None if !unit.is_empty() && unit.chars().all(char::is_alphabetic) => {
                "leave out the unit, or if it is"
            }
            None => "if it is",
        };
        let help = format!("{what} a string: write \"{text}\"");
        match runs_on {
            true => self.refuse(start, format!("`{text}` is not a number"), Some(help)),
            false => self.refuse(start, "a number cannot start with 0", Some(help)),
        }
    }

    pub(super) fn foreign(&mut self) {
        let (mark, span) = (self.logos.slice(), self.since(self.logos.span().start));
        let rest = if self.is_lost { "" } else { self.logos.remainder() };
        if mark.starts_with('/') {
            match (mark == "/*").then(|| rest.find("*/")) {
                Some(Some(end)) => self.logos.bump(end + 2),
                searched => {
                    self.is_lost |= searched.is_some();
                    self.skip_line();
                }
            }
            let help = "start each line of a comment with `#`".to_owned();
            return self.complain(span, format!("`{mark}` does not start a comment"), Some(help));
        }
        let word = mark.trim_start_matches(['<', '-']);
        let last_line = rest.split('\n').find(|line| line.trim() == word).map(str::trim_end);
        match last_line.map(|line| line.as_ptr().addr() - rest.as_ptr().addr() + line.len()) {
            Some(length) => self.logos.bump(length),
            None => self.is_lost = true,
        }
        let help = "write a long string: `\"\"\"`, the lines, then `\"\"\"` on a line of its own";
        self.complain(span, "there are no heredocs", Some(help.to_owned()));
        self.push(Kind::Error, mark, span.start as usize);
    }

    pub(super) fn stray(&mut self) {
        let start = self.logos.span().start;
        let character = self.logos.source()[start..].chars().next().unwrap_or_default();
        self.logos.bump((start + character.len_utf8()).saturating_sub(self.position()));
        let hint = |text: &str| Some(text.to_owned());
        let rest = self.logos.remainder();
        // Only so far, or a long line of strays would be read once for each.
        let line = rest[..rest.floor_char_boundary(4096)].split('\n').next().unwrap_or_default();
        let is_false_quote = |mark| mark == '`' || is_curly_quote(mark);
        match character {
            ';' => {
                let help = hint("separate items with a new line or a comma");
                self.complain(self.since(start), "`;` is not a separator", help);
                self.push(Kind::Newline, "\n", start);
            }
            _ if is_false_quote(character) => {
                if let Some((end, mark)) = line.match_indices(is_false_quote).next() {
                    self.logos.bump(end + mark.len());
                }
                let mark = if character == '`' { "a backtick" } else { "a curly quote" };
                let help = hint("use straight quotes: \"text\"");
                self.refuse(start, format!("{mark} does not start a string"), help);
            }
            '$' if line.starts_with('{') && line.contains('}') => {
                self.skip_while(|character| character != '}');
                self.logos.bump(1);
                let help =
                    "if it is filled in later, put it in quotes; for a value, write its name alone";
                self.refuse(start, "`${…}` cannot stand outside a string", hint(help));
            }
            _ if character.is_whitespace() || is_false_space(character) => {
                self.skip_while(|next| next == character);
                let message =
                    format!("U+{:04X} looks like a space, but is not one", character as u32);
                self.complain(self.since(start), message, hint("replace it with a plain space"));
            }
            _ if character.is_alphanumeric() => {
                self.skip_while(|next| next.is_alphanumeric() || next == '_');
                let help = hint("put a field's name in quotes if it has other letters");
                self.refuse(start, "a name may hold only ASCII letters, digits, `_` and `-`", help);
            }
            _ => {
                self.skip_while(|next| next == character);
                self.refuse(start, format!("unexpected character `{character}`"), None);
            }
        }
    }

    pub(super) fn refuse(
        &mut self,
        start: usize,
        message: impl Into<String>,
        help: Option<String>,
    ) {
        self.complain(self.since(start), message, help);
        self.push(Kind::Error, "", start);
    }
}
