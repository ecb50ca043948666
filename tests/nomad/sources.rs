//! The source that `jobc run` sends with a job, and what Nomad's own command makes of it.

use std::process::Command;

use serde_json::{Value, json};

use crate::binary::{Folder, Run};
use crate::server::{Server, Setup};

const HCL: &str = r#"
# Comments are kept.
variable "a" { default = "-" }
variable "b" { default = "-" }
variable "c" { default = "-" }
variable "d" { default = "-" }
variable "e" { default = "-" }
variable "list" {
  type    = list(string)
  default = []
}
job "web" {
  meta = { all = join(" ", concat([var.a, var.b, var.c, var.d], var.list)) }
  group "main" {
    scaling {
      min = 1
      max = 3
    }
    task "app" {
      driver = "docker"
      config { image = "app:1" }
    }
  }
}
"#;

const JL: &str = r#"
job.web.group.main = {
  scaling = { min = 1, max = 3 }
  task.app = { driver = "docker", config.image = "app:1" }
}
"#;

#[track_caller]
fn succeed(command: &mut Command, arguments: &str) -> String {
    let run = Run::of(command.args(arguments.split(' ')));
    assert_eq!(run.status, 0, "{}", run.printed());
    run.printed()
}

fn deploy(server: &Server, folder: &Folder, arguments: &str) -> String {
    let mut command = server.jobc();
    command.current_dir(folder.path()).args(["run", "--detach"]);
    succeed(
        command
            .envs(["a", "b", "e", "other_too"].map(|it| (format!("NOMAD_VAR_{it}"), "variable"))),
        arguments,
    )
}

fn live(server: &Server) -> Value {
    server.request("GET", "job/web", &Value::Null).unwrap()
}

fn submission(server: &Server) -> Value {
    let path = format!("job/web/submission?version={}", live(server)["Version"]);
    server.request("GET", &path, &Value::Null).unwrap_or_default()
}

#[track_caller]
fn start_turns_scaling_on(server: &Server) {
    let is_on = || live(server)["TaskGroups"][0]["Scaling"]["Enabled"] == true;
    succeed(&mut server.nomad(), "job stop -detach web");
    assert!(!is_on());
    succeed(&mut server.nomad(), "job start -detach web");
    assert!(is_on());
}

#[test]
fn hcl_goes_with_its_own_variables() {
    let server = Server::start_with(Setup::default());
    let folder = Folder::of(&[
        ("web.nomad.hcl", HCL),
        ("jobc.toml", "[environments.live]\nvar_files = [\"live.yaml\"]\n"),
        ("live.yaml", "b: shared\nc: shared\nother: 1\nlist: [\"${meta.x}\", \"y\"]\n"),
        ("other.nomad.hcl", &HCL.replace("job \"web\"", "variable \"other\" {}\njob \"second\"")),
        ("own.vars", "c = \"own\"\nd = \"own\"\n"),
    ]);
    deploy(
        &server,
        &folder,
        ". --job web --env live --var-file own.vars --var d=100%+flag --var a=flag",
    );
    let sent = submission(&server);
    assert_eq!(sent["VariableFlags"], json!({ "a": "flag", "e": "variable" }), "{sent}");
    assert!(!sent.to_string().contains("other"), "{sent}");
    assert_eq!(succeed(&mut server.nomad(), "job inspect -hcl web").trim(), HCL.trim());

    let folder = folder.with("sent.hcl", sent["Variables"].as_str().unwrap());
    let again = "job run -output -var-file sent.hcl -var a=flag web.nomad.hcl";
    let parsed: Value =
        serde_json::from_str(&succeed(server.nomad().current_dir(folder.path()), again)).unwrap();
    assert_eq!(live(&server)["Meta"]["all"], "flag shared own 100%+flag ${meta.x} y");
    assert_eq!(parsed["Job"]["Meta"], live(&server)["Meta"]);
    start_turns_scaling_on(&server);
}

#[test]
fn any_other_job_goes_as_json() {
    let server = Server::start_with(Setup::default());
    let folder = Folder::of(&[
        ("web.jl", JL),
        ("web.nomad.hcl", HCL),
        ("required.nomad.hcl", &HCL.replacen("default = \"-\"", "", 1)),
        ("reads.nomad.hcl", &HCL.replace("var.d]", "file(\"note.txt\")]")),
        ("note.txt", "note"),
        ("overlay.jl", "job.web.priority = 70\n"),
        ("jobc.toml", "[environments.live]\noverlays = [\"overlay.jl\"]\n"),
    ]);
    for arguments in [
        "web.jl",
        "web.nomad.hcl --env live",
        "required.nomad.hcl",
        "web.nomad.hcl --policy overlay.jl",
        "reads.nomad.hcl",
    ] {
        deploy(&server, &folder, arguments);
        let sent = submission(&server);
        assert_eq!(sent["Format"], "json", "{arguments}");
        let source: Value = serde_json::from_str(sent["Source"].as_str().unwrap()).unwrap();
        assert_eq!(source["Priority"].as_u64().unwrap_or(50), live(&server)["Priority"]);
        start_turns_scaling_on(&server);
    }
}

#[test]
fn a_source_that_is_too_large_leaves_no_older_one_in_its_place() {
    let server = Server::start_with(Setup::default());
    let large = "x".repeat(1_100_000);
    let folder = Folder::of(&[
        ("comment.nomad.hcl", &format!("{HCL}# {large}\n")),
        ("large.jl", &format!("{JL}job.web.meta.large = \"{large}\"\n")),
    ]);
    deploy(&server, &folder, "comment.nomad.hcl");
    assert_eq!(submission(&server)["Format"], "json");
    assert!(deploy(&server, &folder, "large.jl").contains("over 1 MB"));
    assert_eq!(live(&server)["Version"], 1);
    assert!(submission(&server)["Source"].as_str().unwrap().contains("too large"));
    start_turns_scaling_on(&server);
}
