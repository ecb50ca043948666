//! Requests to Nomad's HTTP API: which answers are believed, what is retried, and for how long.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Method, Request};

use super::Target;
use super::exchange::{Answer, Exchange};
use super::settings::{Address, Connection, Credentials};
use super::tls::Tls;
use super::transport::Dialer;
use super::trouble::{Fate, Trouble};
use crate::failure::Failure;
use crate::terminal::plain;

const LONGEST_REQUEST: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(3200);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(10);
/// How late an interruption may be noticed.
const TICK: Duration = Duration::from_millis(20);
/// A proxy may drop the index, and a read that should wait would then return at once, every time.
const SHORTEST_WAIT: Duration = Duration::from_millis(200);
const MOST_ATTEMPTS: u32 = 6;
/// Wrong answers that go on for about 20 seconds come from a proxy's settings, and not an outage.
const MOST_UNEXPECTED: u32 = 10;
const LONGEST_MESSAGE: usize = 4000;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Clone)]
pub struct Cluster {
    dialer: Arc<Dialer>,
    address: Rc<Address>,
    credentials: Rc<Credentials>,
    patience: Patience,
}

/// When requests are given up. By default, that is after a few attempts.
#[derive(Clone, Default)]
pub struct Patience {
    pub deadline: Option<Instant>,
    /// Once this gives true, nothing more is sent. Only a write that has gone out is waited for.
    pub is_interrupted: Option<fn() -> bool>,
    /// With this, requests are tried until the deadline, and it is told when one keeps failing.
    pub on_outage: Option<Rc<OutageListener>>,
}

type OutageListener = dyn Fn(&Trouble);

/// Makes a read wait until what it reads is newer than `index`.
#[derive(Clone, Copy)]
pub struct Wait {
    pub index: u64,
    pub at_most: Duration,
}

/// An answer with a status of success, or the 404 that a read may get.
struct Reply {
    /// None for a 404.
    value: Option<Value>,
    index: u64,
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

impl Patience {
    fn is_interrupted(&self) -> bool {
        self.is_interrupted.is_some_and(|is_interrupted| is_interrupted())
    }

