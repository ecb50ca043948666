//! Puts a finding between jobs on its lines, by raising it as a rule of the job that it is about.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::summary::import;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{Machine, Outcome, Value};
use crate::lang::source::{Loader, Role, Site};
use crate::project::parallel::in_parallel;
use crate::project::reading::{Report, used_waivers};
use crate::project::{Compiler, jobs, run_on};

const RAISER: &str = "fn(job, message, is_error) => { if is_error { fail message at job } else { warn message at job } }";

/// A field of a job, and perhaps some bytes of its text.
pub struct Spot {
    pub file: PathBuf,
    pub job: String,
    pub keys: Json,
    pub bytes: Json,
}

pub struct Finding {
    pub spot: Spot,
    /// The other place, and its label.
    pub also: Option<(Spot, String)>,
    pub message: Json,
    /// The stdlib or a policy.
    pub role: Role,
    pub is_error: bool,
}

impl<L: Loader + Sync> Compiler<L> {
    /// A finding that is waived at either of its places is dropped.
    pub(super) fn blamed(&self, findings: &[Finding]) -> Report {
        let mut by_file = IndexMap::<&Path, Vec<(usize, bool, &Spot)>>::new();
        for (number, finding) in findings.iter().enumerate() {
            let other = finding.also.iter().map(|it| (false, &it.0));
            for (is_main, spot) in [(true, &finding.spot)].into_iter().chain(other) {
                by_file.entry(&spot.file).or_default().push((number, is_main, spot));
            }
        }
        let in_file = |(path, spots): &(&Path, Vec<(usize, bool, &Spot)>)| {
            self.with_machine(true, |machine| {
                let mut raised = Vec::new();
                run_on(machine, path, |machine, project| {
                    let all = jobs::field(
                        machine,
                        self.unchecked_job_file(machine, project, path)?,
                        "job",
                    )?;
                    for (number, is_main, spot) in spots {
                        let found = raise(machine, all, &findings[*number], spot)?;
                        raised.extend(found.map(|it| ((*number, *is_main), it)));
                    }
                    Ok(())
                });
                (raised, used_waivers(machine))
            })
        };
        let results = in_parallel(&Vec::from_iter(by_file), |files| files.map(in_file).collect());
        let (raised, waivers): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let mut raised = IndexMap::<_, _>::from_iter(raised.into_iter().flatten());
        let diagnostics = findings.iter().enumerate().filter_map(|(number, finding)| {
            let mut main = raised.swap_remove(&(number, true))?;
            main.related.clear();
            if let Some((_, note)) = &finding.also {
                let mut other = raised.swap_remove(&(number, false))?.location?;
                other.message.clone_from(note);
                main.related.push(other);
            }
            Some(Diagnostic { repair: None, fix: None, ..main })
        });
        Report {
            diagnostics: diagnostics.collect(),
            used_waivers: waivers.concat(),
            ..Report::default()
        }
    }
}

fn raise<'a>(
    machine: &Machine<'a>,
    jobs: Value<'a>,
    finding: &Finding,
    spot: &Spot,
) -> Outcome<Option<Diagnostic>> {
    let job = jobs::field(machine, jobs, machine.arena.alloc_str(&spot.job))?;
    let message = json!({ "message": finding.message, "below": spot.keys, "bytes": spot.bytes });
    let file = machine.sources.add("<between jobs>".into(), RAISER, finding.role);
    let arguments = [job, import(machine, &message), import(machine, &finding.is_error.into())];
    let rule = machine.invoke(
        machine.evaluate_within(file, machine.merge(&[]))?,
        &arguments,
        Site::NONE,
    )?;
    machine.diagnostics();
    rule.as_record()
        .map(|it| machine.instance(it))
        .transpose()?
        .into_iter()
        .for_each(|it| machine.run_rules(it));
    Ok(machine.diagnostics().into_iter().rfind(|it| matches!(it.code, "warn" | "assert")))
}
