//! Finds, checks and builds the jobs of a file.

use std::path::Path;

use super::{Job, Json};
use crate::nomad::TO_JSON;
use crate::nomad::problems::{HCL_INTERPOLATION, NO_JOB};

use crate::lang::diagnostic::{Code, Fix, Problem, words};
use crate::lang::eval::{Extent, Machine, Member, Outcome, Place, Record, Seen, State, Value};
use crate::lang::source::{Role, Site, Span, stdlib};
use crate::nomad::diff::Secrets;

pub fn load_stdlib<'a>(machine: &Machine<'a>, name: &str) -> Outcome<Value<'a>> {
    machine.load(&Path::new(stdlib::ROOT).join(name), Role::Stdlib)
}

/// A field of a record, or null.
pub fn field<'a>(machine: &Machine<'a>, record: Value<'a>, name: &'a str) -> Outcome<Value<'a>> {
    let found = record.as_record().map(|it| machine.lookup(it, machine.names.intern(name)));
    Ok(found.transpose()?.flatten().unwrap_or(crate::lang::eval::Data::Null.at(Site::NONE)))
}

/// Calls the function that a record has under a name.
pub fn call<'a>(
    machine: &Machine<'a>,
    record: Value<'a>,
    name: &'a str,
    arguments: &[Value<'a>],
) -> Outcome<Value<'a>> {
    machine.invoke(field(machine, record, name)?, arguments, Site::NONE)
}

/// What is merged into a job file.
pub fn schema<'a>(machine: &Machine<'a>) -> Outcome<Value<'a>> {
    machine.load(&schema_path(), Role::Stdlib)
}

pub fn schema_path() -> std::path::PathBuf {
    Path::new(stdlib::ROOT).join("nomad/build.jl")
}

pub fn build<'a>(machine: &Machine<'a>, file: Value<'a>) -> Outcome<Vec<Job>> {
    machine.all(some_jobs(machine, file)?.iter().map(|job| build_one(machine, job)))
}

/// The checked jobs of a file, which must have one.
pub fn some_jobs<'a>(machine: &Machine<'a>, file: Value<'a>) -> Outcome<&'a [Member<'a>]> {
    let Some(jobs) = verified_jobs(machine, file)? else {
        has_all_items(machine)?;
        let problem = Problem::new(NO_JOB, "this file has no job")
            .help("write one as `job.NAME = { … }`; `jobc eval` prints any file");
        return Err(
            machine.fault(problem.at(start_of(machine, file.site()), "no field is named `job`"))
        );
    };
    Ok(jobs)
}

pub fn build_one<'a>(machine: &Machine<'a>, job: &'a Member<'a>) -> Outcome<Job> {
    let key = machine.names.intern("Job");
    let document =
        machine.table([(key, Site::NONE, State::Done(to_json(machine, job)?))], Site::NONE);
    let seen = Seen::default();
    let json = Json::new(machine.to_json_seeing(document, &seen)?);
    machine.hold(json.as_str().len());
    let secrets = seen.secrets.into_inner();
    let secrets = Secrets::new(secrets.iter().map(|(text, masked)| (&**text, &**masked)));
    Ok(Job { name: job.name.as_str().to_owned(), json, secrets })
}

/// As [`build`], but a file may have no job.
pub fn build_any<'a>(machine: &Machine<'a>, file: Value<'a>) -> Outcome<Vec<Job>> {
    machine.all(
        verified_jobs(machine, file)?.unwrap_or_default().iter().map(|job| build_one(machine, job)),
    )
}

pub fn check<'a>(machine: &Machine<'a>, file: Value<'a>) -> Outcome<()> {
    let jobs = verified_jobs(machine, file)?.unwrap_or_default();
    machine.all(jobs.iter().map(|job| to_json(machine, job).map(drop)))
}

/// A library holds templates, so what they lack may come later.
pub fn check_library<'a>(machine: &Machine<'a>, file: Value<'a>) {
    machine.reporting_only(
        |code| code != Code::MissingField,
        || file.as_record().into_iter().for_each(|root| verify_top_level(machine, root)),
    );
    machine.verify_written(Ok(file), &[]);
    machine.note_extent(Extent::Library);
}

