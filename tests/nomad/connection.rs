//! `jobc stop`, and the connection to a server that has ACLs or mutual TLS.

use std::process::Command;

use serde_json::{Value, json};

use crate::binary::Run;
use crate::server::{Server, Setup};

const JOB: &str = r#"
job.web.group.main = {
  update.min_healthy_time = "100ms"
  task.app = { driver = "raw_exec", config = { command = "/bin/sleep", args = ["600"] } }
}
"#;

/// The status, and all that was printed.
fn run(server: &Server, command: &mut Command, arguments: &str) -> (i32, String) {
    let file = server.folder().join("web.jl");
    std::fs::write(&file, JOB).unwrap();
    let run = Run::of(command.args(arguments.split(' ')).arg(file));
    (run.status, run.printed())
}

#[track_caller]
fn expect((status, printed): (i32, String), expected: i32, words: &str) {
    assert!(status == expected && printed.contains(words), "{status}: {printed}");
}

#[test]
fn with_acls_a_job_runs_stops_and_is_purged() {
    let server = Server::start_with(Setup { client: true, acl: true, ..Setup::default() });
    let jobc = |arguments| run(&server, &mut server.jobc(), arguments);
    let get = |path| server.request("GET", path, &Value::Null);
    expect(jobc("stop"), 4, "there is no job \"web\" in the namespace \"default\"");
    expect(jobc("run"), 0, "region global, namespace default");

    let rules = json!({ "Name": "reader", "Rules": "namespace \"default\" { policy = \"read\" }" });
    server.request("PUT", "acl/policy/reader", &rules).unwrap();
    let reader = json!({ "Type": "client", "Policies": ["reader"] });
    let reader = server.request("PUT", "acl/token", &reader).unwrap();
    let reader = reader["SecretID"].as_str().unwrap();
    for (token, arguments) in [("", "plan"), (reader, "run"), (reader, "stop")] {
        let (status, printed) = run(&server, server.jobc().env("NOMAD_TOKEN", token), arguments);
        assert!(!printed.contains(reader), "{printed}");
        expect((status, printed), 4, "Nomad refused (403): Permission denied; NOMAD_TOKEN must");
    }

    assert_eq!(get("job/web/allocations").unwrap()[0]["ClientStatus"], "running");
    expect(jobc("stop"), 0, "Job \"web\" is stopped.");
    assert_eq!(get("job/web/allocations").unwrap()[0]["ClientStatus"], "complete");
    assert_eq!(get("job/web").unwrap()["Stop"], true);

    expect(jobc("stop --purge --format json"), 0, "\"status\": \"purged\"");
    assert!(get("job/web").unwrap_err().contains("404"));
}

#[test]
fn mutual_tls_needs_both_certificates() {
    let server = Server::start_with(Setup { tls: true, ..Setup::default() });
    let with = |variables: &[(&str, &str)], arguments| {
        run(&server, server.jobc().envs(variables.iter().copied()), arguments)
    };
    expect(with(&[], "run --detach"), 0, "at https://127.0.0.1:");

    let folder = server.folder().join("authorities");
    std::fs::create_dir(&folder).unwrap();
    std::fs::copy(server.folder().join("nomad-agent-ca.pem"), folder.join("ca.pem")).unwrap();
    let stranger = server.folder().join("global-cli-nomad.pem");
    let (folder, stranger) = (folder.to_str().unwrap(), stranger.to_str().unwrap());
    let works =
        |variables: &[(&str, &str)]| expect(with(variables, "stop --detach"), 0, "stopping");
    works(&[("NOMAD_CACERT", ""), ("NOMAD_CAPATH", folder)]);
    works(&[("NOMAD_TLS_SERVER_NAME", "server.global.nomad")]);
    works(&[("NOMAD_CACERT", stranger), ("NOMAD_SKIP_VERIFY", "true")]);

    expect(with(&[("NOMAD_CACERT", stranger)], "stop"), 4, "set NOMAD_CACERT");
    expect(with(&[("NOMAD_TLS_SERVER_NAME", "other")], "stop"), 4, "set NOMAD_TLS_SERVER_NAME");
    expect(with(&[("NOMAD_CLIENT_KEY", "")], "stop"), 2, "needs both");
    let anonymous = [("NOMAD_CLIENT_CERT", ""), ("NOMAD_CLIENT_KEY", "")];
    expect(with(&anonymous, "stop"), 4, "may want NOMAD_CLIENT_CERT");
}
