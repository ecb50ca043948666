//! Following one version of a job until its fate is known.
//!
//! Each look reads the job's evaluations, then its deployment or its allocations, and the job last,
//! so that a newer version is never missed. The whole list of evaluations stands in for the
//! `NextEval` and `BlockedEval` links, which break: Nomad cancels a blocked evaluation when a newer
//! one blocks, and a rollback or a lost answer gives no first link.
//!
//! Any list may be out of date, so what is missing from one proves nothing. Success takes an
//! evaluation of this version, and then a successful deployment or every allocation at its goal.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use jobc::cluster::{Error, Wait};
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::allocations::{Allocations, tally};
use super::api::{Deployment, Evaluation, Job, Position, Remote, Rollout, short};
use super::clues::Clues;
use super::console::{Console, Progress};
use super::outcome::{Outcome, Status};
use super::register::{NEVER, Registered};
use crate::placement;

/// A blocking query covers one list; this is how late the others may be noticed.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// For a node that is still starting its drivers, or a volume that is being released.
const WAIT_FOR_A_SUITABLE_NODE: Duration = Duration::from_secs(10);

enum Step {
    End(Outcome),
    /// Look again when this list changes.
    Await(Position),
}

pub struct Watch<'w, 'j> {
    remote: Remote<'w>,
    console: &'w mut Console<'j>,
    job: &'w Job,
    is_changed: bool,
    evaluation_index: u64,
    /// Whether the registration's evaluation was ever listed. Nomad may collect it later.
    is_evaluated: bool,
    deadline: Option<Instant>,
    may_promote: bool,
    /// Whether this run changed the job or saw it at work. If not, any result is an older one.
    is_fresh: bool,
    deployment: Option<Deployment>,
    /// Why allocations have no place, and since when.
    unplaced: Option<(Vec<String>, Instant)>,
    /// A reason goes away with each new evaluation and comes back, and is said only once.
    said_reasons: HashSet<String>,
    /// What is being waited for.
    awaited: String,
    clues: Clues<'w>,
}

/// Watches the version that Nomad registers when `failed` fails.
pub fn rollback(
    remote: Remote,
    console: &mut Console,
    failed: u64,
    deadline: Option<Instant>,
    log_lines: usize,
) -> Outcome {
    let is_next = |job: &Job| job.version.checked_sub(1) == Some(failed);
    match remote.client.job_version(remote.target, is_next) {
        Ok(job) => {
            let evaluation_index = job.job_modify_index;
            let registered = Registered { job, is_changed: true, evaluation_index };
            Watch::new(remote, console, &registered, deadline, false, log_lines).until_the_end()
        }
        Err(error) => Outcome::not_watched(error),
    }
}

impl<'w, 'j> Watch<'w, 'j> {
    pub fn new(
        remote: Remote<'w>,
        console: &'w mut Console<'j>,
        registered: &'w Registered,
        deadline: Option<Instant>,
        may_promote: bool,
        log_lines: usize,
    ) -> Self {
        Watch {
            remote,
            console,
            job: &registered.job,
            is_changed: registered.is_changed,
            evaluation_index: registered.evaluation_index,
            // An unchanged job may get no new evaluation, and its old ones may be gone.
            is_evaluated: !registered.is_changed
                && [registered.job.job_modify_index, NEVER].contains(&registered.evaluation_index),
            deadline,
            may_promote,
            is_fresh: registered.is_changed,
            deployment: None,
            unplaced: None,
            said_reasons: HashSet::new(),
            awaited: "Nomad to answer".to_owned(),
            clues: Clues::new(remote, &registered.job, log_lines),
        }
    }

    pub fn deployment_id(&self) -> Option<String> {
        self.deployment.as_ref().filter(|_| self.is_fresh).map(|deployment| deployment.id.clone())
    }

    pub fn until_the_end(&mut self) -> Outcome {
        let outcome = self.follow().unwrap_or_else(|error| match error {
            Error::Interrupted => {
                let summary = format!("is no longer watched, but {}", self.what_goes_on());
                Outcome::new(Status::Interrupted, summary)
            }
            Error::OutOfTime(why) => self.timed_out().because([why]).because(self.why_unplaced()),
            error => Outcome::not_watched(error),
        });
        self.console.finish();
        outcome
    }

