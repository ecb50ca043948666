//! Requests to Nomad's HTTP API: which answers are believed, what is retried, and for how long.
//!
//! The methods marked `#[doc(hidden)]` serve the `jobc` command, and may change in any release.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Method, Request};

use super::error::{Delivery, Error};
use super::exchange::{Answer, Exchange};
use super::proxy::Proxy;
use super::settings::{Address, Credentials, DEFAULT_ADDRESS};
use super::tls::Tls;
use super::transport::Dialer;
use super::{Settings, Target};
use crate::lang::diagnostic::printable;
use crate::nomad::version::NomadVersion;

const LONGEST_REQUEST: Duration = Duration::from_secs(30);
const LONGEST_ASIDE: Duration = Duration::from_secs(3);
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
const MOST_PAGES: usize = 10_000;
const LONGEST_MESSAGE: usize = 4000;

const REDIRECT: &str = "a redirect, which jobc does not follow; set NOMAD_ADDR to the agent itself";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A blocking client for one agent. Clones are cheap, and threads can share one.
///
/// A failed request is tried again a few times, but a write never if it may have been carried out.
#[derive(Clone)]
pub struct Client {
    dialer: Arc<Dialer>,
    address: Arc<Address>,
    credentials: Arc<Credentials>,
    deadline: Option<Instant>,
    is_interrupted: Arc<dyn Fn() -> bool + Send + Sync>,
    on_outage: Option<Arc<OutageListener>>,
}

type OutageListener = dyn Fn(&Error) + Send + Sync;

/// Makes a read wait for a change, as a blocking query.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    /// The read returns once its data is newer than this index.
    pub index: u64,
    /// After this long, it returns the data as it is.
    pub at_most: Duration,
}

/// An answer with a status of success, or the 404 that a read may get.
struct Reply {
    /// None for a 404.
    value: Option<Value>,
    index: u64,
    /// Where the next page of a list starts.
    next_token: Option<String>,
}

struct Call<'c> {
    method: Method,
    /// The job whose Secrets an answer may quote.
    target: Option<&'c Target>,
    path: &'c [&'c str],
    query: Vec<(&'c str, String)>,
    body: Option<&'c Value>,
    is_write: bool,
    /// Whether the answer is plain text, which is then given as a JSON string.
    is_text: bool,
    time: Duration,
}

struct FailedAttempt {
    error: Error,
    /// The least time to wait before another attempt, or None if that is pointless or unsafe.
    retry_after: Option<Duration>,
}

impl<'c> Call<'c> {
    fn new(method: Method, target: &'c Target, path: &'c [&'c str]) -> Call<'c> {
        let mut query = vec![("namespace", target.namespace.clone())];
        query.extend(target.region.clone().map(|region| ("region", region)));
        Call { method, target: Some(target), query, time: LONGEST_REQUEST, ..Call::aside(path) }
    }

    /// A read that is about no job, and that a command can do without.
    fn aside(path: &'c [&'c str]) -> Call<'c> {
        let (method, time) = (Method::GET, LONGEST_ASIDE);
        Call {
            method,
            target: None,
            path,
            query: Vec::new(),
            body: None,
            is_write: false,
            is_text: false,
            time,
        }
    }

    fn put(target: &'c Target, path: &'c [&'c str], body: &'c Value) -> Call<'c> {
        Call { body: Some(body), ..Call::new(Method::PUT, target, path) }
    }

    fn url(&self, origin: &str) -> String {
        let escaped = |text: &str| utf8_percent_encode(text, RESERVED).to_string();
        let path: Vec<_> = self.path.iter().map(|segment| escaped(segment)).collect();
        let pair = |(name, value): &(&str, String)| format!("{name}={}", escaped(value));
        let query: Vec<_> = self.query.iter().map(pair).collect();
        format!("{origin}/v1/{}?{}", path.join("/"), query.join("&"))
    }
}

impl Client {
    /// Checks the settings and reads the certificates that they name. Nothing is sent.
    pub fn new(settings: &Settings) -> Result<Client, Error> {
        let address = settings.address.as_deref().unwrap_or(DEFAULT_ADDRESS);
        let address = Address::parse(address.trim()).ok_or(Error::InvalidAddress)?;
        let mut credentials = Credentials::new(settings, &address)?;
        let proxy = Proxy::choose(settings, &address)?;
        let login = proxy.iter().flat_map(|it| it.login.iter().flatten().rev());
        credentials.secrets.extend(login.filter(|it| !it.is_empty()).cloned());
        let tls = address.is_tls().then(|| Tls::new(settings)).transpose()?;
        Ok(Client {
            dialer: Arc::new(Dialer { socket: address.socket.clone(), tls, proxy }),
            address: Arc::new(address),
            credentials: Arc::new(credentials),
            deadline: None,
            is_interrupted: Arc::new(|| false),
            on_outage: None,
        })
    }

