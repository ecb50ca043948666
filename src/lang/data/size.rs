//! Bounds a tree before it is built. The parsers take hundreds of bytes for each entry and cannot
//! be stopped midway, so the characters that start entries are counted, wherever they stand.

use crate::lang::diagnostic::{Code, Problem};
use crate::lang::source::{FileId, Span};

pub struct Marks {
    pub characters: &'static [u8],
    pub name: &'static str,
    pub most: usize,
    /// About what a parser takes for the entry that one starts.
    pub bytes_each: usize,
}

pub const LINES_AND_COMMAS: Marks =
    Marks { characters: b",\n", name: "lines and commas", most: 3_000_000, bytes_each: 400 };

pub const JSON_MARKS: &[Marks] = &[
    Marks { characters: b",", name: "commas", most: 10_000_000, bytes_each: 128 },
    Marks { characters: b"[{", name: "brackets", most: 10_000_000, bytes_each: 400 },
];

pub const TOML_MARKS: &[Marks] = &[
    LINES_AND_COMMAS,
    Marks { characters: b"[{.", name: "brackets and dots", most: 1_000_000, bytes_each: 1400 },
];

impl Marks {
    fn offsets_in(&self, text: &str) -> impl Iterator<Item = usize> {
        let mut is_mark = [false; 256];
        self.characters.iter().for_each(|byte| is_mark[usize::from(*byte)] = true);
        text.bytes().enumerate().filter(move |(_, byte)| is_mark[usize::from(*byte)]).map(|it| it.0)
    }

    pub fn bytes_in(&self, text: &str) -> usize {
        self.offsets_in(text).count() * self.bytes_each
    }
}

pub fn check_size(file: FileId, text: &str, limits: &[Marks]) -> Result<(), Problem> {
    for marks @ Marks { name, most, .. } in limits.iter().filter(|marks| text.len() > marks.most) {
        if let Some(at) = marks.offsets_in(text).nth(*most) {
            let problem =
                Problem::new(Code::Limit, format!("the file has more than {most} {name}"));
            return Err(problem.at(Span::new(file, at..at + 1), "here"));
        }
    }
    Ok(())
}
