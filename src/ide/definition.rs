//! Go to definition.

use std::path::Path;

use super::meaning::Program;
use super::{Analysis, Place, hcl};

pub fn definition(analysis: &Analysis, path: &Path, offset: usize) -> Option<Place> {
    Program::ask(analysis, path, |program| {
        let word = program.word_at(offset)?;
        let declared = program.declarations(&word).first().map(|it| program.session.place(*it));
        program.overridden(&word).or(declared)
    })
    .or_else(|| hcl::definition(analysis, path, offset))
}
