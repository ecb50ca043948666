//! A name's contract, default and doc, and the value that it ends up with.

use std::ops::Range;
use std::path::Path;

use super::about::About;
use super::meaning::Program;
use super::values::{self, Values};
use super::words::{self, Part, Word};
use super::{Analysis, hcl, strings};
use crate::lang::resolve::index::Target;

pub struct Hover {
    pub range: Range<usize>,
    pub about: About,
    /// A `path = value` line for each value of the name or, if it has none, a comment on its type.
    /// A template's rendered text comes last.
    pub values: Vec<String>,
}

pub fn hover(analysis: &Analysis, path: &Path, offset: usize) -> Option<Hover> {
    Program::ask(analysis, path, |program| {
        let word = program.word_at(offset)?;
        let about = about(program, &word);
        let found = match &about {
            Some(about) if about.is_function => Vec::new(),
            _ => values_of(program, word),
        };
        let rendered = found.first().map(|it| strings::rendering_of(program.session, it));
        let mut values =
            [values::lines(program.session, found), rendered.unwrap_or_default()].concat();
        if values.is_empty()
            && about
                .as_ref()
                .is_some_and(|about| about.signature.is_empty() && about.declared.is_some())
        {
            values.extend(program.types().kinds(word.span).map(|kinds| format!("# {kinds}")));
        }
        let bare = || About { name: word.text.to_owned(), ..About::default() };
        let about = about.or_else(|| (!values.is_empty()).then(bare))?;
        Some(Hover { range: word.span.range(), about, values })
    })
    .or_else(|| hcl::hover(analysis, path, offset))
    .or_else(|| strings::hover(analysis, path, offset))
}

pub fn about<'a>(program: &Program<'_, 'a>, word: &Word<'a>) -> Option<About> {
    let (session, source) = (program.session, &program.source);
    match (word.part, program.target(word)) {
        (Part::Text | Part::Import, _) => None,
        (Part::Member(_), _) => program.field(word),
        (Part::Key(..), _) => {
            program.field(word).or_else(|| Some(About::written(source, word.span)))
        }
        (Part::Argument(callee), _) => {
            program.types().function(callee)?.parameters.into_iter().find(|it| it.name == word.text)
        }
        (_, Some(Target::Binding(declared))) => Some(About::written(source, declared)),
        (_, Some(Target::Field(declared))) => {
            about(program, &program.word_at(declared.start as usize)?)
        }
        (_, _) => Some(About::global(word.text, session.prelude().as_ref()))
            .filter(|it| !it.doc.is_empty()),
    }
}

fn values_of<'a>(program: &Program<'_, 'a>, mut word: Word<'a>) -> Values<'a> {
    let (session, mut members) = (program.session, Vec::new());
    while let Part::Member(record) = word.part {
        members.push(word.text);
        let Some(outer) = words::last(record) else { return Vec::new() };
        word = outer;
    }
    let start = match (word.part, program.target(&word)) {
        (Part::Key(..) | Part::Let(_), _) => values::written_at(session, word.text, word.span),
        (Part::Name, Some(Target::Binding(span) | Target::Field(span))) => {
            values::written_at(session, word.text, span)
        }
        (Part::Name, _) if word.text == "var" => values::inputs(session),
        _ => Vec::new(),
    };
    members.into_iter().rev().fold(start, |records, name| values::field(session, records, name))
}
