//! The flags that choose a cluster, and the guard on its address.

use std::path::PathBuf;

use clap::Args;
use jobc::cluster::{Client, Error, Settings, Target};
use jobc::{DeploymentSettings, Job};

use crate::failure::Failure;
use crate::fleet::accept_errors;
use crate::options::Options;
use crate::terminal::{counted, say};

#[derive(Args)]
#[command(next_help_heading = "Connection")]
pub struct Connection {
    /// The agent: http://, https:// or unix:// [env: NOMAD_ADDR] [default: http://127.0.0.1:4646]
    #[arg(long, value_name = "URL")]
    address: Option<String>,
    /// The namespace of jobs that name none [env: NOMAD_NAMESPACE]
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,
    /// The region of jobs that name none [env: NOMAD_REGION]
    #[arg(long, value_name = "NAME")]
    region: Option<String>,
    /// The secret ID of an ACL token; other users can see a flag [env: NOMAD_TOKEN]
    #[arg(long, value_name = "SECRET", allow_hyphen_values = true)]
    token: Option<String>,
    /// Basic authentication, for a proxy in front of the agent [env: NOMAD_HTTP_AUTH]
    #[arg(long, value_name = "USER:PASSWORD", allow_hyphen_values = true)]
    http_auth: Option<String>,
    /// The authority that signed the agent's certificate, in PEM [env: NOMAD_CACERT]
    #[arg(long, value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    /// A folder of such authorities [env: NOMAD_CAPATH]
    #[arg(long, value_name = "DIR")]
    ca_path: Option<PathBuf>,
    /// The certificate to show the agent, in PEM [env: NOMAD_CLIENT_CERT]
    #[arg(long, value_name = "FILE")]
    client_cert: Option<PathBuf>,
    /// That certificate's key [env: NOMAD_CLIENT_KEY]
    #[arg(long, value_name = "FILE")]
    client_key: Option<PathBuf>,
    /// The name that the agent's certificate must have [env: NOMAD_TLS_SERVER_NAME]
    #[arg(long, value_name = "NAME")]
    tls_server_name: Option<String>,
    /// Accept any certificate [env: NOMAD_SKIP_VERIFY]
    #[arg(long, alias = "insecure")]
    pub tls_skip_verify: bool,
}

/// Says where jobs are about to go: in a line for each, or in one for all.
pub fn announce(client: &Client, targets: &[&Target], is_for_each: bool) {
    let region = |target| {
        client
            .region(target)
            .map_or("the agent's region".to_owned(), |name| format!("region {name}"))
    };
    match is_for_each {
        true => targets.iter().for_each(|target @ Target { id, namespace, .. }| {
            say(&format!(
                "Job {id:?} at {}, {}, namespace {namespace}",
                client.address(),
                region(target)
            ))
        }),
        false => say(&format!("{} at {}", counted(targets.len() as u64, "job"), client.address())),
    }
}

/// A flag's value. As for Nomad, an empty one is not set.
fn given<T: AsRef<std::ffi::OsStr> + Clone>(flag: &Option<T>) -> Option<T> {
    flag.clone().filter(|value| !value.as_ref().is_empty())
}

