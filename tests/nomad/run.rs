//! `jobc run` on a real node. The scenarios share one agent and run at once; `SCENARIO=canary`
//! chooses by name.

mod clues;
mod faults;
mod harness;
mod proxy;

use serde_json::{Value, json};

use self::clues::*;
use self::faults::*;
use self::harness::{Job, Ran, press_ctrl_c};
use self::proxy::Answer;
use crate::binary::project;
use crate::cluster::Cluster;

macro_rules! named {
    ($($scenario:ident),* $(,)?) => { [$((stringify!($scenario), $scenario as fn(Job))),*] };
}

#[test]
fn jobs_run_on_a_real_node() {
    let scenarios = named![
        updates,
        stale_index,
        no_room,
        no_node,
        auto_revert,
        failed_version,
        canary,
        batch,
        batch_retry,
        launched_later,
        system,
        no_deployment,
        kept_count,
        time_out,
        interrupt,
        superseded,
        lost_answer,
        secret,
        several_jobs,
        stopped_batch,
        broken_batch,
        missing_lists,
        stale_lists,
        stale_job,
        unconfirmed_stop,
        early_interrupt,
        unknown_field,
        newer_field,
        outage,
        stalled_reads,
        leaderless,
        broken_forwarding,
        no_datacenter,
        why_check,
        why_stderr,
        why_unread,
        why_template,
        why_rollback,
    ];
    let chosen = std::env::var("SCENARIO").unwrap_or_default();
    let is_chosen = |name: &str| name.contains(&chosen);
    let is_known = is_chosen("forced_drain") || scenarios.iter().any(|(name, _)| is_chosen(name));
    assert!(is_known, "no scenario's name has {chosen:?}");
    let cluster = Cluster::start();
    let server = &cluster.0;
    let failed: Vec<_> = std::thread::scope(|scope| {
        let start = |(name, scenario): (&'static str, fn(Job))| {
            let thread = std::thread::Builder::new().name(name.into());
            let id = name.replace('_', "-");
            (name, thread.spawn_scoped(scope, move || scenario(Job { server, name: &id })).unwrap())
        };
        let scenarios = scenarios.into_iter().filter(|(name, _)| is_chosen(name));
        let threads: Vec<_> = scenarios.map(start).collect();
        threads.into_iter().filter_map(|(name, thread)| thread.join().err().map(|_| name)).collect()
    });
    assert!(failed.is_empty(), "{failed:?}");

    // A drain takes the node from every job, so it comes last.
    if is_chosen("forced_drain") {
        forced_drain(Job { server, name: "drained" });
    }
}

fn running(job: Job) -> Vec<Value> {
    let allocations = job.read("/allocations");
    let wanted = allocations.as_array().unwrap().iter().filter(|one| one["DesiredStatus"] == "run");
    wanted.map(|one| one["ID"].clone()).collect()
}

fn updates(job: Job) {
    let created = job.run("");
    created.says("namespace default").says("group main: 1/1 healthy");
    assert_eq!(created.is(0, "deployed")["deployment"], job.read("/deployment")["ID"]);
    let first = running(job);

    let again = job.run("");
    let report = again.is(0, "unchanged");
    assert_eq!((&report["changed"], &report["deployment"]), (&json!(false), &Value::Null));
    assert_eq!(report["index"], job.read("")["JobModifyIndex"]);
    let text = job.command("run", "").output().unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&text), "Job \"updates\" is unchanged at version 0.\n");

    assert_eq!(job.run("note=second").is(0, "deployed")["version"], 1);
    assert_eq!(running(job), first);
    assert_eq!(job.run("note=second, script=exec sleep 301").is(0, "deployed")["version"], 2);
    assert_ne!(running(job), first);
}

fn stale_index(job: Job) {
    let index = job.run("count=0, --check-index=0").is(0, "registered")["index"].clone();
    job.run("count=0, note=b, --check-index=0").says("already exists").is(4, "error");
    job.run(&format!("count=0, note=b, --check-index={index}")).is(0, "registered");
    let stale = job.run(&format!("count=0, note=c, --check-index={index}"));
    stale.says("run `jobc plan` again").is(4, "error");
    assert_eq!(job.read("")["Version"], 1);
}

/// The time-out leaves a busy machine time to schedule the job.
fn no_room(job: Job) {
    let ran = job.run("memory=9000000, --timeout=15s");
    let reasons = ran.is(4, "timed_out")["reasons"].to_string();
    assert!(reasons.contains("memory is exhausted"), "{reasons}, after\n{}", ran.log);
}

fn no_node(job: Job) {
    job.run("kernel=plan9").says("`${attr.kernel.name} = plan9` rules out 1 node").is(4, "failed");
}

fn auto_revert(job: Job) {
    job.run("").is(0, "deployed");
    let ran = job.run("script=exit 7, healthy_after=1m");
    ran.says("task work").says("Exit Code: 7").says("rollback to version 0");
    assert_eq!(ran.is(4, "failed")["rollback"], json!({ "to_version": 0, "status": "deployed" }));
    job.run("").is(0, "unchanged");
}

fn failed_version(job: Job) {
    let words = "script=exit 7, healthy_after=1m";
    assert_eq!(job.run(words).is(4, "failed")["rollback"], Value::Null);
    assert_eq!(job.run(words).says("before this run").is(4, "failed")["changed"], false);
}

fn canary(job: Job) {
    job.run("canary=1").is(0, "deployed");
    let second = "canary=1, script=exec sleep 301";
    job.run(second).says("1/1 canaries healthy").is(0, "awaiting_promotion");
    assert_eq!(running(job).len(), 2);
    assert_eq!(job.run(&format!("{second}, --promote")).is(0, "deployed")["changed"], false);
    job.run("canary=1, script=exec sleep 302, --promote").says("Promoting").is(0, "deployed");
}

