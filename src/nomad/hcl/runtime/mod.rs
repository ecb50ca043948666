//! The primitives behind `stdlib/hcl/`: what HCL's functions and conversions mean to Nomad.
//!
//! Each takes its arguments unchecked and converts them itself. Where Nomad would fail, it
//! reports nothing and only returns a fault, which `hcl.try` may catch.

mod arguments;
mod attempts;
mod conversions;
mod csv;
mod decimal;
mod encodings;
mod expressions;
mod files;
mod folders;
mod format;
mod impure;
mod json;
mod lists;
mod networks;
mod numbers;
mod patterns;
mod records;
mod sets;
mod strings;
mod times;
mod yaml_reader;
mod yaml_writer;

pub use self::folders::find_file;
use crate::lang::eval::Primitive;

pub const GROUPS: &[&[Primitive]] = &[
    attempts::ALL,
    conversions::ALL,
    csv::ALL,
    encodings::ALL,
    expressions::ALL,
    files::ALL,
    format::ALL,
    impure::ALL,
    json::ALL,
    lists::ALL,
    networks::ALL,
    numbers::ALL,
    patterns::ALL,
    records::ALL,
    sets::ALL,
    strings::ALL,
    times::ALL,
    yaml_reader::ALL,
    yaml_writer::ALL,
];
