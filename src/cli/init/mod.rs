//! `jobc init`.

mod from_cluster;
mod inventory;
mod settings;

use std::path::{Path, PathBuf};

use crate::connection::Connection;
use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::{options, output};

#[derive(clap::Args)]
pub struct InitArguments {
    /// Where to write them; no file is overwritten
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Only write a cluster's release and what it has to jobc.toml, whose other settings stay
    #[arg(long)]
    from_cluster: bool,
    /// With --from-cluster, write the lists of this environment [default: JOBC_ENV]
    #[arg(long, value_name = "NAME", requires = "from_cluster")]
    env: Option<String>,
    #[command(flatten)]
    connection: Connection,
}

const SETTINGS: &str = include_str!("jobc.toml");

/// GitHub has no colours for jobc, and those of HCL suit it best.
const ATTRIBUTES: &str = "# These are jobc's files, not Julia's.\n*.jl linguist-language=HCL\n";

const FILES: [(&str, &str); 2] =
    [("deploy.jl", include_str!("deploy.jl")), ("jobc.toml", SETTINGS)];

pub fn init(arguments: &InitArguments) -> Result<(), Failure> {
    let folder = arguments.folder.strip_prefix(".").unwrap_or(&arguments.folder);
    if !arguments.from_cluster {
        return write_starters(folder);
    }
    let environment = arguments.env.clone().or_else(options::usual_environment);
    from_cluster::write(folder, environment.as_deref(), &arguments.connection)
}

fn write_starters(folder: &Path) -> Result<(), Failure> {
    let planned = FILES.map(|(name, text)| (folder.join(name), text.to_owned()));
    if let Some((taken, _)) = planned.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let advice = "nothing was written; name another folder, as in `jobc init DIR`";
        return Err(Failure::Io(format!("{taken:?} is there already, so {advice}")));
    }
    let files = planned.clone().map(|(path, text)| (path, text.into_bytes(), Existing::Kept));
    let attributes = attributes(folder.join(".gitattributes"));
    let note = attributes.as_ref().map_or_else(String::new, |(path, ..)| {
        format!("Told GitHub in {path:?} that `.jl` is not Julia.\n")
    });
    drafts::write_all(files.into_iter().chain(attributes))?;
    let [(job, _), (settings, _)] = &planned;
    output::print(format!("{note}Wrote {job:?} and {settings:?}. Next: jobc build {job:?}"))
}

/// A `.gitattributes` that is there gets the lines at its end, unless it has a say on `.jl` already.
fn attributes(path: PathBuf) -> Option<(PathBuf, Vec<u8>, Existing)> {
    let Ok(metadata) = path.symlink_metadata() else {
        return Some((path, ATTRIBUTES.into(), Existing::Kept));
    };
    // Git does not follow a link here.
    let old = std::fs::read_to_string(Some(&path).filter(|_| metadata.is_file())?).ok()?;
    if old.lines().any(|line| line.contains(".jl") && line.contains("linguist-")) {
        return None;
    }
    let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
    let added = format!("{gap}{ATTRIBUTES}");
    let added = if old.contains("\r\n") { added.replace('\n', "\r\n") } else { added };
    Some((path, format!("{old}{added}").into(), Existing::Edited(old.into())))
}
