//! What `jobc check` finds, placed where an editor shows it, with the edits that mend it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bumpalo::Bump;

use super::tree::{self, Node};
use super::{Analysis, Edit, Place, Workspace};
use crate::diagnostic::{Diagnostic, Label, Position};
use crate::source::{normalize, stdlib};
use crate::syntax::ast::{Expr, ExprKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub place: Place,
    pub is_error: bool,
    pub code: &'static str,
    pub message: String,
    pub related: Vec<(Place, String)>,
    pub fix: Option<Edit>,
}

/// A mistake in another file is found twice: where it is, and at what leads there from this one.
pub fn check(analysis: &Analysis, path: &Path) -> Vec<Finding> {
    if path.starts_with(stdlib::ROOT) || !analysis.is_checkable(path) {
        return Vec::new();
    }
    let workspace = &analysis.loader;
    let mut placer = Placer { workspace, files: HashMap::new() };
    let (this, mut findings) = (workspace.key(path), Vec::new());
    let mut leads = HashMap::new();
    for diagnostic in analysis.check([path]) {
        let finding = placer.finding(diagnostic, &this);
        let other = &finding.place.path;
        if *other != this {
            let mut own = finding.related.iter().filter(|(place, _)| place.path == this);
            let range = own.next().map(|(place, _)| place.range.clone()).unwrap_or_else(|| {
                let lead = leads.entry(other.clone());
                lead.or_insert_with(|| import_leading_to(workspace, path, other)).clone()
            });
            findings.push(seen_from(Place { path: this.clone(), range }, &finding));
        }
        if !other.starts_with(stdlib::ROOT) {
            findings.push(finding);
        }
    }
    findings
}

fn seen_from(place: Place, finding: &Finding) -> Finding {
    let name = finding.place.path.file_name().unwrap_or_default().display();
    let source = (finding.place.clone(), "the mistake is here".to_owned());
    let others = finding.related.iter().filter(|(other, _)| *other != place).cloned();
    Finding {
        related: [source].into_iter().chain(others).collect(),
        message: format!("in {name}: {}", finding.message),
        place,
        ..finding.clone()
    }
}

/// The import that reaches a file, directly if one does. With none it is the start of the file.
fn import_leading_to(workspace: &Workspace, importer: &Path, target: &Path) -> Range<usize> {
    let mut level = imports(workspace, importer);
    let mut seen = HashSet::new();
    while !level.is_empty() {
        let is_target = |file: &Path| match file.to_str().and_then(|file| file.strip_prefix('@')) {
            Some(in_library) => {
                in_library.split_once('/').is_some_and(|(_, rest)| target.ends_with(rest))
            }
            None => workspace.key(file) == target,
        };
        if let Some((range, _)) = level.iter().find(|(_, file)| is_target(file)) {
            return range.clone();
        }
        level.retain(|(_, file)| seen.insert(workspace.key(file)));
        let onward = |(range, file): (Range<usize>, PathBuf)| {
            imports(workspace, &file).into_iter().map(move |(_, next)| (range.clone(), next))
        };
        level = level.into_iter().flat_map(onward).collect();
    }
    0..0
}

fn imports(workspace: &Workspace, file: &Path) -> Vec<(Range<usize>, PathBuf)> {
    if !tree::is_program(file) {
        return Vec::new();
    }
    let (arena, text) = (Bump::new(), workspace.text(file));
    let import = |node| match node {
        Node::Expr(&Expr { kind: ExprKind::Import { path, .. }, span }) => {
            let folder = file.parent().filter(|_| !path.starts_with('@'));
            Some((span.range(), normalize(&folder.unwrap_or(Path::new("")).join(path))))
        }
        _ => None,
    };
    tree::descendants(&tree::parse_alone(&arena, &text)).filter_map(import).collect()
}

/// Turns lines and columns back into offsets, reading each file once.
struct Placer<'w> {
    workspace: &'w Workspace<'w>,
    /// Each file's key, its text and where its lines start.
    files: HashMap<PathBuf, (PathBuf, String, Vec<usize>)>,
}

impl Placer<'_> {
    fn finding(&mut self, diagnostic: Diagnostic, checked: &Path) -> Finding {
        let start = || Place { path: checked.to_owned(), range: 0..0 };
        let place = diagnostic.location.as_ref().map_or_else(start, |label| self.place(label));
        let help = diagnostic.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        Finding {
            is_error: diagnostic.is_error(),
            code: diagnostic.code,
            message: diagnostic.message + &help,
            related: Vec::from_iter(
                diagnostic.related.into_iter().map(|label| (self.place(&label), label.message)),
            ),
            fix: diagnostic.fix.map(|text| Edit { place: place.clone(), text }),
            place,
        }
    }

    fn place(&mut self, label: &Label) -> Place {
        let (key, text, starts) = self.files.entry(label.path.clone()).or_insert_with(|| {
            let text = self.workspace.text(&label.path);
            let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
            let starts = starts.collect();
            (self.workspace.key(&label.path), text, starts)
        });
        let offset = |Position { line, column }| {
            let start = starts.get(line - 1).copied().unwrap_or(text.len());
            text[start..].char_indices().nth(column - 1).map_or(text.len(), |(at, _)| start + at)
        };
        Place { path: key.clone(), range: offset(label.start)..offset(label.end) }
    }
}
