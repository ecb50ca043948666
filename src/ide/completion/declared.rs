//! The port labels, volumes, drivers and services that a field can name, as its note and
//! `stdlib/nomad/references.jl` direct.

use indexmap::IndexSet;

use crate::ide::records;
use crate::ide::session::Session;
use crate::ide::strings;
use crate::ide::trail::{Step, Trail};
use crate::lang::eval::{Described, Value};
use crate::lang::source::{Site, Span, stdlib};
use crate::nomad::schema::{find_field, text_note};

#[derive(Clone, Copy)]
pub enum Side {
    Values,
    Keys,
}

/// A field of `references.jl`.
#[derive(Clone, Copy)]
pub struct Reference<'a>(pub &'a str);

impl<'a> Reference<'a> {
    /// What the field that is declared at a span refers to, if anything.
    pub fn of(session: &Session<'_, 'a>, declaration: Span, side: Side) -> Option<Reference<'a>> {
        let (machine, path) = (session.machine, session.path(declaration.file));
        let file = session.stdlib(path.strip_prefix(stdlib::ROOT).ok()?.to_str()?)?;
        let is_declared = |field: &Described| {
            machine.span(field.site).is_some_and(|span| {
                span.range().contains(&(declaration.start as usize))
                    && session.path(span.file) == path
            })
        };
        let field = find_field(machine, machine.describe(file.as_record()?).ok()?, &is_declared)?;
        let note = match side {
            Side::Values => "refers_to",
            Side::Keys => "keys_refer_to",
        };
        text_note(field, note).map(Reference)
    }

    /// Those of the block around `here`. Outside one they are all that the file has `written`.
    pub fn names(self, session: &Session, here: &Trail, written: &[Trail]) -> Vec<String> {
        if let Some(known) = self.known(session) {
            return known;
        }
        if let Some(provider) = self.part(session, "provider").and_then(Value::as_str) {
            let job = here.get(1).copied().flatten();
            return strings::services(session, job, provider)
                .into_iter()
                .map(|it| it.name)
                .collect();
        }
        let block = self.block(session, here);
        let steps = Vec::from_iter(block.iter().map(|it| it.map_or(Step::Any, Step::Field)));
        let evaluated = (!block.is_empty()).then(|| {
            records::each(session, &steps, |session, block| {
                let names = self.part(session, "names");
                let names =
                    names.and_then(|it| session.machine.invoke(it, &[block], Site::NONE).ok());
                names.and_then(|it| texts(session, it)).unwrap_or_default()
            })
        });
        let names = self.written(session, here, written).into_iter();
        Vec::from_iter(IndexSet::<_>::from_iter(names.chain(evaluated.unwrap_or_default())))
    }

    /// The names that every job can use, if it is of that kind.
    pub fn known(self, session: &Session) -> Option<Vec<String>> {
        texts(session, self.part(session, "known")?)
    }

    /// Those that the text shows, which a block that does not evaluate has too.
    pub fn written(self, session: &Session, here: &Trail, written: &[Trail]) -> Vec<String> {
        let (block, under) = (self.block(session, here), self.part(session, "under"));
        let pairs =
            written.iter().filter_map(|it| it.strip_prefix(block)).flat_map(|it| it.windows(2));
        let names =
            pairs.filter(|it| it[0] == under.and_then(Value::as_str)).filter_map(|it| it[1]);
        IndexSet::<_>::from_iter(names).into_iter().map(str::to_owned).collect()
    }

    fn block<'t, 'n>(self, session: &Session, here: &'t Trail<'n>) -> &'t [Option<&'n str>] {
        let within = self.part(session, "within").and_then(Value::as_str);
        let length = here.iter().position(|name| *name == within).map_or(0, |at| at + 2);
        here.get(..length).unwrap_or_default()
    }

    fn part<'m>(self, session: &Session<'_, 'm>, name: &'static str) -> Option<Value<'m>> {
        let kind = session.machine.arena.alloc_str(self.0);
        session.field(session.field(session.stdlib("nomad/references.jl")?, kind)?, name)
    }
}

fn texts<'a>(session: &Session<'_, 'a>, list: Value<'a>) -> Option<Vec<String>> {
    let elements = session.machine.elements(list.as_list()?).ok()?.into_iter();
    Some(
        elements
            .filter(|it| !it.is_secret())
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect(),
    )
}
