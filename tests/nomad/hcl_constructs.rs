//! HCL means to jobc what it means to Nomad's parser, built directly and through `jobc import`.

use std::path::Path;

use serde_json::Value;

use crate::binary::project;
use crate::compare::disagreements;
use crate::pair::{Pair, jobc, output_of};
use crate::server::parse;

/// A driver's `config` has no defaults, so there even nulls and empty lists must agree.
fn configs(job: &Value) -> Vec<&Value> {
    let groups = job["Job"]["TaskGroups"].as_array().into_iter().flatten();
    let tasks = groups.flat_map(|group| group["Tasks"].as_array().into_iter().flatten());
    let is_set = |config: &&Value| config.as_object().is_some_and(|fields| !fields.is_empty());
    tasks.map(|task| &task["Config"]).filter(is_set).collect()
}

fn faults(hcl: &Path) -> Result<Vec<String>, String> {
    let (parsed, folder) = (parse(hcl)?, tempfile::tempdir().unwrap());
    let mut import = crate::binary::jobc();
    output_of(import.arg("import").arg(hcl).arg("--out-dir").arg(folder.path()))?;
    let imported = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let mut faults = Vec::new();
    for (way, file) in [("directly", hcl), ("imported", &imported)] {
        let built = jobc(folder.path(), &["build", "--lenient", file.to_str().unwrap()])?;
        faults.extend(disagreements(&parsed, &built).iter().map(|fault| format!("{way}: {fault}")));
        if configs(&parsed) != configs(&built) {
            faults.push(format!("{way}: a driver's config differs"));
        }
    }
    Ok(faults)
}

fn check_folder(name: &str) {
    crate::check_each(&Pair::under(&project(name)), |pair| faults(&pair.hcl));
}

#[test]
fn every_construct_agrees_with_the_parser() {
    check_folder("tests/nomad/hcl_constructs");
}

#[test]
fn every_field_can_be_written_in_hcl() {
    check_folder("tests/nomad/jobs");
}
