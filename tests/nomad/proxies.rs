//! `HTTP_PROXY` and `HTTPS_PROXY`, with a proxy on loopback that alone knows the agent's name.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};

use crate::binary::{Folder, Run};
use crate::server::{Server, Setup};

const JOB: &str =
    r#"job.proxied.group.main.task.app = { driver = "docker", config.image = "app:1" }"#;
/// `me:p@ssw0rd`.
const LOGIN: &str = "Proxy-Authorization: Basic bWU6cEBzc3cwcmQ=";

/// Gives the proxy's address. Its refusal quotes the password that the tests get wrong.
fn start_proxy(server: &Server) -> String {
    let agent = server.address.split_once("://").unwrap().1.to_owned();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let agent = agent.clone();
            std::thread::spawn(move || relay(client, &agent));
        }
    });
    address
}

fn relay(mut client: TcpStream, agent: &str) -> io::Result<()> {
    let (mut input, mut head) = (BufReader::new(client.try_clone()?), String::new());
    while !head.ends_with("\r\n\r\n") && input.read_line(&mut head)? > 0 {}
    if !head.contains(LOGIN) {
        return client
            .write_all(b"HTTP/1.1 407 Not wrong-word\r\nContent-Length: 10\r\n\r\nwrong-word");
    }
    let mut agent = TcpStream::connect(agent)?;
    if head.starts_with("CONNECT nomad.invalid:4646 ") {
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    } else {
        let (method, rest) = head.split_once("http://nomad.invalid:4646").expect("a whole URL");
        write!(agent, "{method}{rest}")?;
    }
    let mut answers = agent.try_clone()?;
    std::thread::spawn(move || io::copy(&mut answers, &mut client));
    _ = io::copy(&mut input, &mut agent);
    agent.shutdown(Shutdown::Both)
}

#[test]
fn the_agent_is_reached_through_a_proxy() {
    for (tls, scheme, variable) in [(false, "http", "http_proxy"), (true, "https", "HTTPS_PROXY")] {
        let server = Server::start_with(Setup { tls, ..Setup::default() });
        let (proxy, folder) = (start_proxy(&server), Folder::new().with("job.jl", JOB));
        let run = |address: &str, proxy: &str, verb| {
            let mut command = server.jobc();
            command.current_dir(folder.path()).args([verb, "job.jl", "--detach"]);
            command.env("NOMAD_ADDR", address).env(variable, proxy);
            let run = Run::of(command.env("NOMAD_TLS_SERVER_NAME", "server.global.nomad"));
            assert!(
                !["ssw0rd", "wrong-word"].iter().any(|it| run.printed().contains(it)),
                "{}",
                run.printed()
            );
            run
        };
        let name = format!("{scheme}://nomad.invalid:4646");
        let ran = run(&name, &format!("me:p%40ssw0rd@{proxy}"), "run");
        assert!(ran.printed().contains("is registered as version 0"), "{}", ran.printed());

        let wrong = format!("http://me:wrong-word@{proxy}");
        run(&name, &wrong, "stop").fails(4, "407");
        run(&name, &format!("socks5://me:wrong-word@{proxy}"), "stop")
            .fails(2, "must be an HTTP proxy");
        assert_eq!(run(&server.address, &wrong, "stop").status, 0, "loopback is never proxied");
    }
}
