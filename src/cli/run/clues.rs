//! What explains a failure beyond its events: checks, logs, and the lookups that templates wait for.
//!
//! All of it can be done without. Each read is tried once and briefly, and none changes the outcome.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use jobc::cluster::{Client, Error};
use jobc::printable;
use serde_json::Value;

use super::api::{Allocation, Job, Remote};
use super::console::Console;
use crate::terminal::counted;

/// The least time between two looks while a job is watched, and the most that one takes.
const INTERVAL: Duration = Duration::from_secs(1);
/// The most that the reads after a failure take together.
const PATIENCE: Duration = Duration::from_secs(3);
const MOST_SAMPLED: usize = 3;
const MOST_CHECKS: usize = 5;
const MOST_TASKS: usize = 3;
const CHECK_LINES: usize = 3;
const LOG_BYTES: usize = 64 << 10;
const LONGEST_LINE: usize = 400;

pub struct Clues<'c> {
    remote: Remote<'c>,
    job: &'c Job,
    log_lines: usize,
    last_look: Instant,
    /// The failing checks of each allocation, as last seen. A node forgets them when it stops the
    /// allocation, which a rollback does at once.
    checks: HashMap<String, Vec<String>>,
    said: HashSet<String>,
}

impl<'c> Clues<'c> {
    pub fn new(remote: Remote<'c>, job: &'c Job, log_lines: usize) -> Self {
        let (checks, said) = Default::default();
        Clues { remote, job, log_lines, last_look: Instant::now(), checks, said }
    }

    fn client_for(&self, time: Duration) -> Client {
        self.remote.client.with_deadline(Some(Instant::now() + time))
    }

    /// Says what templates wait for, and notes the checks that fail.
    pub fn look(&mut self, console: &Console) {
        if self.last_look.elapsed() < INTERVAL {
            return;
        }
        let (client, target) = (self.client_for(INTERVAL), self.remote.target);
        let list = client.peek(target, &["job", &target.id, "allocations"], &[]);
        let list = list.ok().flatten().and_then(|it| serde_json::from_value(it).ok());
        let mut all: Vec<Allocation> = list.unwrap_or_default();
        all.retain(|it| it.job_version == self.job.version && it.is_active());
        for allocation in &all {
            for (name, task) in allocation.task_states.iter().flatten() {
                let Some(lookups) = task.awaited_lookups() else { continue };
                let group = &allocation.task_group;
                let line =
                    format!("  task {name} of group {group}: a template waits for {lookups}");
                if self.said.insert(line.clone()) {
                    console.say(&line);
                }
            }
        }
        all.retain(|it| {
            it.client_status == "running" && it.health() != Some(true) && self.has_checks(it)
        });
        // The oldest are the first to miss their deadline.
        all.sort_by_key(|it| it.create_index);
        for allocation in all.iter().take(MOST_SAMPLED) {
            if let Ok(Some(lines)) = self.failing_checks(&client, allocation) {
                self.checks.insert(allocation.id.clone(), lines);
            }
        }
        self.last_look = Instant::now();
    }

    /// The lines for each allocation. Their nodes are asked at once, so a silent one hides no other.
    pub fn about(&self, allocations: &[&Allocation]) -> Vec<Vec<String>> {
        let client = &self.client_for(PATIENCE);
        std::thread::scope(|scope| {
            let mut groups = HashSet::new();
            let threads = Vec::from_iter(allocations.iter().map(|allocation| {
                // The allocations of one group mostly write the same.
                let has_logs = self.log_lines > 0 && groups.insert(&allocation.task_group);
                std::thread::Builder::new().spawn_scoped(scope, move || {
                    let mut lines = self.checks_of(client, allocation);
                    let started = allocation.suspects().filter(|it| has_logs && it.1.has_started());
                    lines.extend(
                        started
                            .take(MOST_TASKS)
                            .flat_map(|it| self.stderr(client, allocation, it.0)),
                    );
                    lines
                })
            }));
            threads
                .into_iter()
                .map(|it| it.ok().and_then(|it| it.join().ok()).unwrap_or_default())
                .collect()
        })
    }

    fn has_checks(&self, allocation: &Allocation) -> bool {
        !self.job.checked_services(&allocation.task_group, "nomad").is_empty()
    }

