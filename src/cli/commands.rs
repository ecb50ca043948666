//! What each command does.

use std::path::{Path, PathBuf};

use jobc::{Compiler, Job};

use crate::arguments::{Arguments, Options, Root};
use crate::files::{self, CommandLoader};
use crate::report::{Failure, Output, accept, show, show_totals};

pub fn compiler(files: &[PathBuf], options: &Options) -> Result<Compiler<CommandLoader>, Failure> {
    let environment = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let mut compiler = Compiler::with_loader(CommandLoader::for_files(files, &options.root)?)
        .lenient(options.lenient)
        .environment(environment);
    for var in &options.vars {
        // The text may be a secret that lost its name, so it is not repeated.
        let malformed =
            || Failure::Usage("`--var` takes NAME=VALUE, as in `--var tag=1.10`".to_owned());
        let (name, text) =
            var.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(malformed)?;
        compiler = compiler.var(name, text);
    }
    let compiler = options.var_files.iter().fold(compiler, Compiler::var_file);
    Ok(options.policies.iter().fold(compiler, Compiler::policy))
}

fn names(jobs: &[Job]) -> String {
    jobs.iter().map(|job| format!("{:?}", job.name)).collect::<Vec<_>>().join(", ")
}

/// Every job of a file, or the one that `--job` names.
pub fn chosen_jobs(
    compiler: &Compiler<CommandLoader>,
    file: &Path,
    name: Option<&str>,
    options: &Options,
) -> Result<Vec<Job>, Failure> {
    let mut jobs = accept(compiler.build(files::named(file)), options)?;
    if let Some(name) = name {
        if jobs.iter().all(|job| job.name != name) {
            return Err(Failure::Usage(format!(
                "there is no job {name:?}; the file has {}",
                names(&jobs)
            )));
        }
        jobs.retain(|job| job.name == name);
    }
    Ok(jobs)
}

pub fn build(
    file: &Path,
    name: Option<&str>,
    out_dir: Option<&Path>,
    options: &Options,
) -> Result<(), Failure> {
    let jobs = chosen_jobs(&compiler(&[files::named(file)], options)?, file, name, options)?;
    match (out_dir, &jobs[..]) {
        (Some(folder), _) => files::write_jobs(folder, &jobs),
        (None, [job]) => files::print_json(job.json.as_str()),
        (None, _) => {
            let advice = "choose one with `--job NAME`, or write them all with `--out-dir DIR`";
            Err(Failure::Usage(format!(
                "the file has {} jobs ({}); {advice}",
                jobs.len(),
                names(&jobs)
            )))
        }
    }
}

pub fn check(paths: &[PathBuf], matrix: bool, options: &Options) -> Result<(), Failure> {
    let finder = compiler(&[], options)?;
    let files = files::expand(paths, "job or .jl file", |file| finder.is_checkable(file))?;
    let diagnostics = compiler(&files, options)?.matrix(matrix).check(&files);
    let outcome = show(&diagnostics, options.error_format, options.deny_warnings, Output::Free);
    if paths.iter().any(|path| path.is_dir()) {
        show_totals(files.len(), &diagnostics);
    }
    outcome
}

pub fn eval(file: &Path, expression: Option<&str>, options: &Options) -> Result<(), Failure> {
    let file = [files::named(file)];
    files::print_json(
        accept(compiler(&file, options)?.eval(&file[0], expression), options)?.as_str(),
    )
}

pub fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut <Arguments as clap::CommandFactory>::command(),
        "jobc",
        &mut script,
    );
    files::write_out(&String::from_utf8_lossy(&script))
}

pub fn lsp(lenient: bool, root: &Root) -> Result<(), Failure> {
    let served = Compiler::with_loader(CommandLoader::for_files(&[], root)?)
        .lenient(lenient)
        .serve_lsp(std::io::stdin(), std::io::stdout());
    let is_closed = |error: &std::io::Error| error.kind() == std::io::ErrorKind::BrokenPipe;
    served
        .or_else(|error| if is_closed(&error) { Ok(()) } else { Err(error) })
        .map_err(|error| Failure::Io(format!("the language server stopped: {error}")))
}
