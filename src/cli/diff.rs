//! `jobc diff`.

use std::path::{Path, PathBuf};

use clap::Args;
use jobc::{Definition, Diagnostic, Diff, Effect, GroupDiff, printable};
use serde_json::{Value, json};

use crate::changes::{self, Places};
use crate::failure::Failure;
use crate::options::{ErrorFormat, Options, ResultFormat};
use crate::report::{Output, show};
use crate::terminal::counted;
use crate::{files, folders, output, streams};

#[derive(Args)]
pub struct DiffArguments {
    /// A job in .jl, Nomad HCL or Nomad JSON, a folder of them, a pipe, or - for standard input
    old: PathBuf,
    /// The same, as it is to be
    new: PathBuf,
    /// Compare only the job with this name or ID
    #[arg(long, value_name = "NAME")]
    job: Option<String>,
    /// How the result is printed
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: ResultFormat,
    /// Exit with status 3 if anything differs
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    options: Options,
}

/// A job, and its file's path within the folder that was given.
pub struct Found {
    pub file: PathBuf,
    pub job: Definition,
}

/// A file of a folder that has errors.
pub struct Unread {
    pub path: PathBuf,
    /// Its path within the folder.
    pub file: PathBuf,
    pub is_old: bool,
}

pub fn run(arguments: &DiffArguments) -> Result<(), Failure> {
    let ([mut old, mut new], unread) = read(arguments)?;
    if let Some(name) = &arguments.job {
        let is_named = |found: &&Found| found.job.name == *name || found.job.id == *name;
        let named: Vec<Definition> =
            old.iter().chain(&new).filter(is_named).map(|found| found.job.clone()).collect();
        if named.is_empty() && !unread.is_empty() {
            return Err(Failure::Shown);
        }
        if named.is_empty() {
            return Err(Failure::Usage(format!("there is no job {name:?} on either side")));
        }
        for side in [&mut old, &mut new] {
            side.retain(|found| named.iter().any(|job| job.is_same_job(&found.job)));
        }
    }
    let mut diffs = compare(old, &new);
    // A job whose other version is in a file with errors is neither new nor gone.
    diffs.retain(|(file, diff)| {
        let is_twin = |it: &Unread| {
            (it.file.parent(), it.file.file_prefix()) == (file.parent(), file.file_prefix())
        };
        let lost = |it: &Unread| if it.is_old { Effect::Create } else { Effect::Destroy };
        !unread.iter().any(|it| diff.effect == lost(it) && is_twin(it))
    });
    let differs = diffs.iter().any(|(_, diff)| diff.effect != Effect::Unchanged);
    match arguments.format {
        ResultFormat::Json => {
            let job = |(file, diff): &(PathBuf, Diff)| {
                let mut job = changes::json(diff);
                if arguments.new.is_dir() {
                    job["file"] = file.to_string_lossy().into();
                }
                job
            };
            let jobs: Value = diffs.iter().map(job).collect();
            let unread: Value = unread.iter().map(|it| it.path.to_string_lossy()).collect();
            output::print_json(format!(
                "{:#}",
                json!({ "changed": differs, "jobs": jobs, "unread": unread })
            ))?;
        }
        ResultFormat::Text => output::write_out(&page(&diffs, &unread, arguments.new.is_dir()))?,
    }
    if !unread.is_empty() {
        return Err(Failure::Shown);
    }
    if differs && arguments.exit_code { Err(Failure::Differs) } else { Ok(()) }
}

fn read(arguments: &DiffArguments) -> Result<([Vec<Found>; 2], Vec<Unread>), Failure> {
    let DiffArguments { old, new, options, .. } = arguments;
    let is_file = |path: &Path| path == "-" || path.exists() && !path.is_dir();
    if old.is_dir() && is_file(new) || is_file(old) && new.is_dir() {
        return Err(Failure::Usage("give two files or two folders, not one of each".to_owned()));
    }
    if [old, new].iter().all(|side| streams::is_standard_input(&files::named(side))) {
        return Err(Failure::Usage("only one side can be standard input".to_owned()));
    }
    let compiler = options.compiler(&[old, new])?;
    let listing = |side: &PathBuf| match side.is_dir() {
        true => folders::below(side, &options.root, |file| compiler.is_checkable(file)),
        false => Ok(vec![files::named(side)]),
    };
    let listings = [listing(old)?, listing(new)?];

    let (mut sides, mut reports) = ([Vec::new(), Vec::new()], Vec::new());
    let mut unread = Vec::new();
    for ((side, listing), (given, is_old)) in
        sides.iter_mut().zip(listings).zip([(old, true), (new, false)])
    {
        for path in listing {
            let compiled = compiler.definitions(&path);
            if compiled.value.as_ref().is_some_and(Vec::is_empty) {
                if given.is_dir() {
                    continue;
                }
                return Err(Failure::Io(format!("there is no job in {path:?}")));
            }
            let folder = given.strip_prefix(".").unwrap_or(given);
            let file = path.strip_prefix(folder).unwrap_or(&path);
            if compiled.value.is_none() {
                unread.push(Unread { path: path.clone(), file: file.to_owned(), is_old });
            }
            let jobs = compiled.value.into_iter().flatten();
            side.extend(jobs.map(|job| Found { file: file.to_owned(), job }));
            reports.push(compiled.diagnostics);
        }
    }
    // Standard output can hold only one document, and a report of errors may be it.
    let has_room = match options.error_format {
        ErrorFormat::Human | ErrorFormat::Short => true,
        ErrorFormat::Github => arguments.format == ResultFormat::Text,
        ErrorFormat::Json | ErrorFormat::Sarif => false,
    };
    let goes_on = has_room
        && old.is_dir()
        && new.is_dir()
        && !unread.is_empty()
        && !sides.iter().all(Vec::is_empty);
    match report(&reports, arguments) {
        Err(Failure::Shown) if goes_on => {}
        reported => reported?,
    }
    if sides.iter().all(Vec::is_empty) {
        return Err(Failure::Usage(format!("there is no job in {old:?} or in {new:?}")));
    }
    Ok((sides, unread))
}

