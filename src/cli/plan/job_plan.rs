//! One job's plan: jobc's comparison says what differs and where, and the server what comes of it.

use jobc::cluster::{Client, Error, Target};
use jobc::{Change, Compiler, Definition, Diff, Effect, NomadVersion};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{Allocations, Answer, Kind};
use super::extras;
use crate::counts::Registration;
use crate::fleet::{Fleet, Member};
use crate::options::Options;

const ATTEMPTS: usize = 3;

pub struct JobPlan {
    pub diff: Diff,
    /// The changes that only the server sees.
    pub extras: Vec<String>,
    /// Warnings of the fields that the server does not know.
    pub dropped: Vec<String>,
    pub answer: Answer,
    /// The job as the cluster has it.
    pub live: Option<Value>,
    pub is_stopped: bool,
    /// Periodic or parameterized. The server plans it as if it were launched now.
    pub is_launcher: bool,
}

/// A job as the cluster has it.
#[derive(Clone)]
pub struct Live {
    job: Option<Value>,
    /// None if there is no job, or jobc cannot read it.
    definition: Option<Definition>,
}

impl Live {
    /// Loading the stdlib costs more than reading a job, so all are read together.
    pub fn of_each(fleet: &Fleet) -> Vec<Result<Live, Error>> {
        let jobs = fleet.ask_of_each(|member| fleet.client.job(&member.target, 0));
        let found = Vec::from_iter(jobs.iter().flatten().flatten());
        let mut definitions = reader(fleet.release).stored_definitions(&found).into_iter();
        let mut live = |job: Option<Value>| Live {
            definition: job.as_ref().and_then(|_| definitions.next()?.value),
            job,
        };
        jobs.into_iter().map(|job| job.map(&mut live)).collect()
    }

    fn of(client: &Client, target: &Target, nomad: Option<NomadVersion>) -> Result<Live, Error> {
        let job = client.job(target, 0)?;
        let definition = job.as_ref().and_then(|job| reader(nomad).stored_definition(job).value);
        Ok(Live { job, definition })
    }
}

fn reader(nomad: Option<NomadVersion>) -> Compiler {
    nomad.into_iter().fold(Compiler::new(), Compiler::nomad)
}

impl JobPlan {
    pub fn ask(
        client: &Client,
        member: &Member,
        arguments: &Registration,
        options: &Options,
        nomad: Option<NomadVersion>,
    ) -> Result<JobPlan, Error> {
        JobPlan::ask_knowing(None, client, member, arguments, options, nomad)
    }

    /// `known` serves for the first attempt.
    pub fn ask_knowing(
        mut known: Option<Live>,
        client: &Client,
        Member { target, definition, .. }: &Member,
        arguments: &Registration,
        options: &Options,
        nomad: Option<NomadVersion>,
    ) -> Result<JobPlan, Error> {
        for _ in 0..ATTEMPTS {
            let Live { job: live, definition: old } =
                known.take().map_or_else(|| Live::of(client, target, nomad), Ok)?;
            let body = arguments.body(target, live.as_ref());
            let request =
                json!({ "Job": body, "Diff": true, "PolicyOverride": arguments.policy_override });
            let plan = client.plan(target, &request)?;
            let answer = Answer::deserialize(&plan)
                .map_err(|_| Error::Unreachable("Nomad's answer is not a plan".to_owned()))?;
            // The index must vouch for the very version that is shown as the old one.
            let index = live.as_ref().and_then(|live| live["JobModifyIndex"].as_u64());
            if index.unwrap_or(0) == answer.job_modify_index {
                let stored = live.as_ref().unwrap_or(&Value::Null);
                let dropped = client.dropped_fields(target, stored, &plan["Diff"]);
                if options.deny_warnings && !dropped.is_empty() {
                    return Err(Error::Invalid(dropped.join("; ")));
                }
                let plan = JobPlan::new(
                    target,
                    definition.clone(),
                    &body,
                    live.as_ref(),
                    old,
                    answer,
                    nomad,
                );
                return Ok(JobPlan { dropped, live, ..plan });
            }
        }
        Err(Error::Invalid("something else changed it during each attempt; try again".to_owned()))
    }

