//! The server as a process that has to keep going.

use std::io;
use std::path::Path;
use std::sync::mpsc::{Sender, channel};

use jobc::{Loader, MemoryLoader};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::client::Client;
use super::{Project, in_memory};

/// Tells when `begun.txt` is read, and panics at `panic.jl`.
struct Tripwires(MemoryLoader, Sender<()>);

impl Loader for Tripwires {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        assert!(!path.ends_with("panic.jl"), "a panic that the test asks for");
        if path.ends_with("begun.txt") {
            self.1.send(()).unwrap();
        }
        self.0.read(path)
    }
}

#[test]
fn the_next_edit_cancels_a_runaway_and_requests_do_not_wait_for_it() {
    let (begun, has_begun) = channel();
    let mut client = Client::with_loader(Tripwires(in_memory(&[("begun.txt", "")]), begun));
    // It takes no memory as it goes, so no limit would end it for hours.
    let runaway = "let all = range(len(import \"begun.txt\" as text) + 100_000)\n\
                   x = std.any(all, fn(a) => std.any(all, fn(b) => -1 in all))";
    client.open("a.jl", runaway);
    has_begun.recv().unwrap();
    assert_eq!(client.ask_of("a.jl", "documentSymbol", json!({})).unwrap()[1]["name"], "x");

    client.change("a.jl", json!({ "text": "x = oops" }));
    assert!(client.messages("a.jl")[0].starts_with("unknown name `oops`"));
}

#[test]
fn a_panic_fails_one_request_or_one_check() {
    let mut client = Client::with_loader(Tripwires(in_memory(&[]), channel().0));
    client.open("a.jl", "x = import \"panic.jl\"");
    assert!(client.messages("a.jl")[0].contains("a bug in jobc"));
    let at_import = json!({ "position": { "line": 0, "character": 14 } });
    let error = client.ask_of("a.jl", "definition", at_import).unwrap_err();
    assert_eq!(error.code, ErrorCode::InternalError as i32);

    assert_eq!(client.ask_of("a.jl", "documentSymbol", json!({})).unwrap()[0]["name"], "x");
    client.change("a.jl", json!({ "text": "x = 1" }));
    assert_eq!(client.messages("a.jl"), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_over_a_thousand_edits() {
    let mut project = Project::new("$0");
    let (path, status) =
        (project.folder.join("a.jl"), format!("/proc/{}/status", project.server.id()));
    project.client.diagnostics(&path);
    // Were each version of the text kept, or each evaluation, that would be 64 MB.
    // The allocator does keep a huge page or two for each thread that runs at once.
    let padding = "x".repeat(64 << 10);
    let mut kilobytes_after = |edits| {
        for edit in 0..edits {
            project.client.change(&path, json!({ "text": format!("# {padding}\nf{edit} = oops") }));
            assert_eq!(project.client.messages(&path).len(), 1);
        }
        let status = std::fs::read_to_string(&status).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap()
    };
    let (before, after) = (kilobytes_after(50), kilobytes_after(1000));
    assert!(after < before + (32 << 10), "from {before} kB to {after} kB");
}

#[test]
fn bad_requests_get_errors_and_exit_follows_shutdown() {
    let mut project = Project::new("$0");
    let mut code = |method| project.client.ask(method, json!({})).map_err(|error| error.code);
    assert_eq!(code("textDocument/unheardOf"), Err(ErrorCode::MethodNotFound as i32));
    assert_eq!(code("textDocument/hover"), Err(ErrorCode::InvalidParams as i32));
    assert_eq!(code("shutdown"), Ok(Value::Null));
    assert_eq!(code("textDocument/hover"), Err(ErrorCode::InvalidRequest as i32));
    project.client.tell("exit", Value::Null);
    assert!(project.server.wait().unwrap().success());
}

#[test]
fn oversized_files_are_marked_and_every_request_is_answered() {
    let doubled: String = (0..60).map(|n| format!("let s{} = s{n} + s{n}\n", n + 1)).collect();
    let endless = "let f = fn(n) => { next = f(n + 1) }\n";
    let mut limits = jobc::Limits::default();
    limits.string_bytes = 1 << 16;
    let mut client =
        Client::of_compiler(jobc::Compiler::with_loader(in_memory(&[])).limits(limits));
    for (text, words) in [
        (format!("x = {}{}", "[".repeat(100_000), "]".repeat(100_000)), Some("nest more than")),
        (format!("x = {}", "[".repeat(100_000)), Some("nest more than")),
        (format!("x = 1{}", " + 1".repeat(3000)), None),
        (format!("let s0 = \"ab\"\n{doubled}x = s60"), Some("a string grows past")),
        // A helper is computed only as far as it is read.
        (format!("{endless}x = f(0)"), None),
        (
            format!("{endless}{}\njob.j.extra_json.X = f(0)", super::task("")),
            Some("nests more than"),
        ),
        (format!("x = [\"{}\", nope]", "é".repeat(100_000)), Some("unknown name")),
    ] {
        client.open("a.jl", &text);
        let found = client.diagnostics("a.jl");
        assert_eq!(found.is_empty(), words.is_none(), "{words:?}: {found:?}");
        if let Some(words) = words {
            assert!(found[0]["message"].as_str().unwrap().contains(words), "{found:?}");
            let marked = super::client::covered(&text, &found[0]["range"]);
            assert!(!marked.is_empty() && (marked == "nope") == text.contains("nope"), "{words}");
        }
        let at = json!({ "line": text.matches('\n').count(), "character": 4 });
        let params = json!({
            "position": at,
            "range": { "start": at, "end": at },
            "newName": "other",
            "context": { "diagnostics": [], "includeDeclaration": true },
            "options": { "tabSize": 2, "insertSpaces": true },
        });
        let methods = "codeAction formatting documentSymbol completion hover signatureHelp \
                       definition references prepareRename rename inlayHint foldingRange";
        for method in methods.split_whitespace() {
            let refusal = client.ask_of("a.jl", method, params.clone()).err();
            let is_answered = refusal.is_none_or(|it| it.code == ErrorCode::RequestFailed as i32);
            assert!(is_answered, "{method} with {words:?}");
        }
    }
}

#[test]
fn no_cursor_in_a_file_that_is_cut_short_makes_a_request_fail() {
    let jl = "let f = fn(a: Nat ?= 1) => [for k, v in {} => \"é\\(k)\"]\nm.[key].\"😀\" += f(a = 1).b # c\n";
    let hcl = "job \"é\" {\n meta { a = \"${var.b}\\\"😀\" } /* c */\n d = <<E\nE\n}";
    let mut client = Client::with_loader(in_memory(&[]));
    for (name, text) in [("a.jl", jl), ("a.hcl", hcl)] {
        for (end, _) in text.char_indices() {
            let (cut, position) = super::client::cursor(&format!("{}$0", &text[..end]));
            for version in [&cut, text] {
                client.open(name, version);
                for method in ["completion", "hover", "signatureHelp", "definition"] {
                    let answer = client.ask_of(name, method, json!({ "position": position }));
                    assert!(answer.is_ok(), "{method} after {cut:?}");
                }
            }
        }
    }
}
