//! The comments `# jobc: ignore` and `# jobc: ignore[rule, rule]`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Finding, Machine};
use crate::lang::data::DataFormat;
use crate::lang::diagnostic::{Code, Fix, Problem, Safety, words};
use crate::lang::source::{FileId, Span};
use crate::lang::syntax::WAIVER;

/// The waivers of each file that has had a finding, in order.
pub type Waivers<'a> = FxHashMap<FileId, Vec<Waiver<'a>>>;

/// One rule that a comment names or, if it names none, the whole comment.
pub struct Waiver<'a> {
    rule: Option<&'a str>,
    /// The rule's name, or the comment's words.
    written: Range<usize>,
    /// What to delete to be rid of it.
    removal: Range<usize>,
    covers: Range<usize>,
    is_used: bool,
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn is_comment(line: &str) -> bool {
    ["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// The end of the item that starts on the first line of code from `start`. Indentation tells most
/// of it. `long` has each value that spans lines, in order, for text that is not indented.
fn end_of_item(text: &str, start: usize, long: &[Range<usize>]) -> usize {
    let (mut end, mut next, mut margin) = (start, start, None);
    let mut long = long[long.partition_point(|value| value.start < start)..].iter().peekable();
    for line in text[start..].split_inclusive('\n') {
        let at = next;
        next += line.len();
        if line.trim().is_empty() || is_comment(line) && at >= end {
            continue;
        }
        let goes_on = ["}", "]", ")", "&", "|", "else ", "at ", "with "]
            .iter()
            .any(|it| line.trim_start().starts_with(it));
        if margin
            .is_some_and(|margin| at >= end && indentation(line) < margin + usize::from(!goes_on))
        {
            break;
        }
        (margin, end) = (margin.or(Some(indentation(line))), end.max(next));
        while let Some(value) = long.next_if(|value| value.start < next) {
            end = end.max(value.end);
        }
    }
    end
}

fn find_waivers<'a>(text: &'a str, long: impl FnOnce() -> Vec<Range<usize>>) -> Vec<Waiver<'a>> {
    let (mut waivers, long) = (Vec::new(), std::cell::LazyCell::new(long));
    let words = &WAIVER[1..];
    let mut next = 0;
    let has_any = text.contains(words);
    for line in text.split_inclusive('\n').take_while(|_| has_any) {
        let start = next;
        next += line.len();
        let Some((before, rest)) = line.rsplit_once(words) else { continue };
        let Some(code) = before.strip_suffix('#').or(before.strip_suffix("//")) else { continue };
        // With a quote after them, the words are inside a string.
        if rest.trim_end_matches([' ', ',', ']', '}', ')', '\r', '\n']).ends_with(['"', '\'']) {
            continue;
        }
        let is_alone = code.trim().is_empty();
        let covers =
            start..if is_alone { end_of_item(text, next, &long) } else { start + code.len() + 1 };
        let comment = if is_alone {
            start..next
        } else {
            start + code.trim_end().len()..start + line.trim_end().len()
        };
        let after = start + before.len() + words.len();
        let Some(list) = rest.strip_prefix('[') else {
            let written = start + code.len()..after;
            waivers.push(Waiver { rule: None, written, removal: comment, covers, is_used: false });
            continue;
        };
        let list = list.split([']', '\r', '\n']).next().unwrap_or_default();
        let mut at = after + 1;
        for entry in list.split(',') {
            let (rule, first) = (entry.trim(), at + indentation(entry));
            let removal = match at == after + 1 {
                _ if entry.len() == list.len() => comment.clone(),
                true => at..at + entry.len() + 1 + indentation(&text[at + entry.len() + 1..]),
                false => at - 1..at + entry.len(),
            };
            let written = first..first + rule.len();
            waivers.push(Waiver {
                rule: Some(rule),
                written,
                removal,
                covers: covers.clone(),
                is_used: false,
            });
            at += entry.len() + 1;
        }
    }
    waivers
}

