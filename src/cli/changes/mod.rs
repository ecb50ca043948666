//! A job's changes as text. `diff` and `plan` show them alike.

mod text;

pub use text::{Places, hidden_by_policy, text, verdict};
