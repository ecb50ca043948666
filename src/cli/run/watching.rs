//! What `run` and `rollback` do once a version is sent, and the flags for that.

use std::time::{Duration, Instant};

use clap::Args;
use jobc::cluster::{Client, Target};

use super::api::Remote;
use super::console::{self, Console};
use super::outcome::{Outcome, Report, Status};
use super::register::Registered;
use super::watch::{self, Watch};
use crate::options::ResultFormat;

/// Requests may pass the time-out by this much, so that a last look can say why it was reached.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct Watching {
    /// Register the job, and do not watch it
    #[arg(long, conflicts_with_all = ["promote", "timeout"])]
    pub detach: bool,
    /// How long to watch each job; 0 is for ever
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = duration)]
    timeout: Duration,
    /// Promote canaries once they are healthy
    #[arg(long)]
    promote: bool,
    /// How many lines of a failed task's standard error to show
    #[arg(long, value_name = "N", default_value = "10")]
    log_lines: usize,
    /// How the result is printed
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub format: ResultFormat,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    if text == "0" {
        return Ok(Duration::ZERO);
    }
    let signed = text.parse::<jiff::SignedDuration>().ok();
    signed.and_then(|signed| signed.try_into().ok()).ok_or("write a duration such as 90s or 1h30m")
}

/// A client that heeds Ctrl-C, and gives up soon after the deadline.
fn until(client: &Client, deadline: Option<Instant>) -> Client {
    let deadline = deadline.and_then(|deadline| deadline.checked_add(GRACE));
    client.with_deadline(deadline).with_interrupt(console::is_interrupted)
}

impl Watching {
    /// When a wait that starts now must end.
    fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.timeout).filter(|_| !self.timeout.is_zero())
    }

    /// A client for sending a job, which has the time-out from now.
    pub fn client(&self, client: &Client) -> Client {
        until(client, self.deadline())
    }

    /// `confirm` finds the version to watch. An `Err` is an outcome from before the watching.
    pub fn follow(
        &self,
        client: &Client,
        target: &Target,
        console: &mut Console,
        report: &mut Report,
        is_detached: bool,
        confirm: impl FnOnce(Remote, &Console, &mut Report) -> Result<Registered, Outcome>,
    ) -> Result<Outcome, Outcome> {
        // The job goes on during an outage, so the watching does too.
        let deadline = self.deadline();
        let mut client = until(client, deadline);
        if !is_detached {
            client = client.with_outage_listener(console.outage_listener());
        }
        let remote = Remote { client: &client, target };
        let registered = confirm(remote, console, report)?;
        let (job, is_changed) = (&registered.job, registered.is_changed);
        let version = job.version;
        (report.changed, report.version) = (Some(is_changed), Some(version));
        report.index = Some(job.job_modify_index);

        let idle_reason = job.idle_reason();
        if is_detached || idle_reason.is_some() {
            let (status, state) = match is_changed {
                true => (Status::Registered, "is registered as"),
                false => (Status::Unchanged, "is unchanged at"),
            };
            let rest = idle_reason.unwrap_or("it was not watched");
            return Ok(Outcome::new(status, format!("{state} version {version}; {rest}")));
        }
        match is_changed {
            true => console.say(&format!("Registered version {version}")),
            false if console.is_alone() => {
                console.say(&format!("No change from version {version}"))
            }
            false => {}
        }
        let mut watch =
            Watch::new(remote, console, &registered, deadline, self.promote, self.log_lines);
        let mut outcome = watch.until_the_end();
        report.deployment = watch.deployment_id();
        if let Some(stable) = outcome.reverts_to {
            console.say(&format!("Version {version} failed; rolling back to version {stable}"));
            let rollback = watch::rollback(remote, console, version, deadline, self.log_lines);
            report.note_rollback(stable, &rollback);
            outcome
                .reasons
                .push(format!("rollback to version {stable}: the job {}", rollback.summary));
            outcome.reasons.extend(rollback.reasons);
        }
        Ok(outcome)
    }
}
