//! A plan, for people and for programs.

use jobc::cluster::Target;
use jobc::{Effect, GroupDiff};
use serde_json::{Value, json};

use super::answer::Allocations;
use super::job_plan::JobPlan;
use super::table::State;
use crate::changes::{self, Places};
use crate::placement;
use crate::run::standing::Standing;
use crate::terminal::{counted, plain};

pub struct Page<'a> {
    pub target: &'a Target,
    pub plan: JobPlan,
    pub standing: Option<Standing>,
    /// What the job needs and the cluster lacks.
    pub unmet: Vec<String>,
    /// The command that carries the plan out, if it is that of one file.
    pub command: Option<String>,
}

impl Page<'_> {
    pub fn state(&self) -> State {
        match (&self.standing, self.plan.diff.effect) {
            (Some(Standing::Failed(_)), _) => State::Failed,
            (Some(Standing::AwaitingPromotion), _) => State::AwaitingPromotion,
            (_, Effect::Unchanged) => State::Unchanged,
            _ if self.plan.is_stopped => State::Stopped,
            _ if self.plan.live.is_none() => State::New,
            (_, Effect::Refused) => State::Error,
            (_, Effect::Restart) => State::Restarted,
            _ => State::ChangedInPlace,
        }
    }

    /// Whether the table does not say it all.
    pub fn has_news(&self) -> bool {
        self.state() != State::Unchanged
            || !self.unmet.is_empty()
            || !self.failures().is_empty()
            || !self.plan.dropped.is_empty()
    }

    /// Lines that each end in a break.
    pub fn text(&self) -> String {
        let JobPlan { diff, extras, .. } = &self.plan;
        let mut text = changes::text(diff, Places::Shown, |group| self.group_summary(group));
        if self.standing.is_some() {
            text = format!(
                "{}{}\n",
                text.trim_end().trim_end_matches(changes::verdict(Effect::Unchanged)),
                self.state().words()
            );
        }
        let sections = [
            ("Nomad also changes", extras.clone()),
            ("Notes", self.notes()),
            ("Placement failures", self.failures()),
            ("Warnings", self.warnings()),
        ];
        for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
            text += &format!("\n{title}:\n");
            for line in lines {
                text += &format!("  {}\n", plain(&line.replace('\n', " ")));
            }
        }
        if let Some(command) = self
            .command
            .as_ref()
            .filter(|_| self.plan.is_change() && diff.effect != Effect::Refused)
        {
            text += "\nTo do this, unless the job changes on the cluster first:\n";
            text += &format!("  {command}\n");
        }
        text
    }

    pub fn json(&self) -> Value {
        let JobPlan { diff, extras, answer, is_stopped, .. } = &self.plan;
        let mut job = json!(diff);
        for (index, group) in diff.groups.iter().enumerate() {
            job["groups"][index]["allocations"] = json!(self.allocations(group));
        }
        job["index"] = answer.job_modify_index.into();
        job["stopped"] = (*is_stopped).into();
        job["server_changes"] = extras.clone().into();
        job["placement_failures"] = self.failures().into();
        job["warnings"] = self.warnings().into();
        job["next_launch"] = self.next_launch().into();
        job["command"] = self.command.clone().into();
        job
    }

    /// The server also counts for a job that only launches others, and for a mere new version number.
    fn allocations(&self, group: &GroupDiff) -> Allocations {
        if self.plan.is_launcher || group.effect == Effect::Unchanged {
            return Allocations::default();
        }
        let mut allocations = self.plan.answer.allocations(&group.name);
        // For a job that runs on every node, the server counts each update as a placement too.
        if matches!(self.target.body["Type"].as_str(), Some("system" | "sysbatch")) {
            let updates =
                allocations.destructive_update.saturating_add(allocations.in_place_update);
            allocations.place = allocations.place.saturating_sub(updates);
        }
        allocations
    }

    fn group_summary(&self, group: &GroupDiff) -> String {
        let allocations = self.allocations(group);
        let steps = [
            (allocations.place, "to place"),
            (allocations.canary, "to place as a canary"),
            (allocations.destructive_update, "to replace"),
            (allocations.in_place_update, "to update"),
            (allocations.migrate, "to migrate"),
            (allocations.stop, "to stop"),
            (allocations.ignore, if allocations.restarts() { "to follow" } else { "to leave" }),
        ];
        let steps = steps.iter().filter(|(count, _)| *count > 0);
        let steps: Vec<String> = steps.map(|(count, step)| format!("{count} {step}")).collect();
        let verdict = changes::verdict(group.effect);
        if steps.is_empty() { verdict.into() } else { format!("{verdict} ({})", steps.join(", ")) }
    }

    fn next_launch(&self) -> Option<&str> {
        // Go writes no time as the year 1, and a parameterized job waits to be dispatched.
        let time = self.plan.answer.next_periodic_launch.as_deref();
        time.filter(|time| {
            !time.starts_with("0001") && self.target.body["ParameterizedJob"].is_null()
        })
    }

    fn notes(&self) -> Vec<String> {
        let JobPlan { answer, is_stopped, .. } = &self.plan;
        let is_behind = answer.all_allocations().any(Allocations::restarts);
        let notes = [
            self.standing.as_ref().map(|standing| match standing {
                Standing::Failed(why) => format!(
                    "the job is as its file says; {}; `jobc run --force` tries it again",
                    self.target.mask(why)
                ),
                Standing::AwaitingPromotion => {
                    "its canaries are healthy; `jobc run --promote` goes on".to_owned()
                }
            }),
            is_stopped.then(|| "the job is stopped, and would start again".to_owned()),
            (is_behind && !self.plan.is_change())
                .then(|| "Nomad has yet to replace allocations of an earlier version".to_owned()),
            self.next_launch().map(|time| format!("the next launch is at {time}")),
        ];
        notes.into_iter().flatten().collect()
    }

    fn failures(&self) -> Vec<String> {
        let lines = placement::describe(&self.plan.answer.failures);
        lines.iter().map(|line| self.target.mask(line)).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let JobPlan { diff, answer, dropped, .. } = &self.plan;
        let falls = diff.groups.iter().filter_map(|group| {
            let (old, new) = group.old_count.zip(group.new_count).filter(|(old, new)| new < old)?;
            Some(format!("the count of group {:?} falls from {old} to {new}", group.name))
        });
        let evictions = answer.preemptions().into_iter().map(|(job, count)| {
            format!("{} of the job {job:?} would be evicted", counted(count, "allocation"))
        });
        let of_server = evictions.chain(answer.warnings().into_iter().map(str::to_owned));
        let of_server = of_server.map(|line| self.target.mask(&line));
        dropped.iter().chain(&self.unmet).cloned().chain(falls).chain(of_server).collect()
    }
}
