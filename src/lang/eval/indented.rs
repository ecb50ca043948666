//! The layout of `serde_json::to_string_pretty`, with one write for a line's whole indentation.

use std::io::{Result, Write};

use serde_json::ser::Formatter;

use super::verify::DEEPEST_OUTPUT;

const LINE: [u8; 2 * DEEPEST_OUTPUT + 8] = {
    let mut line = [b' '; _];
    (line[0], line[1]) = (b',', b'\n');
    line
};

#[derive(Default)]
pub struct Indented {
    depth: usize,
    is_empty: bool,
}

impl Indented {
    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        (self.depth, self.is_empty) = (self.depth + 1, true);
        out.write_all(bracket)
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_empty) {
            self.new_line(out, true)?;
        }
        out.write_all(bracket)
    }

    fn new_line<W: Write + ?Sized>(&mut self, out: &mut W, has_no_comma: bool) -> Result<()> {
        self.is_empty = false;
        out.write_all(&LINE[usize::from(has_no_comma)..LINE.len().min(2 + 2 * self.depth)])
    }
}

impl Formatter for Indented {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> Result<()> {
        self.new_line(out, first)
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> Result<()> {
        self.new_line(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(b": ")
    }
}
