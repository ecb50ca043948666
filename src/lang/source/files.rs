//! The files that one evaluation has read, and the sites in them.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{FileId, Role, Site, Span};

pub struct SourceFile<'a> {
    pub path: PathBuf,
    pub text: &'a str,
    pub role: Role,
    /// Whether it is an input that was typed, such as `<--var tag>`, and not a file.
    pub is_typed: bool,
}

#[derive(Default)]
pub struct Sources<'a> {
    files: RefCell<Vec<Rc<SourceFile<'a>>>>,
    /// The files of the current program, numbered in the order in which it read them.
    turns: RefCell<FxHashMap<FileId, usize>>,
    sites: RefCell<Vec<Span>>,
    packed: RefCell<Vec<PackedSites>>,
}

/// The sites of a file that was resolved when the crate was built.
struct PackedSites {
    file: FileId,
    first: usize,
    /// The start and the end of each.
    spans: &'static [[[u8; 4]; 2]],
}

impl<'a> Sources<'a> {
    pub fn add(&self, path: PathBuf, text: &'a str, role: Role) -> FileId {
        self.push(SourceFile { path, text, role, is_typed: false })
    }

    pub fn add_typed(&self, path: PathBuf, text: &'a str) -> FileId {
        self.push(SourceFile { path, text, role: Role::User, is_typed: true })
    }

    fn push(&self, file: SourceFile<'a>) -> FileId {
        let mut files = self.files.borrow_mut();
        files.push(Rc::new(file));
        let id = FileId(files.len() as u32 - 1);
        self.take_up(id);
        id
    }

    /// Makes a file one of the current program's. False if it is one already.
    pub fn take_up(&self, file: FileId) -> bool {
        let mut turns = self.turns.borrow_mut();
        let next = turns.len();
        *turns.entry(file).or_insert(next) == next
    }

    /// How many files the current program read before this one.
    pub fn turn(&self, file: FileId) -> Option<usize> {
        self.turns.borrow().get(&file).copied()
    }

    pub fn forget_program(&mut self) {
        self.turns.get_mut().clear();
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

    pub fn spans_in(&self, file: FileId) -> Vec<Span> {
        self.sites.borrow().iter().copied().filter(|span| span.file == file).collect()
    }

    /// Each file that the current program has read, in order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = FileId> + use<> {
        let mut files =
            Vec::from_iter(self.turns.borrow().iter().map(|(file, turn)| (*turn, *file)));
        files.sort_unstable();
        files.into_iter().map(|(_, file)| file)
    }

    pub fn site_count(&self) -> usize {
        self.sites.borrow().len() + self.packed_count()
    }

    fn packed_count(&self) -> usize {
        self.packed.borrow().last().map_or(0, |sites| sites.first + sites.spans.len())
    }

    #[allow(dead_code, reason = "only the build script packs")]
    pub fn packed_spans(&self) -> Vec<u8> {
        let sites = self.sites.borrow();
        sites.iter().flat_map(|span| [span.start, span.end]).flat_map(u32::to_le_bytes).collect()
    }

    /// Takes in what [`Sources::packed_spans`] gave for a file, without reading it. Gives the first site.
    pub fn add_packed(&self, file: FileId, spans: &'static [u8]) -> Site {
        let (first, spans) = (self.packed_count(), spans.as_chunks().0.as_chunks().0);
        self.packed.borrow_mut().push(PackedSites { file, first, spans });
        Site::packed(first)
    }

    pub fn span(&self, site: Site) -> Option<Span> {
        if !site.is_packed() {
            return self.sites.borrow().get(site.number()).copied();
        }
        let packed = self.packed.borrow();
        let sites =
            packed[..packed.partition_point(|sites| sites.first <= site.number())].last()?;
        let [start, end] = sites.spans.get(site.number() - sites.first)?.map(u32::from_le_bytes);
        Some(Span { file: sites.file, start, end })
    }
}
