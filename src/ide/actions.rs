//! What can be done about findings: fix one, waive one, or make all the safe fixes of a file.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering;

use super::diagnostics::{self, Finding};
use super::folding::{self, FoldKind};
use super::{Analysis, Edit, Place};
use crate::lang::diagnostic::{Code, Diagnostic, Safety};
use crate::lang::source::is_program;
use crate::lang::syntax::WAIVER;
use crate::nomad::HOST;

/// A title quotes no more of an edit than this.
const LONGEST_QUOTE: usize = 48;

pub struct Action {
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether an editor may apply it without showing it first.
    pub is_preferred: bool,
}

/// A finding's fix, if it has one.
pub fn fix(analysis: &Analysis, finding: &Finding, is_safe: bool) -> Option<Action> {
    let first = finding.fix.first()?;
    let text = analysis.loader.text(&first.place.path);
    let (old, new) = (text.get(first.place.range.clone())?.trim(), first.text.trim());
    let is_short = |text: &str| text.len() <= LONGEST_QUOTE && !text.contains('\n');
    let mut title = match (old, new) {
        _ if finding.fix.len() > 1 || !is_short(old) || !is_short(new) || old == new => {
            format!("Fix [{}]", finding.rule)
        }
        ("", _) => format!("Insert `{new}`"),
        (_, "") => format!("Remove `{old}`"),
        _ => format!("Change `{old}` to `{new}`"),
    };
    if first.place.path != finding.place.path {
        title += &format!(" in {}", first.place.path.file_name()?.display());
    }
    title += if is_safe { "" } else { " (unsafe: may change the job)" };
    Some(Action { title, edits: finding.fix.clone(), is_preferred: is_safe })
}

/// What `check --fix` does to a file. It builds the jobs before and after, to prove each fix safe.
pub struct SafeFixes {
    /// The whole of the file's new text.
    rewrite: Option<Edit>,
    /// The findings that stay, with the safety that their fixes proved to have.
    left: Vec<Diagnostic>,
}

impl SafeFixes {
    pub fn of(analysis: &Analysis, path: &Path) -> SafeFixes {
        let (fixed, workspace) = (analysis.fix([path], Safety::Safe), &analysis.loader);
        let key = workspace.key(path);
        let rewrite = fixed.files.iter().find(|it| workspace.key(&it.path) == key).map(|file| {
            let place = Place { range: 0..workspace.text(path).len(), path: key.clone() };
            Edit { place, text: encoding_rs::UTF_8.decode(&file.new).0.into_owned() }
        });
        SafeFixes { rewrite, left: fixed.diagnostics }
    }

    /// The fix of a finding that calls it safe, which the proof may have found unsafe or broken.
    pub fn fix(&self, analysis: &Analysis, finding: &Finding) -> Option<Action> {
        let left = self.left.iter().find(|it| diagnostics::message(it) == finding.message);
        let safety = left.map_or(Some(Safety::Safe), |it| Some(it.repair.as_ref()?.safety))?;
        fix(analysis, finding, safety == Safety::Safe)
    }

    pub fn all(&self) -> Option<Action> {
        let title = "Make all safe fixes in this file".to_owned();
        Some(Action { title, edits: vec![self.rewrite.clone()?], is_preferred: false })
    }
}

/// The comment that waives a finding of the file `checked`. Who demands a rule decides whether it can be
/// waived, which a finding does not tell. So each comment is tried out first.
pub fn waive(analysis: &Analysis, checked: &Path, finding: &Finding) -> Option<Action> {
    let (workspace, Place { path, range }) = (&analysis.loader, &finding.place);
    let is_never_waived =
        [Code::Syntax, Code::UnusedWaiver].iter().any(|code| code.rule().name == finding.rule);
    if is_never_waived || !is_program(path) && !HOST.format.is_of(path) {
        return None;
    }
    let text = workspace.text(path);
    let is_waived = |(at, comment): &(usize, String)| {
        let mut trial = analysis.reading(workspace.snapshot());
        trial.loader.set(path.clone(), [&text[..*at], comment, &text[*at..]].concat().into());
        let start = range.start + if *at <= range.start { comment.len() } else { 0 };
        let stays = |it: &Finding| {
            it.rule == finding.rule && it.place.path == *path && it.place.range.start == start
                || it.rule == Code::Syntax.rule().name
        };
        !diagnostics::check(&trial, checked).iter().any(stays)
            && !analysis.cancelled.load(Ordering::Relaxed)
    };
    let folds = folding::folds(analysis, path).into_iter();
    let strings = Vec::from_iter(folds.filter(|it| it.kind == FoldKind::Text).map(|it| it.range));
    let offset = text.floor_char_boundary(range.start);
    let (at, text) =
        comments(&text, offset, &strings, &finding.rule).into_iter().find(is_waived)?;
    Some(Action {
        title: format!("Waive [{}] here", finding.rule),
        edits: vec![Edit { place: Place { path: path.clone(), range: at..at }, text }],
        is_preferred: false,
    })
}

/// Where to insert what, the narrowest waiver first. None goes inside `strings`, where it would be text.
fn comments(
    text: &str,
    offset: usize,
    strings: &[Range<usize>],
    rule: &str,
) -> Vec<(usize, String)> {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = |start: usize| text[start..].lines().next().unwrap_or_default();
    let (mut start, mut all) = (line_start(offset), Vec::new());
    let end = start + line(start).trim_end().len();
    if !strings.iter().any(|string| string.start < end && end <= string.end) {
        let listed = line(start).rsplit_once(&format!("{}[", &WAIVER[1..]));
        all.extend(
            listed.map(|(_, list)| (start + line(start).len() - list.len(), format!("{rule}, "))),
        );
        all.push((end, format!(" {WAIVER}[{rule}]")));
    }
    // A string's fold ends before the line of its closing mark.
    let holds = |string: &Range<usize>, start: usize| {
        string.start < start && text.get(string.end..start).is_none_or(|gap| gap.trim().is_empty())
    };
    while let Some(string) = strings.iter().find(|string| holds(string, start)) {
        start = line_start(string.start);
    }
    let margin = &line(start)[..line(start).len() - line(start).trim_start().len()];
    all.push((start, format!("{margin}{WAIVER}[{rule}]\n")));
    all
}
