//! The target release of Nomad: where it comes from. `tests/rules/versions/` shows what it changes.

use jobc::{Compiler, MemoryLoader};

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
    let compiler = Compiler::with_loader(paths.iter().fold(files(), |all, it| all.with(it, JOB)));
    let found = compiler.check(&paths);
    assert_eq!(found.len(), 8);
    for diagnostic in found {
        assert_eq!(diagnostic.rule, "newer-than-target");
        assert!(diagnostic.location.unwrap().path.starts_with("old"));
    }
    assert!(compiler.nomad("1.8.0".parse().unwrap()).check(&paths).is_empty());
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
