//! Tags on a real Traefik beside a real node, with `traefik` on `PATH` or in `TRAEFIK_BIN`.

use std::fs::{self, File};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::binary::{Folder, project};
use crate::cluster::Cluster;
use crate::server::free_ports;

struct Traefik {
    process: Child,
    address: String,
}

impl Traefik {
    fn start(cluster: &Cluster) -> Traefik {
        let [api, web, _] = free_ports();
        let log = File::create(cluster.0.folder().join("traefik.log")).unwrap();
        // With no file, Traefik would look for the developer's own in `/etc` and their home.
        let settings = json!({
            "global": { "checkNewVersion": false, "sendAnonymousUsage": false },
            "api": { "insecure": true },
            "entryPoints": {
                "traefik": { "address": format!("127.0.0.1:{api}") },
                "web": { "address": format!("127.0.0.1:{web}") },
            },
            "providers": {
                "providersThrottleDuration": "100ms",
                "nomad": {
                    "endpoint": { "address": cluster.0.address },
                    "exposedByDefault": false,
                    "refreshInterval": "1s",
                },
            },
        });
        let file = cluster.0.folder().join("traefik.yml");
        fs::write(&file, settings.to_string()).unwrap();
        let mut command = Command::new(std::env::var_os("TRAEFIK_BIN").unwrap_or("traefik".into()));
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.arg("--configfile").arg(file).stdout(log.try_clone().unwrap()).stderr(log);
        let process = command.spawn().unwrap_or_else(|error| {
            panic!("cannot start Traefik ({error}): put `traefik` on PATH, or set TRAEFIK_BIN")
        });
        Traefik { process, address: format!("http://127.0.0.1:{api}/api/rawdata") }
    }

    fn state(&self) -> Option<Value> {
        let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let text = client.get(&self.address).call().ok()?.body_mut().read_to_string().ok()?;
        serde_json::from_str(&text).ok()
    }
}

impl Drop for Traefik {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

fn wait_for<T>(what: &str, found: impl Fn() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(Instant::now() < deadline, "{what} did not come");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// A line of `traefik.txt`, as one service.
struct Sample {
    name: String,
    tags: Vec<String>,
    /// What its router must have, by JSON pointer.
    shows: Option<String>,
}

impl Sample {
    fn new(number: usize, line: &str) -> Sample {
        let name = format!("s{number}");
        let line = line.replace("NAME", &name);
        let (tags, shows) = line.split_once("  => ").map_or((&*line, None), |(a, b)| (a, Some(b)));
        let mut tags: Vec<String> = tags.split("  ").map(str::to_owned).collect();
        if !line.contains(".enable") {
            tags.push("traefik.enable=true".to_owned());
        }
        Sample { name, tags, shows: shows.map(str::to_owned) }
    }

    fn works(&self, state: &Value) -> bool {
        ["routers", "tcpRouters"].iter().any(|kind| {
            let router = &state[kind][format!("{}@nomad", self.name)];
            let has = |pointer: &String| router.pointer(pointer).is_some();
            router["status"] == "enabled" && self.shows.iter().all(has)
        })
    }
}

#[test]
fn jobc_warns_of_just_the_tags_that_fail_on_traefik() {
    let text = fs::read_to_string(project("tests/nomad/traefik.txt")).unwrap();
    let keys = Folder::new().with("keys.jl", include_str!("traefik_keys.jl"));
    let text = text + &keys.run("eval keys.jl --format text").out;
    assert!(text.contains("sticky.cookie.secure="));
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let samples: Vec<Sample> = lines.enumerate().map(|(n, line)| Sample::new(n, line)).collect();
    let services =
        samples.iter().map(|it| format!("service.{}.tags = {}\n", it.name, json!(it.tags)));
    let job = format!(
        r#"job.tags.group.web = {{
          network.port.http = {{}}
          task.app = {{ driver = "raw_exec", config = {{ command = "/bin/sleep", args = ["600"] }} }}
          service.* = {{ provider = "nomad", port = "http" }}
          {}
        }}"#,
        String::from_iter(services)
    );
    let folder = Folder::new().with("tags.jl", job);
    let built = folder.run("build tags.jl --error-format short");

    let cluster = Cluster::start();
    cluster.register([&built.json()["Job"]]);
    wait_for("the services", || {
        let listed = cluster.0.request("GET", "services", &Value::Null).ok()?;
        (listed[0]["Services"].as_array()?.len() == samples.len()).then_some(())
    });
    // All the services are there already, so Traefik takes them in one go.
    let traefik = Traefik::start(&cluster);
    let state = wait_for("a router", || traefik.state().filter(|state| samples[0].works(state)));

    let differs = |sample: &&Sample| {
        built.errors.contains(&format!(".service.{}.tags", sample.name)) == sample.works(&state)
    };
    let report = samples.iter().filter(differs).map(|sample| {
        let verdict = if sample.works(&state) { "jobc warns of" } else { "Traefik fails on" };
        format!("only {verdict} {:?}\n", sample.tags)
    });
    let report = String::from_iter(report);
    assert!(report.is_empty(), "\n{report}");
    let working = samples.iter().filter(|sample| sample.works(&state)).count();
    println!("{working} of {} samples work", samples.len());
    assert!(working > 20 && samples.len() - working > 20);
}
