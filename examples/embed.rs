//! jobc inside another program: `cargo run --example embed`.
//!
//! A deployment service keeps its own library and policy, and builds the files that teams send it.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use jobc::{Compiler, Loader};
use serde_json::json;

const LIBRARY: &str = r#"
web = fn(image: String, memory: Nat): stanza.group => {
  task.app = { driver = "docker", config.image = image, resources.memory = memory }
}
"#;

const POLICY: &str = r#"
job.*.meta.owner ?= "platform"
job.*.group.*.task.*.resources.memory: <= 1024
"#;

const SUBMITTED: &str = r#"
let platform = import "@platform/lib.jl"

var.tag: String
var.memory: Nat ?= 256

job.shop.group.web = platform.web("shop:\(var.tag)", var.memory)
"#;

/// Serves one submitted file and the service's own two, so that no import can reach the disk.
struct Submission<'a>(&'a str);

impl Loader for Submission<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.to_str() {
            Some("deploy.jl") => Ok(self.0.into()),
            Some("platform/lib.jl") => Ok(LIBRARY.into()),
            Some("policy.jl") => Ok(POLICY.into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

fn build(source: &str, tag: &str, memory: u32) -> Result<serde_json::Value, jobc::Error> {
    let jobs = Compiler::with_loader(Submission(source))
        .library("platform", "platform")
        .policy("policy.jl")
        .var("tag", tag)
        .var_value("memory", &json!(memory))
        .step_limit(10_000_000)
        .deadline(Instant::now() + Duration::from_secs(10))
        .build("deploy.jl")
        .or_error()?;
    Ok(jobs[0].json.to_value())
}

fn main() -> Result<(), jobc::Error> {
    let built = build(SUBMITTED, "1.10", 512)?;
    let job = &built["Job"];
    let task = &job["TaskGroups"][0]["Tasks"][0];
    println!("{} of {} runs {}", job["ID"], job["Meta"]["owner"], task["Config"]["image"]);

    let refusal = build(SUBMITTED, "1.10", 4096).expect_err("4096 MB breaks the policy");
    println!("{:#}", json!({ "errors": refusal.diagnostics }));
    Ok(())
}
