//! An error or a warning as the stages raise it.

use super::{Advice, Code, Fix, Severity};
use crate::lang::source::Span;

/// A stage gives up on a file with more than so many.
pub const MOST_PROBLEMS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Problem {
    pub code: Code,
    /// The name that an `assert` or a `warn` gives its rule.
    pub rule: Option<String>,
    pub severity: Severity,
    pub message: String,
    /// The line that the user must change.
    pub main: Option<(Span, String)>,
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// Text that may be a Secret, and that no excerpt may show.
    pub hidden: Option<Span>,
}

impl Problem {
    pub fn new(code: impl Into<Code>, message: impl Into<String>) -> Problem {
        let (severity, message) = (Severity::Error, message.into());
        Problem {
            code: code.into(),
            rule: None,
            severity,
            message,
            main: None,
            related: Vec::new(),
            help: None,
            fix: None,
            hidden: None,
        }
    }

    pub fn at(mut self, span: impl Into<Option<Span>>, label: impl Into<String>) -> Problem {
        self.main = span.into().map(|span| (span, label.into()));
        self
    }

    /// Adds a label, unless its place has one already.
    pub fn also(mut self, span: impl Into<Option<Span>>, label: impl Into<String>) -> Problem {
        if let Some(span) = span.into()
            && !self.main.iter().chain(&self.related).any(|(other, _)| *other == span)
        {
            self.related.push((span, label.into()));
        }
        self
    }

    pub fn help(self, advice: impl Into<Advice>) -> Problem {
        let Advice { help, fix } = advice.into();
        Problem { help: Some(help), fix, ..self }
    }

    pub fn maybe_help(self, advice: Option<impl Into<Advice>>) -> Problem {
        advice.into_iter().fold(self, Problem::help)
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) -> Problem {
        Problem { fix: fix.into().or(self.fix), ..self }
    }

    pub fn hiding(mut self, span: Span) -> Problem {
        self.hidden = Some(span);
        self
    }

    pub fn warning(mut self) -> Problem {
        self.severity = Severity::Warning;
        self
    }

    pub fn rule(&self) -> &str {
        self.rule.as_deref().unwrap_or(self.code.rule().name)
    }

    pub fn span(&self) -> Option<Span> {
        self.main.as_ref().map(|(span, _)| *span)
    }
}

/// Adds a problem, or says once that there are too many.
pub fn add_problem(problems: &mut Vec<Problem>, problem: Problem) {
    if problems.len() < MOST_PROBLEMS {
        problems.push(problem);
    } else if problems.len() == MOST_PROBLEMS {
        let message = format!("the file has more than {MOST_PROBLEMS} mistakes");
        problems.push(Problem::new(Code::Limit, message).at(problem.span(), "here"));
    }
}
