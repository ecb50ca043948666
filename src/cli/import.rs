//! `jobc import`: one file to standard output, or a tree into a folder.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use jobc::{Compiler, Diagnostic, Imported};

use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::files::CommandLoader;
use crate::options::Options;
use crate::report::{Output, accept, show};
use crate::terminal::say;
use crate::{files, folders, output};

pub fn import(
    path: &Path,
    out_dir: Option<&Path>,
    keep_going: bool,
    options: &Options,
) -> Result<(), Failure> {
    let compiler = options.compiler_without_environment(&[path])?;
    let Some(out_dir) = out_dir else {
        if path.is_dir() {
            return Err(Failure::Usage(
                "to import a folder, say where to with `--out-dir DIR`".to_owned(),
            ));
        }
        let imported = compiler.import(files::named(path), None);
        let warnings = imported.diagnostics.clone();
        let program = accept(imported, options)?;
        note_leniency(&compiler, &files::named(path), &warnings);
        return output::print_program(&format!("{}\n", program.trim_end()));
    };
    let is_nomad_job = |file: &Path| !files::is_program(file) && compiler.is_checkable(file);
    let root = if path.is_dir() {
        path.strip_prefix(".").unwrap_or(path)
    } else {
        path.parent().unwrap_or(Path::new(""))
    };
    let jobs = folders::expand(&[path.to_owned()], &options.root, "Nomad job", is_nomad_job)?;
    let mut plan = Plan { root, out_dir, origins: HashMap::new(), files: Vec::new() };
    let (mut diagnostics, mut failures) = (Vec::new(), 0);
    for job in &jobs {
        let target = out_dir.join(program_name(job.strip_prefix(root).unwrap_or(job)));
        let outcome = plan.has_room(job, &target).and_then(|()| {
            let imported = compiler.import_with_files(job, root, out_dir);
            let is_denied = options.deny_warnings && !imported.diagnostics.is_empty();
            let value = imported.value.filter(|_| !is_denied);
            if value.is_some() {
                note_leniency(&compiler, job, &imported.diagnostics);
            }
            diagnostics.extend(imported.diagnostics);
            plan.add(job, &target, value.ok_or("it has errors")?)
        });
        match outcome {
            Ok(added) => added
                .iter()
                .try_for_each(|(from, to)| output::print(format!("{from:?} -> {to:?}")))?,
            Err(reason) => {
                failures += 1;
                output::print(format!("{job:?}: not imported: {reason}"))?;
            }
        }
    }
    let shown = show(&diagnostics, options.error_format, options.deny_warnings, Output::Taken);
    if failures == 0 {
        return shown.and_then(|()| drafts::write_all(plan.files));
    }
    let rest = match keep_going {
        _ if failures == jobs.len() => ", so no file was written",
        true => drafts::write_all(plan.files).map(|()| "; the others were written")?,
        false => ", so no file was written; `--keep-going` writes the others",
    };
    Err(Failure::Io(format!("{failures} of {} jobs cannot be imported{rest}", jobs.len())))
}

/// `import` is lenient and `build` is not, so some of these warnings may be errors to `build`.
fn note_leniency(compiler: &Compiler<CommandLoader>, job: &Path, warnings: &[Diagnostic]) {
    let was_warning = |error: &Diagnostic| {
        error.is_error()
            && !error.code.ends_with("-input")
            && warnings.iter().any(|it| it.location == error.location && it.rule == error.rule)
    };
    if !warnings.is_empty() && compiler.build(job).diagnostics.iter().any(was_warning) {
        say(&format!(
            "note: {job:?} builds only with `--lenient`, and so does its import; see its warnings"
        ));
    }
}

/// The files to write. A job is added with all the files that it reads, or not at all.
struct Plan<'p> {
    root: &'p Path,
    out_dir: &'p Path,
    /// What each new file is made from, by its [`files::identity`].
    origins: HashMap<PathBuf, PathBuf>,
    files: Vec<(PathBuf, Vec<u8>, Existing)>,
}

impl Plan<'_> {
    fn has_room(&self, origin: &Path, target: &Path) -> Result<(), String> {
        let out_dir = self.out_dir;
        if let Some(twin) = self.origins.get(&files::identity(target)).filter(|it| *it != origin) {
            return Err(format!("{twin:?} would become {target:?} too"));
        }
        if target.symlink_metadata().is_ok() {
            return Err(format!("{target:?} is taken, and nothing is overwritten"));
        }
        match target.ancestors().take_while(|it| *it != out_dir).find(|it| it.is_symlink()) {
            Some(link) => Err(format!("{link:?} is a link, which may lead out of {out_dir:?}")),
            None => Ok(()),
        }
    }

    /// Gives each file that is new to the plan, after the one that it is made from.
    fn add(
        &mut self,
        job: &Path,
        target: &Path,
        imported: Imported,
    ) -> Result<Vec<(PathBuf, PathBuf)>, String> {
        let mut new =
            vec![(job.to_owned(), target.to_owned(), imported.text.into_bytes(), Existing::Kept)];
        for file in &imported.files {
            let (original, copy) = (self.root.join(file), self.out_dir.join(file));
            if self.origins.get(&files::identity(&copy)) == Some(&original) {
                continue;
            }
            if files::identity(&copy) == files::identity(target) {
                return Err(format!("{original:?} would become {target:?} too"));
            }
            let unreadable = |error| format!("cannot read {original:?}: {error}");
            let bytes = fs::read(&original).map_err(unreadable)?;
            let permissions = fs::metadata(&original).map_err(unreadable)?.permissions();
            // An earlier run may have copied it for another job.
            let is_plain_file = copy.symlink_metadata().is_ok_and(|it| it.is_file());
            if !is_plain_file || fs::read(&copy).ok().as_ref() != Some(&bytes) {
                self.has_room(&original, &copy)?;
                new.push((original, copy, bytes, Existing::KeptElseWith(permissions)));
            }
        }
        let added = new.iter().map(|(from, to, ..)| (from.clone(), to.clone())).collect();
        for (origin, target, bytes, existing) in new {
            self.origins.insert(files::identity(&target), origin);
            self.files.push((target, bytes, existing));
        }
        Ok(added)
    }
}

/// `shop.nomad.hcl` becomes `shop.jl`.
fn program_name(job: &Path) -> PathBuf {
    let stem = job.with_extension("");
    let is_nomad = files::has_extension(&stem, "nomad");
    if is_nomad { stem.with_extension("jl") } else { stem.with_added_extension("jl") }
}
