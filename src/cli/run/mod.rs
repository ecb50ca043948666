//! `jobc run`: registers jobs in order, and watches each until its fate is known.

mod allocations;
mod api;
mod clues;
mod console;
mod outcome;
mod prune;
mod register;
pub mod rollback;
mod schedule;
mod source;
pub mod standing;
mod watch;
mod watching;

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use jobc::cluster::Error;
use serde_json::{Value, json};

use self::api::Remote;
use self::console::Console;
use self::outcome::{Outcome, Report, Status};
use self::register::Registered;
use self::standing::Standing;
use self::watching::Watching;
use crate::connection::announce;
use crate::counts::Registration;
use crate::failure::Failure;
use crate::fleet::inventory::{Entry, Inventory};
use crate::fleet::{ClusterArguments, Fleet};
use crate::options::ResultFormat;
use crate::output;
use crate::plan::JobPlan;
use crate::terminal::{counted, say};

#[derive(Args)]
pub struct RunArguments {
    /// Register only if the job's index is still what `jobc plan` printed; 0 means a new job
    #[arg(long, value_name = "INDEX")]
    check_index: Option<u64>,
    /// Deploy up to this many jobs at once
    #[arg(long, value_name = "N", default_value = "1")]
    parallel: NonZeroUsize,
    /// After a failure, go on with the jobs that do not wait for the failed one
    #[arg(long)]
    keep_going: bool,
    /// Once all has succeeded, stop the jobs that this project deployed and no longer has
    #[arg(long, conflicts_with = "detach")]
    prune: bool,
    /// Try again a job that is unchanged and has failed
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    watching: Watching,
    #[command(flatten)]
    registration: Registration,
    #[command(flatten)]
    shared: ClusterArguments,
}

struct Run<'r> {
    arguments: &'r RunArguments,
    fleet: &'r Fleet,
    /// One for each member. The jobs of a lone file are sent with none.
    plans: Vec<JobPlan>,
    inventory: Option<Inventory>,
    has_lost_inventory: AtomicBool,
    /// The jobs that this run has found or put on the cluster.
    deployed: Mutex<Vec<Entry>>,
}

pub fn run(arguments: &RunArguments) -> Result<(), Failure> {
    let RunArguments { shared, watching, .. } = arguments;
    let fleet = shared.open(true)?;
    if arguments.check_index.is_some() && fleet.members.len() > 1 {
        return Err(Failure::Usage(
            "`--check-index` is for one job; choose it with `--job`".to_owned(),
        ));
    }
    if let Some(why) = arguments.prune.then(|| fleet.why_not_whole(shared)).flatten() {
        return Err(Failure::Usage(format!("`--prune` {why}")));
    }
    console::catch_interrupt();
    let mut run = Run {
        arguments,
        fleet: &fleet,
        plans: Vec::new(),
        inventory: fleet.inventory(shared),
        has_lost_inventory: AtomicBool::new(false),
        deployed: Mutex::default(),
    };
    if shared.selection.lone_file().is_none() {
        announce(&fleet.client, &Vec::from_iter(fleet.members.iter().map(|it| &it.target)), false);
        match run.plan_all() {
            Ok(plans) => run.plans = plans,
            Err(reports) => return conclude(&reports, watching.format),
        }
    }
    let before =
        run.inventory.as_ref().filter(|_| arguments.prune).map(|it| it.entries(&fleet.client));

    let tell = |report: &Report| match report.status {
        _ if watching.format != ResultFormat::Text => {}
        // The cause comes last, where it is seen.
        status if status.is_failure() && fleet.members.len() > 1 => say(&report.headline()),
        status if status.is_failure() => {}
        _ => _ = output::print(report.text()),
    };
    let work = |number| run.report_on(number);
    let mut reports = schedule::run_all(
        &fleet.members,
        arguments.parallel.get(),
        arguments.keep_going,
        work,
        tell,
    );

    if let Some((inventory, before)) = run.inventory.as_ref().zip(before) {
        let kept = run.deployed.lock().unwrap_or_else(|it| it.into_inner());
        let is_done =
            reports.iter().all(|it| it.status.hindrance().is_none()) && kept.len() >= reports.len();
        match before.map_err(|error| format!("the inventory cannot be read: {error}")) {
            _ if !is_done => say("Nothing is pruned, since not every job has succeeded"),
            Err(why) => say(&format!("warning: nothing is pruned, since {why}")),
            Ok(before) => {
                let pruned = prune::prune(&fleet.client, inventory, before, &kept);
                let pruned = pruned.map_err(|why| {
                    Failure::Cluster(format!("the jobs are deployed, but pruning failed: {why}"))
                })?;
                pruned.iter().for_each(tell);
                reports.extend(pruned);
            }
        }
    }
    conclude(&reports, watching.format)
}

