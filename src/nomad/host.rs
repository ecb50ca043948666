//! Registers Nomad with the language: its prelude, its primitives and its file format.

use super::prelude::PRELUDE;
use super::{hcl, text};
use crate::lang::diagnostic::Rule;
use crate::lang::eval::{Host, HostFormat, Primitive};
use crate::lang::primitives;
use crate::lang::resolve::Visibility;
use crate::lang::resolve::packed::Library;

pub static HOST: Host = Host {
    name: "Nomad",
    prelude: &PRELUDE,
    primitives: &PRIMITIVES,
    library: &LIBRARY,
    foreign_advice: "nomad/compose.jl",
    format: HostFormat {
        name: "HCL",
        extensions: &["hcl", "nomad"],
        read: |machine, file| Ok(hcl::read(machine, file, hcl::Reading::JobOrData)?.file),
        convert: hcl::convert_input,
    },
};

/// The build script writes this, with calls of [`number_of`].
static LIBRARY: Library = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The rules that the stdlib declares, as the build script found them.
pub static STDLIB_RULES: &[&Rule] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

const SOURCES: [&[&[Primitive]]; 3] = [primitives::GROUPS, text::GROUPS, hcl::PRIMITIVES];

static PRIMITIVES: [&Primitive; gather(&mut [])] = {
    let mut all = [&primitives::GROUPS[0][0]; _];
    gather(&mut all);
    all
};

/// Counts the primitives, and puts as many as fit in `out`. Constants cannot use iterators.
const fn gather(out: &mut [&'static Primitive]) -> usize {
    let (mut count, mut sources) = (0, SOURCES.as_slice());
    while let [mut groups, ref other_sources @ ..] = *sources {
        while let [mut group, ref other_groups @ ..] = *groups {
            while let [primitive, others @ ..] = group {
                if count < out.len() {
                    out[count] = primitive;
                }
                (count, group) = (count + 1, others);
            }
            groups = other_groups;
        }
        sources = other_sources;
    }
    count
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
