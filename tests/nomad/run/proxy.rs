//! A proxy on loopback between one command and a real agent, at which a test bends answers.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Output};
use std::sync::Mutex;
use std::time::Duration;

use serde_json::Value;

pub struct Request<'p> {
    pub method: String,
    /// What follows `/v1/`, less the query.
    pub path: String,
    /// Counts the requests with this method and path, from 1.
    pub number: usize,
    /// The command's process ID.
    pub process: u32,
    query: String,
    body: Vec<u8>,
    agent: &'p str,
}

#[derive(Clone)]
pub enum Answer {
    Sent {
        status: u16,
        index: Option<String>,
        body: String,
    },
    HangUp,
    /// Says nothing until the command hangs up.
    Stall,
}

impl Answer {
    pub fn of(status: u16, body: &str) -> Answer {
        Answer::Sent { status, index: None, body: body.to_owned() }
    }

    /// Changes each element of a list.
    pub fn with_each(mut self, change: impl Fn(&mut Value)) -> Answer {
        if let Answer::Sent { body, .. } = &mut self {
            let mut list: Vec<Value> = serde_json::from_str(body).unwrap();
            list.iter_mut().for_each(change);
            *body = Value::from(list).to_string();
        }
        self
    }
}

impl Request<'_> {
    pub fn is_registration(&self) -> bool {
        self.path == "jobs"
    }

    pub fn reads_job(&self) -> bool {
        self.method == "GET" && self.path.starts_with("job/") && self.path.split('/').count() == 2
    }

    /// The agent's own answer.
    pub fn pass(&self) -> Answer {
        let url = format!("{}/v1/{}?{}", self.agent, self.path, self.query);
        let request = ureq::http::Request::builder().method(&*self.method).uri(url);
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build();
        let mut answer = config.new_agent().run(request.body(&self.body[..]).unwrap()).unwrap();
        let index = answer.headers().get("X-Nomad-Index").map(|it| it.to_str().unwrap().to_owned());
        let body = answer.body_mut().read_to_string().unwrap();
        Answer::Sent { status: answer.status().as_u16(), index, body }
    }

    /// The agent carries the request out, and the command hears something else.
    pub fn pass_but(&self, answer: Answer) -> Answer {
        self.pass();
        answer
    }
}

pub fn between(
    mut command: Command,
    agent: &str,
    bend: impl Fn(&Request) -> Answer + Sync,
) -> Output {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    command.env("NOMAD_ADDR", format!("http://{}", listener.local_addr().unwrap()));
    let child = command.spawn().unwrap();
    let (process, counts) = (child.id(), Mutex::new(HashMap::new()));
    let serve = |mut stream: TcpStream| {
        let mut request = read_request(&stream, agent, process)?;
        let route = (request.method.clone(), request.path.clone());
        request.number = *counts.lock().unwrap().entry(route).and_modify(|n| *n += 1).or_insert(1);
        match bend(&request) {
            Answer::Sent { status, index, body } => {
                let index = index.map_or(String::new(), |it| format!("X-Nomad-Index: {it}\r\n"));
                let head = format!("{index}Content-Length: {}", body.len());
                stream
                    .write_all(format!("HTTP/1.1 {status} X\r\n{head}\r\n\r\n{body}").as_bytes())
                    .ok()
            }
            Answer::HangUp => None,
            Answer::Stall => stream.read(&mut [0]).ok().map(drop),
        }
    };
    std::thread::scope(|scope| {
        let output = scope.spawn(|| child.wait_with_output().unwrap());
        while !output.is_finished() {
            match listener.accept() {
                Ok((stream, _)) => drop(scope.spawn(|| serve(stream))),
                Err(_) => std::thread::sleep(Duration::from_millis(10)),
            }
        }
        output.join().unwrap()
    })
}

/// None if the command hung up first.
fn read_request<'p>(stream: &TcpStream, agent: &'p str, process: u32) -> Option<Request<'p>> {
    stream.set_nonblocking(false).unwrap();
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = |line: &String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
    let mut body = vec![0; head.iter().find_map(length).unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    let (method, rest) = head.first()?.split_once(" /v1/")?;
    let (path, query) = rest.split_once(' ')?.0.split_once('?')?;
    let [method, path, query] = [method, path, query].map(str::to_owned);
    Some(Request { method, path, number: 0, process, query, body, agent })
}
