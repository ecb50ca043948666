//! The words that share a declaration, in a file and in its neighbours.

use std::path::Path;

use super::hcl::{self, Scope};
use super::meaning::Program;
use super::neighbours::neighbours;
use super::session::Session;
use super::words::{self, Part, Word};
use super::{Analysis, Place, rename};
use crate::lang::resolve::index::Target;

pub fn references(
    analysis: &Analysis,
    path: &Path,
    offset: usize,
    with_declaration: bool,
) -> Vec<Place> {
    if let Some((scope, name)) = hcl::name_at(analysis, path, offset) {
        return in_hcl(analysis, path, scope, &name, with_declaration);
    }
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

/// A variable is an input, which overlays and vars files set too.
fn in_hcl(
    analysis: &Analysis,
    path: &Path,
    scope: Scope,
    name: &str,
    with_declaration: bool,
) -> Vec<Place> {
    let (own, key) =
        (hcl::mentions(&analysis.loader.text(path), scope, name), analysis.loader.key(path));
    let declared = own.declarations.into_iter().filter(|_| with_declaration);
    let mut found =
        Vec::from_iter(declared.chain(own.reads).map(|range| Place { path: key.clone(), range }));
    if scope == Scope::Var {
        let all = Session::run(analysis, path, |session| rename::inputs::references(session, name));
        found.extend(all.into_iter().filter(|it| it.path != key));
    }
    found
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
