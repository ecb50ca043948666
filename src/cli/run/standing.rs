//! What has become of a job's current version, where that needs someone's hand.

use jobc::cluster::{Client, Error, Target};
use serde_json::Value;

use super::allocations::Allocations;
use super::api::{Deployment, Job, Remote, short};

pub enum Standing {
    /// With why.
    Failed(String),
    AwaitingPromotion,
}

/// None if the version is well, or still on its way.
pub fn of(client: &Client, target: &Target, live: &Value) -> Result<Option<Standing>, Error> {
    let (remote, job) = (Remote { client, target }, Job::read(live)?);
    if job.idle_reason().is_some() {
        return Ok(None);
    }
    let deployments =
        if job.is_batch() { Vec::new() } else { remote.list::<Deployment>("deployments")?.0 };
    let is_own =
        |it: &Deployment| it.job_version == job.version && it.create_index >= job.create_index;
    match deployments.into_iter().filter(is_own).max_by_key(|it| it.create_index) {
        Some(Deployment { id, status, status_description, .. }) if status == "failed" => {
            return Ok(Some(Standing::Failed(format!(
                "deployment {}: {status_description}",
                short(&id)
            ))));
        }
        Some(it) if !it.has_ended() => {
            return Ok(it.awaits_promotion().then_some(Standing::AwaitingPromotion));
        }
        _ => {}
    }
    let allocations = Allocations::of(&job, remote.list("allocations")?.0);
    let has_failed = if job.is_batch() {
        job.is_dead() && allocations.any_is_broken()
    } else {
        allocations.any_is("failed")
    };
    Ok(has_failed
        .then(|| Standing::Failed(format!("allocations of version {} have failed", job.version))))
}