    /// `body` is the job as it was sent.
    fn new(
        target: &Target,
        mut new: Definition,
        body: &Value,
        live: Option<&Value>,
        old: Option<Definition>,
        answer: Answer,
        nomad: Option<NomadVersion>,
    ) -> JobPlan {
        let stored = |job: &Value| reader(nomad).stored_definition(job).value;
        if let Some(sent) = Some(body).filter(|body| **body != target.body).and_then(stored) {
            let groups = body["TaskGroups"].as_array().into_iter().flatten();
            for (group, own) in
                groups.zip(target.body["TaskGroups"].as_array().into_iter().flatten())
            {
                let name = group["Name"].as_str().unwrap_or_default();
                new.take_from(&sent, &["group", name, "count"]);
                let tasks = group["Tasks"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter(|_| group["Tasks"] != own["Tasks"]);
                for task in tasks.filter_map(|it| it["Name"].as_str()) {
                    new.take_from(&sent, &["group", name, "task", task, "resources"]);
                }
            }
        }
        // Of a live job that jobc cannot read, the server's diff still tells everything.
        let old = live.map(|_| old.unwrap_or_else(|| new.clone()));
        // The cluster's settings decide these where the file does not.
        for (field, key) in [("priority", "Priority"), ("node_pool", "NodePool")] {
            if let Some(old) = &old
                && !answer.diff.members().any(|member| member.name == key)
            {
                new.take_from(old, &[field]);
            }
        }

        let mut diff = Diff::between(old.as_ref(), Some(&new)).expect("there is a new side");
        diff.namespace.clone_from(&target.namespace);
        diff.region = target.region.clone().unwrap_or(diff.region);
        let mut plan = JobPlan {
            extras: live.map_or_else(Vec::new, |_| extras::lines(&answer.diff, &diff, target)),
            diff,
            dropped: Vec::new(),
            live: None,
            answer,
            is_stopped: live.is_some_and(|live| live["Stop"] == true),
            is_launcher: body["Periodic"].is_object() || body["ParameterizedJob"].is_object(),
        };
        match live {
            None => {}
            Some(_) if plan.differs() => plan.follow_the_scheduler(),
            Some(_) => plan.forget_changes(),
        }
        plan
    }

    pub fn is_change(&self) -> bool {
        self.diff.effect != Effect::Unchanged
    }

    /// The server's diff passes over some blocks, such as `spread` and `migrate`. For those jobc's
    /// word stands, unless the scheduler shows that the job would get no new version.
    fn differs(&self) -> bool {
        let all = || self.answer.all_allocations();
        let is_idle = all().any(|group| group.ignore > 0)
            && all().all(|group| !group.touches_any() && group.place == 0);
        self.answer.diff.differs() || self.is_change() && !is_idle
    }

    fn forget_changes(&mut self) {
        self.diff.effect = Effect::Unchanged;
        self.diff.changes.clear();
        for group in &mut self.diff.groups {
            (group.effect, group.new_count) = (Effect::Unchanged, group.old_count);
            group.changes.clear();
        }
    }

    fn follow_the_scheduler(&mut self) {
        let least = if self.is_launcher { Effect::LaterRuns } else { Effect::InPlace };
        let mut most = least;
        for group in &mut self.diff.groups {
            if matches!(group.effect, Effect::Create | Effect::Destroy) {
                continue;
            }
            let mut seen = self.answer.diff.groups();
            if seen.any(|it| it.name == group.name && it.kind == Kind::Edited) {
                group.effect = group.effect.max(least);
            }
            if !self.is_launcher {
                group.effect = effect_on(self.answer.allocations(&group.name), group.effect);
                cap_effects(&mut group.changes, group.effect);
            }
            if group.effect <= Effect::Restart {
                most = most.max(group.effect);
            }
        }
        cap_effects(&mut self.diff.changes, most);
        self.diff.effect = match self.diff.effect {
            Effect::Refused => Effect::Refused,
            _ if self.is_stopped => Effect::Create,
            _ => most,
        };
    }
}

fn effect_on(allocations: Allocations, expected: Effect) -> Effect {
    match allocations {
        _ if allocations.restarts() => Effect::Restart,
        // Each new version of a job touches even the groups that are the same.
        Allocations { in_place_update: 1.., .. } => expected.min(Effect::InPlace),
        Allocations { place: 1.., ignore: 0, .. } if !allocations.touches_any() => Effect::Create,
        _ => expected,
    }
}

/// No change restarts a group that the scheduler does not.
fn cap_effects(changes: &mut [Change], outcome: Effect) {
    let restarts = |effect| matches!(effect, Effect::MayRestart | Effect::Restart);
    for change in changes.iter_mut().filter(|change| restarts(change.effect) && !restarts(outcome))
    {
        change.effect = Effect::InPlace;
    }
}
