//! Scenarios in which the cluster or the way to it misbehaves, and the command must still say what
//! happened.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::harness::{Job, press_ctrl_c};
use super::proxy::{Answer, Request};

/// Answers the first `times` reads of one of the job's lists itself.
fn list_as(list: &str, times: usize, answer: Answer) -> impl Fn(&Request) -> Answer {
    move |request| match request.path.ends_with(list) && request.number <= times {
        true => answer.clone(),
        false => request.pass(),
    }
}

pub fn stopped_batch(job: Job) {
    let ran = job.run_until("type=batch, --timeout=40s", "1 running", |_| job.stop_allocation());
    ran.says("was cut short").says("is stopped").is(4, "failed");
}

pub fn forced_drain(job: Job) {
    let ran = job.run_until("type=batch, --timeout=40s", "1 running", |_| {
        let node = job.read("/allocations")[0]["NodeID"].take();
        let path = format!("node/{}/drain", node.as_str().unwrap());
        job.server.request("PUT", &path, &json!({ "DrainSpec": { "Deadline": -1 } })).unwrap();
    });
    ran.says("was cut short").is(4, "failed");
}

/// A single node cannot be lost, and only Nomad 2.0 kills for `max_run_duration`.
pub fn broken_batch(job: Job) {
    let words = "type=batch, script=true";
    job.run(words).is(0, "completed");
    for (key, value, state) in [
        ("ClientStatus", "lost", "is lost"),
        ("ClientStatus", "unknown", "is unknown"),
        ("DesiredStatus", "evict", "is evicted"),
        ("ClientDescription", "allocation exceeded max_run_duration", "is killed"),
    ] {
        let ran = job.bent("run", words, |request| match request.path.ends_with("/allocations") {
            true => request.pass().with_each(|allocation| allocation[key] = value.into()),
            false => request.pass(),
        });
        ran.says(state).is(4, "failed");
    }
}

pub fn missing_lists(job: Job) {
    let words = "script=exit 7, healthy_after=1m";
    job.run(words).is(4, "failed");
    for answer in [Answer::of(404, "404 page not found"), Answer::of(200, "null")] {
        job.bent("run", words, list_as("/deployments", 2, answer)).is(4, "failed");
    }
    let never = list_as("/deployments", usize::MAX, Answer::of(404, ""));
    job.bent("run", &format!("{words}, --timeout=2s"), never).is(4, "timed_out");
}

/// An empty list may be an old one.
pub fn stale_lists(job: Job) {
    let empty = |list| list_as(list, usize::MAX, Answer::of(200, "[]"));
    job.bent("run", "--timeout=3s", empty("/deployments")).is(4, "timed_out");
    let job = Job { name: "stale-batch", ..job };
    for (number, list) in ["/evaluations", "/allocations"].into_iter().enumerate() {
        let words = format!("type=batch, script=exit {number}, --timeout=3s");
        job.bent("run", &words, empty(list)).is(4, "timed_out");
    }
}

pub fn stale_job(job: Job) {
    let first = OnceLock::new();
    let with_old_reads = |words, times| {
        job.bent("run", words, |request| match request.reads_job() && request.number <= times {
            true => first.get_or_init(|| request.pass()).clone(),
            false => request.pass(),
        })
    };
    job.run("count=0").is(0, "registered");
    assert_eq!(with_old_reads("count=0, note=b", 3).is(0, "registered")["version"], 1);
    assert_eq!(with_old_reads("count=0, note=b", 1).is(0, "unchanged")["version"], 1);
}

pub fn unconfirmed_stop(job: Job) {
    job.run("parallel=0").is(0, "running");
    let ran = job.bent("stop", "--detach", |request| match &*request.method {
        "DELETE" => Answer::of(200, "{}"),
        _ => request.pass(),
    });
    ran.says("may or may not have been made").is(4, "failed");

    for (status, body) in [(404, ""), (200, "null")] {
        let answer = Answer::of(status, body);
        job.run(&format!("parallel=0, note=n{status}")).is(0, "running");
        job.bent("stop", "", list_as("/allocations", 2, answer)).is(0, "stopped");
        let all = job.read("/allocations");
        assert!(all.as_array().unwrap().iter().all(|one| one["ClientStatus"] == "complete"));
    }
}