impl Connection {
    /// Each flag wins over its environment variable.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::from_env();
        settings.address = given(&self.address).or(settings.address);
        settings.namespace = given(&self.namespace).or(settings.namespace);
        settings.region = given(&self.region).or(settings.region);
        settings.token = given(&self.token).or(settings.token);
        settings.http_auth = given(&self.http_auth).or(settings.http_auth);
        settings.ca_cert = given(&self.ca_cert).or(settings.ca_cert);
        settings.ca_path = given(&self.ca_path).or(settings.ca_path);
        settings.client_cert = given(&self.client_cert).or(settings.client_cert);
        settings.client_key = given(&self.client_key).or(settings.client_key);
        settings.tls_server_name = given(&self.tls_server_name).or(settings.tls_server_name);
        settings.tls_skip_verify |= self.tls_skip_verify;
        settings
    }

    /// Nothing is sent yet.
    pub fn client(&self) -> Result<Client, Failure> {
        Client::new(&self.settings()).map_err(|error| {
            Failure::Usage(match error {
                Error::InvalidAddress if self.address.is_some() => {
                    error.to_string().replacen("NOMAD_ADDR", "`--address`", 1)
                }
                _ => error.to_string(),
            })
        })
    }

    /// An environment's `address` is never a destination, so that no file can send a token elsewhere.
    pub fn guard(&self, settings: &[DeploymentSettings]) -> Result<(), Failure> {
        for due in settings.iter().filter_map(|it| it.address.as_deref()) {
            let (mut stated, actual) = (Settings::default(), self.client()?.address());
            (stated.address, stated.tls_skip_verify) = (Some(due.to_owned()), true);
            let invalid = |_| {
                Failure::Io(
                    "the environment's `address` in jobc.toml is not an agent's URL".to_owned(),
                )
            };
            let due = Client::new(&stated).map_err(invalid)?.address();
            if !due.eq_ignore_ascii_case(&actual) {
                return Err(Failure::Usage(format!(
                    "this environment is for {due}, but the command would talk to {actual}; set NOMAD_ADDR or `--address`, or choose another environment"
                )));
            }
        }
        Ok(())
    }

    /// The settings for a job that is known only by name, in the chosen environment of the project here.
    pub fn without_files(&self, options: &Options) -> Result<Settings, Failure> {
        let mut settings = self.settings();
        if options.environment().is_some() {
            let here = [PathBuf::from("jobc.toml")];
            let project =
                accept_errors(options.compiler(&here)?.deployment_settings(&here), options)?;
            self.guard(&project)?;
            settings.namespace =
                given(&self.namespace).or(project[0].namespace.clone()).or(settings.namespace);
        }
        Ok(settings)
    }

    /// A job's own namespace or region wins over a variable, but must not contradict a flag.
    pub fn target(&self, job: Job) -> Result<Target, Failure> {
        let target = Target::new(job, &self.settings());
        let target = target.map_err(|error| Failure::Usage(error.to_string()))?;
        for (what, own, flag) in [
            ("namespace", Some(&target.namespace), given(&self.namespace)),
            ("region", target.region.as_ref(), given(&self.region)),
        ] {
            if let Some((own, flag)) = own.zip(flag).filter(|(own, flag)| *own != flag) {
                return Err(Failure::Usage(format!(
                    "the job {:?} is in the {what} {own:?}, but `--{what}` says {flag:?}; leave one of them out",
                    target.id
                )));
            }
        }
        Ok(target)
    }

    /// The flags with which another command reaches the same place, without any credential. The
    /// place is spelled out even if variables gave it, as those may have been set for one command.
    pub fn as_flags(&self, client: &Client, target: &Target) -> Vec<(&'static str, String)> {
        let Settings { address, namespace, region, .. } = self.settings();
        // `--address` would hide a password in NOMAD_ADDR from the other command.
        let address = address.filter(|address| self.address.is_some() || !has_login(address));
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let flags = [
            ("address", address.map(|_| client.address())),
            ("namespace", namespace.map(|_| target.namespace.clone())),
            ("region", region.and(target.region.clone())),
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
        let login = self.http_auth.is_some() || self.address.as_deref().is_some_and(has_login);
        let token = self.token.is_some().then_some("NOMAD_TOKEN");
        token.into_iter().chain(login.then_some("NOMAD_HTTP_AUTH")).collect()
    }
}

/// Whether a valid address has `USER:PASSWORD@` before its host.
fn has_login(address: &str) -> bool {
    let authority = address.split(['/', '?', '#']).nth(2).unwrap_or_default();
    !address.trim().starts_with("unix:") && authority.contains('@')
}
