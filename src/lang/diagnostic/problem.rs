//! An error or a warning as the stages raise it.

use super::{Code, Severity};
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

    pub fn help(self, help: impl Into<String>) -> Problem {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(mut self, help: Option<String>) -> Problem {
        self.help = help.or(self.help);
        self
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
