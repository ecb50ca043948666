//! jobc beside a real Nomad: `cargo test --test nomad`, with `nomad` on `PATH` or in `NOMAD_BIN`.
//!
//! A test case is a pair of files that should mean the same job: `NAME.jl`, and `NAME.nomad.hcl`
//! or, where the file holds several jobs, `NAME.JOB.nomad.hcl`.
//!
//! | Folder | Holds |
//! | --- | --- |
//! | `jobs/`, and the project's `examples/` | pairs that a community server registers |
//! | `jobs/unregistered/` | pairs that need Consul or Enterprise, so only the parser is asked |
//! | `jobs/v2/` | fields of Nomad 2.0, which `tests/suite/coverage.rs` compares with a JSON file |

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../suite/binary.rs"]
mod binary;
mod cluster;
mod compare;
mod connection;
mod differential;
mod hcl_constructs;
mod hcl_functions;
mod import;
mod init;
mod json_input;
mod late;
mod pair;
mod plan;
mod projects;
mod proxies;
mod run;
mod server;
mod sources;
mod templates;
mod tls;
mod traefik;

use binary::project;
use compare::{differences, disagreements};
use pair::Pair;
use server::{Server, parse};

/// The pairs that a community server registers.
fn registered_pairs() -> Vec<Pair> {
    let mut pairs = Pair::in_folder(&project("tests/nomad/jobs"));
    assert!(!pairs.is_empty(), "tests/nomad/jobs has no pairs");
    pairs.extend(Pair::under(&project("examples")));
    pairs
}

/// Runs `check` on every pair, and fails with all that it finds.
fn check_each(pairs: &[Pair], check: impl Fn(&Pair) -> Result<Vec<String>, String>) {
    assert!(!pairs.is_empty(), "there is no pair to check");
    let mut report = String::new();
    for pair in pairs {
        for fault in check(pair).unwrap_or_else(|error| vec![error]) {
            report += &format!("{}: {fault}\n", pair.hcl.display());
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn the_server_stores_the_same_job_as_for_hcl() {
    let server = Server::shared();
    check_each(&registered_pairs(), |pair| {
        let expected = server.stored(&parse(&pair.hcl)?)?;
        Ok(differences(&expected, &server.stored(&pair.build()?)?))
    });
}

/// The server ignores the case of keys and drops some fields, so this sees what it cannot.
#[test]
fn every_key_and_value_agrees_with_the_parser() {
    let mut pairs = Pair::under(&project("tests/nomad/jobs"));
    pairs.extend(Pair::under(&project("examples")));
    check_each(&pairs, |pair| Ok(disagreements(&parse(&pair.hcl)?, &pair.build()?)));
}

#[test]
fn the_server_takes_each_job_of_the_example_project() {
    for environment in ["staging", "prod"] {
        let out = tempfile::tempdir().unwrap();
        let mut build = binary::jobc();
        build.arg("build").arg(project("examples/platform")).args([
            "--env",
            environment,
            "--out-dir",
        ]);
        pair::output_of(build.arg(out.path())).unwrap();
        let files = out.path().read_dir().unwrap().map(|it| it.unwrap().path());
        let files = Vec::from_iter(files.filter(|it| it.extension().is_some()));
        assert!(files.len() > 3);
        for file in files {
            let job = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
            Server::shared().stored(&job).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        }
    }
}

#[test]
fn nomad_job_run_takes_the_output() {
    let server = Server::shared();
    check_each(&registered_pairs(), |pair| server.run(&pair.build()?).map(|()| Vec::new()));
}
