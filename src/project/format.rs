//! Formatting, which reads one file and evaluates nothing.

use std::path::Path;

use bumpalo::Bump;

use super::{Compiled, Compiler};
use crate::lang::data::size;
use crate::lang::diagnostic::{Problem, Publisher, cannot_read};
use crate::lang::format::format;
use crate::lang::source::{Loader, Role, Sources, read_text};
use crate::lang::stack::with_room;

impl<L: Loader> Compiler<L> {
    /// The text of a `.jl` file in the standard layout, or its syntax errors. Nothing is written.
    ///
    /// ```
    /// use jobc::{Compiler, MemoryLoader};
    ///
    /// let compiler = Compiler::with_loader(MemoryLoader::new().with("a.jl", "a={b=1}"));
    /// assert_eq!(compiler.format("a.jl").into_result().unwrap(), "a = { b = 1 }\n");
    /// ```
    pub fn format(&self, path: impl AsRef<Path>) -> Compiled<String> {
        let (path, arena) = (path.as_ref(), Bump::new());
        let sources = Sources::default();
        let formatted =
            match read_text(&self.loader, path).and_then(|text| Ok(self.limits.admit(text)?)) {
                Ok(text) => {
                    let text = &*arena.alloc_str(&text);
                    let file = sources.add(path.to_owned(), text, Role::User);
                    let tree = size::bytes_to_parse(size::PROGRAM, text);
                    match self.limits.admit_tree(file, tree) {
                        Ok(()) => with_room(|| format(&arena, file, text, self.limits.file_bytes)),
                        Err(problem) => Err(vec![problem]),
                    }
                }
                Err(unread) => Err(vec![cannot_read(&arena, &sources, path, unread)]),
            };
        match formatted {
            Ok(text) => Compiled { value: Some(text), diagnostics: Vec::new() },
            Err(mut problems) => {
                problems.sort_by_key(Problem::span);
                self.limits.cut_short(&mut problems);
                let mut publisher = Publisher::new(&sources, Vec::new());
                let diagnostics = problems.into_iter().map(|problem| publisher.publish(problem));
                Compiled { value: None, diagnostics: diagnostics.collect() }
            }
        }
    }
}
