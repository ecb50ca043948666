//! `jobc build`.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use jobc::{Compiler, Job};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::files::{self, CommandLoader};
use crate::folders::Selection;
use crate::options::Options;
use crate::output;
use crate::report::accept;
use crate::terminal::{plain_json, say};

/// Lists, in the output folder, what builds of a project wrote there.
const BUILT_LIST: &str = ".jobc-built";

#[derive(Default, Deserialize, Serialize)]
struct BuiltList {
    version: u32,
    files: BTreeMap<String, BuiltFile>,
}

#[derive(Deserialize, Serialize)]
struct BuiltFile {
    /// The arguments of the build. Another build may share the folder.
    from: String,
    sha256: String,
}

/// What Nomad knows a job by: its region, its namespace and its ID.
type Identity = [String; 3];

fn identity(job: &Job) -> Identity {
    #[derive(Default, Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Names {
        region: Option<String>,
        namespace: Option<String>,
        #[serde(rename = "ID")]
        id: Option<String>,
    }
    let mut document: HashMap<&str, Names> =
        serde_json::from_str(job.json.as_str()).unwrap_or_default();
    let Names { region, namespace, id } = document.remove("Job").unwrap_or_default();
    let or = |name: Option<String>, usual: &str| {
        name.filter(|it| !it.is_empty()).unwrap_or_else(|| usual.to_owned())
    };
    [or(region, "global"), or(namespace, "default"), or(id, "")]
}

/// The files to build. A folder of a project with environments needs one.
pub fn chosen_files(
    compiler: &Compiler<CommandLoader>,
    selection: &Selection,
    options: &Options,
) -> Result<Vec<PathBuf>, Failure> {
    if let Some(file) = selection.lone_file() {
        return Ok(vec![file]);
    }
    let files = selection.files(compiler, &options.root)?;
    options.insist_on_environment(compiler, &files).map(|()| files)
}

/// Leaves the jobs that `--job` chooses, of which there must be one.
pub fn keep_chosen<T>(
    jobs: &mut Vec<T>,
    selection: &Selection,
    job: impl Fn(&T) -> &Job,
) -> Result<(), Failure> {
    selection.refuse_unmatched(jobs.iter().map(|it| &job(it).name))?;
    jobs.retain(|it| selection.takes(&job(it).name));
    if jobs.is_empty() {
        Err(Failure::Usage("there is no job in these files".to_owned()))
    } else {
        Ok(())
    }
}

/// Two files may not hold one job. Each is given with its file and its name.
pub fn refuse_twins<'j>(
    jobs: impl Iterator<Item = (&'j PathBuf, &'j String, Identity)>,
) -> Result<(), Failure> {
    let mut holders = HashMap::new();
    for (file, name, identity) in jobs {
        if let Some(other) = holders.insert(identity, file).filter(|other| *other != file) {
            let advice = "choose one, with `exclude` or with an environment's `jobs` in jobc.toml";
            return Err(Failure::Io(format!(
                "{other:?} and {file:?} both hold the job {name:?}; {advice}"
            )));
        }
    }
    Ok(())
}

pub fn build(
    selection: &Selection,
    out_dir: Option<&Path>,
    options: &Options,
) -> Result<(), Failure> {
    let compiler = options.builder(&selection.paths)?;
    let mut jobs = match selection.lone_file() {
        Some(file) => accept(compiler.build(&file), options)?
            .into_iter()
            .map(|job| (file.clone(), job))
            .collect(),
        None => accept(compiler.build_all(chosen_files(&compiler, selection, options)?), options)?,
    };
    keep_chosen(&mut jobs, selection, |it| &it.1)?;
    if selection.lone_file().is_none() {
        refuse_twins(jobs.iter().map(|(file, job)| (file, &job.name, identity(job))))?;
    }
    let jobs = Vec::from_iter(jobs.into_iter().map(|(_, job)| job));
    match (out_dir, &jobs[..], selection.lone_file()) {
        (Some(folder), _, Some(_)) => write(folder, named(&jobs)?),
        (Some(folder), _, None) => write_project(folder, named(&jobs)?, selection, options),
        (None, [job], _) => output::print_json(job.json.as_str()),
        (None, _, lone) => {
            let names = Vec::from_iter(jobs.iter().map(|job| format!("{:?}", job.name))).join(", ");
            let (count, advice) = (
                jobs.len(),
                "choose one with `--job NAME`, or write them all with `--out-dir DIR`",
            );
            Err(Failure::Usage(match lone {
                Some(_) => format!("the file has {count} jobs ({names}); {advice}"),
                None => format!("there are {count} jobs; {advice}"),
            }))
        }
    }
}

