//! The diagnostics that callers receive.

use std::ops::Range;
use std::path::PathBuf;

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The input is wrong, and nothing is built.
    Error,
    /// The input is doubtful, but it builds.
    Warning,
}

/// An error or a warning. Its `Display` is [`Format::Short`](crate::Format::Short).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The name of the check that found it: one of [`rules`](crate::rules), or a program's own.
    pub rule: String,
    /// The broad kind of mistake, such as `unknown-field` or `assert`.
    pub code: &'static str,
    /// What is wrong, in one line.
    pub message: String,
    /// The place to change. A file that cannot be opened has none.
    pub location: Option<Label>,
    /// Other places that explain it: the rule, another definition, a call.
    pub related: Vec<Label>,
    /// How to mend it.
    pub help: Option<String>,
    /// For a test that fails, the lines of a diff: `-` for what it expects, and `+` for what it gets.
    pub diff: Vec<String>,
    /// The edits that mend it.
    pub repair: Option<Repair>,
    /// The text of the repair, if that is one edit of the range of [`Diagnostic::location`].
    pub fix: Option<String>,
    /// If only [`Compiler::matrix`](crate::Compiler::matrix) found it: each `NAME=VALUE` that brings it out.
    pub inputs: Vec<String>,
    /// If only some of a project's environments have it, their names.
    pub environments: Vec<String>,
}

/// Edits that mend a diagnostic when they are made together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Repair {
    /// No two overlap.
    pub edits: Vec<Edit>,
    /// Whether they may be made with nobody looking.
    pub safety: Safety,
}

/// New text for a range of a file, in that file's own language.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Edit {
    /// The range that gives way.
    pub place: Label,
    /// What takes its place.
    pub text: String,
}

/// How far a [`Repair`] can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Safety {
    /// It spells the same thing in another way.
    Safe,
    /// It guesses what was meant, or changes what is built.
    Unsafe,
}

/// A range of a file, and what it has to do with the diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Label {
    /// The file, by the path that led to it.
    pub path: PathBuf,
    /// The first character.
    pub start: Position,
    /// The character after the last.
    pub end: Position,
    /// The same range in the file's text as UTF-8, with no byte-order mark.
    pub bytes: Range<usize>,
    /// A few words about the range.
    pub message: String,
    pub(super) excerpt: Excerpt,
}

/// A place in a file. Both numbers start at 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// A label's first line, with secrets masked, and the characters of it to underline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Excerpt {
    pub line: String,
    /// None if the label starts too far along its line to be drawn.
    pub marked: Option<Range<usize>>,
}

impl Diagnostic {
    /// Whether this is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// What tells one mistake from another across evaluations: its kind, and its place or else its words.
pub type Mistake = (&'static str, Result<(PathBuf, Position, Position), String>);

impl Diagnostic {
    pub(crate) fn mistake(&self) -> Mistake {
        let place =
            self.location.as_ref().map(|label| (label.path.clone(), label.start, label.end));
        (self.code, place.ok_or_else(|| self.message.clone()))
    }

    pub(crate) fn is_same_mistake(&self, other: &Diagnostic) -> bool {
        self.mistake() == other.mistake()
    }
}
