//! `jobc import`: one file to standard output, or a tree into a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::options::Options;
use crate::report::{Output, accept, show};
use crate::{files, folders, output};

pub fn import(path: &Path, out_dir: Option<&Path>, options: &Options) -> Result<(), Failure> {
    let compiler = options.compiler(&[path])?;
    let Some(out_dir) = out_dir else {
        if path.is_dir() {
            return Err(Failure::Usage(
                "to import a folder, say where to with `--out-dir DIR`".to_owned(),
            ));
        }
        let program = accept(compiler.import(files::named(path), None), options)?;
        return output::print_program(&format!("{}\n", program.trim_end()));
    };

    let is_nomad_job = |file: &Path| !files::is_program(file) && compiler.is_checkable(file);
    let root = if path.is_dir() {
        path.strip_prefix(".").unwrap_or(path)
    } else {
        path.parent().unwrap_or(Path::new(""))
    };
    let (mut planned, mut diagnostics) = (Vec::new(), Vec::new());
    let (mut origins, mut failures) = (HashMap::new(), 0);
    for job in folders::expand(&[path.to_owned()], &options.root, "Nomad job", is_nomad_job)? {
        let target = out_dir.join(program_name(job.strip_prefix(root).unwrap_or(&job)));
        let twin = origins.insert(files::identity(&target), job.clone());
        let is_taken = target.symlink_metadata().is_ok();
        let link = target.ancestors().take_while(|it| *it != out_dir).find(|it| it.is_symlink());

        let outcome = match link {
            _ if let Some(twin) = twin => Err(format!("{twin:?} would become {target:?} too")),
            _ if is_taken => Err(format!("{target:?} is taken, and nothing is overwritten")),
            Some(link) => Err(format!("{link:?} is a link, which may lead out of {out_dir:?}")),
            None => {
                let imported = compiler.import(&job, target.parent());
                let is_denied = options.deny_warnings && !imported.diagnostics.is_empty();
                diagnostics.extend(imported.diagnostics);
                imported.value.filter(|_| !is_denied).ok_or_else(|| "it has errors".to_owned())
            }
        };
        output::print(match &outcome {
            Ok(_) => format!("{job:?} -> {target:?}"),
            Err(reason) => format!("{job:?}: not imported: {reason}"),
        })?;
        failures += usize::from(outcome.is_err());
        planned.extend(outcome.map(|text| (target, text, Existing::Kept)));
    }
    let shown = show(&diagnostics, options.error_format, options.deny_warnings, Output::Taken);
    if failures > 0 {
        let total = failures + planned.len();
        return Err(Failure::Io(format!(
            "{failures} of {total} jobs cannot be imported, so no file was written"
        )));
    }
    shown.and_then(|()| drafts::write_all(planned))
}

/// `shop.nomad.hcl` becomes `shop.jl`.
fn program_name(job: &Path) -> PathBuf {
    let stem = job.with_extension("");
    let is_nomad = files::has_extension(&stem, "nomad");
    if is_nomad { stem.with_extension("jl") } else { stem.with_added_extension("jl") }
}
