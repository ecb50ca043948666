//! What `plan`, `run` and `stop` share: their jobs, and the way to a cluster.

mod client;
pub mod counts;
pub mod dropped;
mod exchange;
pub mod placement;
mod settings;
mod target;
mod tls;
mod transport;
mod trouble;

use std::path::PathBuf;

use clap::Args;
use jobc::Compiler;

pub use self::client::{Cluster, Patience, Wait};
pub use self::settings::Connection;
pub use self::target::Target;
pub use self::trouble::Trouble;

use crate::build::chosen_jobs;
use crate::failure::Failure;
use crate::files::CommandLoader;
use crate::options::{Options, ResultFormat};
use crate::terminal::say;

/// Says where a job is about to go.
pub fn announce(cluster: &Cluster, target: &Target) {
    say(&format!("Job {:?} at {}", target.id, cluster.place_of(target)));
}

#[derive(Args)]
pub struct ClusterArguments {
    /// A job in .jl, Nomad HCL or Nomad JSON, or - for standard input
    pub file: PathBuf,
    /// Take only this job of a file that has several
    #[arg(long, value_name = "NAME")]
    pub job: Option<String>,
    /// How the result is printed
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub format: ResultFormat,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub connection: Connection,
}

impl ClusterArguments {
    /// Checks every job. Nothing is sent yet.
    pub fn open(&self) -> Result<(Cluster, Vec<Target>), Failure> {
        self.open_with(&self.compiler()?)
    }

    pub fn compiler(&self) -> Result<Compiler<CommandLoader>, Failure> {
        self.options.compiler(&[&self.file])
    }

    pub fn open_with(
        &self,
        compiler: &Compiler<CommandLoader>,
    ) -> Result<(Cluster, Vec<Target>), Failure> {
        let jobs = chosen_jobs(compiler, &self.file, self.job.as_deref(), &self.options)?;
        let targets = jobs.into_iter().map(|job| Target::new(job, &self.connection));
        let targets = targets.collect::<Result<_, _>>()?;
        Ok((Cluster::new(&self.connection)?, targets))
    }
}
