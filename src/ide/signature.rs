//! The parameters of the function that is being called, and the one that the cursor is at.

use std::path::Path;

use super::about::Signature;
use super::completion::probe::probe;
use super::meaning::Program;
use super::session::Session;
use super::tree::{self, Node};
use super::{Analysis, hcl, words};
use crate::lang::source::is_program;
use crate::lang::syntax::ast::{Expr, ExprKind};

pub fn signature(analysis: &Analysis, path: &Path, offset: usize) -> Option<Signature> {
    if !is_program(path) {
        return hcl::signature(analysis, path, offset);
    }
    Session::run(analysis, path, |session| {
        let (source, offset) = match probe(session, path, offset) {
            Some(probe) => (probe.source, probe.typed.start),
            None => (session.source(path)?, offset),
        };
        let call = |node| match node {
            Node::Expr(&Expr { kind: ExprKind::Call(callee, arguments), span })
                if (callee.span.end as usize) < offset
                    && (offset < span.end as usize
                        || !source.text[span.range()].ends_with(')')) =>
            {
                Some((callee, arguments))
            }
            _ => None,
        };
        let (callee, arguments) =
            tree::around(&source.tree, offset).into_iter().rev().find_map(call)?;
        let program = Program::new(session, source);
        let function = program.types().function(callee)?;

        let position = arguments.iter().position(|it| offset <= it.value.span.end as usize);
        let position = position.unwrap_or(arguments.len().saturating_sub(1));
        let active = match arguments.get(position).and_then(|argument| argument.name) {
            Some(name) => function.parameters.iter().position(|it| it.name == name.text),
            None => Some(position).filter(|position| *position < function.parameters.len()),
        };
        let word = words::last(callee);
        let about = word.and_then(|word| super::hover::about(&program, &word)).unwrap_or_default();
        let name = word.map_or("fn", |word| word.text).to_owned();
        Some(Signature { name, doc: about.doc, active, ..function })
    })
}
