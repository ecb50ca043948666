//! What jobc knows of Nomad that cannot be written in `stdlib/`: its formats and its API.

// Each module uses only those above it.
mod prelude;

pub mod problems;

pub mod schema;

mod text;

pub mod version;

pub mod convert;

pub mod hcl;

pub mod json;

pub mod notation;

pub mod diff;

#[cfg(feature = "cluster")]
pub mod cluster;

mod host;

pub use host::{HOST, STDLIB_RULES};
pub use prelude::TO_JSON;
pub use text::KEYWORDS as TEMPLATE_KEYWORDS;
