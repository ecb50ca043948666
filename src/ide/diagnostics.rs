//! What `jobc check` finds, placed where an editor shows it, with the edits that mend it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;
use std::path::Path;

use super::session::Session;
use super::{Analysis, Edit, Place, Workspace};
use crate::lang::diagnostic::{Diagnostic, Label, Safety};
use crate::lang::source::{is_program, stdlib};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub place: Place,
    pub is_error: bool,
    pub rule: String,
    pub message: String,
    pub related: Vec<(Place, String)>,
    /// The edits that mend it, if any do.
    pub fix: Vec<Edit>,
    /// Whether those only spell the same thing in another way.
    pub is_fix_safe: bool,
}

pub fn check(analysis: &Analysis, path: &Path) -> Vec<Finding> {
    let diagnostics = match path {
        _ if is_job_file(analysis, path) => analysis.check([path]),
        _ if path.ends_with("jobc.toml") => analysis.check_settings(path),
        _ => Vec::new(),
    };
    placed(analysis, path, diagnostics)
}

/// The findings that need no comparing of jobs, which are much sooner found.
pub fn check_own(analysis: &Analysis, path: &Path) -> Option<Vec<Finding>> {
    is_job_file(analysis, path).then(|| placed(analysis, path, analysis.check_own(path)))
}

fn is_job_file(analysis: &Analysis, path: &Path) -> bool {
    !path.starts_with(stdlib::ROOT) && analysis.is_checkable(path)
}

/// A mistake in another file is found twice: where it is, and at what leads there from this one.
fn placed(analysis: &Analysis, path: &Path, diagnostics: Vec<Diagnostic>) -> Vec<Finding> {
    let workspace = &analysis.loader;
    let (this, mut findings) = (workspace.key(path), Vec::new());
    let mut leads = HashMap::new();
    for diagnostic in diagnostics {
        let finding = finding(workspace, diagnostic, &this);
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

fn finding(workspace: &Workspace, diagnostic: Diagnostic, checked: &Path) -> Finding {
    let place =
        |label: &Label| Place { path: workspace.key(&label.path), range: label.bytes.clone() };
    let start = || Place { path: checked.to_owned(), range: 0..0 };
    let edits = diagnostic.repair.iter().flat_map(|repair| &repair.edits);
    Finding {
        place: diagnostic.location.as_ref().map_or_else(start, place),
        is_error: diagnostic.is_error(),
        message: message(&diagnostic),
        is_fix_safe: diagnostic.repair.as_ref().is_some_and(|it| it.safety == Safety::Safe),
        fix: edits
            .map(|edit| Edit { place: place(&edit.place), text: edit.text.clone() })
            .collect(),
        related: diagnostic
            .related
            .into_iter()
            .map(|label| (place(&label), label.message))
            .collect(),
        rule: diagnostic.rule,
    }
}

pub(super) fn message(diagnostic: &Diagnostic) -> String {
    let help = diagnostic.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
    format!("{}{}{help}", diagnostic.message, diagnostic.conditions())
}
