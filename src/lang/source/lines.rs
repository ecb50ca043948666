//! Lines and columns, at a cost that does not grow with the length of a line.

/// What a column counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Character,
    /// As editors count, for which a carriage return alone ends a line too.
    #[cfg_attr(not(feature = "lsp"), allow(dead_code))]
    Utf16,
}

pub struct LineIndex {
    unit: Unit,
    starts: Vec<usize>,
    /// How many units start before each block of bytes.
    counts: Vec<usize>,
}

const BLOCK: usize = 256;

impl Unit {
    fn count(self, bytes: &[u8]) -> usize {
        let characters = bytes.iter().filter(|byte| *byte & 0xc0 != 0x80).count();
        let pairs = || bytes.iter().filter(|byte| **byte >= 0xf0).count();
        characters + if self == Unit::Utf16 { pairs() } else { 0 }
    }
}

impl LineIndex {
    pub fn new(text: &str, unit: Unit) -> LineIndex {
        let ends_line = |(at, end): &(usize, &str)| {
            *end == "\n" || unit == Unit::Utf16 && !text[*at..].starts_with("\r\n")
        };
        let ends = text.match_indices(['\n', '\r']).filter(ends_line);
        let starts = [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect();
        let mut counts = vec![0];
        for (number, block) in text.as_bytes().chunks(BLOCK).enumerate() {
            counts.push(counts[number] + unit.count(block));
        }
        LineIndex { unit, starts, counts }
    }

    /// The line and the column of an offset, both from 0.
    pub fn position(&self, text: &str, offset: usize) -> (usize, usize) {
        let before = |at: usize| {
            self.counts[at / BLOCK] + self.unit.count(&text.as_bytes()[at - at % BLOCK..at])
        };
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        (line, before(offset) - before(self.starts[line]))
    }

    /// The bytes of a line, with its line break. Past the last line they are the text's end.
    pub fn line(&self, text: &str, line: usize) -> std::ops::Range<usize> {
        let start = |line| self.starts.get(line).copied().unwrap_or(text.len());
        start(line)..start(line.saturating_add(1))
    }
}
