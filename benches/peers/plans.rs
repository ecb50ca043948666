//! `jobc plan` of a folder beside a loop of `nomad job plan`, on one server with no node.

use std::fs;

use serde_json::{Value, from_slice};

use crate::measure::{Run, command, measure, write_loop};
use crate::server::{Server, Setup};
use crate::table::{at_least, cost, heading, row, time};
use crate::{Result, workload};

const JOBS: usize = 200;

/// Nomad's status is 1 for a plan that would place something, and 255 for an error.
const LOOP: &str = r#"for file in *.nomad.hcl; do
  ./nomad job plan -address="$1" "$file" || [ $? = 1 ] || exit 2
done
"#;

pub fn plan() -> Result<()> {
    let (folder, server) = (workload::write("plan", JOBS)?, Server::start_with(Setup::default()));
    let (folder, address) = (folder.path(), &server.address);
    let built = command("jobc", folder)?.args(["build", ".", "--out-dir", ".built"]).output()?;
    if !built.status.success() {
        return Err(
            format!("`jobc build` failed: {}", String::from_utf8_lossy(&built.stderr)).into()
        );
    }
    for index in 0..JOBS {
        let file = folder.join(workload::fill(".built/@name@.json", index));
        server.request("PUT", "jobs", &from_slice(&fs::read(file)?)?)?;
    }
    fs::remove_dir_all(folder.join(".built"))?;
    let script = write_loop(folder, LOOP)?;

    let lines = [
        format!("jobc plan . --format json --address {address}"),
        format!("sh {script} {address}"),
    ];
    let [own, nomad] = measure(lines.each_ref().map(|line| Run::new(line, folder)))?;
    let plan: Value = from_slice(&own.printed)?;
    let jobs = plan["jobs"].as_array().into_iter().flatten();
    let unchanged = [
        jobs.filter(|job| job["state"] == "unchanged").count(),
        String::from_utf8_lossy(&nomad.printed)
            .lines()
            .filter(|it| it.starts_with("Job: "))
            .count(),
    ];
    if unchanged != [JOBS; 2] {
        return Err(format!("jobc and Nomad found {unchanged:?} of {JOBS} jobs unchanged").into());
    }
    heading("A plan of 200 jobs", &["jobc plan", "A loop of `nomad job plan`", "Nomad ÷ jobc"]);
    row([
        cost(&own),
        time(nomad.milliseconds),
        at_least(nomad.milliseconds / own.milliseconds, 5.0),
    ]);
    Ok(())
}