pub fn early_interrupt(job: Job) {
    for (is_write, answer) in
        [(false, Answer::Stall), (false, Answer::of(503, "")), (true, Answer::of(429, ""))]
    {
        let ran = job.bent("run", "", |request| {
            let is_due = if is_write { request.is_registration() } else { request.reads_job() };
            if !is_due || request.number > 1 {
                return request.pass();
            }
            press_ctrl_c(request.process);
            answer.clone()
        });
        ran.says("was not sent").is(130, "interrupted");
        assert!(!job.exists());
    }
}

pub fn unknown_field(job: Job) {
    let (words, named) = ("count=0, future=true", "does not know `next_years_limit`");
    let planned = |words| job.jobc("plan", words).jobs[0]["warnings"].to_string();
    assert!(!planned("").contains("know"), "{}", planned(""));
    assert!(planned(words).contains(named), "{}", planned(words));
    job.run(&format!("{words}, --deny-warnings")).says(named).is(4, "error");
    assert!(!job.exists());

    job.run(words).says(named).is(0, "registered");
    assert!(planned(words).contains(named), "{}", planned(words));
    assert_eq!(job.run("count=0").is(0, "unchanged")["warnings"], Value::Null);
}

/// The field is in the stdlib, but newer than the tests' Nomad. Only `--nomad` gets it past the check.
pub fn newer_field(job: Job) {
    let words = "type=batch, count=0, limited=true, --nomad=2.0";
    let named = "does not know `max_run_duration`";
    let warnings = job.jobc("plan", words).jobs[0]["warnings"].to_string();
    assert!(warnings.contains(named), "{warnings}");
    job.run(words).says(named);
}

/// It lasts longer than the attempts at a request before the job is sent.
pub fn outage(job: Job) {
    let start = OnceLock::new();
    let ran = job.bent("run", "", |request| {
        let is_down = request.path.ends_with("/evaluations")
            && start.get_or_init(Instant::now).elapsed() < Duration::from_secs(8);
        if is_down { Answer::HangUp } else { request.pass() }
    });
    ran.says("Still trying").is(0, "deployed");
}

pub fn stalled_reads(job: Job) {
    for path in ["job/stalled-reads", "job/stalled-reads/evaluations"] {
        let start = OnceLock::new();
        let ran = job.bent("run", "--timeout=2s", |request| {
            if request.path != path {
                return request.pass();
            }
            start.get_or_init(Instant::now);
            Answer::Stall
        });
        ran.is(4, "timed_out");
        assert!(start.get().unwrap().elapsed() < Duration::from_secs(8));
    }
}

pub fn leaderless(job: Job) {
    let (ran, sent) = job.run_relayed("count=0", |request| match request.number {
        1 => Answer::of(500, "No cluster leader"),
        _ => request.pass(),
    });
    assert_eq!((sent, &ran.is(0, "registered")["version"]), (2, &json!(0)));
}

pub fn broken_forwarding(job: Job) {
    let breaks =
        ["rpc error: read tcp: connection reset by peer", "session shutdown", "stream closed"];
    for (number, text) in breaks.into_iter().enumerate() {
        let words = format!("count=0, note=n{number}");
        let (ran, sent) =
            job.run_relayed(&words, |request| request.pass_but(Answer::of(500, text)));
        assert_eq!((sent, &ran.is(0, "registered")["changed"]), (1, &json!(true)), "{text}");
    }

    let (ran, sent) = job.run_relayed("count=0, note=b", |_| Answer::of(200, "{}"));
    ran.says("may or may not have been made").is(4, "error");
    assert_eq!(sent, 1);
}

pub fn no_datacenter(job: Job) {
    job.run("type=sysbatch, datacenter=moon").says("no node is ready").is(4, "failed");
}
