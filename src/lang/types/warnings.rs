//! Code that may well run, but that the types show to be a likely mistake.

use super::Checker;
use super::facts::{Context, Knowledge};
use super::members::Lack;
use super::model::{Closure, Kinds, Pending, Type};
use super::operators::{Operands, choices};
use super::scope::Owner;
use crate::lang::diagnostic::{Code, Fix, Problem, words};
use crate::lang::eval::messages;
use crate::lang::resolve::ir::{Access, Expr, ExprKind, Function};

/// Checking a function once more costs this much of the checker's effort.
const EFFORT_PER_FUNCTION: usize = 64;

impl<'a> Checker<'_, 'a> {
    /// `debug == "true"`
    pub(super) fn warn_of_mixed_comparison(&self, operands: Operands<'a>, types: [Type<'a>; 2]) {
        let kinds = types.map(|known| known.kinds() & Kinds::NOT_NULL);
        let Some(text) = kinds.iter().position(|kinds| *kinds == Kinds::STRING) else { return };
        let other = kinds[1 - text];
        if other != Kinds::BOOL && other != Kinds::NUMBER {
            return;
        }
        let subject = self.quote(operands[1 - text], "this");
        let message = format!("{subject} is {}, so it never equals a string", other.in_words());
        let span = self.machine.span(operands[text].site);
        let bare = match operands[text].kind {
            ExprKind::Text(it) if other == Kinds::BOOL => {
                it.text.parse::<bool>().ok().map(|it| it.to_string())
            }
            ExprKind::Text(it) => it.text.parse::<u64>().ok().map(|it| it.to_string()),
            _ => None,
        };
        let help = bare
            .as_ref()
            .map_or("compare values of one kind; `str(x)` makes a string".to_owned(), |bare| {
                format!("leave out the quotes: {bare}")
            });
        let problem =
            Problem::new(Code::MixedComparison, message).at(span, "this is a string").help(help);
        self.complain(
            problem.fix(span.zip(bare).map(|(span, bare)| Fix::guess(span, bare))).warning(),
        );
    }

    /// `sizes[size]`, where a test of either may be what keeps a value away.
    pub(super) fn warn_of_missing_rows(
        &self,
        operands: Operands<'a>,
        [table, key]: [Type<'a>; 2],
        cx: Context<'a>,
    ) {
        let is_tested = operands.iter().any(|it| self.knowledge_of(it, cx) != Knowledge::Nothing);
        let Some(choices) =
            choices(key).filter(|_| cx.is_checking() && !is_tested && !cx.is_guarded)
        else {
            return;
        };
        let names = choices.iter().filter_map(|choice| choice.as_str());
        let lacking =
            names.filter(|name| self.field(table, self.machine.names.intern(name)).is_err());
        let lacking = words::series(lacking.map(words::quoted), "or");
        if !lacking.is_empty() {
            let [table, key] =
                [self.quote(operands[0], "this record"), self.quote(operands[1], "this")];
            let problem = Problem::new(
                Code::MissingRow,
                format!("{key} may be {lacking}, which {table} lacks"),
            )
            .at(self.machine.span(operands[1].site), "here")
            .also(
                self.machine.span(choices[0].site()).filter(|_| !choices[0].site().is_stdlib()),
                "its contract",
            );
            self.complain(
                problem
                    .help("add the row, or read it with `std.get(table, key, fallback)`")
                    .warning(),
            );
        }
    }

    /// `x?.typo`. A record that only happens to lack the field may be one of several that have it.
    pub(super) fn warn_of_optional_read(&self, access: &'a Access<'a>, lack: Lack<'a>) {
        let (name, names) = (access.name, self.candidate_names(lack.shape));
        if lack.is_declared || names.iter().any(|other| words::is_slip(name.as_str(), other)) {
            let problem =
                messages::no_such_field(&self.quote(access.record, "this record"), name, &names);
            let problem = problem.at(self.machine.span(access.name_site), "so this is always null");
            self.complain(Problem { code: Code::MisspelledRead, ..problem }.warning());
        }
    }

    /// The functions of `std` take a list or a record first, and give its elements to the last
    /// parameter of any function that follows. That function is checked again, for such an element.
    pub(super) fn check_callbacks(
        &self,
        callee: &'a Closure<'a>,
        arguments: &[Option<&'a Expr<'a>>],
        cx: Context<'a>,
    ) {
        let [Some(first), others @ ..] = arguments else { return };
        for argument in others.iter().flatten().filter(|_| callee.function.site.is_stdlib()) {
            let ExprKind::Function(function @ Function { parameters: [.., last], .. }) =
                argument.kind
            else {
                continue;
            };
            let source = self.infer(first, cx.quiet());
            let element = match source.kinds() & (Kinds::LIST | Kinds::RECORD) {
                Kinds::LIST => self.element_of(source),
                Kinds::RECORD => self.any_member(source),
                _ => continue,
            };
            let is_told = element.kinds() == Kinds::RECORD || source.kinds() == Kinds::LIST;
            if last.contract.is_some()
                || !is_told
                || element.kinds() == Kinds::ANY
                || !self.afford(EFFORT_PER_FUNCTION)
            {
                continue;
            }
            let unknown = vec![Type::Unknown; function.parameters.len()];
            let scope = self.scope(Some(cx.scope), Owner::Nothing, &unknown, &[]);
            scope.slots[unknown.len() - 1].known.set(Pending::Done(element));
            let (was_guessing, visited) =
                (self.is_guessing.replace(true), self.visited.borrow().len());
            self.infer(function.body, cx.within(scope));
            self.is_guessing.set(was_guessing);
            self.visited.borrow_mut().truncate(visited);
        }
    }
}
