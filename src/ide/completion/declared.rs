//! The port labels, volumes and drivers that a field can name, as its note and
//! `stdlib/nomad/references.jl` direct.

use indexmap::IndexSet;

use crate::ide::session::Session;
use crate::lang::eval::{Described, Value};
use crate::lang::source::{Site, Span, stdlib};
use crate::nomad::schema::{find_field, text_note};

/// The names that lead to a field. One that is not written out is None.
pub type Trail<'a> = Vec<Option<&'a str>>;

#[derive(Clone, Copy)]
pub enum Side {
    Values,
    Keys,
}

pub struct Reference<'a>(Value<'a>);

impl<'a> Reference<'a> {
    /// What the field that is declared at a span refers to, if anything.
    pub fn of(session: &Session<'_, 'a>, declaration: Span, side: Side) -> Option<Reference<'a>> {
        let (machine, path) = (session.machine, session.path(declaration.file));
        let file = session.stdlib(path.strip_prefix(stdlib::ROOT).ok()?.to_str()?)?;
        let is_declared = |field: &Described| {
            machine.span(field.site).is_some_and(|span| {
                span.file == declaration.file
                    && span.range().contains(&(declaration.start as usize))
            })
        };
        let field = find_field(machine, machine.describe(file.as_record()?).ok()?, &is_declared)?;
        let note = match side {
            Side::Values => "refers_to",
            Side::Keys => "keys_refer_to",
        };
        session
            .field(session.stdlib("nomad/references.jl")?, text_note(field, note)?)
            .map(Reference)
    }

    /// Those of the block around `here`. Outside one they are all that the file has `written`.
    pub fn names(
        &self,
        session: &Session<'_, 'a>,
        here: &Trail<'a>,
        written: &[Trail<'a>],
    ) -> Vec<&'a str> {
        if let Some(known) = session.field(self.0, "known") {
            return texts(session, known).unwrap_or_default();
        }
        let word = |name| session.field(self.0, name).and_then(Value::as_str);
        let (within, under) = (word("within"), word("under"));
        let length = here.iter().position(|name| *name == within).map_or(0, |at| at + 2);
        let block = here.get(..length).unwrap_or_default();

        let mut names = IndexSet::new();
        for inner in written.iter().filter_map(|trail| trail.strip_prefix(block)) {
            names.extend(
                inner.windows(2).filter(|pair| pair[0] == under).filter_map(|pair| pair[1]),
            );
        }
        if !block.is_empty() {
            names.extend(self.evaluated(session, block).unwrap_or_default());
        }
        names.into_iter().collect()
    }

    fn evaluated(
        &self,
        session: &Session<'_, 'a>,
        block: &[Option<&'a str>],
    ) -> Option<Vec<&'a str>> {
        let machine = session.machine;
        let path: Vec<&str> = block.iter().copied().collect::<Option<_>>()?;
        let block =
            path.into_iter().try_fold(session.root()?, |outer, name| session.field(outer, name))?;
        let names = machine.invoke(session.field(self.0, "names")?, &[block], Site::NONE);
        texts(session, names.ok()?)
    }
}

fn texts<'a>(session: &Session<'_, 'a>, list: Value<'a>) -> Option<Vec<&'a str>> {
    let elements = session.machine.elements(list.as_list()?).ok()?.into_iter();
    Some(elements.filter(|it| !it.is_secret()).filter_map(Value::as_str).collect())
}
