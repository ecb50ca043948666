//! The findings that a project has accepted for now. Each is known by its file, its rule and its
//! message, and never by its line.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use jobc::{Diagnostic, DiskLoader, Loader};
use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::options::Root;
use crate::terminal::counted;

/// The version of the file's format.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    findings: Vec<Known>,
}

#[derive(Serialize, Deserialize)]
struct Known {
    /// From the baseline's own folder. Empty for a finding that is in no file.
    file: String,
    rule: String,
    message: String,
    count: usize,
}

pub struct Baseline {
    folder: PathBuf,
    findings: Vec<Known>,
}

fn folder_of(file: &Path) -> PathBuf {
    let folder = file.parent().unwrap_or(Path::new(""));
    std::path::absolute(DiskLoader.canonical(folder)).unwrap_or_default()
}

/// The same on every machine, and from every working folder.
fn name_from(folder: &Path, file: &Path) -> String {
    let file = DiskLoader.canonical(file);
    let shared = folder
        .ancestors()
        .enumerate()
        .find_map(|(up, base)| Some((up, file.strip_prefix(base).ok()?)));
    let (up, rest) = shared.unwrap_or((0, &file));
    "../".repeat(up) + &rest.to_string_lossy().replace('\\', "/")
}

fn file_of(folder: &Path, diagnostic: &Diagnostic) -> String {
    diagnostic.location.as_ref().map(|label| name_from(folder, &label.path)).unwrap_or_default()
}

/// What a message is about, which outlasts a change of its wording or of the value that it quotes.
fn subject(message: &str) -> &str {
    message.split('`').nth(1).unwrap_or(message)
}

pub fn text(file: &Path, diagnostics: &[Diagnostic]) -> String {
    let (folder, mut counts) = (folder_of(file), BTreeMap::new());
    for it in diagnostics {
        *counts.entry((file_of(&folder, it), it.rule.clone(), it.message.clone())).or_default() +=
            1;
    }
    let findings = counts.into_iter().map(|((file, rule, message), count)| Known {
        file,
        rule,
        message,
        count,
    });
    format!("{:#}\n", serde_json::json!(Stored { version: VERSION, findings: findings.collect() }))
}

pub fn read(file: &Path, root: &Root) -> Result<Baseline, Failure> {
    let refuse = |cause: String| {
        Failure::Io(format!(
            "cannot read the baseline {file:?}: {cause}; `--write-baseline` writes one"
        ))
    };
    let bytes = root.disk()?.read(file).map_err(|error| refuse(error.to_string()))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let json: serde_json::Value =
        serde_json::from_str(&text).map_err(|error| refuse(error.to_string()))?;
    if json["version"].as_u64() > Some(VERSION) {
        return Err(refuse("a newer jobc wrote it".to_owned()));
    }
    let stored: Stored = serde_json::from_value(json).map_err(|error| refuse(error.to_string()))?;
    Ok(Baseline { folder: folder_of(file), findings: stored.findings })
}

impl Baseline {
    /// Leaves only the new findings, and gives a line that counts the others.
    pub fn remove_from(mut self, diagnostics: &mut Vec<Diagnostic>, checked: &[PathBuf]) -> String {
        let before = diagnostics.len();
        self.findings.sort_by(|a, b| (&a.file, &a.rule).cmp(&(&b.file, &b.rule)));
        for is_exact in [true, false] {
            let is_same = |old: &str, new: &str| {
                if is_exact { old == new } else { subject(old) == subject(new) }
            };
            diagnostics.retain(|it| {
                let key = (file_of(&self.folder, it), &it.rule);
                let first = self
                    .findings
                    .partition_point(|known| (&known.file, &known.rule) < (&key.0, key.1));
                let mut alike = self.findings[first..]
                    .iter_mut()
                    .take_while(|known| (&known.file, &known.rule) == (&key.0, key.1));
                let known =
                    alike.find(|known| known.count > 0 && is_same(&known.message, &it.message));
                known.map(|known| known.count -= 1).is_none()
            });
        }
        let checked: HashSet<String> =
            checked.iter().map(|file| name_from(&self.folder, file)).collect();
        let gone = self
            .findings
            .iter()
            .filter(|known| checked.contains(&known.file))
            .map(|known| known.count as u64);
        let hidden = format!(
            "The baseline hides {}",
            counted((before - diagnostics.len()) as u64, "finding")
        );
        match gone.fold(0, u64::saturating_add) {
            0 => hidden,
            gone => format!("{hidden}, and has {gone} that `--write-baseline` would drop"),
        }
    }
}
