//! The loop that takes the editor's messages and the threads' results, one at a time.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::thread::{self, Scope};

use gen_lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, from_value, json};

use super::checks::{self, Checks, Report};
use super::documents::{self, Document, Documents, Translator};
use super::requests::{self, Answer, refuse};
use super::uris;
use crate::ide::diagnostics::{self, Finding};
use crate::ide::{Analysis, Place};

/// As much as the command's own main thread has.
const STACK_SIZE: usize = 8 << 20;
const PANICKED: &str = "jobc failed here; this is a bug in jobc";

pub enum Event {
    Read(io::Result<Option<Message>>),
    Answered(RequestId, Answer),
    Checked(Report),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Uninitialized,
    Running,
    ShutDown,
}

struct RunningCheck {
    file: PathBuf,
    cancelled: Arc<AtomicBool>,
    /// What changed on disk since it began. Only its end tells whether that matters.
    changed: HashSet<PathBuf>,
}

pub struct Server<'s, 'd, W> {
    analysis: Analysis<'d>,
    documents: Documents,
    checks: Checks,
    check: Option<RunningCheck>,
    /// The flags that cancel the requests which are being answered.
    requests: HashMap<RequestId, Arc<AtomicBool>>,
    stage: Stage,
    can_watch: bool,
    threads: &'s Scope<'s, 'd>,
    events: Sender<Event>,
    output: W,
}

impl<'s, 'd, W: Write> Server<'s, 'd, W> {
    pub fn new(
        analysis: Analysis<'d>,
        threads: &'s Scope<'s, 'd>,
        events: Sender<Event>,
        output: W,
    ) -> Self {
        Server {
            analysis,
            documents: Documents::new(),
            checks: Checks::default(),
            check: None,
            requests: HashMap::new(),
            stage: Stage::Uninitialized,
            can_watch: false,
            threads,
            events,
            output,
        }
    }

    pub fn run(mut self, inbox: &Receiver<Event>) -> io::Result<()> {
        let served = self.serve(inbox);
        self.cancel_all();
        served?;
        match self.stage {
            Stage::ShutDown => Ok(()),
            _ => Err(io::Error::other("the editor left without a `shutdown` request")),
        }
    }

    fn serve(&mut self, inbox: &Receiver<Event>) -> io::Result<()> {
        while let Ok(first) = inbox.recv() {
            // Edits that are already here share one check.
            for event in [first].into_iter().chain(inbox.try_iter()) {
                match event {
                    Event::Read(read) => match read.map_err(without_payload)? {
                        None => return Ok(()),
                        Some(message) if super::is_exit(&message) => return Ok(()),
                        Some(Message::Request(request)) => self.request(request)?,
                        Some(Message::Notification(notification)) => self.notice(notification)?,
                        Some(Message::Response(_)) => {}
                    },
                    Event::Answered(id, answer) => {
                        self.requests.remove(&id);
                        self.send(Response { id, response_result: answer })?;
                    }
                    Event::Checked(report) => self.end_check(report)?,
                }
            }
            self.start_check()?;
        }
        Ok(())
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }

    /// Starts work on a snapshot, and gives the flag that cancels it.
    fn spawn(
        &self,
        work: impl FnOnce(&Analysis, &Translator) -> Event + Send + 's,
    ) -> io::Result<Arc<AtomicBool>> {
        let mut analysis = self.analysis.reading(self.analysis.loader.snapshot());
        analysis.cancelled = Arc::default();
        let (cancelled, documents) = (analysis.cancelled.clone(), self.documents.clone());
        let events = self.events.clone();
        thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(self.threads, move || {
            // The loop may have ended, and then nobody wants the result.
            let _ = events.send(work(&analysis, &Translator::new(&analysis.loader, &documents)));
        })?;
        Ok(cancelled)
    }

    fn cancel_all(&self) {
        let check = self.check.iter().map(|check| &check.cancelled);
        self.requests.values().chain(check).for_each(|flag| flag.store(true, Ordering::Relaxed));
    }