    fn is_over(&self) -> bool {
        self.is_interrupted() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn pause(&self, time: Duration) {
        let start = Instant::now();
        while start.elapsed() < time && !self.is_over() {
            std::thread::sleep(TICK);
        }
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
        Ok(Cluster {
            dialer: Arc::new(Dialer { socket: address.socket.clone(), tls }),
            address: Rc::new(address),
            credentials: Rc::new(credentials),
            patience: Patience::default(),
        })
    }

    pub fn with(&self, patience: Patience) -> Cluster {
        Cluster { patience, ..self.clone() }
    }

    /// The address, region and namespace that a job goes to, in words.
    pub fn place_of(&self, target: &Target) -> String {
        let only_region = || {
            let call = Call {
                time: Duration::from_secs(3),
                ..Call::new(Method::GET, target, &["regions"])
            };
            match &self.attempt(&call).ok()?.value?.as_array()?[..] {
                [Value::String(only)] => Some(only.clone()),
                _ => None,
            }
        };
        let region = target.region.clone().or_else(only_region);
        let region =
            region.map_or("the agent's region".to_owned(), |name| format!("region {name}"));
        format!("{}, {region}, namespace {}", self.address, target.namespace)
    }

    /// One of a job's lists, and its index. Nomad gives `[]` for an empty one, even of a job that
    /// it does not have, so a 404 or a null is never taken for that.
    pub fn list<T: DeserializeOwned>(
        &self,
        target: &Target,
        list: &str,
        wait: Option<Wait>,
    ) -> Result<(Vec<T>, u64), Trouble> {
        let path = ["job", &target.id, list];
        let mut call = Call::new(Method::GET, target, &path);
        if let Some(Wait { index, at_most }) = wait {
            // With no time given, Nomad would wait for minutes. It adds up to a sixteenth itself.
            let wait = format!("{}ms", at_most.as_millis().max(1));
            call.query.extend([("index", index.to_string()), ("wait", wait)]);
            call.time = at_most + at_most / 16 + LONGEST_REQUEST / 3;
        }
        let start = Instant::now();
        let outcome = self.send(&call, &format!("a list of the job's {list}"), |reply| {
            Some((serde_json::from_value(reply.value?).ok()?, reply.index))
        });
        if wait.is_some() {
            self.patience.pause(SHORTEST_WAIT.saturating_sub(start.elapsed()));
        }
        outcome
    }

    /// The job that the cluster has under the target's ID, as of the index `since` or later. A
    /// cache or a lagging server may still give an older one, or deny that there is any.
    pub fn live_job(&self, target: &Target, since: u64) -> Result<Option<Value>, Trouble> {
        let path = ["job", &target.id];
        let wanted = if since == 0 { "the job" } else { "the job as it is now" };
        self.send(&Call::new(Method::GET, target, &path), wanted, |reply| match reply.value {
            Some(job) => {
                let index = job["ModifyIndex"].as_u64().max(job["JobModifyIndex"].as_u64());
                (job["ID"] == *target.id && index.unwrap_or(0) >= since).then_some(Some(job))
            }
            None => (reply.index >= since).then_some(None),
        })
    }

    /// The newest version of the job that suits, which the caller knows to exist.
    pub fn version<T: DeserializeOwned>(
        &self,
        target: &Target,
        suits: impl Fn(&T) -> bool,
    ) -> Result<T, Trouble> {
        let path = ["job", &target.id, "versions"];
        self.send(&Call::new(Method::GET, target, &path), "the job's versions", |reply| {
            Vec::<T>::deserialize(&reply.value?["Versions"]).ok()?.into_iter().find(&suits)
        })
    }

    /// A request with a body that changes nothing.
    pub fn ask(&self, target: &Target, path: &[&str], body: &Value) -> Result<Value, Trouble> {
        let call = Call { body: Some(body), ..Call::new(Method::PUT, target, path) };
        self.send(&call, "a result", |reply| reply.value)
    }

    /// Nomad confirms a write with the index that it was given, under the key `receipt`.
    pub fn write(
        &self,
        target: &Target,
        path: &[&str],
        body: &Value,
        receipt: &str,
    ) -> Result<Value, Trouble> {
        self.confirmed(Call { body: Some(body), ..Call::new(Method::PUT, target, path) }, receipt)
    }

    pub fn deregister(&self, target: &Target, purge: bool) -> Result<Value, Trouble> {
        let path = ["job", &target.id];
        let mut call = Call::new(Method::DELETE, target, &path);
        call.query.push(("purge", purge.to_string()));
        self.confirmed(call, "JobModifyIndex")
    }

    fn confirmed(&self, call: Call, receipt: &str) -> Result<Value, Trouble> {
        self.send(&Call { is_write: true, ..call }, "a confirmation", |reply| {
            reply.value.filter(|answer| answer[receipt].as_u64().is_some_and(|index| index > 0))
        })
    }

    /// Tries until `accept` takes an answer. `wanted` says in words what it takes.
    fn send<T>(
        &self,
        call: &Call,
        wanted: &str,
        accept: impl Fn(Reply) -> Option<T>,
    ) -> Result<T, Trouble> {
        let (start, mut pause) = (Instant::now(), FIRST_PAUSE);
        let (mut attempts, mut unexpected) = (0, 0);
        let mut last_setback = format!("no time was left to ask {}", self.address);
        // Nomad answers some faulty jobs as it does in an outage, so a plan gets few attempts.
        let is_question = call.body.is_some() && !call.is_write;
        let on_outage = self.patience.on_outage.as_ref().filter(|_| !is_question);
        while !self.patience.is_over() {
            let Setback { trouble, retry_after } = match self.attempt(call).map(&accept) {
                Ok(Some(value)) => return Ok(value),
                Ok(None) => {
                    unexpected += 1;
                    let message = format!("{} did not answer with {wanted}", self.address);
                    self.lost(call, message)
                }
                Err(setback) => setback,
            };
            attempts += 1;
            let may_go_on = match on_outage {
                Some(_) => unexpected < MOST_UNEXPECTED,
                None => attempts < MOST_ATTEMPTS && start.elapsed() < LONGEST_REQUEST,
            };
            let Some(least) = retry_after.filter(|_| may_go_on || self.patience.is_over()) else {
                return Err(trouble);
            };
            if let (Some(tell), 3) = (on_outage, attempts) {
                tell(&trouble);
            }
            last_setback = trouble.to_string();
            self.patience.pause(least.min(LONGEST_RETRY_AFTER).max(pause));
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
        Err(match self.patience.is_interrupted() {
            true => Trouble::Interrupted,
            false => Trouble::OutOfTime(last_setback),
        })
    }

    fn attempt(&self, call: &Call) -> Result<Reply, Setback> {
        let (answer, is_sent) = self.exchange(call);
        let answer = answer.map_err(|error| self.without_answer(call, &error, is_sent))?;
        let header = |name| answer.headers().get(name)?.to_str().ok()?.parse::<u64>().ok();
        let (status, index) = (answer.status().as_u16(), header("X-Nomad-Index").unwrap_or(0));
        if answer.status().is_success() {
            let value = serde_json::from_slice(answer.body()).map_err(|_| {
                self.lost(
                    call,
                    format!("{} answered with something that is not Nomad's JSON", self.address),
                )
            })?;
            return Ok(Reply { value: Some(value), index });
        }

        let text = String::from_utf8_lossy(answer.body());
        let message = self.discreet(call, text.trim());
        let retry_after = match (status, Fate::of(&text)) {
            (300..400, _) => {
                let message =
                    "a redirect, which jobc does not follow; set NOMAD_ADDR to the agent itself";
                return Err(Setback {
                    trouble: Trouble::Refused { status, message: message.into() },
                    retry_after: None,
                });
            }
            (404, _) if call.method == Method::GET => return Ok(Reply { value: None, index }),
            // These were not carried out, so even a write can be sent again.
            (408 | 429, _) | (500.., Some(Fate::Undelivered)) => {
                Some(Duration::from_secs(header("Retry-After").unwrap_or(0)))
            }
            (502.., _) | (500, Some(Fate::Lost)) => {
                return Err(
                    self.lost(call, format!("{} answered {status}: {message}", self.address))
                );
            }
            (500, fate) if call.method == Method::GET || fate.is_none() && !call.is_write => {
                Some(Duration::ZERO)
            }
            _ => None,
        };
        Err(Setback { trouble: Trouble::Refused { status, message }, retry_after })
    }

    /// Also gives whether the request may have gone out.
    fn exchange(&self, call: &Call) -> (Answer, bool) {
        let mut request =
            Request::builder().method(&call.method).uri(call.url(&self.address.origin));
        for (name, value) in &self.credentials.headers {
            request = request.header(*name, value);
        }
        if call.body.is_some() {
            request = request.header("Content-Type", "application/json");
        }
        let exchange = match request.body(call.body.map(Value::to_string).unwrap_or_default()) {
            Ok(request) => Exchange::start(self.dialer.clone(), request, call.time),
            Err(error) => return (Err(error.into()), false),
        };
        let answer = loop {
            if let Some(answer) = exchange.answer_within(TICK) {
                break answer;
            }
            // After an interruption, the answer to a write still tells what was done.
            if self.patience.is_over()
                && (exchange.withdraw() || !call.is_write || !self.patience.is_interrupted())
            {
                break Err(ureq::Error::Timeout(ureq::Timeout::Global));
            }
        };
        (answer, !exchange.withdraw())
    }

    fn without_answer(&self, call: &Call, error: &ureq::Error, is_sent: bool) -> Setback {
        let address = &self.address;
        let io = if let ureq::Error::Io(error) = error { Some(error) } else { None };
        if let Some(tls) = io.and_then(|error| error.get_ref()?.downcast_ref::<rustls::Error>()) {
            let reason = super::tls::explain(tls);
            let message = self.discreet(call, &format!("TLS with {address} failed: {reason}"));
            return Setback { trouble: Trouble::Unreachable(message), retry_after: None };
        }
        let reason = match error {
            ureq::Error::Timeout(_) if self.patience.is_over() => "the time ran out".to_owned(),
            ureq::Error::Timeout(_) => format!("nothing came in {} seconds", call.time.as_secs()),
            _ => self.discreet(call, &io.map_or_else(|| error.to_string(), ToString::to_string)),
        };
        if is_sent {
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
