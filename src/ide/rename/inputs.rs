//! An input has one name in all the files of a build: the job, its libraries, overlays, policies and
//! vars files. A file that builds share ties their inputs together, so all of those are renamed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::graph::{Build, builds};
use super::{Refusable, keeps_meanings, line_at, parses, proof};
use crate::ide::hcl::{self, Scope};
use crate::ide::meaning::Program;
use crate::ide::session::Session;
use crate::ide::trail::trail_to;
use crate::ide::words::{self, Part, Word};
use crate::ide::{Analysis, Place};
use crate::lang::resolve::index::Target;
use crate::lang::source::{Role, Span, is_program};
use crate::lang::syntax::ast::{Expr, ExprKind, Field, Item, ItemKind, SegmentKind};

/// The name of the input at the cursor in a `.jl` file.
pub fn name_at(analysis: &Analysis, path: &Path, offset: usize) -> Option<String> {
    Program::ask(analysis, path, |program| {
        let word = program.word_at(offset).filter(|it| is_input(program, it))?;
        Some(word.text.to_owned())
    })
}

pub fn places(session: &Session, old: &str, new: &str) -> Refusable<Vec<Place>> {
    let builds = builds(session)?;
    let (tied, places) = tied_to(session, &builds, old);
    let files =
        BTreeMap::from_iter(tied.iter().flat_map(|build| build.all().map(move |it| (it, *build))));
    for (file, build) in files {
        let is_data = build.var_files.contains(file);
        if let Some(taken) = mentions(session, file, is_data, new).first().filter(|_| new != old) {
            let place = line_at(session, file, taken.range.start);
            return Err(format!("{place} already has an input named `{new}`"));
        }
        let own = Vec::from_iter(places.iter().filter(|it| it.path == *file));
        hides_nothing(session, file, is_data, &own, new)?;
    }
    proof::prove(session, &builds, &places, new)?;
    Ok(places)
}

/// Each mention of an input of the session's file, whether or not it could be renamed.
pub fn references(session: &Session, name: &str) -> Vec<Place> {
    match builds(session) {
        Ok(builds) => tied_to(session, &builds, name).1,
        Err(_) => mentions(session, &session.workspace.key(session.file), false, name),
    }
}

/// The builds that share the input with the session's file, and its mentions in all their files.
fn tied_to<'b>(session: &Session, builds: &'b [Build], name: &str) -> (Vec<&'b Build>, Vec<Place>) {
    let (mut tied, mut others, mut places) = (Vec::new(), Vec::from_iter(builds), Vec::new());
    let mut pending = vec![session.workspace.key(session.file)];
    let mut searched = BTreeSet::<&PathBuf>::new();
    while let Some(shared) = pending.pop() {
        for build in others.extract_if(.., |it| it.all().any(|file| *file == shared)) {
            for file in build.all().filter(|it| searched.insert(it)) {
                let found = mentions(session, file, build.var_files.contains(file), name);
                pending.extend((!found.is_empty()).then(|| file.clone()));
                places.extend(found);
            }
            tied.push(build);
        }
    }
    (tied, places)
}

fn mentions(session: &Session, file: &Path, is_data: bool, name: &str) -> Vec<Place> {
    let (machine, text) = (session.machine, session.workspace.text(file));
    let mut ranges = Vec::new();
    if !text.contains(name) {
    } else if is_data {
        let values = machine
            .load(file, Role::User)
            .ok()
            .and_then(|it| machine.members(it.as_record()?).ok());
        let key = values.into_iter().flatten().filter(|it| it.name.as_str() == name);
        // A key's quotes stay.
        ranges.extend(key.filter_map(|it| {
            let key = machine.span(it.site)?.range();
            let start = key.start + text.get(key)?.find(name)?;
            Some(start..start + name.len())
        }));
    } else if hcl::is_hcl(file) {
        let found = hcl::mentions(&text, Scope::Var, name);
        ranges = [found.declarations, found.reads].concat();
    } else if let Some(program) = program_of(session, file) {
        let named = words::all(&program.source.tree).filter(|it| it.text == name);
        ranges.extend(named.filter(|it| is_input(&program, it)).map(|it| it.span.range()));
        ranges.sort_by_key(|it| it.start);
    }
    ranges.into_iter().map(|range| Place { path: file.to_owned(), range }).collect()
}