/// Warnings are for `check`, unless they are denied. An input need only be declared somewhere.
fn report(
    reports: &[Vec<Diagnostic>],
    DiffArguments { old, new, options, .. }: &DiffArguments,
) -> Result<(), Failure> {
    let mut shown: Vec<Diagnostic> = Vec::new();
    for diagnostic in reports.iter().flatten() {
        let mut diagnostic = diagnostic.clone();
        if diagnostic.code == "undeclared-input" {
            let is_same =
                |it: &Diagnostic| it.code == diagnostic.code && it.location == diagnostic.location;
            if !reports.iter().all(|report| report.iter().any(is_same)) || shown.iter().any(is_same)
            {
                continue;
            }
            diagnostic.severity = jobc::Severity::Error;
        }
        let limits_the_diff = diagnostic.rule == "unknown-value";
        if (diagnostic.is_error() || limits_the_diff || options.deny_warnings)
            && !shown.contains(&diagnostic)
        {
            shown.push(diagnostic);
        }
    }
    // Only the other side could say which of a JSON file's lines hold a Secret.
    let sides = [old, new].map(|side| files::named(side));
    let may_be_json = |file: &PathBuf| {
        files::has_extension(file, "json") || file.extension().is_none() && sides.contains(file)
    };
    let is_in_json = |diagnostic: &Diagnostic| {
        diagnostic.location.iter().chain(&diagnostic.related).any(|at| may_be_json(&at.path))
    };
    let format = match options.error_format {
        ErrorFormat::Human if shown.iter().any(is_in_json) => ErrorFormat::Short,
        format => format,
    };
    show(&shown, format, options.deny_warnings, Output::Taken)
}

/// Two files may hold the same job, as for two clusters, so those in the same file pair first.
pub fn compare(mut old: Vec<Found>, new: &[Found]) -> Vec<(PathBuf, Diff)> {
    let mut partners: Vec<Option<Found>> = new.iter().map(|_| None).collect();
    for in_same_file in [true, false] {
        for (found, partner) in new.iter().zip(&mut partners).filter(|(_, it)| it.is_none()) {
            let suits = |other: &Found| {
                other.job.is_same_job(&found.job) && (!in_same_file || other.file == found.file)
            };
            *partner = old.iter().position(suits).map(|index| old.remove(index));
        }
    }
    let gone = old.iter().map(|found| (&found.file, Diff::between(Some(&found.job), None)));
    let kept = new.iter().zip(&partners).map(|(found, partner)| {
        (&found.file, Diff::between(partner.as_ref().map(|it| &it.job), Some(&found.job)))
    });
    gone.chain(kept).filter_map(|(file, diff)| Some((file.clone(), diff?))).collect()
}

pub fn page(diffs: &[(PathBuf, Diff)], unread: &[Unread], has_summary: bool) -> String {
    let of_group = |group: &GroupDiff| {
        let verdict = changes::verdict(group.effect);
        match group.old_count.zip(group.new_count) {
            Some((old, new)) if new < old => {
                format!("{verdict}, and scaled down from {old} to {new}")
            }
            Some((old, new)) if new > old => {
                format!("{verdict}, and scaled up from {old} to {new}")
            }
            _ => verdict.to_owned(),
        }
    };
    let shown = diffs.iter().filter(|(_, diff)| diff.effect != Effect::Unchanged);
    let jobs = shown.map(|(_, diff)| changes::text(diff, Places::Hidden, of_group));
    let mut parts =
        Vec::from_iter(has_summary.then(|| summary(diffs, unread)).into_iter().chain(jobs));
    parts.extend(diffs.iter().filter_map(|(_, diff)| changes::hidden_by_policy(diff)));
    if parts.is_empty() { "No changes.\n".to_owned() } else { parts.join("\n") }
}

/// The jobs grouped by effect, the most disruptive effect first.
fn summary(diffs: &[(PathBuf, Diff)], unread: &[Unread]) -> String {
    let mut diffs: Vec<_> = diffs.iter().collect();
    diffs.sort_by_key(|(_, diff)| std::cmp::Reverse(diff.effect));
    let mut text = counted(diffs.len() as u64, "job") + ":\n";
    for alike in diffs.chunk_by(|(_, first), (_, second)| first.effect == second.effect) {
        let effect = alike[0].1.effect;
        text += &format!("  {} {}\n", alike.len(), changes::verdict(effect));
        for (file, diff) in alike.iter().filter(|_| effect != Effect::Unchanged) {
            text += &(printable(&format!("    {:?} in {}", diff.id, file.display())) + "\n");
        }
    }
    if !unread.is_empty() {
        text += &format!("{} with errors, not compared:\n", counted(unread.len() as u64, "file"));
        text.extend(unread.iter().map(|it| printable(&format!("  {}", it.path.display())) + "\n"));
    }
    text
}
