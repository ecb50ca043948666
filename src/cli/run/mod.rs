//! `jobc run`: registers each job in turn, and watches it until its fate is known.

mod allocations;
mod api;
mod console;
mod outcome;
mod register;
mod watch;

use std::time::{Duration, Instant};

use clap::Args;
use jobc::cluster::{Client, Error, Target};
use serde_json::{Value, json};

use self::api::Remote;
use self::console::Console;
use self::outcome::{Outcome, Report, Status};
use self::watch::Watch;
use crate::connection::{ClusterArguments, announce};
use crate::failure::Failure;
use crate::options::ResultFormat;
use crate::output;
use crate::report::accept;

/// Requests may pass the time-out by this much, so that a last look can say why it was reached.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct RunArguments {
    /// Register the job, and do not watch it
    #[arg(long, conflicts_with_all = ["promote", "timeout"])]
    detach: bool,
    /// How long to watch each job; 0 is for ever
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = duration)]
    timeout: Duration,
    /// Register only if the job's index is still what `jobc plan` printed; 0 means a new job
    #[arg(long, value_name = "INDEX")]
    check_index: Option<u64>,
    /// Keep the live count of every group
    #[arg(long)]
    preserve_counts: bool,
    /// Promote canaries once they are healthy
    #[arg(long)]
    promote: bool,
    /// Override soft-mandatory Sentinel policies
    #[arg(long)]
    policy_override: bool,
    #[command(flatten)]
    shared: ClusterArguments,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    if text == "0" {
        return Ok(Duration::ZERO);
    }
    let signed = text.parse::<jiff::SignedDuration>().ok();
    signed.and_then(|signed| signed.try_into().ok()).ok_or("write a duration such as 90s or 1h30m")
}

/// A later job may need an earlier one, so the first that does not succeed ends the run.
pub fn run(arguments: &RunArguments) -> Result<(), Failure> {
    let shared = &arguments.shared;
    let built = shared.build(|compiler, file| compiler.build(file))?;
    let (client, targets) = shared.open(accept(built.compiled, &shared.options)?)?;
    if arguments.check_index.is_some() && targets.len() > 1 {
        let message = "`--check-index` is for one job; choose it with `--job`";
        return Err(Failure::Usage(message.to_owned()));
    }
    console::catch_interrupt();

    let is_text = arguments.shared.format == ResultFormat::Text;
    let (mut reports, mut failure) = (Vec::new(), None);
    for target in &targets {
        let mut report = Report::new(target);
        if failure.is_none() {
            let (Ok(outcome) | Err(outcome)) = run_one(&client, target, arguments, &mut report);
            report.conclude(outcome, target);
        }
        match report.status {
            Status::Interrupted => failure = Some(Failure::Interrupted(report.text())),
            Status::Failed | Status::Superseded | Status::TimedOut | Status::Error => {
                failure = Some(Failure::Cluster(report.text()));
            }
            _ if is_text => output::print(report.text())?,
            _ => {}
        }
        reports.push(report);
    }
    if !is_text {
        output::print_json(format!("{:#}", json!({ "jobs": reports })))?;
    }
    failure.map_or(Ok(()), Err)
}

impl RunArguments {
    /// When a wait that starts now must end.
    fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.timeout).filter(|_| !self.timeout.is_zero())
    }
}

/// A client that heeds Ctrl-C, and gives up soon after the deadline.
fn until(client: &Client, deadline: Option<Instant>) -> Client {
    let deadline = deadline.and_then(|deadline| deadline.checked_add(GRACE));
    client.with_deadline(deadline).with_interrupt(console::is_interrupted)
}

/// An `Err` is an outcome that was reached before the watching began.
fn run_one(
    client: &Client,
    target: &Target,
    arguments: &RunArguments,
    report: &mut Report,
) -> Result<Outcome, Outcome> {
    if console::is_interrupted() {
        return Err(Outcome::not_registered(Error::Interrupted));
    }
    let mut console = Console::new(target);
    let client = &until(client, arguments.deadline());
    announce(client, target);
    if arguments.shared.options.deny_warnings {
        let live = client.job(target, 0).map_err(Outcome::not_registered)?;
        let warnings = client.dropped_fields(target, &live.unwrap_or_default(), &Value::Null);
        if !warnings.is_empty() && !console::is_interrupted() {
            return Err(Outcome::new(Status::Error, "was not sent").because(warnings));
        }
    }
    let sent = register::send(Remote { client, target }, arguments, &console);
    let sent = sent.map_err(Outcome::not_registered)?;

    // The job goes on during an outage, so the watching does too.
    let deadline = arguments.deadline();
    let mut client = until(client, deadline);
    if !arguments.detach {
        client = client.with_outage_listener(console.outage_listener());
    }
    let remote = Remote { client: &client, target };
    let registered = register::confirm(remote, sent, &console, report)?;
    let (job, is_changed) = (&registered.job, registered.is_changed);
    let version = job.version;
    (report.changed, report.version) = (Some(is_changed), Some(version));
    report.index = Some(job.job_modify_index);

    let idle_reason = job.idle_reason();
    if arguments.detach || idle_reason.is_some() {
        let (status, state) = match is_changed {
            true => (Status::Registered, "is registered as"),
            false => (Status::Unchanged, "is unchanged at"),
        };
        let rest = idle_reason.unwrap_or("it was not watched");
        return Ok(Outcome::new(status, format!("{state} version {version}; {rest}")));
    }
    console.say(&match is_changed {
        true => format!("Registered version {version}"),
        false => format!("No change from version {version}"),
    });

    let mut watch = Watch::new(remote, &mut console, &registered, deadline, arguments.promote);
    let mut outcome = watch.until_the_end();
    report.deployment = watch.deployment_id();

    if let Some(stable) = outcome.reverts_to {
        console.say(&format!("Version {version} failed; rolling back to version {stable}"));
        let rollback = watch::rollback(remote, &mut console, version, deadline);
        report.note_rollback(stable, &rollback);
        outcome.reasons.push(format!("rollback to version {stable}: the job {}", rollback.summary));
        outcome.reasons.extend(rollback.reasons);
    }
    Ok(outcome)
}
