//! Long texts line by line, and lists element by element.

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use super::tree::Scalar;
use super::{Line, Secrets};
use crate::lang::eval::MASK;

const CONTEXT: usize = 2;

/// The lines to compare, and those to show in their place.
struct Side<'t> {
    compared: Vec<&'t str>,
    shown: Vec<&'t str>,
    /// Whether the other side holds a Secret and this side marks none, so any line may be one.
    may_be_secret: bool,
    secrets: &'t Secrets,
}

fn lines_of(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn side<'t>(own: Option<&'t Scalar>, other: Option<&Scalar>, secrets: &'t Secrets) -> Side<'t> {
    let real = lines_of(own.map_or("", |own| &own.text));
    let shown = lines_of(own.map_or("", Scalar::shown));
    let is_marked = |side: Option<&Scalar>| side.is_some_and(|side| side.masked.is_some());
    // A Secret of several lines has a mask of one.
    let compared = if real.len() == shown.len() { real } else { shown.clone() };
    Side { compared, shown, may_be_secret: is_marked(other) && !is_marked(own), secrets }
}

pub fn between(old: Option<&Scalar>, new: Option<&Scalar>, secrets: [&Secrets; 2]) -> Vec<Line> {
    let has_both = old.is_some() && new.is_some();
    let (old, new) = (side(old, new, secrets[0]), side(new, old, secrets[1]));
    let show = |side: &Side, line: &str| side.secrets.mask(line.strip_suffix('\n').unwrap_or(line));
    // If only one text ends in a line break, say so: the last lines may differ in nothing else.
    let lacks_break = |side: &Side| side.compared.last().is_some_and(|it| !it.ends_with('\n'));
    let marks_end = has_both && lacks_break(&old) != lacks_break(&new);
    // A line that takes the place of one with a Secret may hold the same, unmarked.
    let alone = |side: &Side, index: usize, faces_secret: bool| match side.shown[index] {
        _ if side.may_be_secret || faces_secret => MASK.text.into(),
        line if marks_end && !line.ends_with('\n') => show(side, line) + " (no final line break)",
        line => show(side, line),
    };

    let steps = capture_diff_slices(Algorithm::Myers, &old.compared, &new.compared);
    let mut lines = Vec::new();
    for group in group_diff_ops(steps, CONTEXT) {
        lines.extend((!lines.is_empty()).then_some(Line::Gap));
        for (tag, from, to) in group.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                lines.extend(from.zip(to).map(|(from, to)| {
                    let is_plain = old.shown[from] == old.compared[from];
                    Line::Same(show(&old, if is_plain { new.shown[to] } else { old.shown[from] }))
                }));
                continue;
            }
            let [in_old, in_new] = [&old.shown[from.clone()], &new.shown[to.clone()]]
                .map(|lines| lines.iter().any(|line| line.contains(MASK.text)));
            lines.extend(from.map(|at| Line::Removed(alone(&old, at, in_new && !in_old))));
            lines.extend(to.map(|at| Line::Added(alone(&new, at, in_old && !in_new))));
        }
    }
    lines
}

/// The elements that differ between two lists, as `shown` has them. Empty if none stays.
pub fn of_lists([old, new]: [&[Scalar]; 2], shown: [Vec<String>; 2]) -> Vec<Line> {
    let [old, new] =
        [old, new].map(|side| Vec::from_iter(side.iter().map(|it| (&it.text, it.is_string))));
    let steps = capture_diff_slices(Algorithm::Myers, &old, &new);
    let mut lines = Vec::new();
    if steps.iter().all(|step| step.tag() != DiffTag::Equal) {
        return lines;
    }
    let mut done = 0;
    for (tag, from, to) in group_diff_ops(steps, CONTEXT).iter().flatten().map(DiffOp::as_tag_tuple)
    {
        lines.extend((from.start > done).then_some(Line::Gap));
        done = done.max(from.end);
        let [removed, added] = [&shown[0][from], &shown[1][to]].map(|it| it.iter().cloned());
        match tag {
            DiffTag::Equal => lines.extend(added.map(Line::Same)),
            _ => lines.extend(removed.map(Line::Removed).chain(added.map(Line::Added))),
        }
    }
    lines.extend((done < old.len()).then_some(Line::Gap));
    lines
}
