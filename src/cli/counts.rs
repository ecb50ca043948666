//! Counts and resources that belong to the cluster, so that a deployment does not undo scaling.

use jobc::cluster::Target;
use serde_json::Value;

/// The flags that `plan` and `run` share about what is sent.
#[derive(clap::Args)]
pub struct Registration {
    /// Keep the count that each group has on the cluster
    #[arg(long)]
    pub preserve_counts: bool,
    /// Keep the resources that each task has on the cluster
    #[arg(long)]
    pub preserve_resources: bool,
    /// Override soft-mandatory Sentinel policies
    #[arg(long)]
    pub policy_override: bool,
}

impl Registration {
    /// The job as it is to be sent. jobc keeps values itself, so that a plan shows it and any Nomad takes it.
    pub fn body(&self, target: &Target, live: Option<&Value>) -> Value {
        let mut body = target.body.clone();
        keep_counts(&mut body, live, self.preserve_counts);
        if let Some(live) = live.filter(|_| self.preserve_resources) {
            for (group, live) in namesakes(&mut body, live, "TaskGroups") {
                for (task, live) in namesakes(group, live, "Tasks") {
                    task["Resources"] = live["Resources"].clone();
                }
            }
        }
        body
    }
}

/// Each element of a list, with the live one of the same name.
fn namesakes<'v>(
    own: &'v mut Value,
    live: &'v Value,
    list: &'v str,
) -> impl Iterator<Item = (&'v mut Value, &'v Value)> {
    let own = own.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
    own.filter_map(move |it| {
        live[list]
            .as_array()?
            .iter()
            .find(|other| other["Name"] == it["Name"])
            .map(|other| (it, other))
    })
}

/// Whether the group leaves its count to the autoscaler.
pub fn follows_scaling(group: &Value) -> bool {
    group["Scaling"].is_object() && group["Count"].is_null()
}

/// Gives the live count to each group that has `scaling` and no `count`, or to every group.
/// Both jobs are the API's `Job` object.
fn keep_counts(body: &mut Value, live: Option<&Value>, preserve_all: bool) {
    let Some(live_groups) = live.and_then(|job| job["TaskGroups"].as_array()) else { return };
    let groups = body.get_mut("TaskGroups").and_then(Value::as_array_mut);
    for group in groups.into_iter().flatten() {
        let is_scaled = group["Scaling"].is_object();
        if !(preserve_all || follows_scaling(group)) {
            continue;
        }
        let live_group = live_groups.iter().find(|live| live["Name"] == group["Name"]);
        let Some(mut count) = live_group.and_then(|live| live["Count"].as_u64()) else { continue };
        if is_scaled {
            // An unset minimum follows the count, and must not follow the live one.
            let min = group["Scaling"]["Min"].as_u64().or(group["Count"].as_u64()).unwrap_or(1);
            group["Scaling"]["Min"] = min.into();
            // The server refuses a count outside the limits, which the file may have moved.
            count = count.max(min).min(group["Scaling"]["Max"].as_u64().unwrap_or(u64::MAX));
        }
        group["Count"] = count.into();
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The group's count and minimum, beside a live group of 5.
    fn kept(mut group: Value, preserve_all: bool) -> (Option<u64>, Option<u64>) {
        group["Name"] = "web".into();
        let live =
            json!({ "TaskGroups": [{ "Name": "db", "Count": 9 }, { "Name": "web", "Count": 5 }] });
        let mut body = json!({ "TaskGroups": [group] });
        keep_counts(&mut body, Some(&live), preserve_all);
        let group = &body["TaskGroups"][0];
        (group["Count"].as_u64(), group["Scaling"]["Min"].as_u64())
    }

    #[test]
    fn only_a_scaled_group_with_no_count_keeps_the_live_one() {
        assert_eq!(kept(json!({ "Scaling": { "Max": 9 } }), false), (Some(5), Some(1)));
        assert_eq!(kept(json!({ "Count": 2, "Scaling": { "Max": 9 } }), false), (Some(2), None));
        assert_eq!(kept(json!({}), false), (None, None));
    }

    #[test]
    fn every_group_can_keep_its_count() {
        assert_eq!(kept(json!({ "Count": 2 }), true), (Some(5), None));
        assert_eq!(kept(json!({ "Count": 2, "Scaling": { "Max": 9 } }), true), (Some(5), Some(2)));
    }

    #[test]
    fn a_kept_count_stays_within_the_new_limits() {
        assert_eq!(kept(json!({ "Scaling": { "Max": 3 } }), false).0, Some(3));
        assert_eq!(kept(json!({ "Scaling": { "Min": 7, "Max": 9 } }), false).0, Some(7));
    }
}
