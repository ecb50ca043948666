//! Input that is not as the protocol says, bursts, cancelling, and editors that can take little.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use jobc::{Compiler, Loader, MemoryLoader};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::client::{Client, covered, cursor, edited, uri};
use super::{in_memory, task};

fn framed(body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// The id and the error code of each answer that some bytes get. The server must then still work.
fn answers_to(bytes: &[u8]) -> Vec<(Value, i64)> {
    let mut client = Client::with_loader(in_memory(&[("a.jl", "x = 1")]));
    client.write(bytes);
    let params = json!({ "textDocument": { "uri": uri("a.jl") } });
    client.request("last", "textDocument/documentSymbol", params);
    let mut errors = Vec::new();
    loop {
        let answer = client.response();
        if answer["id"] == "last" {
            assert_eq!(answer["result"][0]["name"], "x");
            return errors;
        }
        assert!(!answer.to_string().contains("hunter2"), "{answer}");
        errors.push((answer["id"].clone(), answer["error"]["code"].as_i64().unwrap()));
    }
}

#[test]
fn a_message_that_cannot_be_read_gets_an_error_and_the_next_is_read() {
    let (garbled, invalid) = (ErrorCode::ParseError as i64, ErrorCode::InvalidRequest as i64);
    let announcing = |length: &str| format!("Content-Length: {length}\r\n\r\n{{\"hunter2\": 1}}");
    for bytes in [
        framed("{\"hunter2\": "),
        framed(""),
        framed(b"\xff\xfe"),
        framed("[".repeat(100_000)),
        announcing("5").into(),
        announcing("4000").into(),
        announcing("99999999999").into(),
        announcing(&"9".repeat(40)).into(),
    ] {
        assert_eq!(answers_to(&bytes), [(Value::Null, garbled)]);
    }
    for (body, id) in [
        ("[]", Value::Null),
        ("\"hunter2\"", Value::Null),
        (r#"{"id": 7, "method": 3}"#, json!(7)),
        (r#"{"id": null, "method": "shutdown"}"#, Value::Null),
        (r#"{"id": 4294967296, "method": "shutdown"}"#, json!(1_u64 << 32)),
        (r#"{"id": 7, "method": "initialize", "params": {}}"#, json!(7)),
    ] {
        assert_eq!(answers_to(&framed(body)), [(id, invalid)], "{body}");
    }
    for bytes in [
        framed(r#"{"id": null, "error": {"code": -32700, "message": "?"}}"#),
        framed(r#"{"id": 99, "result": null}"#),
        framed(r#"{"method": "textDocument/didOpen", "params": 3}"#),
        framed(r#"{"method": "$/cancelRequest", "params": {"id": null}}"#),
        announcing("-1").into(),
        "x".repeat(1 << 20).into(),
    ] {
        assert_eq!(answers_to(&bytes), []);
    }
}

#[test]
fn half_a_surrogate_pair_is_one_column() {
    for half in [&br"\ud83d"[..], br"\uDE00", b"\xed\xa0\xbd", b"\xff"] {
        let mut client = Client::with_loader(in_memory(&[]));
        let text = r#"x = ["HALF", '\ud83d', "PAIR", oops]"#;
        let item = json!({ "uri": uri("a.jl"), "languageId": "jobc", "version": 1, "text": text });
        let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } });
        let open = open.to_string().replace("PAIR", r"\ud83d\ude00");
        let (before, after) = open.split_once("HALF").unwrap();
        client.write(&framed([before.as_bytes(), half, after.as_bytes()].concat()));
        let seen = text.replace("HALF", "?").replace("PAIR", "😀");
        assert_eq!(covered(&seen, &client.diagnostics("a.jl")[0]["range"]), "oops");
    }
}

/// Holds each reader of `slow.jl` until the test lets go, and counts how many it holds at once.
struct Gate {
    files: MemoryLoader,
    arrived: Sender<()>,
    opened: Mutex<Receiver<()>>,
    held: AtomicUsize,
    most_held: Arc<AtomicUsize>,
}

impl Loader for Gate {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.ends_with("slow.jl") {
            let held = self.held.fetch_add(1, Ordering::SeqCst) + 1;
            self.most_held.fetch_max(held, Ordering::SeqCst);
            _ = self.arrived.send(());
            _ = self.opened.lock().unwrap().recv();
            self.held.fetch_sub(1, Ordering::SeqCst);
        }
        self.files.read(path)
    }
}

#[test]
fn a_burst_runs_two_at_a_time_and_each_request_gets_its_own_answer() {
    let ((arrived, arrivals), (gate, opened)) = (channel(), channel());
    let (files, most_held) = (in_memory(&[("slow.jl", "x = 1")]), Arc::<AtomicUsize>::default());
    let (opened, held) = (Mutex::new(opened), AtomicUsize::new(0));
    let mut client =
        Client::with_loader(Gate { files, arrived, opened, held, most_held: most_held.clone() });
    let params = json!({ "textDocument": { "uri": uri("slow.jl") } });
    (0..200).for_each(|id| client.request(id, "textDocument/documentSymbol", params.clone()));
    arrivals.iter().take(2).for_each(drop);

    // One is running and the other is waiting, which need not wait for its answer.
    [0, 150].into_iter().for_each(|id| client.tell("$/cancelRequest", json!({ "id": id })));
    let code = |answer: &Value| answer["error"]["code"].as_i64().map(|it| it as i32);
    let answer = client.response();
    assert_eq!((&answer["id"], code(&answer)), (&json!(150), Some(-32800)));
    drop(gate);
    for answer in (0..199).map(|_| client.response()) {
        assert_eq!(code(&answer), (answer["id"] == 0).then_some(-32800), "{answer}");
    }
    assert_eq!(most_held.load(Ordering::SeqCst), 2);
}

#[test]
fn an_edit_overtakes_requests_but_opening_another_file_does_not() {
    for is_edited in [false, true] {
        let ((arrived, arrivals), (gate, opened)) = (channel(), channel());
        let (files, opened) = (in_memory(&[("slow.jl", "x = 1")]), Mutex::new(opened));
        let (held, most_held) = Default::default();
        let mut client = Client::with_loader(Gate { files, arrived, opened, held, most_held });
        let params = json!({ "textDocument": { "uri": uri("slow.jl") } });
        client.request("held", "textDocument/documentSymbol", params);
        arrivals.recv().unwrap();
        client.open("a.jl", "x = 1");
        client.diagnostics("a.jl");
        if is_edited {
            client.change("a.jl", json!({ "text": "x = 2" }));
            client.diagnostics("a.jl");
        }
        drop(gate);
        let expected = is_edited.then_some(ErrorCode::ContentModified as i64);
        assert_eq!(client.response()["error"]["code"].as_i64(), expected);
    }
}

#[test]
fn the_server_ends_with_the_editors_process() {
    for is_named_by_flag in [true, false] {
        let mut editor = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let mut command = crate::binary::jobc();
        command
            .arg("lsp")
            .args(is_named_by_flag.then(|| format!("--clientProcessId={}", editor.id())));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let params =
            json!({ "processId": (!is_named_by_flag).then_some(editor.id()), "capabilities": {} });
        let (input, output) = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
        let _keeps_the_input_open = Client::introduced(input, output, params);
        editor.wait().unwrap();
        assert_eq!(server.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn an_editor_gets_only_what_it_says_it_can_take() {
    let ((requests, output), (input, answers)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let compiler = Compiler::with_loader(in_memory(&[]));
    std::thread::spawn(move || compiler.serve_lsp(requests, answers));
    let mut client = Client::introduced(input, output, json!({ "capabilities": {} }));
    assert_eq!(client.offered["renameProvider"], true);
    assert_eq!(client.offered["codeActionProvider"], false);
    let mut ask = |marked: &str, method| {
        let (text, position) = cursor(marked);
        client.open("a.jl", &text);
        let found = client.diagnostics("a.jl");
        assert!(found.iter().all(|it| it.get("relatedInformation").is_none()));
        let range = json!({ "start": position, "end": position });
        let mut params = json!({ "position": position });
        if method == "codeAction" {
            params = json!({ "range": range, "context": { "diagnostics": [] } });
        }
        client.ask_of("a.jl", method, params).unwrap()
    };
    let hover = ask("## Doc.\nx$0 = \"```\"", "hover");
    let plain = "x\n\nDoc.\n\nx = \"```\"";
    assert_eq!(hover["contents"], json!({ "kind": "plaintext", "value": plain }));

    let symbols = ask("$0a = { b = 1 }", "documentSymbol");
    assert_eq!((&symbols[0]["kind"], &symbols[1]["containerName"]), (&json!(8), &json!("a")));
    assert_eq!(symbols[1]["location"]["uri"], uri("a.jl"));

    let help = ask("## Doc.\nlet f = fn(first, second) => 1\nx = f($0)", "signatureHelp");
    assert_eq!(help["signatures"][0]["parameters"][1]["label"], "second");
    assert_eq!(help["signatures"][0]["documentation"]["kind"], "plaintext");

    for marked in [task("$0"), task("restart.mode = $0")] {
        let items = ask(&marked, "completion");
        assert_ne!(items, json!([]));
        for item in items.as_array().unwrap() {
            assert!(item["kind"].as_u64() <= Some(18), "{item}");
            assert!(item["documentation"]["kind"] != "markdown" && item["insertTextFormat"] != 2);
        }
    }
    assert_eq!(ask(&task("$0usr = \"x\""), "codeAction"), json!([]));
    assert_eq!(client.asked, [""; 0]);
}

#[test]
fn formatting_keeps_the_line_ends_and_touches_only_lines_that_change() {
    let mut client = Client::with_loader(in_memory(&[]));
    for end in ["\n", "\r\n"] {
        let text = "# a\nb={c=1}\nd = \"\"\"\n  e\n  \"\"\"\n".replace('\n', end);
        client.open("a.jl", &text);
        let options = json!({ "options": { "tabSize": 2, "insertSpaces": true } });
        let edits = client.ask_of("a.jl", "formatting", options).unwrap();
        assert_eq!(edited(&text, &edits), text.replace("b={c=1}", "b = { c = 1 }"));
        assert_eq!(covered(&text, &edits[0]["range"]), format!("b={{c=1}}{end}"));
    }
}
