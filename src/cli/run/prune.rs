//! `--prune`: stops the jobs that the project deployed and no longer has.

use jobc::cluster::Client;

use super::console::is_interrupted;
use super::outcome::{Outcome, Report, Status};
use crate::fleet::inventory::{Entry, Inventory};
use crate::stop::{Manner, stop_one};
use crate::terminal::say;

/// `before` is the inventory from before this run, so what another run has added since is safe.
pub fn prune(
    client: &Client,
    inventory: &Inventory,
    before: Vec<Entry>,
    kept: &[Entry],
) -> Result<Vec<Report>, String> {
    let mut reports = Vec::new();
    for (entry, is_due) in inventory.others(client, before, kept).map_err(|it| it.to_string())? {
        if is_interrupted() {
            return Err("the run was interrupted".to_owned());
        }
        if is_due {
            let target = entry.target().map_err(|it| it.to_string())?;
            let mut report = Report::new(&target);
            let outcome = match stop_one(client, &target, &Manner::default()) {
                Ok(_) => {
                    Outcome::new(Status::Pruned, "is no longer in the project, and is stopped")
                }
                Err(why) => Outcome::new(
                    Status::Error,
                    "is no longer in the project, and could not be stopped",
                )
                .because([why]),
            };
            report.conclude(outcome, &target);
            if reports.push_mut(report).status.is_failure() {
                continue;
            }
        }
        if let Err(error) = inventory.forget(client, &entry) {
            say(&format!(
                "warning: {:?} stays in the inventory {:?}: {error}",
                entry.2, inventory.path
            ));
        }
    }
    Ok(reports)
}
