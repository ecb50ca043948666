//! Code actions: those of `ide` that the editor asks for, for what was last shown on some lines.

use std::collections::HashSet;

use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionTriggerKind};
use serde_json::json;

use super::checks::Shown;
use super::documents::Translator;
use super::uris;
use crate::ide::Analysis;
use crate::ide::actions::{self, Action, SafeFixes};

pub const METHOD: &str = "textDocument/codeAction";
pub const KINDS: [CodeActionKind; 2] = [CodeActionKind::QuickFix, CodeActionKind::SourceFixAll];

/// Each waiver is tried out with a check, and a selection may cover a whole file.
const MOST_WAIVERS: usize = 8;

/// `shown` is all that the file has. Whole lines count, so that the cursor need not be on the very word.
pub fn actions(
    analysis: &Analysis,
    translator: &Translator,
    params: &CodeActionParams,
    shown: &[Shown],
) -> Vec<CodeAction> {
    let (first, last) = (params.range.start.line, params.range.end.line);
    let here = Vec::from_iter(shown.iter().filter(|shown| {
        shown.diagnostic.range.start.line <= last && first <= shown.diagnostic.range.end.line
    }));
    let path = uris::to_path(&params.text_document.uri);
    let safe_fixes = std::cell::LazyCell::new(|| SafeFixes::of(analysis, &path));
    let shape = |action: Action, kind, shown: Option<&Shown>| {
        Some(CodeAction {
            edit: Some(translator.edits(&action.edits)?),
            title: action.title,
            kind: Some(kind),
            diagnostics: shown.map(|shown| vec![shown.diagnostic.clone()]),
            is_preferred: action.is_preferred.then_some(true),
            ..Default::default()
        })
    };
    let [quick_fix, fix_all] = KINDS;
    let mut all = Vec::new();
    if is_wanted(params, &quick_fix) {
        for shown in &here {
            let action = match shown.finding.is_fix_safe {
                true => safe_fixes.fix(analysis, &shown.finding),
                false => actions::fix(analysis, &shown.finding, false),
            };
            all.extend(action.and_then(|it| shape(it, quick_fix.clone(), Some(shown))));
        }
        let mut seen = HashSet::new();
        let is_new =
            |it: &&&Shown| seen.insert((it.finding.rule.clone(), it.diagnostic.range.start.line));
        for shown in here.iter().filter(is_new).take(MOST_WAIVERS) {
            let action = actions::waive(analysis, &shown.checked, &shown.finding);
            all.extend(action.and_then(|it| shape(it, quick_fix.clone(), Some(shown))));
        }
    }
    // An editor asks by itself at each move of the cursor, which is too often to work out all fixes.
    let is_idle = params.context.only.is_none()
        && params.context.trigger_kind == Some(CodeActionTriggerKind::Automatic);
    let is_safe = |shown: &Shown| shown.finding.is_fix_safe;
    let is_due = if is_idle { here.into_iter().any(is_safe) } else { shown.iter().any(is_safe) };
    if is_due && is_wanted(params, &fix_all) {
        all.extend(safe_fixes.all().and_then(|it| shape(it, fix_all, None)));
    }
    all
}

/// A kind in `only` stands for those below it too, as `source` does for `source.fixAll`.
fn is_wanted(params: &CodeActionParams, kind: &CodeActionKind) -> bool {
    let name = |kind: &CodeActionKind| json!(kind).as_str().unwrap_or_default().to_owned() + ".";
    let covers = |only: &CodeActionKind| name(only) == "." || name(kind).starts_with(&name(only));
    params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
}
