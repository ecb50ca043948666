//! One request and its answer, on a thread of its own.
//!
//! A name lookup, a handshake or a read can block for long. The caller waits beside it, and so can
//! give up at any moment and still know whether the request may have gone out.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ureq::Error;
use ureq::config::Config;
use ureq::http::{Request, Response, Uri};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{ConnectionDetails, Connector, NextTimeout};

use super::transport::{Connection, Dialer};

const LARGEST_ANSWER: u64 = 512 << 20;

pub type Answer = Result<Response<Vec<u8>>, Error>;

pub struct Exchange {
    answer: Receiver<Answer>,
    /// Set by whichever comes first: true by an open connection, false by [`Exchange::withdraw`].
    is_sent: Arc<OnceLock<bool>>,
}

impl Exchange {
    pub fn start(dialer: Arc<Dialer>, request: Request<String>, time: Duration) -> Exchange {
        let is_sent = Arc::<OnceLock<bool>>::default();
        let gate = Gate { dialer, is_sent: is_sent.clone() };
        let (sender, answer) = channel();
        std::thread::spawn(move || drop(sender.send(run(gate, request, time))));
        Exchange { answer, is_sent }
    }

    pub fn answer_within(&self, time: Duration) -> Option<Answer> {
        match self.answer.recv_timeout(time) {
            Ok(answer) => Some(answer),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::ConnectionFailed)),
        }
    }

    /// True if the request has not gone out. It then never will.
    pub fn withdraw(&self) -> bool {
        !*self.is_sent.get_or_init(|| false)
    }
}

fn run(gate: Gate, request: Request<String>, time: Duration) -> Answer {
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None)
        .timeout_global(Some(time))
        .user_agent(concat!("jobc/", env!("CARGO_PKG_VERSION")))
        .build();
    let resolver = FirstHop(gate.dialer.clone());
    let agent = ureq::Agent::with_parts(config, gate, resolver);
    let answer = match request.body().is_empty() {
        true => agent.run(request.map(drop)),
        false => agent.run(request),
    };
    let (head, mut body) = answer?.into_parts();
    Ok(Response::from_parts(head, body.with_config().limit(LARGEST_ANSWER).read_to_vec()?))
}

/// Looks up the proxy if there is one, since only the proxy may know the agent's name.
#[derive(Debug)]
struct FirstHop(Arc<Dialer>);

impl Resolver for FirstHop {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, Error> {
        let uri = self.0.proxy.as_ref().map_or(uri, |proxy| &proxy.uri);
        DefaultResolver::default().resolve(uri, config, timeout)
    }
}

/// Keeps a withdrawn request from the connection that was being opened for it.
#[derive(Debug)]
struct Gate {
    dialer: Arc<Dialer>,
    is_sent: Arc<OnceLock<bool>>,
}

impl Connector for Gate {
    type Out = Connection;

    fn connect(
        &self,
        details: &ConnectionDetails,
        _: Option<()>,
    ) -> Result<Option<Connection>, Error> {
        let opened = Some(self.dialer.connect(details)?);
        if *self.is_sent.get_or_init(|| true) { Ok(opened) } else { Err(Error::ConnectionFailed) }
    }
}
