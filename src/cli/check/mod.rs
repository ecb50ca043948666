//! `jobc check`.

mod baseline;
mod fixes;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use jobc::{Diagnostic, Safety};
use serde_json::{Value, json};

use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::options::{ErrorFormat, Options};
use crate::report::{Output, show, show_totals};
use crate::terminal::{counted, say};
use crate::{folders, output};

#[derive(Args)]
pub struct CheckArguments {
    #[command(flatten)]
    selection: folders::Selection,
    /// Also try each value of each enum and Bool input, one input at a time
    #[arg(long)]
    matrix: bool,
    /// Apply the fixes after which Nomad does the same
    #[arg(long)]
    fix: bool,
    /// With --fix, also apply guesses, and fixes that change a job
    #[arg(long = "unsafe", requires = "fix")]
    is_unsafe: bool,
    /// With --fix, print the edits and write nothing
    #[arg(long, requires = "fix", conflicts_with_all = ["write_baseline", "statistics"])]
    diff: bool,
    /// Report only the findings that FILE does not have
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record today's findings in FILE, and succeed
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    /// Count the findings by rule, and do not show them
    #[arg(long)]
    statistics: bool,
    #[command(flatten)]
    options: Options,
}

pub fn check(arguments: &CheckArguments) -> Result<(), Failure> {
    let CheckArguments { selection, options, .. } = arguments;
    let paths = &selection.paths;
    let compiler = options.compiler(paths)?.matrix(arguments.matrix);
    let known = arguments
        .baseline
        .as_deref()
        .map(|file| baseline::read(file, &options.root))
        .transpose()?;
    let files = selection.files(&compiler, &options.root)?;
    let mut diagnostics = match arguments.fix {
        false => compiler.check(&files),
        true => {
            let fixed = compiler
                .fix(&files, if arguments.is_unsafe { Safety::Unsafe } else { Safety::Safe });
            match arguments.diff {
                true => return fixes::preview(&fixed, options.deny_warnings),
                false => fixes::write(fixed)?,
            }
        }
    };

    if let Some(file) = &arguments.write_baseline {
        drafts::write_all([(
            file.clone(),
            baseline::text(file, &diagnostics),
            Existing::Replaced,
        )])?;
        say(&format!("Recorded {} in {file:?}", counted(diagnostics.len() as u64, "finding")));
        return Ok(());
    }
    let note = known.map(|known| known.remove_from(&mut diagnostics, &files));
    let outcome = match arguments.statistics {
        true => show_statistics(&diagnostics, options),
        false => show(&diagnostics, options.error_format, options.deny_warnings, Output::Free),
    };
    if paths.iter().any(|path| path.is_dir()) {
        show_totals(files.len(), &diagnostics);
    }
    if options.error_format == ErrorFormat::Human {
        note.into_iter().chain(fixes::offer(&diagnostics)).for_each(|line| say(&line));
    }
    outcome
}

/// The commonest come first.
fn show_statistics(diagnostics: &[Diagnostic], options: &Options) -> Result<(), Failure> {
    let mut counts: BTreeMap<(&str, &str), (usize, usize)> = BTreeMap::new();
    for diagnostic in diagnostics {
        let severity = if diagnostic.is_error() { "error" } else { "warning" };
        let (all, fixable) = counts.entry((&diagnostic.rule, severity)).or_default();
        (*all, *fixable) = (*all + 1, *fixable + usize::from(diagnostic.repair.is_some()));
    }
    let mut rows = Vec::from_iter(counts);
    rows.sort_by_key(|(_, (all, _))| std::cmp::Reverse(*all));
    if options.error_format == ErrorFormat::Json {
        let row = |((rule, severity), (all, fixable))| json!({ "rule": rule, "severity": severity, "count": all, "fixable": fixable });
        output::print_json(format!("{:#}", rows.into_iter().map(row).collect::<Value>()))?;
    } else {
        for ((rule, severity), (all, fixable)) in rows {
            let fixable =
                if fixable > 0 { format!(" ({fixable} with a fix)") } else { String::new() };
            output::print(format!("{all:>5}  {severity:<7}  {rule}{fixable}"))?;
        }
    }
    let fails = diagnostics.iter().any(|diagnostic| diagnostic.is_error() || options.deny_warnings);
    if fails { Err(Failure::Shown) } else { Ok(()) }
}
