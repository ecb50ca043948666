//! Warns where an input does not have the one value that its readers expect.
//!
//! In a file that declares inputs, `var` is that file's own field. In any other file it is the
//! `var` of the file being built. Merging files, or not merging them, can make either a surprise.

use indexmap::IndexMap;

use super::frame::Owner;
use super::{Env, Machine, Place, Record, Value};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Access, ExprKind, Mode};
use crate::lang::source::{FileId, Span};

/// `var.db.port` is two levels down.
const DEEPEST_INPUT: usize = 8;

/// For each input, its first read in each file from each `var` record.
pub type InputReads<'a> = IndexMap<Name<'a>, IndexMap<(FileId, usize), Read<'a>>>;

#[derive(Clone, Copy)]
pub struct Read<'a> {
    span: Span,
    inputs: &'a Record<'a>,
    /// Whether the reading file has a `var` of its own.
    is_own: bool,
}

impl<'a> Machine<'a> {
    /// Notes an access if it is `var.NAME`, and tells whether it is.
    pub(super) fn note_input_read(
        &self,
        access: &Access<'a>,
        inputs: Value<'a>,
        env: Env<'a>,
    ) -> bool {
        let is_own = match access.record.kind {
            ExprKind::Inputs => false,
            ExprKind::Field { up, index }
                if let Owner::Layer(instance, layer) = env.up(up).owner
                    && instance.name(instance.id_in_layer(layer, index)) == self.var =>
            {
                true
            }
            _ => return false,
        };
        if let Some((span, inputs)) = self.span(access.name_site).zip(inputs.as_record()) {
            let mut reads = self.input_reads.borrow_mut();
            let key = (span.file, std::ptr::from_ref(inputs).addr());
            reads.entry(access.name).or_default().entry(key).or_insert(Read {
                span,
                inputs,
                is_own,
            });
        }
        true
    }

    /// Call this once all the output has been computed.
    pub(super) fn check_input_reads(&self) {
        for (name, reads) in self.input_reads.take() {
            if reads.len() < 2 {
                continue;
            }
            let (own, plain): (Vec<Read>, Vec<Read>) = reads.values().partition(|read| read.is_own);
            for read in &own {
                let address = std::ptr::from_ref(read.inputs).addr();
                let is_reader = |file| reads.contains_key(&(file, address));
                self.check_default(read.inputs, name, read.span.file, &is_reader, 0);
                plain.iter().for_each(|library| _ = self.check_one_value(name, read, library));
            }
        }
    }

    /// Warns if a file's default gave way to the value that another file has for itself. A file
    /// that imports this one, or that does not read the input, sets it on purpose.
    fn check_default(
        &self,
        inputs: &'a Record<'a>,
        name: Name<'a>,
        file: FileId,
        is_reader: &dyn Fn(FileId) -> bool,
        depth: usize,
    ) -> Option<()> {
        let (instance, value) = (self.instance(inputs).ok()?, self.lookup(inputs, name).ok()??);
        if let Some(inner) = value.as_record().filter(|_| depth < DEEPEST_INPUT) {
            for member in self.members(inner).ok()? {
                self.check_default(inner, member.name, file, is_reader, depth + 1);
            }
            return None;
        }
        let id = instance.id_of(name)?;
        let winner = self.span(value.site()).filter(|it| it.file != file && is_reader(it.file))?;
        let lost = self.writes_of(instance, id).into_iter().rfind(|found| {
            (found.write.mode == Mode::Default || instance.flags(found.layer).is_default)
                && self.span(found.site).is_some_and(|span| span.file == file)
        })?;
        let default = self.evaluate_write(instance, id, &lost).ok()?;
        if self.equal(default, value) != Ok(false) || self.imports_file(winner.file, file) {
            return None;
        }
        if value.is_secret() {
            self.hide(default.origin);
        }
        let message = format!(
            "two merged files declare `{}`, so this one gets the other's {}",
            Place::Field(inputs, name).path(),
            self.show(value)
        );
        let problem = Problem::new(Code::SharedInput, message)
            .at(self.span(lost.site), "this default is not used")
            .also(winner, "this one is")
            .help("give the inputs different names, or set it in the file that merges them");
        self.complain(problem.warning());
        None
    }

    /// Warns if a file and a library that it uses got different values for one input.
    fn check_one_value(&self, name: Name<'a>, own: &Read<'a>, library: &Read<'a>) -> Option<()> {
        let [first, second] = [own, library].map(|read| self.lookup(read.inputs, name).ok()?);
        let (first, second) = first.zip(second)?;
        if std::ptr::eq(own.inputs, library.inputs)
            || self.equal(first, second) != Ok(false)
            || !self.imports_file(own.span.file, library.span.file)
        {
            return None;
        }
        let is_secret = first.is_secret() || second.is_secret();
        let [first, second] =
            [first, second].map(|it| self.show(if is_secret { self.conceal(it) } else { it }));
        let message = format!("`var.{name}` is {first} in this file, but {second} in its library");
        let problem = Problem::new(Code::SharedInput, message)
            .at(own.span, "this reads the file's own `var`")
            .also(library.span, "this reads the `var` of the file being built")
            .help("pass the value to the library as an argument, or merge the file in with `&`");
        self.complain(problem.warning());
        None
    }
}
