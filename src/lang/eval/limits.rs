//! The limits that a caller can set.

use crate::lang::diagnostic::words::size;
use crate::lang::diagnostic::{Code, Problem, Severity};
use crate::lang::source::{FileId, Span};

pub const RAISING: &str = "`--raise-limits 2` allows twice as much";

/// How much one evaluation may use. Going past a limit is an error that names it.
///
/// ```
/// use jobc::{Compiler, Limits, MemoryLoader};
///
/// let mut limits = Limits::default();
/// limits.list_length = 100;
/// let files = MemoryLoader::new().with("a.jl", "range(101)");
/// let compiled = Compiler::with_loader(files).limits(limits).eval("a.jl", None);
/// assert_eq!(compiled.diagnostics[0].message, "a list grows past 100 elements");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Steps of evaluation: 400 million by default.
    pub steps: u64,
    /// Memory: 1.5 GiB by default. The trees of the files count too.
    pub memory_bytes: usize,
    /// Stack for values that wait for others, beyond the first few MiB: 512 MiB by default.
    pub stack_bytes: usize,
    /// Calls inside calls: 20,000 by default.
    pub call_depth: u32,
    /// Imports inside imports: 1,000 by default.
    pub import_depth: u32,
    /// A string that is computed: 64 MiB by default.
    pub string_bytes: usize,
    /// A list that is computed: 10 million elements by default.
    pub list_length: usize,
    /// A program, an import or a vars file: 256 MiB by default. It cannot be raised.
    pub file_bytes: usize,
    /// The JSON of one job or value: 1 GiB by default.
    pub output_bytes: usize,
    /// Errors that are reported, and as many warnings: 10,000 by default.
    pub errors: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            steps: 400_000_000,
            memory_bytes: 3 << 29,
            stack_bytes: 512 << 20,
            call_depth: 20_000,
            import_depth: 1000,
            string_bytes: 64 << 20,
            list_length: 10_000_000,
            file_bytes: 256 << 20,
            output_bytes: 1 << 30,
            errors: 10_000,
        }
    }
}

impl Limits {
    /// Each limit times `factor`, but for the size of a file and the number of errors.
    #[must_use]
    pub fn raised(self, factor: u32) -> Limits {
        let raised = |limit: usize| limit.saturating_mul(factor as usize);
        Limits {
            steps: self.steps.saturating_mul(factor.into()),
            memory_bytes: raised(self.memory_bytes),
            stack_bytes: raised(self.stack_bytes),
            call_depth: self.call_depth.saturating_mul(factor),
            import_depth: self.import_depth.saturating_mul(factor),
            string_bytes: raised(self.string_bytes),
            list_length: raised(self.list_length),
            output_bytes: raised(self.output_bytes),
            ..self
        }
    }

    /// Refuses a file with which `bytes` of memory would be in use.
    pub(crate) fn admit_tree(&self, file: FileId, bytes: usize) -> Result<(), Problem> {
        if bytes <= self.memory_bytes {
            return Ok(());
        }
        let message = format!("reading the file needs more than {}", size(self.memory_bytes));
        Err(Problem::new(Code::Limit, message).at(Span::new(file, 0..0), "this file").help(RAISING))
    }

    /// A file's text, or the reason why it is refused, as the end of a sentence.
    pub(crate) fn admit(&self, text: String) -> Result<String, String> {
        match text.len() > self.file_bytes {
            true => Err(format!("it is larger than {}", size(self.file_bytes))),
            false => Ok(text),
        }
    }

    /// Keeps the first errors and the first warnings. The next of each says that there are more.
    pub(crate) fn cut_short(&self, problems: &mut Vec<Problem>) {
        let (mut errors, mut warnings) = (0, 0);
        problems.retain_mut(|problem| {
            let (earlier, kind) = match problem.severity {
                Severity::Error => (&mut errors, "errors"),
                Severity::Warning => (&mut warnings, "warnings"),
            };
            if *earlier == self.errors {
                let message = format!("there are more than {} {kind}", self.errors);
                let last = Problem::new(Code::Limit, message)
                    .at(problem.span(), "those from here on are not shown");
                *problem = Problem { severity: problem.severity, ..last };
            }
            *earlier += 1;
            *earlier - 1 <= self.errors
        });
    }
}
