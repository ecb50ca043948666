//! Why the scheduler found no room, in words.

use serde_json::Value;

use crate::terminal::counted;

/// A line for each group of an evaluation's or a plan's `FailedTGAllocs`.
/// The lines hold the server's text, so mask them and make them plain before printing.
pub fn describe(failed_tg_allocs: &Value) -> Vec<String> {
    let line = |(group, metrics): (&String, &Value)| {
        let unplaced =
            counted(number(&metrics["CoalescedFailures"]).saturating_add(1), "allocation");
        format!("group {group}: cannot place {unplaced}: {}", reasons(metrics).join("; "))
    };
    entries(failed_tg_allocs).map(line).collect()
}

fn reasons(metrics: &Value) -> Vec<String> {
    let nodes = |count: &Value| counted(number(count), "node");
    let mut reasons = Vec::new();
    for (datacenter, available) in entries(&metrics["NodesAvailable"]) {
        if number(available) == 0 {
            reasons.push(format!("no node is ready in the datacenter {datacenter}"));
        }
    }
    for (filter, count) in entries(&metrics["ConstraintFiltered"]) {
        reasons.push(match filter.as_str() {
            "missing drivers" => format!("a task's driver is missing on {}", nodes(count)),
            // Nodes like one that a filter has already ruled out are not asked again.
            "computed class ineligible" => format!("the same filters rule out {}", nodes(count)),
            _ if filter.starts_with("missing ") => format!("{filter} on {}", nodes(count)),
            _ => format!("the constraint `{filter}` rules out {}", nodes(count)),
        });
    }
    for (resource, count) in entries(&metrics["DimensionExhausted"]) {
        reasons.push(match resource.split_once(": ") {
            Some((_, cause)) => format!("{cause} on {}", nodes(count)),
            None => format!("{resource} is exhausted on {}", nodes(count)),
        });
    }
    let quotas = metrics["QuotaExhausted"].as_array().into_iter().flatten();
    reasons.extend(quotas.filter_map(Value::as_str).map(|limit| format!("over quota: {limit}")));

    if reasons.is_empty() {
        reasons.push(if number(&metrics["NodesEvaluated"]) > 0 {
            format!("none of {} fits", nodes(&metrics["NodesEvaluated"]))
        } else if let Some(pool) = metrics["NodePool"].as_str().filter(|pool| !pool.is_empty()) {
            format!("no node is ready in the job's datacenters and the node pool {pool}")
        } else {
            "no node is ready in the job's datacenters and node pool".to_owned()
        });
    }
    reasons
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_cause_is_named() {
        let failed = json!({
            "db": { "NodesEvaluated": 0, "NodePool": "gpu" },
            "web": {
                "CoalescedFailures": 2,
                "NodesEvaluated": 5,
                "ConstraintFiltered": { "${meta.rack} = a": 2, "missing drivers": 1 },
                "DimensionExhausted": { "memory": 1, "network: reserved port collision http=80": 1 },
                "QuotaExhausted": ["cpu exhausted (900 needed > 500 limit)"],
            },
        });
        let expected = [
            "group db: cannot place 1 allocation: \
             no node is ready in the job's datacenters and the node pool gpu",
            "group web: cannot place 3 allocations: \
             the constraint `${meta.rack} = a` rules out 2 nodes; \
             a task's driver is missing on 1 node; memory is exhausted on 1 node; \
             reserved port collision http=80 on 1 node; \
             over quota: cpu exhausted (900 needed > 500 limit)",
        ];
        assert_eq!(describe(&failed), expected);
        assert!(describe(&Value::Null).is_empty());
    }
}
