//! `jobc stop`.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use clap::Args;
use jobc::cluster::{Client, Error, Target, Wait};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::connection::announce;
use crate::failure::Failure;
use crate::fleet::ClusterArguments;
use crate::options::ResultFormat;
use crate::terminal::{counted, say};
use crate::{folders, output};

const LONGEST_WAIT: Duration = Duration::from_secs(300);

#[derive(Args, Default)]
pub struct Manner {
    /// Also remove the job and its history from the cluster
    #[arg(long)]
    purge: bool,
    /// Do not wait for the job's allocations to end
    #[arg(long)]
    detach: bool,
}

#[derive(Args)]
pub struct StopArguments {
    /// Do not ask before stopping the jobs of a folder, several files or a pattern
    #[arg(long)]
    yes: bool,
    /// How the result is printed
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: ResultFormat,
    #[command(flatten)]
    manner: Manner,
    #[command(flatten)]
    shared: ClusterArguments,
}

/// One job that cannot be stopped does not keep the others running.
pub fn stop(arguments: &StopArguments) -> Result<(), Failure> {
    let selection = &arguments.shared.selection;
    let (client, targets, is_sweeping) = match selection.paths.is_empty() {
        true => by_name(&arguments.shared)?,
        false => {
            let fleet = arguments.shared.open(false)?;
            let is_sweeping = selection.lone_file().is_none();
            let is_ordered = is_sweeping || fleet.members.iter().any(|it| !it.waits_for.is_empty());
            let mut targets = Vec::from_iter(fleet.members.into_iter().map(|it| it.target));
            if is_ordered {
                targets.reverse();
            }
            (fleet.client, targets, is_sweeping)
        }
    };
    if is_sweeping && !arguments.yes {
        confirm(&client, &targets, arguments.manner.purge)?;
    }
    let is_text = arguments.format == ResultFormat::Text;
    let (mut results, mut failures) = (Vec::new(), Vec::new());
    let is_absent = |target: &Target| is_sweeping && matches!(client.job(target, 0), Ok(None));
    // If the cluster has none of them, the namespace or the cluster may be wrong.
    let has_any = !targets.iter().all(is_absent);
    for target in &targets {
        announce(&client, &[target], true);
        let outcome = if has_any && is_absent(target) {
            Ok("absent")
        } else {
            stop_one(&client, target, &arguments.manner)
        };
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

/// The jobs that `--job` names on the cluster, and whether it has a pattern.
fn by_name(
    ClusterArguments { selection, options, connection }: &ClusterArguments,
) -> Result<(Client, Vec<Target>, bool), Failure> {
    let (settings, client) = (connection.without_files(options)?, connection.client()?);
    let target =
        |id: &str| Target::of_id(id, &settings).map_err(|error| Failure::Usage(error.to_string()));
    let mut ids = indexmap::IndexSet::new();
    for pattern in &selection.patterns {
        if !pattern.contains('*') {
            ids.insert(pattern.clone());
            continue;
        }
        let all = client
            .list(&target("any")?, &["jobs"], &[])
            .map_err(|error| Failure::Cluster(error.to_string()))?;
        let parents = all.iter().filter(|it| it["ParentID"].as_str().is_none_or(str::is_empty));
        let found = Vec::from_iter(
            parents.filter_map(|it| it["ID"].as_str()).filter(|id| folders::matches(pattern, id)),
        );
        if found.is_empty() {
            return Err(Failure::Cluster(format!("the cluster has no job like {pattern:?}")));
        }
        ids.extend(found.into_iter().map(str::to_owned));
    }
    let targets = ids.iter().map(|id| target(id)).collect::<Result<_, _>>()?;
    Ok((client, targets, selection.patterns.iter().any(|it| it.contains('*'))))
}

fn confirm(client: &Client, targets: &[Target], purges: bool) -> Result<(), Failure> {
    let what = format!(
        "{} {} at {}",
        if purges { "purge" } else { "stop" },
        counted(targets.len() as u64, "job"),
        client.address()
    );
    if !std::io::stdin().is_terminal() {
        return Err(Failure::Usage(format!(
            "this would {what}; there is no terminal to ask on, so add `--yes`"
        )));
    }
    targets
        .iter()
        .for_each(|it| say(&format!("  {:?} in the namespace {:?}", it.id, it.namespace)));
    say(&format!("Really {what}? [y/N]"));
    let mut answer = String::new();
    _ = std::io::stdin().read_line(&mut answer);
    match &*answer.trim().to_lowercase() {
        "y" | "yes" => Ok(()),
        _ => Err(Failure::Io("nothing was stopped".to_owned())),
    }
}

pub fn stop_one(
    client: &Client,
    target: &Target,
    arguments: &Manner,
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
