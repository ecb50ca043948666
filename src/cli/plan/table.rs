//! The state of each job of a project, at a glance.

use jobc::printable;
use serde::Serialize;

use crate::markdown;
use crate::terminal::counted;

/// What most needs a look comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Error,
    Failed,
    AwaitingPromotion,
    Stopped,
    NoLongerInTheProject,
    Restarted,
    New,
    ChangedInPlace,
    Unchanged,
}

impl State {
    pub fn words(self) -> &'static str {
        match self {
            State::Error => "cannot be planned",
            State::Failed => "failed",
            State::AwaitingPromotion => "awaiting promotion",
            State::Stopped => "stopped",
            State::NoLongerInTheProject => "no longer in the project",
            State::Restarted => "restarted",
            State::New => "new",
            State::ChangedInPlace => "changed in place",
            State::Unchanged => "unchanged",
        }
    }
}

pub struct Row {
    pub state: State,
    pub id: String,
    pub namespace: String,
    /// Empty for a job that has none any more.
    pub file: String,
    /// All that there is to say of it, or nothing.
    pub details: String,
}

/// `3 jobs: 1 new, 2 unchanged`. The rows must be in the order of their states.
fn totals(rows: &[Row]) -> String {
    let counts = rows.chunk_by(|first, second| first.state == second.state);
    let counts =
        Vec::from_iter(counts.map(|alike| format!("{} {}", alike.len(), alike[0].state.words())));
    format!("{}: {}", counted(rows.len() as u64, "job"), counts.join(", "))
}

pub fn text(rows: &[Row]) -> String {
    let cells = rows.iter().map(|it| {
        [&it.id, &it.namespace, it.state.words(), &it.file].map(|cell| printable(cell).to_string())
    });
    let lines = Vec::from_iter(
        [["JOB", "NAMESPACE", "STATE", "FILE"].map(str::to_owned)].into_iter().chain(cells),
    );
    let widths = [0, 1, 2]
        .map(|column| lines.iter().map(|it| it[column].chars().count()).max().unwrap_or(0));
    let line = |[id, namespace, state, file]: &[String; 4]| {
        let [first, second, third] = widths.map(|it| it.min(60));
        format!("{id:first$}  {namespace:second$}  {state:third$}  {file}").trim_end().to_owned()
            + "\n"
    };
    let details =
        rows.iter().filter(|it| !it.details.is_empty()).map(|it| format!("\n{}", it.details));
    lines.iter().map(line).chain([format!("\n{}\n", totals(rows))]).chain(details).collect()
}

/// An unchanged job is only counted, unless there is something to say of it.
pub fn in_markdown(rows: &[Row]) -> String {
    let shown = rows.iter().filter(|it| it.state != State::Unchanged || !it.details.is_empty());
    let cells = |it: &Row| {
        let file = if it.file.is_empty() { String::new() } else { markdown::code(&it.file) };
        vec![
            markdown::code(&it.id),
            markdown::code(&it.namespace),
            it.state.words().to_owned(),
            file,
        ]
    };
    let details = shown.clone().filter(|it| !it.details.is_empty());
    let details = details.map(|it| {
        (format!("{}: {}", markdown::code(&it.id), it.state.words()), it.details.clone())
    });
    let title = format!("Plan for {}", totals(rows));
    markdown::page(
        &title,
        &["Job", "Namespace", "State", "File"],
        &Vec::from_iter(shown.map(cells)),
        &Vec::from_iter(details),
    )
}
