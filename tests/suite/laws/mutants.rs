//! No input panics: the fuzzers' checks, on the test files with a few changes at random.

use std::fs;

use fastrand::Rng;

use super::{percent_of, pick, readers};

#[rustfmt::skip]
const INSERTS: &[&str] = &[
    "\"", "'", "\"\"\"", "\\", "\\(", "${", "{{", "{", "}", "[", "]", "(", ")", "\n", "\r", " ", "#",
    ",", ".", "..", "-", "?", "*", ":", "=", "?=", "+=", "&", "|", "é", "😀", "\0", "0", "1e999",
    "9223372036854775807", "null", "self", " with ", "unset ", "if ", "for ", "let ",
];

fn files(folder: &str, extension: &str) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).filter(|bytes| bytes.len() < 2500).collect()
}

fn mutant(random: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..random.u8(1..3) {
        let start = random.usize(1..=bytes.len());
        let end = bytes.len().min(start + pick(random, &[0, 0, 1, 1, 4, 30]));
        let new = match random.u8(..8) {
            0 => vec![random.u8(..)],
            1 => Vec::new(),
            2 | 3 => bytes[start..end].repeat(2),
            _ => pick(random, INSERTS).into(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

/// Some mutants must be accepted, or only the first stage of the reader would be tried.
fn assert_mixed(accepted: u64) {
    assert!((5..90).contains(&accepted), "{accepted}% are accepted");
}

fn survives(cases: u64, seeds: &[Vec<u8>], read: fn(&[u8]) -> bool) {
    assert_mixed(percent_of(cases, |random| {
        let seed = pick(random, seeds);
        read(&mutant(random, seed))
    }));
}

#[test]
fn of_programs() {
    let folders = ["tests/language", "tests/types", "tests/format"];
    survives(600, &folders.map(|folder| files(folder, "jl")).concat(), readers::language);
}

#[test]
fn of_jobs() {
    let seeds = [files("tests/json", "json"), files("tests/nomad/jobs", "hcl")];
    survives(100, &seeds.concat(), readers::import);
}

#[test]
fn of_texts() {
    let lines = include_str!("texts.txt").lines().map(|line| line.split_once(' ').unwrap());
    let seeds: Vec<_> = lines.map(|(parser, text)| (parser, text.replace("\\n", "\n"))).collect();
    for (parser, text) in &seeds {
        assert!(readers::text(parser, text.as_bytes()), "{parser} refuses {text}");
    }
    assert_mixed(percent_of(80, |random| {
        let (parser, text) = pick(random, &seeds);
        readers::text(parser, &mutant(random, text.into()))
    }));
}
