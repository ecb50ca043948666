//! Turns all that was reported into one error for each mistake.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::diagnostic::{Code, Diagnostic, Level, Publisher, Severity};
use crate::lang::eval::faults::{Faults, Finding};
use crate::lang::eval::{Machine, Origin};
use crate::lang::source::{Site, Span};

/// A place where the checker found that any value would break a rule.
struct Cause {
    place: Span,
    rule: Span,
    severity: Severity,
}

/// Whether a value broke a contract at such a place.
fn is_symptom(Finding { problem, .. }: &Finding, causes: &[Cause]) -> bool {
    let labels = || problem.main.iter().chain(&problem.related).map(|(span, _)| *span);
    let within = |label: Span| {
        let before =
            |start| causes.partition_point(|cause| cause.place < Span { start, end: 0, ..label });
        causes[before(label.start)..before(label.end + 1)]
            .iter()
            .filter(move |cause| label.contains(cause.place))
    };
    problem.code == Code::Contract
        && labels().flat_map(within).any(|cause| {
            cause.severity == problem.severity && labels().any(|label| label.contains(cause.rule))
        })
}

impl Machine<'_> {
    /// Everything reported, once each, in the order of the files.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut hidden = self.hidden();
        let Faults { mut reported, derivations, successful_reads, held_back, .. } =
            self.faults.borrow_mut().take_reports();
        let findings = self.findings.take();
        let causes = self.causes(&held_back);
        reported.retain(|finding| !is_symptom(finding, &causes));
        let unmet = self.not_met(held_back, &reported);
        reported.extend(unmet.into_iter().filter(|it| !self.is_sealed(it.problem.span())));
        reported.retain(|finding| {
            finding
                .only_if_read_succeeds
                .is_none_or(|(site, succeeds)| successful_reads.contains(&site) == succeeds)
        });
        self.move_blame(&mut reported, &derivations);

        let excused: FxHashSet<String> =
            reported.iter().filter_map(|finding| finding.meant_for.clone()).collect();
        let is_excused = |path: &str| {
            excused.contains(path)
                || path.match_indices('.').any(|(end, _)| excused.contains(&path[..end]))
        };
        let bad_values: FxHashSet<Site> =
            reported.iter().filter_map(|finding| Some(finding.value?.at)).collect();
        reported.retain(|finding| {
            let is_absence = matches!(
                finding.problem.code,
                Code::MissingField
                    | Code::NoSuchField
                    | Code::Assert
                    | Code::UndeclaredInput
                    | Code::Unset
                    | Code::Super
            );
            let is_follow_on = is_absence && findings.has_lost_items
                || finding.lacking.as_deref().is_some_and(is_excused)
                || finding.value.is_some_and(|origin| {
                    origin.from != Site::NONE && bad_values.contains(&origin.from)
                });
            !is_follow_on
        });

        let errors = reported.iter().filter(|it| it.problem.severity == Severity::Error);
        let blamed: FxHashSet<Span> = errors.filter_map(|it| it.problem.span()).collect();
        reported.retain(|it| {
            it.problem.code != Code::MisspelledOverride
                || it.problem.span().is_none_or(|span| !blamed.contains(&span))
        });
        let mut seen = FxHashSet::default();
        let (lints, mut problems): (Vec<_>, Vec<_>) =
            findings.problems.into_iter().partition(|it| it.severity == Severity::Warning);
        let lints = lints.into_iter().filter(|lint| !self.is_sealed(lint.span()));
        for mut finding in lints.map(Finding::from).chain(reported) {
            self.blame_caller(&mut finding.problem);
            let is_warning = finding.problem.severity == Severity::Warning;
            match is_warning.then(|| self.chosen_level(&finding, false)).flatten() {
                Some(Level::Off) => continue,
                Some(Level::Error) => finding.problem.severity = Severity::Error,
                _ => {}
            }
            let Finding { problem, rule, .. } = finding;
            let text = problem.main.is_none().then(|| problem.message.clone());
            if seen.insert((problem.code, problem.severity, problem.span(), rule, text)) {
                problems.push(problem);
            }
        }
        hidden.extend(problems.iter().filter_map(|problem| problem.hidden));
        problems.sort_by_key(|it| it.span().map(|span| (self.sources.turn(span.file), span)));
        self.settings.limits.cut_short(&mut problems);
        let mut publisher = Publisher::new(&self.sources, hidden);
        problems.into_iter().map(|problem| publisher.publish(problem)).collect()
    }

    /// The checker's findings that name a rule, sorted by place.
    fn causes(&self, held_back: &[(Finding, [Site; 3])]) -> Vec<Cause> {
        let mut causes = Vec::new();
        for (Finding { problem, rule, .. }, keys) in held_back {
            let Some(rule) = self.span(*rule) else { continue };
            let places = problem.span().into_iter().chain(self.span(keys[0]));
            causes.extend(places.map(|place| Cause { place, rule, severity: problem.severity }));
        }
        causes.sort_unstable_by_key(|cause| cause.place);
        causes
    }

    /// What only the checker found. Evaluation has seen the values, so its words are the better ones.
    fn not_met(&self, held_back: Vec<(Finding, [Site; 3])>, reported: &[Finding]) -> Vec<Finding> {
        if held_back.is_empty() {
            return Vec::new();
        }
        let mut labels: Vec<Span> = Vec::new();
        for Finding { problem, .. } in reported.iter().filter(|x| x.problem.code != Code::Warn) {
            labels.extend(problem.main.iter().chain(&problem.related).map(|(span, _)| *span));
        }
        labels.sort_unstable();
        let mains: FxHashMap<Span, Code> =
            reported.iter().filter_map(|x| Some((x.problem.span()?, x.problem.code))).collect();
        // A block whose name was left out is blamed on the field that holds it.
        let lacks_a_name = |key: &Site| {
            self.span(*key).and_then(|span| mains.get(&span)) == Some(&Code::UnknownField)
        };
        // The label of an expression and that of its first operand start in one place.
        let is_labelled = |span: Span| {
            let next = labels.partition_point(|label| *label < Span { end: 0, ..span });
            labels.get(next).is_some_and(|label| label.file == span.file && label.start < span.end)
        };
        let is_met = |(finding, keys): &(Finding, [Site; 3])| {
            finding.problem.span().into_iter().chain(self.span(keys[0])).any(is_labelled)
                || finding.problem.related.iter().any(|(span, _)| mains.contains_key(span))
                || keys.iter().any(lacks_a_name)
        };
        held_back.into_iter().filter(|found| !is_met(found)).map(|(finding, _)| finding).collect()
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
