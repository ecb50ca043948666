//! `jobc explain` and `jobc doc`.

use std::path::{Path, PathBuf};

use clap::Args;
use jobc::Compiler;

use crate::failure::Failure;
use crate::options::{ErrorFormat, Options, Root};
use crate::report::{Output, show};
use crate::{files, output, streams};

#[derive(Args)]
pub struct ExplainArguments {
    /// A job in .jl, Nomad HCL or Nomad JSON, or - for standard input
    file: PathBuf,
    /// The field, such as job.shop.group.web.count, var.tag or 'job.shop.datacenters[0]'
    path: String,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
pub struct DocArguments {
    /// What to show, such as stanza.check; or a library, such as lib.jl or @platform/lib.jl
    #[arg(value_name = "FILE|PATH")]
    subject: Option<String>,
    /// What to show of that library
    path: Option<String>,
    /// Print a Markdown page, with every nested block
    #[arg(long)]
    markdown: bool,
    #[command(flatten)]
    root: Root,
}

pub fn explain(ExplainArguments { file, path, options }: &ExplainArguments) -> Result<(), Failure> {
    let explained = options.compiler(&[file])?.explain(files::named(file), path);
    let format = options.error_format;
    let outcome = show(&explained.diagnostics, format, options.deny_warnings, Output::Taken);
    // After a failure, a report for programs has standard output to itself.
    let is_free = outcome.is_ok() || matches!(format, ErrorFormat::Human | ErrorFormat::Short);
    if let Some(explanation) = explained.value.filter(|_| is_free) {
        output::print(explanation.to_string())?;
    }
    outcome
}

pub fn doc(DocArguments { subject, path, markdown, root }: &DocArguments) -> Result<(), Failure> {
    let subject = subject.as_deref().unwrap_or_default();
    let is_library = path.is_some()
        || streams::name(Path::new(subject)).is_some()
        || subject.starts_with('@')
        || files::is_program(Path::new(subject));
    let library = is_library.then(|| files::named(Path::new(subject)));
    let topic = if is_library { path.as_deref().unwrap_or_default() } else { subject };
    let compiler = Compiler::with_loader(root.loader(is_library.then_some(subject).as_slice())?);
    let found = compiler.doc(library.as_deref(), topic);
    show(&found.diagnostics, ErrorFormat::Human, false, Output::Taken)?;
    let page = found.value.ok_or(Failure::Shown)?;
    output::print(if *markdown { page.to_markdown() } else { page.to_string() })
}
