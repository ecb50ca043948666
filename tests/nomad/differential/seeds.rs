//! The valid jobs that mutants are made from, and the keys that a job can have.

use jobc::Compiler;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::binary::project;

const FILES: &[&str] = &[
    "tests/nomad/differential/seeds.jl",
    "tests/nomad/jobs/connect.jl",
    "tests/nomad/jobs/empty.jl",
    "tests/nomad/jobs/group.jl",
    "tests/nomad/jobs/inherited.jl",
    "tests/nomad/jobs/job.jl",
    "tests/nomad/jobs/minimal.jl",
    "tests/nomad/jobs/service.jl",
    "tests/nomad/jobs/task.jl",
    "tests/nomad/jobs/unregistered/gateways.jl",
    "examples/deploy.jl",
];

pub struct Seed {
    pub name: String,
    pub job: Value,
}

/// A key of Nomad's JSON, as `schema.jl` describes it.
#[derive(Deserialize)]
pub struct Key {
    pub name: String,
    pub holds: String,
    pub is_free_form: bool,
    pub inner: Vec<Key>,
}

pub fn all() -> Vec<Seed> {
    of(FILES)
}

/// Each group of each job as a job of its own, since small jobs are quicker to check.
pub fn of(files: &[&str]) -> Vec<Seed> {
    let mut seeds = Vec::new();
    for file in files {
        let built = Compiler::new().lenient(true).build(project(file)).into_result();
        for whole in built.unwrap_or_else(|errors| panic!("{}", errors[0])) {
            let mut job = whole.json.to_value()["Job"].take();
            let keys = job.as_object_mut().unwrap();
            keys.retain(|key, _| !["Namespace", "NodePool"].contains(&key.as_str()));
            for group in job["TaskGroups"].take().as_array().unwrap() {
                job["TaskGroups"] = json!([group]);
                let name = format!("{}/{}", whole.name, group["Name"].as_str().unwrap());
                seeds.push(Seed { name, job: job.clone() });
            }
        }
    }
    seeds
}

pub fn schema() -> Vec<Key> {
    let file = project("tests/nomad/differential/schema.jl");
    let described = Compiler::new().eval(file, None).into_result();
    serde_json::from_str(described.unwrap_or_else(|errors| panic!("{}", errors[0])).as_str())
        .unwrap()
}
