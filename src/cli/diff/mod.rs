//! `jobc diff`.

mod arguments;
mod errors;
mod page;
mod pairs;
mod revision;
mod sides;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jobc::{Definition, Diagnostic, Diff, Effect};

pub use self::arguments::DiffArguments;
pub use self::page::page;
pub use self::pairs::compare;

use self::errors::Reports;
use self::pairs::{Pairing, identity};
use self::revision::Revision;
use self::sides::{Round, Side};
use crate::failure::Failure;
use crate::options::{ErrorFormat, ReportFormat};
use crate::{files, folders, output, streams};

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

/// How the two sides differ in one environment.
pub struct Comparison {
    /// That of the new side.
    pub environment: Option<String>,
    pub diffs: Vec<(PathBuf, Diff)>,
    pub unread: Vec<Unread>,
}

impl Comparison {
    fn differs(&self) -> bool {
        self.diffs.iter().any(|(_, diff)| diff.effect != Effect::Unchanged)
    }
}

pub fn run(arguments: &DiffArguments) -> Result<(), Failure> {
    let (options, [old, new]) = (&arguments.options, arguments.paths()?);
    let is_file = |path: &Path| path == "-" || path.exists() && !path.is_dir();
    if old.is_dir() && is_file(new) || is_file(old) && new.is_dir() {
        return Err(Failure::Usage("give two files or two folders, not one of each".to_owned()));
    }
    let is_input = |side: &Path| streams::is_standard_input(&files::named(side));
    if arguments.new.is_some() && is_input(old) && is_input(new) {
        return Err(Failure::Usage("only one side can be standard input".to_owned()));
    }
    let disk = options.loader(&[old, new])?;
    let revision = arguments.rev.as_ref().map(|name| Revision::open(name, old, &disk, options));
    let revision = revision.transpose()?;
    let sides = sides::both([old, new], &disk, revision.as_ref(), options)?;
    let comparisons = compare_sides(&sides, arguments);
    revision.iter().for_each(Revision::tell_of_untracked_files);
    let (comparisons, is_folder) = (comparisons?, sides[1].is_folder);
    match arguments.format {
        ReportFormat::Json => {
            output::print_json(format!("{:#}", page::json(&comparisons, is_folder)))?
        }
        ReportFormat::Markdown => output::write_out(&page::in_markdown(&comparisons))?,
        ReportFormat::Text => output::write_out(&page::text(&comparisons, is_folder))?,
    }
    if comparisons.iter().any(|it| !it.unread.is_empty()) {
        return Err(Failure::Shown);
    }
    let differs = comparisons.iter().any(Comparison::differs);
    if differs && arguments.exit_code { Err(Failure::Differs) } else { Ok(()) }
}

fn compare_sides(sides: &[Side; 2], arguments: &DiffArguments) -> Result<Vec<Comparison>, Failure> {
    let rounds = sides::rounds(sides, arguments)?;
    let (mut reports, mut comparisons) = (Reports::default(), Vec::new());
    let (mut unmatched, mut has_jobs) = (Vec::from_iter(&arguments.patterns), false);
    for round in &rounds {
        let ([old, new], unread) = read(sides, round, rounds.len() > 1, &mut reports)?;
        let jobs = || old.iter().chain(&new).map(|found| &found.job);
        has_jobs |= jobs().next().is_some();
        unmatched.retain(|pattern| !jobs().any(|job| is_named(job, pattern)));
        let is_chosen = |job: &&Definition| {
            arguments.patterns.is_empty() || arguments.patterns.iter().any(|it| is_named(job, it))
        };
        let chosen = HashSet::<_>::from_iter(jobs().filter(is_chosen).map(identity));
        let pairing = if round[0] == round[1] { Pairing::ByIdentity } else { Pairing::ByName };
        let mut diffs = pairs::diffs(&old, &new, pairing, |job| chosen.contains(&identity(job)));
        diffs.retain(|(file, diff)| {
            !unread.iter().any(|it| hides_the_other_version(it, file, diff))
        });
        if rounds.len() == 1 || diffs.len() + unread.len() > 0 {
            comparisons.push(Comparison { environment: round[1].clone(), diffs, unread });
        }
    }
    // Standard output can hold only one document, and a report of errors may be it.
    let has_room = match arguments.options.error_format {
        ErrorFormat::Human | ErrorFormat::Short => true,
        ErrorFormat::Github => arguments.format == ReportFormat::Text,
        ErrorFormat::Json | ErrorFormat::Sarif => false,
    };
    let has_unread = comparisons.iter().any(|it| !it.unread.is_empty());
    let goes_on = has_room && sides.iter().all(|it| it.is_folder) && has_unread && has_jobs;
    match reports.show(sides.each_ref().map(|it| it.given), &arguments.options) {
        Err(Failure::Shown) if goes_on => {}
        reported => reported?,
    }
    let [old, new] = sides.each_ref().map(|it| it.given);
    Err(match unmatched.first() {
        _ if !has_jobs && old == new => Failure::Usage(format!("there is no job in {old:?}")),
        _ if !has_jobs => Failure::Usage(format!("there is no job in {old:?} or in {new:?}")),
        None => return Ok(comparisons),
        Some(_) if has_unread => Failure::Shown,
        Some(pattern) => Failure::Usage(format!("there is no job {pattern:?} on either side")),
    })
}

fn is_named(job: &Definition, pattern: &str) -> bool {
    folders::matches(pattern, &job.name) || folders::matches(pattern, &job.id)
}

/// A job whose other version is in a file with errors is neither new nor gone.
fn hides_the_other_version(unread: &Unread, file: &Path, diff: &Diff) -> bool {
    diff.effect == if unread.is_old { Effect::Create } else { Effect::Destroy }
        && (unread.file.parent(), unread.file.file_prefix()) == (file.parent(), file.file_prefix())
}

/// The jobs of each side, and the files that have errors.
fn read(
    sides: &[Side; 2],
    round: &Round,
    is_one_of_several: bool,
    reports: &mut Reports,
) -> Result<([Vec<Found>; 2], Vec<Unread>), Failure> {
    let (mut jobs, mut unread) = ([Vec::new(), Vec::new()], Vec::new());
    for (number, side) in sides.iter().enumerate() {
        let condition =
            round[number].as_ref().filter(|_| is_one_of_several || round[0] != round[1]);
        for (path, compiled) in side.definitions(round[number].as_deref()) {
            let (file, path) = (side.within(&path).to_owned(), side.shown(&path));
            match compiled.value {
                Some(found) if found.is_empty() && side.is_folder => continue,
                Some(found) if found.is_empty() => {
                    return Err(Failure::Io(format!("there is no job in {path:?}")));
                }
                Some(found) => {
                    jobs[number]
                        .extend(found.into_iter().map(|job| Found { file: file.clone(), job }));
                }
                // Between two environments, both sides may read one file.
                None if number == 1 && unread.iter().any(|it: &Unread| it.path == path) => {}
                None => unread.push(Unread { path, file, is_old: number == 0 }),
            }
            let marked = |mut diagnostic: Diagnostic| {
                diagnostic.message.extend(side.revision.map(|name| format!(" (at {name})")));
                diagnostic
            };
            reports.add(condition, compiled.diagnostics.into_iter().map(marked).collect());
        }
    }
    Ok((jobs, unread))
}
