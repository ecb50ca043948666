//! From a block to its JSON, driven by the block's own schema, so that the two cannot drift apart.

mod encode;
mod free_form;
mod json_schema;
mod reflect;

pub use encode::{Keys, Style, elements, encode, record};
pub use free_form::free_form_with;
pub use json_schema::json_schema;
pub use reflect::reflect;
