//! Why a request failed, and what the words of Nomad's errors say about its fate.

/// Its words hold no token, and none of the job's secrets.
pub enum Trouble {
    Refused {
        status: u16,
        message: String,
    },
    /// No answer came, or only one that is out of date or has the wrong shape.
    Unreachable(String),
    /// A write whose answer was lost. It may or may not have been carried out.
    Uncertain(String),
    /// The deadline passed, after this setback. No write was carried out.
    OutOfTime(String),
    /// The caller asked to stop. No write was carried out.
    Interrupted,
}

impl std::fmt::Display for Trouble {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Trouble::Refused { status: status @ (401 | 403), message } => write!(
                out,
                "Nomad refused ({status}): {message}; NOMAD_TOKEN must hold a token that may do this in the job's namespace"
            ),
            Trouble::Refused { status, message } => {
                write!(out, "Nomad refused ({status}): {message}")
            }
            Trouble::Unreachable(message) | Trouble::OutOfTime(message) => out.write_str(message),
            Trouble::Uncertain(message) => {
                write!(
                    out,
                    "{message}; the change may or may not have been made, and was not sent again"
                )
            }
            Trouble::Interrupted => out.write_str("interrupted"),
        }
    }
}

/// What became of a request that was answered with status 500. Only the message tells.
#[derive(Clone, Copy)]
pub enum Fate {
    /// A server read the request, and said no.
    Rejected,
    /// The request reached no server that could carry it out.
    Undelivered,
    /// The agent passed the request on, and heard no more.
    Lost,
}

impl Fate {
    /// The first match counts, since a rejection may quote any text of the job. An agent puts
    /// `rpc error` before whatever a forwarded request ends in, so an unknown one counts as lost.
    const SIGNS: [(Fate, &[&str]); 3] = [
        (
            Fate::Rejected,
            &[
                " occurred:",
                "Enforcing job modify index",
                "Permission denied",
                "nonexistent",
                "cannot update",
            ],
        ),
        (
            Fate::Undelivered,
            &[
                "No cluster leader",
                "Not ready to serve consistent reads",
                "node is not the leader",
                "no servers",
                "failed to get conn",
            ],
        ),
        (
            Fate::Lost,
            &[
                "rpc error",
                "leadership",
                "raft",
                "EOF",
                "i/o ",
                "connection ",
                "broken pipe",
                "session shutdown",
                "stream closed",
                "timed out",
                "deadline exceeded",
                "context canceled",
            ],
        ),
    ];

    pub fn of(message: &str) -> Option<Fate> {
        let shows = |signs: &[&str]| signs.iter().any(|sign| message.contains(sign));
        Fate::SIGNS.into_iter().find(|(_, signs)| shows(signs)).map(|(fate, _)| fate)
    }
}
