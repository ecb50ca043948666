//! Nomad's JSON as input: whether it comes from the parser or from the server, and whether it is
//! built as it is or imported first, the server must store the same job again.
//! On the same trip, `jobc diff` must find no change.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde_json::Value;

use crate::binary::project;
use crate::compare::{differences, disagreements};
use crate::pair::{Pair, jobc, output_of};
use crate::server::{Server, parse, without_state};
use crate::{check_each, registered_pairs};

/// What `jobc build` makes of a JSON job. Fails unless its import builds to the same.
fn rebuilt(document: &Value) -> Result<Value, String> {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("job.json"), document.to_string()).unwrap();
    let built = jobc(folder, &["build", "--lenient", "job.json"])?;

    let mut import = crate::binary::jobc();
    import.current_dir(folder).args(["import", "job.json"]);
    fs::write(folder.join("job.jl"), output_of(&mut import)?).unwrap();
    match differences(&built, &jobc(folder, &["build", "--lenient", "job.jl"])?).first() {
        Some(difference) => Err(format!("once imported, {difference}")),
        None => Ok(built),
    }
}

/// What `jobc diff` finds between an HCL job and its import, and what the server stored for it.
fn changes_from(hcl: &Path, stored: &Value) -> Result<Vec<String>, String> {
    let variables =
        Some(hcl.with_extension("").with_extension("vars.hcl")).filter(|it| it.exists());
    let command = |name: &str| {
        let mut command = crate::binary::jobc();
        command.current_dir(hcl.parent().unwrap());
        command.arg(name).arg(hcl.file_name().unwrap());
        command.args(variables.iter().flat_map(|file| [Path::new("--var-file"), file]));
        command
    };
    let imported = output_of(&mut command("import"))?;
    let mut faults = Vec::new();
    for (source, text) in [("its import", imported), ("the server's job", stored.to_string())] {
        // Standard input counts as a file beside the job, so that paths lead to the same files.
        let other = tempfile::NamedTempFile::new().unwrap();
        fs::write(&other, text).unwrap();
        let changes = output_of(command("diff").arg("-").stdin(other.reopen().unwrap()))?;
        faults.extend((changes != "No changes.\n").then(|| format!("against {source}: {changes}")));
    }
    Ok(faults)
}

fn round_trip(hcl: &Path) -> Result<Vec<String>, String> {
    let server = Server::shared();
    let parsed = parse(hcl)?;
    let read_back = server.read_back(&parsed)?;
    let expected = without_state(read_back.clone());
    let mut faults = changes_from(hcl, &read_back)?;
    for (source, document) in [("the parser", parsed), ("the server", read_back)] {
        let stored = without_state(server.read_back(&rebuilt(&document)?)?);
        let found = differences(&expected, &stored).into_iter();
        faults.extend(found.map(|difference| format!("from {source}: {difference}")));
    }
    Ok(faults)
}

#[test]
fn json_is_stored_as_the_same_job_again_and_shows_no_change() {
    check_each(&registered_pairs(), |pair| round_trip(&pair.hcl));
}

#[test]
fn what_the_server_adds_is_dropped() {
    let server = Server::shared();
    let names_in = |job: &Value, key: &str| {
        let mut found = Vec::new();
        values_under(job, key, &mut found);
        found.sort();
        found
    };
    check_each(&registered_pairs(), |pair| {
        let parsed = parse(&pair.hcl)?;
        let built = rebuilt(&server.read_back(&parsed)?)?;
        let mut faults = Vec::new();
        // Constraints, tasks, ports, exposed paths and gateways' addresses.
        for key in ["LTarget", "Driver", "Label", "ListenerPort", "Address"] {
            let written = names_in(&parsed, key);
            let added = names_in(&built, key).into_iter().filter(|name| !written.contains(name));
            faults.extend(added.map(|name| format!("the server's {key} {name} is still there")));
        }
        Ok(faults)
    });
}

fn values_under(json: &Value, key: &str, found: &mut Vec<String>) {
    match json {
        Value::Object(members) => {
            found.extend(members.get(key).and_then(Value::as_str).map(str::to_owned));
            members.values().for_each(|member| values_under(member, key, found));
        }
        Value::Array(elements) => elements.iter().for_each(|each| values_under(each, key, found)),
        _ => {}
    }
}

#[test]
fn jobs_that_cannot_be_registered_keep_what_the_parser_says() {
    check_each(&Pair::in_folder(&project("tests/nomad/jobs/unregistered")), |pair| {
        let parsed = parse(&pair.hcl)?;
        Ok(disagreements(&parsed, &rebuilt(&parsed)?))
    });
}

pub fn hcl_files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| if path.is_dir() { hcl_files_under(&path) } else { vec![path] };
    entries.flat_map(within).filter(|path| path.to_string_lossy().ends_with(".nomad.hcl")).collect()
}

#[test]
#[ignore = "needs a corpus of jobs in ../shared/corpus, or where JOBC_CORPUS says"]
fn the_corpus_as_json_is_stored_as_the_same_jobs_again_and_shows_no_change() {
    let corpus = std::env::var_os("JOBC_CORPUS").map_or(project("../shared/corpus"), PathBuf::from);
    let accepted = corpus.join("accepted").canonicalize().unwrap_or_else(|error| {
        panic!("there is no corpus in {} ({error}): set JOBC_CORPUS", corpus.display())
    });
    let files = hcl_files_under(&accepted);
    assert!(!files.is_empty(), "{} has no accepted jobs", corpus.display());

    let (queue, report) = (Mutex::new(files.iter()), Mutex::new(String::new()));
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(2, |cores| cores.get() + 1) {
            scope.spawn(|| {
                while let Some(file) = next() {
                    for fault in round_trip(file).unwrap_or_else(|why| vec![why]) {
                        *report.lock().unwrap() += &format!("{}: {fault}\n", file.display());
                    }
                }
            });
        }
    });
    println!("{} jobs were compared", files.len());
    let report = report.into_inner().unwrap();
    assert!(report.is_empty(), "\n{report}");
}
