//! A job, and the namespace and region that it goes to.

use jobc::Job;
use serde_json::Value;

use super::settings::{Connection, setting};
use crate::failure::Failure;

/// Nomad's API reads `job/web/plan` as a request about the job `web`, even if the slash is escaped.
const ROUTE_ENDINGS: &str = "/action /actions /allocations /deployment /deployments /dispatch \
    /dispatch/payload /evaluate /evaluations /periodic/force /plan /revert /scale /services \
    /stable /submission /summary /tag /versions";

pub struct Target {
    pub job: Job,
    pub id: String,
    pub namespace: String,
    /// None for the agent's own.
    pub region: Option<String>,
    /// The API's `Job` object.
    pub body: Value,
}

impl Target {
    pub(super) fn new(job: Job, connection: &Connection) -> Result<Target, Failure> {
        let mut body = job.json.to_value()["Job"].take();
        let own = |key: &str| body[key].as_str().filter(|text| !text.is_empty());
        let id = own("ID").or(own("Name")).unwrap_or(&job.name).to_owned();
        if let Some(ending) = ROUTE_ENDINGS.split(' ').find(|ending| id.ends_with(ending)) {
            return Err(Failure::Usage(job.mask(&format!(
                "the ID {id:?} ends in `{ending}`, which Nomad's API takes for a request about another job, so this one could never be read or stopped; choose another ID"
            ))));
        }
        let place = |what: &str, own: Option<&str>, flag: &Option<String>, variable| match (
            own,
            flag.as_deref().filter(|flag| !flag.is_empty()),
        ) {
            (Some(own), Some(flag)) if own != flag => Err(Failure::Usage(format!(
                "the job {id:?} is in the {what} {own:?}, but `--{what}` says {flag:?}; leave one of them out"
            ))),
            _ => Ok(own.map(str::to_owned).or_else(|| setting(flag, variable))),
        };
        let namespace =
            place("namespace", own("Namespace"), &connection.namespace, "NOMAD_NAMESPACE")?;
        let namespace = namespace.unwrap_or_else(|| "default".to_owned());
        if namespace == "*" {
            let message =
                format!("the job {id:?} needs one namespace, and \"*\" stands for all of them");
            return Err(Failure::Usage(message));
        }
        // The server reads `global` in a job as "whichever region the agent is in".
        let is_named = |region: &&str| *region != "global";
        let region =
            place("region", own("Region").filter(is_named), &connection.region, "NOMAD_REGION")?;

        body["ID"] = id.clone().into();
        body["Namespace"] = namespace.clone().into();
        if let Some(region) = &region {
            body["Region"] = region.clone().into();
        }
        Ok(Target { job, id, namespace, region, body })
    }
}
