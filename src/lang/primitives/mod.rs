//! The language's primitives: the functions that are written in Rust.
//!
//! Users reach most primitives through `stdlib/std/`, which gives each its contracts and its doc.
//! A primitive pays for its work through its `Call`, before it does it. Where it takes more than
//! a few steps for each byte or element, or memory outside the arena, it says so.

pub mod collections;
mod contracts;
pub mod encodings;
mod fill;
pub mod formats;
pub mod lists;
pub mod numbers;
mod patterns;
mod records;
pub mod strings;
mod values;

use crate::lang::eval::Primitive;

pub const GROUPS: &[&[Primitive]] = &[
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
];
