//! Formatting, which reads one file and evaluates nothing.

use std::path::Path;

use bumpalo::Bump;

use super::{Compiled, Compiler};
use crate::diagnostic::{Code, Problem, Publisher};
use crate::format::format;
use crate::source::{Loader, Role, Sources, read_text};
use crate::stack::with_room;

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
        let (text, sources) = (
            read_text(&self.loader, path).and_then(|text| self.limits.admit(text)),
            Sources::default(),
        );
        let formatted = match &text {
            Ok(text) => {
                with_room(|| format(&arena, sources.add(path.to_owned(), text, Role::User), text))
            }
            Err(reason) => {
                let message = format!("cannot read `{}`: {reason}", path.display());
                Err(vec![Problem::new(Code::Read, message)])
            }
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
