//! A throw-away Nomad server that talks to loopback only.
//!
//! `nomad agent -dev` would probe cloud metadata addresses, Consul and an update service. This
//! configuration turns those off. Unless a test asks for a client, there is no scheduler and no job runs.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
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

/// A running server. Dropping it stops its processes and removes its files.
pub struct Server {
    /// The server's own, and then that of its node.
    agents: Vec<Agent>,
    pub address: String,
    client: ureq::Agent,
    folder: TempDir,
    turn: Mutex<()>,
    /// With ACLs, the management token.
    pub token: Option<String>,
}

struct Agent {
    process: Child,
    log: PathBuf,
}

#[derive(Clone, Copy, Default)]
pub struct Setup {
    /// A scheduler, and a node with the `raw_exec` driver.
    pub client: bool,
    pub acl: bool,
    /// Mutual TLS, with the certificates in [`Server::folder`]. Only the command can then talk to it.
    pub tls: bool,
    /// The ports of a Consul and of a Vault on loopback.
    pub neighbours: Option<[u16; 2]>,
}

impl Server {
    /// The one server for all tests that leave no job on it. It has no node.
    pub fn shared() -> &'static Server {
        static SHARED: OnceLock<(Server, Child)> = OnceLock::new();
        let (server, _) = SHARED.get_or_init(|| {
            let server = Server::start_with(Setup::default());
            // A static is never dropped, so a shell cleans up when this process closes its input.
            let cleaner = Command::new("sh")
                .args(["-c", r#"read _; kill -9 "$0"; rm -rf "$1""#])
                .arg(server.agents[0].process.id().to_string())
                .arg(server.folder())
                .stdin(Stdio::piped())
                .spawn()
                .unwrap();
            (server, cleaner)
        });
        server
    }

    /// Starts a server and waits until it leads its cluster of one.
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
        let role = server_role(setup);
        let agents = vec![Agent::start("server", &role, folder.path(), ports, setup)];
        let client = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(60)))
            .build()
            .into();
        let address =
            format!("{}://127.0.0.1:{}", if setup.tls { "https" } else { "http" }, ports[0]);
        let mut server =
            Server { agents, address, client, folder, turn: Mutex::new(()), token: None };
        server.wait_until(|server| server.is_ready(setup));
        if setup.client {
            server.add_node(ports[1], setup);
        }
        server
    }

    /// A node that registers before the server has a signing key is refused, and waits 15 to 30 s
    /// to try again. So the node is an agent of its own, which starts later.
    fn add_node(&mut self, rpc: u16, setup: Setup) {
        let first_of = |server: &Server, list| {
            server.request("GET", list, &Value::Null).unwrap_or_default()[0].clone()
        };
        self.wait_until(|server| first_of(server, "operator/keyring/keys").is_object());
        let node = Agent::start("node", &node_role(rpc, setup), self.folder(), free_ports(), setup);
        self.agents.push(node);
        self.wait_until(|server| first_of(server, "nodes")["Status"] == "ready");
    }

    fn wait_until(&mut self, is_done: impl Fn(&mut Server) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_done(self) {
            let agent = self.agents.last_mut().unwrap();
            assert!(
                agent.process.try_wait().unwrap().is_none() && Instant::now() < deadline,
                "Nomad did not start:\n{}",
                fs::read_to_string(&agent.log).unwrap()
            );
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn is_ready(&mut self, setup: Setup) -> bool {
        if setup.tls {
            return output_of(self.nomad().args(["namespace", "list", "-tls-skip-verify"])).is_ok();
        }
        if setup.acl && self.token.is_none() {
            let token = self.request("PUT", "acl/bootstrap", &json!({}));
            self.token = token.ok().and_then(|token| token["SecretID"].as_str().map(str::to_owned));
        }
        self.request("GET", "namespace/default", &Value::Null).is_ok()
    }

    pub fn version(&self) -> jobc::NomadVersion {
        let members = self.request("GET", "agent/members", &Value::Null).unwrap();
        members["Members"][0]["Tags"]["build"].as_str().unwrap().parse().unwrap()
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

    /// Submits `{"Job": …}` with `nomad job run -json`, and purges the job again.
    pub fn run(&self, document: &Value) -> Result<(), String> {
        let _turn = self.wait_for_turn();
        let path = self.prepare(&document["Job"])?;
        let file = self.folder.path().join("job.json");
        fs::write(&file, document.to_string()).unwrap();
        output_of(self.nomad().args(["job", "run", "-detach", "-json"]).arg(file))?;
        self.take(&path).map(drop)
    }

    /// Registers `{"Job": …}`, and gives what the server stored, less its indexes and times.
    pub fn stored(&self, document: &Value) -> Result<Value, String> {
        self.read_back(document).map(without_state)
    }

    /// Registers `{"Job": …}`, and gives the job just as the API prints it.
    pub fn read_back(&self, document: &Value) -> Result<Value, String> {
        let _turn = self.wait_for_turn();
        let path = self.prepare(&document["Job"])?;
        self.request("PUT", "jobs", document)?;
        self.take(&path)
    }

    /// Whether the server registers `{"Job": …}` in the default namespace. It does not keep the job.
    pub fn admit(&self, document: &Value) -> Result<(), String> {
        let _turn = self.wait_for_turn();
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

    /// Jobs may share an ID, so only one at a time is on the server.
    fn wait_for_turn(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes the namespace and node pool that a job asks for, and gives the job's path in the API.
    pub fn prepare(&self, job: &Value) -> Result<String, String> {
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

    pub fn request(&self, method: &str, path: &str, body: &Value) -> Result<Value, String> {
        let text = self.answer(method, path, body)?;
        if text.is_empty() {
            return Ok(Value::Null);
        }
        serde_json::from_str(&text).map_err(|error| format!("Nomad answered no JSON: {error}"))
    }

    pub fn answer(&self, method: &str, path: &str, body: &Value) -> Result<String, String> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}/v1/{path}", self.address))
            .header("X-Nomad-Token", self.token.as_deref().unwrap_or_default());
        let answer = match body {
            Value::Null => self.client.run(request.body(()).unwrap()),
            body => self.client.run(request.body(body.to_string()).unwrap()),
        };
        let mut answer = answer.map_err(|error| format!("Nomad is out of reach: {error}"))?;
        let bytes = answer.body_mut().read_to_vec().map_err(|error| error.to_string())?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        if !answer.status().is_success() {
            return Err(format!("Nomad answered {}: {text}", answer.status()));
        }
        Ok(text)
    }
}

impl Agent {
    fn start(name: &str, role: &str, folder: &Path, ports: [u16; 3], setup: Setup) -> Agent {
        let [config, log] = ["hcl", "log"].map(|ending| folder.join(format!("{name}.{ending}")));
        fs::write(&config, configuration(name, folder, ports, setup) + role).unwrap();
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
        Agent { process, log }
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        // Either can only fail if the process has already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Nomad's own parser, which prints a job file as JSON and needs no server.
pub fn parser() -> Command {
    let mut command = nomad();
    // The default address could be the developer's own agent.
    command.env("NOMAD_ADDR", concat!("unix://", env!("CARGO_TARGET_TMPDIR"), "/no-agent.sock"));
    // Go's garbage collector takes a third of so short a run.
    command.env("GOGC", "off").args(["job", "run", "-output"]);
    command
}

/// What Nomad's own parser makes of `NAME.nomad.hcl`, with `NAME.vars.hcl` if there is one.
pub fn parse(hcl: &Path) -> Result<Value, String> {
    let folder = hcl.parent().expect("a file is in a folder");
    let mut command = parser();
    let variables = hcl.with_extension("").with_extension("vars.hcl");
    if variables.exists() {
        command.arg("-var-file").arg(variables);
    }
    let printed = output_of(command.arg(hcl).current_dir(folder))?;
    serde_json::from_str(&printed).map_err(|error| format!("Nomad printed no JSON: {error}"))
}

fn nomad() -> Command {
    let mut command = Command::new(std::env::var_os("NOMAD_BIN").unwrap_or_else(|| "nomad".into()));
    without_cluster_settings(&mut command);
    command
}

pub fn free_ports() -> [u16; 3] {
    let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    listeners.each_ref().map(|listener| listener.local_addr().unwrap().port())
}

fn server_role(setup: Setup) -> String {
    format!(
        r#"
server {{
  enabled          = true
  bootstrap_expect = 1
  num_schedulers   = {}
}}
"#,
        u8::from(setup.client)
    )
}

fn node_role(rpc: u16, setup: Setup) -> String {
    let neighbours = if setup.neighbours.is_some() { ",consul,vault" } else { "" };
    format!(
        r#"
client {{
  enabled           = true
  servers           = ["127.0.0.1:{rpc}"]
  network_interface = "lo"
  cpu_total_compute = 4000
  options = {{
    "fingerprint.allowlist" = "arch,cpu,host,memory,network,nomad,signal,storage{neighbours}"
    "driver.allowlist"      = "raw_exec"
  }}
}}
plugin "raw_exec" {{
  config {{ enabled = true }}
}}
"#
    )
}

/// What a server and a node have in common.
fn configuration(name: &str, folder: &Path, [http, rpc, serf]: [u16; 3], setup: Setup) -> String {
    let folder = folder.display();
    let (consul, vault, identity) = match setup.neighbours {
        Some([consul, vault]) => (
            format!("127.0.0.1:{consul}"),
            format!("http://127.0.0.1:{vault}"),
            r#"default_identity { aud = ["vault.io"], ttl = "1h" }"#,
        ),
        None => (
            format!("unix://{folder}/no-consul.sock"),
            format!("unix://{folder}/no-vault.sock"),
            "",
        ),
    };
    let mut text = format!(
        r#"
data_dir             = "{folder}/{name}-data"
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
consul {{
  address          = "{consul}"
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}}
vault {{
  enabled = true
  address = "{vault}"
          {identity}
}}
acl {{ enabled = {} }}
"#,
        setup.acl
    );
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
pub fn without_cluster_settings(command: &mut Command) {
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if ["NOMAD_", "CONSUL_", "VAULT_"].iter().any(|prefix| text.starts_with(prefix)) {
            command.env_remove(&name);
        }
    }
}
