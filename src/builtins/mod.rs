//! The primitives, and the names that every file can see.
//!
//! Users reach most primitives through `stdlib/std/`, which gives each its contracts and its doc.

mod contracts;
mod cron;
mod encodings;
mod go_patterns;
mod hcl;
mod lists;
mod node;
mod numbers;
mod patterns;
mod records;
mod strings;
mod values;
mod versions;

use crate::eval::Primitive;
use crate::resolve::{Global, Meaning, Visibility};

pub const TO_JSON: &str = "nomad/to_json.jl";

pub fn primitives() -> Vec<&'static Primitive> {
    [
        contracts::ALL,
        values::ALL,
        strings::ALL,
        lists::ALL,
        records::ALL,
        numbers::ALL,
        patterns::ALL,
        encodings::ALL,
        node::ALL,
        cron::ALL,
        go_patterns::ALL,
        versions::ALL,
    ]
    .into_iter()
    .chain(hcl::GROUPS.iter().copied())
    .flatten()
    .collect()
}

pub fn globals(primitives: &[&'static Primitive]) -> Vec<Global> {
    let prelude = [
        ("var", Meaning::Inputs),
        ("std", Meaning::Module("std.jl")),
        ("hcl", Meaning::Module("hcl.jl")),
        ("stanza", Meaning::Module("nomad/stanza.jl")),
        ("json", Meaning::Module("nomad/json.jl")),
        ("toJson", Meaning::Module(TO_JSON)),
    ];
    let prelude =
        prelude.map(|(name, meaning)| Global { name, meaning, visibility: Visibility::Everywhere });
    let primitive = |(number, primitive): (usize, &&Primitive)| Global {
        name: primitive.name,
        meaning: Meaning::Primitive(number),
        visibility: primitive.visibility,
    };
    primitives.iter().enumerate().map(primitive).chain(prelude).collect()
}