fn batch(job: Job) {
    job.run("type=batch, script=true, count=2").says("2/2 complete").is(0, "completed");
    job.run("type=batch, script=true, count=2").is(0, "unchanged");
    job.run("type=batch, script=exit 3").says("Exit Code: 3").is(4, "failed");
    job.run("type=batch, script=exit 3").says("before this run").is(4, "failed");
}

fn batch_retry(job: Job) {
    let mark = job.server.folder().join("tried");
    let script = format!("test -e '{0}' || ! touch '{0}'", mark.display());
    job.run(&format!("type=batch, retries=1, script={script}")).is(0, "completed");
    assert_eq!(job.read("/summary")["Summary"]["main"]["Failed"], 1);
}

fn launched_later(job: Job) {
    for launch in ["periodic", "dispatch"] {
        let (job, words) = (Job { name: launch, ..job }, format!("type=batch, launch={launch}"));
        let ran = job.run(&words);
        assert!(ran.is(0, "registered")["message"].as_str().unwrap().contains("; it runs"));
        job.run(&words).is(0, "unchanged");
    }
}

fn system(job: Job) {
    job.run("type=system").is(0, "deployed");
    job.run("type=system").is(0, "unchanged");
    // Nomad calls this deployment successful.
    Job { name: "nowhere", ..job }.run("type=system, kernel=plan9").says("plan9").is(4, "failed");
    Job { name: "everywhere", ..job }.run("type=sysbatch, script=true").is(0, "completed");
}

fn no_deployment(job: Job) {
    job.run("parallel=0").says("1/1 running").is(0, "running");
    job.run("parallel=0, count=0").is(0, "registered");
}

fn kept_count(job: Job) {
    let scale = |count: u64| {
        job.request("PUT", "/scale", &json!({ "Count": count, "Target": { "Group": "main" } }));
    };
    let count = || job.read("")["TaskGroups"][0]["Count"].clone();
    job.run("scaled=true, parallel=0").is(0, "running");
    scale(2);
    assert_eq!(job.run("scaled=true, parallel=0").code, 0);
    assert_eq!(count(), 2);

    let (ran, sent) = job.run_relayed("scaled=true, parallel=0, note=b, --detach", |request| {
        if request.number == 1 {
            scale(3);
        }
        request.pass()
    });
    ran.is(0, "registered");
    assert_eq!((sent, count()), (2, json!(3)));

    job.run("parallel=0, --preserve-counts, --detach").is(0, "registered");
    assert_eq!(count(), 3);
    job.run("parallel=0, --detach").is(0, "registered");
    assert_eq!(count(), 1);
}

fn time_out(job: Job) {
    job.run("healthy_after=4m, --timeout=15s").says("the deployment goes on").is(4, "timed_out");
    assert_eq!(job.read("/deployment")["Status"], "running");
}

fn interrupt(job: Job) {
    let ran = job.run_until("healthy_after=4m", "Watching", press_ctrl_c);
    ran.says("the deployment goes on").is(130, "interrupted");
    assert_eq!(job.read("/deployment")["Status"], "running");
}

fn superseded(job: Job) {
    let ran =
        job.run_until("healthy_after=4m", "Watching", |_| drop(job.run("note=theirs, --detach")));
    ran.says("version 1 has replaced version 0").is(4, "superseded");
    let stop = |_| drop(job.request("DELETE", "", &Value::Null));
    let ran = job.run_until("healthy_after=4m, memory=17", "Watching", stop);
    ran.says("was stopped").is(4, "superseded");
}

fn lost_answer(job: Job) {
    let (ran, sent) = job.run_relayed("", |request| request.pass_but(Answer::HangUp));
    ran.says("answer was lost").is(0, "deployed");
    assert_eq!(sent, 1);

    let (ran, sent) = job.run_relayed("note=mine", |_| {
        job.run("note=theirs, --detach").is(0, "registered");
        Answer::HangUp
    });
    ran.says("was not sent again").is(4, "error");
    assert_eq!(sent, 1);
}

fn secret(job: Job) {
    let ran = job.run("type=batch, command=password");
    let report = ran.says("Driver Failure").is(4, "failed");
    assert!(job.read("/allocations").to_string().contains("hunter2"));
    assert!(!format!("{}{report}", ran.log).contains("hunter2"), "{}", ran.log);
}

fn several_jobs(job: Job) {
    let run = |arguments: &[&str]| {
        let mut command = job.server.jobc();
        command.arg("run").arg(project("tests/nomad/run/several.jl")).args(arguments);
        command.args(["--format", "json"]).output().unwrap()
    };
    assert_eq!(run(&["--var=script=true", "--check-index=0"]).status.code(), Some(2));
    let ran = Ran::of(run(&["--var=script=false"]));
    ran.is(4, "failed");
    assert_eq!(ran.jobs[1]["status"], "skipped");
    assert!(job.server.request("GET", "job/serve", &Value::Null).is_err());

    let ran = std::thread::scope(|scope| {
        let ran = scope.spawn(|| run(&["--var=script=exec sleep 300", "--timeout=60s"]));
        Job { name: "migrate", ..job }.stop_allocation();
        Ran::of(ran.join().unwrap())
    });
    ran.says("was cut short").is(4, "failed");
    assert_eq!(ran.jobs[1]["status"], "skipped");
    assert!(!Job { name: "serve", ..job }.exists());

    let ran = Ran::of(run(&["--var=script=true", "--job=serve"]));
    assert_eq!(ran.is(0, "completed")["id"], "serve");
}
