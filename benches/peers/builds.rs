//! jobc's commands beside those of other tools.

use std::path::Path;
use std::{env, fs};

use serde_json::{Map, Value, from_slice};

use crate::measure::{Measured, Run, measure, write_loop};
use crate::server::{Server, Setup};
use crate::table::{at_least, at_most, cost, heading, ratio, row, time};
use crate::{Result, workload};

const GROUPS: [usize; 4] = [1, 100, 1000, 10_000];
const NOMAD: &str = "nomad job run -output deploy.nomad.hcl";
pub const CUE: &str = "cue export deploy.cue";

/// Each job is read from its own folder, where the files that it names are.
const VALIDATE: &str = r#"find . -name '*.hcl' ! -name '*vars*' | while read -r file; do
  (cd "${file%/*}" && ./nomad job validate -address="$1" "./${file##*/}" </dev/null) || :
done
"#;

/// What jobc writes out, and the small jobs in CUE and Nickel leave to Nomad's server.
const NOMAD_DEFAULTS: [&str; 15] = [
    "AddressMode",
    "AllAtOnce",
    "Cluster",
    "EnableTagOverride",
    "EphemeralDisk",
    "HostNetwork",
    "IgnoreCollision",
    "KillTimeout",
    "Leader",
    "LogConfig",
    "OnUpdate",
    "Provider",
    "RestartPolicy",
    "ShutdownDelay",
    "Type",
];

/// Measures the commands on the one large job, and makes sure that each builds all of it.
fn deploy<const N: usize>(groups: usize, lines: [&str; N]) -> Result<[Measured; N]> {
    let folder = workload::write("deploy", groups)?;
    let all = measure(lines.map(|line| Run::new(line, folder.path())))?;
    for (line, measured) in lines.iter().zip(&all) {
        let document: Value = from_slice(&measured.printed)?;
        let built = document["Job"]["TaskGroups"].as_array().map_or(0, Vec::len);
        if built != groups {
            return Err(format!("`{line}` built {built} groups of {groups}").into());
        }
    }
    Ok(all)
}

fn speedup(own: &Measured, peers: &[Measured]) -> f64 {
    peers.iter().map(|peer| peer.milliseconds).fold(f64::INFINITY, f64::min) / own.milliseconds
}

pub fn groups() -> Result<()> {
    let tools = ["Groups", "jobc", "Nomad", "CUE", "Nickel", "jrsonnet"];
    let ratios = ["Fastest of Nomad, CUE and Nickel ÷ jobc", "Memory, jobc ÷ jrsonnet"];
    heading("One large job", &[&tools[..], &ratios].concat());
    for groups in GROUPS {
        let (nickel, jsonnet) = ("nickel export deploy.ncl", "jrsonnet deploy.jsonnet");
        let all = deploy(groups, ["jobc build deploy.jl", NOMAD, CUE, nickel, jsonnet])?;
        let [own, checking @ .., jsonnet] = &all;
        let speed = at_least(speedup(own, checking), if groups == 1 { 5.0 } else { 10.0 });
        let memory = own.mebibytes / jsonnet.mebibytes;
        let memory = if groups < 1000 { ratio(memory) } else { at_most(memory, 1.0) };
        row([groups.to_string()].into_iter().chain(all.iter().map(cost)).chain([speed, memory]));
    }
    Ok(())
}

pub fn hcl() -> Result<()> {
    heading("The same job in HCL", &["Groups", "jobc", "Nomad", "Nomad ÷ jobc"]);
    for groups in GROUPS {
        let [own, nomad] = deploy(groups, ["jobc build deploy.nomad.hcl", NOMAD])?;
        let speed = at_least(nomad.milliseconds / own.milliseconds, 4.0);
        row([groups.to_string(), cost(&own), cost(&nomad), speed]);
    }
    Ok(())
}

pub fn corpus() -> Result<()> {
    let Some(corpus) = env::var_os("CORPUS") else {
        println!("\nThe corpus is not measured: set CORPUS to a folder of job files.");
        return Ok(());
    };
    if !Path::new(&corpus).is_dir() {
        return Err(format!("CORPUS is {}, which is not a folder", corpus.display()).into());
    }
    heading("A folder of jobs", &["jobc check", "A loop of `nomad job validate`", "Nomad ÷ jobc"]);
    let (folder, server) = (tempfile::tempdir()?, Server::start_with(Setup::default()));
    let validate = format!("sh {} {}", write_loop(folder.path(), VALIDATE)?, server.address);
    let check = Run::new("jobc check .", Path::new(&corpus)).reporting_errors(true);
    let [own, nomad] = measure([check, Run::new(&validate, Path::new(&corpus))])?;
    if !String::from_utf8_lossy(&nomad.printed).contains("Job validation successful") {
        return Err("Nomad found no valid job in CORPUS".into());
    }
    let speed = at_least(nomad.milliseconds / own.milliseconds, 100.0);
    row([cost(&own), time(nomad.milliseconds), speed]);
    Ok(())
}

pub fn fleet() -> Result<()> {
    let folder = workload::write("fleet", 500)?;
    let build = "jobc build all.jl --policy policy.jl --out-dir built";
    let lines = [build, "cue export . -e job", "nickel export all.ncl"];
    let all = measure(lines.map(|line| Run::new(line, folder.path())))?;
    let mut jobs = Map::new();
    for entry in fs::read_dir(folder.path().join("built"))? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        jobs.insert(name, from_slice(&fs::read(path)?)?);
    }
    let mut jobs = Value::from(jobs);
    drop_defaults(&mut jobs);
    beside_languages("500 small jobs", &jobs, &all, |it| at_least(it, 4.0))
}

fn drop_defaults(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, _| !NOMAD_DEFAULTS.contains(&key.as_str()));
            fields.values_mut().for_each(drop_defaults);
        }
        Value::Array(elements) => elements.iter_mut().for_each(drop_defaults),
        _ => {}
    }
}

pub fn pipelines() -> Result<()> {
    let folder = workload::write("pipelines", 1000)?;
    let lines =
        ["jobc eval pipelines.jl", "cue export pipelines.cue", "nickel export pipelines.ncl"];
    let all = measure(lines.map(|line| Run::new(line, folder.path())))?;
    beside_languages("1,000 pipelines", &from_slice(&all[0].printed)?, &all, ratio)
}

fn beside_languages(
    title: &str,
    value: &Value,
    all: &[Measured; 3],
    judged: fn(f64) -> String,
) -> Result<()> {
    let [own, peers @ ..] = all;
    for (name, peer) in ["CUE", "Nickel"].iter().zip(peers) {
        if from_slice::<Value>(&peer.printed)? != *value {
            return Err(format!("{name} and jobc give different values for {title}").into());
        }
    }
    heading(title, &["jobc", "CUE", "Nickel", "Faster of the two ÷ jobc"]);
    row(all.iter().map(cost).chain([judged(speedup(own, peers))]));
    Ok(())
}
