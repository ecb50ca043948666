//! Go to definition.

use std::path::Path;

use super::meaning::Program;
use super::{Analysis, Place, hcl};

pub fn definition(analysis: &Analysis, path: &Path, offset: usize) -> Option<Place> {
    Program::ask(analysis, path, |program| {
        let declarations = program.declarations(&program.word_at(offset)?);
        Some(program.session.place(*declarations.first()?))
    })
    .or_else(|| hcl::definition(analysis, path, offset))
}