    fn what_goes_on(&self) -> &'static str {
        match &self.deployment {
            Some(deployment) if !deployment.has_ended() => "the deployment goes on",
            _ => "the job goes on",
        }
    }

    fn timed_out(&self) -> Outcome {
        let summary = format!("timed out waiting for {}; {}", self.awaited, self.what_goes_on());
        Outcome::new(Status::TimedOut, summary)
    }

    fn follow(&mut self) -> Result<Outcome, Error> {
        let Remote { client, target } = self.remote;
        loop {
            let Position { list, index } = match self.look()? {
                Step::End(outcome) => return Ok(outcome),
                Step::Await(position) => position,
            };
            if self.deadline.is_none_or(|deadline| Instant::now() + LONGEST_PAUSE / 2 < deadline) {
                self.clues.look(self.console);
            }
            let now = Instant::now();
            let left = self.deadline.map(|deadline| deadline.saturating_duration_since(now));
            if left == Some(Duration::ZERO) {
                return Ok(self.timed_out().because(self.reasons()));
            }
            let at_most = left.map_or(LONGEST_PAUSE, |left| left.min(LONGEST_PAUSE));
            client.job_list::<IgnoredAny>(target, list, Some(Wait { index, at_most }))?;
        }
    }

    fn live_job(&self) -> Result<Option<Job>, Error> {
        self.remote.job(self.job.job_modify_index)
    }

    /// Waits for what a list does not show yet, unless the job has been replaced.
    fn await_missing(&mut self, what: &str, position: Position) -> Result<Step, Error> {
        what.clone_into(&mut self.awaited);
        Ok(self.superseded(self.live_job()?.as_ref()).map_or(Step::Await(position), Step::End))
    }

    fn look(&mut self) -> Result<Step, Error> {
        let (mut evaluations, position) = self.remote.list::<Evaluation>("evaluations")?;
        evaluations.retain(|evaluation| evaluation.create_index >= self.job.job_modify_index);
        self.is_evaluated |= evaluations.iter().any(|it| it.create_index >= self.evaluation_index);
        if !self.is_evaluated {
            return self.await_missing("its evaluation to be listed", position);
        }
        if let Some(due) = evaluations.iter().find(|evaluation| evaluation.is_due()) {
            self.awaited = format!("the scheduler to take up evaluation {}", short(&due.id));
            return Ok(Step::Await(position));
        }
        // Each evaluation goes over the whole job, so the last one tells what is still wrong.
        let carried_out = evaluations
            .iter()
            .filter(|evaluation| matches!(&*evaluation.status, "complete" | "blocked" | "failed"));
        let last = carried_out.max_by_key(|evaluation| evaluation.modify_index);
        let is_queued = evaluations.iter().any(|evaluation| evaluation.status == "blocked");
        let unplaced = last.and_then(|last| last.unplaced.clone()).unwrap_or_default();
        if let Some(failed) = last.filter(|last| last.status == "failed" && unplaced.is_empty()) {
            if is_queued {
                self.awaited = "the scheduler to try again".to_owned();
                return Ok(Step::Await(position));
            }
            let reason = format!("evaluation {}: {}", short(&failed.id), failed.status_description);
            let outcome = Outcome::new(Status::Failed, "could not be scheduled");
            return Ok(Step::End(outcome.because([reason])));
        }

        let (listed, position) = self.read_deployment()?;
        let is_unlisted = |id: &String| !id.is_empty() && !listed.contains(id);
        if self.deployment.is_none()
            && self.is_changed
            && self.job.has_rolling_updates()
            && evaluations.iter().any(|evaluation| is_unlisted(&evaluation.deployment_id))
        {
            return self.await_missing("its deployment to be listed", position);
        }
        match self.deployment.as_ref().map(|deployment| &*deployment.status) {
            None | Some("successful") => self.look_at_allocations(unplaced, is_queued),
            Some("failed") => Ok(Step::End(self.failed_deployment())),
            Some("cancelled") => {
                let outcome = self.superseded(self.live_job()?.as_ref());
                let cancelled = || Outcome::new(Status::Superseded, "had its deployment cancelled");
                Ok(Step::End(outcome.unwrap_or_else(cancelled)))
            }
            Some(_) => self.look_at_rollout(unplaced, is_queued, position),
        }
    }

    /// Also gives the IDs of the deployments of every version.
    fn read_deployment(&mut self) -> Result<(Vec<String>, Position), Error> {
        let (deployments, position) = self.remote.list::<Deployment>("deployments")?;
        let listed = deployments.iter().map(|deployment| deployment.id.clone()).collect();
        let own = deployments.into_iter().filter(|one| one.job_version == self.job.version);
        let newest = own.max_by_key(|deployment| deployment.create_index);
        // A deployment that a stale list leaves out is still there.
        let Some(deployment) = newest else { return Ok((listed, position)) };
        let before = self.deployment.take();
        self.is_fresh |= !deployment.has_ended();
        if self.is_fresh {
            let id = short(&deployment.id);
            if before.as_ref().is_none_or(|before| before.id != deployment.id) {
                self.console.say(&format!("Watching deployment {id}"));
            }
            self.console.show(deployment.groups().map(progress).collect());
            let is_held = matches!(&*deployment.status, "paused" | "blocked" | "pending");
            if is_held && before.is_none_or(|before| before.status != deployment.status) {
                self.console.say(&deployment.status_description);
            }
            self.awaited = format!("deployment {id}");
        }
        self.deployment = Some(deployment);
        Ok((listed, position))
    }

    fn look_at_rollout(
        &mut self,
        unplaced: Map<String, Value>,
        is_queued: bool,
        position: Position,
    ) -> Result<Step, Error> {
        // A newer version cancels the deployment, but a purge may leave it running.
        if self.live_job()?.is_none() {
            return Ok(Step::End(Outcome::purged()));
        }
        // A system job's deployment leaves out the nodes that it does not fit on.
        if !self.job.is_on_every_node()
            && let Some(outcome) = self.judge_placement(unplaced, is_queued, false)
        {
            return Ok(Step::End(outcome));
        }
        let Some(deployment) = self.deployment.as_ref().filter(|one| one.awaits_promotion()) else {
            return Ok(Step::Await(position));
        };
        if !self.may_promote {
            let summary = format!(
                "has healthy canaries of version {}; run again with `--promote` to go on",
                self.job.version
            );
            return Ok(Step::End(Outcome::new(Status::AwaitingPromotion, summary)));
        }

        self.console.say("Promoting the canaries");
        let Remote { client, target } = self.remote;
        let answer = client.promote(target, &deployment.id);
        // Whatever the answer, someone may have promoted it.
        if let Err(error) = answer {
            self.read_deployment()?;
            if self.deployment.as_ref().is_some_and(Deployment::awaits_promotion) {
                let summary = format!("could not be promoted: {error}");
                return Ok(Step::End(Outcome::new(Status::Error, summary)));
            }
        }
        Ok(Step::Await(position))
    }

    fn look_at_allocations(
        &mut self,
        mut unplaced: Map<String, Value>,
        mut is_queued: bool,
    ) -> Result<Step, Error> {
        let (allocations, position) = self.allocations()?;
        let live = self.live_job()?;
        let is_deployed = self.is_fresh && self.deployment.is_some();
        if let Some(outcome) = self.superseded(live.as_ref()) {
            let outcome = if is_deployed { self.success(true) } else { outcome };
            return Ok(Step::End(outcome));
        }

        let is_batch = self.job.is_batch();
        let is_busy = allocations.any_is("pending") || is_batch && allocations.any_is("running");
        let is_broken =
            if is_batch { allocations.any_is_broken() } else { allocations.any_is("failed") };
        // A batch job's broken allocation may yet be replaced by one that completes.
        let may_retry = is_batch && is_broken && !live.is_some_and(|job| job.is_dead());
        let is_at_work = is_busy || may_retry || allocations.any_since(self.evaluation_index);
        self.is_fresh |= self.deployment.is_none() && is_at_work;
        if self.is_fresh && self.deployment.is_none() {
            self.console.show(allocations.progress());
        }
        self.awaited = format!("its tasks to {}", if is_batch { "end" } else { "start" });

        if self.job.is_on_every_node() {
            // Its constraints are meant to rule out nodes, though not all of them.
            unplaced.retain(|group, why| lacks_room(why) || !allocations.has_group(group));
            // With no node to try, Nomad reports no failure. But the list may also be late.
            for group in self.job.active_groups() {
                if !allocations.has_group(&group.name) && !unplaced.contains_key(&group.name) {
                    unplaced.insert(group.name.clone(), json!({}));
                    is_queued = true;
                }
            }
        }
        let is_done = self.job.has_nothing_to_run()
            || allocations.are_at_goal()
            || is_deployed && !is_busy && !self.job.is_on_every_node();
        let outcome = match self.judge_placement(unplaced, is_queued, is_busy) {
            Some(outcome) => outcome,
            None if is_broken && !(is_batch && (is_busy || may_retry)) => self
                .failure(if allocations.any_is("failed") { "has failed" } else { "was cut short" }),
            None if is_done && self.unplaced.is_none() => self.success(is_deployed),
            None => return Ok(Step::Await(position)),
        };
        Ok(Step::End(outcome))
    }

    /// Decides whether unplaced allocations fail the run. A lack of room does not, as a new node or a
    /// job that ends may free some. A lack of nodes that pass the job's filters does, after a wait.
    fn judge_placement(
        &mut self,
        unplaced: Map<String, Value>,
        is_queued: bool,
        is_busy: bool,
    ) -> Option<Outcome> {
        let before = self.unplaced.take();
        if unplaced.is_empty() {
            return None;
        }
        let needs_only_room = unplaced.values().all(lacks_room);
        let reasons = placement::describe(&Value::Object(unplaced));
        for reason in reasons.iter().filter(|it| self.said_reasons.insert((*it).clone())) {
            self.console.say(&format!("  {reason}"));
        }
        let since = before.filter(|_| !is_busy).map_or_else(Instant::now, |(_, since)| since);
        self.unplaced = Some((reasons, since));
        self.awaited = "a place to run".to_owned();

        let may_come = is_queued && since.elapsed() < WAIT_FOR_A_SUITABLE_NODE;
        if needs_only_room || is_busy || may_come {
            return None;
        }
        let outcome = Outcome::new(Status::Failed, "cannot be placed, and stays registered");
        Some(outcome.because(self.reasons()))
    }

    fn superseded(&self, live: Option<&Job>) -> Option<Outcome> {
        let summary = match live.filter(|live| live.create_index == self.job.create_index) {
            None => return Some(Outcome::purged()),
            Some(live) if live.version == self.job.version => return None,
            Some(live) if live.stop => "was stopped meanwhile".to_owned(),
            Some(live) => format!(
                "was changed meanwhile: version {} has replaced version {}",
                live.version, self.job.version
            ),
        };
        Some(Outcome::new(Status::Superseded, summary))
    }

    fn success(&self, is_deployed: bool) -> Outcome {
        let is_empty = self.job.has_nothing_to_run();
        let (status, state) = match (self.is_fresh, self.job.is_batch()) {
            (false, _) => (Status::Unchanged, "is unchanged"),
            _ if is_deployed => (Status::Deployed, "is deployed"),
            _ if is_empty => (Status::Registered, "is registered"),
            (true, true) => (Status::Completed, "has completed"),
            (true, false) => (Status::Running, "is running"),
        };
        let rest = match status {
            _ if is_empty => "; it has nothing to run",
            Status::Unchanged if self.job.is_batch() => "; it has already completed",
            _ => "",
        };
        Outcome::new(status, format!("{state} at version {}{rest}", self.job.version))
    }

    fn failure(&self, what: &str) -> Outcome {
        let version = self.job.version;
        let summary = match self.is_fresh {
            true => format!("{what} at version {version}"),
            false => format!("is unchanged, and {what} at version {version} before this run"),
        };
        Outcome::new(Status::Failed, summary).because(self.reasons())
    }

    fn failed_deployment(&self) -> Outcome {
        let mut outcome = self.failure("failed to deploy");
        if let Some(deployment) = &self.deployment {
            let Deployment { id, status_description, .. } = deployment;
            outcome.reasons.insert(0, format!("deployment {}: {status_description}", short(id)));
            outcome.reverts_to = deployment.reverts_to();
        }
        outcome
    }

    fn why_unplaced(&self) -> Vec<String> {
        self.unplaced.clone().map(|(reasons, _)| reasons).unwrap_or_default()
    }

    /// Not being able to read the allocations must not hide the outcome that they would explain.
    fn reasons(&self) -> Vec<String> {
        let mut reasons = self.why_unplaced();
        let is_deploying = self.deployment.as_ref().is_some_and(|one| one.status != "successful");
        match self.allocations() {
            Ok((allocations, _)) => reasons.extend(allocations.explain(is_deploying, &self.clues)),
            Err(error) => reasons.push(format!("its allocations could not be read: {error}")),
        }
        reasons
    }

    fn allocations(&self) -> Result<(Allocations<'w>, Position), Error> {
        let (all, position) = self.remote.list("allocations")?;
        Ok((Allocations::of(self.job, all), position))
    }
}

fn lacks_room(metrics: &Value) -> bool {
    metrics["NodesExhausted"].as_u64().is_some_and(|nodes| nodes > 0)
}

fn progress((name, group): (&String, &Rollout)) -> Progress {
    let first = if group.has_canaries() { "canaries healthy" } else { "healthy" };
    let settled = group.healthy_allocs.saturating_add(group.unhealthy_allocs);
    let starting = group.placed_allocs.saturating_sub(settled);
    let words = tally(first, [(starting, "starting"), (group.unhealthy_allocs, "unhealthy")]);
    Progress { group: name.clone(), done: group.healthy_allocs, total: group.goal(), words }
}
