//! The way to a cluster, against a stand-in on loopback that misbehaves as it is told.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::binary::{Folder, Run};

const TOKEN: &str = "0b6f2a1c-token";
const JOB: &str = r#"job.web.group.g.task.t = { driver = "exec", config.command = "x" }"#;

#[derive(Clone)]
enum Answer {
    Status(u16, &'static str),
    Raw(String),
    HangUp,
    /// An answer after this many milliseconds.
    Late(u64, &'static Answer),
}

use Answer::{HangUp, Late, Raw, Status};

const LIVE: Answer = Status(200, r#"{"ID":"web"}"#);
const DONE: Answer = Status(200, r#"{"JobModifyIndex":7}"#);

const MEMBERS: Answer = Status(
    200,
    r#"{"Members":[
        {"Status":"alive","Tags":{"region":"global","build":"1.11.3"}},
        {"Status":"alive","Tags":{"region":"global","build":"1.9.7+ent"}},
        {"Status":"left","Tags":{"region":"global","build":"1.8.0"}},
        {"Status":"alive","Tags":{"region":"eu","build":"2.0.5"}}]}"#,
);

const NEW_JOB: [Answer; 2] =
    [Status(404, ""), Status(200, r#"{"JobModifyIndex":0,"Diff":{"Type":"Added"}}"#)];

/// Each request, in lower case.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn starting_with(&self, start: &str) -> Vec<String> {
        self.0.lock().unwrap().iter().filter(|head| head.starts_with(start)).cloned().collect()
    }

    /// Gives the answers in turn, and the last one from then on. The list of regions is no turn,
    /// and nor is a question about the agent, which gets `agent`.
    fn serve<S: Read + Write>(
        &self,
        connections: impl Iterator<Item = S>,
        agent: &Answer,
        answers: &[Answer],
    ) {
        let mut turns = answers.iter().chain(std::iter::repeat(answers.last().unwrap()));
        for connection in connections {
            let mut reader = BufReader::new(connection);
            let lines = reader.by_ref().lines().map_while(Result::ok);
            let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
            let head = head.to_lowercase();
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
            reader.read_exact(&mut body).unwrap();
            let is_regions = head.starts_with("get /v1/regions");
            let is_about_agent = head.starts_with("get /v1/agent/");
            let body = String::from_utf8_lossy(&body).to_lowercase();
            self.0.lock().unwrap().push(format!("{head}\n\n{body}"));
            let mut answer = if is_regions {
                &Status(200, r#"["global"]"#)
            } else if is_about_agent {
                agent
            } else {
                turns.next().unwrap()
            };
            if let Late(delay, late) = answer {
                std::thread::sleep(Duration::from_millis(*delay));
                answer = late;
            }
            let text = match answer {
                Status(status, body) => {
                    format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                }
                Raw(text) => text.clone(),
                HangUp | Late(..) => continue,
            };
            _ = reader.get_mut().write_all(text.as_bytes());
        }
    }
}

fn mock(answers: &[Answer]) -> (String, Log) {
    mock_with(MEMBERS, answers)
}

fn mock_with(agent: Answer, answers: &[Answer]) -> (String, Log) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, log) = (format!("http://{}", listener.local_addr().unwrap()), Log::default());
    let (own, answers) = (log.clone(), answers.to_vec());
    std::thread::spawn(move || own.serve(listener.incoming().flatten(), &agent, &answers));
    (address, log)
}

/// The status, and all that was printed. No run may show the token.
fn jobc(address: &str, job: &str, arguments: &str, variables: &[(&str, &str)]) -> (i32, String) {
    let folder = Folder::of(&[("a.jl", job)]);
    let mut command = folder.jobc();
    command.envs([("NOMAD_ADDR", address), ("NOMAD_TOKEN", TOKEN)]).envs(variables.iter().copied());
    let run = Run::of(command.args(arguments.split(' ')).arg("a.jl"));
    let printed = run.printed();
    assert!(!printed.contains(TOKEN), "{printed}");
    (run.status, printed)
}

fn stop(answers: &[Answer]) -> (i32, String, Log) {
    let (address, log) = mock(answers);
    let (status, printed) = jobc(&address, JOB, "stop --detach", &[]);
    (status, printed.replace(&address, "ADDRESS"), log)
}

#[test]
fn a_read_outlasts_dropped_connections_429_500_and_garbage() {
    let garbage = [Raw("\u{1}nonsense\r\n\r\n".into()), Status(200, "<html>")];
    let answers = [[HangUp, Status(429, "")], [Status(500, "No cluster leader"), HangUp], garbage];
    for setbacks in answers {
        let (status, printed, log) = stop(&[&setbacks[..], &[LIVE, DONE]].concat());
        let expected =
            "Job \"web\" at ADDRESS, region global, namespace default\nJob \"web\" is stopping.\n";
        assert_eq!((status, &*printed), (0, expected));
        assert_eq!(log.starting_with("get /v1/job/web?").len(), 3);
    }
}

#[test]
fn a_read_gives_up_and_says_why() {
    let (status, printed, log) = stop(&[Status(200, "<html>")]);
    assert_eq!(status, 4);
    assert!(
        printed.ends_with("ADDRESS answered with something that is not Nomad's JSON\n"),
        "{printed}"
    );
    assert!(log.starting_with("delete").is_empty());
}

#[test]
fn a_write_whose_answer_is_lost_is_not_sent_again() {
    for lost in [
        HangUp,
        Status(502, "Bad Gateway"),
        Status(500, "leadership lost while committing log"),
        Status(500, "rpc error: read tcp: connection reset by peer"),
        Status(500, "rpc error: something new"),
        Status(500, "session shutdown"),
        Status(500, "stream closed"),
        Status(200, "{\"Eval"),
        Status(200, "{}"),
        Status(200, "null"),
    ] {
        let (status, printed, log) = stop(&[LIVE, lost.clone(), LIVE]);
        assert_eq!((status, log.starting_with("delete").len()), (4, 1));
        assert!(printed.contains("may or may not have been made"), "{printed}");

        let (status, _, log) = stop(&[LIVE, lost, Status(200, r#"{"ID":"web","Stop":true}"#)]);
        assert_eq!((status, log.starting_with("delete").len()), (0, 1));
    }
}

#[test]
fn a_write_is_sent_again_only_if_it_was_not_carried_out() {
    for answer in [Status(429, ""), Status(500, "rpc error: No cluster leader")] {
        let (status, _, log) = stop(&[LIVE, answer, DONE]);
        assert_eq!((status, log.starting_with("delete").len()), (0, 2));
    }
    let (status, printed, log) = stop(&[LIVE, Status(500, "it broke"), DONE]);
    assert_eq!((status, log.starting_with("delete").len()), (4, 1));
    assert!(printed.ends_with("error: Nomad refused (500): it broke\n"), "{printed}");
}

#[test]
fn stop_waits_for_allocations_even_if_no_read_blocks() {
    let running = Status(200, r#"[{"ClientStatus":"running"},{"ClientStatus":"complete"}]"#);
    let (address, log) = mock(&[LIVE, DONE, running.clone(), running, Status(200, "[]")]);
    let (status, printed) = jobc(&address, JOB, "stop", &[]);
    let end = "default\nWaiting for 1 allocation to end\nJob \"web\" is stopped.\n";
    assert!(status == 0 && printed.ends_with(end), "{printed}");
    let reads = log.starting_with("get /v1/job/web/allocations");
    assert_eq!(Vec::from_iter(reads.iter().map(|it| it.contains("&wait="))), [false, true, true]);
}

#[test]
fn an_allocation_on_a_disconnected_node_is_not_called_stopped() {
    let (address, _) = mock(&[LIVE, DONE, Status(200, r#"[{"ClientStatus":"unknown"}]"#)]);
    let (status, printed) = jobc(&address, JOB, "stop", &[]);
    assert!(status == 4 && printed.contains("1 allocation may still run"), "{printed}");
}

#[test]
fn an_id_that_the_api_could_not_read_back_is_refused() {
    let (address, log) = mock(&[LIVE]);
    for (verb, ending) in [
        ("run", "/services"),
        ("run", "/plan"),
        ("run", "/action"),
        ("plan", "/tag"),
        ("stop", "/periodic/force"),
    ] {
        let (status, printed) =
            jobc(&address, &format!("{JOB}\njob.web.id = \"a{ending}\""), verb, &[]);
        assert!(status == 2 && printed.contains(&format!("ends in `{ending}`")), "{printed}");
    }
    // The ID is known only once the job is built, and it is built for the servers' release.
    assert_eq!(log.starting_with(""), log.starting_with("get /v1/agent/members"));
}

#[test]
fn the_command_of_a_plan_keeps_to_the_same_root() {
    let plan = Status(200, r#"{"JobModifyIndex":0,"Diff":{"Type":"Added"}}"#);
    let (address, _) = mock(&[Status(404, ""), plan]);
    let (_, printed) = jobc(&address, JOB, "plan --root .", &[]);
    assert!(printed.contains("jobc run --check-index 0 a.jl --root . "), "{printed}");
}

#[test]
#[cfg(unix)]
fn the_command_of_a_plan_does_not_repeat_a_pipe() {
    let plan = Status(200, r#"{"JobModifyIndex":0,"Diff":{"Type":"Added"}}"#);
    let (address, _) = mock(&[Status(404, ""), plan]);
    let folder = Folder::of(&[("a.jl", JOB)]);
    let mut shell = std::process::Command::new("bash");
    shell.env_clear().envs([("JOBC", crate::binary::JOBC), ("NOMAD_ADDR", &address)]);
    shell.args(["-c", "cd \"$0\" && \"$JOBC\" plan a.jl --var-file <(echo '{}')"]);
    let printed = Run::of(shell.arg(folder.path())).printed();
    assert!(printed.contains("--var-file \"${VAR_FILE_1?"), "{printed}");
}

#[test]
fn plan_and_run_check_for_the_oldest_server_of_the_region() {
    let job = format!("{JOB}\njob.web.secret.db = {{ provider = \"nomad\", path = \"db\" }}");
    let plan = Status(200, r#"{"JobModifyIndex":0,"Diff":{"Type":"Added"}}"#);
    for command in ["plan", "run"] {
        let (address, log) = mock(&[LIVE]);
        let (status, printed) = jobc(&address, &job, command, &[]);
        assert!(status == 1 && printed.contains("but the target is 1.9.7"), "{printed}");
        assert_eq!(log.starting_with("").len(), 1);
    }
    for (command, echoed) in
        [("plan --region eu", "--region eu"), ("plan --nomad 1.11", "--nomad 1.11")]
    {
        let (address, _) = mock(&[Status(404, ""), plan.clone()]);
        let (status, printed) = jobc(&address, &job, command, &[]);
        assert!(status == 0 && printed.contains(echoed), "{printed}");
    }
}

#[test]
fn an_agent_that_does_not_tell_its_release_is_not_asked_again() {
    for (agent, requests) in [
        (Status(403, "Permission denied"), 2),
        (Status(404, ""), 1),
        (Status(500, "No cluster leader"), 1),
        (Status(200, "<html>"), 1),
        (HangUp, 1),
    ] {
        let (address, log) = mock_with(agent, &NEW_JOB);
        let (status, printed) = jobc(&address, JOB, "plan", &[]);
        assert!(status == 0 && printed.contains("--check-index 0"), "{printed}");
        assert_eq!(log.starting_with("get /v1/agent/").len(), requests);
    }
}

#[test]
fn errors_do_not_wait_for_a_silent_agent_but_a_good_job_does() {
    let job = format!("{JOB}\njob.web.secret.db = {{ provider = \"nomad\", path = \"db\" }}");
    let (address, _) = mock_with(Late(2000, &MEMBERS), &[LIVE]);
    let (status, printed) = jobc(&address, &job, "run", &[]);
    assert!(status == 1 && printed.contains("but the target is 1.9.7"), "{printed}");

    let (address, _) = mock_with(Late(2800, &MEMBERS), &[LIVE]);
    let (status, printed) = jobc(&address, &format!("{job}\njob.web.priority = -1"), "run", &[]);
    assert!(status == 1 && printed.contains("must be at least 0"), "{printed}");
    assert!(!printed.contains("1.9.7"), "{printed}");
}

#[test]
fn a_plan_shows_the_random_value_that_it_sends() {
    let job = "job \"web\" {\n meta { run = uuidv4() }\n group \"g\" {\n task \"t\" {\n \
        driver = \"exec\"\n config { command = \"x\" }\n }\n }\n}\n";
    let live = r#"{"ID":"web","Name":"web","JobModifyIndex":7,"Meta":{"run":"old"},"TaskGroups":
        [{"Name":"g","Tasks":[{"Name":"t","Driver":"exec","Config":{"command":"x"}}]}]}"#;
    let plan = r#"{"JobModifyIndex":7,"Diff":{"Type":"Edited"}}"#;
    let (address, log) = mock(&[Status(200, live), Status(200, plan)]);
    let folder = Folder::of(&[("a.nomad.hcl", job)]);
    let printed = folder.run(&format!("plan a.nomad.hcl --address {address}")).printed();
    let request = &log.starting_with("put /v1/job/web/plan")[0];
    let (_, sent) = request.split_once("\"run\":\"").unwrap();
    assert!(printed.contains(&sent[..36]), "{request}\n{printed}");
}

#[test]
fn the_token_follows_no_redirect() {
    let (elsewhere, other_log) = mock(&[LIVE]);
    let redirect =
        format!("HTTP/1.1 307 X\r\nLocation: {elsewhere}/v1/job/web\r\nContent-Length: 0\r\n\r\n");
    let (status, printed, log) = stop(&[Raw(redirect)]);
    assert_eq!(status, 4, "{printed}");
    assert!(log.starting_with("get /v1/job")[0].contains(&format!("x-nomad-token: {TOKEN}")));
    assert!(other_log.starting_with("").is_empty());
}

#[test]
fn an_answer_cannot_show_the_token_or_steer_the_terminal() {
    let (status, printed, _) =
        stop(&[Status(403, "bad token 0b6f2a1c-token\u{1b}[2J\n::error::x")]);
    assert_eq!(status, 4);
    assert!(printed.contains("bad token (hidden)␛[2J\n| ::error::x"), "{printed}");
}

#[test]
fn names_are_escaped_and_the_job_says_where_it_goes() {
    let (address, log) = mock(&[Status(404, "job not found")]);
    let job = format!("{JOB}\njob.web = {{ id = \"a/b?c#é%\", namespace = \"own\" }}");
    let variables =
        [("NOMAD_NAMESPACE", "x&y"), ("NOMAD_REGION", "eu"), ("NOMAD_HTTP_AUTH", "me:p:w")];
    let (status, printed) = jobc(&address, &job, "stop", &variables);
    assert_eq!(status, 4);
    assert!(printed.contains("region eu, namespace own\n"), "{printed}");
    let heads = log.starting_with("get /v1/job/a%2fb%3fc%23%c3%a9%25?namespace=own&region=eu ");
    assert!(heads[0].contains(&"authorization: Basic bWU6cDp3".to_lowercase()), "{heads:?}");

    jobc(&address, JOB, "stop", &variables);
    assert_eq!(log.starting_with("get /v1/job/web?namespace=x%26y&").len(), 1);
}

#[test]
fn nothing_is_sent_until_every_job_and_setting_is_right() {
    let (address, log) = mock(&[LIVE]);
    let second = format!("{JOB}\n{}", JOB.replace("job.web", "job.other"));
    let refusals = [
        (format!("{second}\njob.other.priority = -1"), "stop", ("A", ""), 1, "must be at least 0"),
        (
            format!("{second}\njob.other.namespace = \"a\""),
            "stop --namespace b",
            ("A", ""),
            2,
            "is in the namespace \"a\"",
        ),
        (second.clone(), "stop", ("NOMAD_NAMESPACE", "*"), 2, "needs one namespace"),
        (second.clone(), "stop", ("NOMAD_TOKEN", "a\nb: c"), 2, "the token has a line break"),
        (
            second.clone(),
            "stop",
            ("NOMAD_ADDR", "nomad.invalid:4646"),
            2,
            "NOMAD_ADDR must be a URL",
        ),
    ];
    for (job, arguments, variable, expected, words) in refusals {
        let (status, printed) = jobc(&address, &job, arguments, &[variable]);
        assert!(status == expected && printed.contains(words), "{status}: {printed}");
    }
    assert!(log.starting_with("").is_empty());
}

#[test]
fn a_password_in_the_address_is_sent_and_not_shown() {
    let (address, log) = mock(&[LIVE, DONE]);
    let (status, printed) =
        jobc(&address.replace("//", "//me:hunter2@"), JOB, "stop --detach", &[]);
    assert!(status == 0 && !printed.contains("hunter2"), "{printed}");
    assert!(log.starting_with("delete")[0].contains("authorization: basic "));
}

#[cfg(unix)]
#[test]
fn the_agent_may_listen_on_a_unix_socket() {
    let folder = tempfile::tempdir().unwrap();
    let address = format!("unix://{}/api.sock", folder.path().display());
    let listener = std::os::unix::net::UnixListener::bind(folder.path().join("api.sock")).unwrap();
    std::thread::spawn(move || {
        Log::default().serve(listener.incoming().flatten(), &MEMBERS, &[LIVE, DONE])
    });
    assert_eq!(jobc(&address, JOB, "stop --detach", &[]).0, 0);

    let (status, printed) = jobc(&address.replace("api.", "none."), JOB, "stop", &[]);
    assert!(status == 4 && printed.contains("cannot reach Nomad at unix://"), "{printed}");
}
