//! Diagnostics on standard error, and the exit status.

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use jobc::{Compiled, Diagnostic, Format};

use crate::arguments::{ErrorFormat, Options};

pub enum Failure {
    /// The input has errors, which have been shown.
    Shown,
    /// Reading or writing failed.
    Io(String),
    Usage(String),
}

impl Failure {
    pub fn finish(self) -> ExitCode {
        let (message, status) = match self {
            Failure::Shown => return ExitCode::from(1),
            Failure::Io(message) => (message, 1),
            Failure::Usage(message) => (message, 2),
        };
        // With standard error gone, the status is all that can be said.
        let _ = writeln!(anstream::stderr(), "error: {message}");
        ExitCode::from(status)
    }
}

pub fn show(diagnostics: &[Diagnostic], options: &Options) -> Result<(), Failure> {
    show_as(diagnostics, options.error_format)?;
    if options.deny_warnings && !diagnostics.is_empty() { Err(Failure::Shown) } else { Ok(()) }
}

pub fn show_as(diagnostics: &[Diagnostic], error_format: ErrorFormat) -> Result<(), Failure> {
    let format = match error_format {
        ErrorFormat::Short => Format::Short,
        ErrorFormat::Human if AutoStream::choice(&std::io::stderr()) == ColorChoice::Never => {
            Format::Human
        }
        ErrorFormat::Human => Format::HumanColored,
    };
    let mut out = BufWriter::new(anstream::stderr());
    let _ = diagnostics.iter().enumerate().try_for_each(|(index, diagnostic)| {
        let gap = if index > 0 && format != Format::Short { "\n" } else { "" };
        writeln!(out, "{gap}{}", diagnostic.render(format))
    });
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Shown) } else { Ok(()) }
}

pub fn accept<T>(compiled: Compiled<T>, options: &Options) -> Result<T, Failure> {
    show(&compiled.diagnostics, options)?;
    compiled.value.ok_or(Failure::Shown)
}
