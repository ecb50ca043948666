//! A throw-away Nomad server that talks to loopback only.
//!
//! `nomad agent -dev` would probe cloud metadata addresses, Consul and an update service. This
//! configuration turns those off. Unless a test asks for a client, there is no scheduler and no job runs.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::Request;

use crate::pair::output_of;

/// What the server notes about a job or a scaling policy, beside what it was given.
const JOB_STATE: &[&str] =
    &["CreateIndex", "ModifyIndex", "JobModifyIndex", "SubmitTime", "Version", "Status", "Stable"];
const POLICY_STATE: &[&str] = &["ID", "CreateIndex", "ModifyIndex"];

/// A running server. Dropping it stops the process and removes its files.
pub struct Server {
    process: Child,
    pub address: String,
    client: ureq::Agent,
    folder: TempDir,
    /// With ACLs, the management token.
    pub token: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Setup {
    /// A scheduler, and a node with the `raw_exec` driver.
    pub client: bool,
    pub acl: bool,
    /// Mutual TLS, with the certificates in [`Server::folder`]. Only the command can then talk to it.
    pub tls: bool,
}

impl Server {
    /// Starts a server and waits until it leads its cluster of one.
    pub fn start() -> Server {
        Server::start_with(Setup::default())
    }

    pub fn start_with(setup: Setup) -> Server {
        let folder = tempfile::tempdir().unwrap();
        let certificates = ["ca create", "cert create -server", "cert create -cli"];
        for arguments in certificates.iter().filter(|_| setup.tls) {
            output_of(nomad().arg("tls").args(arguments.split(' ')).current_dir(folder.path()))
                .unwrap();
        }
        Server::start_in(folder, setup)
    }

    /// With mutual TLS, from certificates that are in the folder already.
    pub fn start_with_certificates(folder: TempDir) -> Server {
        Server::start_in(folder, Setup { tls: true, ..Setup::default() })
    }

    fn start_in(folder: TempDir, setup: Setup) -> Server {
        let ports = free_ports();
        let (config, log) = (folder.path().join("agent.hcl"), folder.path().join("agent.log"));
        fs::write(&config, configuration(folder.path(), ports, setup)).unwrap();
        let output = File::create(&log).unwrap();
        let process = nomad()
            .args(["agent", "-config"])
            .arg(&config)
            .stdout(output.try_clone().unwrap())
            .stderr(output)
            .spawn()
            .unwrap_or_else(|error| {
                panic!("cannot start Nomad ({error}): put `nomad` on PATH, or set NOMAD_BIN")
            });
        let client = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(60)))
            .build()
            .into();
        let address =
            format!("{}://127.0.0.1:{}", if setup.tls { "https" } else { "http" }, ports[0]);
        let mut server = Server { process, address, client, folder, token: None };

