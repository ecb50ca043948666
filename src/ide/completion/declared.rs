//! The port labels, volumes and drivers that a field can name, as `stdlib/nomad/references.jl` directs.

use std::path::Path;

use indexmap::IndexSet;

use crate::ide::session::Session;
use crate::lang::eval::Value;
use crate::lang::source::{Site, Span, stdlib};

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
        let file = path.strip_prefix(Path::new(stdlib::ROOT).join("nomad")).ok()?;
        let file = &*machine.arena.alloc_str(&file.to_str()?.replace('\\', "/"));
        let side = match side {
            Side::Values => "values",
            Side::Keys => "keys",
        };
        let field = |kind| session.field(session.field(kind, side)?, file)?.as_str();
        let kinds = machine.elements(session.stdlib("nomad/references.jl")?.as_list()?).ok()?;
        let name = machine.sources.text(declaration);
        kinds.into_iter().find(|kind| field(*kind) == Some(name)).map(Reference)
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
