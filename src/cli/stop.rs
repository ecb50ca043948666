//! `jobc stop`.

use std::io::Write;
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::{Value, json};

use crate::cluster::{Cluster, Deployment, ResultFormat, Target, Trouble, Wait};
use crate::files;
use crate::report::Failure;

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
    deployment: Deployment,
}

/// One job that cannot be stopped does not keep the others running.
pub fn stop(arguments: &StopArguments) -> Result<(), Failure> {
    let (cluster, targets) = arguments.deployment.open()?;
    let is_text = arguments.deployment.format == ResultFormat::Text;
    let (mut results, mut failures) = (Vec::new(), Vec::new());
    for target in &targets {
        cluster.announce(target)?;
        let outcome = stop_one(&cluster, target, arguments);
        let status = *outcome.as_ref().unwrap_or(&"failed");
        if is_text && outcome.is_ok() {
            files::print(format!("Job {:?} is {status}.", target.id))?;
        }
        let (id, namespace, error) = (&target.id, &target.namespace, outcome.err());
        results.push(json!({ "id": id, "namespace": namespace, "status": status, "error": error }));
        failures.extend(error);
    }
    if !is_text {
        files::print_json(format!("{:#}", json!({ "jobs": results })))?;
    }
    if failures.is_empty() { Ok(()) } else { Err(Failure::Cluster(failures.join("\nerror: "))) }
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
    let (mut index, mut shown) = (0, 0);
    loop {
        let at_most = deadline.saturating_duration_since(Instant::now());
        let wait = Wait { index, at_most: at_most.min(Duration::from_secs(5)) };
        let reply = cluster.read(target, &["job", &target.id, "allocations"], Some(wait))?;
        let Some(reply) = reply else { return Ok(0) };
        let left = reply.value.as_array().into_iter().flatten().filter(is_live).count();
        if left == 0 || at_most.is_zero() {
            return Ok(left);
        }
        if std::mem::replace(&mut shown, left) != left {
            _ = writeln!(anstream::stderr(), "Allocations still running: {left}");
        }
        // Something in between may not pass the index on, and the read would then never wait.
        if std::mem::replace(&mut index, reply.index) == reply.index {
            std::thread::sleep(Duration::from_millis(250));
        }
    }
}
