//! The parts of a file that an editor can fold away: brackets, long strings and runs of comments.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use bumpalo::Bump;

use super::Analysis;
use super::hcl::scan::scan;
use crate::lang::source::{Span, is_program};
use crate::lang::stack::with_room;
use crate::lang::syntax::{Kind, lex};
use crate::nomad::HOST;

pub struct Fold {
    /// From a place on the line that stays in view, to the end of the last line that is hidden.
    pub range: Range<usize>,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Brackets,
    Text,
    Comments,
}

/// In order, and each before those inside it. They come from tokens, so the file need not parse.
/// One may hide no line, if its closing mark is on the next.
pub fn folds(analysis: &Analysis, path: &Path) -> Vec<Fold> {
    let text = analysis.loader.text(path);
    let (mut folds, comments) = match path {
        _ if is_program(path) => with_room(|| in_program(&text)),
        _ if HOST.format.is_of(path) => in_hcl(&text),
        _ => return Vec::new(),
    };
    folds.extend(runs(&text, comments));
    folds.sort_by_key(|fold| (fold.range.start, Reverse(fold.range.end)));
    folds
}

type Found = (Vec<Fold>, Vec<Range<usize>>);

fn in_program(text: &str) -> Found {
    let arena = Bump::new();
    let lexed = lex(&arena, Span::NOWHERE.file, text);
    let (mut folds, mut open) = (Vec::new(), Vec::new());
    for token in &lexed.tokens {
        let range = token.span.range();
        let (start, kind) = match token.kind {
            kind if kind.closer().is_some() => {
                open.push((range.start, kind));
                continue;
            }
            Kind::Text if open.last().is_some_and(|it| it.1 == Kind::OpenTemplate) => continue,
            Kind::Text => (range.start, FoldKind::Text),
            kind if kind.is_closer() => match open.pop() {
                Some((start, Kind::OpenTemplate)) => (start, FoldKind::Text),
                Some((start, _)) => (start, FoldKind::Brackets),
                None => continue,
            },
            _ => continue,
        };
        folds.extend(enclosed(text, start..range.end, kind));
    }
    (folds, lexed.comments.iter().map(|span| span.range()).collect())
}

fn in_hcl(text: &str) -> Found {
    let scanned = scan(text);
    let folds = scanned.entries.iter().filter_map(|entry| {
        let inside = entry.inside.clone()?;
        let is_text = !entry.is_block && text[inside.clone()].contains("<<");
        enclosed(text, inside, if is_text { FoldKind::Text } else { FoldKind::Brackets })
    });
    (folds.collect(), scanned.comments)
}

/// The last line stays in view, since it has the closing mark and whatever follows that.
fn enclosed(text: &str, range: Range<usize>, kind: FoldKind) -> Option<Fold> {
    let end = range.start + text.get(range.clone())?.rfind('\n')?;
    let end = end - usize::from(text[range.start..end].ends_with('\r'));
    Some(Fold { range: range.start..end, kind })
}

/// Joins the comments that stand alone on lines next to each other.
fn runs(text: &str, comments: Vec<Range<usize>>) -> Vec<Fold> {
    let is_alone = |comment: &Range<usize>| {
        let before = text[..comment.start].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    };
    let alone = Vec::from_iter(comments.into_iter().filter(is_alone));
    let runs = alone.chunk_by(|one, next| {
        text.get(one.end..next.start).is_some_and(|gap| gap.matches('\n').count() == 1)
    });
    let whole = runs.map(|run| run[0].start..run[run.len() - 1].end);
    whole.map(|range| Fold { range, kind: FoldKind::Comments }).collect()
}
