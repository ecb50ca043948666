//! What a version's allocations say: how far they are, and why they fail.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::api::{Allocation, Job, TaskEvent, TaskState, short};
use super::console::Progress;
use crate::terminal::counted;

const MOST_ALLOCATIONS: usize = 3;
const MOST_EVENTS: usize = 5;

/// Those of one version of a job, newest first.
pub struct Allocations {
    all: Vec<Allocation>,
    is_batch: bool,
    is_on_every_node: bool,
}

impl Allocations {
    pub fn of(job: &Job, mut all: Vec<Allocation>) -> Allocations {
        all.retain(|allocation| allocation.job_version == job.version);
        all.sort_by_key(|allocation| Reverse(allocation.create_index));
        Allocations { all, is_batch: job.is_batch(), is_on_every_node: job.is_on_every_node() }
    }

    /// Those that are neither stopped nor replaced.
    fn current(&self) -> impl Iterator<Item = &Allocation> {
        let mut places = BTreeSet::new();
        self.all.iter().filter(move |allocation| {
            let node = self.is_on_every_node.then_some(&allocation.node_id);
            allocation.desired_status == "run"
                && allocation.next_allocation.is_empty()
                && places.insert((&allocation.name, node))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.current().next().is_none()
    }

    pub fn any_is(&self, status: &str) -> bool {
        self.current().any(|allocation| allocation.client_status == status)
    }

    pub fn has_group(&self, group: &str) -> bool {
        self.current().any(|allocation| allocation.task_group == group)
    }

    pub fn progress(&self) -> Vec<Progress> {
        let goal = if self.is_batch { "complete" } else { "running" };
        let mut groups = BTreeMap::<&str, Vec<&str>>::new();
        for allocation in self.current() {
            groups.entry(&allocation.task_group).or_default().push(&allocation.client_status);
        }
        let progress = |(group, statuses): (&str, Vec<&str>)| {
            let count = |wanted| statuses.iter().filter(|status| **status == wanted).count() as u64;
            let others = ["running", "failed"].into_iter().filter(|status| *status != goal);
            let words = tally(goal, others.map(|status| (count(status), status)));
            let total = statuses.len() as u64;
            Progress { group: group.to_owned(), done: count(goal), total, words }
        };
        groups.into_iter().map(progress).collect()
    }

    /// The last events of the allocations that failed, or else of those that are not yet well.
    pub fn troubles(&self, is_deploying: bool) -> Vec<String> {
        let health = |allocation: &Allocation| allocation.deployment_status.as_ref()?.healthy;
        let has_failed = |allocation: &&Allocation| {
            allocation.client_status == "failed" || health(allocation) == Some(false)
        };
        let is_late = |allocation: &&Allocation| {
            allocation.client_status == "pending" || is_deploying && health(allocation).is_none()
        };
        let mut troubled: Vec<_> = match is_deploying {
            true => self.all.iter().filter(has_failed).collect(),
            false => self.current().filter(has_failed).collect(),
        };
        if troubled.is_empty() {
            troubled.extend(self.current().filter(is_late));
        }
        let mut lines: Vec<_> =
            troubled.iter().take(MOST_ALLOCATIONS).flat_map(|one| last_events(one)).collect();
        if troubled.len() > MOST_ALLOCATIONS {
            let rest = (troubled.len() - MOST_ALLOCATIONS) as u64;
            lines.push(format!("and {}", counted(rest, "other allocation")));
        }
        lines
    }
}

/// `healthy, 2 placed`: a word, and then the counts that are not zero.
pub fn tally<'w>(first: &str, counts: impl IntoIterator<Item = (u64, &'w str)>) -> String {
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    counts.fold(first.to_owned(), |words, (count, word)| format!("{words}, {count} {word}"))
}

fn last_events(allocation: &Allocation) -> Vec<String> {
    let Allocation { id, task_group, node_name, client_description, .. } = allocation;
    let (id, tasks) = (short(id), || allocation.task_states.iter().flatten());
    let is_culprit = |task: &TaskState| task.failed || task.restarts > 0;
    let has_culprit = tasks().any(|(_, task)| is_culprit(task));

    let place = format!("allocation {id} of group {task_group} on {node_name}");
    let mut lines = Vec::new();
    for (name, task) in tasks().filter(|(_, task)| is_culprit(task) || !has_culprit) {
        lines.push(format!("task {name}, in {place}:"));
        let events = task.events.as_deref().unwrap_or_default();
        let line = |event: &TaskEvent| format!("  {}: {}", event.r#type, event.display_message);
        lines.extend(events[events.len().saturating_sub(MOST_EVENTS)..].iter().map(line));
    }
    if lines.is_empty() {
        let line = format!("{place} is {}: {client_description}", allocation.client_status);
        lines.push(line.trim_end_matches([':', ' ']).to_owned());
    }
    lines
}