    /// A client that gives every request up at the deadline, if there is one.
    pub fn with_deadline(&self, deadline: Option<Instant>) -> Client {
        Client { deadline, ..self.clone() }
    }

    /// A client that sends nothing once `is_interrupted` gives true, and awaits only a sent write.
    #[doc(hidden)]
    pub fn with_interrupt(
        &self,
        is_interrupted: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        Client { is_interrupted: Arc::new(is_interrupted), ..self.clone() }
    }

    /// A client that retries through an outage until its deadline, and tells `listener` of it.
    #[doc(hidden)]
    pub fn with_outage_listener(&self, listener: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Client { on_outage: Some(Arc::new(listener)), ..self.clone() }
    }

    /// The agent's URL, without any password.
    pub fn address(&self) -> String {
        self.address.to_string()
    }

    /// The target's region, or else the cluster's if it has only one and says so at once.
    #[doc(hidden)]
    pub fn region(&self, target: &Target) -> Option<String> {
        let call = Call::new(Method::GET, target, &["regions"]);
        let call = Call { time: LONGEST_ASIDE, ..call };
        target.region.clone().or_else(|| match &self.attempt(&call).ok()?.value?.as_array()?[..] {
            [Value::String(only)] => Some(only.clone()),
            _ => None,
        })
    }

    /// The release of the oldest live server, in one region or in all. None if the agent does not
    /// say so at once, as when the token may read neither nodes nor agents.
    pub fn version(&self, region: Option<&str>) -> Option<NomadVersion> {
        let end = Instant::now() + LONGEST_ASIDE;
        let client = self.with_deadline(Some(self.deadline.map_or(end, |own| own.min(end))));
        let read = |path| client.attempt(&Call::aside(&["agent", path]));
        let release = |text: &Value| NomadVersion::of_build(text.as_str()?);
        let members = match read("members") {
            Ok(reply) => reply.value?,
            Err(FailedAttempt { error: Error::Refused { status: 403, .. }, .. }) => {
                return release(&read("self").ok()?.value?["config"]["Version"]["Version"]);
            }
            Err(_) => return None,
        };
        let counts = |member: &&Value| {
            member["Status"] == "alive" && region.is_none_or(|it| member["Tags"]["region"] == it)
        };
        let servers = members["Members"].as_array()?.iter().filter(counts);
        servers.filter_map(|server| release(&server["Tags"]["build"])).min()
    }

    /// A job's `"allocations"`, `"deployments"` or `"evaluations"`, and the list's index.
    /// Nomad gives `[]` even for a job that it lacks, so a 404 or a null is an error.
    #[doc(hidden)]
    pub fn job_list<T: DeserializeOwned>(
        &self,
        target: &Target,
        list: &str,
        wait: Option<Wait>,
    ) -> Result<(Vec<T>, u64), Error> {
        let path = ["job", &target.id, list];
        let mut call = Call::new(Method::GET, target, &path);
        if let Some(Wait { index, at_most }) = wait {
            // With no time given, Nomad would wait for minutes. It adds up to a sixteenth itself.
            let wait = format!("{}ms", at_most.as_millis().max(1));
            call.query.extend([("index", index.to_string()), ("wait", wait)]);
            call.time = at_most + at_most / 16 + LONGEST_REQUEST / 3;
        }
        let start = Instant::now();
        let outcome = self.pages(call, &format!("a list of the job's {list}"));
        if wait.is_some() {
            self.pause(SHORTEST_WAIT.saturating_sub(start.elapsed()));
        }
        outcome
    }

