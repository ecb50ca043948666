//! Compares two jobs by their meaning.
//!
//! [`read`] copies a checked job out of its evaluation as a [`tree`], with all that Nomad would fill
//! in. [`compare`] finds the changes between two such trees, and [`rules`] says what each does to
//! the tasks that run. All that is known of Nomad comes from `stdlib/nomad/diff/`.

mod compare;
mod guesses;
mod lines;
mod read;
mod report;
mod rules;
mod secrets;
mod tree;
mod values;
mod verdicts;

pub use read::definition;
pub use report::{Change, ChangeKind, Diff, Effect, GroupDiff, Line, Location};
pub use secrets::Secrets;
pub use tree::Definition;
