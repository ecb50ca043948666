//! What the server answers to a plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Answer {
    /// Of the live job, or 0 if there is none.
    pub job_modify_index: u64,
    pub diff: Part,
    annotations: Option<Annotations>,
    #[serde(rename = "FailedTGAllocs", default)]
    pub failures: Value,
    warnings: Option<String>,
    pub next_periodic_launch: Option<String>,
}

#[derive(Deserialize)]
struct Annotations {
    #[serde(rename = "DesiredTGUpdates")]
    groups: Option<BTreeMap<String, Allocations>>,
    #[serde(rename = "PreemptedAllocs")]
    preempted: Option<Vec<Value>>,
}

/// What the scheduler would do with a group at once. The rest of a rolling update is in `ignore`.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(default, rename_all(deserialize = "PascalCase"))]
pub struct Allocations {
    pub place: u32,
    pub canary: u32,
    pub destructive_update: u32,
    pub in_place_update: u32,
    pub migrate: u32,
    pub stop: u32,
    pub ignore: u32,
}

/// The job, a group, a task, a block or a field, in the server's diff.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Part {
    #[serde(rename = "Type")]
    pub kind: Kind,
    #[serde(default)]
    pub name: String,
    pub old: Option<String>,
    pub new: Option<String>,
    fields: Option<Vec<Part>>,
    objects: Option<Vec<Part>>,
    task_groups: Option<Vec<Part>>,
    tasks: Option<Vec<Part>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Kind {
    None,
    Added,
    Deleted,
    Edited,
}

impl Answer {
    pub fn allocations(&self, group: &str) -> Allocations {
        let groups = self.annotations.as_ref().and_then(|it| it.groups.as_ref());
        groups.and_then(|groups| groups.get(group)).copied().unwrap_or_default()
    }

    pub fn all_allocations(&self) -> impl Iterator<Item = &Allocations> {
        self.annotations.iter().flat_map(|it| &it.groups).flat_map(BTreeMap::values)
    }

    /// How many allocations each other job would lose.
    pub fn preemptions(&self) -> BTreeMap<&str, u64> {
        let mut jobs = BTreeMap::new();
        for allocation in self.annotations.iter().flat_map(|it| &it.preempted).flatten() {
            *jobs.entry(allocation["JobID"].as_str().unwrap_or_default()).or_default() += 1;
        }
        jobs
    }

    /// The server's warnings, which come as one text: a count, and then a list with stars.
    pub fn warnings(&self) -> Vec<&str> {
        let text = self.warnings.as_deref().unwrap_or_default();
        let items = text.split("\n* ").skip(usize::from(text.contains("\n* ")));
        items.map(str::trim).filter(|item| !item.is_empty()).collect()
    }
}

impl Allocations {
    pub fn restarts(&self) -> bool {
        self.destructive_update > 0 || self.canary > 0
    }

    /// Whether the scheduler would do anything to an allocation that there is.
    pub fn touches_any(&self) -> bool {
        self.restarts() || self.in_place_update > 0 || self.migrate > 0 || self.stop > 0
    }
}

impl Part {
    /// The server calls a block changed when one side has an empty map or block and the other has
    /// none, as with most `scaling` blocks. So only a field that differs counts.
    pub fn differs(&self) -> bool {
        match (&self.old, &self.new) {
            _ if self.kind == Kind::None => false,
            (None, None) => self.members().chain(self.groups()).chain(self.tasks()).count() > 0,
            _ => true,
        }
    }

    /// The fields and blocks that differ.
    pub fn members(&self) -> impl Iterator<Item = &Part> {
        differing(&self.fields).chain(differing(&self.objects))
    }

    pub fn groups(&self) -> impl Iterator<Item = &Part> {
        differing(&self.task_groups)
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Part> {
        differing(&self.tasks)
    }
}

fn differing(parts: &Option<Vec<Part>>) -> impl Iterator<Item = &Part> {
    parts.iter().flatten().filter(|part| part.differs())
}
