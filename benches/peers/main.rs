//! jobc beside Nomad, CUE, Nickel and jrsonnet, with each ratio beside the one that is due.
//!
//! `docs/performance.md` has the method and the figures.

mod builds;
mod editor;
mod growth;
mod measure;
mod plans;
mod table;
mod workload;

// The tests' Nomad server, and what it needs.
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/binary.rs"]
mod binary;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/nomad/pair.rs"]
mod pair;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/nomad/server.rs"]
mod server;

use std::env;
use std::error::Error;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Section = (&'static str, fn() -> Result<()>);

const SECTIONS: [Section; 8] = [
    ("groups", builds::groups),
    ("hcl", builds::hcl),
    ("editor", editor::editor),
    ("corpus", builds::corpus),
    ("fleet", builds::fleet),
    ("plan", plans::plan),
    ("pipelines", builds::pipelines),
    ("growth", growth::growth),
];

fn section(name: String) -> Result<Section> {
    let names = SECTIONS.map(|(name, _)| name).join(", ");
    let found = SECTIONS.into_iter().find(|(known, _)| *known == name);
    Ok(found.ok_or(format!("`{name}` is not a section; they are {names}"))?)
}

fn run() -> Result<()> {
    let names = env::args().skip(1).filter(|argument| argument != "--bench");
    let chosen: Vec<Section> = names.map(section).collect::<Result<_>>()?;
    println!("jobc is {}", measure::program("jobc")?.display());
    let sections = if chosen.is_empty() { &SECTIONS[..] } else { &chosen };
    sections.iter().try_for_each(|(_, print)| print())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
