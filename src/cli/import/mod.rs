//! `jobc import`: one file to standard output, or a tree or a cluster's jobs into a folder.

mod cluster;
mod names;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use jobc::{Compiler, Diagnostic, Imported};

use crate::connection::Connection;
use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::files::CommandLoader;
use crate::options::Options;
use crate::report::{Output, accept, show};
use crate::terminal::say;
use crate::{files, folders, output};

#[derive(Args)]
#[command(mut_group("Connection", |flags| flags.conflicts_with("path")))]
pub struct ImportArguments {
    /// A job file, a folder of them, or - for standard input
    #[arg(value_name = "FILE|DIR", required_unless_present = "from_cluster")]
    path: Option<PathBuf>,
    /// Write each job to DIR, in the same folders, with the files that it reads; no file is overwritten
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Write the jobs that can be imported, even if others cannot
    #[arg(long, requires = "out_dir")]
    keep_going: bool,
    /// Make a project of the jobs that a cluster runs, in every namespace unless one is given
    #[arg(long, requires = "out_dir", conflicts_with_all = ["path", "vars", "var_files", "env", "deny_warnings"])]
    from_cluster: bool,
    /// Only the cluster's jobs with this ID, in which * stands for anything; can be repeated
    #[arg(long = "job", value_name = "PATTERN", conflicts_with = "path")]
    patterns: Vec<String>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    connection: Connection,
}

pub fn import(arguments: &ImportArguments) -> Result<(), Failure> {
    let ImportArguments { path, out_dir, keep_going, options, .. } = arguments;
    match (path, out_dir.as_deref()) {
        (Some(path), out_dir) => import_files(path, out_dir, *keep_going, options),
        (None, out_dir) => {
            cluster::import(arguments, out_dir.expect("`--from-cluster` requires it"))
        }
    }
}

fn import_files(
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
        shown?;
    }
    conclude(failures, jobs.len(), keep_going, || drafts::write_all(plan.files))
}

/// Writes the files if every job was imported, or with `keep_going` if any was.
fn conclude(
    failures: usize,
    jobs: usize,
    keep_going: bool,
    write: impl FnOnce() -> Result<(), Failure>,
) -> Result<(), Failure> {
    let rest = match keep_going {
        _ if failures == 0 => return write(),
        _ if failures == jobs => ", so no file was written",
        true => write().map(|()| "; the others were written")?,
        false => ", so no file was written; `--keep-going` writes the others",
    };
    Err(Failure::Io(format!("{failures} of {jobs} jobs cannot be imported{rest}")))
}

fn is_free(target: &Path, out_dir: &Path) -> Result<(), String> {
    if target.symlink_metadata().is_ok() {
        return Err(format!("{target:?} is taken, and nothing is overwritten"));
    }
    match target.ancestors().take_while(|it| *it != out_dir).find(|it| it.is_symlink()) {
        Some(link) => Err(format!("{link:?} is a link, which may lead out of {out_dir:?}")),
        None => Ok(()),
    }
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
        if let Some(twin) = self.origins.get(&files::identity(target)).filter(|it| *it != origin) {
            return Err(format!("{twin:?} would become {target:?} too"));
        }
        is_free(target, self.out_dir)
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
