//! Writes or previews the fixes of `check --fix`, and says what each does.

use jobc::{AppliedFix, Diagnostic, Effect, Fixed, Safety};
use similar::TextDiff;

use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::output;
use crate::terminal::{counted, say};

/// Gives what is left to report.
pub fn write(fixed: Fixed) -> Result<Vec<Diagnostic>, Failure> {
    if let Some(stream) = fixed.files.iter().find(|file| !file.path.is_file()) {
        return Err(Failure::Usage(format!(
            "{:?} is no file that `--fix` could write; add `--diff` to see the edits",
            stream.path
        )));
    }
    drafts::write_all(
        fixed
            .files
            .iter()
            .map(|it| (it.path.clone(), it.new.clone(), Existing::Edited(it.old.clone()))),
    )?;
    tell(&fixed, "Fixed");
    Ok(fixed.diagnostics)
}

pub fn preview(fixed: &Fixed, deny_warnings: bool) -> Result<(), Failure> {
    for file in &fixed.files {
        let [old, new] = [&file.old, &file.new].map(|bytes| encoding_rs::UTF_8.decode(bytes).0);
        // The lines around an edit are left out where one of them could hold a secret.
        let context =
            if ["Secret", "sensitive"].iter().any(|word| old.contains(word)) { 0 } else { 3 };
        let name = jobc::printable(&file.path.to_string_lossy());
        let diff = TextDiff::from_lines(&*old, &*new);
        output::print_program(
            &diff.unified_diff().context_radius(context).header(&name, &name).to_string(),
        )?;
    }
    tell(fixed, "Would fix");
    let mut unfixed = fixed.applied.iter().map(|fix| &fix.diagnostic).chain(&fixed.diagnostics);
    if unfixed.any(|it| it.is_error() || deny_warnings) { Err(Failure::Shown) } else { Ok(()) }
}

fn tell(fixed: &Fixed, verb: &str) {
    for AppliedFix { diagnostic, effect, .. } in &fixed.applied {
        let effect = match effect {
            _ if is_safe(diagnostic) => continue,
            None => {
                "is a guess; the job does not build on both sides, so whether it restarts tasks is not known"
            }
            Some(Effect::Unchanged) => "does not change the job, and restarts no task",
            Some(Effect::LaterRuns) => "changes the runs that start later, and restarts no task",
            Some(Effect::InPlace) => "changes the job, but restarts no task",
            Some(Effect::MayRestart) => "may restart tasks",
            Some(Effect::Refused) => "makes a change that Nomad refuses in a job that it has",
            Some(_) => "restarts tasks",
        };
        let place = diagnostic
            .location
            .as_ref()
            .map(|it| format!("{}:{}: ", it.path.display(), it.start.line));
        say(&format!("{}the fix of [{}] {effect}", place.unwrap_or_default(), diagnostic.rule));
    }
    let [fixes, files] = [(fixed.applied.len(), "finding"), (fixed.files.len(), "file")]
        .map(|(n, noun)| counted(n as u64, noun));
    say(&format!("{verb} {fixes} in {files}"));
}

fn is_safe(diagnostic: &Diagnostic) -> bool {
    diagnostic.repair.as_ref().is_some_and(|repair| repair.safety == Safety::Safe)
}

/// The line that says how many findings have a fix, if any has.
pub fn offer(diagnostics: &[Diagnostic]) -> Option<String> {
    let (safe, others): (Vec<_>, Vec<_>) =
        diagnostics.iter().filter(|it| it.repair.is_some()).partition(|it| is_safe(it));
    match (safe.len(), others.len()) {
        (0, 0) => None,
        (safe, 0) => Some(format!("{safe} can be fixed with `--fix`")),
        (0, others) => Some(format!("{others} can be fixed with `--fix --unsafe`")),
        (safe, others) => Some(format!(
            "{safe} can be fixed with `--fix`, and {others} more with `--fix --unsafe`"
        )),
    }
}
