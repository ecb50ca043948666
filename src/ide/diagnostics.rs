//! What `jobc check` finds, placed where an editor shows it, with the edits that mend it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::session::Session;
use super::{Analysis, Edit, Place, Workspace};
use crate::lang::diagnostic::{Diagnostic, Label, Position};
use crate::lang::source::{is_program, stdlib};

const COLUMNS_TO_A_MARK: usize = 256;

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
                lead.or_insert_with(|| import_leading_to(analysis, path, other)).clone()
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

/// The import that reaches a file in the fewest steps. With none it is the start of the importer.
fn import_leading_to(analysis: &Analysis, importer: &Path, target: &Path) -> Range<usize> {
    Session::run(analysis, importer, |session| {
        let imports = |path: &Path| {
            let source =
                Some(path).filter(|path| is_program(path)).and_then(|it| session.source(it));
            source.map(|source| session.imports(&source)).unwrap_or_default()
        };
        let (mut pending, mut seen) = (VecDeque::from(imports(importer)), HashSet::new());
        while let Some((span, file)) = pending.pop_front() {
            let key = analysis.loader.key(&file);
            if key == target {
                return span.range();
            } else if seen.insert(key) {
                pending.extend(imports(&file).into_iter().map(|(_, next)| (span, next)));
            }
        }
        0..0
    })
}

/// Turns lines and columns back into offsets, reading each file once.
struct Placer<'w> {
    workspace: &'w Workspace<'w>,
    /// Each file's key and its text.
    files: HashMap<PathBuf, (PathBuf, Marked)>,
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
        let (key, text) = self.files.entry(label.path.clone()).or_insert_with(|| {
            (self.workspace.key(&label.path), Marked::new(self.workspace.text(&label.path)))
        });
        Place { path: key.clone(), range: text.offset(label.start)..text.offset(label.end) }
    }
}

/// A text, and the offsets of some of its positions: one long line may hold thousands of mistakes.
struct Marked {
    text: String,
    marks: Vec<(Position, usize)>,
}

impl Marked {
    fn new(text: String) -> Marked {
        let (mut marks, mut here) = (Vec::new(), Position { line: 1, column: 1 });
        for (offset, character) in text.char_indices() {
            if here.column % COLUMNS_TO_A_MARK == 1 {
                marks.push((here, offset));
            }
            here = match character {
                '\n' => Position { line: here.line + 1, column: 1 },
                _ => Position { column: here.column + 1, ..here },
            };
        }
        Marked { text, marks }
    }

    fn offset(&self, position: Position) -> usize {
        let before = &self.marks[..self.marks.partition_point(|(mark, _)| *mark <= position)];
        let mark = before.last().filter(|(mark, _)| mark.line == position.line);
        let offset = mark.and_then(|(mark, start)| {
            Some(start + self.text[*start..].char_indices().nth(position.column - mark.column)?.0)
        });
        offset.unwrap_or(self.text.len())
    }
}
