//! The path that the user asks about, read as the language reads it.

use crate::lang::diagnostic::{Code, Problem, path, words};
use crate::lang::eval::{Fault, Machine, Outcome};
use crate::lang::source::{Role, Span};
use crate::lang::syntax::{self, ast};

pub type Key<'a> = path::Key<&'a str>;

#[derive(Default)]
pub struct Path<'a> {
    pub keys: Vec<Key<'a>>,
    spans: Vec<Span>,
}

impl<'a> Path<'a> {
    pub fn parse(machine: &Machine<'a>, text: &str) -> Outcome<Path<'a>> {
        let text = &*machine.arena.alloc_str(text);
        let file = machine.sources.add("<path>".into(), text, Role::User);
        let (tree, problems) = syntax::parse(machine.arena, file, text);
        let expression = tree.value.filter(|_| problems.is_empty() && tree.items.is_empty());
        expression.and_then(Path::of).ok_or_else(|| {
            let help = "write names and indexes, in single quotes for the shell: \
                        'job.shop.meta.\"a.b\"' or 'job.shop.datacenters[0]'";
            let problem = Problem::new(Code::Syntax, "this is not the path of a field");
            machine.fault(problem.at(Span::new(file, 0..text.len()), "here").help(help))
        })
    }

    fn of(mut expression: &ast::Expr<'a>) -> Option<Path<'a>> {
        use ast::ExprKind::{Access, Index, Name, Number, Text};
        let mut path = Path::default();
        loop {
            let (outer, key, span) = match expression.kind {
                Name(name) | Text(name) => (None, Key::Name(name), expression.span),
                Access { record, name, .. } => (Some(record), Key::Name(name.text), name.span),
                Index(record, &ast::Expr { kind: Text(name), span }) => {
                    (Some(record), Key::Name(name), span)
                }
                Index(list, &ast::Expr { kind: Number(digits), span }) => {
                    (Some(list), Key::Index(digits.parse().ok()?), span)
                }
                _ => return None,
            };
            path.keys.push(key);
            path.spans.push(span);
            let Some(outer) = outer else { break };
            expression = outer;
        }
        path.keys.reverse();
        path.spans.reverse();
        Some(path)
    }

    /// The first so many keys, as the user would write them.
    pub fn prefix(&self, length: usize) -> String {
        path::Path(&self.keys[..length]).to_string()
    }

    pub fn whole(&self) -> String {
        self.prefix(self.keys.len())
    }

    /// An error about the key at `depth`.
    pub fn refuse(&self, machine: &Machine, depth: usize, problem: Problem) -> Fault {
        machine.fault(problem.at(self.spans[depth], "here"))
    }

    /// The key at `depth` is none of these names.
    pub fn unknown(&self, machine: &Machine, depth: usize, names: &[&str]) -> Fault {
        let owner =
            if depth == 0 { "the file".to_owned() } else { format!("`{}`", self.prefix(depth)) };
        let (lack, help) = match self.keys[depth] {
            Key::Name(name) => (
                format!("has no field `{}`", words::segment(name)),
                words::suggest(name, names, "it has"),
            ),
            _ => ("is not a list".to_owned(), words::suggest("", names, "it has")),
        };
        let problem = Problem::new(Code::NoSuchField, format!("{owner} {lack}")).maybe_help(help);
        self.refuse(machine, depth, problem)
    }
}
