//! `jobc rollback`.

use clap::Args;
use jobc::cluster::{Client, Error, Target};
use jobc::{Compiler, Diff, Effect};
use serde_json::Value;

use super::api::Remote;
use super::console::{self, Console};
use super::outcome::{Outcome, Report};
use super::{Watching, conclude, register};
use crate::changes::{self, Places};
use crate::connection::{Connection, announce};
use crate::failure::Failure;
use crate::options::{Options, ResultFormat};
use crate::output;

#[derive(Args)]
pub struct RollbackArguments {
    /// The job's ID on the cluster
    #[arg(long, value_name = "NAME")]
    job: String,
    /// The version to go back to [default: the last stable one that differs from the current one]
    #[arg(long, value_name = "VERSION")]
    to: Option<u64>,
    #[command(flatten)]
    watching: Watching,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    connection: Connection,
}

pub fn rollback(arguments: &RollbackArguments) -> Result<(), Failure> {
    let RollbackArguments { job, to, watching, options, connection } = arguments;
    let settings = connection.without_files(options)?;
    let mut target =
        Target::of_id(job, &settings).map_err(|error| Failure::Usage(error.to_string()))?;
    let client = connection.client()?;
    announce(&client, &[&target], true);
    let (current, earlier, diff) =
        versions(&client, &target, *to).map_err(|error| Failure::Cluster(error.to_string()))?;
    if watching.format == ResultFormat::Text {
        output::print(format!(
            "From version {} back to version {}:",
            current["Version"], earlier["Version"]
        ))?;
        let text = diff.map(|it| {
            changes::text(&it, Places::Hidden, |group| changes::verdict(group.effect).to_owned())
        });
        output::write_out(text.as_deref().unwrap_or("The two cannot be compared.\n"))?;
    }

    // The tasks' logs may quote them.
    if let Some(definition) = Compiler::new().stored_definition(&earlier).value {
        target.mask_credentials_of(&definition);
    }
    console::catch_interrupt();
    let (mut report, mut console) = (Report::new(&target), Console::new(&target));
    let sender = watching.client(&client);
    let outcome = register::revert(Remote { client: &sender, target: &target }, &current, earlier)
        .map_err(Outcome::not_registered)
        .and_then(|sent| {
            watching.follow(
                &client,
                &target,
                &mut console,
                &mut report,
                watching.detach,
                |remote, console, report| register::confirm(remote, sent, console, report),
            )
        });
    let (Ok(outcome) | Err(outcome)) = outcome;
    report.conclude(outcome, &target);
    if watching.format == ResultFormat::Text && !report.status.is_failure() {
        output::print(report.text())?;
    }
    conclude(&[report], watching.format)
}

/// The current version, the one to go back to, and what that changes.
fn versions(
    client: &Client,
    target: &Target,
    wanted: Option<u64>,
) -> Result<(Value, Value, Option<Diff>), Error> {
    let Target { id, namespace, .. } = target;
    let answer = client.read(target, &["job", id, "versions"])?.unwrap_or_default();
    let mut all = answer["Versions"].as_array().cloned().unwrap_or_default();
    all.sort_by_key(|it| std::cmp::Reverse(it["Version"].as_u64()));
    let Some((current, earlier)) = all.split_first() else {
        return Err(Error::Invalid(format!(
            "there is no job {id:?} in the namespace {namespace:?}"
        )));
    };
    let stored = |job: &Value| Compiler::new().stored_definition(job).value;
    let old = stored(current);
    let compared = |it: &Value| Diff::between(Some(old.as_ref()?), Some(&stored(it)?));
    let differs = |it: &Value| {
        current["Stop"] == true || compared(it).is_none_or(|diff| diff.effect != Effect::Unchanged)
    };
    let found = earlier.iter().find(|it| match wanted {
        Some(version) => it["Version"] == version,
        None => it["Stable"] == true && it["Stop"] != true && differs(it),
    });
    let found = found.ok_or_else(|| {
        let lack = match wanted {
            Some(version) => format!("has no earlier version {version}"),
            None => "has no earlier stable version that differs".to_owned(),
        };
        let known = Vec::from_iter(earlier.iter().map(|it| it["Version"].to_string())).join(", ");
        let advice =
            if known.is_empty() { String::new() } else { format!("; `--to` takes {known}") };
        Error::Invalid(format!(
            "the job {id:?} is at version {}, and {lack}{advice}",
            current["Version"]
        ))
    })?;
    Ok((current.clone(), found.clone(), compared(found)))
}
