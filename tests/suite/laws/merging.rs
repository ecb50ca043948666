//! `&` of definitions does not depend on order or grouping.

use fastrand::Rng;

use super::{agree, percent_of, pick};

/// Fields and their usual values, so that parts overlap often and conflict seldom.
const FIELDS: &[(&str, &str)] = &[
    ("n", "1"),
    ("s", "\"x\""),
    ("l", "[1, { k = 2 }]"),
    ("z", "null"),
    ("r.a", "2"),
    ("r.b", "3"),
    ("q.deep.a", "true"),
    ("q.deep.b", "self?.a ?? false"),
    ("q.e", "{}"),
];

/// What bears on the definitions of other parts.
const OTHERS: &[&str] = &[
    "twice = (self?.n ?? 0) * 2",
    "n: Nat?",
    "n ?= 7",
    "r ?= { a = 8, c = 9 }",
    "r: Map(Int)",
    "r.*: >= 2",
    "r: { a: Int?, b: Int?, c: Int? }?",
    "q.[key].label = key",
    "if self?.n == 1 { seen = true }",
    "for key in [\"a\", \"d\"] { r.\"\\(key)\" = 2 }",
    "assert self?.s != \"y\" else \"no\"",
];

fn part(random: &mut Rng) -> String {
    let item = |_| {
        if random.u8(..3) == 0 {
            return pick(random, OTHERS).to_owned();
        }
        let (path, mut value) = pick(random, FIELDS);
        if random.u8(..25) == 0 {
            value = pick(random, &["0", "null", "\"y\"", "{ a = 2 }", "[]"]);
        }
        match path.split_once('.') {
            Some((head, rest)) if random.bool() => format!("{head} = {{ {rest} = {value} }}"),
            _ => format!("{path} = {value}"),
        }
    };
    format!("{{ {} }}", (0..3).map(item).collect::<Vec<_>>().join(", "))
}

fn grouped(random: &mut Rng, parts: &[String]) -> String {
    if let [only] = parts {
        return only.clone();
    }
    let (left, right) = parts.split_at(random.usize(1..parts.len()));
    format!("({} & {})", grouped(random, left), grouped(random, right))
}

#[test]
fn order_and_grouping_do_not_count() {
    let merged = percent_of(150, |random| {
        let mut parts: Vec<String> = (0..4).map(|_| part(random)).collect();
        agree(&[(); 4].map(|()| {
            random.shuffle(&mut parts);
            format!("value = {}", grouped(random, &parts))
        }))
    });
    assert!((50..95).contains(&merged), "{merged}% have no conflict");
}
