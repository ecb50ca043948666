//! The language, from text to values. It knows no tool that it configures: a [`eval::Host`] tells it.

// The pipeline, in order. Each module uses only those above it.
pub mod stack;

pub mod source;

pub mod diagnostic;

pub mod syntax;

pub mod format;

pub mod data;

pub mod pattern;

pub mod resolve;

pub mod eval;

pub mod types;

pub mod inspect;

pub mod encoding;

pub mod primitives;
