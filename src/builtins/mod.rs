//! The primitives, and the names that every file can see.
//!
//! Users reach most primitives through `stdlib/std/`, which gives each its contracts and its doc.
//! A primitive pays for its work through its `Call`, before it does it. Where it takes more than
//! a few steps for each byte or element, or memory outside the arena, it says so.

mod collections;
mod contracts;
mod cron;
mod encodings;
mod fill;
mod formats;
mod go_dialect;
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

pub use self::hcl::find_file;
use crate::eval::Primitive;
pub use crate::resolve::TO_JSON;
use crate::resolve::packed::Library;
use crate::resolve::{Global, Meaning, PRELUDE, Visibility};

const GROUPS: &[&[Primitive]] = &[
    contracts::ALL,
    values::ALL,
    strings::ALL,
    fill::ALL,
    lists::ALL,
    records::ALL,
    numbers::ALL,
    patterns::ALL,
    formats::ALL,
    encodings::ALL,
    node::ALL,
    cron::ALL,
    go_patterns::ALL,
    versions::ALL,
];

/// What the stdlib's packed files share. The build script writes it, with calls of [`number_of`].
pub static LIBRARY: Library = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// Each primitive, in the order of their numbers.
pub static PRIMITIVES: [&Primitive; count(GROUPS) + count(hcl::GROUPS)] = {
    let mut all = [&GROUPS[0][0]; _];
    let (mut number, mut group) = (0, 0);
    while number < all.len() {
        let mut rest =
            if group < GROUPS.len() { GROUPS[group] } else { hcl::GROUPS[group - GROUPS.len()] };
        while let [first, others @ ..] = rest {
            (all[number], rest) = (first, others);
            number += 1;
        }
        group += 1;
    }
    all
};

const fn count(groups: &[&[Primitive]]) -> usize {
    match groups {
        [] => 0,
        [first, rest @ ..] => first.len() + count(rest),
    }
}

/// The primitive that the stdlib means by `name`, or by `builtin.name`.
const fn number_of(name: &str, is_builtin: bool) -> Option<usize> {
    let mut number = 0;
    while number < PRIMITIVES.len() {
        let Primitive { name: own, visibility, .. } = PRIMITIVES[number];
        if is_same(own.as_bytes(), name.as_bytes())
            && matches!(visibility, Visibility::Builtin) == is_builtin
        {
            return Some(number);
        }
        number += 1;
    }
    None
}

/// `==`, which is not yet allowed in a constant.
const fn is_same(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a == *b && is_same(left, right),
        _ => left.len() == right.len(),
    }
}

/// What users' files name comes first, so that it is found soonest.
pub fn globals() -> Vec<Global> {
    let primitives = PRIMITIVES.iter().enumerate().map(|(number, primitive)| Global {
        name: primitive.name,
        meaning: Meaning::Primitive(number),
        visibility: primitive.visibility,
    });
    let is_public = |global: &Global| global.visibility == Visibility::Everywhere;
    let public = primitives.clone().filter(is_public).chain(PRELUDE);
    public.chain(primitives.filter(|global| !is_public(global))).collect()
}
