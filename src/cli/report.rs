//! Shows diagnostics, in the format and on the stream that the flags ask for.

use std::io::Write;

use anstream::{AutoStream, ColorChoice};
use jobc::{Compiled, Diagnostic, Format};

use crate::failure::Failure;
use crate::options::{ErrorFormat, Options};
use crate::terminal::{counted, plain_json, say};
use crate::{formats, output};

const MOST_FOR_PEOPLE: usize = 100;

/// Whether standard output is there for a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Free,
    /// Unless the run fails, its result goes there, and a report would spoil it.
    Taken,
}

/// Prints the diagnostics. Fails if there is an error, or a warning that is denied.
pub fn show(
    diagnostics: &[Diagnostic],
    format: ErrorFormat,
    deny_warnings: bool,
    output: Output,
) -> Result<(), Failure> {
    let fails = diagnostics.iter().any(|diagnostic| diagnostic.is_error() || deny_warnings);
    let (report, is_for_programs) = match format {
        ErrorFormat::Human => (for_people(diagnostics), false),
        ErrorFormat::Short => {
            (diagnostics.iter().map(|it| it.render(Format::Short) + "\n").collect(), false)
        }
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

/// The first diagnostics, and a count of the rest. Warnings are left out before any error is.
fn for_people(diagnostics: &[Diagnostic]) -> String {
    let is_plain = AutoStream::choice(&std::io::stderr()) == ColorChoice::Never;
    let format = if is_plain { Format::Human } else { Format::HumanColored };
    let mut order = Vec::from_iter(0..diagnostics.len());
    order.sort_by_key(|index| !diagnostics[*index].is_error());
    let rest = order.split_off(MOST_FOR_PEOPLE.min(order.len()));
    order.sort_unstable();
    let mut parts =
        Vec::from_iter(order.iter().map(|index| diagnostics[*index].render(format) + "\n"));
    if !rest.is_empty() {
        let rest = totals(rest.iter().map(|index| &diagnostics[*index]));
        parts.push(format!("Not shown: {rest}. `--error-format short` lists them all.\n"));
    }
    parts.join("\n")
}

fn totals<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> String {
    let (errors, warnings): (Vec<_>, Vec<_>) =
        diagnostics.into_iter().partition(|it| it.is_error());
    format!(
        "{}, {}",
        counted(errors.len() as u64, "error"),
        counted(warnings.len() as u64, "warning")
    )
}

pub fn show_totals(files: usize, diagnostics: &[Diagnostic]) {
    say(&format!("Checked {}: {}", counted(files as u64, "file"), totals(diagnostics)));
}

pub fn accept<T>(compiled: Compiled<T>, options: &Options) -> Result<T, Failure> {
    show(&compiled.diagnostics, options.error_format, options.deny_warnings, Output::Taken)?;
    compiled.value.ok_or(Failure::Shown)
}
