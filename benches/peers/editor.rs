//! How long an editor waits for `jobc lsp` after an edit, and how much memory a burst of requests takes.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::measure::{MOST_RUNS, Run, command, measure, median, program};
use crate::table::{at_least, at_most, heading, ratio, row, time};
use crate::{Result, builds, workload};

/// The line of the group's template that is edited, and the start of a field's name to complete.
const EDITED: &str = "  count = s.count";
const TYPED: &str = "  resch";
/// What an edit replaces, and with what. `@` is a number that it has not had, so that all the groups
/// that it touches are as they have never been.
type Edit = (&'static str, &'static str);
const COUNT: Edit = (EDITED, "  count = s.count + @");
const VARIABLE: Edit = ("LISTEN_PORT = \"8080\"", "LISTEN_PORT = \"@\"");
const TEMPLATE: Edit = ("replicas =", "replicas_@ =");
const NEW_PORT: Edit = ("metrics.to = 9102", "metrics.to = 9102, port_@ = {}");
/// Every field gets a new path, so no rule of a group can be passed over.
const NAMES: Edit = (r#"group."\(s.name)""#, r#"group."\(s.name)-@""#);
const MISSPELT: Edit = (EDITED, "  cuont = s.count + @");
/// A lookup that is wrong only because of another job, which registers that service in Consul.
const LOOKUP: &str = r#"job.shop.group.svc-000000.task.app.template."local/peers".data =
  '{{ range nomadService "svc-000150" }}{{ end }}'"#;

const JOBS: usize = 200;
const BURST: usize = 1000;
const MOST_MEGABYTES: f64 = 500.0;

struct Editor {
    server: Child,
    /// Where GNU time writes the server's peak memory.
    memory: PathBuf,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    text: String,
    version: i32,
}

impl Editor {
    /// With the folder's `deploy.jl` open and checked.
    fn start(folder: &Path) -> Result<Editor> {
        let (mut timed, memory) = (command("time", folder)?, folder.join(".memory"));
        timed.args(["--quiet", "--format=%M", "--output"]).arg(&memory).arg(program("jobc")?);
        let mut server = timed.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or("no pipes")?;
        let (file, output) = (folder.join("deploy.jl"), BufReader::new(output));
        let (uri, text) = (format!("file://{}", file.display()), fs::read_to_string(file)?);
        let document = json!({ "uri": uri, "languageId": "jobc", "version": 1, "text": text });
        let mut editor = Editor { server, memory, input, output, uri, text, version: 1 };
        editor.ask("initialize", json!({ "capabilities": {} }))?;
        editor.notify("initialized", json!({}))?;
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
        editor.diagnostics()?;
        Ok(editor)
    }

    /// Gives the server's peak memory in megabytes.
    fn stop(mut self) -> Result<f64> {
        self.ask("shutdown", Value::Null)?;
        self.notify("exit", Value::Null)?;
        self.server.wait()?;
        Ok(fs::read_to_string(&self.memory)?.trim().parse::<f64>()? * 1024.0 / 1e6)
    }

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

    fn edit(&mut self, (old, new): (&str, &str), appended: &str) -> Result<()> {
        self.version += 1;
        if !self.text.contains(old) {
            return Err(format!("the workload has no `{old}` to edit").into());
        }
        let text = self.text.replace(old, &new.replace('@', &self.version.to_string())) + appended;
        let document = json!({ "uri": self.uri, "version": self.version });
        let changes = json!([{ "text": text }]);
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params)
    }

    fn time_diagnostics(&mut self, edit: Edit) -> Result<Duration> {
        let start = Instant::now();
        self.edit(edit, "")?;
        let found = self.diagnostics()?;
        if found != json!([]) {
            return Err(format!("`jobc lsp` finds fault with the workload: {found}").into());
        }
        Ok(start.elapsed())
    }

    fn time_mistake(&mut self) -> Result<Duration> {
        let start = Instant::now();
        self.edit(MISSPELT, "")?;
        let found = self.diagnostics()?;
        if found[0]["code"] != "unknown-field" {
            return Err(format!("`jobc lsp` does not find the misspelt field: {found}").into());
        }
        Ok(start.elapsed())
    }

    /// The lookup's line differs each time, so that the last finding is not kept in view.
    fn time_finding_between_jobs(&mut self) -> Result<Duration> {
        let (start, version) = (Instant::now(), self.version);
        self.edit(COUNT, &format!("{LOOKUP} # {version}\n"))?;
        let (own, all) = (self.diagnostics()?, self.diagnostics()?);
        if own != json!([]) || all[0]["code"] != "unreachable-service" {
            return Err(format!("`jobc lsp` does not find the wrong lookup: {own} {all}").into());
        }
        Ok(start.elapsed())
    }

    fn position(&self, character: usize) -> Result<Value> {
        let line = self.text.lines().position(|line| line == EDITED).ok_or("no line to edit")?;
        let position = json!({ "line": line, "character": character });
        Ok(json!({ "textDocument": { "uri": self.uri }, "position": position }))
    }

    /// Hovers on a field of the template, each of which evaluates every group. All are sent before
    /// any answer is read.
    fn burst(&mut self) -> Result<()> {
        let params = self.position(3)?;
        for id in 1..=BURST as i32 {
            let request = Request::new(id.into(), "textDocument/hover".to_owned(), &params);
            Message::from(request).write(&mut self.input)?;
        }
        let mut left = BURST;
        while left > 0 {
            if let Message::Response(response) = self.read()? {
                let hover = response.response_result.map_err(|error| error.message)?;
                if !hover.to_string().contains("count = ") {
                    return Err(format!("`jobc lsp` shows no value of `count`: {hover}").into());
                }
                left -= 1;
            }
        }
        Ok(())
    }

    /// The request follows the edit at once, so it competes with the check that the edit starts.
    fn time_completion(&mut self) -> Result<Duration> {
        let params = self.position(TYPED.len())?;
        let start = Instant::now();
        self.edit((EDITED, &format!("{TYPED}\n{EDITED}")), "")?;
        let offered = self.ask("textDocument/completion", params)?;
        let taken = start.elapsed();
        if !offered.to_string().contains("\"reschedule\"") {
            return Err(format!("`jobc lsp` does not offer `reschedule`: {offered}").into());
        }
        Ok(taken)
    }
}