/// Whether what a waiver covers stands in a branch, a loop or a function, which this run may not have entered.
fn is_conditional(text: &str, covers: &Range<usize>) -> bool {
    let has_choice = |line: &str| {
        let code = line.split('#').next().unwrap_or_default();
        let mut words = code.split(|it: char| !it.is_alphanumeric() && it != '_');
        words.any(|word| matches!(word, "if" | "else" | "for" | "fn" | "dynamic"))
            || code.contains(" ? ")
    };
    let mut margin = indentation(&text[covers.start..]);
    let around = text[..covers.start].lines().rev().filter(|line| {
        !line.trim().is_empty()
            && indentation(line) < margin
            && std::mem::replace(&mut margin, indentation(line)) > 0
    });
    text[covers.start..text.floor_char_boundary(covers.end)].lines().chain(around).any(has_choice)
}

impl<'a> Machine<'a> {
    fn with_waivers<T>(&self, file: FileId, work: impl FnOnce(&mut [Waiver<'a>]) -> T) -> T {
        let source = self.sources.file(file);
        let long = || {
            // A mapping's span starts at its first key, and would cover that key's siblings.
            let spans = self
                .sources
                .spans_in(file)
                .into_iter()
                .filter(|_| DataFormat::of(&source.path).is_none());
            let mut long = Vec::from_iter(
                spans
                    .map(Span::range)
                    .filter(|it| source.text.get(it.clone()).is_some_and(|it| it.contains('\n'))),
            );
            long.sort_by_key(|range| range.start);
            long
        };
        work(
            self.waivers
                .borrow_mut()
                .entry(file)
                .or_insert_with(|| find_waivers(source.text, long)),
        )
    }

    /// `by_name_only` is for a program's own `assert`, which a comment that names no rule leaves in force.
    pub(super) fn is_waived(&self, finding: &Finding, by_name_only: bool) -> bool {
        if finding.problem.rule() == Code::UnusedWaiver.rule().name {
            return false;
        }
        let operand = finding.value.and_then(|origin| self.span(origin.from));
        let mut is_waived = false;
        for span in
            finding.problem.span().into_iter().chain(operand).chain(self.span(finding.field))
        {
            self.with_waivers(span.file, |waivers| {
                let at = span.start as usize;
                let begun = waivers.partition_point(|waiver| waiver.covers.start <= at);
                self.charge(begun / 16);
                for waiver in
                    waivers[..begun].iter_mut().filter(|waiver| waiver.covers.contains(&at))
                {
                    let applies =
                        waiver.rule.map_or(!by_name_only, |rule| rule == finding.problem.rule());
                    (waiver.is_used, is_waived) = (waiver.is_used || applies, is_waived || applies);
                }
            });
        }
        is_waived
    }

    /// The file and the offset of each waiver that has waived something.
    pub fn used_waivers(&self) -> Vec<(FileId, usize)> {
        let all = self.waivers.borrow();
        let used = all.iter().flat_map(|(file, waivers)| {
            waivers.iter().filter(|it| it.is_used).map(|it| (*file, it.written.start))
        });
        used.collect()
    }

    /// Warns of each waiver in a file that has waived nothing. Call it once the diagnostics are taken.
    pub fn report_unused_waivers(&self, file: FileId, known: &[&str]) {
        let text = self.sources.file(file).text;
        let unused = |waiver: &Waiver| {
            let unknown = waiver.rule.filter(|rule| !known.contains(rule));
            let near = unknown.and_then(|rule| words::did_you_mean(rule, known.iter().copied()));
            if near.is_none() && is_conditional(text, &waiver.covers) {
                return None;
            }
            let message = match (waiver.rule, &near) {
                (Some(rule), Some(_)) => format!("there is no rule `{rule}`"),
                (Some(rule), None) => format!("there is no finding of `{rule}` here to waive"),
                (None, _) => "this comment waives nothing".to_owned(),
            };
            let problem = Problem::new(Code::UnusedWaiver, message)
                .at(Span::new(file, waiver.written.clone()), "here");
            let removal = Fix::Edits(
                vec![(Span::new(file, waiver.removal.clone()), String::new())],
                Safety::Safe,
            );
            Some(match near {
                Some(near) => problem.help(near),
                None => problem.help("remove it").fix(removal),
            })
        };
        let problems = self.with_waivers(file, |all| {
            Vec::from_iter(all.iter().filter(|it| !it.is_used).filter_map(unused))
        });
        problems.into_iter().for_each(|problem| self.complain(problem.warning()));
    }
}
