//! Renames what can be renamed without changing what any program gives, and refuses the rest.
//!
//! A binding's name is private, but for the named arguments of a parameter. A field's name is data,
//! unless the field is at the top of its file and the file is only ever read as `lib.name`, or is an
//! input or a schema's field, and a trial shows that no job changes.

mod fields;
mod graph;
pub(super) mod inputs;
mod proof;

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::hcl::{self, Scope};
use super::meaning::Program;
use super::neighbours::neighbours;
use super::references::declared;
use super::session::{Session, Source};
use super::tree::{self, Node};
use super::words::{self, Part, Word};
use super::{Analysis, Edit, Place};
use crate::lang::resolve::index::Target;
use crate::lang::source::{Span, stdlib};
use crate::lang::syntax::ast::{ExprKind, Item, ItemKind};
use crate::lang::syntax::{Kind, lex};

/// A result, or the reason for refusing the rename, as a sentence for the user.
pub type Refusable<T> = Result<T, String>;

const NO_NAME: &str = "there is nothing here that jobc can rename";
const OF_THE_STDLIB: &str = "this name belongs to the standard library";

/// The range of the name at the cursor, if it could be given a name that is free.
pub fn prepare(analysis: &Analysis, path: &Path, offset: usize) -> Refusable<Range<usize>> {
    let edits = rename(analysis, path, offset, "a_name_that_is_free")?;
    let this = analysis.loader.key(path);
    let places = edits.into_iter().map(|edit| edit.place).filter(|place| place.path == this);
    let mut ranges = places.map(|place| place.range);
    ranges.find(|range| (range.start..=range.end).contains(&offset)).ok_or(NO_NAME.to_owned())
}

pub fn rename(analysis: &Analysis, path: &Path, offset: usize, name: &str) -> Refusable<Vec<Edit>> {
    let input = || inputs::name_at(analysis, path, offset).map(|it| (Scope::Var, it));
    let places = match hcl::name_at(analysis, path, offset).or_else(input) {
        Some((scope, old)) => Session::run(analysis, path, |session| {
            is_a_name(session, name)?;
            match scope {
                Scope::Var => inputs::places(session, &old, name),
                Scope::Local => places_of_local(session, &old, name),
            }
        }),
        None => places_of_word(analysis, path, offset, name),
    };
    Ok(places?.into_iter().map(|place| Edit { place, text: name.to_owned() }).collect())
}

/// A local of HCL is private to its file.
fn places_of_local(session: &Session, old: &str, new: &str) -> Refusable<Vec<Place>> {
    hcl_parses(session, session.file)?;
    let (path, text) = (session.workspace.key(session.file), session.workspace.text(session.file));
    let [found, other] = [old, new].map(|name| hcl::mentions(&text, Scope::Local, name));
    if let Some(at) = found.whole {
        return Err(format!(
            "{} uses `local` as a whole, so its names are data",
            line_at(session, &path, at)
        ));
    } else if old != new && other.declarations.len() + other.reads.len() > 0 {
        return Err(format!("there is already a local named `{new}`"));
    }
    let ranges = found.declarations.into_iter().chain(found.reads);
    Ok(ranges.map(|range| Place { path: path.clone(), range }).collect())
}

fn places_of_word(
    analysis: &Analysis,
    path: &Path,
    offset: usize,
    name: &str,
) -> Refusable<Vec<Place>> {
    let home = Program::ask(analysis, path, |program| {
        let word = program.word_at(offset).filter(|word| !matches!(word.part, Part::Import))?;
        declared(program, &word).pop()
    });
    let home = home.ok_or(NO_NAME)?;
    if home.path.starts_with(stdlib::ROOT) {
        return Err(OF_THE_STDLIB.to_owned());
    }
    let places = Program::ask(analysis, &home.path, |program| {
        let word = program.word_at(home.range.start)?;
        Some(Renaming { analysis, program, word, name }.places())
    });
    places.ok_or(NO_NAME)?
}

struct Renaming<'r, 's, 'a> {
    analysis: &'r Analysis<'r>,
    /// The file that declares the name.
    program: &'r Program<'s, 'a>,
    word: Word<'a>,
    name: &'r str,
}

