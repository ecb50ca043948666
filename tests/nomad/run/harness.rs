//! Running the command on one job, directly or through a proxy that meddles.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::proxy::{self, Answer, Request};
use crate::binary::project;
use crate::server::Server;

#[derive(Clone, Copy)]
pub struct Job<'s> {
    pub server: &'s Server,
    pub name: &'s str,
}

/// What a run came to.
pub struct Ran {
    pub code: i32,
    pub jobs: Value,
    pub log: String,
}

impl Ran {
    pub fn of(output: Output) -> Ran {
        let log = String::from_utf8(output.stderr).unwrap();
        let document = serde_json::from_slice::<Value>(&output.stdout);
        let jobs = document.unwrap_or_else(|_| panic!("no JSON, after\n{log}"))["jobs"].take();
        assert!(!log.contains('\x1b'), "{log:?}");
        Ran { code: output.status.code().unwrap(), jobs, log }
    }

    /// Gives the first job's report.
    #[track_caller]
    pub fn is(&self, code: i32, status: &str) -> &Value {
        let actual = (self.code, self.jobs[0]["status"].as_str());
        assert_eq!(actual, (code, Some(status)), "\n{}{:#}", self.log, self.jobs);
        &self.jobs[0]
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Ran {
        assert!(self.log.contains(words), "{words:?} is not in\n{}", self.log);
        self
    }
}

impl Job<'_> {
    /// A word with `=` is an input, and any other a flag. Commas part them.
    pub fn command(self, verb: &str, words: &str) -> Command {
        let mut command = self.server.jobc();
        command.current_dir(project("tests/nomad/run"));
        command.args([verb, "jobs.jl", "--var", &format!("name={}", self.name)]);
        for word in words.split(", ").filter(|word| !word.is_empty()) {
            command.args((!word.starts_with("--")).then_some("--var")).arg(word);
        }
        command
    }

    fn json_command(self, verb: &str, words: &str) -> Command {
        let mut command = self.command(verb, words);
        command.args(["--format", "json"]).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(self, words: &str) -> Ran {
        self.jobc("run", words)
    }

    pub fn jobc(self, verb: &str, words: &str) -> Ran {
        Ran::of(self.json_command(verb, words).output().unwrap())
    }

    /// Calls `meddle` with the command's process ID, once it has printed `cue`.
    pub fn run_until(self, words: &str, cue: &str, meddle: impl FnOnce(u32)) -> Ran {
        let mut child = self.json_command("run", words).spawn().unwrap();
        let (mut log, mut stderr) = (String::new(), BufReader::new(child.stderr.take().unwrap()));
        while !log.contains(cue) {
            assert_ne!(stderr.read_line(&mut log).unwrap(), 0, "{log}");
        }
        meddle(child.id());
        stderr.read_to_string(&mut log).unwrap();
        Ran::of(Output { stderr: log.into(), ..child.wait_with_output().unwrap() })
    }

    /// Runs a command through a proxy, at which `bend` answers each request.
    pub fn bent(self, verb: &str, words: &str, bend: impl Fn(&Request) -> Answer + Sync) -> Ran {
        Ran::of(proxy::between(self.json_command(verb, words), &self.server.address, bend))
    }

    /// Gives `bend` each registration. Also gives how many there were.
    pub fn run_relayed(
        self,
        words: &str,
        bend: impl Fn(&Request) -> Answer + Sync,
    ) -> (Ran, usize) {
        let registrations = AtomicUsize::new(0);
        let ran = self.bent("run", words, |request| match request.is_registration() {
            true => {
                registrations.fetch_add(1, Ordering::Relaxed);
                bend(request)
            }
            false => request.pass(),
        });
        (ran, registrations.into_inner())
    }

    pub fn exists(self) -> bool {
        self.server.request("GET", &format!("job/{}", self.name), &Value::Null).is_ok()
    }

    /// Does what `nomad alloc stop` does, once an allocation runs.
    pub fn stop_allocation(self) {
        let path = format!("allocation/{}/stop?reschedule=true", self.running_allocation());
        self.server.request("PUT", &path, &json!({})).unwrap();
    }

    /// Waits for an allocation that runs, and gives its ID.
    fn running_allocation(self) -> String {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let all = self.read("/allocations");
            let mut all = all.as_array().unwrap().iter();
            if let Some(one) = all.find(|one| one["ClientStatus"] == "running") {
                return one["ID"].as_str().unwrap().to_owned();
            }
            assert!(Instant::now() < deadline, "no allocation runs");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// `rest` follows the job's path in the API.
    pub fn request(self, method: &str, rest: &str, body: &Value) -> Value {
        self.server.request(method, &format!("job/{}{rest}", self.name), body).unwrap()
    }

    pub fn read(self, rest: &str) -> Value {
        self.request("GET", rest, &Value::Null)
    }
}

pub fn press_ctrl_c(process: u32) {
    let kill = format!("kill -INT {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
