//! Diagnostics, and the exit status.

use std::io::Write;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use jobc::{Compiled, Diagnostic, Format};

use crate::arguments::{ErrorFormat, Options};
use crate::terminal::{plain, plain_json};
use crate::{files, formats};

/// The status that a shell gives a command ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

pub enum Failure {
    /// The input has errors, which have been shown.
    Shown,
    /// Reading or writing failed.
    Io(String),
    Usage(String),
    /// There are changes, and `--exit-code` asks for that to be told.
    Differs,
    /// The cluster was out of reach, refused or failed.
    Cluster(String),
    /// Ctrl-C, and what it left behind.
    Interrupted(String),
}

impl Failure {
    pub fn finish(self) -> ExitCode {
        let (message, status) = match self {
            Failure::Shown => return ExitCode::from(1),
            Failure::Differs => return ExitCode::from(3),
            Failure::Io(message) => (message, 1),
            Failure::Usage(message) => (message, 2),
            Failure::Cluster(message) => (message, 4),
            Failure::Interrupted(message) => (message, INTERRUPTED),
        };
        // With standard error gone, the status is all that can be said.
        let _ = writeln!(anstream::stderr(), "error: {}", plain(&message));
        ExitCode::from(status)
    }
}

/// Whether standard output is there for a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Free,
    /// Unless the run fails, its result goes there, and a report would spoil it.
    Taken,
}

/// Fails if the diagnostics do.
pub fn show(
    diagnostics: &[Diagnostic],
    format: ErrorFormat,
    deny_warnings: bool,
    output: Output,
) -> Result<(), Failure> {
    let fails = diagnostics.iter().any(|diagnostic| diagnostic.is_error() || deny_warnings);
    let rendered = |format, gap| {
        diagnostics
            .iter()
            .map(|diagnostic| diagnostic.render(format) + "\n")
            .collect::<Vec<_>>()
            .join(gap)
    };
    let is_plain = AutoStream::choice(&std::io::stderr()) == ColorChoice::Never;
    let (report, is_for_programs) = match format {
        ErrorFormat::Human => {
            (rendered(if is_plain { Format::Human } else { Format::HumanColored }, "\n"), false)
        }
        ErrorFormat::Short => (rendered(Format::Short, ""), false),
        ErrorFormat::Json => (plain_json(&formats::json(diagnostics)).into(), true),
        ErrorFormat::Github => (formats::github(diagnostics), true),
        ErrorFormat::Sarif => (plain_json(&formats::sarif(diagnostics)).into(), true),
    };
    if is_for_programs && (fails || output == Output::Free) {
        files::write_out(&report)?;
    } else if !diagnostics.is_empty() {
        let _ = anstream::stderr().write_all(report.as_bytes());
    }
    if fails { Err(Failure::Shown) } else { Ok(()) }
}

pub fn show_totals(files: usize, diagnostics: &[Diagnostic]) {
    let count =
        |number: usize, noun| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let (files, warnings) = (count(files, "file"), count(diagnostics.len() - errors, "warning"));
    let _ = writeln!(anstream::stderr(), "Checked {files}: {}, {warnings}", count(errors, "error"));
}

pub fn accept<T>(compiled: Compiled<T>, options: &Options) -> Result<T, Failure> {
    show(&compiled.diagnostics, options.error_format, options.deny_warnings, Output::Taken)?;
    compiled.value.ok_or(Failure::Shown)
}
