//! Takes a file that has been read through the parser and the resolver, to where it can run.

use super::{Env, Machine, Outcome, Record, Value};
use crate::lang::data::{DataFormat, size};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::resolve::ir::{Expr, Program};
use crate::lang::resolve::{Globals, Name, Resolver};
use crate::lang::source::{FileId, Site, is_program};
use crate::lang::stack::with_room;
use crate::lang::syntax::{self, ast};

impl<'a> Machine<'a> {
    /// Parses and resolves a file: as data if it has a format, and otherwise as a program.
    pub fn compile(
        &self,
        file: FileId,
        format: Option<DataFormat>,
        site: Site,
    ) -> Outcome<(&'a Expr<'a>, Env<'a>)> {
        Ok(self.start(self.program(file, format, site)?, self.top))
    }

    pub fn program(
        &self,
        file: FileId,
        format: Option<DataFormat>,
        site: Site,
    ) -> Outcome<&'a Program<'a>> {
        let source = self.sources.file(file);
        let own = &self.settings.host.format;
        let tree = match format {
            Some(format) => self.value_file(self.parse_data(file, format)?),
            None if own.is_of(&source.path) => with_room(|| (own.read)(self, file))?,
            None if site != Site::NONE && !is_program(&source.path) => {
                let problem = Problem::new(
                    Code::Read,
                    format!(
                        "`{}` is not a `.jl`, JSON, YAML, TOML or {} file",
                        source.path.display(),
                        own.name
                    ),
                );
                return Err(self.fault(
                    problem
                        .at(self.span(site), "imported here")
                        .help("for its text, add `as text`"),
                ));
            }
            None => {
                self.afford_parsing(file, size::bytes_to_parse(size::PROGRAM, source.text))?;
                self.parse(file)
            }
        };
        Ok(self.resolve(&tree, None))
    }

    pub fn parse_data(&self, file: FileId, format: DataFormat) -> Outcome<&'a ast::Expr<'a>> {
        let text = self.sources.file(file).text;
        self.afford_parsing(file, format.bytes_to_parse(text))?;
        format.parse(self.arena, file, text).map_err(|problem| self.fault(problem))
    }

    /// Evaluates a tree that was made from another format.
    pub fn evaluate_tree(&self, tree: &ast::File<'a>) -> Outcome<Value<'a>> {
        let (value, env) = self.start(self.resolve(tree, None), self.top);
        self.evaluate(value, env)
    }

    /// Resolves a value that was made from another format.
    pub fn resolve_value(&self, value: &'a ast::Expr<'a>) -> &'a Program<'a> {
        self.resolve(&self.value_file(value), None)
    }

    fn value_file(&self, value: &'a ast::Expr<'a>) -> ast::File<'a> {
        ast::File {
            items: &[],
            value: Some(value),
            comments: &[],
            span: value.span,
            is_reliable: true,
        }
    }

    /// Resolves an expression that reads no names. If it has a mistake, nothing is reported.
    pub fn resolve_literal(&self, value: &'a ast::Expr<'a>) -> Option<&'a Expr<'a>> {
        let no_names = Globals::default();
        let resolver = Resolver::new(self.arena, &self.sources, &self.names, &no_names);
        let (program, found) = resolver.file(&self.value_file(value), None);
        found.problems.is_empty().then_some(program.value)
    }

    pub fn parse(&self, file: FileId) -> ast::File<'a> {
        let (tree, problems) = syntax::parse(self.arena, file, self.sources.file(file).text);
        self.findings.borrow_mut().problems.extend(problems);
        tree
    }

    pub fn resolve(&self, tree: &ast::File<'a>, fields: Option<&[Name<'a>]>) -> &'a Program<'a> {
        let resolver = Resolver::new(self.arena, &self.sources, &self.names, &self.globals);
        let (program, found) = resolver.file(tree, fields);
        self.findings.borrow_mut().add(&found);
        self.arena.alloc(program)
    }

    pub fn start(&self, program: &'a Program<'a>, env: Env<'a>) -> (&'a Expr<'a>, Env<'a>) {
        (
            program.value,
            self.frame(env, self.empty_thunks(program.slots.len())).prepare(program.slots),
        )
    }

    /// Evaluates a file as if it stood inside a record, so that it sees that record's fields.
    pub fn evaluate_within(&self, file: FileId, record: &'a Record<'a>) -> Outcome<Value<'a>> {
        let members = self.members(record)?;
        let names: Vec<Name> = members.iter().map(|member| member.name).collect();
        let program = self.resolve(&self.parse(file), Some(&names));
        let (value, env) = self.start(program, self.view(members)?);
        self.evaluate(value, env)
    }
}
