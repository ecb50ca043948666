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
    drafts::write_all(planned.clone().map(|(path, text)| (path, text, Existing::Kept)))?;
    let [(job, _), (settings, _)] = &planned;
    output::print(format!("Wrote {job:?} and {settings:?}. Next: jobc build {job:?}"))
}
