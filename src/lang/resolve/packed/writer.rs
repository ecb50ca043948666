//! Packs programs, when the crate is built.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::{LONG, Pack};
use crate::lang::resolve::ir::Program;

/// It holds what all the files share.
#[derive(Default)]
pub struct Writer {
    pub code: Vec<u8>,
    /// Every string, end to end.
    pub strings: String,
    pub names: IndexSet<String>,
    /// The primitives that are used, by the numbers that the resolver had for them.
    pub primitives: IndexSet<usize>,
    /// The folder of the current file, below the stdlib's root.
    pub(super) folder: PathBuf,
    /// The addresses of the current file's shared writes and controls.
    pub(super) writes: IndexSet<usize>,
    pub(super) controls: IndexSet<usize>,
}

impl Writer {
    pub fn program(&mut self, program: &Program, folder: PathBuf) {
        self.folder = folder;
        self.writes.clear();
        self.controls.clear();
        program.pack(self);
    }

    pub(super) fn number(&mut self, number: usize) {
        match u16::try_from(number) {
            Ok(word) if word != LONG => self.code.extend(word.to_le_bytes()),
            _ => {
                self.code.extend(LONG.to_le_bytes());
                self.code.extend((number as u32).to_le_bytes());
            }
        }
    }

    pub(super) fn string(&mut self, text: &str) {
        self.number(self.strings.len());
        self.number(text.len());
        self.strings += text;
    }
}
