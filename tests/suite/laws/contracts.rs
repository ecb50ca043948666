//! A contract applied twice is the contract applied once.

use fastrand::Rng;

use super::{agree, percent_of, pick};

const SCALARS: &[(&str, &str)] = &[
    ("Nat & <= 9", "3"),
    ("String & =~ '^v'", "\"v1\""),
    ("\"tcp\" | \"udp\" | Int", "\"udp\""),
    ("Duration & < \"5m\"", "\"90s\""),
    ("Secret", "\"hunter2\""),
    ("satisfies(\"even\", fn(n) => n % 2 == 0)", "4"),
    ("Any", "{ k = [1] }"),
];

/// A contract, and a value that it most often takes.
fn pair(random: &mut Rng, depth: u8) -> (String, String) {
    if depth == 0 {
        let (contract, value) = pick(random, SCALARS);
        let value = if random.u8(..12) == 0 { pick(random, &["-1", "null", "{}"]) } else { value };
        return (format!("({contract})"), value.to_owned());
    }
    let (contract, value) = pair(random, depth - 1);
    match random.u8(..8) {
        0 => (format!("List({contract})"), format!("[{value}, {value}]")),
        1 => (format!("Map({contract})"), format!("{{ k = {value} }}")),
        2 => (format!("({contract})?"), pick(random, &[&value, "null"]).to_owned()),
        3 => (
            format!("{{ [key]: {{ name ?= key, a: {contract} }} }}"),
            format!("{{ k.a = {value} }}"),
        ),
        _ => {
            let (other, default) = pair(random, depth - 1);
            let (rest, written) = pick(
                random,
                &[
                    ("tags += [\"schema\"]", "tags = [\"own\"]"),
                    ("tags: List(String), tags += [\"schema\"]", "tags += [\"own\"]"),
                    ("n ?= 1, twice = n * 2", "n = 5"),
                    ("n ?= 1, if n > 1 { big = true }", "n ?= 2"),
                    ("n: Nat?, assert n != 0 else \"no\"", "n = 1"),
                    ("for i in [1, 2] { all += [i] }, ..", "extra = 1"),
                ],
            );
            let written = pick(random, &[written, ""]);
            (
                format!("{{ a: {contract}, b: {other} ?= {default}, {rest} }}"),
                format!("{{ a = {value}, {written} }}"),
            )
        }
    }
}

#[test]
fn twice_is_once() {
    let accepted = percent_of(100, |random| {
        let depth = random.u8(1..4);
        let (contract, value) = pair(random, depth);
        let uses = [
            "x: C = v",
            "x: C & C = v",
            "x: C, x: C = v",
            "let once: C = v, x: C = once",
            "let f = fn(p: C): C => p, x = f(v)",
        ];
        agree(&uses.map(|items| format!("let C = {contract}\nlet v = {value}\n{items}")))
    });
    assert!((50..95).contains(&accepted), "{accepted}% are accepted");
}
