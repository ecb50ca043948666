//! Warnings about code that is valid, but seldom means what its author thinks.

use super::scopes::{Binder, Scope};
use super::{Name, Resolver};
use crate::lang::diagnostic::{Code, Fix, Problem, Safety, add_problem};
use crate::lang::source::Span;
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::{Arithmetic, Expr, ExprKind, Item, ItemKind, Operator, SegmentKind};

/// Past this many, the reads of hiding `let`s in one pair of braces are not looked at.
const MOST_HIDDEN_READS: usize = 100;

impl<'a> Resolver<'_, 'a> {
    fn lint(&mut self, problem: Problem) {
        if let Some(lints) = &mut self.lints {
            add_problem(lints, problem.warning());
        }
    }

    /// A `let` or a loop variable that nothing reads.
    pub(super) fn lint_unread(&mut self, scope: &Scope<'a>) {
        for (name, binding) in &scope.bindings {
            if binding.is_read || binding.binder == Binder::Other || name.as_str().starts_with('_')
            {
                continue;
            }
            let problem = Problem::new(Code::Unused, format!("`{name}` is never used"));
            let problem = problem.at(binding.span, "bound here");
            let is_a_key =
                || self.findings.written_names.iter().rev().take(100).any(|it| it == name);
            self.lint(match binding.binder {
                Binder::Loop if is_a_key() => problem.help(format!(
                    "in a path, `{name}` is that very word; for its value, write `\"\\({name})\"`"
                )),
                Binder::Loop => problem
                    .help("if that is meant, call it `_`")
                    .fix(Fix::Edits(vec![(binding.span, "_".to_owned())], Safety::Safe)),
                _ => problem.help("remove it; a `let` is no field, and is not in the output"),
            });
        }
    }

    /// A name means a `let` even beside a field of that name. A field that is made from the `let`,
    /// as in `port = port`, shows that its author knows.
    pub(super) fn lint_hidden_fields(&mut self, items: &[Item<'a>]) {
        let mut reads = std::mem::take(&mut self.current_braces().hidden_reads);
        reads.truncate(MOST_HIDDEN_READS);
        while let Some(&(name, read, bound)) = reads.first() {
            let mut fields = Vec::new();
            fields_named(items, name, &mut fields);
            let is_made_from_it = reads.iter().any(|(other, read, _)| {
                *other == name && fields.iter().any(|(item, _)| item.contains(*read))
            });
            reads.retain(|(other, ..)| *other != name);
            let whole = fields.iter().find(|(_, is_whole)| *is_whole && !is_made_from_it);
            if let Some(&(field, _)) = whole {
                let message = format!("`{name}` here is the `let`, and not the field beside it");
                let problem = Problem::new(Code::HiddenField, message)
                    .at(read, "read here")
                    .also(bound, "this `let`")
                    .also(field, "hides this field");
                self.lint(problem.help(format!("rename the `let`, or write `self.{name}`")));
            }
        }
    }

    /// In `a & if c then b else d & e`, the `& e` is part of the `else`.
    pub(super) fn lint_open_else(&mut self, outer: Operator, mut right: &Expr<'a>) {
        let start = Span { end: right.span.start, ..right.span };
        while let ExprKind::If(_, _, otherwise) = right.kind {
            right = otherwise;
        }
        let ExprKind::Binary(inner, mut first, _) = right.kind else { return };
        while let ExprKind::Binary(operator, left, _) = first.kind
            && operator == inner
        {
            first = left;
        }
        let merges = |operator| matches!(operator, Operator::Merge | Operator::With);
        let is_alike = merges(outer) && merges(inner)
            || outer == inner && outer == Operator::Arithmetic(Arithmetic::Add);
        if right.span.start != start.start && is_alike {
            let (symbol, end) = (inner.symbol(), Span { start: first.span.end, ..first.span });
            let message =
                format!("this `{symbol}` is part of the `else`, so `then` goes without it");
            let edits = vec![(start, "(".to_owned()), (end, ")".to_owned())];
            let problem = Problem::new(Code::OpenElse, message)
                .at(right.span, "all of this is the `else`")
                .help("put parentheses around the `if`, or around its `else`");
            self.lint(problem.fix(Fix::Edits(edits, Safety::Unsafe)));
        }
    }
}

/// The items whose path starts with a name, each with whether that is its whole path.
fn fields_named(items: &[Item], name: Name, out: &mut Vec<(Span, bool)>) {
    for item in items {
        match item.kind {
            ItemKind::Field(field) if matches!(field.path[0].kind, SegmentKind::Name(it) if it == name.as_str()) => {
                out.push((item.span, field.path.len() == 1))
            }
            ItemKind::If { then, otherwise, .. } => {
                with_stack(|| [then, otherwise].map(|items| fields_named(items, name, out)));
            }
            ItemKind::For(_, body) => fields_named(body, name, out),
            _ => {}
        }
    }
}
