//! The parts of Nomad's answers that `run` reads.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::cluster::{Cluster, Target, Trouble};

/// One job on one cluster.
#[derive(Clone, Copy)]
pub struct Remote<'r> {
    pub cluster: &'r Cluster,
    pub target: &'r Target,
}

/// One of a job's lists, and the index past which it has changed.
#[derive(Clone, Copy)]
pub struct Position {
    pub list: &'static str,
    pub index: u64,
}

impl Remote<'_> {
    pub fn job(self) -> Result<Option<Job>, Trouble> {
        self.cluster.live_job(self.target)?.as_ref().map(|job| decode(job, "job")).transpose()
    }

    /// The versions that the server still has, newest first.
    pub fn versions(self) -> Result<Vec<Job>, Trouble> {
        let reply = self.cluster.read(self.target, &["job", &self.target.id, "versions"], None)?;
        reply.map_or(Ok(Vec::new()), |reply| decode(&reply.value["Versions"], "versions"))
    }

    pub fn list<T: DeserializeOwned>(
        self,
        list: &'static str,
    ) -> Result<(Vec<T>, Position), Trouble> {
        let reply = self.cluster.read(self.target, &["job", &self.target.id, list], None)?;
        let (value, index) = reply.map_or((Value::Null, 0), |reply| (reply.value, reply.index));
        let items: Option<Vec<T>> = decode(&value, list)?;
        Ok((items.unwrap_or_default(), Position { list, index }))
    }
}

/// serde's own message is left out, since it quotes the value, which may be a secret.
pub fn decode<T: DeserializeOwned>(value: &Value, what: &str) -> Result<T, Trouble> {
    T::deserialize(value)
        .map_err(|_| Trouble::Unreachable(format!("the answer about the {what} is not Nomad's")))
}

/// An ID as Nomad's own command shows and takes it.
pub fn short(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Job {
    pub version: u64,
    pub create_index: u64,
    pub job_modify_index: u64,
    pub stop: bool,
    status: String,
    r#type: String,
    periodic: Option<IgnoredAny>,
    parameterized_job: Option<IgnoredAny>,
}

impl Job {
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
    pub next_allocation: String,
    pub deployment_status: Option<Health>,
    pub task_states: Option<BTreeMap<String, TaskState>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Health {
    pub healthy: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct TaskState {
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
