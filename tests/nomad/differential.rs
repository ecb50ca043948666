//! jobc must refuse the jobs that the server refuses, and no others.
//!
//! Valid jobs are changed at random, and each mutant goes as the same JSON to `jobc check --lenient`
//! and to the server's register endpoint. `MUTANTS=5000` makes a longer run, and `SEED=7` another.
//! jobc checks for the server's release, so `NOMAD_BIN` may be any from 1.7 on.

mod excuses;
pub mod mutants;
mod releases;
pub mod seeds;
mod values;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{LazyLock, Mutex};
use std::{env, fs, thread};

use jobc::{Compiler, MemoryLoader, NomadVersion};
use regex::Regex;
use serde_json::{Value, json};

use crate::server::Server;
use mutants::{Mutant, Mutator};

/// A refusal is the text of the complaint.
type Verdict = Result<(), String>;

enum Outcome {
    Accepted,
    Refused,
    Excused(&'static str),
    /// The server's complaint about a job that jobc passes.
    Missed(String),
    /// jobc's complaint about a job that the server takes.
    FalseAlarm(String),
}

fn ask_jobc(document: &Value) -> Verdict {
    let files = MemoryLoader::new().with("job.json", document.to_string());
    static VERSION: LazyLock<NomadVersion> = LazyLock::new(|| Server::shared().version());
    let diagnostics =
        Compiler::with_loader(files).nomad(*VERSION).lenient(true).check(["job.json"]);
    diagnostics.into_iter().find(|each| each.is_error()).map_or(Ok(()), |error| Err(error.message))
}

fn ask_server(document: &Value) -> Verdict {
    match Server::shared().admit(document) {
        // A gateway's entry is written to Consul last, once the job has passed every rule.
        Err(complaint) if complaint.contains("no-consul.sock") => Ok(()),
        verdict => verdict,
    }
}

fn judge(job: &Value) -> Outcome {
    let document = json!({ "Job": job });
    match (ask_server(&document), ask_jobc(&document)) {
        (Ok(()), Ok(())) => Outcome::Accepted,
        (Err(_), Err(_)) => Outcome::Refused,
        (Err(why), Ok(())) => excuses::for_miss(&why)
            .or_else(|| excuses::for_hang_up(&why, job))
            .map_or(Outcome::Missed(why), Outcome::Excused),
        (Ok(()), Err(why)) => excuses::for_false_alarm(&why)
            .or_else(|| excuses::for_unread_identity(&why))
            .map_or(Outcome::FalseAlarm(why), Outcome::Excused),
    }
}

fn judge_all(mutants: &[Mutant]) -> Vec<(&Mutant, Outcome)> {
    let (queue, judged) = (Mutex::new(mutants.iter().enumerate()), Mutex::new(BTreeMap::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        // One more than the cores, as one is often waiting for the server.
        for _ in 0..thread::available_parallelism().map_or(2, |cores| cores.get() + 1) {
            scope.spawn(|| {
                while let Some((index, mutant)) = next() {
                    let outcome = judge(&mutant.job);
                    judged.lock().unwrap().insert(index, (mutant, outcome));
                }
            });
        }
    });
    judged.into_inner().unwrap().into_values().collect()
}

#[derive(Default)]
struct Tally<'m> {
    accepted: usize,
    refused: usize,
    excused: BTreeMap<&'static str, usize>,
    /// By their complaint, less its names and numbers.
    disagreements: BTreeMap<String, Vec<(&'m Mutant, String)>>,
}

impl<'m> Tally<'m> {
    fn of(judged: Vec<(&'m Mutant, Outcome)>) -> Self {
        let particulars = Regex::new(r#"^`[^`]*\.|"[^"]*"|-?\d[\w.]*"#).unwrap();
        let mut tally = Tally::default();
        for (mutant, outcome) in judged {
            let mut disagree = |side: &str, complaint: String| {
                let complaint = complaint.split_whitespace().collect::<Vec<_>>().join(" ");
                let innermost = complaint.rsplit("occurred: * ").next().unwrap_or_default();
                let kind = format!("{side}: {}", particulars.replace_all(innermost, "…"));
                tally.disagreements.entry(kind).or_default().push((mutant, complaint));
            };
            match outcome {
                Outcome::Accepted => tally.accepted += 1,
                Outcome::Refused => tally.refused += 1,
                Outcome::Excused(reason) => *tally.excused.entry(reason).or_default() += 1,
                Outcome::Missed(complaint) => disagree("only the server refuses", complaint),
                Outcome::FalseAlarm(complaint) => disagree("only jobc refuses", complaint),
            }
        }
        tally
    }

    /// Prints the counts, and saves a job of each kind of disagreement in the folder.
    fn print(&self, folder: &Path) {
        for (index, (kind, cases)) in self.disagreements.iter().enumerate() {
            println!("{} × {kind}", cases.len());
            for (mutant, _) in cases.iter().take(3) {
                println!("    {}", mutant.story);
            }
            let (mutant, complaint) = &cases[0];
            let file = folder.join(format!("mutant-{index}.json"));
            fs::write(&file, format!("{:#}\n", json!({ "Job": mutant.job }))).unwrap();
            println!("    {}: {complaint}", file.display());
        }
        for (reason, count) in &self.excused {
            println!("{count} × excused: {reason}");
        }
        let Tally { accepted, refused, .. } = self;
        let excused: usize = self.excused.values().sum();
        let disputed: usize = self.disagreements.values().map(Vec::len).sum();
        println!(
            "{} mutants: {accepted} accepted by both, {refused} refused by both, \
             {excused} excused, {disputed} disagreements",
            accepted + refused + excused + disputed
        );
    }
}

pub fn setting(name: &str, default: usize) -> usize {
    env::var(name).map_or(default, |text| {
        text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, but it is {text}"))
    })
}

#[test]
fn jobc_and_the_server_refuse_the_same_mutants() {
    let (count, seed) = (setting("MUTANTS", 300), setting("SEED", 1));
    let (mut seeds, mut schema) = (seeds::all(), seeds::schema());
    let unknown = releases::take_unknown(&mut schema, &|job| job, &[]);
    let (total, is_current) =
        (seeds.len(), Server::shared().version() >= "1.11.3".parse().unwrap());
    seeds.retain_mut(|seed| {
        // The server would drop each unknown key in silence, so jobc must refuse each by itself.
        let is_set = |path: &&releases::Path| releases::remove(&mut seed.job.clone(), path);
        for kept in unknown.iter().filter(is_set) {
            let mut job = seed.job.clone();
            unknown
                .iter()
                .filter(|it| *it != kept)
                .for_each(|it| _ = releases::remove(&mut job, it));
            assert!(
                ask_jobc(&json!({ "Job": job })).is_err(),
                "{} passes with {kept:?}",
                seed.name
            );
        }
        unknown.iter().for_each(|path| _ = releases::remove(&mut seed.job, path));
        let verdict = ask_server(&json!({ "Job": seed.job }));
        assert!(verdict.is_ok() || !is_current, "the seed {}: {verdict:?}", seed.name);
        if let Outcome::Missed(why) | Outcome::FalseAlarm(why) = judge(&seed.job) {
            panic!("jobc and the server disagree on the seed {}: {why}", seed.name);
        }
        verdict.is_ok()
    });
    println!("the server lacks {} keys, and takes {} of {total} seeds", unknown.len(), seeds.len());

    let mutants = Mutator::new(&seeds, &schema, seed as u64).distinct(count);
    assert_eq!(mutants.len(), count, "the seeds give too few mutants");
    let tally = Tally::of(judge_all(&mutants));
    tally.print(Path::new(env!("CARGO_TARGET_TMPDIR")));
    assert!(tally.disagreements.is_empty(), "jobc and the server disagree, with SEED={seed}");
    assert!(tally.accepted.min(tally.refused) >= count / 10, "the mutants are too one-sided");
}
