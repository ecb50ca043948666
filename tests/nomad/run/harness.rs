//! Running the command on one job, directly or through a relay that meddles.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value;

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

/// What the relay does with a registration.
#[derive(PartialEq)]
pub enum Relay {
    Pass,
    LoseRequest,
    LoseAnswer,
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
    pub fn command(self, words: &str) -> Command {
        let mut command = self.server.jobc();
        command.current_dir(project("tests/nomad/run"));
        command.args(["run", "jobs.jl", "--var", &format!("name={}", self.name)]);
        for word in words.split(", ").filter(|word| !word.is_empty()) {
            command.args((!word.starts_with("--")).then_some("--var")).arg(word);
        }
        command
    }

    fn json_command(self, words: &str) -> Command {
        let mut command = self.command(words);
        command.args(["--format", "json"]);
        command
    }

    pub fn run(self, words: &str) -> Ran {
        Ran::of(self.json_command(words).output().unwrap())
    }

    /// Calls `meddle` once the command is watching a deployment.
    pub fn run_while(self, words: &str, meddle: impl FnOnce(&Child)) -> Ran {
        let mut command = self.json_command(words);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut log, mut stderr) = (String::new(), BufReader::new(child.stderr.take().unwrap()));
        while !log.contains("Watching deployment") {
            assert_ne!(stderr.read_line(&mut log).unwrap(), 0, "{log}");
        }
        meddle(&child);
        stderr.read_to_string(&mut log).unwrap();
        Ran::of(Output { stderr: log.into(), ..child.wait_with_output().unwrap() })
    }

    /// Gives `meddle` the number of each registration, from 1. Also gives how many there were.
    pub fn run_relayed(self, words: &str, meddle: impl Fn(usize) -> Relay) -> (Ran, usize) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let mut command = self.json_command(words);
        command.env("NOMAD_ADDR", format!("http://{}", listener.local_addr().unwrap()));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut registrations = 0;
        while child.try_wait().unwrap().is_none() {
            let Ok((mut stream, _)) = listener.accept() else {
                std::thread::sleep(Duration::from_millis(5));
                continue;
            };
            let (method, path, body) = read_request(&stream);
            let mut relay = Relay::Pass;
            if path.starts_with("jobs?") {
                registrations += 1;
                relay = meddle(registrations);
            }
            if relay == Relay::LoseRequest {
                continue;
            }
            let (status, text) = match self.server.request(&method, &path, &body) {
                Ok(value) => (200, value.to_string()),
                Err(error) => (if error.contains("answered 404") { 404 } else { 500 }, error),
            };
            if relay == Relay::Pass {
                let head = format!("Connection: close\r\nContent-Length: {}", text.len());
                write!(stream, "HTTP/1.1 {status} Relayed\r\n{head}\r\n\r\n{text}").unwrap();
            }
        }
        (Ran::of(child.wait_with_output().unwrap()), registrations)
    }

    /// `rest` follows the job's path in the API.
    pub fn request(self, method: &str, rest: &str, body: &Value) -> Value {
        self.server.request(method, &format!("job/{}{rest}", self.name), body).unwrap()
    }

    pub fn read(self, rest: &str) -> Value {
        self.request("GET", rest, &Value::Null)
    }
}

fn read_request(stream: &TcpStream) -> (String, String, Value) {
    stream.set_nonblocking(false).unwrap();
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map(Result::unwrap);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = |line: &String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
    let mut body = vec![0; head.iter().find_map(length).unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    let words: Vec<_> = head[0].split(' ').collect();
    let path = words[1].trim_start_matches("/v1/");
    (words[0].to_owned(), path.to_owned(), serde_json::from_slice(&body).unwrap_or_default())
}
