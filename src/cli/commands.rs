//! The commands that take only a few lines.

use std::path::{Path, PathBuf};

use jobc::Compiler;

use crate::arguments::Arguments;
use crate::failure::Failure;
use crate::options::{Options, Root};
use crate::report::{Output, accept, show, show_totals};
use crate::{files, folders, output};

pub fn check(paths: &[PathBuf], matrix: bool, options: &Options) -> Result<(), Failure> {
    let compiler = options.compiler(paths)?.matrix(matrix);
    let is_checkable = |file: &Path| compiler.is_checkable(file);
    let files = folders::expand(paths, &options.root, "job or .jl file", is_checkable)?;
    let diagnostics = compiler.check(&files);
    let outcome = show(&diagnostics, options.error_format, options.deny_warnings, Output::Free);
    if paths.iter().any(|path| path.is_dir()) {
        show_totals(files.len(), &diagnostics);
    }
    outcome
}

pub fn eval(file: &Path, expression: Option<&str>, options: &Options) -> Result<(), Failure> {
    let compiled = options.compiler(&[file])?.eval(files::named(file), expression);
    output::print_json(accept(compiled, options)?.as_str())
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
    output::write_out(&String::from_utf8_lossy(&script))
}

pub fn lsp(lenient: bool, root: &Root) -> Result<(), Failure> {
    let served = Compiler::with_loader(root.disk()?)
        .lenient(lenient)
        .serve_lsp(std::io::stdin(), std::io::stdout());
    let is_closed = |error: &std::io::Error| error.kind() == std::io::ErrorKind::BrokenPipe;
    served
        .or_else(|error| if is_closed(&error) { Ok(()) } else { Err(error) })
        .map_err(|error| Failure::Io(format!("the language server stopped: {error}")))
}
