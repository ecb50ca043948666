//! The words that share a declaration, in a file and in its neighbours.

use std::path::Path;

use super::meaning::Program;
use super::neighbours::neighbours;
use super::words::{self, Part, Word};
use super::{Analysis, Place};
use crate::lang::resolve::index::Target;

pub fn references(
    analysis: &Analysis,
    path: &Path,
    offset: usize,
    with_declaration: bool,
) -> Vec<Place> {
    let search = |program: &Program| {
        let word = program.word_at(offset)?;
        let declared = declared(program, &word);
        let mut found = within(program, word.text, &declared);
        let is_local = matches!(program.target(&word), Some(Target::Binding(_)))
            && !matches!(word.part, Part::Parameter(_));
        if !is_local {
            for file in neighbours(program.session, path).files {
                if analysis.loader.text(&file).contains(word.text) {
                    let search = |other: &Program| Some(within(other, word.text, &declared));
                    found.extend(Program::ask(analysis, &file, search).unwrap_or_default());
                }
            }
        }
        let first = declared.first()?;
        found.retain(|place| place != first);
        found.splice(..0, with_declaration.then(|| first.clone()));
        Some(found)
    };
    Program::ask(analysis, path, search).unwrap_or_default()
}

pub fn declared<'a>(program: &Program<'_, 'a>, word: &Word<'a>) -> Vec<Place> {
    program.declarations(word).into_iter().map(|span| program.session.place(span)).collect()
}

fn within(program: &Program, name: &str, sought: &[Place]) -> Vec<Place> {
    let named = words::all(&program.source.tree).filter(|word| word.text == name);
    let same = named.filter(|word| declared(program, word).iter().any(|it| sought.contains(it)));
    let mut places: Vec<Place> = same.map(|word| program.session.place(word.span)).collect();
    places.sort_by_key(|place| place.range.start);
    places
}
