//! Requests to Nomad's HTTP API: what is retried, and what a failure is called.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use ureq::http::{Method, Request, Response};
use ureq::unversioned::resolver::DefaultResolver;

use super::Target;
use super::settings::{Address, Connection, Credentials};
use super::tls::Tls;
use super::transport::Dialer;
use crate::failure::Failure;
use crate::terminal::{plain, say};

const LONGEST_REQUEST: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// A proxy may drop the index, and a read that should wait would then return at once, every time.
const SHORTEST_WAIT: Duration = Duration::from_millis(200);
const MOST_ATTEMPTS: u32 = 6;
const LARGEST_ANSWER: u64 = 512 << 20;
const LONGEST_MESSAGE: usize = 4000;

/// What an agent says when it has passed a request on, and does not know what became of it.
const LOST_ON_THE_WAY: [&str; 3] = ["leadership lost", "rpc error: EOF", "i/o deadline reached"];

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub struct Cluster {
    agent: ureq::Agent,
    address: Address,
    credentials: Credentials,
    has_connected: Arc<AtomicBool>,
}

/// Makes a read wait until what it reads is newer than `index`.
#[derive(Clone, Copy)]
pub struct Wait {
    pub index: u64,
    pub at_most: Duration,
}

pub struct Reply {
    pub value: Value,
    pub index: u64,
}

/// Its words hold no token, and none of the job's secrets.
pub enum Trouble {
    Refused {
        status: u16,
        message: String,
    },
    Unreachable(String),
    /// A write whose answer was lost. It may or may not have been carried out.
    Uncertain(String),
}

struct Call<'c> {
    method: Method,
    target: &'c Target,
    path: &'c [&'c str],
    query: Vec<(&'c str, String)>,
    body: Option<&'c Value>,
    is_write: bool,
    time: Duration,
}

/// Why one attempt failed.
struct Setback {
    trouble: Trouble,
    /// None if another attempt is pointless or unsafe, and otherwise the least time to wait.
    retry_after: Option<Duration>,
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
            Trouble::Unreachable(message) => out.write_str(message),
            Trouble::Uncertain(message) => {
                write!(
                    out,
                    "{message}; the change may or may not have been made, and was not sent again"
                )
            }
        }
    }
}

impl From<Trouble> for Failure {
    fn from(trouble: Trouble) -> Failure {
        Failure::Cluster(trouble.to_string())
    }
}

