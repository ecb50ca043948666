//! Sending a job, and learning which version it became.

use std::time::Duration;

use jobc::cluster::Error;
use serde_json::{Value, json};

use super::api::{Job, Remote};
use super::console::Console;
use super::outcome::{Outcome, Report};
use super::source::Source;
use crate::counts::{Registration, follows_scaling};

const STALE_INDEX: &str = "Enforcing job modify index";
pub const NEVER: u64 = u64::MAX;
const MOST_ATTEMPTS: u32 = 3;
const PAUSE: Duration = Duration::from_millis(500);

/// A registration that has gone out.
pub struct Sent {
    request: Value,
    /// The index of the live job before it, or 0.
    before: u64,
    /// The server's answer, or how that was lost.
    answer: Result<Value, Error>,
}

pub struct Registered {
    pub job: Job,
    /// False if the cluster already had this very job.
    pub is_changed: bool,
    /// The registration's evaluation has this index or a later one. If nothing was sent, it is [`NEVER`].
    pub evaluation_index: u64,
}

impl Registered {
    pub fn unchanged(live: &Value) -> Result<Registered, Error> {
        Job::read(live).map(|job| Registered { evaluation_index: NEVER, is_changed: false, job })
    }
}

/// Whether the job changed after the index that it was sent against.
pub fn is_stale(error: &Error) -> bool {
    matches!(error, Error::Refused { message, .. } if message.contains(STALE_INDEX))
}

fn sent(job: Value, live: &Value, answer: Result<Value, Error>) -> Result<Sent, Error> {
    let before = live["JobModifyIndex"].as_u64().unwrap_or(0);
    match answer {
        Ok(_) | Err(Error::Uncertain(_)) => {
            Ok(Sent { request: json!({ "Job": job }), before, answer })
        }
        Err(error) => Err(error),
    }
}

/// Makes an earlier version the current one, unless that has changed.
pub fn revert(
    Remote { client, target }: Remote,
    live: &Value,
    earlier: Value,
) -> Result<Sent, Error> {
    let request = json!({ "JobID": target.id, "JobVersion": earlier["Version"], "EnforcePriorVersion": live["Version"] });
    sent(earlier, live, client.act(target, "revert", &request))
}

/// Makes a new version of the same job, which Nomad then tries afresh. Registering it again would make
/// none, and a mark in `meta` would restart every task; scaling a group to the count that it has does.
pub fn retry(
    remote: Remote,
    source: Source,
    live: &Value,
    arguments: &Registration,
    console: &Console,
) -> Result<Sent, Error> {
    let Remote { client, target } = remote;
    console.say(&format!("Version {} has failed; trying it again", live["Version"]));
    let replace_failed = || {
        client.act(
            target,
            "evaluate",
            &json!({ "JobID": target.id, "EvalOptions": { "ForceReschedule": true } }),
        )
    };

    // Nomad replaces a service's failed allocation only if its group may be rescheduled, so for one
    // version each group may.
    let mut lenient = live.clone();
    let groups = lenient["TaskGroups"].as_array_mut().filter(|_| live["Type"] == "service");
    for policy in groups.into_iter().flatten().map(|group| &mut group["ReschedulePolicy"]) {
        if policy["Attempts"] == 0 && policy["Unlimited"] == false {
            let (delay, interval) =
                (Duration::from_secs(5).as_nanos(), Duration::from_secs(3600).as_nanos());
            *policy = json!({ "Attempts": 1, "Unlimited": false, "Interval": interval, "Delay": delay, "DelayFunction": "constant" });
        }
    }
    if lenient != *live {
        let request = json!({ "Job": lenient, "EnforceIndex": true, "JobModifyIndex": live["JobModifyIndex"] });
        let index = client.register(target, &request)?["JobModifyIndex"].as_u64();
        _ = replace_failed();
        return send(remote, source, arguments, index, console);
    }

    let group = &live["TaskGroups"][0];
    let request = json!({
        "Target": { "Group": group["Name"] },
        "Count": group["Count"],
        "JobModifyIndex": live["JobModifyIndex"],
        "Message": "jobc run --force",
    });
    let answer = client.act(target, "scale", &request);
    if answer.is_ok() && live["Type"] == "service" {
        // Without this, a failed allocation waits out its delay.
        _ = replace_failed();
    }
    // The answer's own index is that of the scaling event.
    sent(
        live.clone(),
        live,
        answer.map(|it| json!({ "JobModifyIndex": it["JobModifyIndex"], "EvalID": it["EvalID"] })),
    )
}

