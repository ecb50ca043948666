//! What `jobc plan` prints. One node serves all the cases, each of which has jobs of its own.

use std::fs;

use serde_json::{Value, json};

use crate::binary::{Run, project};
use crate::cluster::Cluster;
use crate::pair::jobc;

const WEB: &str = r#"var.count ?= 2
var.mode ?= "live"
var.password: Secret ?= "first-password"
job.web.group.g = {
  count = var.count
  task.t = {
    driver = "raw_exec"
    config = { command = "/bin/sleep", args = ["3600"] }
    resources = { cpu = 20, memory = 32 }
    env.MODE = var.mode
    env.PASSWORD = var.password
  }
}
"#;

impl Cluster {
    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.folder().join(name), text).unwrap();
    }

    /// Registers a file's job, with this ID.
    fn deploy(&self, id: &str, more: &str) -> String {
        let file = format!("{id}.jl");
        self.write(&file, &(WEB.to_owned() + more).replace("job.web", &format!("job.{id}")));
        self.register([&jobc(self.0.folder(), &["build", &file]).unwrap()["Job"]]);
        file
    }

    /// The plan, which must end with this status and have each of these texts.
    #[track_caller]
    fn plan(&self, arguments: &[&str], status: i32, wanted: &[&str]) -> String {
        let mut command = self.0.jobc();
        command.current_dir(self.0.folder()).args(["plan", "--exit-code"]).args(arguments);
        let Run { status: ended, out: text, errors } = Run::of(&mut command);
        assert_eq!(ended, status, "{text}{errors}");
        for part in wanted {
            assert!(text.contains(part), "no {part:?} in:\n{text}");
        }
        assert!(!(errors + &text).contains("-password"), "a Secret is shown:\n{text}");
        text
    }
}

#[test]
fn plan_tells_what_would_happen() {
    let cluster = Cluster::start();
    no_kind_of_job_changes_by_itself(&cluster);
    changes_have_lines_and_effects(&cluster);
    the_command_carries_the_plan_out(&cluster);
    counts_are_kept_or_called_out(&cluster);
    both_sides_add_what_they_alone_see(&cluster);
    a_value_that_stops_being_a_secret_stays_hidden(&cluster);
}

fn no_kind_of_job_changes_by_itself(cluster: &Cluster) {
    let file = project("tests/nomad/plan/kinds.jl");
    let file = file.to_str().unwrap();
    let plans = |status| -> Value {
        serde_json::from_str(&cluster.plan(&[file, "--format", "json"], status, &[])).unwrap()
    };
    for job in plans(3)["jobs"].as_array().unwrap() {
        assert_eq!((&job["effect"], &job["index"]), (&json!("create"), &json!(0)));
    }
    let built = jobc::Compiler::new().build(file).into_result().unwrap();
    let jobs: Vec<Value> = built.iter().map(|job| job.json.to_value()["Job"].take()).collect();
    cluster.register(&jobs);
    assert_eq!(plans(0)["changed"], false);

    cluster.write("env.jl", "job.system.group.g.task.t.env.A = 1");
    cluster.plan(&[file, "--job", "system", "--policy", "env.jl"], 3, &["(1 to replace)"]);
    cluster.write("rank.jl", "job.system.priority = 60");
    cluster.plan(&[file, "--job", "system", "--policy", "rank.jl"], 3, &["(1 to update)"]);

    cluster.stop("service");
    cluster.plan(&[file, "--job", "service"], 3, &["is stopped, and would start again"]);
}

fn changes_have_lines_and_effects(cluster: &Cluster) {
    let file = cluster.deploy("web", "");
    assert_eq!(cluster.plan(&[&file], 0, &[]), "job \"web\": unchanged\n");
    let expected = "job \"web\": restarted\n  \
        group \"g\": restarted (1 to replace, 1 to follow)\n    \
        ~ task.t.env.PASSWORD: (secret) -> (secret)  (restarts)  web.jl:11\n\nTo do this";
    let command = "--var password=\"${NOMAD_VAR_password?}\"";
    cluster.plan(&[&file, "--var", "password=second-password"], 3, &[expected, command]);

    cluster.write("slow.jl", "job.web.group.g.task.t.kill_timeout = \"30s\"");
    let wanted = ["updated in place (2 to update)", "kill_timeout: 5s -> 30s  slow.jl:1"];
    cluster.plan(&[&file, "--policy", "slow.jl"], 3, &wanted);

    cluster.write("big.jl", &WEB.replace("memory = 32", "memory = 99000000"));
    cluster.plan(&["big.jl"], 3, &["memory is exhausted on 1 node"]);
}

fn the_command_carries_the_plan_out(cluster: &Cluster) {
    let file = cluster.deploy("pasted", "");
    let arguments = [&file, "--var", "mode=it's $odd", "--var", "password=second-password"];
    let plan = cluster.plan(&arguments, 3, &[]);
    let script =
        format!("jobc() {{ \"$JOBC\" \"$@\" --detach; }}\n{}", plan.lines().last().unwrap());
    let paste = |variables: &[(&str, &str)]| {
        let mut shell = std::process::Command::new("/bin/sh");
        shell.env_clear().env("JOBC", crate::binary::JOBC).envs(variables.iter().copied());
        shell.current_dir(cluster.0.folder()).args(["-c", &script]).output().unwrap().status
    };
    assert!(!paste(&[]).success(), "it ran without its Secret");
    assert!(paste(&[("NOMAD_VAR_password", "second-password")]).success());
    cluster.plan(&arguments, 0, &[]);
}

fn counts_are_kept_or_called_out(cluster: &Cluster) {
    let file = cluster.deploy("counted", "");
    let wanted = ["1 to stop", "the count of group \"g\" falls from 2 to 1"];
    cluster.plan(&[&file, "--var", "count=1"], 3, &wanted);
    cluster.plan(&[&file, "--var", "count=1", "--preserve-counts"], 0, &[]);

    let mut scaled = cluster.0.request("GET", "job/scaling", &Value::Null).unwrap();
    scaled["TaskGroups"][0]["Count"] = 3.into();
    cluster.register([&scaled]);
    let kinds = project("tests/nomad/plan/kinds.jl");
    cluster.plan(&[kinds.to_str().unwrap(), "--job", "scaling"], 0, &[]);
}

fn a_value_that_stops_being_a_secret_stays_hidden(cluster: &Cluster) {
    let file = cluster.deploy("moved", "");
    let moved = WEB.replace("job.web", "job.moved").replace("= var.password", "= \"in-vault\"");
    cluster.write(&file, &moved);
    cluster.plan(&[&file], 3, &["env.PASSWORD: (secret) -> \"in-vault\""]);
}

fn both_sides_add_what_they_alone_see(cluster: &Cluster) {
    let file = cluster.deploy("sides", "");
    // The server's diff passes over `migrate`.
    cluster.write("drain.jl", "job.sides.group.g.migrate.min_healthy_time = \"1s\"");
    cluster.plan(&[&file, "--policy", "drain.jl"], 3, &["migrate.min_healthy_time: 10s -> 1s"]);

    cluster.write("listed.jl", "job.sides.group.g.service.a.provider = \"nomad\"");
    let implied = "Nomad also changes:\n  + group \"g\", Constraint = { LTarget = \"${attr.nomad.";
    cluster.plan(&[&file, "--policy", "listed.jl"], 3, &["+ service.a", implied]);
}
