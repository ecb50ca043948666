//! Errors as values.

use rustc_hash::FxHashSet;

use super::{Machine, Origin};
use crate::lang::diagnostic::{Code, Level, Problem, Severity};
use crate::lang::source::{Role, Site, Span};

/// The memory that a finding takes, with its labels and the copies made to report it.
const BYTES_PER_FINDING: usize = 1024;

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
    /// Where the field that holds the value is written, if that is elsewhere. A waiver there counts too.
    pub field: Site,
    /// Whether its rule is off unless a project turns it on.
    pub is_optional: bool,
    /// The path of a field that lacks something.
    pub lacking: Option<String>,
    /// The path that a misplaced field was meant for. Nothing is reported as lacking at or below it.
    pub meant_for: Option<String>,
    /// Whose demand it is. `# jobc: ignore` waives the stdlib's, and never a policy's.
    pub demanded_by: Role,
    /// It counts only if the read of a field at this site does, or does not, succeed elsewhere.
    pub only_if_read_succeeds: Option<(Site, bool)>,
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Finding {
        Finding {
            problem,
            rule: Site::NONE,
            value: None,
            field: Site::NONE,
            is_optional: false,
            lacking: None,
            meant_for: None,
            demanded_by: Role::User,
            only_if_read_succeeds: None,
        }
    }
}

impl Finding {
    fn is_error(&self) -> bool {
        self.problem.severity == Severity::Error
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
    pub reported: Vec<Finding>,
    /// What the checker found. It is reported only where evaluation finds nothing.
    pub held_back: Vec<(Finding, [Site; 3])>,
    /// How often anything was reported, repeats included.
    reports: usize,
    /// How many of the reported are errors.
    errors: usize,
    /// Each computed value that has an operand from elsewhere.
    pub derivations: Vec<Origin>,
    pub secrets: FxHashSet<Site>,
    pub successful_reads: FxHashSet<Site>,
    /// The kinds of error that are only warnings in this run.
    softened: Vec<Code>,
    /// An error that was waived or taken back counts too.
    has_met_an_error: bool,
}

impl Faults {
    /// Leaves the faults themselves, which cells still hold.
    pub fn take_reports(&mut self) -> Faults {
        let (entries, has_met_an_error) =
            (std::mem::take(&mut self.entries), self.has_met_an_error);
        std::mem::replace(self, Faults { entries, has_met_an_error, ..Faults::default() })
    }
}

impl Machine<'_> {
    #[cold]
    pub fn fault(&self, finding: impl Into<Finding>) -> Fault {
        let finding: Finding = finding.into();
        let Problem { message, help, .. } = &finding.problem;
        self.hold(BYTES_PER_FINDING + message.len() + help.as_ref().map_or(0, String::len));
        let entries = &mut self.faults.borrow_mut().entries;
        entries.push(Entry::One(Box::new(finding)));
        Fault(entries.len() as u32 - 1)
    }

    #[cold]
    pub fn join(&self, first: Option<Fault>, second: Fault) -> Fault {
        let Some(first) = first.filter(|first| *first != second) else { return second };
        let entries = &mut self.faults.borrow_mut().entries;
        entries.push(Entry::Both(first, second));
        Fault(entries.len() as u32 - 1)
    }

    #[inline]
    pub(in crate::lang) fn keep_fault(&self, faults: &mut Option<Fault>, outcome: Outcome<()>) {
        if let Err(fault) = outcome {
            *faults = Some(self.join(*faults, fault));
        }
    }

