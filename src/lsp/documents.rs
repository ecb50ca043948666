//! The files that the editor has open, and places in any file as the editor names them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gen_lsp_types::{
    Location, TextDocumentContentChangeEvent as Change, TextDocumentPositionParams, TextEdit, Uri,
    WorkspaceEdit,
};

use super::lines::Lines;
use super::uris;
use crate::ide::{Edit, Place, Workspace};

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub version: i32,
}

/// By [`Workspace::key`].
pub type Documents = HashMap<PathBuf, Document>;

pub fn apply(text: String, change: Change) -> String {
    match change {
        Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
        Change::TextDocumentContentChangePartial(part) => {
            let mut lines = Lines::new(text);
            let (start, end) = (lines.offset(part.range.start), lines.offset(part.range.end));
            lines.text.replace_range(start..end.max(start), &part.text);
            lines.text
        }
    }
}

/// A file's URI, unless an editor cannot open it, and its lines.
type File = (Option<Uri>, Rc<Lines>);

pub struct Translator<'t> {
    workspace: &'t Workspace<'t>,
    documents: &'t Documents,
    files: RefCell<HashMap<PathBuf, File>>,
}

impl<'t> Translator<'t> {
    pub fn new(workspace: &'t Workspace<'t>, documents: &'t Documents) -> Translator<'t> {
        Translator { workspace, documents, files: RefCell::default() }
    }

    fn file(&self, path: &Path) -> File {
        let mut files = self.files.borrow_mut();
        let file = files.entry(path.to_owned()).or_insert_with(|| {
            let open = self.documents.get(&self.workspace.key(path));
            let uri = open.map(|document| document.uri.clone()).or_else(|| uris::from_path(path));
            let buffer = self.workspace.buffer(path).map(str::to_owned);
            (uri, Rc::new(Lines::as_compiled(buffer.unwrap_or_else(|| self.workspace.text(path)))))
        });
        file.clone()
    }

    pub fn lines(&self, path: &Path) -> Rc<Lines> {
        self.file(path).1
    }

    pub fn cursor(&self, at: &TextDocumentPositionParams) -> (PathBuf, usize) {
        let path = uris::to_path(&at.text_document.uri);
        let offset = self.lines(&path).offset(at.position);
        (path, offset)
    }

    pub fn location(&self, place: &Place) -> Option<Location> {
        let (uri, lines) = self.file(&place.path);
        Some(Location { uri: uri?, range: lines.range(&place.range) })
    }

    /// None unless every edit can be made.
    pub fn edits(&self, edits: &[Edit]) -> Option<WorkspaceEdit> {
        let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
        for Edit { place, text } in edits {
            let (uri, lines) = self.file(&place.path);
            changes.entry(uri?).or_default().extend(lines.replace(&place.range, text));
        }
        Some(WorkspaceEdit { changes: Some(changes), ..Default::default() })
    }
}
