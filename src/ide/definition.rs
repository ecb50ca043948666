//! Go to definition.

use std::path::Path;

use super::meaning::Program;
use super::{Analysis, Place};

pub fn definition(analysis: &Analysis, path: &Path, offset: usize) -> Option<Place> {
    Program::ask(analysis, path, |program| {
        let declarations = program.declarations(&program.word_at(offset)?);
        Some(program.session.place(*declarations.first()?))
    })
}