impl<'a> Renaming<'_, '_, 'a> {
    fn places(&self) -> Refusable<Vec<Place>> {
        let Renaming { program, word, name, .. } = *self;
        is_a_name(program.session, name)?;
        parses(program)?;
        let target = program.target(&word);
        let mut places = match (word.part, target) {
            (Part::Let(_) | Part::Variable, _) => Vec::new(),
            (Part::Parameter(_), _) => self.arguments()?,
            (Part::Key(item, 0), Some(Target::Field(_))) if self.is_at_top(item.span) => {
                match self.importers() {
                    Err(_) if fields::has_contract(&word) => {
                        return fields::places(program, &word, name);
                    }
                    places => places?,
                }
            }
            (Part::Key(..), _) => return fields::places(program, &word, name),
            _ => return Err(NO_NAME.to_owned()),
        };
        let own = words::all(&program.source.tree).filter(|other| program.target(other) == target);
        let mut own: Vec<Span> = own.map(|word| word.span).collect();
        own.sort();
        keeps_meanings(program, own.iter().map(|it| it.range()).collect(), name)?;
        places.extend(own.into_iter().map(|span| program.session.place(span)));
        Ok(places)
    }

    fn is_at_top(&self, item: Span) -> bool {
        let around = tree::around(&self.program.source.tree, item.start as usize);
        around.iter().all(|node| matches!(node, Node::Item(_)))
    }

    /// Searches each neighbour whose text has the needle.
    fn in_neighbours(
        &self,
        needle: &str,
        search: impl Fn(&Program) -> Refusable<Vec<Place>>,
    ) -> Refusable<Vec<Place>> {
        let session = self.program.session;
        let found = neighbours(session, &session.path(self.word.span.file));
        if !found.is_complete {
            return Err("there are too many folders to search for uses of this name".to_owned());
        }
        let files = found.files.iter().filter(|file| session.workspace.text(file).contains(needle));
        let searches =
            files.filter_map(|file| Program::ask(self.analysis, file, |it| Some(search(it))));
        Ok(searches.collect::<Refusable<Vec<_>>>()?.concat())
    }

    /// The arguments that name the parameter.
    fn arguments(&self) -> Refusable<Vec<Place>> {
        let (old, parameter) = (self.word.text, self.program.session.place(self.word.span));
        let search = |program: &Program| {
            let mut places = Vec::new();
            let is_argument =
                |word: &Word| word.text == old && matches!(word.part, Part::Argument(_));
            for word in words::all(&program.source.tree).filter(is_argument) {
                match declared(program, &word).first() {
                    Some(found) if *found != parameter => {}
                    Some(_) => places.push(program.session.place(word.span)),
                    None => {
                        return Err(format!(
                            "{} passes `{old}` to a function that may be this one",
                            line(program, word.span)
                        ));
                    }
                }
            }
            Ok(places)
        };
        Ok([search(self.program)?, self.in_neighbours(old, search)?].concat())
    }

    /// The reads of a top-level field in other files.
    fn importers(&self) -> Refusable<Vec<Place>> {
        let (session, names) = (self.program.session, [self.word.text, self.name]);
        if let Some(special) = names.iter().find(|name| matches!(**name, "job" | "var")) {
            return Err(format!("`{special}` has a meaning of its own at the top of a file"));
        }
        let is_by_name = |word: &Word| match word.part {
            Part::Member(record) => matches!(record.kind, ExprKind::SelfRecord),
            part => matches!(part, Part::Text),
        };
        let mut all = words::all(&self.program.source.tree);
        if let Some(reader) = all.find(|word| word.text == self.word.text && is_by_name(word)) {
            return Err(format!(
                "{} may read this field by its name",
                line(self.program, reader.span)
            ));
        }
        let home = session.place(self.word.span).path;
        for policy in session.examined.policies {
            let mut all = session.source(policy).into_iter().flat_map(|it| words::all(&it.tree));
            if session.workspace.key(policy) == home || all.any(|word| names.contains(&word.text)) {
                return Err(format!(
                    "the policy {} is merged with other files by name",
                    policy.display()
                ));
            }
        }
        let (file, old) = (home.file_name().unwrap_or_default().to_string_lossy(), self.word.text);
        self.in_neighbours(&file, |program| reads_through_imports(program, &home, old))
    }
}

