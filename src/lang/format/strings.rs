//! Strings keep their spelling. A long one moves, whole, to one level inside the line that opens it.

use super::printer::Printer;
use crate::lang::syntax::ast::Piece;

fn long_mark(source: &str) -> Option<&'static str> {
    ["\"\"\"", "'''"].into_iter().find(|mark| source.starts_with(mark))
}

impl Printer<'_> {
    /// A token that may be a string with no `\(…)`.
    pub fn word(&mut self) {
        let source = self.source(self.next);
        let (Some(mark), Some((_, rest))) = (long_mark(source), source.split_once('\n')) else {
            return self.token();
        };
        let rest = rest.strip_suffix(mark).unwrap_or(rest);
        let (lines, margin) = rest.split_at(rest.rfind('\n').map_or(0, |end| end + 1));
        self.out += mark;
        self.out.push('\n');
        self.move_lines(lines, margin, true, self.indent + 1);
        self.out += mark;
        self.skip_token();
    }

    pub fn template(&mut self, pieces: &[Piece]) {
        let outer = self.indent;
        let mark = long_mark(self.source(self.next));
        let margin = self.source(self.closer()).trim_end_matches('"');
        self.out += if mark.is_some() { "\"\"\"\n" } else { "\"" };
        self.skip_token();
        self.indent += usize::from(mark.is_some());
        for (number, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Insert(value) => self.enclosed_expression(value),
                Piece::Text(..) if mark.is_none() => self.token(),
                Piece::Text(..) => {
                    self.move_lines(self.source(self.next), margin, number == 0, outer + 1);
                    self.skip_token();
                }
            }
        }
        self.out += mark.unwrap_or("\"");
        self.skip_token();
        self.indent = outer;
    }

    /// Gives a run of text another margin. A `\(` or the closing mark follows its last line.
    fn move_lines(&mut self, run: &str, margin: &str, starts_line: bool, indent: usize) {
        let mut lines = run.split('\n').enumerate().peekable();
        while let Some((number, line)) = lines.next() {
            let is_whole = lines.peek().is_some();
            let mut content = line.strip_suffix('\r').filter(|_| is_whole).unwrap_or(line);
            if starts_line || number > 0 {
                // Only a blank line can lack the margin, and it then counts as empty.
                content = content.strip_prefix(margin).unwrap_or_default();
                if !is_whole || !content.is_empty() {
                    self.write_indent(indent);
                }
            }
            self.out += content;
            if is_whole {
                // A carriage return that is content must not be taken for part of the line's end.
                self.out += if content.ends_with('\r') { "\r\n" } else { "\n" };
            }
        }
    }
}
