//! A schema's field is renamed with each key that the schema judges, and each read of one of those.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::graph::builds;
use super::{OF_THE_STDLIB, Refusable, keeps_meanings, line, parses, proof};
use crate::ide::Place;
use crate::ide::meaning::Program;
use crate::ide::references::declared;
use crate::ide::tree::{self, Node};
use crate::ide::words::{self, Part, Word};
use crate::lang::source::{is_program, stdlib};
use crate::lang::syntax::ast::{Expr, ExprKind, Field, Item, ItemKind, Operator};

/// A word with the field's name, which may or may not be the field.
struct Mention {
    place: Place,
    declared: Vec<Place>,
    has_contract: bool,
    /// Whether its record has a field with the new name.
    is_taken: bool,
}

/// `word` is one of the field's keys in the session's file.
pub fn places<'a>(home: &Program<'_, 'a>, word: &Word<'a>, new: &str) -> Refusable<Vec<Place>> {
    let (session, old, mut doubts) = (home.session, word.text, Vec::new());
    let start = declared(home, word);
    if start.iter().any(|it| it.path.starts_with(stdlib::ROOT)) {
        return Err(OF_THE_STDLIB.to_owned());
    }
    let builds = builds(session)?;
    let users = builds
        .iter()
        .filter(|build| start.iter().any(|it| build.all().any(|file| *file == it.path)));
    let mut files = BTreeSet::<&PathBuf>::from_iter(users.flat_map(|it| &it.files));
    files.extend(start.iter().map(|it| &it.path));
    files.retain(|it| is_program(it) && session.workspace.text(it).contains(old));
    let mut others = Vec::new();
    for file in &files {
        let search =
            |program: &Program| Some((mentions(program, old, new), is_clear(program, old)));
        let (found, doubt) =
            Program::ask(session.analysis, file, search).unwrap_or((Vec::new(), Ok(())));
        others.extend(found);
        doubts.push(doubt);
    }

    let key = |it: &Place| (it.path.clone(), it.range.start);
    let (mut same, mut known) = (Vec::new(), HashSet::<_>::from_iter(start.iter().map(key)));
    loop {
        let is_same = |it: &mut Mention| {
            it.declared.iter().chain([&it.place]).any(|it| known.contains(&key(it)))
        };
        let found = Vec::from_iter(others.extract_if(.., is_same));
        if found.is_empty() {
            break;
        }
        known.extend(found.iter().flat_map(|it| it.declared.iter().chain([&it.place])).map(key));
        same.extend(found);
    }
    if !same.iter().any(|it| it.has_contract) {
        return Err(format!(
            "`{old}` names a field that no schema declares, so a new name would change what the file gives"
        ));
    } else if let Some((path, _)) = known.iter().find(|it| !files.contains(&it.0)) {
        return Err(match path.starts_with(stdlib::ROOT) {
            true => OF_THE_STDLIB.to_owned(),
            false => {
                format!("{} has this field too, and jobc cannot rename it there", path.display())
            }
        });
    } else if old != new && same.iter().any(|it| it.is_taken) {
        return Err(format!("the record already has a field named `{new}`"));
    }
    doubts.into_iter().collect::<Refusable<()>>()?;

    let places = Vec::from_iter(same.into_iter().map(|it| it.place));
    for source in files.iter().filter_map(|file| session.source(file).map(|it| (file, it))) {
        let own = places.iter().filter(|it| it.path == **source.0).map(|it| it.range.clone());
        keeps_meanings(&Program::new(session, source.1), own.collect(), new)?;
    }
    proof::prove(session, &builds, &places, new)?;
    Ok(places)
}

pub fn has_contract(word: &Word) -> bool {
    matches!(word.part, Part::Key(&Item { kind: ItemKind::Field(Field { path, contract: Some(_), .. }), .. }, index)
        if index + 1 == path.len())
}

fn mentions<'a>(program: &Program<'_, 'a>, old: &str, new: &str) -> Vec<Mention> {
    let mention = |word: Word<'a>| Mention {
        place: program.session.place(word.span),
        declared: declared(program, &word),
        has_contract: has_contract(&word),
        is_taken: matches!(word.part, Part::Key(item, index) if program.types().key(&program.source, item, index, new).is_some()),
    };
    words::all(&program.source.tree).filter(|it| it.text == old).map(mention).collect()
}

/// Refuses a file that reads a field of this name from what may or may not be the schema's record.
fn is_clear<'a>(program: &Program<'_, 'a>, name: &str) -> Refusable<()> {
    parses(program)?;
    let is_in_doubt = |word: &Word<'a>| match word.part {
        Part::Member(record) => {
            words::last(record).is_none_or(|it| it.text != "var")
                && program.declarations(word).is_empty()
        }
        Part::Text => matches!(
            tree::around(&program.source.tree, word.span.start as usize)[..],
            [
                ..,
                Node::Expr(Expr {
                    kind: ExprKind::Index(..) | ExprKind::Binary(Operator::In, ..),
                    ..
                }),
                _
            ]
        ),
        _ => false,
    };
    match words::all(&program.source.tree).filter(|it| it.text == name).find(is_in_doubt) {
        Some(word) => Err(format!(
            "{} reads `{name}` from a record that may have this schema; a contract there would tell",
            line(program, word.span)
        )),
        None => Ok(()),
    }
}
