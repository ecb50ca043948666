//! An editor, as far as the tests need one.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};

use jobc::{Compiler, Loader};
use lsp_server::{Message, Notification, Request, RequestId, ResponseError};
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
    /// The server's capabilities.
    pub offered: Value,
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

/// Those of an editor that can take all that the server has.
fn capabilities() -> Value {
    let (markdown, kinds) = (["markdown"], json!({ "valueSet": Vec::from_iter(1..=26) }));
    let literals = json!({ "codeActionKind": { "valueSet": ["quickfix", "source"] } });
    let signatures = json!({
        "documentationFormat": markdown,
        "parameterInformation": { "labelOffsetSupport": true },
    });
    json!({
        "workspace": {
            "didChangeWatchedFiles": { "dynamicRegistration": true },
            "inlayHint": { "refreshSupport": true },
        },
        "textDocument": {
            "codeAction": { "codeActionLiteralSupport": literals, "isPreferredSupport": true },
            "completion": {
                "completionItem": { "documentationFormat": markdown, "snippetSupport": true },
                "completionItemKind": kinds,
            },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
            "hover": { "contentFormat": markdown },
            "publishDiagnostics": { "relatedInformation": true },
            "rename": { "prepareSupport": true },
            "signatureHelp": { "signatureInformation": signatures },
        },
    })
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

    fn new(input: impl Read + 'static, output: impl Write + 'static) -> Client {
        Client::introduced(input, output, json!({ "capabilities": capabilities() }))
    }

    /// `params` are those of `initialize`.
    pub fn introduced(
        input: impl Read + 'static,
        output: impl Write + 'static,
        params: Value,
    ) -> Client {
        let (input, output) = (Box::new(BufReader::new(input)), Box::new(output));
        let (published, asked, offered) = Default::default();
        let mut client =
            Client { input, output, requests: 0, version: 0, published, asked, offered };
        client.offered = client.ask("initialize", params).unwrap()["capabilities"].take();
        client.tell("initialized", json!({}));
        client
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.output.write_all(bytes).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params))
            .write(&mut self.output)
            .unwrap();
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.requests += 1;
        self.request(self.requests, method, params);
        let mut response = self.response();
        match response.get("error") {
            Some(error) => Err(serde_json::from_value(error.clone()).unwrap()),
            None => Ok(response["result"].take()),
        }
    }

    /// Sends a request, and does not wait for its answer.
    pub fn request(&mut self, id: impl Into<Value>, method: &str, params: Value) {
        let id: RequestId = serde_json::from_value(id.into()).unwrap();
        Message::from(Request::new(id, method.to_owned(), params)).write(&mut self.output).unwrap();
    }

    pub fn response(&mut self) -> Value {
        std::iter::repeat_with(|| self.read()).find(|it| it["method"].is_null()).unwrap()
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

    /// lsp-server's reader refuses an answer whose id is null.
    pub fn read(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.input.read_line(&mut header).unwrap(), 0, "the server has ended");
        }
        let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        let mut body = vec![0; length];
        self.input.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        match (message["method"].as_str(), message["params"]["uri"].as_str()) {
            (Some(method), _) if !message["id"].is_null() => self.asked.push(method.to_owned()),
            (_, Some(uri)) => _ = self.published.insert(uri.to_owned(), message["params"].clone()),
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
