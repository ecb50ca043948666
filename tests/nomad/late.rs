//! Jobs that jobc says will fail later, on a real node: the server takes each, and none runs.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::binary::Folder;
use crate::cluster::Cluster;

/// The rule, what is added to a job that runs, and words of the node's complaint.
const MISTAKES: &[(&str, &str, &str)] = &[
    ("wrong-value", "task.app.config.oom_score_adj = 1.5", "failed to decode"),
    ("arguments-in-command", r#"task.app.config.command = "/bin/echo hi""#, "could not be found"),
    ("unusable-template-path", r#"task.app.template."local/".data = "a""#, "Template failed"),
    (
        "unusable-template-path",
        r#"task.app.template."local/a".source = "../../../a""#,
        "source path escapes",
    ),
    (
        "conflicting-network-option",
        r#"service.shop = { provider = "nomad", address_mode = "alloc" }"#,
        "no allocation network status",
    ),
];

fn folder_with(name: &str, items: &str) -> Folder {
    let job = format!(
        r#"job.{name}.type = "batch"
        job.{name}.group.main = {{
          restart.attempts = 0
          reschedule = {{ attempts = 0, unlimited = false }}
          task.app = {{ driver = "raw_exec", config.command ?= "/bin/true" }}
          {items}
        }}"#
    );
    Folder::new().with("job.jl", job)
}

/// The job's allocation, once it has ended.
fn outcome(cluster: &Cluster, name: &str) -> Value {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let path = format!("job/{name}/allocations");
        let allocation = cluster.0.request("GET", &path, &Value::Null).unwrap()[0].clone();
        if matches!(allocation["ClientStatus"].as_str(), Some("complete" | "failed")) {
            return allocation;
        }
        assert!(Instant::now() < deadline, "{name} did not end: {allocation}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn what_fails_later_fails_on_a_real_node() {
    let mut jobs = vec![folder_with("sound", "").run("build job.jl").json()["Job"].clone()];
    for (index, (rule, items, _)) in MISTAKES.iter().enumerate() {
        let built = folder_with(&format!("late{index}"), items).run("build job.jl --lenient");
        assert!(built.errors.contains(&format!("[{rule}]")), "{items}: {}", built.errors);
        jobs.push(serde_json::from_str::<Value>(&built.out).unwrap()["Job"].clone());
    }

    let cluster = Cluster::start();
    cluster.register(&jobs);
    assert_eq!(outcome(&cluster, "sound")["ClientStatus"], "complete");
    for (index, (_, items, complaint)) in MISTAKES.iter().enumerate() {
        let allocation = outcome(&cluster, &format!("late{index}"));
        assert_eq!(allocation["ClientStatus"], "failed", "{items}");
        let states = allocation["TaskStates"].to_string();
        assert!(states.contains(complaint), "{items}: {states}");
    }

    // A job is placed only on a node that lists its signals.
    let read = |path: &str| cluster.0.request("GET", path, &Value::Null).unwrap();
    let node = read(&format!("node/{}", read("nodes")[0]["ID"].as_str().unwrap()));
    let offered = Vec::from_iter(node["Attributes"]["os.signals"].as_str().unwrap().split(','));
    for signal in offered.iter().chain(&["SIGCHLD", "SIGURG", "SIGVTALRM", "SIGPWR"]) {
        let folder = folder_with("signal", &format!(r#"task.app.kill_signal = "{signal}""#));
        assert_eq!(folder.run("check job.jl").status == 0, offered.contains(signal), "{signal}");
    }
}