/// Each job's text as `NAME.json`. Jobs of several files that share a name get `NAME@REGION@NAMESPACE.json`.
fn named(jobs: &[Job]) -> Result<Vec<(String, String)>, Failure> {
    let (mut counts, mut taken, mut files) = (HashMap::new(), HashMap::new(), Vec::new());
    jobs.iter().for_each(|job| *counts.entry(&job.name).or_insert(0) += 1);
    for job @ Job { name, .. } in jobs {
        let place = (counts[name] > 1)
            .then(|| identity(job))
            .map(|[region, namespace, _]| format!("@{region}@{namespace}"));
        let file = format!("{name}{}.json", place.unwrap_or_default());
        let is_one_name =
            !file.contains(['\\', '\0']) && Path::new(&file).file_name() == Some(file.as_ref());
        let fault = match taken.insert(files::identity(file.as_ref()), name) {
            _ if !is_one_name => "cannot name a file".to_owned(),
            Some(other) if other == name => "has the key of a job in another file".to_owned(),
            Some(other) => format!("would share a file with {other:?} on a disk that ignores case"),
            None => {
                files.push((file, format!("{}\n", plain_json(job.json.as_str()))));
                continue;
            }
        };
        let advice = "give it another key, and set its `id` and `name`";
        return Err(Failure::Io(format!("the job {name:?} {fault}; {advice}")));
    }
    Ok(files)
}

fn write(folder: &Path, files: Vec<(String, String)>) -> Result<(), Failure> {
    drafts::write_all(
        files.into_iter().map(|(name, text)| (folder.join(name), text, Existing::Replaced)),
    )
}

fn sha256(content: &[u8]) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Also removes each file that the same build wrote before, has no job for now, and nobody has changed.
fn write_project(
    folder: &Path,
    mut files: Vec<(String, String)>,
    selection: &Selection,
    options: &Options,
) -> Result<(), Failure> {
    let list =
        fs::read(folder.join(BUILT_LIST)).ok().and_then(|it| serde_json::from_slice(&it).ok());
    let mut list: BuiltList = list.filter(|it: &BuiltList| it.version == 1).unwrap_or_default();
    let spelled =
        selection.paths.iter().map(|it| PathBuf::from_iter(it.components()).display().to_string());
    let from = Vec::from_iter(
        spelled.map(|it| it.trim_start_matches("./").to_owned()).chain(options.environment()),
    );
    let from = from.join(" ");

    let is_all = selection.patterns.is_empty();
    let mut stale =
        BTreeMap::from_iter(list.files.extract_if(.., |_, it| is_all && it.from == from));
    for (name, text) in &files {
        stale.remove(name);
        list.files.insert(
            name.clone(),
            BuiltFile { from: from.clone(), sha256: sha256(text.as_bytes()) },
        );
    }
    let list = serde_json::to_string_pretty(&BuiltList { version: 1, ..list }).unwrap_or_default();
    files.push((BUILT_LIST.to_owned(), list + "\n"));
    write(folder, files)?;

    for (name, built) in
        stale.iter().filter(|(name, _)| Path::new(name).file_name() == Some(name.as_ref()))
    {
        let path = folder.join(name);
        match fs::read(&path) {
            Ok(content) if sha256(&content) == built.sha256 => {
                fs::remove_file(&path)
                    .map_err(|error| Failure::Io(format!("cannot remove {path:?}: {error}")))?;
                say(&format!("Removed {path:?}, whose job is gone"));
            }
            Ok(_) => say(&format!(
                "note: the job of {path:?} is gone, but the file was changed, so it stays"
            )),
            Err(_) => {}
        }
    }
    Ok(())
}
