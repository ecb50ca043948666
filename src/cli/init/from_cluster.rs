//! `jobc init --from-cluster`.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use jobc::{Compiler, DeploymentSettings, NomadVersion};

use super::inventory::Inventory;
use super::settings::Document;
use crate::connection::Connection;
use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::terminal::say;
use crate::{folders, output};

pub fn write(
    folder: &Path,
    environment: Option<&str>,
    connection: &Connection,
) -> Result<(), Failure> {
    let path = folder.join("jobc.toml");
    let old = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        read => Some(read.map_err(|error| Failure::Io(format!("cannot read {path:?}: {error}")))?),
    };
    let unfit = |why: String| Failure::Io(format!("{path:?} is left as it is: {why}"));
    let mut document =
        Document::parse(old.as_deref().unwrap_or(super::SETTINGS), environment).map_err(unfit)?;
    if let Some(name) = environment.filter(|_| !document.has_environment()) {
        // An environment of this name would take the place of the whole inherited one.
        let all = Compiler::new().environment_names(&path);
        if all.iter().any(|it| it == name) {
            return Err(unfit(format!(
                "{name:?} is an environment of a jobc.toml above it; run this in that folder"
            )));
        }
        say(&format!("note: the environment {name:?} is new"));
    }
    let mut guard = DeploymentSettings::default();
    guard.address = document.address().map(str::to_owned);
    connection.guard(&[guard])?;
    let (client, settings) = (connection.client()?, connection.settings());
    say(&format!("Reading the cluster at {}", client.address()));
    let region = settings.region.as_deref();
    let inventory = Inventory { client: &client, region, release: client.version(region) };
    let lists =
        inventory.lists(&own_jobs(folder)?).map_err(|error| Failure::Cluster(error.to_string()))?;
    let mut written = Vec::new();
    if let Some(release) =
        release(inventory.release, document.release().filter(|_| environment.is_some()))
    {
        document.set_release(release);
        written.push("nomad");
    }
    for (name, list) in lists {
        match list {
            Ok(mut names) => {
                // The user may have added those that Nomad does not know of.
                names.extend(document.list(name).into_iter().filter(|_| name == "services"));
                document.set_list(name, &names).map_err(unfit)?;
                written.push(name);
            }
            Err(why) => say(&format!("note: `{name}` is not written, since {why}")),
        }
    }
    if written.is_empty() {
        return Err(Failure::Cluster(
            "nothing could be read; NOMAD_TOKEN must hold a token that may read nodes".to_owned(),
        ));
    }
    let existing = old.map_or(Existing::Kept, |old| Existing::Edited(old.into_bytes()));
    drafts::write_all([(path.clone(), document.text(), existing)])?;
    output::print(format!("Wrote {} to {path:?}", written.join(", ")))
}

/// The release to write. All environments share one, so one of them may only lower the `shared` one.
fn release(found: Option<NomadVersion>, shared: Option<NomadVersion>) -> Option<NomadVersion> {
    match (found, shared) {
        (None, _) => say("note: `nomad` is not written, since the agent does not tell its release"),
        (Some(found), Some(shared)) if shared < found => {
            say(&format!(
                "note: `nomad` is for all environments, and stays {shared}; this cluster runs {found}"
            ));
        }
        _ => return found,
    }
    None
}

fn own_jobs(folder: &Path) -> Result<HashSet<String>, Failure> {
    let (compiler, folder) = (Compiler::new(), Path::new(".").join(folder));
    if !folder.is_dir() {
        return Ok(HashSet::new());
    }
    let files = folders::listed(&compiler, &folder, |file| compiler.is_checkable(file))?;
    Ok(compiler.job_names(&files).into_iter().flatten().flatten().collect())
}
