//! The target release of Nomad: where it comes from. `tests/rules/versions/` shows what it changes.

use jobc::{Compiler, Diff, MemoryLoader};
use serde_json::json;

const JOB: &str = r#"job.a.group.g = {
  disconnect.lost_after = "1h"
  task.t = { driver = "docker", config.image = "a:1" }
}"#;

fn files() -> MemoryLoader {
    MemoryLoader::new()
        .with("jobc.toml", "nomad = \"1.7\"")
        .with("new/jobc.toml", "nomad = \"1.9.7\"")
        .with("old/jobc.toml", "")
}

/// Enough files that each thread meets both targets, one after the other.
#[test]
fn each_file_is_checked_for_its_own_project() {
    let paths = (0..40).map(|n| format!("{}/{n}.jl", if n % 5 == 4 { "old" } else { "new" }));
    let paths = Vec::from_iter(paths);
    let with_job =
        |all: MemoryLoader, (n, path)| all.with(path, JOB.replace("job.", &format!("job.n{n}")));
    let compiler = Compiler::with_loader(paths.iter().enumerate().fold(files(), with_job));
    let found = compiler.check(&paths);
    assert_eq!(found.len(), 8);
    for diagnostic in found {
        assert_eq!(diagnostic.rule, "newer-than-target");
        assert!(diagnostic.location.unwrap().path.starts_with("old"));
    }
    assert!(compiler.nomad("1.8.0".parse().unwrap()).check(&paths).is_empty());
}

/// An older server gives every group a `consul` block, and keeps `max_client_disconnect`.
#[test]
fn a_stored_job_is_read_as_its_server_keeps_it() {
    let job = JOB.replace("disconnect.lost_after", "max_client_disconnect");
    for (release, changed) in [("1.9.7", "max_client_disconnect"), ("1.11.3", "consul")] {
        let files = MemoryLoader::new().with("a.jl", job.clone());
        let compiler = Compiler::with_loader(files).nomad(release.parse().unwrap());
        let mut stored = compiler.build("a.jl").value.unwrap()[0].json.to_value();
        stored["Job"]["TaskGroups"][0]["Consul"] = json!({ "Cluster": "default" });
        stored["Job"]["TaskGroups"][0]["MaxClientDisconnect"].take();
        let old = compiler.stored_definition(&stored).value;
        let new = compiler.definitions("a.jl").value.unwrap();
        let diff = Diff::between(old.as_ref(), new.first()).unwrap();
        assert_eq!(Vec::from_iter(diff.groups[0].changes.iter().map(|it| &it.path)), [changed]);
    }
}

#[test]
fn an_unknown_release_is_refused() {
    for (setting, words) in [
        ("\"1.6.9\"", "but not 1.6.9"),
        ("\"1.12\"", "but not 1.12"),
        ("\"2.2.0\"", "but not 2.2.0"),
        ("\"latest\"", "is written as"),
        ("\"1.9.7.1\"", "is written as"),
        ("1.10", "wrong shape"),
    ] {
        let files = MemoryLoader::new().with("jobc.toml", format!("nomad = {setting}"));
        let found = Compiler::with_loader(files.with("a.jl", JOB)).check(["a.jl"]);
        assert!(found[0].message.contains(words), "{}", found[0]);
    }
}
