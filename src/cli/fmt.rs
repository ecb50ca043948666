//! `jobc fmt`.

use std::path::{Path, PathBuf};

use clap::Args;
use jobc::{Compiler, Loader, MemoryLoader, printable};

use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::options::{ErrorFormat, Root};
use crate::report::{Output, show};
use crate::terminal::say;
use crate::{files, folders, output};

#[derive(Args)]
pub struct FmtArguments {
    /// .jl files, folders of them, or - to format standard input to standard output
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// Change nothing; name the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
    /// How errors are printed
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    error_format: ErrorFormat,
    #[command(flatten)]
    root: Root,
}

pub fn run(arguments: &FmtArguments) -> Result<(), Failure> {
    let files = chosen_files(arguments)?;
    let is_filter = !arguments.check && arguments.paths == [Path::new("-")];
    // A pipe cannot be rewritten, so standard input is the only stream that is read.
    let loader = match arguments.paths == [Path::new("-")] {
        true => arguments.root.loader(&arguments.paths)?,
        false => arguments.root.disk()?,
    };
    let (mut changes, mut diagnostics) = (Vec::new(), Vec::new());
    for file in &files {
        // Read once, so that what is compared is what was formatted.
        let content = loader.read(file).ok();
        let compiled = match &content {
            Some(content) => {
                Compiler::with_loader(MemoryLoader::new().with(file, &content[..])).format(file)
            }
            None => Compiler::with_loader(&loader).format(file),
        };
        diagnostics.extend(compiled.diagnostics);
        let read = content.unwrap_or_default();
        let wanted = compiled.value.filter(|text| is_filter || text.as_bytes() != read);
        changes.extend(wanted.map(|text| (file.clone(), text, Existing::Edited(read))));
    }

    let shown = show(&diagnostics, arguments.error_format, false, Output::Taken);
    if arguments.check {
        let names: String =
            changes.iter().map(|(file, ..)| printable(&file.to_string_lossy()) + "\n").collect();
        // A report for programs must be all that standard output holds.
        let is_taken = shown.is_err()
            && matches!(arguments.error_format, ErrorFormat::Json | ErrorFormat::Sarif);
        if is_taken {
            names.lines().for_each(say);
        } else {
            output::write_out(&names)?;
        }
        return if changes.is_empty() { shown } else { Err(Failure::Shown) };
    }
    shown?;
    if is_filter {
        changes.iter().try_for_each(|(_, text, _)| output::print_program(text))
    } else {
        drafts::write_all(changes)
    }
}

fn chosen_files(FmtArguments { paths, root, .. }: &FmtArguments) -> Result<Vec<PathBuf>, Failure> {
    for path in paths {
        if path == Path::new("-") {
            if paths.len() > 1 {
                return Err(Failure::Usage("`-` cannot be given with other files".to_owned()));
            }
        } else if path.exists() && !path.is_dir() && !files::is_program(path) {
            return Err(Failure::Usage(format!("{path:?} is not a .jl file")));
        }
    }
    let mut files = folders::expand(paths, root, ".jl file", files::is_program)?;
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(jobc::DiskLoader.canonical(file)));
    Ok(files)
}
