//! The differences that callers receive. No text here holds a Secret.

use std::path::PathBuf;

/// How one version of a job differs from another. [`Diff::between`] makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// The job's ID.
    pub id: String,
    /// The job's namespace.
    pub namespace: String,
    /// The job's region.
    pub region: String,
    /// What happens to the job: it is created or destroyed, or else the most that any change does.
    pub effect: Effect,
    /// The changes outside its groups.
    pub changes: Vec<Change>,
    /// Every group of either version, changed or not.
    pub groups: Vec<GroupDiff>,
    /// If the old version is JSON, as a running job is: the changes that show only when no policy
    /// is applied to it. Their paths start at the job, and `effect` does not count them.
    pub hidden_by_policy: Vec<Change>,
}

/// How a group differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GroupDiff {
    /// The group's name.
    pub name: String,
    /// What happens to its allocations, by its own changes and by the job's.
    pub effect: Effect,
    /// Its count in the old version, if it is there.
    pub old_count: Option<u64>,
    /// Its count in the new version, if it is there.
    pub new_count: Option<u64>,
    /// The changes, with paths that start inside the group.
    pub changes: Vec<Change>,
}

/// What Nomad does about a change, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effect {
    /// Nothing.
    Unchanged,
    /// The job is periodic or parameterized, so only the runs that start later differ.
    LaterRuns,
    /// The tasks go on running.
    InPlace,
    /// The tasks go on running where their node still suits the job, and are replaced elsewhere.
    MayRestart,
    /// The allocations are replaced.
    Restart,
    /// The group or the job is new.
    Create,
    /// The group or the job is gone.
    Destroy,
    /// The server refuses to change this in a job that it has.
    Refused,
}

/// A field or a block that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// As in `task.app.config.image`. A block that repeats goes by its name.
    pub path: String,
    /// How it differs.
    pub kind: ChangeKind,
    /// The old value, as the language writes it. A block has none, nor has a text with `lines`.
    pub old: Option<String>,
    /// The new value, likewise.
    pub new: Option<String>,
    /// For a text of several lines, those that differ and a few around them.
    pub lines: Vec<Line>,
    /// For a list of values that keeps some, those that come or go and a few around them.
    pub elements: Vec<Line>,
    /// For a block that is added or removed, what is set in it. These paths start inside it.
    pub fields: Vec<Change>,
    /// What this change alone would do.
    pub effect: Effect,
    /// The line that sets the new value or, failing that, the block around it.
    pub location: Option<Location>,
}

/// How a field or a block differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Only the new version has it.
    Added,
    /// Only the old version has it.
    Removed,
    /// It has another value.
    Edited,
    /// The blocks are in another order, and that counts. The values list their names.
    Reordered,
}

/// A line of a long text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// In both versions.
    Same(String),
    /// Only in the old.
    Removed(String),
    /// Only in the new.
    Added(String),
    /// Stands for lines that are the same, and are left out.
    Gap,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file, by the path that led to it.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: usize,
}
