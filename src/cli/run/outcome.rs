//! How a job's run ended, for people and for programs.

use jobc::cluster::{Error, Target};
use serde::Serialize;

use super::console::is_interrupted;
use crate::terminal::plain;

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Deployed,
    Running,
    Completed,
    Unchanged,
    Registered,
    Pruned,
    AwaitingPromotion,
    Failed,
    Superseded,
    TimedOut,
    /// The cluster refused, or was out of reach.
    Error,
    Interrupted,
    #[default]
    Skipped,
}

impl Status {
    pub fn is_failure(self) -> bool {
        use Status::*;
        matches!(self, Failed | Superseded | TimedOut | Error | Interrupted)
    }

    /// Why a job that waits for this one cannot go, after "which".
    pub fn hindrance(self) -> Option<&'static str> {
        match self {
            Status::AwaitingPromotion => Some("awaits promotion"),
            Status::Skipped => Some("was not sent"),
            Status::TimedOut => Some("timed out"),
            Status::Failed => Some("failed"),
            status => status.is_failure().then_some("did not succeed"),
        }
    }
}

pub struct Outcome {
    pub status: Status,
    /// The rest of a sentence that starts with the job's name.
    pub summary: String,
    pub reasons: Vec<String>,
    /// The version that Nomad goes back to.
    pub reverts_to: Option<u64>,
}

impl Outcome {
    pub fn new(status: Status, summary: impl Into<String>) -> Outcome {
        Outcome { status, summary: summary.into(), reasons: Vec::new(), reverts_to: None }
    }

    pub fn because(mut self, reasons: impl IntoIterator<Item = String>) -> Outcome {
        self.reasons.extend(reasons);
        self
    }

    /// The outcome of an error that came before the job is known to be registered.
    pub fn not_registered(error: Error) -> Outcome {
        match error {
            Error::Interrupted => Outcome::new(Status::Interrupted, "was not sent"),
            Error::OutOfTime(why) => {
                Outcome::new(Status::TimedOut, "timed out, and was not sent").because([why])
            }
            _ if is_interrupted() => {
                Outcome::new(Status::Interrupted, format!("was interrupted: {error}"))
            }
            _ => Outcome::new(Status::Error, format!("could not be run: {error}")),
        }
    }

    /// The outcome of an error that came once the job was registered.
    pub fn not_watched(error: Error) -> Outcome {
        let (status, rest) = match error {
            Error::Interrupted => (Status::Interrupted, "is no longer watched".to_owned()),
            Error::OutOfTime(why) => (Status::TimedOut, format!("watching it timed out: {why}")),
            _ => (Status::Error, format!("could not be watched: {error}")),
        };
        Outcome::new(status, format!("is registered, but {rest}"))
    }

    pub fn purged() -> Outcome {
        Outcome::new(Status::Superseded, "was purged meanwhile")
    }
}

/// A job's entry in `--format json`. Its texts are masked.
#[derive(Default, Serialize)]
pub struct Report {
    id: String,
    namespace: String,
    pub status: Status,
    message: String,
    reasons: Vec<String>,
    pub changed: Option<bool>,
    pub version: Option<u64>,
    pub index: Option<u64>,
    pub evaluation: Option<String>,
    pub deployment: Option<String>,
    rollback: Option<Rollback>,
    warnings: Option<String>,
}

#[derive(Serialize)]
struct Rollback {
    to_version: u64,
    status: Status,
}

impl Report {
    pub fn new(target: &Target) -> Report {
        Report {
            id: target.id.clone(),
            namespace: target.namespace.clone(),
            message: format!("Job {:?} was not sent", target.id),
            ..Report::default()
        }
    }

    pub fn note_warning(&mut self, warning: String) {
        let earlier = self.warnings.take().map(|earlier| earlier + "\n");
        self.warnings = Some(earlier.unwrap_or_default() + &warning);
    }

    pub fn note_rollback(&mut self, to_version: u64, outcome: &Outcome) {
        self.rollback = Some(Rollback { to_version, status: outcome.status });
    }

    pub fn conclude(&mut self, outcome: Outcome, target: &Target) {
        self.status = outcome.status;
        self.message = format!("Job {:?} {}", self.id, target.mask(&outcome.summary));
        self.reasons = outcome.reasons.iter().map(|reason| target.mask(reason)).collect();
    }

    pub fn headline(&self) -> String {
        plain(self.message.lines().next().unwrap_or_default())
    }

    pub fn text(&self) -> String {
        let reasons: String = self.reasons.iter().map(|reason| format!("\n  {reason}")).collect();
        let stop = if self.message.ends_with('.') { "" } else { "." };
        plain(&format!("{}{stop}{reasons}", self.message))
    }
}
