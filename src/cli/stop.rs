//! `jobc stop`.

use std::time::{Duration, Instant};

use clap::Args;
use jobc::cluster::{Client, Error, Target, Wait};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::connection::{ClusterArguments, announce};
use crate::failure::Failure;
use crate::options::ResultFormat;
use crate::report::accept;
use crate::terminal::{counted, say};
use crate::{files, output};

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
    let shared = &arguments.shared;
    let compiled = shared.compiler()?.build(files::named(&shared.file));
    let (client, targets) = shared.open(accept(compiled, &shared.options)?)?;
    let is_text = arguments.shared.format == ResultFormat::Text;
    let (mut results, mut failures) = (Vec::new(), Vec::new());
    for target in &targets {
        announce(&client, target);
        let outcome = stop_one(&client, target, arguments);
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
    client: &Client,
    target: &Target,
    arguments: &StopArguments,
) -> Result<&'static str, String> {
    let in_words = |error: Error| error.to_string();
    let Target { id, namespace, .. } = target;
    let Some(live) = client.job(target, 0).map_err(in_words)? else {
        return Err(format!("there is no job {id:?} in the namespace {namespace:?}"));
    };
    match client.deregister(target, arguments.purge) {
        Err(lost @ Error::Uncertain(_)) => {
            let since = live["ModifyIndex"].as_u64().unwrap_or(0);
            let is_done = |job: Value| job["Stop"] == true && !arguments.purge;
            if !client.job(target, since).is_ok_and(|job| job.is_none_or(is_done)) {
                return Err(lost.to_string());
            }
        }
        outcome => drop(outcome.map_err(in_words)?),
    }
    if arguments.detach {
        return Ok("stopping");
    }
    wait_for_allocations(client, target)
        .map_err(|why| format!("the job {id:?} is told to stop, but {why}"))?;
    Ok(if arguments.purge { "purged" } else { "stopped" })
}

#[derive(Deserialize)]
struct Allocation {
    #[serde(rename = "ClientStatus")]
    status: String,
}

/// Succeeds once Nomad says of each allocation that it has ended.
fn wait_for_allocations(client: &Client, target: &Target) -> Result<(), String> {
    let client = client.with_deadline(Some(Instant::now() + LONGEST_WAIT));
    let client = client.with_outage_listener(|error| say(&format!("Still trying: {error}")));
    let (mut wait, mut left) = (None, 0);
    loop {
        let (mut live, index) = match client.job_list::<Allocation>(target, "allocations", wait) {
            Ok(list) => list,
            Err(Error::OutOfTime(_)) if left > 0 => {
                let (seconds, left) = (LONGEST_WAIT.as_secs(), counted(left, "allocation"));
                return Err(format!("after {seconds} seconds {left} may still run"));
            }
            Err(error) => return Err(format!("its allocations could not be read: {error}")),
        };
        live.retain(|it| !matches!(&*it.status, "complete" | "failed" | "lost"));
        let before = std::mem::replace(&mut left, live.len() as u64);
        let count = counted(left, "allocation");
        match left {
            0 => return Ok(()),
            _ if live.iter().all(|it| it.status == "unknown") => {
                return Err(format!("{count} may still run where a node is disconnected"));
            }
            _ if left != before => say(&format!("Waiting for {count} to end")),
            _ => {}
        }
        wait = Some(Wait { index, at_most: Duration::from_secs(5) });
    }
}
