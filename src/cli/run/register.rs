//! Sending a job, and learning which version it became.

use std::time::Duration;

use serde_json::{Value, json};

use super::RunArguments;
use super::api::{Job, Remote, decode};
use super::console::Console;
use super::outcome::Report;
use crate::cluster::Trouble;
use crate::cluster::counts::keep_counts;

const STALE_INDEX: &str = "Enforcing job modify index";
const MOST_ATTEMPTS: u32 = 3;
const PAUSE: Duration = Duration::from_millis(500);

pub struct Registered {
    pub job: Job,
    /// False if the cluster already had this very job.
    pub is_changed: bool,
}

pub fn register(
    remote: Remote,
    arguments: &RunArguments,
    console: &Console,
    report: &mut Report,
) -> Result<Registered, Trouble> {
    let Remote { cluster, target } = remote;
    let mut attempts = 1;
    loop {
        let live = cluster.live_job(target)?;
        let before = live.as_ref().and_then(|job| job["JobModifyIndex"].as_u64()).unwrap_or(0);
        let mut body = target.body.clone();
        keep_counts(&mut body, live.as_ref(), arguments.preserve_counts);
        // Counts hold only for the job that they were read from.
        let keeps_counts = arguments.preserve_counts || body != target.body;
        let index = arguments.check_index.or(keeps_counts.then_some(before));
        let request = json!({
            "Job": body,
            "EnforceIndex": index.is_some(),
            "JobModifyIndex": index.unwrap_or(0),
            "PolicyOverride": arguments.policy_override,
        });

        let job = match cluster.write(target, &["jobs"], &request) {
            Ok(answer) => answered(remote, &answer, console, report)?,
            Err(Trouble::Refused { status, message }) if message.contains(STALE_INDEX) => {
                let advice = match arguments.check_index {
                    Some(_) => "the job has changed since it was planned, so run `jobc plan` again",
                    None if attempts == MOST_ATTEMPTS => "its counts keep changing, so try later",
                    None => {
                        console.say("The job changed meanwhile; reading its counts again");
                        attempts += 1;
                        continue;
                    }
                };
                return Err(Trouble::Refused { status, message: format!("{message}; {advice}") });
            }
            Err(lost @ Trouble::Uncertain(_)) => {
                console.say("The answer was lost; looking whether the job arrived");
                arrived(remote, &request).ok_or(lost)?
            }
            Err(trouble) => return Err(trouble),
        };
        return Ok(Registered { is_changed: job.job_modify_index != before, job });
    }
}

fn answered(
    remote: Remote,
    answer: &Value,
    console: &Console,
    report: &mut Report,
) -> Result<Job, Trouble> {
    let text = |key: &str| answer[key].as_str().map(str::trim).filter(|text| !text.is_empty());
    report.evaluation = text("EvalID").map(str::to_owned);
    report.warnings = text("Warnings").map(|warnings| remote.target.job.mask(warnings));
    if let Some(warnings) = &report.warnings {
        console.say(&format!("warning: Nomad says: {warnings}"));
    }
    let index = decode(&answer["JobModifyIndex"], "registration")?;
    let unread = |why| Trouble::Unreachable(format!("it was registered, but then {why}"));
    version_at(remote, index)
        .map_err(|trouble| unread(trouble.to_string()))?
        .ok_or_else(|| unread("someone purged it".to_owned()))
}

/// For an unchanged job, the answer's `JobModifyIndex` is really its `ModifyIndex`, which may be
/// later. And someone else may have registered since.
fn version_at(remote: Remote, index: u64) -> Result<Option<Job>, Trouble> {
    let is_old_enough = |job: &Job| job.job_modify_index <= index;
    match remote.job()? {
        Some(job) if !is_old_enough(&job) => Ok(remote.versions()?.into_iter().find(is_old_enough)),
        job => Ok(job),
    }
}

/// The live job, if it is the one sent. A new index would not prove that: it may be someone
/// else's. So the server's plan compares the two.
fn arrived(remote: Remote, request: &Value) -> Option<Job> {
    let Remote { cluster, target } = remote;
    let question =
        json!({ "Job": request["Job"], "Diff": true, "PolicyOverride": request["PolicyOverride"] });
    for _ in 0..MOST_ATTEMPTS {
        // The write may still be on its way.
        std::thread::sleep(PAUSE);
        let Some(job) = remote.job().ok()? else { continue };
        let plan = cluster.ask(target, &["job", &target.id, "plan"], &question).ok()?;
        if plan["Diff"]["Type"] == "None" && plan["JobModifyIndex"] == job.job_modify_index {
            return Some(job);
        }
    }
    None
}