/// Prints the JSON, and fails if any job failed or was held back.
fn conclude(reports: &[Report], format: ResultFormat) -> Result<(), Failure> {
    if format == ResultFormat::Json {
        output::print_json(format!("{:#}", json!({ "jobs": reports })))?;
    }
    let mut failures =
        Vec::from_iter(reports.iter().filter(|it| it.status.is_failure()).map(Report::text));
    let skipped = reports.iter().filter(|it| matches!(it.status, Status::Skipped)).count();
    if failures.is_empty() && skipped > 0 {
        failures.push(format!("{} had to wait, and did not run", counted(skipped as u64, "job")));
    }
    match Failure::of_jobs(&failures) {
        Err(Failure::Cluster(text))
            if reports.iter().any(|it| matches!(it.status, Status::Interrupted)) =>
        {
            Err(Failure::Interrupted(text))
        }
        outcome => outcome,
    }
}

impl Run<'_> {
    fn plan(&self, member: &crate::fleet::Member) -> Result<JobPlan, Error> {
        let RunArguments { registration, shared, watching, .. } = self.arguments;
        JobPlan::ask(
            &watching.client(&self.fleet.client),
            member,
            registration,
            &shared.options,
            self.fleet.release,
        )
    }

    /// If the server refuses any job, none is sent.
    fn plan_all(&self) -> Result<Vec<JobPlan>, Vec<Report>> {
        let plans = self.fleet.ask_of_each(|member| self.plan(member));
        if plans.iter().all(Result::is_ok) {
            return Ok(plans.into_iter().flatten().collect());
        }
        let reports = self.fleet.members.iter().zip(plans).map(|(member, plan)| {
            let held = |_| {
                Outcome::new(Status::Skipped, "was not sent")
                    .because(["another job cannot be planned".to_owned()])
            };
            let mut report = Report::new(&member.target);
            report.conclude(plan.map_or_else(Outcome::not_registered, held), &member.target);
            report
        });
        say("No job was sent");
        Err(reports.collect())
    }

    fn report_on(&self, number: usize) -> Report {
        let target = &self.fleet.members[number].target;
        let mut report = Report::new(target);
        let (Ok(outcome) | Err(outcome)) = self.deploy(number, &mut report);
        report.conclude(outcome, target);
        report
    }

    /// An `Err` is an outcome that was reached before the watching began.
    fn deploy(&self, number: usize, report: &mut Report) -> Result<Outcome, Outcome> {
        if console::is_interrupted() {
            return Err(Outcome::not_registered(Error::Interrupted));
        }
        let (Fleet { members, client, .. }, RunArguments { watching, .. }) =
            (self.fleet, self.arguments);
        let (target, is_lone) = (&members[number].target, self.plans.is_empty());
        let mut console = match self.arguments.parallel.get() {
            1 if is_lone => Console::new(target),
            most => Console::among_others(target, most == 1),
        };
        let sender = watching.client(client);
        if is_lone {
            announce(&sender, &[target], true);
        }
        let start = self.start(number, Remote { client: &sender, target }, &console)?;
        // Whether a job has succeeded is not known unless it is watched.
        let is_detached =
            watching.detach && members.iter().all(|it| !it.waits_for.contains(&number));
        let mut follow = |start| {
            watching.follow(
                client,
                target,
                &mut console,
                report,
                is_detached,
                |remote, console, report| {
                    let registered = match start {
                        Start::Sent(sent) => register::confirm(remote, sent, console, report)?,
                        Start::Unchanged(live) => {
                            Registered::unchanged(&live).map_err(Outcome::not_watched)?
                        }
                    };
                    self.record(&registered.job.entry(), report);
                    Ok(registered)
                },
            )
        };
        let outcome = follow(start)?;
        // Nomad compares indexes before it writes, so two runs at once can each make a version of one job.
        let is_overtaken = !is_lone && matches!(outcome.status, Status::Superseded);
        is_overtaken.then(|| self.as_on_the_cluster(number)).flatten().map_or(Ok(outcome), follow)
    }

    /// The live job, if another run has made it the same as this one.
    fn as_on_the_cluster(&self, number: usize) -> Option<Start> {
        let plan = self.plan(&self.fleet.members[number]).ok().filter(|it| !it.is_change())?;
        plan.live.map(Start::Unchanged)
    }

    fn start(&self, number: usize, remote: Remote, console: &Console) -> Result<Start, Outcome> {
        let (Remote { client, target }, member) = (remote, &self.fleet.members[number]);
        let RunArguments { registration, check_index, force, shared, .. } = self.arguments;
        let source = source::Source(self.fleet, member);
        let own_plan = (*force && self.plans.is_empty())
            .then(|| self.plan(member))
            .transpose()
            .map_err(Outcome::not_registered)?;
        let plan = self.plans.get(number).or(own_plan.as_ref());
        let is_as_asked =
            |plan: &&JobPlan| check_index.is_none_or(|it| it == plan.answer.job_modify_index);
        if let Some(live) =
            plan.filter(is_as_asked).filter(|it| !it.is_change()).and_then(|it| it.live.as_ref())
        {
            let standing = force
                .then(|| standing::of(client, target, live))
                .transpose()
                .map_err(Outcome::not_registered)?;
            return match standing.flatten() {
                Some(Standing::Failed(_)) => {
                    register::retry(remote, source, live, registration, console)
                        .map(Start::Sent)
                        .map_err(Outcome::not_registered)
                }
                _ => Ok(Start::Unchanged(live.clone())),
            };
        }
        if plan.is_none() && shared.options.deny_warnings {
            let live = client.job(target, 0).map_err(Outcome::not_registered)?;
            let warnings = client.dropped_fields(target, &live.unwrap_or_default(), &Value::Null);
            if !warnings.is_empty() && !console::is_interrupted() {
                return Err(Outcome::new(Status::Error, "was not sent").because(warnings));
            }
        }
        let index = check_index.or(plan.map(|it| it.answer.job_modify_index));
        register::send(remote, source, registration, index, console).map(Start::Sent).or_else(
            |error| {
                let is_overtaken = check_index.is_none() && register::is_stale(&error);
                is_overtaken
                    .then(|| self.as_on_the_cluster(number))
                    .flatten()
                    .ok_or_else(|| Outcome::not_registered(error))
            },
        )
    }

    /// A token that cannot keep the inventory still deploys.
    fn record(&self, entry: &Entry, report: &mut Report) {
        self.deployed.lock().unwrap_or_else(|it| it.into_inner()).push(entry.clone());
        let Some(inventory) =
            self.inventory.as_ref().filter(|_| !self.has_lost_inventory.load(Ordering::Relaxed))
        else {
            return;
        };
        if let Err(error) = inventory.add(&self.fleet.client, entry)
            && !self.has_lost_inventory.swap(true, Ordering::Relaxed)
        {
            let warning = format!(
                "the inventory {:?} cannot be kept, so `--prune` will not know of these jobs: {error}",
                inventory.path
            );
            say(&format!("warning: {warning}"));
            report.note_warning(warning);
        }
    }
}

enum Start {
    Sent(register::Sent),
    /// The cluster has this very job, which is given, so it is only watched.
    Unchanged(Value),
}
