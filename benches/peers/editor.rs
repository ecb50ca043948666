//! How long an editor waits for `jobc lsp` after an edit.

use std::fs;
use std::io::BufReader;
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::measure::{MOST_RUNS, Run, command, measure, median};
use crate::table::{at_least, heading, row, time};
use crate::{Result, builds, workload};

/// The line of the group's template that is edited, and the start of a field's name to complete.
const EDITED: &str = "  count = s.count";
const TYPED: &str = "  resch";

struct Editor {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    text: String,
    version: i32,
}

impl Editor {
    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    fn read(&mut self) -> Result<Message> {
        Ok(Message::read(&mut self.output)?.ok_or("`jobc lsp` ended early")?)
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value> {
        Message::from(Request::new(0.into(), method.to_owned(), params)).write(&mut self.input)?;
        loop {
            if let Message::Response(response) = self.read()? {
                return Ok(response.response_result.map_err(|error| error.message)?);
            }
        }
    }

    fn diagnostics(&mut self) -> Result<Value> {
        loop {
            if let Message::Notification(Notification { mut params, .. }) = self.read()?
                && params["version"] == self.version
            {
                return Ok(params["diagnostics"].take());
            }
        }
    }

    fn edit(&mut self, replacement: &str) -> Result<()> {
        self.version += 1;
        let document = json!({ "uri": self.uri, "version": self.version });
        let changes = json!([{ "text": self.text.replace(EDITED, replacement) }]);
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params)
    }

    /// Each edit gives every group a count that it has not had.
    fn time_diagnostics(&mut self) -> Result<Duration> {
        let start = Instant::now();
        self.edit(&format!("{EDITED} + {}", self.version))?;
        let found = self.diagnostics()?;
        if found != json!([]) {
            return Err(format!("`jobc lsp` finds fault with the workload: {found}").into());
        }
        Ok(start.elapsed())
    }

    /// The request follows the edit at once, so it competes with the check that the edit starts.
    fn time_completion(&mut self) -> Result<Duration> {
        let line = self.text.lines().position(|line| line == EDITED).ok_or("no line to edit")?;
        let position = json!({ "line": line, "character": TYPED.len() });
        let params = json!({ "textDocument": { "uri": self.uri }, "position": position });
        let start = Instant::now();
        self.edit(&format!("{TYPED}\n{EDITED}"))?;
        let offered = self.ask("textDocument/completion", params)?;
        let taken = start.elapsed();
        if !offered.to_string().contains("\"reschedule\"") {
            return Err(format!("`jobc lsp` does not offer `reschedule`: {offered}").into());
        }
        Ok(taken)
    }
}

pub fn editor() -> Result<()> {
    let folder = workload::write("deploy", 100)?;
    let [cue] = measure([Run::new(builds::CUE, folder.path())])?;
    let mut lsp = command("jobc", folder.path())?;
    let mut server = lsp.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or("no pipes")?;
    let file = folder.path().join("deploy.jl");
    let (uri, text) = (format!("file://{}", file.display()), fs::read_to_string(file)?);
    let document = json!({ "uri": uri, "languageId": "jobc", "version": 1, "text": text });
    let mut editor = Editor { input, output: BufReader::new(output), uri, text, version: 1 };
    editor.ask("initialize", json!({ "capabilities": {} }))?;
    editor.notify("initialized", json!({}))?;
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
    editor.diagnostics()?;

    heading("The editor", &["After an edit", "jobc lsp", "cue export", "CUE ÷ jobc"]);
    let waits = [
        ("diagnostics", Editor::time_diagnostics as fn(&mut Editor) -> _),
        ("completion", Editor::time_completion),
    ];
    for (name, wait) in waits {
        let own = median((0..MOST_RUNS).map(|_| wait(&mut editor)).collect::<Result<_>>()?);
        let speed = at_least(cue.milliseconds / own, 6.0);
        row([name.to_owned(), time(own), time(cue.milliseconds), speed]);
    }
    editor.ask("shutdown", Value::Null)?;
    editor.notify("exit", Value::Null)?;
    drop(editor);
    server.wait()?;
    Ok(())
}
