//! Random changes to valid jobs.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::seeds::{Key, Seed};
use super::values;

pub struct Mutant {
    pub job: Value,
    /// Its seed, and what was changed.
    pub story: String,
}

/// A block of a seed.
struct Place<'a> {
    seed: &'a Seed,
    pointer: String,
    keys: &'a [Key],
}

/// One thing to do to a key of a block.
enum Change {
    Drop,
    Set(Value),
    /// Give it what it has in another seed.
    Borrow,
    /// Have the first element of its list twice.
    Repeat,
}

pub struct Mutator<'a> {
    seeds: &'a [Seed],
    /// By the key that they stand under, so that a rare block is changed as often as a common one.
    places: BTreeMap<&'a str, Vec<Place<'a>>>,
    random: Random,
}

impl<'a> Mutator<'a> {
    pub fn new(seeds: &'a [Seed], schema: &'a [Key], seed: u64) -> Self {
        let mut mutator = Mutator { seeds, places: BTreeMap::new(), random: Random(seed) };
        for seed in seeds {
            mutator.survey("Job", Place { seed, pointer: String::new(), keys: schema });
        }
        mutator
    }

    fn survey(&mut self, kind: &'a str, place: Place<'a>) {
        for key in place.keys.iter().filter(|key| !key.inner.is_empty()) {
            let pointer = format!("{}/{}", place.pointer, key.name);
            let steps = match place.seed.job.pointer(&pointer) {
                Some(Value::Array(list)) => (0..list.len()).map(|at| format!("/{at}")).collect(),
                Some(Value::Object(map)) if key.holds == "keyed" => {
                    map.keys().map(|name| format!("/{name}")).collect()
                }
                Some(Value::Object(_)) => vec![String::new()],
                _ => Vec::new(),
            };
            for step in steps {
                let pointer = format!("{pointer}{step}");
                self.survey(&key.name, Place { seed: place.seed, pointer, keys: &key.inner });
            }
        }
        self.places.entry(kind).or_default().push(place);
    }

    /// This many mutants, which differ from the seeds and from each other.
    pub fn distinct(self, count: usize) -> Vec<Mutant> {
        self.make(count, true)
    }

    /// Likewise, but each differs from its seed in only one field.
    pub fn one_field(self, count: usize) -> Vec<Mutant> {
        self.make(count, false)
    }

    fn make(mut self, count: usize, may_change_two: bool) -> Vec<Mutant> {
        let mut seen: HashSet<Value> = self.seeds.iter().map(|seed| seed.job.clone()).collect();
        let mut options = Vec::new();
        for (kind, places) in &self.places {
            for key in places[0].keys {
                options.extend(changes(kind, key).into_iter().map(|change| (*kind, key, change)));
            }
        }

        let mut mutants = Vec::new();
        // Small seeds have only so many.
        for _ in 0..count * 100 {
            if mutants.len() == count {
                break;
            }
            let (kind, key, change) = self.random.pick(&options);
            let places = &self.places[kind];
            let place = self.random.pick(places);
            let mut mutant = Mutant { job: place.seed.job.clone(), story: place.seed.name.clone() };
            mutant.change(&place.pointer, key, change, self.random.pick(places));

            // Many rules are about two fields of a block, or about a field and the job's type.
            match self.random.below(8) {
                _ if !may_change_two => {}
                0 => mutant.set("", "Type", json!(self.random.pick(values::JOB_TYPES))),
                1 | 2 => {
                    let nearby: Vec<_> = options.iter().filter(|each| each.0 == *kind).collect();
                    let (_, key, change) = self.random.pick(&nearby);
                    mutant.change(&place.pointer, key, change, self.random.pick(places));
                }
                _ => {}
            }
            if seen.insert(mutant.job.clone()) {
                mutants.push(mutant);
            }
        }
        mutants
    }
}

fn changes(kind: &str, key: &Key) -> Vec<Change> {
    if values::UNKNOWN_TO_THE_SERVER.contains(&key.name.as_str()) {
        return Vec::new();
    }
    let mut changes = vec![Change::Drop, Change::Borrow];
    if matches!(key.holds.as_str(), "blocks" | "list") {
        changes.push(Change::Repeat);
    }
    changes.extend(values::of(kind, key).into_iter().map(Change::Set));
    changes
}

impl Mutant {
    fn change(&mut self, block: &str, key: &Key, change: &Change, other: &Place) {
        let name = key.name.as_str();
        let value_in = |job: &Value, block: &str| job.pointer(&format!("{block}/{name}")).cloned();
        let value = match change {
            Change::Drop => None,
            Change::Set(value) => Some(value.clone()),
            Change::Borrow => value_in(&other.seed.job, &other.pointer),
            Change::Repeat => value_in(&self.job, block).map(|mut value| {
                if let Value::Array(list) = &mut value {
                    list.extend(list.first().cloned());
                }
                value
            }),
        };
        self.set(block, name, value.unwrap_or_default());
    }

    /// Null drops the key.
    fn set(&mut self, block: &str, key: &str, value: Value) {
        let members = self.job.pointer_mut(block).and_then(Value::as_object_mut).unwrap();
        self.story += &format!(", {block}/{key} = {:.100}", value.to_string());
        match value {
            Value::Null => members.shift_remove(key),
            value => members.insert(key.to_owned(), value),
        };
    }
}

/// SplitMix64, so that a seed means the same run everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    fn pick<'e, T>(&mut self, elements: &'e [T]) -> &'e T {
        &elements[self.below(elements.len())]
    }
}
