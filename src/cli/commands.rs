//! The commands that take only a few lines.

use std::path::{Path, PathBuf};

use jobc::{Compiler, OutputFormat};

use crate::arguments::Arguments;
use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::options::{Options, Root, ValueFormat};
use crate::report::{Output, accept, show};
use crate::terminal::{counted, say};
use crate::{files, folders, output};

pub fn test(paths: &[PathBuf], update: bool, options: &Options) -> Result<(), Failure> {
    let has_tests = |file: &Path| {
        files::is_program(file) && files::has_extension(&file.with_extension(""), "test")
    };
    let mut found = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => found.extend(folders::below(path, &options.root, has_tests)?),
            false => found.push(files::named(path)),
        }
    }
    let tested = options.compiler_without_environment(paths)?.test(&found, update);
    let outcome =
        show(&tested.diagnostics, options.error_format, options.deny_warnings, Output::Free);
    if tested.passed + tested.failed == 0 {
        let advice = "write each as `test.\"its name\" = { actual = …, expected = … }` in a file NAME.test.jl";
        return outcome.and(Err(Failure::Io(format!("there is no test; {advice}"))));
    }
    let written =
        Vec::from_iter(tested.snapshots.iter().map(|(path, _)| format!("Wrote {path:?}")));
    drafts::write_all(
        tested.snapshots.into_iter().map(|(path, text)| (path, text, Existing::Replaced)),
    )?;
    written.iter().for_each(|line| say(line));
    say(&format!("{} passed, {} failed", counted(tested.passed as u64, "test"), tested.failed));
    outcome
}

pub fn eval(
    file: &Path,
    expression: Option<&str>,
    format: ValueFormat,
    options: &Options,
) -> Result<(), Failure> {
    let format = match format {
        ValueFormat::Json => OutputFormat::Json,
        ValueFormat::Yaml => OutputFormat::Yaml,
        ValueFormat::Toml => OutputFormat::Toml,
        ValueFormat::Text => OutputFormat::Text,
    };
    let text = accept(
        options.compiler(&[file])?.eval_as(files::named(file), expression, format),
        options,
    )?;
    if format == OutputFormat::Json {
        output::print_json(text)
    } else {
        output::print_program(&text)
    }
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

pub fn lsp(lenient: bool, editor: Option<u32>, root: &Root) -> Result<(), Failure> {
    let served = Compiler::with_loader(root.disk()?).lenient(lenient).serve_lsp_for(
        editor,
        std::io::stdin(),
        std::io::stdout(),
    );
    let is_closed = |error: &std::io::Error| error.kind() == std::io::ErrorKind::BrokenPipe;
    served
        .or_else(|error| if is_closed(&error) { Ok(()) } else { Err(error) })
        .map_err(|error| Failure::Io(format!("the language server stopped: {error}")))
}

pub fn graph(
    selection: &folders::Selection,
    format: crate::options::GraphFormat,
    options: &Options,
) -> Result<(), Failure> {
    let compiler = options.compiler(&selection.paths)?;
    let format = match format {
        crate::options::GraphFormat::Mermaid => jobc::GraphFormat::Mermaid,
        crate::options::GraphFormat::Dot => jobc::GraphFormat::Dot,
    };
    let graph =
        accept(compiler.graph(&selection.files(&compiler, &options.root)?, format), options)?;
    output::print(graph.trim_end())
}
