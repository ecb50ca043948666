//! Where jobc and the server may differ. `docs/checks.md` has the same list.

use serde_json::Value;

use crate::server::Server;

/// Words of the server's complaint, and why jobc cannot make it.
const MISSES: &[(&str, &str)] = &[
    ("greater than configured job_max_count", "the limit on counts is a server's setting"),
    ("Multiregion jobs are unlicensed", "Enterprise takes `multiregion`"),
    ("numa scheduling requires Nomad Enterprise", "Enterprise takes `numa`"),
    ("task schedules requires Nomad Enterprise", "Enterprise takes `schedule`"),
    ("non-default Consul cluster requires Nomad Enterprise", "Enterprise takes other clusters"),
    ("non-default Vault cluster requires Nomad Enterprise", "Enterprise takes other clusters"),
    ("not enabled but used in the job", "the servers' settings say which Vault clusters there are"),
    (
        "no default identity is provided in agent configuration",
        "the servers' settings say which Vault clusters there are",
    ),
    ("Vault block with an empty list of policies", "the servers may have a default identity"),
    ("multiple Vault namespaces requires Nomad Enterprise", "Enterprise takes Vault namespaces"),
];

/// Words of jobc's complaint, and why it makes it of a job that the server takes.
const FALSE_ALARMS: &[(&str, &str)] = &[];

/// Nomad 1.7 and 1.8 do not read the JSON's `Identity`, which HCL gives no other name than `default`.
pub fn for_unread_identity(complaint: &str) -> Option<&'static str> {
    let is_old = Server::shared().version() < "1.9.0".parse().unwrap();
    (is_old && complaint.contains("].Identity."))
        .then_some("an old server does not check the default identity")
}

/// An old server hangs up where a later one says that it has no such Vault cluster.
pub fn for_hang_up(complaint: &str, job: &Value) -> Option<&'static str> {
    let groups = job["TaskGroups"].as_array().into_iter().flatten();
    let mut tasks = groups.filter_map(|group| group["Tasks"].as_array()).flatten();
    let is_other =
        |task: &Value| task["Vault"]["Cluster"].as_str().is_some_and(|it| it != "default");
    (complaint.contains("out of reach") && tasks.any(is_other))
        .then_some("the servers' settings say which Vault clusters there are")
}

pub fn for_miss(complaint: &str) -> Option<&'static str> {
    reason(MISSES, complaint)
}

pub fn for_false_alarm(complaint: &str) -> Option<&'static str> {
    reason(FALSE_ALARMS, complaint)
}

/// The server lists all that it finds, and one fault that is excused must not hide another.
fn reason(excuses: &[(&str, &'static str)], complaint: &str) -> Option<&'static str> {
    let is_heading = |line: &&str| line.trim().is_empty() || line.ends_with("occurred:");
    let reasons = complaint.lines().filter(|line| !is_heading(line)).map(|line| {
        excuses.iter().find(|(words, _)| line.contains(words)).map(|(_, reason)| *reason)
    });
    reasons.collect::<Option<Vec<_>>>()?.pop()
}
