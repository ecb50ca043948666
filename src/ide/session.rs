//! The evaluation behind one question, and the files that it has parsed.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::tree::{self, Node};
use super::{Analysis, Place, Workspace, lets};
use crate::lang::eval::{Env, Machine, Value};
use crate::lang::resolve::Resolver;
use crate::lang::resolve::index::Index;
use crate::lang::resolve::ir::{Import, ImportKind, Program};
use crate::lang::source::{FileId, Role, Site, Span, stdlib};
use crate::lang::syntax::{self, ast};
use crate::project::examine::Examined;

/// A low limit on evaluation: an editor is waiting, and a partial answer is better than a late one.
const MOST_STEPS: u64 = 20_000_000;

/// An overlay is seldom about more job files than this, and each costs an evaluation.
const MOST_OVERLAID_FILES: usize = 300;

pub struct Session<'e, 'a> {
    pub analysis: &'e Analysis<'e>,
    /// The file that the question is about.
    pub file: &'e Path,
    pub workspace: &'e Workspace<'e>,
    pub machine: &'e Machine<'a>,
    pub examined: Examined<'e, 'a>,
    root: OnceCell<Option<Value<'a>>>,
    /// What is evaluated in place of the file's text, and its program once that has begun.
    draft: OnceCell<ast::File<'a>>,
    started: OnceCell<(&'a Program<'a>, Env<'a>)>,
}

pub struct Source<'a> {
    pub text: &'a str,
    pub tree: ast::File<'a>,
    pub has_syntax_errors: bool,
}

impl<'a> Session<'_, 'a> {
    pub fn run<T>(analysis: &Analysis, path: &Path, work: impl FnOnce(&Session) -> T) -> T {
        let workspace = &analysis.loader;
        analysis.reading(workspace).step_limit(MOST_STEPS).examine(path, |examined| {
            let (machine, (root, draft, started)) = (examined.machine, Default::default());
            work(&Session {
                analysis,
                file: path,
                workspace,
                machine,
                examined,
                root,
                draft,
                started,
            })
        })
    }

    /// The file's value as a build sees it. Its fields are computed only when they are read.
    pub fn root(&self) -> Option<Value<'a>> {
        *self.root.get_or_init(|| (self.examined.root)(self.started()).ok())
    }

    /// Makes [`Session::root`] that of a mended text, even if its brackets had to be guessed.
    pub fn evaluate_instead(&self, tree: &ast::File<'a>) {
        self.draft.get_or_init(|| ast::File { is_reliable: true, ..*tree });
    }

    fn started(&self) -> Option<(&'a Program<'a>, Env<'a>)> {
        let tree = self.draft.get()?;
        Some(*self.started.get_or_init(|| {
            let program = self.machine.resolve(tree, None);
            (program, self.machine.start(program, self.machine.top).1)
        }))
    }

    /// The `let`s at the top of the file or of its draft, where that is one value and no record.
    pub fn top_lets(&self) -> Vec<lets::Bound<'a>> {
        match self.started() {
            Some((program, frame)) => lets::in_frame(program.slots, frame).collect(),
            None => lets::of_file(self.machine, self.file, Role::User),
        }
    }

    /// Works on the file itself, unless it is an environment's overlay. Then it works on each file that
    /// may hold the job, with `overlay` for the overlay's text.
    pub fn in_each_job_file<T>(
        &self,
        job: Option<&str>,
        overlay: &str,
        work: impl Fn(&Session) -> Vec<T>,
    ) -> Vec<T> {
        let overlaid = self.examined.is_overlay.then(|| self.analysis.overlaid_by(self.file));
        let Some((environment, files)) = overlaid.flatten() else { return work(self) };
        let mut workspace = self.workspace.snapshot();
        workspace.set(workspace.key(self.file), overlay.into());
        let analysis = self.analysis.reading(workspace).in_environment(environment);
        let may_have_job =
            |file: &&PathBuf| job.is_none_or(|it| self.workspace.text(file).contains(it));
        let files = files.iter().filter(may_have_job).take(MOST_OVERLAID_FILES);
        let in_holder = |session: &Session| {
            let find = |name| {
                session.field(
                    session.field(session.root()?, "job")?,
                    session.machine.arena.alloc_str(name),
                )
            };
            if job.is_none_or(|name| find(name).is_some()) { work(session) } else { Vec::new() }
        };
        files.flat_map(|file| Session::run(&analysis, file, in_holder)).collect()
    }

    pub fn read(&self, path: &Path) -> Option<FileId> {
        let role = if path.starts_with(stdlib::ROOT) { Role::Stdlib } else { Role::User };
        self.machine.read(path, role, Site::NONE).ok()
    }

    pub fn source(&self, path: &Path) -> Option<Source<'a>> {
        self.read(path).map(|file| self.parse(file))
    }

    /// A file as it would be with another text.
    pub fn draft(&self, path: &Path, text: &str) -> Source<'a> {
        let text = self.machine.arena.alloc_str(text);
        self.parse(self.machine.sources.add(path.to_owned(), text, Role::User))
    }

    pub fn parse(&self, file: FileId) -> Source<'a> {
        let text = self.machine.sources.file(file).text;
        let (tree, problems) = syntax::parse(self.machine.arena, file, text);
        Source { text, tree, has_syntax_errors: !problems.is_empty() }
    }

    /// What the names mean, and how many mistakes the resolver found.
    pub fn index(&self, source: &Source<'a>, cursor: Option<usize>) -> (Index<'a>, usize) {
        let Machine { arena, sources, names, globals, .. } = self.machine;
        let resolver = Resolver::new(arena, sources, names, globals);
        let (index, findings) = resolver.index(&source.tree, cursor);
        (index, findings.problems.iter().filter(|it| it.severity == crate::Severity::Error).count())
    }

    pub fn path(&self, file: FileId) -> PathBuf {
        self.machine.sources.file(file).path.clone()
    }

    /// A file can be read twice in one evaluation, so places are compared, and not spans.
    pub fn place(&self, span: Span) -> Place {
        Place { path: self.workspace.key(&self.path(span.file)), range: span.range() }
    }

    /// The file or folder that an import at a span names.
    pub fn locate(&self, path: &str, span: Span) -> Option<PathBuf> {
        let (import, site) =
            (Import { path, kind: ImportKind::Value }, self.machine.sources.site(span));
        self.machine.locate_import(&import, site).ok().map(|(path, _)| path)
    }

    pub fn imports(&self, source: &Source) -> Vec<(Span, PathBuf)> {
        let import = |node| match node {
            Node::Expr(&ast::Expr { kind: ast::ExprKind::Import { path, .. }, span }) => {
                Some((span, self.locate(path, span)?))
            }
            _ => None,
        };
        tree::descendants(&source.tree).filter_map(import).collect()
    }

    pub fn stdlib(&self, name: &str) -> Option<Value<'a>> {
        self.machine.load(&Path::new(stdlib::ROOT).join(name), Role::Stdlib).ok()
    }

    pub fn field(&self, record: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        self.machine.lookup(record.as_record()?, self.machine.names.intern(name)).ok()?
    }
}
