//! What a version's allocations say: how far they are, and why they fail.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::api::{Allocation, Job, TaskEvent, short};
use super::clues::Clues;
use super::console::Progress;
use crate::terminal::counted;

const MOST_ALLOCATIONS: usize = 3;
const MOST_EVENTS: usize = 5;

/// The states of an allocation that will not do its work. See [`Allocation::state`].
const BROKEN: [&str; 6] = ["failed", "stopped", "evicted", "killed", "lost", "unknown"];

/// The allocations of one version of a job: first those at their goal, then the active, then the newest.
pub struct Allocations<'j> {
    all: Vec<Allocation>,
    job: &'j Job,
}

/// The state in which an allocation counts as a success.
fn goal(job: &Job) -> &'static str {
    if job.is_batch() { "complete" } else { "running" }
}

impl<'j> Allocations<'j> {
    pub fn of(job: &'j Job, mut all: Vec<Allocation>) -> Allocations<'j> {
        all.retain(|allocation| allocation.job_version == job.version);
        all.sort_by_key(|it| Reverse((it.state() == goal(job), it.is_active(), it.create_index)));
        Allocations { all, job }
    }

    /// The running allocations and, for each other place in a group, the first in sorted order.
    /// A batch job's stopped allocation stays, as its work is not done.
    fn current(&self) -> impl Iterator<Item = &Allocation> {
        let mut places = BTreeSet::new();
        self.all.iter().filter(move |it| {
            let node = self.job.is_on_every_node().then_some(&it.node_id);
            let counts = self.job.is_batch() || it.is_wanted() && it.next_allocation.is_empty();
            let is_running = it.state() == "running";
            // A running allocation takes its place too, so that no other is kept for it.
            let is_first = (counts || is_running) && places.insert((&it.name, node));
            is_first || is_running
        })
    }

    /// Whether each group has all its allocations, and each of them is at its goal.
    pub fn are_at_goal(&self) -> bool {
        let count = |name: &str| self.current().filter(|it| it.task_group == name).count();
        self.current().next().is_some()
            && self.current().all(|it| it.state() == goal(self.job))
            && self.job.active_groups().all(|group| count(&group.name) >= group.count)
    }

    pub fn any_is(&self, state: &str) -> bool {
        self.current().any(|allocation| allocation.state() == state)
    }

    pub fn any_is_broken(&self) -> bool {
        self.current().any(|allocation| BROKEN.contains(&allocation.state()))
    }

    pub fn any_since(&self, index: u64) -> bool {
        self.all.iter().any(|allocation| allocation.create_index >= index)
    }

    pub fn has_group(&self, group: &str) -> bool {
        self.current().any(|allocation| allocation.task_group == group)
    }

    pub fn progress(&self) -> Vec<Progress> {
        let goal = goal(self.job);
        let mut groups = BTreeMap::<&str, Vec<&str>>::new();
        for allocation in self.current() {
            groups.entry(&allocation.task_group).or_default().push(allocation.state());
        }
        let progress = |(group, statuses): (&str, Vec<&str>)| {
            let count = |wanted| statuses.iter().filter(|status| **status == wanted).count() as u64;
            let others = ["running"].into_iter().chain(BROKEN).filter(|status| *status != goal);
            let words = tally(goal, others.map(|status| (count(status), status)));
            let total = statuses.len() as u64;
            Progress { group: group.to_owned(), done: count(goal), total, words }
        };
        groups.into_iter().map(progress).collect()
    }

    /// What is wrong with the allocations that failed, or else with those that are not yet well.
    pub fn explain(&self, is_deploying: bool, clues: &Clues) -> Vec<String> {
        let health = Allocation::health;
        let has_failed = |allocation: &&Allocation| {
            // A deployment stops allocations in the normal course of its work.
            let states = if is_deploying { &["failed"][..] } else { &BROKEN };
            states.contains(&allocation.state()) || health(allocation) == Some(false)
        };
        let is_late = |allocation: &&Allocation| {
            allocation.client_status == "pending" || is_deploying && health(allocation).is_none()
        };
        let mut failing: Vec<_> = match is_deploying {
            true => self.all.iter().filter(has_failed).collect(),
            false => self.current().filter(has_failed).collect(),
        };
        if failing.is_empty() {
            failing.extend(self.current().filter(is_late));
        }
        let shown = &failing[..failing.len().min(MOST_ALLOCATIONS)];
        let each = shown.iter().zip(clues.about(shown));
        let mut lines =
            Vec::from_iter(each.flat_map(|(one, clues)| [last_events(one), clues].concat()));
        if failing.len() > MOST_ALLOCATIONS {
            let rest = (failing.len() - MOST_ALLOCATIONS) as u64;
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
    let Allocation { id, task_group, node_name, .. } = allocation;
    let place = format!("allocation {} of group {task_group} on {node_name}", short(id));
    let mut lines = Vec::new();
    for (name, task) in allocation.suspects() {
        lines.push(format!("task {name}, in {place}:"));
        let events = task.events.as_deref().unwrap_or_default();
        let line = |event: &TaskEvent| format!("  {}: {}", event.r#type, event.display_message);
        lines.extend(events[events.len().saturating_sub(MOST_EVENTS)..].iter().map(line));
    }
    let state = allocation.state();
    if lines.is_empty() || state != "failed" && BROKEN.contains(&state) {
        let why = match allocation.is_wanted() {
            true => &allocation.client_description,
            false => &allocation.desired_description,
        };
        let line = format!("{place} is {state}: {why}");
        lines.insert(0, line.trim_end_matches([':', ' ']).to_owned());
    }
    lines
}
