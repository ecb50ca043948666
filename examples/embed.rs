//! jobc inside another program: `cargo run --example embed`.
//!
//! A deployment service keeps its own library and policy, and builds the files that teams send it.

use std::io;
use std::path::Path;

use jobc::{Compiler, Diagnostic, Loader};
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
let platform = import "platform.jl"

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
            Some("platform.jl") => Ok(LIBRARY.into()),
            Some("policy.jl") => Ok(POLICY.into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

fn build(source: &str, tag: &str, memory: u32) -> Result<serde_json::Value, Vec<Diagnostic>> {
    let jobs = Compiler::with_loader(Submission(source))
        .policy("policy.jl")
        .var("tag", tag)
        .var_value("memory", &json!(memory))
        .step_limit(10_000_000)
        .build("deploy.jl")
        .into_result()?;
    Ok(jobs[0].json.to_value())
}

/// A diagnostic in the service's own format. `Diagnostic::render` gives the command's.
fn describe(diagnostic: &Diagnostic) -> serde_json::Value {
    let place = |label: &jobc::Label| format!("{}:{}", label.path.display(), label.start.line);
    json!({
        "code": diagnostic.code,
        "message": diagnostic.message,
        "at": diagnostic.location.as_ref().map(place),
        "see": diagnostic.related.iter().map(place).collect::<Vec<_>>(),
        "help": diagnostic.help,
    })
}

fn main() {
    let built = build(SUBMITTED, "1.10", 512).expect("512 MB is within the policy");
    let job = &built["Job"];
    let task = &job["TaskGroups"][0]["Tasks"][0];
    println!("{} of {} runs {}", job["ID"], job["Meta"]["owner"], task["Config"]["image"]);

    for diagnostic in build(SUBMITTED, "1.10", 4096).expect_err("4096 MB breaks the policy") {
        println!("{:#}", describe(&diagnostic));
    }
}