/// The job of a folder, among small ones that share a library.
fn project(alone: &Path) -> Result<tempfile::TempDir> {
    let (project, fleet) = (tempfile::tempdir()?, workload::write("fleet", JOBS - 1)?);
    let others = (0..JOBS - 1).map(|index| workload::fill("@name@.jl", index));
    for name in others.chain(["lib.jl".to_owned()]) {
        fs::copy(fleet.path().join(&name), project.path().join(name))?;
    }
    fs::copy(alone.join("deploy.jl"), project.path().join("deploy.jl"))?;
    fs::write(project.path().join("jobc.toml"), "")?;
    Ok(project)
}

pub fn editor() -> Result<()> {
    let alone = workload::write("deploy", 100)?;
    let project = project(alone.path())?;

    heading("The editor", &["After an edit", "jobc lsp", "cue export", "CUE ÷ jobc"]);
    type Wait = fn(&mut Editor) -> Result<Duration>;
    let rows: [(&str, _, Wait, _); _] = [
        ("diagnostics, with the job alone", &alone, |it| it.time_diagnostics(COUNT), Some(10.0)),
        ("diagnostics, in the project", &project, |it| it.time_diagnostics(COUNT), Some(10.0)),
        ("the same, to a variable", &project, |it| it.time_diagnostics(VARIABLE), Some(10.0)),
        ("the same, to a template", &project, |it| it.time_diagnostics(TEMPLATE), Some(10.0)),
        ("the same, with a new port", &project, |it| it.time_diagnostics(NEW_PORT), Some(10.0)),
        ("the same, to each group's name", &project, |it| it.time_diagnostics(NAMES), Some(10.0)),
        ("the same, with a misspelt field", &project, Editor::time_mistake, Some(10.0)),
        ("completion, in the project", &project, Editor::time_completion, Some(6.0)),
        ("a finding between jobs", &project, Editor::time_finding_between_jobs, None),
    ];
    for (name, folder, wait, due) in rows {
        // CUE runs just before each row, so that a change in the machine's load falls on both.
        let [cue] = measure([Run::new(builds::CUE, alone.path())])?;
        let mut editor = Editor::start(folder.path())?;
        let own = median((0..MOST_RUNS).map(|_| wait(&mut editor)).collect::<Result<_>>()?);
        editor.stop()?;
        let speed = cue.milliseconds / own;
        let speed = due.map_or_else(|| ratio(speed), |due| at_least(speed, due));
        row([name.to_owned(), time(own), time(cue.milliseconds), speed]);
    }

    heading("A burst of requests", &["Hovers", "Peak memory", "Of 500 MB"]);
    let mut editor = Editor::start(project.path())?;
    editor.burst()?;
    let megabytes = editor.stop()?;
    row([
        BURST.to_string(),
        format!("{megabytes:.0} MB"),
        at_most(megabytes / MOST_MEGABYTES, 1.0),
    ]);
    Ok(())
}
