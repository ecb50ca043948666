//! Which jobs an update changes and restarts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jobc::{Compiler, Diagnostic, Loader};

use super::replacing::{Preview, Replacement};
use crate::diff::{self, Found, Unread};
use crate::failure::Failure;
use crate::folders;
use crate::options::{ErrorFormat, Options};
use crate::report::{Output, show};

/// Compares the jobs below a folder, as `jobc diff` does.
///
/// A job that the update breaks does not fail the update, since it can be mended only afterwards.
pub fn page(
    disk: &(dyn Loader + Sync),
    folder: &Path,
    sides: [&[Replacement]; 2],
    options: &Options,
) -> Result<String, Failure> {
    let [before, after] = sides.map(|replacements| Preview::new(disk, replacements));
    let compilers = [options.compiler_with(&before)?, options.compiler_with(&after)?];
    let is_job = |file: &Path| after.replaced(file).is_none() && compilers[1].is_checkable(file);
    let files = folders::below(folder, &options.root, is_job)?;
    // A file that is in no environment is compared as it stands.
    let mut files_of = BTreeMap::<Option<String>, Vec<PathBuf>>::new();
    for (file, names) in files.iter().zip(compilers[1].environments(&files)) {
        let none = names.is_empty().then_some(None);
        for name in names.into_iter().map(Some).chain(none) {
            files_of.entry(name).or_default().push(file.clone());
        }
    }
    if let Some(chosen) = options.environment() {
        files_of.retain(|name, _| name.as_ref() == Some(&chosen));
        if files_of.is_empty() {
            return Err(Failure::Usage(format!("no job is in an environment {chosen:?}")));
        }
    }
    let (mut page, mut errors) = (String::new(), Vec::new());
    for (name, files) in &files_of {
        let heading = match name {
            Some(name) => format!("In {name:?}, "),
            None if files_of.len() > 1 => "In no environment, ".to_owned(),
            None => String::new(),
        };
        let compilers = compilers.clone().map(|it| name.iter().fold(it, Compiler::in_environment));
        let changes = compare(&compilers, files, &mut errors);
        page.extend(changes.map(|changes| format!("\n{heading}{changes}")));
    }
    // Standard output holds the page, so the errors cannot be a document there.
    let format = match options.error_format {
        ErrorFormat::Json | ErrorFormat::Sarif => ErrorFormat::Short,
        format => format,
    };
    _ = show(&errors, format, false, Output::Taken);
    Ok(page)
}

/// None if the files have no job. Adds to `errors` those that the files have after the update.
fn compare(
    compilers: &[Compiler<&Preview>; 2],
    files: &[PathBuf],
    errors: &mut Vec<Diagnostic>,
) -> Option<String> {
    let (mut diffs, mut unread) = (Vec::new(), Vec::new());
    let [old, new] = compilers.each_ref().map(|compiler| compiler.definitions_of_all(files));
    for ((file, old), new) in files.iter().zip(old).zip(new) {
        for error in new.diagnostics.into_iter().filter(Diagnostic::is_error) {
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
        let is_old = old.value.is_none();
        let Some(sides) = old.value.zip(new.value) else {
            unread.push(Unread { path: file.clone(), file: file.clone(), is_old });
            continue;
        };
        let [old, new] = <[_; 2]>::from(sides).map(|jobs| {
            Vec::from_iter(jobs.into_iter().map(|job| Found { file: file.clone(), job }))
        });
        diffs.extend(diff::compare(old, &new));
    }
    (diffs.len() + unread.len() > 0).then(|| diff::page(&diffs, &unread, true))
}
