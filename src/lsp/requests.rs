//! What the server offers, and each request as a question to `ide`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use gen_lsp_types::{self as protocol, TextDocumentPositionParams as Cursor};
use lsp_server::{ErrorCode, Request, ResponseError};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::capabilities::Capabilities;
use super::checks::Shown;
use super::documents::Translator;
use super::{actions, shapes, uris};
use crate::ide::rename::{self, Refusable};
use crate::ide::{Analysis, completion, definition, hover, outline, references, signature};
use crate::ide::{folding, hints};
use crate::lang::source::is_program;

pub const PANICKED: &str = "jobc failed here; this is a bug in jobc";

pub type Answer = Result<Value, ResponseError>;

/// The answer to `initialize`.
pub fn introduction(editor: &Capabilities) -> Value {
    let if_it_has = |path, options, otherwise| if editor.has(path) { options } else { otherwise };
    let actions = json!({ "codeActionKinds": actions::KINDS });
    let actions =
        if_it_has("textDocument.codeAction.codeActionLiteralSupport", actions, json!(false));
    let rename = json!({ "prepareProvider": true });
    let rename = if_it_has("textDocument.rename.prepareSupport", rename, json!(true));
    json!({
        "serverInfo": { "name": "jobc", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {
                "openClose": true,
                "change": protocol::TextDocumentSyncKind::Incremental,
            },
            "codeActionProvider": actions,
            "foldingRangeProvider": true,
            "inlayHintProvider": true,
            "documentFormattingProvider": true,
            "documentSymbolProvider": true,
            "completionProvider": { "triggerCharacters": [".", "\"", "/"] },
            "hoverProvider": true,
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": rename,
        },
    })
}

/// The folders that `initialize` says are open.
pub fn folders(params: &Value) -> Vec<PathBuf> {
    let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
    let all = listed.chain([&params["rootUri"]]).filter_map(Value::as_str);
    all.map(|uri| uris::to_path(&uri.into())).collect()
}

