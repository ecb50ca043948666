//! Why a command fails, and the exit status that says so.

use std::process::ExitCode;

use crate::terminal::say;

/// The status that a shell gives a command ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

pub enum Failure {
    /// The input has errors, which have been shown.
    Shown,
    /// Reading or writing failed.
    Io(String),
    Usage(String),
    /// There are changes, and `--exit-code` asks for that to be told.
    Differs,
    /// The cluster was out of reach, refused or failed.
    Cluster(String),
    /// Ctrl-C, and what it left behind.
    Interrupted(String),
}

impl Failure {
    /// Fails if there is a message from any failed job, with a line for each.
    pub fn of_jobs(messages: &[String]) -> Result<(), Failure> {
        if messages.is_empty() { Ok(()) } else { Err(Failure::Cluster(messages.join("\nerror: "))) }
    }

    pub fn finish(self) -> ExitCode {
        let (message, status) = match self {
            Failure::Shown => return ExitCode::from(1),
            Failure::Differs => return ExitCode::from(3),
            Failure::Io(message) => (message, 1),
            Failure::Usage(message) => (message, 2),
            Failure::Cluster(message) => (message, 4),
            Failure::Interrupted(message) => (message, INTERRUPTED),
        };
        say(&format!("error: {message}"));
        ExitCode::from(status)
    }
}
