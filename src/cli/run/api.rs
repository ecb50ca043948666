//! The parts of Nomad's answers that `run` reads.

use std::collections::BTreeMap;

use jobc::cluster::{Client, Error, Target};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::fleet::inventory::Entry;

/// One job on one cluster.
#[derive(Clone, Copy)]
pub struct Remote<'r> {
    pub client: &'r Client,
    pub target: &'r Target,
}

/// One of a job's lists, and the index past which it has changed.
#[derive(Clone, Copy)]
pub struct Position {
    pub list: &'static str,
    pub index: u64,
}

impl Remote<'_> {
    /// The job as of the index `since`, or later.
    pub fn job(self, since: u64) -> Result<Option<Job>, Error> {
        self.client.job(self.target, since)?.as_ref().map(Job::read).transpose()
    }

    pub fn list<T: DeserializeOwned>(
        self,
        list: &'static str,
    ) -> Result<(Vec<T>, Position), Error> {
        let (items, index) = self.client.job_list(self.target, list, None)?;
        Ok((items, Position { list, index }))
    }
}

/// An ID as Nomad's own command shows and takes it.
pub fn short(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Job {
    #[serde(rename = "ID")]
    id: String,
    namespace: String,
    region: String,
    pub version: u64,
    pub create_index: u64,
    pub job_modify_index: u64,
    pub stop: bool,
    status: String,
    r#type: String,
    periodic: Option<IgnoredAny>,
    parameterized_job: Option<IgnoredAny>,
    task_groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Group {
    pub name: String,
    /// For a job that runs on every node, the count on each.
    pub count: usize,
    #[serde(default)]
    update: Value,
    #[serde(default)]
    services: Value,
    #[serde(default)]
    tasks: Value,
}

impl Job {
    /// serde's own message is left out, since it quotes the value, which may be a secret.
    pub fn read(value: &Value) -> Result<Job, Error> {
        Job::deserialize(value)
            .map_err(|_| Error::Unreachable("the answer about the job is not Nomad's".to_owned()))
    }

    pub fn entry(&self) -> Entry {
        Entry(self.region.clone(), self.namespace.clone(), self.id.clone(), self.create_index)
    }

    /// The names of a group's services that have checks with this provider.
    pub fn checked_services(&self, group: &str, provider: &str) -> Vec<&str> {
        let Some(group) = self.task_groups.iter().find(|it| it.name == group) else {
            return Vec::new();
        };
        let of_tasks = group.tasks.as_array().into_iter().flatten().map(|task| &task["Services"]);
        let services = of_tasks.chain([&group.services]).filter_map(Value::as_array).flatten();
        let checked =
            services.filter(|it| it["Provider"] == provider && it["Checks"][0].is_object());
        checked.filter_map(|it| it["Name"].as_str()).collect()
    }

    /// The groups that should have allocations.
    pub fn active_groups(&self) -> impl Iterator<Item = &Group> {
        self.task_groups.iter().filter(|group| group.count > 0)
    }

    pub fn has_nothing_to_run(&self) -> bool {
        !self.task_groups.is_empty() && self.active_groups().next().is_none()
    }

    /// Whether it asks for its versions to be rolled out by a deployment.
    pub fn has_rolling_updates(&self) -> bool {
        self.active_groups().any(|group| group.update["MaxParallel"].as_u64() > Some(0))
    }

    /// Why registering it starts nothing, if that is so.
    pub fn idle_reason(&self) -> Option<&'static str> {
        if self.stop {
            Some("it is stopped")
        } else if self.parameterized_job.is_some() {
            Some("it runs when it is dispatched")
        } else {
            self.periodic.map(|_| "it runs as its `periodic` block says")
        }
    }

    pub fn is_batch(&self) -> bool {
        matches!(&*self.r#type, "batch" | "sysbatch")
    }

    pub fn is_on_every_node(&self) -> bool {
        matches!(&*self.r#type, "system" | "sysbatch")
    }

    /// Nothing of it runs, or waits to be scheduled.
    pub fn is_dead(&self) -> bool {
        self.status == "dead"
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Evaluation {
    #[serde(rename = "ID")]
    pub id: String,
    #[serde(rename = "DeploymentID")]
    pub deployment_id: String,
    pub status: String,
    pub status_description: String,
    pub create_index: u64,
    pub modify_index: u64,
    #[serde(rename = "FailedTGAllocs")]
    pub unplaced: Option<serde_json::Map<String, Value>>,
    wait_until: Option<String>,
}

impl Evaluation {
    /// Whether the scheduler has yet to take it up. One that is put off, to replace a failed
    /// allocation later, does not count.
    pub fn is_due(&self) -> bool {
        let is_put_off = self.wait_until.as_ref().is_some_and(|time| !time.starts_with("0001-"));
        self.status == "pending" && !is_put_off
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Deployment {
    #[serde(rename = "ID")]
    pub id: String,
    pub job_version: u64,
    pub create_index: u64,
    pub status: String,
    pub status_description: String,
    task_groups: Option<BTreeMap<String, Rollout>>,
}

/// One group's part in a deployment.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Rollout {
    pub desired_total: u64,
    pub desired_canaries: u64,
    pub placed_allocs: u64,
    pub healthy_allocs: u64,
    pub unhealthy_allocs: u64,
    promoted: bool,
    auto_promote: bool,
}

impl Rollout {
    pub fn has_canaries(&self) -> bool {
        self.desired_canaries > 0 && !self.promoted
    }

    /// How many must be healthy before anything more happens.
    pub fn goal(&self) -> u64 {
        if self.has_canaries() { self.desired_canaries } else { self.desired_total }
    }
}

impl Deployment {
    pub fn groups(&self) -> impl Iterator<Item = (&String, &Rollout)> {
        self.task_groups.iter().flatten()
    }

    pub fn has_ended(&self) -> bool {
        matches!(&*self.status, "successful" | "failed" | "cancelled")
    }

    /// Whether all that is left is for someone to promote it.
    pub fn awaits_promotion(&self) -> bool {
        self.status == "running"
            && self.groups().any(|(_, group)| group.has_canaries() && !group.auto_promote)
            && self.groups().all(|(_, group)| group.healthy_allocs >= group.goal())
    }

    /// The version that a failed deployment goes back to. Only its description tells.
    pub fn reverts_to(&self) -> Option<u64> {
        self.status_description.split_once(" - rolling back to job version ")?.1.parse().ok()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Allocation {
    #[serde(rename = "ID")]
    pub id: String,
    pub name: String,
    #[serde(rename = "NodeID")]
    pub node_id: String,
    pub node_name: String,
    pub task_group: String,
    pub job_version: u64,
    pub create_index: u64,
    pub client_status: String,
    pub client_description: String,
    pub desired_status: String,
    pub desired_description: String,
    pub next_allocation: String,
    pub deployment_status: Option<Health>,
    pub task_states: Option<BTreeMap<String, TaskState>>,
}

impl Allocation {
    /// Whether Nomad means it to run, and has not stopped or evicted it.
    pub fn is_wanted(&self) -> bool {
        self.desired_status == "run"
    }

    /// What its deployment has found, if anything.
    pub fn health(&self) -> Option<bool> {
        self.deployment_status.as_ref()?.healthy
    }

    /// The tasks that failed or were restarted, or else all of them.
    pub fn suspects(&self) -> impl Iterator<Item = (&String, &TaskState)> {
        let tasks = || self.task_states.iter().flatten();
        let is_culprit = |task: &TaskState| task.failed || task.restarts > 0;
        let has_culprit = tasks().any(|(_, task)| is_culprit(task));
        tasks().filter(move |(_, task)| is_culprit(task) || !has_culprit)
    }

    pub fn is_active(&self) -> bool {
        self.is_wanted() && matches!(&*self.client_status, "pending" | "running")
    }

    /// Its client's status, corrected: Nomad also calls an allocation `complete` that it has killed.
    pub fn state(&self) -> &str {
        let has_failed_task = self.task_states.iter().flatten().any(|(_, task)| task.failed);
        match &*self.client_status {
            status @ ("failed" | "lost" | "unknown") => status,
            _ if self.desired_status == "evict" => "evicted",
            _ if !self.is_wanted() => "stopped",
            "complete" if self.client_description.contains("max_run_duration") => "killed",
            "complete" if has_failed_task => "failed",
            status => status,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Health {
    pub healthy: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct TaskState {
    pub state: String,
    pub started_at: Option<String>,
    pub failed: bool,
    pub restarts: u64,
    pub events: Option<Vec<TaskEvent>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct TaskEvent {
    pub r#type: String,
    pub display_message: String,
}

impl TaskState {
    pub fn has_started(&self) -> bool {
        self.started_at.as_ref().is_some_and(|time| !time.starts_with("0001-"))
    }

    /// The lookups that keep its templates from being rendered, and so the task from starting.
    pub fn awaited_lookups(&self) -> Option<&str> {
        let last = self.events.as_ref()?.last().filter(|_| self.state == "pending")?;
        last.display_message.strip_prefix("Missing: ").filter(|_| last.r#type == "Template")
    }
}
