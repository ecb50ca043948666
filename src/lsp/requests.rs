//! What the server offers, and each request as a question to `editor`.

use std::sync::atomic::Ordering;

use gen_lsp_types as protocol;
use lsp_server::{ErrorCode, Request, ResponseError};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::documents::Translator;
use super::lines::Lines;
use super::uris;
use crate::editor::outline::{Symbol, SymbolKind, outline};
use crate::editor::{Analysis, is_program};

pub type Answer = Result<Value, ResponseError>;

/// The answer to `initialize`.
pub fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "jobc", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {
                "openClose": true,
                "change": protocol::TextDocumentSyncKind::Incremental,
            },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "documentFormattingProvider": true,
            "documentSymbolProvider": true,
        },
    })
}

/// Any file at all can be imported as text.
pub fn watch_files() -> Request {
    let registration = json!({
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": [{ "globPattern": "**/*" }] },
    });
    let params = json!({ "registrations": [registration] });
    Request::new(0.into(), "client/registerCapability".to_owned(), params)
}

pub fn refuse(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

pub fn parameters<T: DeserializeOwned>(params: Value) -> Result<T, ResponseError> {
    serde_json::from_value(params)
        .map_err(|error| refuse(ErrorCode::InvalidParams, error.to_string()))
}

pub fn answer(analysis: &Analysis, translator: &Translator, method: &str, params: Value) -> Answer {
    let asked = Asked { analysis, translator };
    let answer = match method {
        "textDocument/formatting" => json!(asked.format(&parameters(params)?)),
        "textDocument/documentSymbol" => json!(asked.outline(&parameters(params)?)),
        _ => return Err(refuse(ErrorCode::MethodNotFound, format!("jobc has no `{method}`"))),
    };
    match analysis.cancelled.load(Ordering::Relaxed) {
        true => Err(refuse(ErrorCode::ContentModified, "the request was overtaken")),
        false => Ok(answer),
    }
}

struct Asked<'t> {
    analysis: &'t Analysis<'t>,
    translator: &'t Translator<'t>,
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
        let range = self.translator.lines(&path).range(&(0..old.len()));
        Some(Vec::from_iter((old != new_text).then_some(protocol::TextEdit { range, new_text })))
    }

    fn outline(&self, params: &protocol::DocumentSymbolParams) -> Vec<protocol::DocumentSymbol> {
        let path = uris::to_path(&params.text_document.uri);
        symbols(outline(self.analysis, &path), &self.translator.lines(&path))
    }
}

fn symbols(found: Vec<Symbol>, lines: &Lines) -> Vec<protocol::DocumentSymbol> {
    let symbol = |symbol: Symbol| {
        let kind = match symbol.kind {
            SymbolKind::Field => protocol::SymbolKind::Field,
            SymbolKind::Record => protocol::SymbolKind::Struct,
            SymbolKind::Let => protocol::SymbolKind::Variable,
            SymbolKind::Function => protocol::SymbolKind::Function,
        };
        let (range, name_range) = (lines.range(&symbol.range), lines.range(&symbol.name_range));
        let children = Some(symbols(symbol.children, lines));
        protocol::DocumentSymbol::new(
            symbol.name,
            None,
            kind,
            None,
            None,
            range,
            name_range,
            children,
        )
    };
    found.into_iter().map(symbol).collect()
}
