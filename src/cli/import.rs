//! `jobc import`: one file to standard output, or a tree into a folder.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::arguments::Options;
use crate::commands::compiler;
use crate::files;
use crate::report::{Failure, accept};

pub fn import(path: &Path, out_dir: Option<&Path>, options: &Options) -> Result<(), Failure> {
    let given = [files::named(path)];
    let compiler = compiler(&given, options)?;
    let Some(out_dir) = out_dir else {
        if path.is_dir() {
            return Err(Failure::Usage(
                "to import a folder, say where to with `--out-dir DIR`".to_owned(),
            ));
        }
        return files::print(accept(compiler.import(&given[0], None), options)?.trim_end());
    };

    let is_nomad_job = |file: &Path| !files::is_program(file) && compiler.is_checkable(file);
    let root = if path.is_dir() {
        path.strip_prefix(".").unwrap_or(path)
    } else {
        path.parent().unwrap_or(Path::new(""))
    };
    let mut planned: Vec<(PathBuf, String)> = Vec::new();
    let mut failures = 0;
    for job in files::expand(&[path.to_owned()], "Nomad job", is_nomad_job)? {
        let target = out_dir.join(program_name(job.strip_prefix(root).unwrap_or(&job)));
        let is_taken =
            target.symlink_metadata().is_ok() || planned.iter().any(|(other, _)| *other == target);

        let outcome = match is_taken {
            true => Err(format!("{target:?} is taken, and nothing is overwritten")),
            false => accept(compiler.import(&job, target.parent()), options)
                .map_err(|_| "it has errors".to_owned()),
        };
        let _ = match &outcome {
            Ok(_) => writeln!(io::stdout(), "{job:?} -> {target:?}"),
            Err(reason) => writeln!(io::stdout(), "{job:?}: not imported: {reason}"),
        };
        failures += usize::from(outcome.is_err());
        planned.extend(outcome.map(|text| (target, text)));
    }
    if failures > 0 {
        let total = failures + planned.len();
        return Err(Failure::Io(format!(
            "{failures} of {total} jobs cannot be imported, so no file was written"
        )));
    }
    planned.iter().try_for_each(|(target, text)| {
        create(target, text)
            .map_err(|error| Failure::Io(format!("cannot write {target:?}: {error}")))
    })
}

/// `shop.nomad.hcl` becomes `shop.jl`.
fn program_name(job: &Path) -> PathBuf {
    let stem = job.with_extension("");
    let is_nomad =
        stem.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("nomad"));
    if is_nomad { stem.with_extension("jl") } else { stem.with_added_extension("jl") }
}

fn create(target: &Path, text: &str) -> io::Result<()> {
    let folder = target.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut draft =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    Ok(draft.into_temp_path().persist_noclobber(target)?)
}
