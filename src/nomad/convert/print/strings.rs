//! Strings, in the form that needs the fewest escapes.

use super::Printer;
use crate::lang::diagnostic::is_control;
use crate::lang::syntax::ast::Piece;

/// The language reports these as HCL written by mistake, unless they are raw or escaped.
const HCL_HABITS: [&str; 2] = ["${var.", "${local."];

fn has_habit(text: &str) -> bool {
    HCL_HABITS.iter().any(|habit| text.contains(habit))
}

impl Printer<'_> {
    pub(super) fn string(&mut self, pieces: &[Piece], is_heredoc: bool) {
        let texts = || {
            pieces.iter().filter_map(|piece| {
                if let Piece::Text(text, _) = piece { Some(*text) } else { None }
            })
        };
        let breaks: usize = texts().map(|text| text.matches('\n').count()).sum();
        let is_whole = matches!(pieces.last(), Some(Piece::Text(text, _)) if text.ends_with('\n'));
        let is_long = is_heredoc && breaks > 0 || breaks > if is_whole { 1 } else { 2 };
        if is_long && self.is_inline && !self.keeps_layout {
            // This string cannot go on one line. Padding makes the line too wide, so `try_inline`
            // gives up.
            self.out += &" ".repeat(super::WIDTH);
        }
        match (is_long && !self.is_inline, is_whole) {
            (false, _) => self.short_string(pieces),
            (true, true) => self.long_string(pieces),
            (true, false) => {
                let newline =
                    pieces.last().map(|_| Piece::Text("\n", crate::lang::source::Span::NOWHERE));
                self.out += "std.trim_suffix(";
                self.long_string(&pieces.iter().copied().chain(newline).collect::<Vec<_>>());
                self.out += ", \"\\n\")";
            }
        }
    }

    fn short_string(&mut self, pieces: &[Piece]) {
        if let [Piece::Text(text, _)] = pieces
            && (text.contains(['\\', '"']) || has_habit(text))
            && !text.contains(|character: char| character == '\'' || is_control(character))
        {
            return self.out += &format!("'{text}'");
        }
        self.out += "\"";
        for piece in pieces {
            match piece {
                Piece::Text(text, _) => self.out += &escaped(text, false),
                Piece::Insert(_) => self.insert(piece),
            }
        }
        self.out += "\"";
    }

    fn insert(&mut self, piece: &Piece) {
        if let Piece::Insert(value) = piece {
            self.on_one_line(|this| this.part("\\(", Some(value)));
            self.out += ")";
        }
    }

    /// The last piece must end its line.
    fn long_string(&mut self, pieces: &[Piece]) {
        let is_raw = matches!(pieces, [Piece::Text(text, _)]
            if (text.contains('\\') || text.contains("\"\"\"") || has_habit(text))
                && !text.contains("'''")
                && !text.contains(|character: char| is_control(character) && !matches!(character, '\n' | '\t')));
        let mark = if is_raw { "'''" } else { "\"\"\"" };
        let indentation = "  ".repeat(self.depth + 1);
        self.out += mark;
        self.out += "\n";
        for piece in pieces {
            let Piece::Text(text, _) = piece else {
                self.out += if self.out.ends_with('\n') { &indentation } else { "" };
                self.insert(piece);
                continue;
            };
            for line in text.split_inclusive('\n') {
                self.out +=
                    if self.out.ends_with('\n') && line != "\n" { &indentation } else { "" };
                self.out += &if is_raw { line.to_owned() } else { escaped(line, true) };
            }
        }
        self.out += &indentation;
        self.out += mark;
    }
}

fn escaped(text: &str, is_long: bool) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match character {
            '\n' | '\t' if is_long => out.push(character),
            '"' if is_long && !text[at..].starts_with("\"\"\"") => out.push(character),
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out += "\\n",
            '\r' => out += "\\r",
            '\t' => out += "\\t",
            '$' if HCL_HABITS.iter().any(|habit| text[at..].starts_with(habit))
                && !text[..at].ends_with('$') =>
            {
                out += "\\u0024"
            }
            _ if is_control(character) => out += &format!("\\u{:04x}", character as u32),
            _ => out.push(character),
        }
    }
    out
}
