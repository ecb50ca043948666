//! An error or a warning as the stages raise it.

use super::Severity;
use crate::lang::source::Span;

macro_rules! codes {
    ($($code:ident = $name:literal,)*) => {
        /// The kinds of problem. Each has a test that holds its rendered text.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($code,)* }

        impl Code {
            pub fn name(self) -> &'static str {
                match self { $(Code::$code => $name,)* }
            }
        }
    };
}

codes! {
    Argument = "argument",
    Arithmetic = "arithmetic",
    Assert = "assert",
    BadContract = "bad-contract",
    Conflict = "conflict",
    Contract = "contract",
    Cycle = "cycle",
    Data = "data",
    DuplicateName = "duplicate-name",
    Failed = "failed",
    Hcl = "hcl",
    HclInterpolation = "hcl-interpolation",
    Import = "import",
    ImportedVar = "imported-var",
    Index = "index",
    Input = "input",
    Job = "job",
    Kind = "kind",
    Limit = "limit",
    MayBeNull = "may-be-null",
    MissingField = "missing-field",
    MissingInput = "missing-input",
    NeverEqual = "never-equal",
    NoSuchField = "no-such-field",
    NotData = "not-data",
    Read = "read",
    Settings = "settings",
    SharedInput = "shared-input",
    Syntax = "syntax",
    UndeclaredInput = "undeclared-input",
    UnknownField = "unknown-field",
    UnknownKey = "unknown-key",
    UnknownName = "unknown-name",
    Unset = "unset",
    Warn = "warn",
}

/// A stage gives up on a file with more than so many.
pub const MOST_PROBLEMS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Problem {
    pub code: Code,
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
    pub fn new(code: Code, message: impl Into<String>) -> Problem {
        let (severity, message) = (Severity::Error, message.into());
        Problem {
            code,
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
