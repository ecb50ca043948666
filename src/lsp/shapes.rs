//! The answers of `ide`, in the protocol's shapes.

use gen_lsp_types::{self as protocol, CompletionItemKind, MarkupContent, MarkupKind};

use super::lines::Lines;
use crate::ide::completion::{Completion, CompletionKind, Completions};
use crate::ide::folding::{Fold, FoldKind};
use crate::ide::hints::Hint;
use crate::ide::hover::Hover;
use crate::ide::outline::{Symbol, SymbolKind};
use crate::ide::{About, Signature};

pub fn symbols(found: Vec<Symbol>, lines: &Lines) -> Vec<protocol::DocumentSymbol> {
    let symbol = |symbol: Symbol| {
        let kind = match symbol.kind {
            SymbolKind::Field => protocol::SymbolKind::Field,
            SymbolKind::Record => protocol::SymbolKind::Struct,
            SymbolKind::Let => protocol::SymbolKind::Variable,
            SymbolKind::Function => protocol::SymbolKind::Function,
        };
        let (range, name_range) = (lines.range(&symbol.range), lines.range(&symbol.name_range));
        let children = Some(symbols(symbol.children, lines));
        protocol::DocumentSymbol::new(
            symbol.name,
            None,
            kind,
            None,
            None,
            range,
            name_range,
            children,
        )
    };
    found.into_iter().map(symbol).collect()
}

pub fn completions(found: Completions, lines: &Lines) -> Vec<protocol::CompletionItem> {
    let range = lines.range(&found.range);
    let item = |(rank, Completion { about, kind, snippet })| protocol::CompletionItem {
        kind: Some(match kind {
            _ if about.is_function => CompletionItemKind::Function,
            CompletionKind::Field => CompletionItemKind::Field,
            CompletionKind::Name => CompletionItemKind::Variable,
            CompletionKind::Value => CompletionItemKind::EnumMember,
            CompletionKind::Keyword => CompletionItemKind::Keyword,
            CompletionKind::File => CompletionItemKind::File,
            CompletionKind::Folder => CompletionItemKind::Folder,
        }),
        detail: Some(about.signature.trim_start_matches([':', ' ']).to_owned())
            .filter(|it| !it.is_empty()),
        documentation: documentation(&about.doc),
        sort_text: Some(format!("{rank:05}")),
        // What is typed outside quotes has none to match.
        filter_text: Some(about.name.trim_matches('"').to_owned()),
        insert_text_format: snippet.is_some().then_some(protocol::InsertTextFormat::Snippet),
        text_edit: Some(
            protocol::TextEdit { range, new_text: snippet.unwrap_or(about.name.clone()) }.into(),
        ),
        label: about.name,
        ..Default::default()
    };
    found.items.into_iter().enumerate().map(item).collect()
}

pub fn hover(hover: &Hover, lines: &Lines) -> protocol::Hover {
    let parts =
        [code(&heading(&hover.about)), prose(&hover.about.doc), code(&hover.values.join("\n"))];
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    protocol::Hover {
        contents: markdown(parts.join("\n\n")).into(),
        range: Some(lines.range(&hover.range)),
    }
}

pub fn signature(signature: &Signature) -> protocol::SignatureHelp {
    let (mut label, mut parameters) = (format!("{}(", signature.name), Vec::new());
    let length = |text: &str| text.encode_utf16().count() as u32;
    for parameter in &signature.parameters {
        label += if parameters.is_empty() { "" } else { ", " };
        let start = length(&label);
        label += &heading(parameter);
        let label = (start, length(&label)).into();
        parameters.push(protocol::ParameterInformation { label, documentation: None });
    }
    let only = protocol::SignatureInformation {
        label: format!("{label}){}", signature.result),
        documentation: documentation(&signature.doc),
        parameters: Some(parameters),
        active_parameter: None,
    };
    let active = signature.active.unwrap_or(signature.parameters.len()) as u32;
    protocol::SignatureHelp {
        signatures: vec![only],
        active_signature: Some(0),
        active_parameter: Some(active.into()),
    }
}

/// An editor folds whole lines, and has one fold for each line that stays in view.
pub fn folds(found: Vec<Fold>, lines: &Lines) -> Vec<protocol::FoldingRange> {
    let fold = |Fold { range, kind }| protocol::FoldingRange {
        start_line: lines.position(range.start).line,
        end_line: lines.position(range.end).line,
        kind: (kind == FoldKind::Comments).then_some(protocol::FoldingRangeKind::Comment),
        ..Default::default()
    };
    let mut folds = Vec::from_iter(found.into_iter().map(fold));
    folds.retain(|fold| fold.start_line < fold.end_line);
    folds.dedup_by_key(|fold| fold.start_line);
    folds
}

pub fn hint(hint: Hint, lines: &Lines) -> serde_json::Value {
    let position = lines.position(hint.offset);
    serde_json::json!({ "position": position, "label": hint.label, "paddingLeft": true })
}

/// Markdown without the fences around its code.
pub fn plain_text(markdown: &str) -> String {
    let mut open = None;
    let lines = markdown.lines().filter(|line| {
        let fence = &line[..line.len() - line.trim_start_matches('`').len()];
        let is_fence = open.map_or(fence.len() >= 3, |open| *line == open);
        if is_fence {
            open = open.xor(Some(fence));
        }
        !is_fence
    });
    Vec::from_iter(lines).join("\n")
}

fn heading(about: &About) -> String {
    format!("{}{}", about.name, about.signature)
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn documentation(doc: &str) -> Option<protocol::Documentation> {
    (!doc.is_empty()).then(|| markdown(prose(doc)).into())
}

/// Markdown takes indented lines for code only after a blank one.
fn prose(doc: &str) -> String {
    let lines: Vec<&str> = doc.lines().collect();
    let runs = lines.chunk_by(|one, next| one.starts_with("    ") == next.starts_with("    "));
    runs.map(|run| run.join("\n")).collect::<Vec<_>>().join("\n\n")
}

/// The fence is longer than any that a user's string holds.
fn code(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    if text.is_empty() { String::new() } else { format!("{fence}jobc\n{text}\n{fence}") }
}
