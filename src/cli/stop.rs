//! `jobc stop`.

use std::time::{Duration, Instant};

use clap::Args;
use serde_json::{Value, json};

use crate::cluster::{Cluster, ClusterArguments, Target, Trouble, Wait};
use crate::failure::Failure;
use crate::options::ResultFormat;
use crate::output;
use crate::terminal::{counted, say};

const LONGEST_WAIT: Duration = Duration::from_secs(300);

#[derive(Args)]
pub struct StopArguments {
    /// Also remove the job and its history from the cluster
    #[arg(long)]
    purge: bool,
    /// Do not wait for the job's allocations to end
    #[arg(long)]
    detach: bool,
    #[command(flatten)]
    shared: ClusterArguments,
}

/// One job that cannot be stopped does not keep the others running.
pub fn stop(arguments: &StopArguments) -> Result<(), Failure> {
    let (cluster, targets) = arguments.shared.open()?;
    let is_text = arguments.shared.format == ResultFormat::Text;
    let (mut results, mut failures) = (Vec::new(), Vec::new());
    for target in &targets {
        cluster.announce(target);
        let outcome = stop_one(&cluster, target, arguments);
        let status = *outcome.as_ref().unwrap_or(&"failed");
        if is_text && outcome.is_ok() {
            output::print(format!("Job {:?} is {status}.", target.id))?;
        }
        let (id, namespace, error) = (&target.id, &target.namespace, outcome.err());
        results.push(json!({ "id": id, "namespace": namespace, "status": status, "error": error }));
        failures.extend(error);
    }
    if !is_text {
        output::print_json(format!("{:#}", json!({ "jobs": results })))?;
    }
    Failure::of_jobs(&failures)
}

fn stop_one(
    cluster: &Cluster,
    target: &Target,
    arguments: &StopArguments,
) -> Result<&'static str, String> {
    let in_words = |trouble: Trouble| trouble.to_string();
    if cluster.live_job(target).map_err(in_words)?.is_none() {
        let Target { id, namespace, .. } = target;
        return Err(format!("there is no job {id:?} in the namespace {namespace:?}"));
    }
    match cluster.deregister(target, arguments.purge) {
        Err(lost @ Trouble::Uncertain(_)) => {
            let is_done = |job: Value| job["Stop"] == true && !arguments.purge;
            if !cluster.live_job(target).is_ok_and(|job| job.is_none_or(is_done)) {
                return Err(lost.to_string());
            }
        }
        outcome => drop(outcome.map_err(in_words)?),
    }
    if arguments.detach {
        return Ok("stopping");
    }
    match wait_for_allocations(cluster, target).map_err(in_words)? {
        0 if arguments.purge => Ok("purged"),
        0 => Ok("stopped"),
        left => Err(format!(
            "the job {:?} is told to stop, but after {} seconds {left} of its allocations still run",
            target.id,
            LONGEST_WAIT.as_secs()
        )),
    }
}

/// Gives how many have not ended in time.
fn wait_for_allocations(cluster: &Cluster, target: &Target) -> Result<usize, Trouble> {
    let deadline = Instant::now() + LONGEST_WAIT;
    let is_live = |allocation: &&Value| {
        matches!(allocation["ClientStatus"].as_str(), Some("pending" | "running"))
    };
    let (mut index, mut shown) = (None, 0);
    loop {
        let at_most = deadline.saturating_duration_since(Instant::now());
        let wait = index.map(|index| Wait { index, at_most: at_most.min(Duration::from_secs(5)) });
        let reply = cluster.read(target, &["job", &target.id, "allocations"], wait)?;
        let Some(reply) = reply else { return Ok(0) };
        let left = reply.value.as_array().into_iter().flatten().filter(is_live).count();
        if left == 0 || at_most.is_zero() {
            return Ok(left);
        }
        if std::mem::replace(&mut shown, left) != left {
            say(&format!("Waiting for {} to end", counted(left as u64, "allocation")));
        }
        index = Some(reply.index);
    }
}
