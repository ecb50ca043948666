//! A job's changes, for people and for programs. `diff` and `plan` show them alike.

mod json;
mod text;

pub use json::json;
pub use text::{Places, hidden_by_policy, text, verdict};
