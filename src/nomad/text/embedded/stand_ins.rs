//! Fills a draft's gaps, and finds the flaw that no other filling would mend.
//!
//! An action is taken to give one whole thing that suits its place, or one of its own strings. It
//! does not close a quote or a bracket that the text opened.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::drafts::{Draft, Gap};
use super::{Budget, Format, line_around};
use crate::nomad::text::Flaw;

/// The first number for a gap. Each has its own, so that no key is repeated, and four digits suit
/// a `\u`.
const FIRST_NUMBER: usize = 1000;

/// What `envsubst`, `sed` or a second template engine may fill in before the file is parsed.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\{\{[^\n]*?\}\}|\$W*\{[^}\n]*\}|\$\([^)\n]*\)|\$W+|@W+@|%W+%|__W+__";
    Regex::new(&pattern.replace('W', "[0-9A-Za-z_]")).expect("the pattern is valid")
});

/// Whether another engine's blocks decide which parts of the text stay.
fn has_foreign_blocks(text: &str) -> bool {
    let starts_block = |inside: &str| {
        let inside = inside.trim_start_matches(['-', '~', ' ']);
        ["if ", "range ", "with ", "define ", "#", "/"].iter().any(|it| inside.starts_with(it))
    };
    ["{%", "<%", "%{ "].iter().any(|mark| text.contains(mark))
        || text.split("{{").skip(1).any(starts_block)
}

/// `printf`'s format with a number for each verb.
fn formatted(literal: &str) -> String {
    ["%s", "%d", "%v"].iter().fold(literal.replace("%q", "\"1\""), |it, verb| it.replace(verb, "1"))
}

/// A flaw, as far as the fillings that were tried have got.
pub struct Failure {
    pub flaw: Flaw,
    pub text: String,
    /// Where each gap's filling lies in `text`, and where the gap lies in the draft.
    fillings: Vec<(Range<usize>, Range<usize>)>,
}

impl Failure {
    /// Where an offset of the filled text lies in the draft.
    pub fn in_draft(&self, at: usize) -> usize {
        match self.fillings.iter().rfind(|(filling, _)| filling.start <= at) {
            Some((filling, gap)) if at < filling.end => gap.start,
            Some((filling, gap)) => gap.end + at - filling.end,
            None => at,
        }
    }

    fn progress(&self) -> usize {
        self.in_draft(self.flaw.bytes.start)
    }

    /// Whether an action could give something that is no stand-in, and so mend the flaw.
    fn is_in_doubt(&self, format: &Format) -> bool {
        let at = self.flaw.bytes.start;
        self.fillings.iter().any(|(filling, _)| {
            let line = line_around(&self.text, filling.start);
            let is_first = self.text[line.start..filling.start].trim().is_empty();
            let is_last = self.text[filling.end..line.end.max(filling.end)].trim().is_empty();
            filling.contains(&at)
                || is_first && (line.start..=line.end).contains(&at)
                || is_first && is_last && line.start < at && format.spans_lines
        })
    }
}

/// The gaps of the actions, and those of the placeholders that do not overlap one.
fn with_placeholders<'t>(draft: &Draft<'t>) -> Vec<Gap<'t>> {
    let mut gaps = draft.gaps.clone();
    let found = PLACEHOLDER.find_iter(&draft.text);
    gaps.extend(found.map(|it| Gap { bytes: it.range(), literals: Vec::new() }));
    gaps.sort_by_key(|gap| (gap.bytes.start, gap.bytes.end));
    // An action inside a placeholder is a part of it.
    gaps.dedup_by(|later, earlier| later.bytes.start < earlier.bytes.end);
    gaps
}

struct Trial<'t> {
    text: &'t str,
    gaps: &'t [Gap<'t>],
    format: &'t Format,
    budget: &'t Budget<'t>,
    fillings: Vec<String>,
}

impl<'t> Trial<'t> {
    fn new(text: &'t str, gaps: &'t [Gap], format: &'t Format, budget: &'t Budget) -> Self {
        let mut trial = Trial { text, gaps, format, budget, fillings: Vec::new() };
        trial.fillings = (0..gaps.len()).filter_map(|gap| trial.stand_ins(gap).next()).collect();
        trial
    }

    /// What may fill a gap, the likeliest first.
    fn stand_ins(&self, index: usize) -> impl Iterator<Item = String> + use<'t> {
        let (gap, number) = (&self.gaps[index], (FIRST_NUMBER + index).to_string());
        let usual = (self.format.stand_ins)(&self.text[..gap.bytes.start]);
        let own = gap.literals.iter().map(|literal| formatted(literal));
        usual.iter().map(move |it| it.replace('N', &number)).chain(own)
    }

    /// `None` if the text parses, or cannot be judged.
    fn parse(&self) -> Option<Failure> {
        let (mut text, mut fillings, mut at) = (String::new(), Vec::new(), 0);
        for (gap, filling) in self.gaps.iter().zip(&self.fillings) {
            text.push_str(&self.text[at..gap.bytes.start]);
            fillings.push((text.len()..text.len() + filling.len(), gap.bytes.clone()));
            text.push_str(filling);
            at = gap.bytes.end;
        }
        text.push_str(&self.text[at..]);
        self.budget.pay(text.len())?;
        let flaw = (self.format.first_flaw)(&text, self.budget)?;
        Some(Failure { flaw, text, fillings })
    }

    /// Whether a gap is on the flaw's line or the one before, or may write marks that reach further.
    fn is_suspect(&self, gap: &Gap, at: usize) -> bool {
        let line = line_around(self.text, at);
        let above = line_around(self.text, self.text[..line.start].trim_end().len());
        let has_marks = |literal: &&str| literal.contains(|c| "\"'`()[]{};\n".contains(c));
        (above.start..=line.end).contains(&gap.bytes.start) || gap.literals.iter().any(has_marks)
    }

    /// Changes one gap at a time, for as long as that moves the flaw further on.
    fn lasting_failure(&mut self) -> Option<Failure> {
        let mut failure = self.parse()?;
        'moved: loop {
            let at = failure.progress();
            for (index, gap) in self.gaps.iter().enumerate().rev() {
                self.budget.pay(self.text.len() / 16)?;
                if !self.is_suspect(gap, at) {
                    continue;
                }
                for stand_in in self.stand_ins(index) {
                    if stand_in == self.fillings[index] {
                        continue;
                    }
                    let before = std::mem::replace(&mut self.fillings[index], stand_in);
                    let next = self.parse()?;
                    if next.progress() > at {
                        failure = next;
                        continue 'moved;
                    }
                    self.fillings[index] = before;
                }
            }
            return (!failure.is_in_doubt(self.format)).then_some(failure);
        }
    }
}

/// `None` if some filling parses, or may.
pub fn failure(draft: &Draft, format: &Format, budget: &Budget) -> Option<Failure> {
    let mut trial = Trial::new(&draft.text, &draft.gaps, format, budget);
    if !format.has_placeholders {
        return trial.lasting_failure();
    }
    // Most texts parse at once, and need no search for placeholders.
    trial.parse().filter(|_| !has_foreign_blocks(&draft.text))?;
    Trial::new(&draft.text, &with_placeholders(draft), format, budget).lasting_failure()
}
