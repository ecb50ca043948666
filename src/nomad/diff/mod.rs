//! Compares two jobs by their meaning.
//!
//! [`read`] copies a checked job out of its evaluation as a [`tree`], with all that Nomad would fill
//! in. [`compare`] finds the changes between two such trees, and [`effects`] says what each does to
//! the tasks that run. All that is known of Nomad comes from the fields' notes and `stdlib/nomad/diff/`.

mod compare;
mod credentials;
mod effects;
mod lines;
mod read;
mod report;

mod secrets;
mod tree;
mod values;
mod verdicts;

pub use read::definition;
pub use report::{Change, ChangeKind, Diff, Effect, GroupDiff, Line, Location};
pub use secrets::Secrets;
pub use tree::Definition;