/// Each `lib.name`, where `lib` is a `let` of the import. Any other use of the import is refused.
fn reads_through_imports(program: &Program, library: &Path, name: &str) -> Refusable<Vec<Place>> {
    parses(program)?;
    let (session, all) = (program.session, Vec::from_iter(words::all(&program.source.tree)));
    let imports = session.imports(&program.source).into_iter();
    let mut uses: Vec<Span> = imports
        .filter(|(_, file)| session.workspace.key(file) == library)
        .map(|(span, _)| span)
        .collect();
    let (mut places, mut aliases) = (Vec::new(), Vec::new());
    while let Some(used) = uses.pop() {
        let takes_it = |word: &&Word| match word.part {
            Part::Member(inner)
            | Part::Let(&Item {
                kind: ItemKind::Let { value: inner, contract: None, .. }, ..
            }) => words::last(inner).is_some_and(|last| last.span == used),
            _ => false,
        };
        match all.iter().find(takes_it) {
            Some(word @ Word { part: Part::Member(_), .. }) => {
                places.extend((word.text == name).then(|| session.place(word.span)))
            }
            Some(alias) if aliases.contains(&alias.span) => {}
            Some(alias) => {
                aliases.push(alias.span);
                let is_read = |word: &&Word| {
                    matches!(word.part, Part::Name)
                        && program.target(word) == Some(Target::Binding(alias.span))
                };
                uses.extend(all.iter().filter(is_read).map(|word| word.span));
            }
            None => {
                return Err(format!(
                    "{} uses the file as a whole, so its fields' names are data",
                    line(program, used)
                ));
            }
        }
    }
    Ok(places)
}

fn is_a_name(session: &Session, name: &str) -> Refusable<()> {
    let tokens =
        lex(session.machine.arena, session.read(session.file).ok_or(NO_NAME)?, name).tokens;
    match tokens[..] {
        [only] if only.kind == Kind::Name && only.span.range() == (0..name.len()) => Ok(()),
        _ => Err(format!(
            "`{name}` cannot be a name: use letters, digits, `_` and inner dashes, and no keyword"
        )),
    }
}

fn replaced(text: &str, mut ranges: Vec<Range<usize>>, name: &str) -> String {
    ranges.sort_by_key(|it| it.start);
    let (mut result, mut done) = (String::new(), 0);
    for range in ranges {
        result.extend([&text[done..range.start], name]);
        done = range.end;
    }
    result + &text[done..]
}

/// Resolves the text as it would be. Every name must still lead where it does now.
fn keeps_meanings<'a>(
    program: &Program<'_, 'a>,
    renamed: Vec<Range<usize>>,
    name: &str,
) -> Refusable<()> {
    let Program { session, source, .. } = program;
    let links = |source: &Source<'a>| {
        let (index, mistakes) = session.index(source, None);
        let numbers: FxHashMap<Span, usize> =
            index.mentions.iter().enumerate().map(|(number, (span, _))| (*span, number)).collect();
        let link = |(_, target): &(Span, Target)| match target {
            Target::Binding(span) | Target::Field(span) => numbers.get(span).copied(),
            Target::Outside => None,
        };
        (Vec::from_iter(index.mentions.iter().map(link)), mistakes, source.has_syntax_errors)
    };
    let draft =
        session.draft(&session.path(source.tree.span.file), &replaced(source.text, renamed, name));
    match links(source) == links(&draft) {
        true => Ok(()),
        false => Err(format!("`{name}` already has a meaning where this name is used")),
    }
}

fn parses(program: &Program) -> Refusable<()> {
    let path = program.session.path(program.source.tree.span.file);
    if program.source.has_syntax_errors { Err(unparsed(&path)) } else { Ok(()) }
}

fn hcl_parses(session: &Session, path: &Path) -> Refusable<()> {
    let parses = session.read(path).is_none_or(|it| crate::nomad::hcl::parses(session.machine, it));
    if parses { Ok(()) } else { Err(unparsed(path)) }
}

fn unparsed(path: &Path) -> String {
    format!("{} has a syntax error, which may hide a use of this name", path.display())
}

fn line(program: &Program, span: Span) -> String {
    line_at(program.session, &program.session.path(span.file), span.start as usize)
}

fn line_at(session: &Session, path: &Path, offset: usize) -> String {
    let breaks =
        session.workspace.text(path).bytes().take(offset).filter(|it| *it == b'\n').count();
    format!("{}:{}", path.display(), breaks + 1)
}