fn to_json<'a>(machine: &Machine<'a>, job: &'a Member<'a>) -> Outcome<Value<'a>> {
    machine.invoke(load_stdlib(machine, TO_JSON)?, &[machine.force(&job.value)?], Site::NONE)
}

/// Fails if a syntax error hides an item, which may be the job.
fn has_all_items(machine: &Machine) -> Outcome<()> {
    if machine.findings.borrow().has_lost_items {
        Err(crate::lang::eval::Fault::REPORTED)
    } else {
        Ok(())
    }
}

fn start_of(machine: &Machine, site: Site) -> Option<Span> {
    machine.span(site).map(|span| Span { end: span.start + 1, ..span })
}

fn verify_top_level<'a>(machine: &Machine<'a>, root: &'a Record<'a>) {
    if let Some(inputs) = machine.lookup(root, machine.var).transpose() {
        machine.verify(inputs, Place::Field(root, machine.var));
    }
    machine.note_read(root);
    machine
        .instance(root)
        .map_or_else(|fault| machine.report(fault), |root| machine.run_rules(root));
}

pub fn verified_jobs<'a>(
    machine: &Machine<'a>,
    file: Value<'a>,
) -> Outcome<Option<&'a [Member<'a>]>> {
    let Some(root) = file.as_record() else { return Ok(None) };
    verify_top_level(machine, root);
    let name = machine.names.intern("job");
    let jobs = machine.lookup(root, name)?;
    jobs.into_iter().for_each(|jobs| machine.verify(Ok(jobs), Place::Field(root, name)));
    let jobs = jobs.and_then(Value::as_record).map_or(Ok(&[][..]), |jobs| machine.members(jobs))?;
    if jobs.is_empty() {
        return find_near_miss(machine, root).map(|()| None);
    }
    report_placeholders(machine, root);
    machine.note_extent(Extent::Whole);
    Ok(Some(jobs))
}

fn find_near_miss<'a>(machine: &Machine<'a>, root: &'a Record<'a>) -> Outcome<()> {
    let is_near = |member: &&Member| words::nearest(member.name.as_str(), ["job"]).is_some();
    // A library may well export a schema `Job`, or a function `jobs`.
    let holds_jobs = |member: &&'a Member<'a>| {
        let jobs = machine
            .force(&member.value)
            .ok()
            .and_then(Value::as_record)
            .and_then(|jobs| machine.members(jobs).ok());
        jobs.is_some_and(|jobs| {
            jobs.iter()
                .all(|job| machine.force(&job.value).is_ok_and(|job| job.as_record().is_some()))
        })
    };
    let Some(slip) = machine.members(root)?.iter().filter(is_near).find(holds_jobs) else {
        return Ok(());
    };
    has_all_items(machine)?;
    let problem = Problem::new(NO_JOB, format!("this file has `{}`, but no `job`", slip.name));
    Err(machine.fault(
        problem.at(machine.span(slip.site), "here").help(words::meant(slip.name.as_str(), "job")),
    ))
}

/// `"${var.tag}"` is plain text here, and Nomad has nothing to fill it with.
fn report_placeholders<'a>(machine: &Machine<'a>, root: &'a Record<'a>) {
    let inputs = machine.lookup(root, machine.var).ok().flatten().and_then(Value::as_record);
    let declared = inputs.map(|inputs| machine.field_names(inputs)).unwrap_or_default();
    let found = std::mem::take(&mut machine.findings.borrow_mut().placeholders);
    for (span, path) in found {
        let meant = path.strip_prefix("local.").unwrap_or(path);
        let problem = Problem::new(HCL_INTERPOLATION, format!("`${{{path}}}` is not filled in"))
            .at(span, "this stays as it is")
            .help(format!("write `\\({meant})`; if the text is meant, use a raw '…' string"))
            .fix(Fix::guess(span, format!("\\({meant})")));
        let is_declared = meant != path
            || path
                .strip_prefix("var.")
                .and_then(|rest| rest.split(['.', '[', ' ']).next())
                .is_some_and(|name| declared.contains(&name));
        let refusal = machine.refuse(if is_declared { problem } else { problem.warning() }, true);
        refusal.unwrap_or_else(|fault| machine.report(fault));
    }
}
