//! Errors as values, and how the reported ones become one error for each mistake.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Machine, Origin};
use crate::diagnostic::{Code, Diagnostic, Problem, Publisher, Severity};
use crate::source::{Role, Site, Span};

const WAIVER: &str = "# jobc: ignore";

/// An error that has happened, and that nobody need hear of unless it reaches the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fault(u32);

pub type Outcome<T> = Result<T, Fault>;

impl Fault {
    /// Follows from an error that was reported before evaluation.
    pub const REPORTED: Fault = Fault(u32::MAX);
}

/// A problem, and what tells whether another is the same mistake.
pub struct Finding {
    pub problem: Problem,
    /// What was broken. Problems of one kind, in one place, about one rule are one mistake.
    pub rule: Site,
    /// The value at fault, if the main label is on it.
    pub value: Option<Origin>,
    /// The path of a field that lacks something.
    pub lacking: Option<String>,
    /// The path that a misplaced field was meant for.
    pub meant_for: Option<String>,
    /// Whose demand it is. `# jobc: ignore` waives the stdlib's, and never a policy's.
    pub demanded_by: Role,
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Finding {
        Finding {
            problem,
            rule: Site::NONE,
            value: None,
            lacking: None,
            meant_for: None,
            demanded_by: Role::User,
        }
    }
}

enum Entry {
    One(Box<Finding>),
    Both(Fault, Fault),
    Reported,
}

#[derive(Default)]
pub struct Faults {
    entries: Vec<Entry>,
    reported: Vec<Finding>,
    /// How often anything was reported, repeats included.
    reports: usize,
    /// Each computed value that has an operand from elsewhere.
    derivations: Vec<Origin>,
    secrets: FxHashSet<Site>,
    missing_inputs_are_warnings: bool,
}