    fn request(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let answer = match (self.stage, &*method) {
            (Stage::Uninitialized, "initialize") => {
                let watching = "/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration";
                self.can_watch = params.pointer(watching) == Some(&json!(true));
                self.analysis.loader.folders = requests::folders(&params);
                self.stage = Stage::Running;
                Ok(requests::introduction())
            }
            (Stage::Uninitialized, _) => {
                Err(refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"))
            }
            (Stage::ShutDown, _) => {
                Err(refuse(ErrorCode::InvalidRequest, "the server has shut down"))
            }
            (Stage::Running, "shutdown") => {
                self.stage = Stage::ShutDown;
                self.cancel_all();
                Ok(Value::Null)
            }
            (Stage::Running, "textDocument/codeAction") => {
                requests::parameters(params).map(|params| self.quick_fixes(&params))
            }
            (Stage::Running, _) => {
                let answered = id.clone();
                let cancelled = self.spawn(move |analysis, translator| {
                    let work = || requests::answer(analysis, translator, &method, params);
                    let answer = catch_unwind(AssertUnwindSafe(work));
                    let panicked = |_| Err(refuse(ErrorCode::InternalError, PANICKED));
                    Event::Answered(answered, answer.unwrap_or_else(panicked))
                })?;
                self.requests.insert(id, cancelled);
                return Ok(());
            }
        };
        self.send(Response { id, response_result: answer })
    }

    /// Those of the lines that the range touches, so that the cursor need not be on the very word.
    fn quick_fixes(&self, params: &CodeActionParams) -> Value {
        let (first, last) = (params.range.start.line, params.range.end.line);
        let mut shown = self.checks.shown_in(&params.text_document.uri);
        shown.retain(|shown| {
            shown.diagnostic.range.start.line <= last && first <= shown.diagnostic.range.end.line
        });
        json!(Vec::from_iter(shown.iter().filter_map(|shown| shown.fix.as_ref())))
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let noticed = match &*method {
            _ if self.stage != Stage::Running => return Ok(()),
            "initialized" if self.can_watch => return self.send(requests::watch_files()),
            "textDocument/didOpen" => from_value(params).map(|params| self.open(params)),
            "textDocument/didChange" => from_value(params).map(|params| self.change(params)),
            "textDocument/didClose" => match from_value(params) {
                Ok(params) => return self.close(&params),
                Err(error) => Err(error),
            },
            "workspace/didChangeWatchedFiles" => {
                from_value(params).map(|params| self.change_on_disk(params))
            }
            "$/cancelRequest" => from_value(params["id"].clone()).map(|id: RequestId| {
                self.requests.get(&id).inspect(|flag| flag.store(true, Ordering::Relaxed));
            }),
            _ => Ok(()),
        };
        noticed.or_else(|error| {
            let message =
                json!({ "type": 1, "message": format!("cannot read `{method}`: {error}") });
            self.send(Notification::new("window/logMessage".to_owned(), message))
        })
    }

    fn key(&self, uri: &Uri) -> PathBuf {
        let open = self.documents.iter().find(|(_, document)| document.uri == *uri);
        open.map_or_else(|| self.analysis.loader.key(&uris::to_path(uri)), |(key, _)| key.clone())
    }

    fn open(
        &mut self,
        DidOpenTextDocumentParams { text_document: item }: DidOpenTextDocumentParams,
    ) {
        self.edit(Document { uri: item.uri, version: item.version }, item.text);
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) {
        let (version, uri) =
            (params.text_document.version, params.text_document.text_document_identifier.uri);
        if let Some(text) = self.analysis.loader.buffer(&self.key(&uri)) {
            let text = params.content_changes.into_iter().fold(text.to_owned(), documents::apply);
            self.edit(Document { uri, version }, text);
        }
    }

    fn edit(&mut self, document: Document, text: String) {
        let key = self.key(&document.uri);
        self.cancel_all();
        self.checks.invalidate(&key);
        self.checks.check_next(&key);
        self.analysis.loader.set(key.clone(), text.into());
        self.documents.insert(key, document);
    }

    fn close(&mut self, params: &DidCloseTextDocumentParams) -> io::Result<()> {
        let key = self.key(&params.text_document.uri);
        self.cancel_all();
        self.analysis.loader.close(&key);
        self.documents.remove(&key);
        let affected = self.checks.record(&key, None);
        self.checks.invalidate(&key);
        self.publish(affected)
    }

    fn change_on_disk(&mut self, params: DidChangeWatchedFilesParams) {
        for change in params.changes {
            let key = self.key(&change.uri);
            if self.documents.contains_key(&key) {
                continue;
            }
            let matters = self.checks.invalidate(&key);
            if let Some(check) = &mut self.check {
                check.cancelled.fetch_or(matters, Ordering::Relaxed);
                check.changed.insert(key);
            }
        }
    }

    fn start_check(&mut self) -> io::Result<()> {
        let is_idle = self.check.is_none() && self.stage == Stage::Running;
        let Some(file) = self.checks.next().filter(|_| is_idle).cloned() else { return Ok(()) };
        let path = uris::to_path(&self.documents[&file].uri);
        let cancelled = self.spawn(move |analysis, translator| {
            Event::Checked(report(analysis, translator, &path))
        })?;
        self.check = Some(RunningCheck { file, cancelled, changed: HashSet::new() });
        Ok(())
    }

    /// A file whose check was overtaken stays stale, and so is checked again.
    fn end_check(&mut self, report: Report) -> io::Result<()> {
        let is_current = |check: &RunningCheck| {
            !check.cancelled.load(Ordering::Relaxed)
                && !check.changed.iter().any(|changed| report.depends_on(changed))
        };
        let Some(check) = self.check.take().filter(is_current) else { return Ok(()) };
        let mut affected = self.checks.record(&check.file, Some(report));
        affected.push(self.documents[&check.file].uri.clone());
        self.publish(affected)
    }

    fn publish(&mut self, mut uris: Vec<Uri>) -> io::Result<()> {
        uris.sort_by(|first, second| first.0.cmp(&second.0));
        uris.dedup();
        for uri in uris {
            let shown = self.checks.shown_in(&uri);
            let diagnostics = shown.iter().map(|shown| shown.diagnostic.clone()).collect();
            let version = self.documents.get(&self.key(&uri)).map(|document| document.version);
            let params = PublishDiagnosticsParams { uri, version, diagnostics };
            self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), params))?;
        }
        Ok(())
    }
}

fn report(analysis: &Analysis, translator: &Translator, path: &Path) -> Report {
    let show = |finding| checks::show(translator, finding);
    let check = || diagnostics::check(analysis, path).into_iter().filter_map(show).collect();
    let shown = catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| {
        Vec::from_iter(show(Finding {
            place: Place { path: path.to_owned(), range: 0..0 },
            is_error: true,
            rule: "internal".to_owned(),
            message: PANICKED.to_owned(),
            related: Vec::new(),
            fix: Vec::new(),
        }))
    });
    Report { shown, reads: analysis.loader.reads() }
}

/// lsp-server quotes the message that it cannot read, and a buffer may hold a secret.
fn without_payload(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::InvalidData => io::Error::other(
            "its input is not the Language Server Protocol; an editor should start it",
        ),
        _ => error,
    }
}