    fn checks_of(&self, client: &Client, allocation: &Allocation) -> Vec<String> {
        // The checks of a task that has crashed, or never started, fail as a matter of course.
        let mut tasks = allocation.task_states.iter().flatten();
        if allocation.state() == "failed" && !self.checks.contains_key(&allocation.id)
            || !tasks.any(|(_, task)| task.has_started())
        {
            return Vec::new();
        }
        let now = self.has_checks(allocation).then(|| self.failing_checks(client, allocation));
        let mut lines = match (now, self.checks.get(&allocation.id)) {
            (Some(Ok(Some(lines))), _) => lines,
            (_, Some(earlier)) => earlier.clone(),
            (Some(Err(error)), None) => vec![format!("its checks could not be read: {error}")],
            _ => Vec::new(),
        };
        let in_consul = self.job.checked_services(&allocation.task_group, "consul");
        if !in_consul.is_empty() {
            lines
                .push(format!("the output of the checks of {} is in Consul", in_consul.join(", ")));
        }
        lines
    }

    /// None if the node has no results, or only those of checks that have yet to run.
    fn failing_checks(
        &self,
        client: &Client,
        allocation: &Allocation,
    ) -> Result<Option<Vec<String>>, Error> {
        let path = ["client", "allocation", &allocation.id, "checks"];
        let answer = client.peek(self.remote.target, &path, &[])?.unwrap_or_default();
        let mut results = Vec::from_iter(answer.as_object().into_iter().flat_map(|it| it.values()));
        if results.iter().all(|it| it["Status"] == "pending") {
            return Ok(None);
        }
        results.retain(|it| it["Status"] != "success");
        results.sort_by_key(|it| ["Status", "Service", "Check"].map(|key| it[key].as_str()));
        let describe = |result: &&Value| {
            let [check, service, status, output] = ["Check", "Service", "Status", "Output"]
                .map(|key| result[key].as_str().unwrap_or_default());
            let code = result["StatusCode"]
                .as_u64()
                .map(|code| format!(", HTTP {code}"))
                .unwrap_or_default();
            let mut lines = vec![format!("check `{check}` of service {service}: {status}{code}")];
            lines.extend(self.clean(output).lines().take(CHECK_LINES).map(quoted));
            lines
        };
        let mut lines = Vec::from_iter(results.iter().take(MOST_CHECKS).flat_map(describe));
        if results.len() > MOST_CHECKS {
            lines.push(format!(
                "and {}",
                counted((results.len() - MOST_CHECKS) as u64, "other check")
            ));
        }
        Ok(Some(lines))
    }

    fn stderr(&self, client: &Client, allocation: &Allocation, task: &str) -> Vec<String> {
        let offset = LOG_BYTES.to_string();
        let query = [
            ("task", task),
            ("type", "stderr"),
            ("origin", "end"),
            ("offset", &offset),
            ("plain", "true"),
        ];
        let unread =
            |why: &str| vec![format!("the stderr of task {task} could not be read: {why}")];
        let log = match client.peek(
            self.remote.target,
            &["client", "fs", "logs", &allocation.id],
            &query,
        ) {
            Ok(Some(Value::String(log))) => self.clean(&log),
            Ok(_) => return unread("the node does not have it"),
            Err(Error::Refused { status: 403, .. }) => {
                return unread("the token lacks `read-logs`");
            }
            Err(error) => return unread(&error.to_string()),
        };
        let mut lines = Vec::from_iter(log.lines().rev().take(self.log_lines).map(quoted));
        if !lines.is_empty() {
            lines.push(format!("the stderr of task {task} ends with:"));
        }
        lines.reverse();
        lines
    }

    /// Masks a text before it is cut further, and again without its colours, which may split a Secret.
    fn clean(&self, text: &str) -> String {
        let mask = |text: &str| self.remote.client.mask_excerpt(self.remote.target, text);
        let lines = mask(text);
        // An escape sequence that is never closed takes no more than its own line.
        let lines = lines.lines().map(|line| anstream::adapter::strip_str(line).to_string());
        mask(Vec::from_iter(lines).join("\n").trim_end())
    }
}

/// The bar keeps a CI runner from taking the line for a command.
fn quoted(line: &str) -> String {
    let shown = &line[..line.floor_char_boundary(LONGEST_LINE)];
    printable(&format!("  | {shown}{}", if shown.len() < line.len() { "…" } else { "" }))
}
