//! The files that one evaluation has read, and the sites in them.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use super::{FileId, Role, Site, Span};

pub struct SourceFile<'a> {
    pub path: PathBuf,
    pub text: &'a str,
    pub role: Role,
}

impl SourceFile<'_> {
    /// Whether it is text that was typed, such as `<--var tag>`, and not a file.
    pub fn is_virtual(&self) -> bool {
        self.path.to_string_lossy().starts_with("<--")
            || self.path.to_string_lossy().starts_with("<NOMAD_VAR_")
    }
}

#[derive(Default)]
pub struct Sources<'a> {
    files: RefCell<Vec<Rc<SourceFile<'a>>>>,
    sites: RefCell<Vec<Span>>,
}

impl<'a> Sources<'a> {
    pub fn add(&self, path: PathBuf, text: &'a str, role: Role) -> FileId {
        let mut files = self.files.borrow_mut();
        files.push(Rc::new(SourceFile { path, text, role }));
        FileId(files.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> Rc<SourceFile<'a>> {
        self.files.borrow()[id.0 as usize].clone()
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.file(span.file).text.get(span.range()).unwrap_or_default()
    }

    pub fn site(&self, span: Span) -> Site {
        let mut sites = self.sites.borrow_mut();
        sites.push(span);
        Site::new(sites.len() - 1, self.files.borrow()[span.file.0 as usize].role)
    }

    pub fn site_count(&self) -> usize {
        self.sites.borrow().len()
    }

    pub fn span(&self, site: Site) -> Option<Span> {
        self.sites.borrow().get(site.number()).copied()
    }
}
