//! An editor, as far as the tests need one.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};

use jobc::{Compiler, Loader};
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

pub struct Client {
    input: Box<dyn BufRead>,
    output: Box<dyn Write>,
    requests: i32,
    version: i32,
    /// What was last published for each URI.
    published: BTreeMap<String, Value>,
    /// The methods of the server's own requests.
    pub asked: Vec<String>,
}

pub fn uri(path: impl AsRef<Path>) -> String {
    let path = Path::new("/work space").join(path);
    format!("file://{}", path.display()).replace(' ', "%20")
}

/// The text without its `$0`, and the position of that.
pub fn cursor(marked: &str) -> (String, Value) {
    let (before, after) = marked.split_once("$0").expect("a cursor");
    let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
    let line = before.matches('\n').count();
    (format!("{before}{after}"), json!({ "line": line, "character": character }))
}

fn offset(text: &str, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(number("character")).collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub fn covered<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn edited(text: &str, edits: &Value) -> String {
    let mut edits: Vec<&Value> = edits.as_array().into_iter().flatten().collect();
    edits.sort_by_key(|edit| offset(text, &edit["range"]["start"]));
    let mut result = text.to_owned();
    for edit in edits.iter().rev() {
        let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
    }
    result
}

impl Client {
    /// Of `jobc lsp`, which keeps its cache in this folder.
    pub fn of_command(cache: &Path) -> (Client, Child) {
        let mut command = crate::binary::jobc();
        command.arg("lsp").env("XDG_CACHE_HOME", cache);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        (Client::new(child.stdout.take().unwrap(), child.stdin.take().unwrap()), child)
    }

    /// Of a server on a thread. It ends when the client is dropped.
    pub fn with_loader(loader: impl Loader + Send + Sync + 'static) -> Client {
        // With no step limit, only cancelling ends a runaway.
        Client::of_compiler(Compiler::with_loader(loader).step_limit(u64::MAX / 2))
    }

    pub fn of_compiler(compiler: Compiler<impl Loader + Send + Sync + 'static>) -> Client {
        let ((requests, output), (input, answers)) = (io::pipe().unwrap(), io::pipe().unwrap());
        std::thread::spawn(move || compiler.serve_lsp(requests, answers));
        Client::new(input, output)
    }

    fn new(input: impl io::Read + 'static, output: impl Write + 'static) -> Client {
        let (input, output) = (Box::new(BufReader::new(input)), Box::new(output));
        let (published, asked) = Default::default();
        let mut client = Client { input, output, requests: 0, version: 0, published, asked };
        let workspace = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
        client.ask("initialize", json!({ "capabilities": { "workspace": workspace } })).unwrap();
        client.tell("initialized", json!({}));
        client
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params))
            .write(&mut self.output)
            .unwrap();
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.requests += 1;
        let request = Request::new(self.requests.into(), method.to_owned(), params);
        Message::from(request).write(&mut self.output).unwrap();
        loop {
            if let Message::Response(response) = self.read() {
                return response.response_result;
            }
        }
    }

    /// A request about a file, whose method starts with `textDocument/`.
    pub fn ask_of(
        &mut self,
        path: impl AsRef<Path>,
        method: &str,
        mut params: Value,
    ) -> Result<Value, ResponseError> {
        params["textDocument"] = json!({ "uri": uri(path) });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn read(&mut self) -> Message {
        let message = Message::read(&mut self.input).unwrap().expect("a server that goes on");
        match &message {
            Message::Notification(Notification { params, .. }) if params["uri"].is_string() => {
                self.published.insert(params["uri"].as_str().unwrap().to_owned(), params.clone());
            }
            Message::Request(request) => self.asked.push(request.method.clone()),
            _ => {}
        }
        message
    }

    pub fn open(&mut self, path: impl AsRef<Path>, text: &str) {
        self.version += 1;
        let item = json!({ "uri": uri(path), "languageId": "jobc", "version": self.version, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub fn change(&mut self, path: impl AsRef<Path>, change: Value) {
        self.version += 1;
        let document = json!({ "uri": uri(path), "version": self.version });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
    }

    /// The next diagnostics of a file that have not been taken yet.
    pub fn diagnostics(&mut self, path: impl AsRef<Path>) -> Vec<Value> {
        let uri = uri(path);
        while !self.published.contains_key(&uri) {
            self.read();
        }
        self.published.remove(&uri).unwrap()["diagnostics"].as_array().unwrap().clone()
    }

    pub fn messages(&mut self, path: impl AsRef<Path>) -> Vec<String> {
        self.diagnostics(path).iter().map(|it| it["message"].as_str().unwrap().to_owned()).collect()
    }
}
