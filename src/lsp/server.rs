//! The loop that takes the editor's messages and the threads' results, one at a time.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::thread::{self, Scope};
use std::time::Duration;

use gen_lsp_types::{
    Diagnostic, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, from_value, json};

use super::capabilities::Capabilities;
use super::checks::{Checks, Report};
use super::documents::{self, Document, Documents, Translator};
use super::editor_process::EditorProcess;
use super::queue::Queue;
use super::requests::{self, Answer, Asked, refuse};
use super::transport::{self, Incoming};
use super::{actions, uris};
use crate::ide::Analysis;

/// As much as the command's own main thread has.
const STACK_SIZE: usize = 8 << 20;
/// After a silence this long, the server looks whether the editor is still there.
const SILENCE: Duration = Duration::from_secs(1);

pub enum Event {
    Read(io::Result<Option<Incoming>>),
    Answered(RequestId, Answer),
    /// What a check has found in its file before it compares jobs. A check is known by its flag.
    CheckedAlone(Arc<AtomicBool>, Vec<Diagnostic>),
    Checked(Arc<AtomicBool>, Report),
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
    /// What has been published for its file so far.
    published: Option<Vec<Diagnostic>>,
}

pub struct Server<'s, 'd, W> {
    analysis: Analysis<'d>,
    documents: Documents,
    checks: Checks,
    check: Option<RunningCheck>,
    /// Whether a cancelled check has yet to end. The next one does not wait for it, but a third does.
    has_straggler: bool,
    /// The file in which the user is typing, until its check has ended.
    typed_in: Option<PathBuf>,
    /// Whether a file's hints may have changed with another file, which an editor cannot know.
    are_hints_stale: bool,
    requests: Queue,
    /// How many requests the server itself has made.
    asked: i32,
    stage: Stage,
    editor: Capabilities,
    editor_process: Option<EditorProcess>,
    threads: &'s Scope<'s, 'd>,
    events: Sender<Event>,
    output: W,
}

impl<'s, 'd, W: Write> Server<'s, 'd, W> {
    pub fn new(
        analysis: Analysis<'d>,
        editor_process: Option<EditorProcess>,
        threads: &'s Scope<'s, 'd>,
        events: Sender<Event>,
        output: W,
    ) -> Self {
        Server {
            analysis,
            documents: Documents::new(),
            checks: Checks::default(),
            check: None,
            has_straggler: false,
            typed_in: None,
            are_hints_stale: false,
            requests: Queue::default(),
            asked: 0,
            stage: Stage::Uninitialized,
            editor: Capabilities::default(),
            editor_process,
            threads,
            events,
            output,
        }
    }

    pub fn run(mut self, inbox: &Receiver<Event>) -> io::Result<()> {
        let served = self.serve(inbox);
        self.cancel_check();
        self.requests.cancel(ErrorCode::RequestCanceled, "the server has ended", |_| true);
        served?;
        match self.stage {
            Stage::ShutDown => Ok(()),
            _ => Err(io::Error::other("the editor left without a `shutdown` request")),
        }
    }

    fn serve(&mut self, inbox: &Receiver<Event>) -> io::Result<()> {
        loop {
            let first = inbox.recv_timeout(SILENCE).ok();
            if first.is_none() && self.editor_process.is_some_and(|it| !it.is_alive()) {
                return Ok(());
            }
            // Edits that are already here share one check.
            for event in first.into_iter().chain(inbox.try_iter()) {
                match event {
                    Event::Read(read) => match read?.filter(|message| !message.is_exit()) {
                        Some(message) => self.take(message)?,
                        None => return Ok(()),
                    },
                    Event::Answered(id, answer) => self.answer(id, answer)?,
                    Event::CheckedAlone(flag, _) if !self.is_running(&flag) => {}
                    Event::CheckedAlone(_, diagnostics) => self.publish_early(diagnostics)?,
                    Event::Checked(flag, _) if !self.is_running(&flag) => {
                        self.has_straggler = false
                    }
                    Event::Checked(_, report) => self.end_check(report)?,
                }
            }
            self.start_check()?;
            self.start_requests()?;
        }
    }

