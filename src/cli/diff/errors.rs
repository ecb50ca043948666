//! The diagnostics of both sides, each shown once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jobc::{Diagnostic, Severity};

use crate::failure::Failure;
use crate::files;
use crate::options::{ErrorFormat, Options};
use crate::report::{Output, show};

/// Those of each job file that was read, with its environment if there are several.
#[derive(Default)]
pub struct Reports(Vec<(Option<String>, Vec<Diagnostic>)>);

impl Reports {
    pub fn add(&mut self, environment: Option<&String>, diagnostics: Vec<Diagnostic>) {
        self.0.push((environment.cloned(), diagnostics));
    }

    /// Warnings are for `check`, unless they are denied. An input need only be declared somewhere.
    fn to_show(&self, denies_warnings: bool) -> Vec<Diagnostic> {
        let mut shown: Vec<(Diagnostic, BTreeSet<&String>)> = Vec::new();
        let mut judged_inputs = Vec::new();
        for (environment, diagnostics) in &self.0 {
            for diagnostic in diagnostics {
                if diagnostic.code == "undeclared-input" {
                    if judged_inputs.contains(&&diagnostic.location) {
                        continue;
                    }
                    judged_inputs.push(&diagnostic.location);
                    let is_same = |it: &Diagnostic| {
                        it.code == diagnostic.code && it.location == diagnostic.location
                    };
                    if self.0.iter().all(|(_, report)| report.iter().any(is_same)) {
                        let mut error = diagnostic.clone();
                        error.severity = Severity::Error;
                        shown.push((error, BTreeSet::new()));
                    }
                } else if diagnostic.is_error()
                    || diagnostic.rule == "unknown-value"
                    || denies_warnings
                {
                    match shown.iter_mut().find(|it| it.0 == *diagnostic) {
                        Some((_, environments)) => environments.extend(environment),
                        None => shown.push((diagnostic.clone(), environment.iter().collect())),
                    }
                }
            }
        }
        let all = BTreeSet::from_iter(self.0.iter().flat_map(|it| &it.0));
        let named = |(mut diagnostic, environments): (Diagnostic, BTreeSet<&String>)| {
            if environments != all {
                diagnostic.environments = environments.into_iter().cloned().collect();
            }
            diagnostic
        };
        shown.into_iter().map(named).collect()
    }

    pub fn show(&self, sides: [&Path; 2], options: &Options) -> Result<(), Failure> {
        let shown = self.to_show(options.deny_warnings);
        // Only the other side could say which of a JSON file's lines hold a Secret.
        let sides = sides.map(files::named);
        let may_be_json = |file: &PathBuf| {
            files::has_extension(file, "json") || file.extension().is_none() && sides.contains(file)
        };
        let is_in_json = |diagnostic: &Diagnostic| {
            diagnostic.location.iter().chain(&diagnostic.related).any(|at| may_be_json(&at.path))
        };
        let format = match options.error_format {
            ErrorFormat::Human if shown.iter().any(is_in_json) => ErrorFormat::Short,
            format => format,
        };
        show(&shown, format, options.deny_warnings, Output::Taken)
    }
}
