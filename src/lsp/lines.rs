//! Byte offsets to the protocol's lines and UTF-16 columns, and back.

use gen_lsp_types::{Position, Range};

use crate::lang::source::{LineIndex, Unit};

pub struct Lines {
    pub text: String,
    index: LineIndex,
    /// How many bytes at the start the offsets leave out.
    skipped: usize,
}

impl Lines {
    pub fn new(text: String) -> Lines {
        Lines { index: LineIndex::new(&text, Unit::Utf16), text, skipped: 0 }
    }

    /// With offsets as the compiler counts them, which drops a byte-order mark.
    pub fn as_compiled(text: String) -> Lines {
        let skipped = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Lines { skipped, ..Lines::new(text) }
    }

    /// A position past the end of its line, or of the file, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let start = self.index.line(&self.text, position.line as usize).start;
        let mut units = 0;
        let end = self.text[start..].find(|character: char| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\n' | '\r')
        });
        end.map_or(self.text.len(), |end| start + end).saturating_sub(self.skipped)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset + self.skipped);
        let (line, character) = self.index.position(&self.text, offset);
        Position { line: line as u32, character: character as u32 }
    }

    pub fn range(&self, range: &std::ops::Range<usize>) -> Range {
        Range { start: self.position(range.start), end: self.position(range.end) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_after_any_line_break() {
        let lines = Lines::new("a\r\né😀x\rb\n".to_owned());
        for (offset, line, character) in [(1, 0, 1), (5, 1, 1), (9, 1, 3), (11, 2, 0), (13, 3, 0)] {
            assert_eq!(lines.position(offset), Position { line, character });
            assert_eq!(lines.offset(Position { line, character }), offset);
        }
        let offset = |line, character| lines.offset(Position { line, character });
        assert_eq!([offset(0, 9), offset(1, 2), offset(9, 9)], [1, 5, 13]);
    }

    #[test]
    fn a_byte_order_mark_is_a_column_but_no_offset() {
        let lines = Lines::as_compiled("\u{feff}ab".to_owned());
        assert_eq!(lines.position(1), Position { line: 0, character: 2 });
        assert_eq!(lines.offset(Position { line: 0, character: 2 }), 1);
    }
}
