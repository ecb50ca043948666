//! Every test that needs no server. They are one binary, since each binary takes long to link.
//!
//! `cargo test --test suite programs::` runs one module. `binary` and `transcript` hold the helpers.

mod adopting;
mod binary;
mod command;
mod connection;
mod coverage;
mod diff;
mod diff_projects;
mod docs;
mod fmt;
mod format;
mod grammar;
mod import;
mod inspect;
mod laws;
mod layers;
mod libraries;
mod library;
mod limits;
mod lsp;
mod output;
mod primitives;
mod programs;
mod projects;
mod rendering;
mod reports;
mod rules;
mod saved;
mod sharing;
mod start;
mod tables;
mod template_guards;
mod testing;
mod transcript;
mod unknown_values;
mod versions;
