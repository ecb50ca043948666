//! Finding the pairs of files, and building their `.jl` side.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A Nomad HCL file, and the job in a `.jl` file beside it that should mean the same.
pub struct Pair {
    pub hcl: PathBuf,
    source: String,
    job: Option<String>,
}

impl Pair {
    /// The pairs in this very folder.
    pub fn in_folder(folder: &Path) -> Vec<Pair> {
        entries(folder).into_iter().filter_map(Pair::of).collect()
    }

    /// The pairs in this folder and in all below it. A project's HCL files are jobs of their own.
    pub fn under(folder: &Path) -> Vec<Pair> {
        let mut pairs = Pair::in_folder(folder);
        for inner in
            entries(folder).iter().filter(|it| it.is_dir() && !it.join("jobc.toml").exists())
        {
            pairs.extend(Pair::under(inner));
        }
        pairs
    }

    fn of(hcl: PathBuf) -> Option<Pair> {
        let stem = hcl.file_name()?.to_str()?.strip_suffix(".nomad.hcl")?;
        let (name, job) = match stem.split_once('.') {
            Some((name, job)) => (name, Some(job.to_owned())),
            None => (stem, None),
        };
        let source = format!("{name}.jl");
        Some(Pair { hcl, source, job })
    }

    /// What `jobc build` prints for the job.
    pub fn build(&self) -> Result<Value, String> {
        // The pairs set every field at once, which makes some jobs that could not run.
        let mut arguments = vec!["build", "--lenient", &self.source];
        if let Some(job) = &self.job {
            arguments.extend(["--job", job]);
        }
        jobc(self.hcl.parent().expect("a file is in a folder"), &arguments)
    }
}

/// Runs jobc in a folder, and reads what it prints as JSON.
pub fn jobc(folder: &Path, arguments: &[&str]) -> Result<Value, String> {
    let printed = output_of(crate::binary::jobc().current_dir(folder).args(arguments))?;
    serde_json::from_str(&printed).map_err(|error| format!("jobc printed no JSON: {error}"))
}

/// What a command prints, or its complaint if it fails.
pub fn output_of(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("cannot run {program}: {error}"))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{program} failed ({}):\n{complaint}", output.status));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = listing.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}
