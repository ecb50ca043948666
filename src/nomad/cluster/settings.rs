//! Where the cluster is, and the credentials for it.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use ureq::http::{HeaderValue, Uri};

use super::Error;

pub const DEFAULT_ADDRESS: &str = "http://127.0.0.1:4646";

/// How to reach a cluster. Each field has the meaning of the variable of Nomad's own command.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Settings {
    /// `NOMAD_ADDR`: an `http://`, `https://` or `unix://` URL, or else `http://127.0.0.1:4646`.
    pub address: Option<String>,
    /// `NOMAD_NAMESPACE`: the namespace of jobs that name none.
    pub namespace: Option<String>,
    /// `NOMAD_REGION`: the region of jobs that name none.
    pub region: Option<String>,
    /// `NOMAD_TOKEN`: the secret ID of an ACL token.
    pub token: Option<String>,
    /// `NOMAD_HTTP_AUTH`: `USER:PASSWORD`, for a proxy in front of the agent.
    pub http_auth: Option<String>,
    /// `NOMAD_CACERT`: the authority that signed the agent's certificate, in PEM.
    pub ca_cert: Option<PathBuf>,
    /// `NOMAD_CAPATH`: a folder of such authorities.
    pub ca_path: Option<PathBuf>,
    /// `NOMAD_CLIENT_CERT`: the certificate to show the agent, in PEM.
    pub client_cert: Option<PathBuf>,
    /// `NOMAD_CLIENT_KEY`: that certificate's key.
    pub client_key: Option<PathBuf>,
    /// `NOMAD_TLS_SERVER_NAME`: the name that the agent's certificate must have.
    pub tls_server_name: Option<String>,
    /// `NOMAD_SKIP_VERIFY`: whether any certificate is accepted.
    pub tls_skip_verify: bool,
    /// `HTTPS_PROXY` or `https_proxy`: the HTTP proxy that leads to an `https://` agent.
    pub https_proxy: Option<String>,
    /// `HTTP_PROXY` or `http_proxy`: the same for an `http://` agent.
    pub http_proxy: Option<String>,
    /// `NO_PROXY` or `no_proxy`: the domains, addresses and networks that need no proxy.
    pub no_proxy: Option<String>,
}

impl Settings {
    /// Reads the process's environment. As for Nomad, an empty variable is not set.
    pub fn from_env() -> Settings {
        let text = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let is_true = |value: String| ["1", "t", "T", "true", "True", "TRUE"].contains(&&*value);
        Settings {
            address: text("NOMAD_ADDR"),
            namespace: text("NOMAD_NAMESPACE"),
            region: text("NOMAD_REGION"),
            token: text("NOMAD_TOKEN"),
            http_auth: text("NOMAD_HTTP_AUTH"),
            ca_cert: text("NOMAD_CACERT").map(PathBuf::from),
            ca_path: text("NOMAD_CAPATH").map(PathBuf::from),
            client_cert: text("NOMAD_CLIENT_CERT").map(PathBuf::from),
            client_key: text("NOMAD_CLIENT_KEY").map(PathBuf::from),
            tls_server_name: text("NOMAD_TLS_SERVER_NAME"),
            tls_skip_verify: text("NOMAD_SKIP_VERIFY").is_some_and(is_true),
            https_proxy: text("HTTPS_PROXY").or(text("https_proxy")),
            http_proxy: text("HTTP_PROXY").or(text("http_proxy")),
            no_proxy: text("NO_PROXY").or(text("no_proxy")),
        }
    }
}

pub struct Address {
    /// What URLs start with.
    pub origin: String,
    pub socket: Option<PathBuf>,
    /// `USER:PASSWORD`, if the address had them.
    pub login: Option<String>,
}

/// The headers that say who asks.
pub struct Credentials {
    pub headers: Vec<(&'static str, HeaderValue)>,
    /// What must not be repeated, should an answer quote it.
    pub secrets: Vec<String>,
}

impl Address {
    /// An address may hold a password, so no error repeats it.
    pub fn parse(text: &str) -> Option<Address> {
        if let Some(path) = text.strip_prefix("unix://").filter(|path| !path.is_empty()) {
            let origin = "http://127.0.0.1".to_owned();
            return Some(Address { origin, socket: Some(path.into()), login: None });
        }
        let uri: Uri = text.parse().ok()?;
        let scheme = uri.scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"))?;
        let authority = uri.authority()?.as_str();
        let (login, host) = authority.rsplit_once('@').unzip();
        let host = host.unwrap_or(authority);
        let has_bad_port = host.rsplit(']').next()?.contains(':') && uri.port_u16().is_none();
        let login = login.map(|login| percent_decode_str(login).decode_utf8_lossy().into_owned());
        (!has_bad_port && !uri.host()?.is_empty()).then(|| Address {
            origin: format!("{scheme}://{host}"),
            socket: None,
            login,
        })
    }

    pub fn is_tls(&self) -> bool {
        self.origin.starts_with("https:")
    }
}

/// With no password.
impl std::fmt::Display for Address {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.socket {
            Some(path) => write!(out, "unix://{}", path.display()),
            None => out.write_str(&self.origin),
        }
    }
}

impl Credentials {
    pub fn new(settings: &Settings, address: &Address) -> Result<Credentials, Error> {
        let mut credentials = Credentials { headers: Vec::new(), secrets: Vec::new() };
        if let Some(token) = &settings.token {
            credentials.add("X-Nomad-Token", token.trim())?;
        }
        if let Some(login) = address.login.as_ref().or(settings.http_auth.as_ref()) {
            let (user, password) = login.split_once(':').unwrap_or((login, ""));
            let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
            credentials.add("Authorization", &format!("Basic {encoded}"))?;
            credentials.secrets.extend([encoded, password.to_owned()]);
        }
        credentials.secrets.retain(|secret| !secret.is_empty());
        Ok(credentials)
    }

    fn add(&mut self, name: &'static str, text: &str) -> Result<(), Error> {
        let message = "the token has a line break, or another character that no token has";
        let value = HeaderValue::from_str(text).ok().filter(|_| text.is_ascii());
        let mut value = value.ok_or_else(|| Error::Invalid(message.to_owned()))?;
        value.set_sensitive(true);
        self.headers.push((name, value));
        self.secrets.push(text.to_owned());
        Ok(())
    }
}
