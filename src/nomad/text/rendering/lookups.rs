//! The functions that ask the node or the cluster.

use std::ops::Range;

use super::datum::{Datum, Form, Unknown};
use super::library::Function;
use super::run::{Done, Run};
use crate::lang::eval::Value;

pub struct Lookup<'a> {
    pub function: &'a str,
    /// What it asks for, if that is known.
    pub argument: Option<Datum<'a>>,
    pub bytes: Range<usize>,
    /// Whether every node gets here.
    pub is_reached: bool,
    /// The pass that first asked.
    pass: usize,
    pub answer: Option<Value<'a>>,
    /// The keys that are read from an unknown result.
    pub reads: Vec<&'a [&'a str]>,
}

type Source<'a> = (usize, &'a [&'a str]);

impl<'a> Run<'_, 'a> {
    /// `given` is the arguments as the stdlib sees them, and `unknown` the placeholder of one.
    pub fn look_up(
        &mut self,
        function: &Function<'a>,
        arguments: &[Datum<'a>],
        given: &[Value<'a>],
        unknown: Option<&'a str>,
        bytes: &Range<usize>,
    ) -> Done<'a> {
        let (library, declaration) = (self.library, function.declaration);
        let of_type = function.result.trim_end_matches('?');
        let is_text = |it: &&Datum<'a>| it.type_name() == "string";
        let subject = arguments.first().filter(is_text).or(arguments.last()).copied();
        let argument = subject.filter(|it| matches!(it.form, Form::Text(_)));
        let asked = arguments.iter().map(|it| it.text().unwrap_or("?"));
        let question = format!("{:?}", (function.name, Vec::from_iter(asked)));
        self.call.hold(question.len() + 256)?;

        // Each place is listed, and all that ask one question get their answer in the same pass.
        let is_reached = !self.state.is_in_doubt;
        let new = |pass| Lookup {
            is_reached,
            function: function.name,
            argument,
            bytes: bytes.clone(),
            pass,
            answer: None,
            reads: Vec::new(),
        };
        let first = self.lookups.entry(question.clone()).or_insert_with(|| new(self.pass));
        let pass = if unknown.is_some() { 0 } else { first.pass };
        let key = if first.bytes == *bytes { question } else { format!("{question}{bytes:?}") };
        let entry = self.lookups.entry(key);
        let number = entry.index();
        entry.or_insert_with(|| new(pass));

        let asks_nothing = library.says(declaration, "takes_blank")
            && arguments.first().is_none_or(|it| matches!(it.form, Form::Text("")));
        if asks_nothing || pass == self.pass && !library.says(declaration, "is_at_hand") {
            self.is_waiting |= !asks_nothing;
            return match (library.says(declaration, "has_default"), arguments.last()) {
                (true, Some(default)) => Ok(*default),
                _ if function.result.ends_with('?') => Ok(Form::Nil.into()),
                _ => self.zero(of_type),
            };
        }
        let is_private = self.marks.is_secret;
        let name = argument.and_then(|it| it.text().ok()).or(unknown).filter(|_| !is_private);
        let shown = self.placeholder(&[name.unwrap_or(function.name)])?;
        if let (Some(world), Some(asks), None) =
            (self.world, library.part(declaration, "asks"), unknown)
        {
            let answer = self.call.invoke(asks, &[&[world], given].concat())?;
            self.lookups[number].answer = Some(answer);
            library.part(answer, "refusal").map_or(Ok(()), |it| self.heed(function.name, it))?;
            let found = answer
                .as_record()
                .map(|it| self.call.machine.lookup(it, self.call.machine.names.intern("value")));
            if let Some(value) = found.transpose()?.flatten().filter(|it| !it.is_null()) {
                self.marks.is_secret |= library.says(declaration, "is_secret");
                let first = self.tables.len();
                let datum = self.import(value, of_type, shown)?;
                self.fetched.extend(first..self.tables.len());
                return Ok(datum);
            }
        }
        let truth = library.says(declaration, "exists").then_some(true);
        Ok(self.new_unknown(Unknown { of_type, shown, truth, source: Some((number, &[])) }))
    }

    /// Notes that a key is read from an unknown result, for the sample that jobc writes.
    pub fn note_read(&mut self, (number, keys): Source<'a>, key: &'a str) -> Done<'a, Source<'a>> {
        self.call.spend(keys.len())?;
        let keys = &*self.call.machine.arena.alloc_slice_copy(&[keys, &[key]].concat());
        if !self.marks.is_secret {
            self.call.push(&mut self.lookups[number].reads, keys)?;
        }
        Ok((number, keys))
    }
}
