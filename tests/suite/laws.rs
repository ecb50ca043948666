//! The language's laws, on generated cases. `SEED` chooses other cases, and `SCALE` multiplies them.

mod contracts;
mod fixes;
mod merging;
mod mutants;
mod programs;
mod readers;
mod recursion;
mod strings;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use serde_json::Value;

/// Tries a law on some cases, and gives the percentage for which it returned true.
fn percent_of(cases: u64, law: impl Fn(&mut Rng) -> bool) -> u64 {
    let setting = |name| std::env::var(name).map_or(1, |text| text.parse::<u64>().unwrap());
    let (first, cases) = (setting("SEED"), cases * setting("SCALE"));
    let outcome = |seed| catch_unwind(AssertUnwindSafe(|| law(&mut Rng::with_seed(seed))));
    let (mut counted, mut failed) = (0, Vec::new());
    for seed in first..first + cases {
        match outcome(seed) {
            Ok(counts) => counted += u64::from(counts),
            Err(_) if failed.len() < 5 => failed.push(seed),
            Err(_) => break,
        }
    }
    assert!(failed.is_empty(), "the law fails with each SEED of {failed:?}");
    println!("{counted} of {cases} cases count");
    counted * 100 / cases
}

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    random.choice(choices).unwrap().clone()
}

/// A program's value, in which the order of fields does not count, or else its errors.
fn evaluate(program: &str) -> Result<Value, String> {
    match readers::compiler("a.jl", program).eval("a.jl", None).into_result() {
        Ok(json) => Ok(json.to_value()),
        Err(errors) => Err(errors.iter().map(|error| format!("{error}\n")).collect()),
    }
}

/// Demands that the programs have one value, or are all refused for their meaning. True if the former.
fn agree(programs: &[String]) -> bool {
    let (first, expected) = (&programs[0], evaluate(&programs[0]));
    assert!(readers::compiler("a.jl", first.as_str()).format("a.jl").value.is_some(), "{first}");
    for other in &programs[1..] {
        let actual = evaluate(other);
        let is_same = actual.as_ref().ok() == expected.as_ref().ok();
        assert!(is_same, "{first}\ngives {expected:?}, but\n{other}\ngives {actual:?}");
    }
    expected.is_ok()
}
