//! What `plan`, `run` and `stop` share: the flags that choose their jobs and their cluster.

use std::path::PathBuf;

use crate::failure::Failure;
use crate::files::{CommandLoader, named};
use crate::options::{Options, ResultFormat};
use crate::release::{Built, build_for_servers};
use crate::terminal::say;
use clap::Args;
use jobc::cluster::{Client, Error, Settings, Target};
use jobc::{Compiled, Compiler, Job};

#[derive(Args)]
pub struct ClusterArguments {
    /// A job in .jl, Nomad HCL or Nomad JSON, or - for standard input
    pub file: PathBuf,
    /// Take only this job of a file that has several
    #[arg(long, value_name = "NAME")]
    pub job: Option<String>,
    /// How the result is printed
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub format: ResultFormat,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub connection: Connection,
}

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

impl ClusterArguments {
    pub fn compiler(&self) -> Result<Compiler<CommandLoader>, Failure> {
        self.options.builder(&[&self.file])
    }

    /// Builds for the release of `--nomad`, or else for the servers' if they tell it.
    pub fn build<T>(
        &self,
        build: impl Fn(&Compiler<CommandLoader>, PathBuf) -> Compiled<T>,
    ) -> Result<Built<T>, Failure> {
        let compiler = self.compiler()?;
        let build = |compiler: &_| build(compiler, named(&self.file));
        Ok(match self.options.nomad {
            None => build_for_servers(compiler, self.connection.settings(), build),
            release => Built { compiled: build(&compiler), compiler, release },
        })
    }

    /// Takes the jobs that `--job` chooses, and sets up the client. No job is sent yet.
    pub fn open(&self, mut jobs: Vec<Job>) -> Result<(Client, Vec<Target>), Failure> {
        if let Some(name) = &self.job {
            let names = Vec::from_iter(jobs.iter().map(|job| format!("{:?}", job.name))).join(", ");
            jobs.retain(|job| job.name == *name);
            if jobs.is_empty() {
                return Err(Failure::Usage(format!(
                    "there is no job {name:?}; the file has {names}"
                )));
            }
        }
        let targets = jobs.into_iter().map(|job| self.connection.target(job));
        let targets = targets.collect::<Result<_, _>>()?;
        let client = Client::new(&self.connection.settings()).map_err(|error| match error {
            Error::InvalidAddress if self.connection.address.is_some() => {
                error.to_string().replacen("NOMAD_ADDR", "`--address`", 1)
            }
            _ => error.to_string(),
        });
        Ok((client.map_err(Failure::Usage)?, targets))
    }
}

/// Says where a job is about to go.
pub fn announce(client: &Client, target: &Target) {
    let region = client.region(target).map(|name| format!("region {name}"));
    let region = region.as_deref().unwrap_or("the agent's region");
    let Target { id, namespace, .. } = target;
    say(&format!("Job {id:?} at {}, {region}, namespace {namespace}", client.address()));
}

/// A flag's value. As for Nomad, an empty one is not set.
fn given<T: AsRef<std::ffi::OsStr> + Clone>(flag: &Option<T>) -> Option<T> {
    flag.clone().filter(|value| !value.as_ref().is_empty())
}

impl Connection {
    /// Each flag wins over its environment variable.
    fn settings(&self) -> Settings {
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

    /// A job's own namespace or region wins over a variable, but must not contradict a flag.
    fn target(&self, job: Job) -> Result<Target, Failure> {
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