    fn take(&mut self, message: Incoming) -> io::Result<()> {
        match message {
            Incoming::Request(request) => self.request(request),
            Incoming::Notification(notification) => self.notice(notification),
            Incoming::Response => Ok(()),
            Incoming::Unreadable(id, error) => {
                transport::write(&mut self.output, json!({ "id": id, "error": error }))
            }
        }
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }

    fn ask(&mut self, method: &str, params: Value) -> io::Result<()> {
        self.asked += 1;
        self.send(Request::new(self.asked.into(), method.to_owned(), params))
    }

    /// Starts work on a snapshot.
    fn spawn(
        &self,
        cancelled: Arc<AtomicBool>,
        work: impl FnOnce(&Analysis, &Translator) -> Event + Send + 's,
    ) -> io::Result<()> {
        let mut analysis = self.analysis.reading(self.analysis.loader.snapshot());
        analysis.cancelled = cancelled;
        let (documents, events) = (self.documents.clone(), self.events.clone());
        thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(self.threads, move || {
            // The loop may have ended, and then nobody wants the result.
            let _ = events.send(work(&analysis, &Translator::new(&analysis.loader, &documents)));
        })?;
        Ok(())
    }

    fn request(&mut self, request: Request) -> io::Result<()> {
        let Request { method, params, .. } = &request;
        let answer = match (self.stage, &**method) {
            (Stage::Uninitialized, "initialize") => {
                let process = from_value(params["processId"].clone()).ok();
                self.editor_process = self.editor_process.or(process.and_then(EditorProcess::find));
                self.editor = Capabilities::new(params);
                self.analysis.loader.folders = requests::folders(params);
                self.stage = Stage::Running;
                Ok(requests::introduction(&self.editor))
            }
            (Stage::Uninitialized, _) => {
                Err(refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"))
            }
            (Stage::ShutDown, _) => {
                Err(refuse(ErrorCode::InvalidRequest, "the server has shut down"))
            }
            (Stage::Running, "initialize") => {
                Err(refuse(ErrorCode::InvalidRequest, "`initialize` may come only once"))
            }
            (Stage::Running, "shutdown") => {
                self.stage = Stage::ShutDown;
                self.cancel_check();
                self.cancel(ErrorCode::RequestCanceled, "the server has shut down", |_| true)?;
                Ok(Value::Null)
            }
            (Stage::Running, _) => {
                return self.requests.add(request).map_or(Ok(()), |refusal| self.send(refusal));
            }
        };
        self.send(Response { id: request.id, response_result: answer })
    }

    /// Code actions are for a file's diagnostics, so they wait until its check has ended.
    fn start_requests(&mut self) -> io::Result<()> {
        let stale = self.documents.iter().filter(|(key, _)| self.checks.is_stale(key));
        let stale = Vec::from_iter(stale.map(|(_, document)| json!(document.uri)));
        let is_ready =
            |it: &Request| it.method != actions::METHOD || !stale.contains(requests::document(it));
        while let Some((request, cancelled)) = self.requests.start(is_ready) {
            let shown = match requests::document(&request).as_str() {
                Some(uri) if request.method == actions::METHOD => self.checks.shown_in(&uri.into()),
                _ => Vec::new(),
            };
            let shown = Vec::from_iter(shown.into_iter().cloned());
            let (id, editor) = (request.id.clone(), self.editor.clone());
            let started = self.spawn(cancelled, move |analysis, translator| {
                let asked = Asked { analysis, translator, editor: &editor, shown: &shown };
                Event::Answered(request.id.clone(), requests::answer(&asked, request))
            });
            if let Err(error) = started {
                let reason = format!("cannot start a thread: {error}");
                self.answer(id, Err(refuse(ErrorCode::InternalError, reason)))?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, id: RequestId, answer: Answer) -> io::Result<()> {
        let response = self.requests.finish(id, answer);
        self.send(response)
    }

    fn cancel(
        &mut self,
        code: ErrorCode,
        reason: &str,
        is_meant: impl Fn(&Request) -> bool,
    ) -> io::Result<()> {
        self.requests.cancel(code, reason, is_meant).into_iter().try_for_each(|it| self.send(it))
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let can_watch = "workspace.didChangeWatchedFiles.dynamicRegistration";
        let noticed = match &*method {
            _ if self.stage != Stage::Running => return Ok(()),
            "initialized" if self.editor.has(can_watch) => {
                return self.ask("client/registerCapability", requests::watch_files());
            }
            "textDocument/didOpen" => from_value(params).map(|params| self.open(params)),
            "textDocument/didChange" => from_value(params).map(|params| self.change(params)),
            "textDocument/didClose" => from_value(params).map(|params| self.close(&params)),
            "workspace/didChangeWatchedFiles" => {
                from_value(params).map(|params| self.change_on_disk(params)).map(Ok)
            }
            "$/cancelRequest" => from_value(params["id"].clone()).map(|id: RequestId| {
                self.cancel(ErrorCode::RequestCanceled, "the editor cancelled it", |it| it.id == id)
            }),
            _ => return Ok(()),
        };
        noticed.unwrap_or_else(|error| {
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
    ) -> io::Result<()> {
        // An editor opens files to show an answer, which must not cancel the requests about others.
        let uri = json!(item.uri);
        self.edit(Document { uri: item.uri, version: item.version }, item.text);
        self.overtake(|it| *requests::document(it) == uri)
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) -> io::Result<()> {
        let (version, uri) =
            (params.text_document.version, params.text_document.text_document_identifier.uri);
        let key = self.key(&uri);
        let Some(old) = self.analysis.loader.buffer(&key) else { return Ok(()) };
        let text = params.content_changes.into_iter().fold(old.to_owned(), documents::apply);
        self.checks.follow_edit(&key, old, &text);
        self.typed_in = Some(key);
        self.edit(Document { uri, version }, text);
        self.overtake(|_| true)
    }

    fn overtake(&mut self, is_meant: impl Fn(&Request) -> bool) -> io::Result<()> {
        self.cancel(ErrorCode::ContentModified, "an edit has overtaken it", is_meant)
    }

    fn edit(&mut self, document: Document, text: String) {
        let key = self.key(&document.uri);
        self.cancel_check();
        self.are_hints_stale |= self.checks.invalidate(&key).iter().any(|other| *other != key);
        self.checks.check_next(&key);
        self.analysis.loader.set(key.clone(), text.into());
        self.documents.insert(key, document);
    }

    fn close(&mut self, params: &DidCloseTextDocumentParams) -> io::Result<()> {
        let (key, uri) = (self.key(&params.text_document.uri), json!(params.text_document.uri));
        self.cancel_check();
        self.overtake(|it| *requests::document(it) == uri)?;
        self.analysis.loader.close(&key);
        self.documents.remove(&key);
        let affected = self.checks.record(&key, None);
        self.are_hints_stale |= !self.checks.invalidate(&key).is_empty();
        self.publish(affected)
    }

    fn change_on_disk(&mut self, params: DidChangeWatchedFilesParams) {
        for change in params.changes {
            let key = self.key(&change.uri);
            if self.documents.contains_key(&key) {
                continue;
            }
            let matters = !self.checks.invalidate(&key).is_empty();
            self.are_hints_stale |= matters;
            if let Some(check) = &mut self.check {
                check.cancelled.fetch_or(matters, Ordering::Relaxed);
                check.changed.insert(key);
            }
        }
    }

    fn cancel_check(&self) {
        self.check.iter().for_each(|check| check.cancelled.store(true, Ordering::Relaxed));
    }

    fn is_running(&self, flag: &Arc<AtomicBool>) -> bool {
        self.check.as_ref().is_some_and(|check| Arc::ptr_eq(&check.cancelled, flag))
    }

    fn start_check(&mut self) -> io::Result<()> {
        if !self.has_straggler {
            let cancelled = self.check.take_if(|check| check.cancelled.load(Ordering::Relaxed));
            self.has_straggler = cancelled.is_some();
        }
        if self.check.is_some() || self.stage != Stage::Running {
            return Ok(());
        }
        let Some(file) = self.checks.next().cloned() else { return self.refresh_hints() };
        let path = uris::to_path(&self.documents[&file].uri);
        let (cancelled, events) = (Arc::<AtomicBool>::default(), self.events.clone());
        let started = self.spawn(cancelled.clone(), move |analysis, translator| {
            let flag = || analysis.cancelled.clone();
            let early = |diagnostics| _ = events.send(Event::CheckedAlone(flag(), diagnostics));
            Event::Checked(flag(), Report::of(analysis, translator, &path, early))
        });
        // With no thread to be had, the file stays stale and is tried again.
        let check = RunningCheck { file, cancelled, changed: HashSet::new(), published: None };
        self.check = started.ok().map(|()| check);
        Ok(())
    }

    fn refresh_hints(&mut self) -> io::Result<()> {
        let is_due = std::mem::take(&mut self.are_hints_stale);
        match is_due && self.editor.has("workspace.inlayHint.refreshSupport") {
            true => self.ask("workspace/inlayHint/refresh", Value::Null),
            false => Ok(()),
        }
    }

    /// Whoever is typing does not wait until jobs are compared.
    fn publish_early(&mut self, mut diagnostics: Vec<Diagnostic>) -> io::Result<()> {
        let Some(check) = self.check.as_mut().filter(|check| {
            !check.cancelled.load(Ordering::Relaxed) && self.typed_in.as_ref() == Some(&check.file)
        }) else {
            return Ok(());
        };
        diagnostics.extend_from_slice(self.checks.late_in(&check.file));
        check.published = Some(diagnostics.clone());
        let uri = self.documents[&check.file].uri.clone();
        self.send_diagnostics(uri, diagnostics)
    }

    /// A file whose check was overtaken stays stale, and so is checked again.
    fn end_check(&mut self, report: Report) -> io::Result<()> {
        let is_current = |check: &RunningCheck| {
            !check.cancelled.load(Ordering::Relaxed)
                && !check.changed.iter().any(|changed| report.depends_on(changed))
        };
        let Some(check) = self.check.take().filter(is_current) else { return Ok(()) };
        self.typed_in.take_if(|file| *file == check.file);
        let mut affected = self.checks.record(&check.file, Some(report));
        let own = self.documents[&check.file].uri.clone();
        affected.retain(|uri| *uri != own);
        if check.published != Some(self.diagnostics_in(&own)) {
            affected.push(own);
        }
        self.publish(affected)
    }

    fn diagnostics_in(&self, uri: &Uri) -> Vec<Diagnostic> {
        self.checks.shown_in(uri).into_iter().map(|shown| shown.diagnostic.clone()).collect()
    }

    /// A file that waits for its own check keeps what it shows until then.
    fn publish(&mut self, mut uris: Vec<Uri>) -> io::Result<()> {
        uris.sort_by(|first, second| first.0.cmp(&second.0));
        uris.dedup();
        uris.retain(|uri| !self.checks.is_stale(&self.key(uri)));
        uris.into_iter().try_for_each(|uri| {
            let diagnostics = self.diagnostics_in(&uri);
            self.send_diagnostics(uri, diagnostics)
        })
    }

    fn send_diagnostics(&mut self, uri: Uri, diagnostics: Vec<Diagnostic>) -> io::Result<()> {
        let method = "textDocument/publishDiagnostics";
        let version = self.documents.get(&self.key(&uri)).map(|document| document.version);
        let params = json!(PublishDiagnosticsParams { uri, version, diagnostics });
        let params = self.editor.fit(method, &Value::Null, params);
        self.send(Notification::new(method.to_owned(), params))
    }
}
