//! Which open files need checking, and what their last checks found.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Uri,
};

use super::documents::Translator;
use crate::ide::diagnostics::Finding;

/// A finding as the editor gets it.
#[derive(Clone)]
pub struct Shown {
    pub uri: Uri,
    pub diagnostic: Diagnostic,
    pub fix: Option<CodeAction>,
}

#[derive(Default)]
pub struct Report {
    pub shown: Vec<Shown>,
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
    pub fn depends_on(&self, changed: &Path) -> bool {
        let is_listed = changed.parent().is_some_and(|folder| self.reads.contains(folder));
        is_listed || self.reads.iter().any(|read| read.starts_with(changed))
    }
}

impl Checks {
    /// Notes that a file or a folder is different now. False if no report depends on it.
    pub fn invalidate(&mut self, changed: &Path) -> bool {
        let affected = self.reports.iter().filter(|(_, report)| report.depends_on(changed));
        let affected: Vec<PathBuf> = affected.map(|(file, _)| file.clone()).collect();
        affected.iter().for_each(|file| self.check_next(file));
        !affected.is_empty()
    }

    pub fn check_next(&mut self, file: &Path) {
        self.stale.retain(|other| other != file);
        self.stale.push(file.to_owned());
    }

    pub fn next(&self) -> Option<&PathBuf> {
        self.stale.last()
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
        let mistake = |shown: &Shown| (shown.diagnostic.range, shown.diagnostic.code.clone());
        for (_, report) in fresh {
            let here = report.shown.iter().filter(|shown| shown.uri == *uri);
            all.extend(here.clone().filter(|shown| !seen.contains(&mistake(shown))));
            seen.extend(here.map(mistake));
        }
        all
    }
}

pub fn show(translator: &Translator, finding: Finding) -> Option<Shown> {
    let location = translator.location(&finding.place)?;
    let related = finding.related.into_iter().filter_map(|(place, message)| {
        Some(DiagnosticRelatedInformation { location: translator.location(&place)?, message })
    });
    let severity = match finding.is_error {
        true => DiagnosticSeverity::Error,
        false => DiagnosticSeverity::Warning,
    };
    let diagnostic = Diagnostic {
        range: location.range,
        severity: Some(severity),
        code: Some(finding.rule.into()),
        code_description: None,
        source: Some("jobc".to_owned()),
        message: finding.message.into(),
        tags: None,
        related_information: Some(related.collect()),
        data: None,
    };
    let fix = finding.fix.first().map(|edit| CodeAction {
        title: format!("Change to `{}`", edit.text),
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(vec![diagnostic.clone()]),
        is_preferred: Some(true),
        edit: translator.edits(&finding.fix),
        ..Default::default()
    });
    Some(Shown { uri: location.uri, diagnostic, fix })
}