fn program_of<'s, 'a>(session: &'s Session<'s, 'a>, file: &Path) -> Option<Program<'s, 'a>> {
    Some(Program::new(session, is_program(file).then(|| session.source(file))??))
}

/// Refuses a file that may use the input without naming it.
fn hides_nothing(
    session: &Session,
    file: &Path,
    is_data: bool,
    own: &[&Place],
    new: &str,
) -> Refusable<()> {
    let whole = if is_data {
        let unread = |_| format!("{} cannot be read, and may set this input", file.display());
        return session.machine.load(file, Role::User).map(drop).map_err(unread);
    } else if hcl::is_hcl(file) {
        super::hcl_parses(session, file)?;
        hcl::mentions(&session.workspace.text(file), Scope::Var, new).whole
    } else if let Some(program) = program_of(session, file) {
        parses(&program)?;
        keeps_meanings(&program, own.iter().map(|it| it.range.clone()).collect(), new)?;
        used_whole(&program).map(|it| it.start as usize)
    } else {
        None
    };
    whole.map_or(Ok(()), |at| {
        Err(format!(
            "{} uses `var` as a whole, so the names of inputs are data",
            line_at(session, file, at)
        ))
    })
}

/// Whether a word stands for the record of all inputs: a file's own, or those of one that it imports.
fn is_var<'a>(program: &Program<'_, 'a>, word: &Word<'a>) -> bool {
    word.text == "var"
        && match word.part {
            Part::Name => !matches!(program.target(word), Some(Target::Binding(_))),
            Part::Member(_) => true,
            Part::Key(..) => is_at_a_top(&trail_to(&program.source.tree, word.span)),
            _ => false,
        }
}

/// A file that is laid over another may be held by a `let` or a field, but is never inside a job.
fn is_at_a_top(trail: &[Option<&str>]) -> bool {
    !trail.contains(&Some("job")) && !trail.contains(&Some("var"))
}

fn is_input<'a>(program: &Program<'_, 'a>, word: &Word<'a>) -> bool {
    match (word.part, program.target(word)) {
        (Part::Member(record), _) => words::last(record).is_some_and(|it| is_var(program, &it)),
        (Part::Key(..), _) => {
            matches!(&trail_to(&program.source.tree, word.span)[..], [top @ .., Some("var")] if is_at_a_top(top))
        }
        (Part::Name, Some(Target::Field(key))) => program
            .word_at(key.start as usize)
            .is_some_and(|it| matches!(it.part, Part::Key(..)) && is_input(program, &it)),
        _ => false,
    }
}

/// The first `var` that is not followed by the name of one input, or by braces that name theirs.
fn used_whole(program: &Program) -> Option<Span> {
    let all = Vec::from_iter(words::all(&program.source.tree));
    let holder = |word: &Word| match word.part {
        Part::Member(record) => words::last(record).map(|it| it.span),
        _ => None,
    };
    let holders = rustc_hash::FxHashSet::from_iter(all.iter().filter_map(holder));
    let is_braces = |it: &Expr| matches!(it.kind, ExprKind::Record(_));
    let is_whole = |word: &&Word| match word.part {
        Part::Key(&Item { kind: ItemKind::Field(Field { path, contract, value }), .. }, index) => {
            match path.get(index + 1) {
                Some(next) => matches!(next.kind, SegmentKind::Computed(_)),
                None => !contract.into_iter().chain(value.map(|it| it.1)).all(is_braces),
            }
        }
        Part::Key(..) => false,
        _ => !holders.contains(&word.span),
    };
    all.iter().filter(|it| is_var(program, it)).find(is_whole).map(|it| it.span)
}