    /// The job that the cluster has under the target's ID, as of the index `since` or later. A
    /// cache or a lagging server may still give an older one, or deny that there is any.
    pub fn job(&self, target: &Target, since: u64) -> Result<Option<Value>, Error> {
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
    #[doc(hidden)]
    pub fn job_version<T: DeserializeOwned>(
        &self,
        target: &Target,
        suits: impl Fn(&T) -> bool,
    ) -> Result<T, Error> {
        let path = ["job", &target.id, "versions"];
        self.send(&Call::new(Method::GET, target, &path), "the job's versions", |reply| {
            Vec::<T>::deserialize(&reply.value?["Versions"]).ok()?.into_iter().find(&suits)
        })
    }

    /// Reads something that belongs to no job, such as the list of nodes. None if it is not there.
    #[doc(hidden)]
    pub fn read_cluster(
        &self,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<Option<Value>, Error> {
        let query = query.iter().map(|(name, value)| (*name, value.to_string())).collect();
        let call = Call { query, time: LONGEST_REQUEST, ..Call::aside(path) };
        self.send(&call, "JSON", |reply| Some(reply.value))
    }

    /// Sends the API's plan request, such as `{"Job": …, "Diff": true}`. It changes nothing.
    pub fn plan(&self, target: &Target, request: &Value) -> Result<Value, Error> {
        let path = ["job", &target.id, "plan"];
        self.send(&Call::put(target, &path, request), "a result", |reply| reply.value)
    }

    /// Sends the API's register request, such as `{"Job": …}`. It does not wait for the job to run.
    pub fn register(&self, target: &Target, request: &Value) -> Result<Value, Error> {
        self.write(Call::put(target, &["jobs"], request), "JobModifyIndex")
    }

    /// Promotes the canaries of every group in one of the job's deployments.
    #[doc(hidden)]
    pub fn promote(&self, target: &Target, deployment_id: &str) -> Result<Value, Error> {
        let request = serde_json::json!({ "DeploymentID": deployment_id, "All": true });
        let path = ["deployment", "promote", deployment_id];
        self.write(Call::put(target, &path, &request), "DeploymentModifyIndex")
    }

    /// Stops the job, and with `purge` removes its history. It does not wait for allocations to end.
    pub fn deregister(&self, target: &Target, purge: bool) -> Result<Value, Error> {
        let path = ["job", &target.id];
        let mut call = Call::new(Method::DELETE, target, &path);
        call.query.push(("purge", purge.to_string()));
        self.write(call, "JobModifyIndex")
    }

    /// Sends a request such as `"revert"` or `"scale"`, which makes a new version of the job.
    #[doc(hidden)]
    pub fn act(&self, target: &Target, action: &str, request: &Value) -> Result<Value, Error> {
        self.write(Call::put(target, &["job", &target.id, action], request), "JobModifyIndex")
    }

    /// What the API has at a path, in the target's namespace and region. None is a 404.
    #[doc(hidden)]
    pub fn read(&self, target: &Target, path: &[&str]) -> Result<Option<Value>, Error> {
        self.send(&Call::new(Method::GET, target, path), "an object", |reply| Some(reply.value))
    }

    /// As [`Self::read`], for what a command can do without: it is tried once, and not for long.
    /// With `plain` in the query the answer is a string, in which nothing is masked.
    #[doc(hidden)]
    pub fn peek(
        &self,
        target: &Target,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<Option<Value>, Error> {
        let is_text = query.iter().any(|(name, _)| *name == "plain");
        let mut call =
            Call { time: LONGEST_ASIDE, is_text, ..Call::new(Method::GET, target, path) };
        call.query.extend(query.iter().map(|(name, value)| (*name, (*value).to_owned())));
        self.attempt(&call).map(|reply| reply.value).map_err(|failed| failed.error)
    }

    /// Hides credentials and Secrets in a part of a longer text, such as the end of a log.
    #[doc(hidden)]
    pub fn mask_excerpt(&self, target: &Target, text: &str) -> String {
        self.without_credentials(target.secrets.mask_excerpt(text))
    }

    fn without_credentials(&self, text: String) -> String {
        self.credentials.secrets.iter().fold(text, |text, secret| text.replace(secret, "(hidden)"))
    }

    /// Every page of the list at a path. The `query` may name another namespace, such as `*`.
    #[doc(hidden)]
    pub fn list(
        &self,
        target: &Target,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<Vec<Value>, Error> {
        let mut call = Call::new(Method::GET, target, path);
        call.query.retain(|(name, _)| query.iter().all(|it| it.0 != *name));
        call.query.extend(query.iter().map(|(name, value)| (*name, (*value).to_owned())));
        self.pages(call, "a list").map(|(all, _)| all)
    }

    /// Also gives the index of the first page.
    fn pages<T: DeserializeOwned>(
        &self,
        mut call: Call,
        wanted: &str,
    ) -> Result<(Vec<T>, u64), Error> {
        let (mut all, mut first_index, mut tokens) = (Vec::new(), None, HashSet::new());
        loop {
            let (page, index, next) = self.send(&call, wanted, |reply| {
                Some((
                    serde_json::from_value::<Vec<T>>(reply.value?).ok()?,
                    reply.index,
                    reply.next_token,
                ))
            })?;
            all.extend(page);
            let index = *first_index.get_or_insert(index);
            let Some(next) = next else { return Ok((all, index)) };
            if !tokens.insert(next.clone()) || tokens.len() > MOST_PAGES {
                return Err(Error::Unreachable(format!(
                    "{} gives {wanted} whose pages have no end",
                    self.address
                )));
            }
            call.query.retain(|(name, _)| !["next_token", "index", "wait"].contains(name));
            call.query.push(("next_token", next));
        }
    }

    /// A Nomad variable, with its items.
    #[doc(hidden)]
    pub fn variable(&self, target: &Target, path: &str) -> Result<Option<Value>, Error> {
        self.read(target, &Vec::from_iter(["var"].into_iter().chain(path.split('/'))))
    }

    /// Writes a variable if it still has this index, or with 0 if there is none. Gives its new index.
    #[doc(hidden)]
    pub fn set_variable(
        &self,
        target: &Target,
        path: &str,
        items: &Value,
        index: u64,
    ) -> Result<u64, Error> {
        let (path, request) = (
            Vec::from_iter(["var"].into_iter().chain(path.split('/'))),
            serde_json::json!({ "Items": items }),
        );
        let mut call = Call::put(target, &path, &request);
        call.query.push(("cas", index.to_string()));
        self.write(call, "ModifyIndex").map(|answer| answer["ModifyIndex"].as_u64().unwrap_or(0))
    }

    /// A write counts as done only if the answer has an index under `index_key`.
    fn write(&self, call: Call, index_key: &str) -> Result<Value, Error> {
        self.send(&Call { is_write: true, ..call }, "a confirmation", |reply| {
            reply.value.filter(|answer| answer[index_key].as_u64().is_some_and(|index| index > 0))
        })
    }

    fn must_stop(&self) -> bool {
        (self.is_interrupted)() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn pause(&self, time: Duration) {
        let start = Instant::now();
        while start.elapsed() < time && !self.must_stop() {
            std::thread::sleep(TICK);
        }
    }

    /// Tries until `accept` takes an answer. `wanted` says in words what it takes.
    fn send<T>(
        &self,
        call: &Call,
        wanted: &str,
        accept: impl Fn(Reply) -> Option<T>,
    ) -> Result<T, Error> {
        let (start, mut pause) = (Instant::now(), FIRST_PAUSE);
        let (mut attempts, mut unexpected) = (0, 0);
        let mut last_error = format!("no time was left to ask {}", self.address);
        // Nomad answers some faulty jobs as it does in an outage, so a plan gets few attempts.
        let is_plan = call.body.is_some() && !call.is_write;
        let on_outage = self.on_outage.as_ref().filter(|_| !is_plan);
        while !self.must_stop() {
            let FailedAttempt { error, retry_after } = match self.attempt(call).map(&accept) {
                Ok(Some(value)) => return Ok(value),
                Ok(None) => {
                    unexpected += 1;
                    self.lost(call, &format!("did not answer with {wanted}"))
                }
                Err(failed) => failed,
            };
            attempts += 1;
            let may_go_on = match on_outage {
                Some(_) => unexpected < MOST_UNEXPECTED,
                None => attempts < MOST_ATTEMPTS && start.elapsed() < LONGEST_REQUEST,
            };
            let Some(least) = retry_after.filter(|_| may_go_on || self.must_stop()) else {
                return Err(error);
            };
            if let (Some(tell), 3) = (on_outage, attempts) {
                tell(&error);
            }
            last_error = error.to_string();
            self.pause(least.min(LONGEST_RETRY_AFTER).max(pause));
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
        Err(match (self.is_interrupted)() {
            true => Error::Interrupted,
            false => Error::OutOfTime(last_error),
        })
    }

    fn attempt(&self, call: &Call) -> Result<Reply, FailedAttempt> {
        let (answer, is_sent) = self.exchange(call);
        let answer = answer.map_err(|error| self.without_answer(call, &error, is_sent))?;
        let header = |name| answer.headers().get(name)?.to_str().ok()?.parse::<u64>().ok();
        let (status, index) = (answer.status().as_u16(), header("X-Nomad-Index").unwrap_or(0));
        let next_token = answer.headers().get("X-Nomad-NextToken").and_then(|it| it.to_str().ok());
        let next_token = next_token.filter(|it| !it.is_empty()).map(str::to_owned);
        if answer.status().is_success() {
            let garbled = |_| self.lost(call, "answered with something that is not Nomad's JSON");
            let value = match call.is_text {
                true => String::from_utf8_lossy(answer.body()).into(),
                false => serde_json::from_slice(answer.body()).map_err(garbled)?,
            };
            return Ok(Reply { value: Some(value), index, next_token });
        }

        let text = String::from_utf8_lossy(answer.body());
        let message = self.redact(call, text.trim());
        let retry_after = match (status, Delivery::of(&text)) {
            (300..400, _) => {
                let error = Error::Refused { status, message: REDIRECT.to_owned() };
                return Err(FailedAttempt { error, retry_after: None });
            }
            (404, _) if call.method == Method::GET => {
                return Ok(Reply { value: None, index, next_token });
            }
            // These were not carried out, so even a write can be sent again.
            (408 | 429, _) | (500.., Some(Delivery::Undelivered)) => {
                Some(Duration::from_secs(header("Retry-After").unwrap_or(0)))
            }
            (502.., _) | (500, Some(Delivery::Lost)) => {
                return Err(self.lost(call, &format!("answered {status}: {message}")));
            }
            (500, delivery)
                if call.method == Method::GET || delivery.is_none() && !call.is_write =>
            {
                Some(Duration::ZERO)
            }
            _ => None,
        };
        Err(FailedAttempt { error: Error::Refused { status, message }, retry_after })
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
            if self.must_stop()
                && (exchange.withdraw() || !call.is_write || !(self.is_interrupted)())
            {
                break Err(ureq::Error::Timeout(ureq::Timeout::Global));
            }
        };
        (answer, !exchange.withdraw())
    }

    fn without_answer(&self, call: &Call, error: &ureq::Error, is_sent: bool) -> FailedAttempt {
        let address = &self.address;
        let io = if let ureq::Error::Io(error) = error { Some(error) } else { None };
        if let Some(tls) = io.and_then(|error| error.get_ref()?.downcast_ref::<rustls::Error>()) {
            let reason = super::tls::explain(tls);
            let message = self.redact(call, &format!("TLS with {address} failed: {reason}"));
            return FailedAttempt { error: Error::Unreachable(message), retry_after: None };
        }
        let reason = match error {
            ureq::Error::Timeout(_) if self.must_stop() => "the time ran out".to_owned(),
            ureq::Error::Timeout(_) => format!("nothing came in {} seconds", call.time.as_secs()),
            _ => self.redact(call, &io.map_or_else(|| error.to_string(), ToString::to_string)),
        };
        if is_sent {
            return self.lost(call, &format!("gave no whole answer: {reason}"));
        }
        let message = match &self.dialer.proxy {
            Some(proxy) => {
                format!("cannot reach Nomad at {address} through the proxy {proxy:?}: {reason}")
            }
            None => format!("cannot reach Nomad at {address}: {reason}; is NOMAD_ADDR right?"),
        };
        FailedAttempt { error: Error::Unreachable(message), retry_after: Some(Duration::ZERO) }
    }

    /// The failure of a request that went out and got no usable answer. A write is not sent again.
    fn lost(&self, call: &Call, what: &str) -> FailedAttempt {
        let kind = if call.is_write { Error::Uncertain } else { Error::Unreachable };
        let retry_after = (!call.is_write).then_some(Duration::ZERO);
        FailedAttempt { error: kind(format!("{} {what}", self.address)), retry_after }
    }

    /// Hides credentials and Secrets in a server's text, since an answer may quote the request.
    fn redact(&self, call: &Call, text: &str) -> String {
        let text = call.target.map_or_else(|| text.to_owned(), |target| target.mask(text));
        let text = self.without_credentials(text);
        let lines = text[..text.floor_char_boundary(LONGEST_MESSAGE)].lines();
        lines.map(printable).collect::<Vec<_>>().join("\n")
    }
}