        let deadline = Instant::now() + Duration::from_secs(40);
        while !server.is_ready(setup) {
            let is_running = server.process.try_wait().unwrap().is_none();
            assert!(
                is_running && Instant::now() < deadline,
                "Nomad did not start:\n{}",
                fs::read_to_string(&log).unwrap()
            );
            std::thread::sleep(Duration::from_millis(100));
        }
        server
    }

    fn is_ready(&mut self, setup: Setup) -> bool {
        if setup.tls {
            return output_of(self.nomad().args(["namespace", "list", "-tls-skip-verify"])).is_ok();
        }
        if setup.acl && self.token.is_none() {
            let token = self.request("PUT", "acl/bootstrap", &json!({}));
            self.token = token.ok().and_then(|token| token["SecretID"].as_str().map(str::to_owned));
        }
        let has_node = || {
            self.request("GET", "nodes", &Value::Null)
                .is_ok_and(|nodes| nodes[0]["Status"] == "ready")
        };
        self.request("GET", "namespace/default", &Value::Null).is_ok()
            && (!setup.client || has_node())
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The command, with all that it needs to talk to this server.
    pub fn jobc(&self) -> Command {
        self.connected(crate::binary::jobc())
    }

    /// The same for Nomad's own command.
    pub fn nomad(&self) -> Command {
        self.connected(nomad())
    }

    fn connected(&self, mut command: Command) -> Command {
        command
            .env("NOMAD_ADDR", &self.address)
            .envs(self.token.as_ref().map(|token| ("NOMAD_TOKEN", token)));
        if self.address.starts_with("https") {
            command
                .env("NOMAD_CACERT", self.folder().join("nomad-agent-ca.pem"))
                .env("NOMAD_CLIENT_CERT", self.folder().join("global-cli-nomad.pem"))
                .env("NOMAD_CLIENT_KEY", self.folder().join("global-cli-nomad-key.pem"));
        }
        command
    }

    /// What Nomad's own parser makes of `NAME.nomad.hcl`, with `NAME.vars.hcl` if there is one.
    pub fn parse(&self, hcl: &Path) -> Result<Value, String> {
        let folder = hcl.parent().expect("a file is in a folder");
        let mut command = self.job_run();
        let variables = hcl.with_extension("").with_extension("vars.hcl");
        if variables.exists() {
            command.arg("-var-file").arg(variables);
        }
        let printed = output_of(command.arg("-output").arg(hcl).current_dir(folder))?;
        serde_json::from_str(&printed).map_err(|error| format!("Nomad printed no JSON: {error}"))
    }

    /// Submits `{"Job": …}` with `nomad job run -json`, and purges the job again.
    pub fn run(&self, document: &Value) -> Result<(), String> {
        let path = self.prepare(&document["Job"])?;
        let file = self.folder.path().join("job.json");
        fs::write(&file, document.to_string()).unwrap();
        output_of(self.job_run().args(["-detach", "-json"]).arg(file))?;
        self.take(&path).map(drop)
    }

    /// Registers `{"Job": …}`, and gives what the server stored, less its indexes and times.
    pub fn stored(&self, document: &Value) -> Result<Value, String> {
        self.read_back(document).map(without_state)
    }

    /// Registers `{"Job": …}`, and gives the job just as the API prints it.
    pub fn read_back(&self, document: &Value) -> Result<Value, String> {
        let path = self.prepare(&document["Job"])?;
        self.request("PUT", "jobs", document)?;
        self.take(&path)
    }

    /// Whether the server registers `{"Job": …}` in the default namespace. It does not keep the job.
    pub fn admit(&self, document: &Value) -> Result<(), String> {
        if let Err(complaint) = self.request("PUT", "jobs", document) {
            // Some jobs make a handler panic and hang up, which is a refusal if the server lives.
            self.request("GET", "namespace/default", &Value::Null)
                .unwrap_or_else(|error| panic!("{error}, after {document}"));
            return Err(complaint);
        }
        let job = &document["Job"];
        let id = job["ID"].as_str().or(job["Name"].as_str()).unwrap_or_default();
        let path = format!("job/{}?purge=true", utf8_percent_encode(id, NON_ALPHANUMERIC));
        self.request("DELETE", &path, &Value::Null).unwrap_or_else(|error| panic!("{error}"));
        Ok(())
    }

    /// Makes the namespace and node pool that a job asks for, and gives the job's path in the API.
    fn prepare(&self, job: &Value) -> Result<String, String> {
        let id = job["ID"].as_str().ok_or("the job has no ID")?;
        let namespace = job["Namespace"].as_str().unwrap_or("default");
        if namespace != "default" {
            self.request("PUT", &format!("namespace/{namespace}"), &json!({ "Name": namespace }))?;
        }
        if let Some(pool) =
            job["NodePool"].as_str().filter(|pool| !["default", "all"].contains(pool))
        {
            self.request("PUT", "node/pools", &json!({ "Name": pool }))?;
        }
        let id = utf8_percent_encode(id, NON_ALPHANUMERIC);
        Ok(format!("job/{id}?namespace={namespace}"))
    }

    /// Reads a job and purges it.
    fn take(&self, path: &str) -> Result<Value, String> {
        let job = self.request("GET", path, &Value::Null)?;
        self.request("DELETE", &format!("{path}&purge=true"), &Value::Null)?;
        Ok(job)
    }

    fn job_run(&self) -> Command {
        let mut command = nomad();
        command.env("NOMAD_ADDR", &self.address).args(["job", "run"]);
        command
    }

    pub fn request(&self, method: &str, path: &str, body: &Value) -> Result<Value, String> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}/v1/{path}", self.address))
            .header("X-Nomad-Token", self.token.as_deref().unwrap_or_default());
        let answer = match body {
            Value::Null => self.client.run(request.body(()).unwrap()),
            body => self.client.run(request.body(body.to_string()).unwrap()),
        };
        let mut answer = answer.map_err(|error| format!("Nomad is out of reach: {error}"))?;
        let text = answer.body_mut().read_to_string().map_err(|error| error.to_string())?;
        if !answer.status().is_success() {
            return Err(format!("Nomad answered {}: {text}", answer.status()));
        }
        if text.is_empty() {
            return Ok(Value::Null);
        }
        serde_json::from_str(&text).map_err(|error| format!("Nomad answered no JSON: {error}"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Either can only fail if the process has already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn nomad() -> Command {
    let mut command = Command::new(std::env::var_os("NOMAD_BIN").unwrap_or_else(|| "nomad".into()));
    without_cluster_settings(&mut command);
    command
}

fn free_ports() -> [u16; 3] {
    let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    listeners.each_ref().map(|listener| listener.local_addr().unwrap().port())
}

fn configuration(folder: &Path, [http, rpc, serf]: [u16; 3], setup: Setup) -> String {
    let (folder, schedulers) = (folder.display(), u8::from(setup.client));
    let mut text = format!(
        r#"
data_dir             = "{folder}/data"
bind_addr            = "127.0.0.1"
log_level            = "WARN"
disable_update_check = true
ports {{
  http = {http}
  rpc  = {rpc}
  serf = {serf}
}}
advertise {{
  http = "127.0.0.1"
  rpc  = "127.0.0.1"
  serf = "127.0.0.1"
}}
server {{
  enabled          = true
  bootstrap_expect = 1
  num_schedulers   = {schedulers}
}}
consul {{
  address          = "unix://{folder}/no-consul.sock"
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}}
vault {{
  enabled = true
  address = "unix://{folder}/no-vault.sock"
}}
acl {{ enabled = {} }}
"#,
        setup.acl
    );
    if setup.client {
        text += &format!(
            r#"
client {{
  enabled           = true
  servers           = ["127.0.0.1:{rpc}"]
  network_interface = "lo"
  cpu_total_compute = 4000
  options = {{
    "fingerprint.allowlist" = "arch,cpu,host,memory,network,nomad,signal,storage"
    "driver.allowlist"      = "raw_exec"
  }}
}}
plugin "raw_exec" {{
  config {{ enabled = true }}
}}
"#
        );
    }
    if setup.tls {
        text += &format!(
            r#"
tls {{
  http                = true
  verify_https_client = true
  ca_file             = "{folder}/nomad-agent-ca.pem"
  cert_file           = "{folder}/global-server-nomad.pem"
  key_file            = "{folder}/global-server-nomad-key.pem"
}}
"#
        );
    }
    text
}

/// A stored job, less its indexes and times.
pub fn without_state(mut job: Value) -> Value {
    forget(&mut job, JOB_STATE);
    for group in elements(&mut job["TaskGroups"]) {
        forget(&mut group["Scaling"], POLICY_STATE);
        for task in elements(&mut group["Tasks"]) {
            for policy in elements(&mut task["ScalingPolicies"]) {
                forget(policy, POLICY_STATE);
            }
        }
    }
    job
}

fn elements(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

fn forget(object: &mut Value, keys: &[&str]) {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|key, _| !keys.contains(&key.as_str()));
    }
}

/// Keeps the developer's own cluster, tokens and job variables from a command.
fn without_cluster_settings(command: &mut Command) {
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if ["NOMAD_", "CONSUL_", "VAULT_"].iter().any(|prefix| text.starts_with(prefix)) {
            command.env_remove(&name);
        }
    }
}
