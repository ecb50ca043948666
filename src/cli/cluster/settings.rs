//! Where the cluster is and who asks, from the flags and variables of Nomad's own command.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use clap::Args;
use percent_encoding::percent_decode_str;
use ureq::http::{HeaderValue, Uri};

use crate::failure::Failure;

const USUAL_ADDRESS: &str = "http://127.0.0.1:4646";

#[derive(Args)]
#[command(next_help_heading = "Connection")]
pub struct Connection {
    /// The agent: http://, https:// or unix:// [env: NOMAD_ADDR] [default: http://127.0.0.1:4646]
    #[arg(long, value_name = "URL")]
    pub address: Option<String>,
    /// The namespace of jobs that name none [env: NOMAD_NAMESPACE]
    #[arg(long, value_name = "NAME")]
    pub namespace: Option<String>,
    /// The region of jobs that name none [env: NOMAD_REGION]
    #[arg(long, value_name = "NAME")]
    pub region: Option<String>,
    /// The secret ID of an ACL token; other users can see a flag [env: NOMAD_TOKEN]
    #[arg(long, value_name = "SECRET", allow_hyphen_values = true)]
    token: Option<String>,
    /// Basic authentication, for a proxy in front of the agent [env: NOMAD_HTTP_AUTH]
    #[arg(long, value_name = "USER:PASSWORD", allow_hyphen_values = true)]
    http_auth: Option<String>,
    /// The authority that signed the agent's certificate, in PEM [env: NOMAD_CACERT]
    #[arg(long, value_name = "FILE")]
    pub ca_cert: Option<PathBuf>,
    /// A folder of such authorities [env: NOMAD_CAPATH]
    #[arg(long, value_name = "DIR")]
    pub ca_path: Option<PathBuf>,
    /// The certificate to show the agent, in PEM [env: NOMAD_CLIENT_CERT]
    #[arg(long, value_name = "FILE")]
    pub client_cert: Option<PathBuf>,
    /// That certificate's key [env: NOMAD_CLIENT_KEY]
    #[arg(long, value_name = "FILE")]
    pub client_key: Option<PathBuf>,
    /// The name that the agent's certificate must have [env: NOMAD_TLS_SERVER_NAME]
    #[arg(long, value_name = "NAME")]
    pub tls_server_name: Option<String>,
    /// Accept any certificate [env: NOMAD_SKIP_VERIFY]
    #[arg(long, alias = "insecure")]
    pub tls_skip_verify: bool,
}

/// The flag, or else the variable. As for Nomad, an empty one is not set.
pub fn setting<T: From<String> + AsRef<std::ffi::OsStr> + Clone>(
    flag: &Option<T>,
    variable: &str,
) -> Option<T> {
    let is_set = |value: &T| !value.as_ref().is_empty();
    flag.clone().filter(is_set).or_else(|| std::env::var(variable).ok().map(T::from)).filter(is_set)
}

pub struct Address {
    /// What URLs start with.
    pub origin: String,
    pub socket: Option<PathBuf>,
    /// `USER:PASSWORD`, if the address had them.
    login: Option<String>,
}

/// The headers that say who asks.
pub struct Credentials {
    pub headers: Vec<(&'static str, HeaderValue)>,
    /// What must not be repeated, should an answer quote it.
    pub secrets: Vec<String>,
}

impl Address {
    /// An address may hold a password, so no error repeats it.
    fn parse(text: &str) -> Option<Address> {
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

impl Connection {
    pub fn address(&self) -> Result<Address, Failure> {
        let text = setting(&self.address, "NOMAD_ADDR");
        Address::parse(text.as_deref().unwrap_or(USUAL_ADDRESS).trim()).ok_or_else(|| {
            let source = if self.address.is_some() { "`--address`" } else { "NOMAD_ADDR" };
            Failure::Usage(format!(
                "{source} must be a URL such as {USUAL_ADDRESS}, https://nomad.example.com or unix:///run/nomad.sock"
            ))
        })
    }

    /// The flags with which another command reaches the same place, less every credential. The
    /// place is spelled out even if variables gave it, as those may have been set for one command.
    pub fn as_flags(&self, namespace: &str, region: Option<&str>) -> Vec<(&'static str, String)> {
        // The flag would hide a variable's password from the other command.
        let is_wanted = |address: &Address| self.address.is_some() || address.login.is_none();
        let address = setting(&self.address, "NOMAD_ADDR").and(self.address().ok());
        let has_namespace = setting(&self.namespace, "NOMAD_NAMESPACE").is_some();
        let has_region = setting(&self.region, "NOMAD_REGION").is_some();
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let flags = [
            ("address", address.filter(is_wanted).map(|address| address.to_string())),
            ("namespace", has_namespace.then(|| namespace.to_owned())),
            ("region", region.filter(|_| has_region).map(str::to_owned)),
            ("ca-cert", path(&self.ca_cert)),
            ("ca-path", path(&self.ca_path)),
            ("client-cert", path(&self.client_cert)),
            ("client-key", path(&self.client_key)),
            ("tls-server-name", self.tls_server_name.clone()),
        ];
        flags.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// The variables that another command needs in place of the credentials in these flags.
    pub fn variables_for_credentials(&self) -> Vec<&'static str> {
        let has_login = self.address.is_some() && self.address().is_ok_and(|it| it.login.is_some());
        let token = self.token.is_some().then_some("NOMAD_TOKEN");
        let login = (has_login || self.http_auth.is_some()).then_some("NOMAD_HTTP_AUTH");
        token.into_iter().chain(login).collect()
    }

    pub fn skips_verification(&self) -> bool {
        let variable = std::env::var("NOMAD_SKIP_VERIFY").unwrap_or_default();
        self.tls_skip_verify || ["1", "t", "T", "true", "True", "TRUE"].contains(&&*variable)
    }

    pub fn credentials(&self, address: &Address) -> Result<Credentials, Failure> {
        let mut credentials = Credentials { headers: Vec::new(), secrets: Vec::new() };
        if let Some(token) = setting(&self.token, "NOMAD_TOKEN") {
            credentials.add("X-Nomad-Token", token.trim())?;
        }
        if let Some(login) = address.login.clone().or(setting(&self.http_auth, "NOMAD_HTTP_AUTH")) {
            let (user, password) = login.split_once(':').unwrap_or((&login, ""));
            let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
            credentials.add("Authorization", &format!("Basic {encoded}"))?;
            credentials.secrets.extend([encoded, password.to_owned()]);
        }
        credentials.secrets.retain(|secret| !secret.is_empty());
        Ok(credentials)
    }
}

impl Credentials {
    fn add(&mut self, name: &'static str, text: &str) -> Result<(), Failure> {
        let mut value =
            HeaderValue::from_str(text).ok().filter(|_| text.is_ascii()).ok_or_else(|| {
                Failure::Usage(
                    "the token has a line break, or another character that no token has".into(),
                )
            })?;
        value.set_sensitive(true);
        self.headers.push((name, value));
        self.secrets.push(text.to_owned());
        Ok(())
    }
}
