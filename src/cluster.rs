//! Plans, registers and stops jobs on a Nomad cluster. Needs the feature `cluster`.
//!
//! ```no_run
//! use jobc::cluster::{Client, Settings, Target};
//!
//! let settings = Settings::from_env();
//! let client = Client::new(&settings)?;
//! for job in jobc::Compiler::new().build("deploy.jl").into_result().unwrap() {
//!     let target = Target::new(job, &settings)?;
//!     client.register(&target, &serde_json::json!({ "Job": target.body }))?;
//! }
//! # Ok::<(), jobc::cluster::Error>(())
//! ```

use std::sync::Arc;

#[doc(hidden)]
pub use crate::nomad::cluster::Wait;
pub use crate::nomad::cluster::{Client, Error, Settings, Target};
use crate::{Definition, Job};

impl Target {
    /// The job's own namespace and region win over those of the settings. Fails if the API could
    /// not address the job: its namespace is `*`, or its ID ends like a route, as in `/plan`.
    pub fn new(job: Job, settings: &Settings) -> Result<Target, Error> {
        let (name, body) = (job.name.clone(), job.json.to_value()["Job"].take());
        Target::of_body(name, body, Arc::new(job.secrets), settings)
    }

    /// Masks what looks like a credential in a job of the cluster, which marks no Secrets.
    #[doc(hidden)]
    pub fn mask_credentials_of(&mut self, job: &Definition) {
        self.secrets = Arc::new(job.likely_secrets().and(&self.secrets));
    }

    /// A job that is known only by its ID, in the namespace and region of the settings.
    pub fn of_id(id: &str, settings: &Settings) -> Result<Target, Error> {
        Target::of_body(id.to_owned(), serde_json::json!({}), Arc::default(), settings)
    }
}
