//! Which open files need checking, and what their last checks found.

use std::collections::{BTreeMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use gen_lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Uri};

use super::documents::Translator;
use super::requests::PANICKED;
use crate::ide::diagnostics::{self, Finding};
use crate::ide::{Analysis, Place};

/// A finding as the editor gets it.
#[derive(Clone)]
pub struct Shown {
    pub uri: Uri,
    pub diagnostic: Diagnostic,
    pub finding: Finding,
    /// The file whose check found it.
    pub checked: PathBuf,
}

#[derive(Default)]
pub struct Report {
    pub shown: Vec<Shown>,
    /// What it shows in its own file only once jobs are compared. After an edit these
    /// stay in view until they are found again, so that they do not blink at each key.
    late: Vec<Diagnostic>,
    /// The files and folders that it depends on.
    pub reads: HashSet<PathBuf>,
}

#[derive(Default)]
pub struct Checks {
    reports: BTreeMap<PathBuf, Report>,
    /// The open files whose reports are out of date, the most urgent last.
    stale: Vec<PathBuf>,
}

impl Report {
    /// Checks a file. `early` may first get what can be shown in it before jobs are compared.
    pub fn of(
        analysis: &Analysis,
        translator: &Translator,
        path: &Path,
        early: impl FnOnce(Vec<Diagnostic>),
    ) -> Report {
        let shown = |findings: Vec<Finding>| {
            Vec::from_iter(findings.into_iter().filter_map(|it| show(translator, path, it)))
        };
        let key = analysis.loader.key(path);
        let in_file = |all: &[Shown]| {
            let own = all.iter().filter(|it| it.finding.place.path == key);
            Vec::from_iter(own.map(|it| it.diagnostic.clone()))
        };
        let mut first = None;
        let check = || {
            if let Some(own) = diagnostics::check_own(analysis, path) {
                early(first.insert(in_file(&shown(own))).clone());
            }
            let is_wanted = !analysis.cancelled.load(Ordering::Relaxed);
            shown(if is_wanted { diagnostics::check(analysis, path) } else { Vec::new() })
        };
        let shown = catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| {
            shown(vec![Finding {
                place: Place { path: path.to_owned(), range: 0..0 },
                is_error: true,
                rule: "internal".to_owned(),
                message: PANICKED.to_owned(),
                related: Vec::new(),
                fix: Vec::new(),
                is_fix_safe: false,
            }])
        });
        let late = first.map_or_else(Vec::new, |first| {
            let first = HashSet::<_>::from_iter(first.iter().map(mistake));
            in_file(&shown).into_iter().filter(|it| !first.contains(&mistake(it))).collect()
        });
        Report { shown, late, reads: analysis.loader.reads() }
    }

    pub fn depends_on(&self, changed: &Path) -> bool {
        let is_listed = changed.parent().is_some_and(|folder| self.reads.contains(folder));
        is_listed || self.reads.iter().any(|read| read.starts_with(changed))
    }
}

impl Checks {
    /// Notes that a file or a folder is different now. Gives the files whose reports depend on it.
    pub fn invalidate(&mut self, changed: &Path) -> Vec<PathBuf> {
        let affected = self.reports.iter().filter(|(_, report)| report.depends_on(changed));
        let affected: Vec<PathBuf> = affected.map(|(file, _)| file.clone()).collect();
        affected.iter().for_each(|file| self.check_next(file));
        affected
    }

    pub fn check_next(&mut self, file: &Path) {
        self.stale.retain(|other| other != file);
        self.stale.push(file.to_owned());
    }

    pub fn next(&self) -> Option<&PathBuf> {
        self.stale.last()
    }

    pub fn is_stale(&self, file: &Path) -> bool {
        self.stale.iter().any(|other| other == file)
    }

    /// What a file's last check found late, on the lines where that is now.
    pub fn late_in(&self, file: &Path) -> &[Diagnostic] {
        self.reports.get(file).map_or(&[], |report| &report.late)
    }

    /// Moves those with the text around them, and drops the ones on lines that an edit has changed.
    pub fn follow_edit(&mut self, file: &Path, old: &str, new: &str) {
        let Some(report) = self.reports.get_mut(file).filter(|it| !it.late.is_empty()) else {
            return;
        };
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.split('\n')));
        let before = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let ends = old[before..].iter().rev().zip(new[before..].iter().rev());
        let after = ends.take_while(|(a, b)| a == b).count();
        report.late.retain_mut(|Diagnostic { range, .. }| {
            let is_after = range.start.line as usize >= old.len() - after;
            for position in [&mut range.start, &mut range.end].into_iter().filter(|_| is_after) {
                position.line = (position.line as usize + new.len() - old.len()) as u32;
            }
            is_after || (range.end.line as usize) < before
        });
    }

    /// Replaces a file's report, or drops it. Gives the files in which either shows something.
    pub fn record(&mut self, file: &Path, report: Option<Report>) -> Vec<Uri> {
        self.stale.retain(|other| other != file);
        let old = self.reports.remove(file);
        let all = old.iter().chain(&report).flat_map(|report| &report.shown);
        let uris = all.map(|shown| shown.uri.clone()).collect();
        self.reports.extend(report.map(|report| (file.to_owned(), report)));
        uris
    }

    /// What all the up-to-date reports have to show in a file, each mistake once.
    pub fn shown_in(&self, uri: &Uri) -> Vec<&Shown> {
        let fresh = self.reports.iter().filter(|(file, _)| !self.stale.contains(file));
        let (mut seen, mut all) = (HashSet::new(), Vec::new());
        for (_, report) in fresh {
            let here = report.shown.iter().filter(|shown| shown.uri == *uri);
            all.extend(here.clone().filter(|shown| !seen.contains(&mistake(&shown.diagnostic))));
            seen.extend(here.map(|shown| mistake(&shown.diagnostic)));
        }
        all
    }
}

/// What tells one mistake from another.
fn mistake(diagnostic: &Diagnostic) -> impl Eq + std::hash::Hash + use<> {
    (diagnostic.range, diagnostic.code.clone())
}

fn show(translator: &Translator, checked: &Path, finding: Finding) -> Option<Shown> {
    let location = translator.location(&finding.place)?;
    let related = finding.related.iter().filter_map(|(place, message)| {
        let (location, message) = (translator.location(place)?, message.clone());
        Some(DiagnosticRelatedInformation { location, message })
    });
    let severity = match finding.is_error {
        true => DiagnosticSeverity::Error,
        false => DiagnosticSeverity::Warning,
    };
    let diagnostic = Diagnostic {
        range: location.range,
        severity: Some(severity),
        code: Some(finding.rule.clone().into()),
        code_description: None,
        source: Some("jobc".to_owned()),
        message: finding.message.clone().into(),
        tags: None,
        related_information: Some(related.collect()),
        data: None,
    };
    Some(Shown { uri: location.uri, diagnostic, finding, checked: checked.to_owned() })
}
