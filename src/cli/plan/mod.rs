//! `jobc plan`.

mod answer;
mod command;
mod extras;
mod job_plan;
mod needs;
mod page;
mod table;

use std::collections::HashMap;

use clap::Args;
use serde_json::{Value, json};

pub use self::job_plan::JobPlan;

use self::command::RunCommand;
use self::job_plan::Live;
use self::needs::Needs;
use self::page::Page;
use self::table::{Row, State};
use crate::connection::announce;
use crate::counts::Registration;
use crate::failure::Failure;
use crate::fleet::inventory::Entry;
use crate::fleet::{ClusterArguments, Fleet, several_at_once};
use crate::options::ReportFormat;
use crate::output;
use crate::run::standing;
use crate::terminal::{plain, say};

#[derive(Args)]
pub struct PlanArguments {
    /// Exit with status 3 if any job would change, has failed, or is no longer in the project
    #[arg(long)]
    exit_code: bool,
    /// How the result is printed
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: ReportFormat,
    #[command(flatten)]
    registration: Registration,
    #[command(flatten)]
    shared: ClusterArguments,
}

/// One job that cannot be planned does not hide the others' plans.
pub fn plan(arguments: &PlanArguments) -> Result<(), Failure> {
    let shared = &arguments.shared;
    let fleet = shared.open(true)?;
    let (client, is_lone) = (&fleet.client, shared.selection.lone_file().is_some());
    let targets = Vec::from_iter(fleet.members.iter().map(|it| &it.target));
    announce(client, &targets, is_lone);

    let variables =
        fleet.compiler.awaited_variables(&Vec::from_iter(targets.iter().map(|it| &it.body)));
    let variables =
        HashMap::<_, _>::from_iter(targets.iter().map(|it| (&it.namespace, &it.id)).zip(variables));
    let needs = Needs::default();
    let lives = Vec::from_iter(fleet.members.iter().zip(Live::of_each(&fleet)));
    let answers = several_at_once(&lives, |(member, live)| {
        let target = &member.target;
        let plan = live.clone().and_then(|live| {
            let (registration, options) = (&arguments.registration, &shared.options);
            JobPlan::ask_knowing(Some(live), client, member, registration, options, fleet.release)
        });
        let plan = plan.and_then(|plan| {
            let live = plan.live.as_ref().filter(|_| !plan.is_change());
            Ok((live.map(|it| standing::of(client, target, it)).transpose()?.flatten(), plan))
        });
        let is_reachable = !matches!(plan, Err(jobc::cluster::Error::Unreachable(_)));
        (
            plan,
            if is_reachable {
                needs.unmet(client, target, &variables[&(&target.namespace, &target.id)])
            } else {
                Vec::new()
            },
        )
    });

    let command = is_lone.then(|| RunCommand::new(arguments, &targets, &fleet.compiler));
    let (mut rows, mut jobs, mut failures, mut kept) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (member, (answer, unmet)) in fleet.members.iter().zip(answers) {
        let target = &member.target;
        let (state, details, mut job) = match answer {
            Ok((standing, plan)) => {
                kept.extend(plan.live.as_ref().map(Entry::of));
                let command = command
                    .as_ref()
                    .map(|it| it.for_job(client, target, plan.answer.job_modify_index));
                let page = Page { target, plan, standing, unmet, command };
                (
                    page.state(),
                    if is_lone || page.has_news() { page.text() } else { String::new() },
                    page.json(),
                )
            }
            Err(error) => {
                let reasons = Vec::from_iter([error.to_string()].into_iter().chain(unmet.clone()))
                    .join("\n  ");
                failures.push(format!("cannot plan the job {:?}: {reasons}", target.id));
                let job = json!({ "id": target.id, "namespace": target.namespace, "error": error.to_string(), "warnings": unmet });
                let is_for_comment = arguments.format == ReportFormat::Markdown;
                (State::Error, if is_for_comment { plain(&reasons) } else { String::new() }, job)
            }
        };
        let file = member.file.display().to_string();
        (job["state"], job["file"]) = (json!(state), file.clone().into());
        jobs.push(job);
        rows.push(Row {
            state,
            id: target.id.clone(),
            namespace: target.namespace.clone(),
            file,
            details,
        });
    }
    for Entry(region, namespace, id, ..) in
        if failures.is_empty() { left_behind(&fleet, shared, &kept) } else { Vec::new() }
    {
        let state = State::NoLongerInTheProject;
        jobs.push(json!({ "id": id, "namespace": namespace, "region": region, "state": state }));
        rows.push(Row { state, id, namespace, file: String::new(), details: String::new() });
    }

    let differs = jobs.iter().any(|it| it["state"] != "unchanged" && it["error"].is_null());
    let pages =
        Vec::from_iter(rows.iter().map(|it| it.details.clone()).filter(|it| !it.is_empty()));
    rows.sort_by_key(|it| it.state);
    match arguments.format {
        ReportFormat::Json => output::print_json(format!(
            "{:#}",
            json!({ "changed": differs, "jobs": Value::from(jobs) })
        ))?,
        ReportFormat::Markdown => output::write_out(&table::in_markdown(&rows))?,
        ReportFormat::Text if is_lone => output::write_out(&pages.join("\n"))?,
        ReportFormat::Text => output::write_out(&table::text(&rows))?,
    }
    Failure::of_jobs(&failures)?;
    if differs && arguments.exit_code { Err(Failure::Differs) } else { Ok(()) }
}

/// The jobs that `run --prune` would stop.
fn left_behind(fleet: &Fleet, arguments: &ClusterArguments, kept: &[Entry]) -> Vec<Entry> {
    let Some(inventory) =
        fleet.inventory(arguments).filter(|_| fleet.why_not_whole(arguments).is_none())
    else {
        return Vec::new();
    };
    let others =
        inventory.entries(&fleet.client).and_then(|all| inventory.others(&fleet.client, all, kept));
    let others = others.unwrap_or_else(|error| {
        say(&format!("warning: jobs that are no longer in the project cannot be told: {error}"));
        Vec::new()
    });
    others.into_iter().filter_map(|(entry, is_due)| is_due.then_some(entry)).collect()
}
