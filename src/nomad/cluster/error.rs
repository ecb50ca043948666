//! Why a request failed, and what Nomad's message says about whether it was carried out.

use super::settings::DEFAULT_ADDRESS;

/// Why a request failed. Its text holds no credential, and none of the job's Secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The address is not an agent's URL. It is not repeated, as it may hold a password.
    InvalidAddress,
    /// Another setting, or the job's ID or namespace, cannot be used. Nothing was sent.
    Invalid(String),
    /// The agent, or a proxy before it, answered with an error.
    Refused {
        /// The HTTP status.
        status: u16,
        /// The answer's text.
        message: String,
    },
    /// No answer came, or only one that is out of date or has the wrong shape.
    Unreachable(String),
    /// The answer to a write was lost. The write may or may not have been carried out.
    Uncertain(String),
    /// The deadline passed; the text is that of the last failure. No write was carried out.
    OutOfTime(String),
    /// The caller asked to stop. No write was carried out.
    Interrupted,
}

impl std::error::Error for Error {}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Error::InvalidAddress => write!(
                out,
                "NOMAD_ADDR must be a URL such as {DEFAULT_ADDRESS}, https://nomad.example.com or unix:///run/nomad.sock"
            ),
            Error::Refused { status: status @ (401 | 403), message } => write!(
                out,
                "Nomad refused ({status}): {message}; NOMAD_TOKEN must hold a token that may do this in the job's namespace"
            ),
            Error::Refused { status, message } => {
                write!(out, "Nomad refused ({status}): {message}")
            }
            Error::Invalid(text) | Error::Unreachable(text) | Error::OutOfTime(text) => {
                out.write_str(text)
            }
            Error::Uncertain(message) => write!(
                out,
                "{message}; the change may or may not have been made, and was not sent again"
            ),
            Error::Interrupted => out.write_str("interrupted"),
        }
    }
}

/// How far a request got that was answered with status 500. Only the answer's text tells.
#[derive(Clone, Copy)]
pub enum Delivery {
    /// A server read the request, and said no.
    Rejected,
    /// The request reached no server that could carry it out.
    Undelivered,
    /// The agent passed the request on, and heard no more.
    Lost,
}

// The phrases that show each kind, with `|` between them.
const REJECTED: &str =
    " occurred:|Enforcing job modify index|Permission denied|nonexistent|cannot update";
const UNDELIVERED: &str = "No cluster leader|Not ready to serve consistent reads|\
    node is not the leader|no servers|failed to get conn";
const LOST: &str = "rpc error|leadership|raft|EOF|i/o |connection |broken pipe|session shutdown|\
    stream closed|timed out|deadline exceeded|context canceled";

impl Delivery {
    /// The first match counts, since a rejection may quote any text of the job. An agent puts
    /// `rpc error` before every forwarded error, so one that jobc does not know counts as lost.
    pub fn of(message: &str) -> Option<Delivery> {
        let kinds =
            [(Self::Rejected, REJECTED), (Self::Undelivered, UNDELIVERED), (Self::Lost, LOST)];
        let shows = |phrases: &str| phrases.split('|').any(|phrase| message.contains(phrase));
        kinds.into_iter().find(|(_, phrases)| shows(phrases)).map(|(kind, _)| kind)
    }
}