impl Machine<'_> {
    #[cold]
    pub fn fault(&self, finding: impl Into<Finding>) -> Fault {
        let entries = &mut self.faults.borrow_mut().entries;
        entries.push(Entry::One(Box::new(finding.into())));
        Fault(entries.len() as u32 - 1)
    }

    #[cold]
    pub fn join(&self, first: Option<Fault>, second: Fault) -> Fault {
        let Some(first) = first.filter(|first| *first != second) else { return second };
        let entries = &mut self.faults.borrow_mut().entries;
        entries.push(Entry::Both(first, second));
        Fault(entries.len() as u32 - 1)
    }

    /// Both results, or the faults of both.
    #[inline]
    pub fn both<A, B>(&self, first: Outcome<A>, second: Outcome<B>) -> Outcome<(A, B)> {
        match (first, second) {
            (Ok(first), Ok(second)) => Ok((first, second)),
            (Err(fault), Ok(_)) => Err(fault),
            (first, Err(fault)) => Err(self.join(first.err(), fault)),
        }
    }

    /// Every result, or the faults of all that have one.
    pub fn all<T, C: FromIterator<T>>(
        &self,
        outcomes: impl Iterator<Item = Outcome<T>>,
    ) -> Outcome<C> {
        let mut faults = None;
        let results = outcomes.filter_map(|outcome| {
            outcome.map_err(|fault| faults = Some(self.join(faults, fault))).ok()
        });
        let results = results.collect();
        faults.map_or(Ok(results), Err)
    }

    pub fn report(&self, fault: Fault) {
        self.report_if(fault, |_| true);
    }

    /// Reports the parts of a fault that are of the chosen kinds.
    #[cold]
    pub fn report_if(&self, fault: Fault, is_wanted: impl Fn(Code) -> bool) {
        let faults = &mut *self.faults.borrow_mut();
        faults.reports += 1;
        let (mut pending, mut seen) = (vec![fault], FxHashSet::default());
        while let Some(Fault(index)) = pending.pop() {
            match faults.entries.get_mut(index as usize) {
                Some(Entry::Both(first, second)) if seen.insert(index) => {
                    pending.extend([*second, *first])
                }
                Some(entry) if matches!(&*entry, Entry::One(finding) if is_wanted(finding.problem.code)) => {
                    if let Entry::One(finding) = std::mem::replace(entry, Entry::Reported) {
                        faults.reported.push(*finding);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn complain(&self, finding: impl Into<Finding>) {
        self.report(self.fault(finding));
    }

    /// Fails, unless Nomad's server would take the value and the run is lenient: then it warns.
    pub fn refuse(&self, finding: impl Into<Finding>, is_late: bool) -> Outcome<()> {
        let finding = finding.into();
        if (is_late || finding.demanded_by == Role::Stdlib) && self.is_waived(&finding) {
            return Ok(());
        }
        if !(is_late && self.settings.lenient) {
            return Err(self.fault(finding));
        }
        self.complain(Finding { problem: finding.problem.warning(), ..finding });
        Ok(())
    }

    pub(super) fn has_errors(&self) -> bool {
        self.faults
            .borrow()
            .reported
            .iter()
            .any(|finding| finding.problem.severity == Severity::Error)
    }

    fn is_waived(&self, finding: &Finding) -> bool {
        let has_waiver = |span: Span| {
            let rest =
                self.sources.file(span.file).text.get(span.start as usize..).unwrap_or_default();
            let comment = rest.lines().next().and_then(|line| line.rsplit_once(WAIVER));
            // With a quote after them, the words are inside a string.
            comment.is_some_and(|(_, reason)| {
                !reason.trim_end_matches([' ', ',', ']', '}', ')']).ends_with(['"', '\''])
            })
        };
        let operand = finding.value.and_then(|origin| self.span(origin.from));
        finding.demanded_by != Role::Policy
            && finding.problem.span().into_iter().chain(operand).any(has_waiver)
    }

    pub fn missing_inputs_are_warnings(&self) {
        self.faults.borrow_mut().missing_inputs_are_warnings = true;
    }

    /// Does the work, and takes back what it reported of the kinds that are not wanted.
    pub fn reporting_only(&self, is_wanted: impl Fn(Code) -> bool, work: impl FnOnce()) {
        let before = self.faults.borrow().reported.len();
        work();
        self.faults
            .borrow_mut()
            .reported
            .extract_if(before.., |finding| !is_wanted(finding.problem.code))
            .for_each(drop);
    }

    /// Does the work, and tells whether it reported nothing.
    pub(super) fn is_quiet(&self, work: impl FnOnce()) -> bool {
        let before = self.faults.borrow().reports;
        work();
        self.faults.borrow().reports == before
    }

    pub(super) fn note_derivation(&self, origin: Origin) {
        self.faults.borrow_mut().derivations.push(origin);
    }

    /// Keeps the text at a secret's origin out of excerpts.
    pub(super) fn hide(&self, origin: Origin) {
        self.faults.borrow_mut().secrets.extend([origin.at, origin.from]);
    }

    /// Everything reported, once each, in the order of the files.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let Faults { mut reported, derivations, secrets, missing_inputs_are_warnings, .. } =
            self.faults.take();
        let findings = self.findings.take();
        self.move_blame(&mut reported, &derivations);

        let excused: FxHashSet<String> =
            reported.iter().filter_map(|finding| finding.meant_for.clone()).collect();
        let bad_values: FxHashSet<Site> =
            reported.iter().filter_map(|finding| Some(finding.value?.at)).collect();
        reported.retain(|finding| {
            let is_absence = matches!(
                finding.problem.code,
                Code::MissingField
                    | Code::NoSuchField
                    | Code::Assert
                    | Code::Job
                    | Code::UndeclaredInput
                    | Code::Unset
            );
            let is_follow_on = is_absence && findings.has_lost_items
                || finding.lacking.as_ref().is_some_and(|path| excused.contains(path))
                || finding.value.is_some_and(|origin| {
                    origin.from != Site::NONE && bad_values.contains(&origin.from)
                });
            !is_follow_on
        });

        let mut seen = FxHashSet::default();
        let mut problems = findings.problems;
        for mut finding in reported {
            if missing_inputs_are_warnings && finding.problem.code == Code::MissingInput {
                finding.problem.severity = Severity::Warning;
            }
            if finding.problem.severity == Severity::Warning && self.is_waived(&finding) {
                continue;
            }
            let Finding { problem, rule, .. } = finding;
            let text = problem.main.is_none().then(|| problem.message.clone());
            if seen.insert((problem.code, problem.severity, problem.span(), rule, text)) {
                problems.push(problem);
            }
        }
        problems.sort_by_key(Problem::span);
        let hidden: Vec<Span> = secrets.into_iter().filter_map(|site| self.span(site)).collect();
        let mut publisher = Publisher::new(&self.sources, hidden);
        problems.into_iter().map(|problem| publisher.publish(problem)).collect()
    }

    /// An expression that gives a bad value every time is the mistake. If it also gives good ones,
    /// the mistake is the operand.
    fn move_blame(&self, reported: &mut [Finding], derivations: &[Origin]) {
        let failed: FxHashSet<Origin> =
            reported.iter().filter_map(|finding| finding.value).collect();
        let mut also_passes: FxHashMap<Site, bool> =
            failed.iter().map(|origin| (origin.at, false)).collect();
        for origin in
            derivations.iter().filter(|origin| !failed.is_empty() && !failed.contains(origin))
        {
            also_passes.entry(origin.at).and_modify(|passes| *passes = true);
        }
        let direct: FxHashSet<Site> = failed.iter().map(|origin| origin.at).collect();
        for finding in reported {
            let Some(Origin { at, from }) = finding.value else { continue };
            let Some(operand) = self.span(from) else { continue };
            let problem = &mut finding.problem;
            problem.related.insert(0, (operand, "it is computed from this".to_owned()));
            if also_passes[&at]
                && !direct.contains(&from)
                && let Some(main) = &mut problem.main
            {
                std::mem::swap(main, &mut problem.related[0]);
            }
        }
    }
}