/// With `planned`, the job must still have that index.
pub fn send(
    remote: Remote,
    source: Source,
    arguments: &Registration,
    planned: Option<u64>,
    console: &Console,
) -> Result<Sent, Error> {
    let Remote { client, target } = remote;
    let mut attempts = 1;
    loop {
        let live = client.job(target, 0)?;
        let before = live.as_ref().and_then(|job| job["JobModifyIndex"].as_u64()).unwrap_or(0);
        let body = arguments.body(target, live.as_ref());
        let submission = source.submission(&body, arguments, console);
        // Counts hold only for the job that they were read from.
        let mut groups = target.body["TaskGroups"].as_array().into_iter().flatten();
        let keeps_counts = arguments.preserve_counts
            || arguments.preserve_resources
            || groups.any(follows_scaling);
        let index = planned.or(keeps_counts.then_some(before));
        let request = json!({
            "Job": body,
            "Submission": submission,
            "EnforceIndex": index.is_some(),
            "JobModifyIndex": index.unwrap_or(0),
            "PolicyOverride": arguments.policy_override,
        });

        match client.register(target, &request) {
            Err(Error::Refused { status, message }) if message.contains(STALE_INDEX) => {
                let advice = match planned {
                    Some(_) => "the job has changed since it was planned, so run `jobc plan` again",
                    None if attempts == MOST_ATTEMPTS => "its counts keep changing, so try later",
                    None => {
                        console.say("The job changed meanwhile; reading its counts again");
                        attempts += 1;
                        continue;
                    }
                };
                return Err(Error::Refused { status, message: format!("{message}; {advice}") });
            }
            answer @ (Ok(_) | Err(Error::Uncertain(_))) => {
                return Ok(Sent { request, before, answer });
            }
            Err(error) => return Err(error),
        }
    }
}

/// Reads the job back. If no version is found to watch, the run ends with the outcome given.
pub fn confirm(
    remote: Remote,
    Sent { request, before, answer }: Sent,
    console: &Console,
    report: &mut Report,
) -> Result<Registered, Outcome> {
    let (stored, answer) = match answer {
        Ok(answer) => (answered(remote, &answer, console, report)?, answer),
        Err(lost) => {
            console.say("The answer was lost; looking whether the job arrived");
            let stored = arrived(remote, &request, before);
            (stored.ok_or_else(|| Outcome::not_registered(lost))?, Value::Null)
        }
    };
    for warning in remote.client.dropped_fields(remote.target, &stored, &Value::Null) {
        console.say(&format!("warning: {warning}"));
        report.note_warning(warning);
    }
    let job = Job::read(&stored).map_err(Outcome::not_watched)?;
    // `before` may come from a stale read. The two indexes agree if this write stored the job.
    let is_stored = answer["Index"].is_null() || answer["Index"] == answer["JobModifyIndex"];
    Ok(Registered {
        is_changed: is_stored && job.job_modify_index != before,
        evaluation_index: answer["EvalCreateIndex"].as_u64().unwrap_or(0).max(job.job_modify_index),
        job,
    })
}

/// The version that the answer is about.
fn answered(
    remote: Remote,
    answer: &Value,
    console: &Console,
    report: &mut Report,
) -> Result<Value, Outcome> {
    let Remote { client, target } = remote;
    let text = |key: &str| answer[key].as_str().map(str::trim).filter(|text| !text.is_empty());
    report.evaluation = text("EvalID").map(str::to_owned);
    if let Some(warnings) = text("Warnings") {
        console.say(&format!("warning: Nomad says: {warnings}"));
        report.note_warning(target.mask(warnings));
    }
    // For an unchanged job, the answer's `JobModifyIndex` is really its `ModifyIndex`, which may be
    // later. And someone else may have registered since.
    let index = answer["JobModifyIndex"].as_u64().unwrap_or(0);
    let is_old_enough = |job: &Value| job["JobModifyIndex"].as_u64().is_some_and(|it| it <= index);
    match client.job(target, index).map_err(Outcome::not_watched)? {
        None => Err(Outcome::purged()),
        Some(job) if is_old_enough(&job) => Ok(job),
        Some(_) => client.job_version(target, is_old_enough).map_err(Outcome::not_watched),
    }
}

/// The live job, if it is the one sent. A new index would not prove that: it may be someone
/// else's. So the server's plan compares the two.
fn arrived(remote: Remote, request: &Value, before: u64) -> Option<Value> {
    let Remote { client, target } = remote;
    let question =
        json!({ "Job": request["Job"], "Diff": true, "PolicyOverride": request["PolicyOverride"] });
    for _ in 0..MOST_ATTEMPTS {
        // The write may still be on its way.
        std::thread::sleep(PAUSE);
        let Some(job) = client.job(target, 0).ok()? else { continue };
        let plan = client.plan(target, &question).ok()?;
        // The diff passes over blocks such as `migrate`, but the scheduler would update for them.
        let mut groups = plan["Annotations"]["DesiredTGUpdates"].as_object().into_iter().flatten();
        let is_behind = job["JobModifyIndex"] == before
            && groups.any(|(_, group)| group["InPlaceUpdate"].as_u64() > Some(0));
        if plan["Diff"]["Type"] == "None"
            && plan["JobModifyIndex"] == job["JobModifyIndex"]
            && !is_behind
        {
            return Some(job);
        }
    }
    None
}
