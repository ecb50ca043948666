//! Foretells the memory that a file's tree takes. The parsers take hundreds of bytes for each entry and
//! cannot be stopped midway, so the characters that start entries are counted, wherever they stand.

/// Characters that start an entry, each with about the most bytes that the entry takes.
pub type Marks = [(&'static [u8], usize)];

pub const JSON: &Marks = &[(b",", 160), (b"[{", 400), (b":", 400)];
pub const TOML: &Marks = &[(b",\n", 400), (b"=", 400), (b"[{.", 1400)];
pub const PROGRAM: &Marks = &[(b",\n+-*/%<>!&|?\\", 200), (b"[{(.=:", 600)];

pub fn bytes_to_parse(marks: &Marks, text: &str) -> usize {
    let mut bytes_of = [1; 256];
    for (characters, bytes) in marks {
        characters.iter().for_each(|it| bytes_of[usize::from(*it)] = *bytes);
    }
    text.bytes().fold(0, |sum, it| sum.saturating_add(bytes_of[usize::from(it)]))
}
