//! `jobc build`.

use std::collections::HashMap;
use std::path::Path;

use jobc::{Compiler, Job};

use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::files::{self, CommandLoader};
use crate::options::Options;
use crate::output;
use crate::report::accept;
use crate::terminal::plain_json;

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
    let jobs = chosen_jobs(&options.builder(&[file])?, file, name, options)?;
    match (out_dir, &jobs[..]) {
        (Some(folder), _) => write_jobs(folder, &jobs),
        (None, [job]) => output::print_json(job.json.as_str()),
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

/// Writes each job to `NAME.json`, directly in the folder.
fn write_jobs(folder: &Path, jobs: &[Job]) -> Result<(), Failure> {
    let (mut paths, mut names) = (Vec::new(), HashMap::new());
    for Job { name, .. } in jobs {
        let file = format!("{name}.json");
        let is_one_name =
            !name.contains(['\\', '\0']) && Path::new(&file).file_name() == Some(file.as_ref());
        let twin = names.insert(files::identity(file.as_ref()), name);
        let fault = match twin {
            _ if !is_one_name => "cannot name a file".to_owned(),
            Some(other) => format!("would share a file with {other:?} on a disk that ignores case"),
            None => {
                paths.push(folder.join(file));
                continue;
            }
        };
        let advice = "give it another key, and set its `id` and `name`";
        return Err(Failure::Io(format!("the job {name:?} {fault}; {advice}")));
    }
    let texts = jobs.iter().map(|job| format!("{}\n", plain_json(job.json.as_str())));
    drafts::write_all(
        paths.into_iter().zip(texts).map(|(path, text)| (path, text, Existing::Replaced)),
    )
}
