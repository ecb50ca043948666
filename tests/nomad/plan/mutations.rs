//! `diff` must foretell the server's plan: whether anything changes, and whether a group restarts.
//!
//! Each mutant differs from a running job in one field. `MUTANTS=2000` makes a longer run, and
//! `SEED=7` another.

use std::collections::BTreeMap;

use jobc::{Compiler, Definition, Diff, Effect, MemoryLoader};
use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::differential::mutants::Mutator;
use crate::differential::{seeds, setting};

fn definition(job: &Value) -> Result<Definition, String> {
    let files = MemoryLoader::new().with("job.json", json!({ "Job": job }).to_string());
    let compiled = Compiler::with_loader(files).definitions("job.json").into_result();
    let first_error = |all: Vec<jobc::Diagnostic>| all.into_iter().find(|it| it.is_error());
    compiled.map(|mut all| all.remove(0)).map_err(|all| first_error(all).unwrap().message)
}

/// A block may be called edited with no field that differs, which is no change.
fn has_changed_field(diff: &Value) -> bool {
    let parts = |key: &str| diff[key].as_array().into_iter().flatten();
    parts("Fields").any(|field| field["Type"] != "None")
        || ["Objects", "TaskGroups", "Tasks"].into_iter().flat_map(parts).any(has_changed_field)
}

/// What the plan says of the seed's one group. None if it does not tell.
fn effect_in(plan: &Value, seed: &Value) -> Option<Effect> {
    let updates = &plan["Annotations"]["DesiredTGUpdates"]["g"];
    let has = |key: &str| updates[key].as_u64().unwrap_or(0) > 0;
    let is_launcher = seed["Periodic"].is_object() || seed["ParameterizedJob"].is_object();
    // The diff passes over some blocks, but a new version shows in the allocations. Every
    // registration of a job with `scaling` makes one.
    let is_scaled = seed["TaskGroups"][0]["Scaling"].is_object();
    match has_changed_field(&plan["Diff"]) {
        true if is_launcher => Some(Effect::LaterRuns),
        false if is_launcher => None,
        _ if has("DestructiveUpdate") || has("Canary") => Some(Effect::Restart),
        true => Some(Effect::InPlace),
        false if is_scaled => None,
        false if has("Ignore") => Some(Effect::Unchanged),
        false => Some(Effect::InPlace),
    }
}

/// The value less each empty list and block, or null if nothing else is in it.
fn substance(value: &Value) -> Value {
    let kept: Value = match value {
        Value::Array(list) => list.iter().map(substance).filter(|it| !it.is_null()).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, it)| (key, substance(it))).filter(|it| !it.1.is_null()).collect()
        }
        other => other.clone(),
    };
    if kept == json!([]) || kept == json!({}) { Value::Null } else { kept }
}

fn agrees(diff: &Diff, plan: &Value, effect: Effect) -> bool {
    // A node that no longer suits the job loses it, and only the cluster knows its nodes.
    let is_homeless = plan["FailedTGAllocs"].is_object();
    match (diff.effect, effect) {
        (Effect::MayRestart, Effect::InPlace | Effect::Restart) => true,
        (Effect::InPlace, Effect::Restart) if is_homeless => true,
        (own, _) => own == effect,
    }
}

#[test]
fn diff_foretells_the_plans_of_mutants() {
    let (count, seed) = (setting("MUTANTS", 150), setting("SEED", 1));
    let seeds = seeds::of(&["tests/nomad/plan/seeds.jl"]);
    let cluster = Cluster::start();
    cluster.register(seeds.iter().map(|seed| &seed.job));
    // The index marks a job as a server's, against which a field that the server drops is no change.
    let as_stored = |mut job: Value| {
        job["CreateIndex"] = 1.into();
        definition(&job).unwrap()
    };
    let old: Vec<_> = seeds.iter().map(|seed| as_stored(seed.job.clone())).collect();

    // Many are invalid, and the server is quick to say so.
    let mutants = Mutator::new(&seeds, &seeds::schema(), seed as u64).one_field(count * 4);
    let (mut effects, mut disagreements) = (Vec::new(), String::new());
    let mut skipped = BTreeMap::new();
    let mut skip = |why: &'static str| *skipped.entry(why).or_insert(0) += 1;
    for mutant in &mutants {
        let Some(index) = seeds.iter().position(|it| it.job["ID"] == mutant.job["ID"]) else {
            skip("it has another ID");
            continue;
        };
        let (id, request) = (&old[index].id, json!({ "Job": mutant.job, "Diff": true }));
        let Ok(plan) = cluster.0.request("PUT", &format!("job/{id}/plan"), &request) else {
            skip("the server refuses it");
            continue;
        };
        let Some(effect) = effect_in(&plan, &seeds[index].job) else {
            skip("the plan does not tell");
            continue;
        };
        // Whether jobc is right to refuse a job is the matter of another test.
        let Ok(new) = definition(&mutant.job) else {
            skip("jobc refuses it");
            continue;
        };
        let diff = Diff::between(Some(&old[index]), Some(&new)).unwrap();
        // Only a registration is refused, not a plan.
        if diff.effect == Effect::Refused {
            skip("only a registration would be refused");
            continue;
        }
        // The server makes a new version when an empty list takes the place of none.
        let is_nominal = (diff.effect, effect) == (Effect::Unchanged, Effect::InPlace)
            && !has_changed_field(&plan["Diff"])
            && substance(&mutant.job) == substance(&seeds[index].job);
        if !is_nominal && !agrees(&diff, &plan, effect) {
            let (story, own) = (&mutant.story, diff.effect);
            disagreements += &format!("{story}: jobc says {own:?}, and the server {effect:?}\n");
        }
        effects.push(effect);
        if effects.len() == count {
            break;
        }
    }

    let kinds = [Effect::Unchanged, Effect::InPlace, Effect::Restart, Effect::LaterRuns];
    let tally = kinds.map(|kind| (kind, effects.iter().filter(|it| **it == kind).count()));
    println!("{} mutants: {tally:?}; skipped: {skipped:?}", effects.len());
    assert!(disagreements.is_empty(), "with SEED={seed}:\n{disagreements}");
    assert_eq!(effects.len(), count, "too few mutants could be compared");
    assert!(
        tally[..3].iter().all(|(_, seen)| *seen >= count / 20),
        "the mutants are too one-sided"
    );
}