impl<'c> Call<'c> {
    fn new(method: Method, target: &'c Target, path: &'c [&'c str]) -> Call<'c> {
        let mut query = vec![("namespace", target.namespace.clone())];
        query.extend(target.region.clone().map(|region| ("region", region)));
        Call { method, target, path, query, body: None, is_write: false, time: LONGEST_REQUEST }
    }

    fn url(&self, origin: &str) -> String {
        let escaped = |text: &str| utf8_percent_encode(text, RESERVED).to_string();
        let path: Vec<_> = self.path.iter().map(|segment| escaped(segment)).collect();
        let pair = |(name, value): &(&str, String)| format!("{name}={}", escaped(value));
        let query: Vec<_> = self.query.iter().map(pair).collect();
        format!("{origin}/v1/{}?{}", path.join("/"), query.join("&"))
    }
}

impl Cluster {
    pub(super) fn new(connection: &Connection) -> Result<Cluster, Failure> {
        let address = connection.address()?;
        let credentials = connection.credentials(&address)?;
        let tls = address.is_tls().then(|| Tls::new(connection)).transpose()?;
        let has_connected = Arc::<AtomicBool>::default();
        let dialer =
            Dialer { socket: address.socket.clone(), tls, has_connected: has_connected.clone() };
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .user_agent(concat!("jobc/", env!("CARGO_PKG_VERSION")))
            .build();
        let agent = ureq::Agent::with_parts(config, dialer, DefaultResolver::default());
        Ok(Cluster { agent, address, credentials, has_connected })
    }

    /// Says where a job is about to go.
    pub fn announce(&self, target: &Target) {
        let only_region = || {
            let call = Call {
                time: Duration::from_secs(3),
                ..Call::new(Method::GET, target, &["regions"])
            };
            match &self.attempt(&call).ok()?.value.as_array()?[..] {
                [Value::String(only)] => Some(only.clone()),
                _ => None,
            }
        };
        let region = target.region.clone().or_else(only_region);
        let region =
            region.map_or("the agent's region".to_owned(), |name| format!("region {name}"));
        let Target { id, namespace, .. } = target;
        say(&format!("Job {id:?} at {}, {region}, namespace {namespace}", self.address));
    }

    /// None if there is no such thing.
    pub fn read(
        &self,
        target: &Target,
        path: &[&str],
        wait: Option<Wait>,
    ) -> Result<Option<Reply>, Trouble> {
        let mut call = Call::new(Method::GET, target, path);
        if let Some(Wait { index, at_most }) = wait {
            // With no time given, Nomad would wait for minutes. It adds up to a sixteenth itself.
            let wait = format!("{}ms", at_most.as_millis().max(1));
            call.query.extend([("index", index.to_string()), ("wait", wait)]);
            call.time = at_most + at_most / 16 + LONGEST_REQUEST / 3;
        }
        let start = Instant::now();
        let outcome = self.send(&call);
        if wait.is_some() {
            std::thread::sleep(SHORTEST_WAIT.saturating_sub(start.elapsed()));
        }
        match outcome {
            Err(Trouble::Refused { status: 404, .. }) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// The job that the cluster has under the target's ID.
    pub fn live_job(&self, target: &Target) -> Result<Option<Value>, Trouble> {
        match self.read(target, &["job", &target.id], None)? {
            // Nomad reads an ID such as `web/summary` as a question about `web`.
            Some(Reply { value, .. }) if value["ID"] != *target.id => Err(Trouble::Unreachable(
                format!("what {} answered for {:?} is not that job", self.address, target.id),
            )),
            reply => Ok(reply.map(|reply| reply.value)),
        }
    }

    /// A request with a body that changes nothing.
    pub fn ask(&self, target: &Target, path: &[&str], body: &Value) -> Result<Value, Trouble> {
        Ok(self.send(&Call { body: Some(body), ..Call::new(Method::PUT, target, path) })?.value)
    }

    pub fn write(&self, target: &Target, path: &[&str], body: &Value) -> Result<Value, Trouble> {
        let call =
            Call { body: Some(body), is_write: true, ..Call::new(Method::PUT, target, path) };
        Ok(self.send(&call)?.value)
    }

    pub fn deregister(&self, target: &Target, purge: bool) -> Result<Value, Trouble> {
        let path = ["job", &target.id];
        let mut call = Call { is_write: true, ..Call::new(Method::DELETE, target, &path) };
        call.query.push(("purge", purge.to_string()));
        Ok(self.send(&call)?.value)
    }

    fn send(&self, call: &Call) -> Result<Reply, Trouble> {
        let (start, mut attempts) = (Instant::now(), 1);
        loop {
            match self.attempt(call) {
                Ok(reply) => return Ok(reply),
                Err(Setback { retry_after: Some(least), .. })
                    if attempts < MOST_ATTEMPTS && start.elapsed() < LONGEST_REQUEST =>
                {
                    std::thread::sleep(
                        least.max(FIRST_PAUSE * (1 << (attempts - 1))).min(LONGEST_PAUSE),
                    );
                    attempts += 1;
                }
                Err(setback) => return Err(setback.trouble),
            }
        }
    }

    fn attempt(&self, call: &Call) -> Result<Reply, Setback> {
        self.has_connected.store(false, Ordering::Relaxed);
        let (answer, bytes) =
            self.exchange(call).map_err(|error| self.without_answer(call, &error))?;
        let header = |name| answer.headers().get(name)?.to_str().ok()?.parse::<u64>().ok();
        let status = answer.status().as_u16();
        if answer.status().is_success() {
            let index = header("X-Nomad-Index").unwrap_or(0);
            let value = serde_json::from_slice(&bytes).map_err(|_| {
                self.lost(
                    call,
                    format!("{} answered with something that is not Nomad's JSON", self.address),
                )
            })?;
            return Ok(Reply { value, index });
        }

        let message = self.discreet(call, String::from_utf8_lossy(&bytes).trim());
        let retry_after = match status {
            300..400 => {
                let message =
                    "a redirect, which jobc does not follow; set NOMAD_ADDR to the agent itself";
                return Err(Setback {
                    trouble: Trouble::Refused { status, message: message.into() },
                    retry_after: None,
                });
            }
            // It was turned away at the door, so even a write can be sent again.
            429 => Some(Duration::from_secs(header("Retry-After").unwrap_or(0))),
            502.. => {
                return Err(
                    self.lost(call, format!("{} answered {status}: {message}", self.address))
                );
            }
            500 if LOST_ON_THE_WAY.iter().any(|words| message.contains(words)) => {
                return Err(self.lost(call, format!("{} answered 500: {message}", self.address)));
            }
            // Nomad also answers 500 for a job that it finds invalid.
            500 if !call.is_write && !message.contains(" occurred:") => Some(Duration::ZERO),
            _ => None,
        };
        Err(Setback { trouble: Trouble::Refused { status, message }, retry_after })
    }

    fn exchange(&self, call: &Call) -> Result<(Response<ureq::Body>, Vec<u8>), ureq::Error> {
        let mut request =
            Request::builder().method(&call.method).uri(call.url(&self.address.origin));
        for (name, value) in &self.credentials.headers {
            request = request.header(*name, value);
        }
        let mut answer = match call.body {
            Some(body) => self.run(
                request.header("Content-Type", "application/json").body(body.to_string())?,
                call,
            ),
            None => self.run(request.body(())?, call),
        }?;
        let bytes = answer.body_mut().with_config().limit(LARGEST_ANSWER).read_to_vec()?;
        Ok((answer, bytes))
    }

    fn run(
        &self,
        request: Request<impl ureq::AsSendBody>,
        call: &Call,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        self.agent
            .run(self.agent.configure_request(request).timeout_global(Some(call.time)).build())
    }

    fn without_answer(&self, call: &Call, error: &ureq::Error) -> Setback {
        let address = &self.address;
        let io = if let ureq::Error::Io(error) = error { Some(error) } else { None };
        if let Some(tls) = io.and_then(|error| error.get_ref()?.downcast_ref::<rustls::Error>()) {
            let reason = super::tls::explain(tls);
            let message = self.discreet(call, &format!("TLS with {address} failed: {reason}"));
            return Setback { trouble: Trouble::Unreachable(message), retry_after: None };
        }
        let reason = match error {
            ureq::Error::Timeout(_) => format!("nothing came in {} seconds", call.time.as_secs()),
            _ => self.discreet(call, &io.map_or_else(|| error.to_string(), ToString::to_string)),
        };
        if self.has_connected.load(Ordering::Relaxed) {
            return self.lost(call, format!("{address} gave no whole answer: {reason}"));
        }
        let message = format!("cannot reach Nomad at {address}: {reason}; is NOMAD_ADDR right?");
        Setback { trouble: Trouble::Unreachable(message), retry_after: Some(Duration::ZERO) }
    }

    /// The request went out, and what became of it is not known.
    fn lost(&self, call: &Call, message: String) -> Setback {
        match call.is_write {
            true => Setback { trouble: Trouble::Uncertain(message), retry_after: None },
            false => Setback {
                trouble: Trouble::Unreachable(message),
                retry_after: Some(Duration::ZERO),
            },
        }
    }

    /// An answer may quote the request.
    fn discreet(&self, call: &Call, text: &str) -> String {
        let hide = |text: String, secret: &String| text.replace(secret, "(hidden)");
        let text = self.credentials.secrets.iter().fold(call.target.job.mask(text), hide);
        plain(&text[..text.floor_char_boundary(LONGEST_MESSAGE)])
    }
}
