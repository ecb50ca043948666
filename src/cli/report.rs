//! Shows diagnostics, in the format and on the stream that the flags ask for.

use std::io::Write;

use anstream::{AutoStream, ColorChoice};
use jobc::{Compiled, Diagnostic, Format};

use crate::failure::Failure;
use crate::options::{ErrorFormat, Options};
use crate::terminal::{counted, plain_json, say};
use crate::{formats, output};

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
        output::write_out(&report)?;
    } else if !diagnostics.is_empty() {
        let _ = anstream::stderr().write_all(report.as_bytes());
    }
    if fails { Err(Failure::Shown) } else { Ok(()) }
}

pub fn show_totals(files: usize, diagnostics: &[Diagnostic]) {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let [files, errors, warnings] =
        [(files, "file"), (errors, "error"), (diagnostics.len() - errors, "warning")]
            .map(|(number, noun)| counted(number as u64, noun));
    say(&format!("Checked {files}: {errors}, {warnings}"));
}

pub fn accept<T>(compiled: Compiled<T>, options: &Options) -> Result<T, Failure> {
    show(&compiled.diagnostics, options.error_format, options.deny_warnings, Output::Taken)?;
    compiled.value.ok_or(Failure::Shown)
}
