//! The lines that end in `# jobc: ignore`.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::{Finding, Machine};
use crate::lang::source::{FileId, Role, Span};
use crate::lang::syntax::WAIVER;

/// For each file that has had a finding: its waived lines in order, each up to its comment.
pub type Waivers = FxHashMap<FileId, Vec<RangeInclusive<usize>>>;

fn waived_lines(text: &str) -> Vec<RangeInclusive<usize>> {
    let mut next = 0;
    let waived = |line: &str| {
        let start = next;
        next += line.len();
        let (code, reason) = line.rsplit_once(WAIVER)?;
        // With a quote after them, the words are inside a string.
        let end = reason.trim_end_matches([' ', ',', ']', '}', ')', '\r', '\n']);
        (!end.ends_with(['"', '\''])).then(|| start..=start + code.len())
    };
    text.split_inclusive('\n').filter_map(waived).collect()
}

impl Machine<'_> {
    pub(super) fn is_waived(&self, finding: &Finding) -> bool {
        let has_waiver = |span: Span| {
            let (mut waivers, at) = (self.waivers.borrow_mut(), span.start as usize);
            let lines = waivers
                .entry(span.file)
                .or_insert_with(|| waived_lines(self.sources.file(span.file).text));
            lines
                .get(lines.partition_point(|line| *line.end() < at))
                .is_some_and(|line| line.contains(&at))
        };
        let operand = finding.value.and_then(|origin| self.span(origin.from));
        finding.demanded_by != Role::Policy
            && finding.problem.span().into_iter().chain(operand).any(has_waiver)
    }
}
