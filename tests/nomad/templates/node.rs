//! A node with a Consul and a Vault, all on loopback, that renders templates.

use std::collections::BTreeMap;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use regex::Regex;
use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::server::{Server, Setup, free_ports, without_cluster_settings};

const TOKEN: &str = "throw-away";

/// Stands between the templates of one file.
const GAP: &str = "\n<next template>\n";

/// The node starts a process for each file that it writes, so a file holds many templates.
const TEMPLATES_IN_A_FILE: usize = 40;
const TASKS_AT_ONCE: usize = 100;

pub struct Node {
    cluster: Cluster,
    _neighbours: [Neighbour; 2],
}

struct Neighbour {
    process: Child,
    port: u16,
}

impl Drop for Neighbour {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn eventually(what: &str, mut attempt: impl FnMut() -> Result<(), String>) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while let Err(why) = attempt() {
        assert!(Instant::now() < deadline, "{what}: {why}");
        thread::sleep(Duration::from_millis(200));
    }
}

impl Neighbour {
    fn start(name: &str, port: u16, arguments: &[&str]) -> Neighbour {
        let variable = format!("{}_BIN", name.to_uppercase());
        let mut command = Command::new(env::var_os(&variable).unwrap_or_else(|| name.into()));
        without_cluster_settings(&mut command);
        let process =
            command.args(arguments).stdout(Stdio::null()).spawn().unwrap_or_else(|error| {
                panic!("cannot start {name} ({error}): put it on PATH, or set {variable}")
            });
        Neighbour { process, port }
    }

