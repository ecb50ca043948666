//! A job, and the namespace and region that it goes to.

use std::sync::Arc;

use serde_json::Value;

use super::{Error, Settings};
use crate::nomad::diff::Secrets;

/// Nomad's API reads `job/web/plan` as a request about the job `web`, even if the slash is escaped.
const ROUTE_ENDINGS: &str = "/action /actions /allocations /deployment /deployments /dispatch \
    /dispatch/payload /evaluate /evaluations /periodic/force /plan /revert /scale /services \
    /stable /submission /summary /tag /versions";

/// A job, with the ID, namespace and region that the cluster knows it by.
#[derive(Clone)]
pub struct Target {
    /// The `NAME` of `job.NAME`.
    pub name: String,
    /// The job's ID in Nomad.
    pub id: String,
    /// The namespace of every request about the job.
    pub namespace: String,
    /// The region of every request about the job, or None for the agent's own.
    pub region: Option<String>,
    /// The API's `Job` object. It holds the job's Secrets.
    pub body: Value,
    pub(crate) secrets: Arc<Secrets>,
}

impl Target {
    pub(crate) fn of_body(
        name: String,
        mut body: Value,
        secrets: Arc<Secrets>,
        settings: &Settings,
    ) -> Result<Target, Error> {
        let own = |key: &str| body[key].as_str().filter(|text| !text.is_empty());
        let id = own("ID").or(own("Name")).unwrap_or(&name).to_owned();
        if let Some(ending) = ROUTE_ENDINGS.split(' ').find(|ending| id.ends_with(ending)) {
            return Err(Error::Invalid(secrets.mask(&format!(
                "the ID {id:?} ends in `{ending}`, which Nomad's API takes for a request about another job, so this one could never be read or stopped; choose another ID"
            ))));
        }
        let namespace = own("Namespace").or(settings.namespace.as_deref());
        let namespace = namespace.unwrap_or("default").to_owned();
        if namespace == "*" {
            let fault = "needs one namespace, and \"*\" stands for all of them";
            return Err(Error::Invalid(format!("the job {id:?} {fault}")));
        }
        // The server reads `global` in a job as "whichever region the agent is in".
        let region = own("Region").filter(|region| *region != "global");
        let region = region.or(settings.region.as_deref()).map(str::to_owned);

        body["ID"] = id.clone().into();
        body["Namespace"] = namespace.clone().into();
        if let Some(region) = &region {
            body["Region"] = region.clone().into();
        }
        Ok(Target { name, id, namespace, region, body, secrets })
    }

    /// A text, such as a server's message, with `(secret)` in place of each of the job's Secrets.
    pub fn mask(&self, text: &str) -> String {
        self.secrets.mask(text)
    }
}