/// Asks the editor to watch every file, since any file can be imported as text.
pub fn watch_files() -> Value {
    let registration = json!({
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": [{ "globPattern": "**/*" }] },
    });
    json!({ "registrations": [registration] })
}

pub fn refuse(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

pub fn parameters<T: DeserializeOwned>(params: Value) -> Result<T, ResponseError> {
    serde_json::from_value(params)
        .map_err(|error| refuse(ErrorCode::InvalidParams, error.to_string()))
}

/// The URI of the document that a request is about, or null.
pub fn document(request: &Request) -> &Value {
    &request.params["textDocument"]["uri"]
}

pub fn answer(asked: &Asked, request: Request) -> Answer {
    let (uri, Request { method, params, .. }) = (document(&request).clone(), request);
    let work = || Ok(asked.editor.fit(&method, &uri, dispatch(asked, &method, params)?));
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(refuse(ErrorCode::InternalError, PANICKED)))
}

fn dispatch(asked: &Asked, method: &str, params: Value) -> Answer {
    let failed = |reason: String| refuse(ErrorCode::RequestFailed, reason);
    Ok(match method {
        actions::METHOD => {
            json!(actions::actions(
                asked.analysis,
                asked.translator,
                &parameters(params)?,
                asked.shown
            ))
        }
        "textDocument/foldingRange" => json!(asked.folds(&parameters(params)?)),
        "textDocument/inlayHint" => json!(asked.hints(&parameters(params)?)),
        "textDocument/formatting" => json!(asked.format(&parameters(params)?)),
        "textDocument/documentSymbol" => json!(asked.outline(&parameters(params)?)),
        "textDocument/completion" => json!(asked.complete(&parameters(params)?)),
        "textDocument/hover" => json!(asked.hover(&parameters(params)?)),
        "textDocument/signatureHelp" => json!(asked.signature(&parameters(params)?)),
        "textDocument/definition" => json!(asked.definition(&parameters(params)?)),
        "textDocument/references" => json!(asked.references(&parameters(params)?)),
        "textDocument/prepareRename" => {
            json!(asked.prepare_rename(&parameters(params)?).map_err(failed)?)
        }
        "textDocument/rename" => json!(asked.rename(&parameters(params)?).map_err(failed)?),
        _ => return Err(refuse(ErrorCode::MethodNotFound, format!("jobc has no `{method}`"))),
    })
}

pub struct Asked<'t> {
    pub analysis: &'t Analysis<'t>,
    pub translator: &'t Translator<'t>,
    pub editor: &'t Capabilities,
    /// For code actions, the diagnostics of their file.
    pub shown: &'t [Shown],
}

impl Asked<'_> {
    /// A file with a syntax error is left alone: its diagnostics say why.
    fn format(
        &self,
        params: &protocol::DocumentFormattingParams,
    ) -> Option<Vec<protocol::TextEdit>> {
        let path =
            Some(uris::to_path(&params.text_document.uri)).filter(|path| is_program(path))?;
        let (old, new_text) =
            (self.analysis.loader.text(&path), self.analysis.format(&path).value?);
        Some(self.translator.lines(&path).replace(&(0..old.len()), &new_text))
    }

    fn folds(&self, params: &protocol::FoldingRangeParams) -> Vec<protocol::FoldingRange> {
        let path = uris::to_path(&params.text_document.uri);
        shapes::folds(folding::folds(self.analysis, &path), &self.translator.lines(&path))
    }

    fn hints(&self, params: &protocol::InlayHintParams) -> Vec<Value> {
        let path = uris::to_path(&params.text_document.uri);
        let lines = self.translator.lines(&path);
        let range = lines.offset(params.range.start)..lines.offset(params.range.end);
        let found = hints::hints(self.analysis, &path, range);
        found.into_iter().map(|hint| shapes::hint(hint, &lines)).collect()
    }

    fn outline(&self, params: &protocol::DocumentSymbolParams) -> Vec<protocol::DocumentSymbol> {
        let path = uris::to_path(&params.text_document.uri);
        shapes::symbols(outline::outline(self.analysis, &path), &self.translator.lines(&path))
    }

    fn complete(&self, at: &Cursor) -> Option<Vec<protocol::CompletionItem>> {
        let (path, offset) = self.translator.cursor(at);
        let found = completion::complete(self.analysis, &path, offset)?;
        Some(shapes::completions(found, &self.translator.lines(&path)))
    }

    fn hover(&self, at: &Cursor) -> Option<protocol::Hover> {
        let (path, offset) = self.translator.cursor(at);
        let found = hover::hover(self.analysis, &path, offset)?;
        Some(shapes::hover(&found, &self.translator.lines(&path)))
    }

    fn signature(&self, at: &Cursor) -> Option<protocol::SignatureHelp> {
        let (path, offset) = self.translator.cursor(at);
        signature::signature(self.analysis, &path, offset).map(|found| shapes::signature(&found))
    }

    fn definition(&self, at: &Cursor) -> Option<protocol::Location> {
        let (path, offset) = self.translator.cursor(at);
        let found = definition::definition(self.analysis, &path, offset)?;
        self.translator.location(&found)
    }

    fn references(&self, params: &protocol::ReferenceParams) -> Vec<protocol::Location> {
        let (path, offset) = self.translator.cursor(&params.text_document_position_params);
        let places = references::references(
            self.analysis,
            &path,
            offset,
            params.context.include_declaration,
        );
        places.iter().filter_map(|place| self.translator.location(place)).collect()
    }

    fn prepare_rename(&self, at: &Cursor) -> Refusable<protocol::Range> {
        let (path, offset) = self.translator.cursor(at);
        Ok(self.translator.lines(&path).range(&rename::prepare(self.analysis, &path, offset)?))
    }

    fn rename(&self, params: &protocol::RenameParams) -> Refusable<protocol::WorkspaceEdit> {
        let (path, offset) = self.translator.cursor(&params.text_document_position_params);
        let edits = rename::rename(self.analysis, &path, offset, &params.new_name)?;
        self.translator.edits(&edits).ok_or("a file that uses this name has no URI".to_owned())
    }
}
