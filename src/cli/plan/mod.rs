//! `jobc plan`.

mod answer;
mod command;
mod extras;
mod job_plan;
mod page;

use clap::Args;

use serde_json::json;

use self::command::RunCommand;
use self::job_plan::JobPlan;
use self::page::Page;
use crate::connection::{ClusterArguments, announce};
use crate::failure::Failure;
use crate::options::ResultFormat;
use crate::output;
use crate::release::Built;
use crate::report::accept;

#[derive(Args)]
pub struct PlanArguments {
    /// Exit with status 3 if any job would change
    #[arg(long)]
    exit_code: bool,
    /// Keep the count that each group has on the cluster
    #[arg(long)]
    preserve_counts: bool,
    /// Override soft-mandatory Sentinel policies
    #[arg(long)]
    policy_override: bool,
    #[command(flatten)]
    shared: ClusterArguments,
}

/// One job that cannot be planned does not hide the others' plans.
pub fn plan(arguments: &PlanArguments) -> Result<(), Failure> {
    let shared = &arguments.shared;
    let Built { compiler, release, compiled } =
        shared.build(|compiler, file| compiler.build_with_definitions(file))?;
    let (jobs, mut definitions): (Vec<_>, Vec<_>) =
        accept(compiled, &shared.options)?.into_iter().unzip();
    let (client, targets) = shared.open(jobs)?;
    definitions.retain(|it| targets.iter().any(|target| target.name == it.name));
    let command = RunCommand::new(arguments, &targets, &compiler);

    let is_text = shared.format == ResultFormat::Text;
    let (mut jobs, mut failures, mut differs) = (Vec::new(), Vec::new(), false);
    for (number, (target, definition)) in targets.iter().zip(&definitions).enumerate() {
        if is_text && number > 0 {
            output::write_out("\n")?;
        }
        announce(&client, target);
        match JobPlan::ask(&client, target, definition, arguments, release) {
            Ok(plan) => {
                differs |= plan.is_change();
                let command = command.for_job(&client, target, plan.answer.job_modify_index);
                let page = Page { target, plan, command };
                if is_text { output::write_out(&page.text())? } else { jobs.push(page.json()) }
            }
            Err(error) => {
                failures.push(format!("cannot plan the job {:?}: {error}", target.id));
                jobs.push(
                    json!({ "id": target.id, "namespace": target.namespace, "error": error }),
                );
            }
        }
    }
    if !is_text {
        output::print_json(format!("{:#}", json!({ "changed": differs, "jobs": jobs })))?;
    }
    Failure::of_jobs(&failures)?;
    if differs && arguments.exit_code { Err(Failure::Differs) } else { Ok(()) }
}