    /// Tries until the server is up.
    fn put(&self, path: &str, body: impl ToString) {
        let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        eventually(path, || {
            let request = client.put(format!("http://127.0.0.1:{}/v1/{path}", self.port));
            let answer = request.header("X-Vault-Token", TOKEN).send(body.to_string());
            answer.map(drop).map_err(|error| error.to_string())
        });
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().unwrap().iter()
}

/// A group that gives up at once, and otherwise stays up while its files are read.
fn group(name: String, template: Option<String>, services: Vec<Value>) -> Value {
    let reads_vault =
        template.as_ref().is_some_and(|it| it.contains("secret") || it.contains("pkiCert"));
    let templates = template.map(|it| json!([{ "DestPath": "local/out", "EmbeddedTmpl": it }]));
    json!({
        "Name": name,
        "Services": services,
        "RestartPolicy": { "Attempts": 0, "Mode": "fail" },
        "ReschedulePolicy": { "Attempts": 0, "Unlimited": false },
        "EphemeralDisk": { "SizeMB": 10 },
        "Tasks": [{
            "Name": "app",
            "Driver": "raw_exec",
            "Config": { "command": "/bin/sleep", "args": ["600"] },
            "LogConfig": { "Disabled": true, "MaxFiles": 1, "MaxFileSizeMB": 1 },
            "Resources": { "CPU": 1, "MemoryMB": 10 },
            "Env": { "MODE": "live" },
            "Vault": reads_vault.then(|| json!({})),
            "Templates": templates,
        }],
    })
}

impl Node {
    /// The cluster holds what the sample says.
    pub fn start(sample: &Value) -> Node {
        let [http, rpc, serf] = free_ports();
        let settings = format!(
            r#"node_name = "consul"
            bind_addr = "127.0.0.1"
            client_addr = "127.0.0.1"
            disable_update_check = true
            # Each lookup of each task holds a connection, also for a while after the task has ended.
            limits {{ http_max_conns_per_client = 10000 }}
            ports {{ http = {http}, server = {rpc}, serf_lan = {serf}, serf_wan = -1, dns = -1, grpc = -1 }}"#
        );
        let consul = Neighbour::start("consul", http, &["agent", "-dev", "-hcl", &settings]);
        for (key, value) in entries(&sample["keys"]) {
            consul.put(&format!("kv/{key}"), value.as_str().unwrap());
        }

        let [port, ..] = free_ports();
        let flags = [
            format!("-dev-listen-address=127.0.0.1:{port}"),
            format!("-dev-root-token-id={TOKEN}"),
        ];
        let arguments =
            ["server", "-dev", "-dev-no-store-token", "-log-level=error", &flags[0], &flags[1]];
        let vault = Neighbour::start("vault", port, &arguments);
        vault.put("sys/mounts/kv", json!({ "type": "kv" }));
        entries(&sample["secrets"]).for_each(|(path, data)| vault.put(path, data));

        let setup = Setup { client: true, neighbours: Some([http, port]), ..Setup::default() };
        let cluster = Cluster(Server::start_with(setup));
        let keys = format!("{}/.well-known/jwks.json", cluster.0.address);
        let role = json!({ "role_type": "jwt", "bound_audiences": "vault.io", "user_claim": "sub", "token_policies": "read" });
        vault.put(
            "sys/policies/acl/read",
            json!({ "policy": r#"path "kv/*" { capabilities = ["read"] }"# }),
        );
        vault.put("sys/auth/jwt-nomad", json!({ "type": "jwt" }));
        vault.put("auth/jwt-nomad/config", json!({ "jwks_url": keys, "default_role": "task" }));
        vault.put("auth/jwt-nomad/role/task", role);

        for (path, items) in entries(&sample["variables"]) {
            cluster.0.request("PUT", &format!("var/{path}"), &json!({ "Items": items })).unwrap();
        }
        let mut services = Vec::new();
        for (name, instances) in entries(&sample["services"]) {
            let it = &instances[0];
            let mut service = json!({ "Name": name, "Address": it["address"], "Port": it["port"], "Tags": it["tags"], "Meta": it["meta"] });
            consul.put("agent/service/register", &service);
            (service["PortLabel"], service["Provider"]) =
                (it["port"].to_string().into(), "nomad".into());
            services.push(service);
        }
        let count = services.len();
        cluster.register([
            &json!({ "ID": "sample", "TaskGroups": [group("all".into(), None, services)] }),
        ]);
        eventually("the sample's services", || {
            let listed = cluster.0.request("GET", "services", &Value::Null)?;
            let is_whole = listed[0]["Services"].as_array().is_some_and(|it| it.len() == count);
            is_whole.then_some(()).ok_or(listed.to_string())
        });
        Node { cluster, _neighbours: [consul, vault] }
    }

    /// The output of each template, or the node's complaint. One with `true` gets a task of its own.
    pub fn render(&self, templates: &[(&str, bool)]) -> Vec<Result<String, String>> {
        let (alone, together): (Vec<_>, Vec<_>) =
            (0..templates.len()).partition(|it| templates[*it].1);
        let mut files = Vec::from_iter(
            alone.chunks(1).chain(together.chunks(TEMPLATES_IN_A_FILE)).map(Vec::from),
        );
        let (mut outcomes, mut round) = (BTreeMap::new(), 0);
        let place = Regex::new(r"template: :(\d+):").unwrap();
        while !files.is_empty() {
            round += 1;
            let batch = files.split_off(files.len().saturating_sub(TASKS_AT_ONCE));
            let texts = batch
                .iter()
                .map(|file| Vec::from_iter(file.iter().map(|it| templates[*it].0)).join(GAP));
            for (mut file, outcome) in
                batch.clone().into_iter().zip(self.run(&format!("round{round}"), texts))
            {
                match outcome {
                    Ok(text) => outcomes
                        .extend(file.into_iter().zip(text.split(GAP).map(|it| Ok(it.into())))),
                    Err(complaint) if file.len() == 1 => {
                        _ = outcomes.insert(file[0], Err(complaint))
                    }
                    // The template on the complaint's line is tried alone, and the others without it.
                    Err(complaint) => {
                        let line =
                            place.captures(&complaint).map_or(0, |it| it[1].parse().unwrap());
                        let mut end = 0;
                        let blamed = file.iter().position(|it| {
                            end += templates[*it].0.matches('\n').count() + 2;
                            end >= line
                        });
                        files.push(vec![file.remove(blamed.unwrap_or(0))]);
                        files.push(file);
                    }
                }
            }
        }
        assert_eq!(outcomes.len(), templates.len());
        outcomes.into_values().collect()
    }

    fn run(&self, job: &str, texts: impl Iterator<Item = String>) -> Vec<Result<String, String>> {
        let server = &self.cluster.0;
        let groups = Vec::from_iter(
            texts.enumerate().map(|(index, it)| group(index.to_string(), Some(it), Vec::new())),
        );
        self.cluster.register([&json!({ "ID": job, "Type": "batch", "TaskGroups": groups })]);
        let mut allocations = Vec::new();
        eventually("the tasks neither start nor fail", || {
            let listed = server.request("GET", &format!("job/{job}/allocations"), &Value::Null)?;
            allocations = listed.as_array().unwrap().clone();
            let pending = allocations.iter().find(|it| it["ClientStatus"] == "pending");
            pending.map_or(Ok(()), |it| Err(it["TaskStates"].to_string()))
        });
        assert_eq!(allocations.len(), groups.len(), "not every task was placed");
        allocations.sort_by_key(|it| it["TaskGroup"].as_str().unwrap().parse::<usize>().unwrap());
        let outcome = |allocation: &Value| {
            let events = allocation["TaskStates"]["app"]["Events"].as_array().unwrap();
            if let Some(failure) = events.iter().find(|it| it["FailsTask"] == true) {
                let complaint = failure["DisplayMessage"].as_str().unwrap();
                assert!(complaint.starts_with("Template failed"), "{complaint}");
                return Err(complaint.to_owned());
            }
            let path =
                format!("client/fs/cat/{}?path=app/local/out", allocation["ID"].as_str().unwrap());
            Ok(server.answer("GET", &path, &Value::Null).unwrap())
        };
        let outcomes = allocations.iter().map(outcome).collect();
        self.cluster.stop(job);
        outcomes
    }
}