    /// Both results, or the faults of both.
    #[inline]
    pub(in crate::lang) fn both<A, B>(
        &self,
        first: Outcome<A>,
        second: Outcome<B>,
    ) -> Outcome<(A, B)> {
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
    pub(in crate::lang) fn report_if(&self, fault: Fault, is_wanted: impl Fn(Code) -> bool) {
        let faults = &mut *self.faults.borrow_mut();
        faults.reports += 1;
        let (mut pending, mut seen) = (vec![fault], FxHashSet::default());
        while let Some(Fault(index)) = pending.pop() {
            match faults.entries.get_mut(index as usize) {
                Some(Entry::Both(first, second)) if seen.insert(index) => {
                    pending.extend([*second, *first])
                }
                Some(entry) if matches!(&*entry, Entry::One(finding) if is_wanted(finding.problem.code)) => {
                    if let Entry::One(mut finding) = std::mem::replace(entry, Entry::Reported) {
                        if faults.softened.contains(&finding.problem.code) {
                            finding.problem.severity = Severity::Warning;
                        }
                        faults.has_met_an_error |= finding.is_error();
                        faults.errors += usize::from(finding.is_error());
                        faults.reported.push(*finding);
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether every part of a fault is of the chosen kinds, and still to be reported.
    pub fn is_unreported_and_only(&self, fault: Fault, is_chosen: impl Fn(Code) -> bool) -> bool {
        let entries = &self.faults.borrow().entries;
        let (mut pending, mut seen) = (vec![fault], FxHashSet::default());
        while let Some(Fault(index)) = pending.pop() {
            match entries.get(index as usize) {
                _ if !seen.insert(index) => {}
                Some(Entry::Both(first, second)) => pending.extend([*first, *second]),
                Some(Entry::One(finding)) if is_chosen(finding.problem.code) => {}
                _ => return false,
            }
        }
        true
    }

    pub fn complain(&self, finding: impl Into<Finding>) {
        self.report(self.fault(finding));
    }

    /// Fails, unless the finding is only a warning in this run, or is waived.
    pub fn refuse(&self, finding: impl Into<Finding>, is_late: bool) -> Outcome<()> {
        match self.weigh(finding.into(), is_late) {
            Some(finding) if finding.is_error() => return Err(self.fault(finding)),
            Some(finding) => self.complain(finding),
            None => {}
        }
        Ok(())
    }

    /// Keeps what the checker found, for the case that evaluation does not come upon it.
    /// `keys` are the names of the field and of those around it, where evaluation may point instead.
    pub(in crate::lang) fn hold_back(&self, finding: Finding, is_late: bool, keys: [Site; 3]) {
        let finding = self.weigh(finding, is_late);
        self.faults.borrow_mut().held_back.extend(finding.map(|finding| (finding, keys)));
    }

    /// The finding with the severity that it has in this run, or None if it is waived.
    fn weigh(&self, mut finding: Finding, is_late: bool) -> Option<Finding> {
        if !finding.is_error() {
            return Some(finding);
        }
        // A broken contract of the user's own is never passed over: other code relies on it.
        let is_the_hosts = is_late || finding.demanded_by == Role::Stdlib;
        let may_give_way = is_the_hosts
            || matches!(finding.problem.code, Code::Assert | Code::NeverEqual | Code::MayBeNull);
        let level = may_give_way.then(|| self.chosen_level(&finding, !is_the_hosts)).flatten();
        if level == Some(Level::Off) {
            self.faults.borrow_mut().has_met_an_error = true;
            return None;
        }
        if level.map_or(is_late && self.settings.lenient, |level| level == Level::Warning) {
            finding.problem.severity = Severity::Warning;
        }
        Some(finding)
    }

    /// The level that a waiver or the project gives a finding. A policy's can only be raised.
    pub(super) fn chosen_level(&self, finding: &Finding, by_name_only: bool) -> Option<Level> {
        let level = self.settings.levels.get(finding.problem.rule()).copied();
        match finding.demanded_by {
            Role::Policy => level.filter(|level| *level == Level::Error),
            _ if self.is_waived(finding, by_name_only) => Some(Level::Off),
            _ => level.or(finding.is_optional.then_some(Level::Off)),
        }
    }

    /// A fault is reported only once, so after this the machine must start afresh for another program.
    pub fn has_met_an_error(&self) -> bool {
        self.faults.borrow().has_met_an_error
    }

    /// Whether anything failed, even if that is only a warning in this run.
    pub fn has_failures(&self) -> bool {
        let is_failure = |it: &Finding| it.is_error() || it.problem.code.is_unknown();
        self.faults.borrow().reported.iter().any(is_failure)
    }

    pub fn error_count(&self) -> usize {
        self.faults.borrow().errors
    }

    /// Makes a kind of error a warning when it is reported. What depends on it stays uncomputed.
    pub fn soften(&self, code: Code) {
        let softened = &mut self.faults.borrow_mut().softened;
        softened.push(code);
        softened.extend((code == Code::MissingInput).then_some(Code::UnknownValue));
    }

    /// Reports a fault, and succeeds if nothing worse than unknown values has been met.
    pub fn pass_over_unknown(&self, fault: Fault) -> Outcome<()> {
        self.report(fault);
        let faults = self.faults.borrow();
        let has_unknown = faults.reported.iter().any(|it| it.problem.code == Code::UnknownValue);
        if has_unknown && faults.errors == 0 { Ok(()) } else { Err(fault) }
    }

    /// Runs the checker, and keeps only the wanted findings, as warnings.
    pub fn holding_back_as_warnings(
        &self,
        is_wanted: impl Fn(&Problem) -> bool,
        check: impl FnOnce(),
    ) {
        let before = self.faults.borrow().held_back.len();
        self.reporting_only(|_| false, check);
        let held_back = &mut self.faults.borrow_mut().held_back;
        held_back.extract_if(before.., |(finding, _)| !is_wanted(&finding.problem)).for_each(drop);
        held_back[before..].iter_mut().for_each(|(it, _)| it.problem.severity = Severity::Warning);
    }

    /// Does the work, and takes back what it reported of the kinds that are not wanted.
    pub fn reporting_only(&self, is_wanted: impl Fn(Code) -> bool, work: impl FnOnce()) {
        let before = self.faults.borrow().reported.len();
        work();
        let faults = &mut *self.faults.borrow_mut();
        let unwanted =
            faults.reported.extract_if(before.., |finding| !is_wanted(finding.problem.code));
        faults.errors -= unwanted.filter(Finding::is_error).count();
    }

    /// Does the work, and tells whether it reported nothing.
    pub(super) fn is_quiet(&self, work: impl FnOnce()) -> bool {
        self.noting_quiet(work).1
    }

    /// The same, with the work's result.
    pub(super) fn noting_quiet<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let before = self.faults.borrow().reports;
        (work(), self.faults.borrow().reports == before)
    }

    pub(super) fn note_derivation(&self, origin: Origin) {
        self.faults.borrow_mut().derivations.push(origin);
    }

    pub(super) fn note_successful_read(&self, site: Site) {
        self.faults.borrow_mut().successful_reads.insert(site);
    }

    /// Where the secrets that have been met are written.
    pub fn hidden(&self) -> Vec<Span> {
        self.faults.borrow().secrets.iter().filter_map(|site| self.span(*site)).collect()
    }

    /// Keeps the text at a secret's origin out of excerpts.
    pub fn hide(&self, origin: Origin) {
        self.faults.borrow_mut().secrets.extend([origin.at, origin.from]);
    }
}
