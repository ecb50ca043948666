//! Scenarios in which a failure must say why.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::json;

use super::harness::{Job, Ran};
use super::proxy::Answer;

/// The rollback stops the allocation, and its node then forgets the check.
pub fn why_check(job: Job) {
    job.run("").is(0, "deployed");
    let ran = job.run("check=true");
    ran.says("check `alive` of service main: failure").says("connection refused");
    assert_eq!(ran.is(4, "failed")["rollback"]["status"], "deployed");
}

pub fn why_stderr(job: Job) {
    let script = r#"exec >&2; seq 20000; printf '\033[31mred\033[0m \377\n::error::x\n%0900d\n%s\nhunter2-hu' 1 "$PASSWORD"; exit 3"#;
    let words = format!("type=batch, script={script}");
    let ran = job.run(&words);
    ran.says("the stderr of task work ends with:\n    | 19996\n");
    ran.says("| red \u{fffd}\n    | ::error::x\n").says("00…\n    | (secret)\n    | (secret)");
    assert!(!format!("{}{}", ran.log, ran.is(4, "failed")).contains("hunter2"), "{}", ran.log);

    job.run(&format!("{words}, --log-lines=1")).says("ends with:\n    | (secret)\n");
    let quiet = job.bent("run", &format!("{words}, --log-lines=0"), |request| {
        assert!(!request.path.contains("logs"));
        request.pass()
    });
    assert!(!quiet.says("Exit Code: 3").log.contains("the stderr"), "{}", quiet.log);
}

pub fn why_unread(job: Job) {
    let refusal = Answer::of(403, "Permission denied");
    for (answer, words) in
        [(refusal, "the token lacks `read-logs`"), (Answer::Stall, "could not be read")]
    {
        let asked = OnceLock::new();
        let ran = job.bent("run", "type=batch, script=exit 3", |request| {
            if !request.path.starts_with("client/") {
                return request.pass();
            }
            asked.get_or_init(Instant::now);
            answer.clone()
        });
        ran.says("Exit Code: 3").says(words).is(4, "failed");
        assert!(asked.get().unwrap().elapsed() < Duration::from_secs(10));
    }
}

/// The variable is written only once the command has named it.
pub fn why_template(job: Job) {
    let words = r#"template={{ with nomadVar "nomad/jobs/why-template" }}{{ .a }}{{ end }}"#;
    let ran = job.run_until(
        words,
        "a template waits for nomad.var.block(nomad/jobs/why-template",
        |_| {
            let items = json!({ "Items": { "a": "1" } });
            job.server.request("PUT", "var/nomad/jobs/why-template", &items).unwrap();
        },
    );
    ran.is(0, "deployed");
    assert_eq!(ran.log.matches("a template waits").count(), 1, "{}", ran.log);
}

/// No file says what is a Secret here, so the variable's name must.
pub fn why_rollback(job: Job) {
    job.run("type=batch, script=echo \"no login with $PASSWORD\" >&2; exit 3").is(4, "failed");
    job.run("type=batch, script=true").is(0, "completed");
    let arguments = ["rollback", "--job", job.name, "--to=0", "--format=json"];
    let ran = Ran::of(job.server.jobc().args(arguments).output().unwrap());
    ran.says("| no login with (secret)").is(4, "failed");
}
