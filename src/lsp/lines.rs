//! Byte offsets to the protocol's lines and UTF-16 columns, and back.

use std::time::Duration;

use gen_lsp_types::{Position, Range, TextEdit};
use similar::{DiffTag, TextDiff};

use crate::lang::source::{LineIndex, Unit};

/// After this, the search for the fewest changed lines settles for more.
const LONGEST_COMPARISON: Duration = Duration::from_millis(200);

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

    /// The edits that put a text in place of a range, with the file's own line ends. Lines that stay
    /// the same are left alone, so that the editor's cursor and marks stay on them.
    pub fn replace(&self, range: &std::ops::Range<usize>, text: &str) -> Vec<TextEdit> {
        let is_crlf = self.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let new = if is_crlf { &text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text };
        let old = self.text[self.skipped..].get(range.clone()).unwrap_or_default();
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let diff = TextDiff::configure().timeout(LONGEST_COMPARISON).diff_slices(&old, &new);
        let (mut edits, mut at) = (Vec::new(), range.start);
        for (tag, removed, added) in diff.ops().iter().map(|it| it.as_tag_tuple()) {
            let start = at;
            at += old[removed].iter().map(|line| line.len()).sum::<usize>();
            if tag != DiffTag::Equal {
                edits.push(TextEdit {
                    range: self.range(&(start..at)),
                    new_text: new[added].concat(),
                });
            }
        }
        edits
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
