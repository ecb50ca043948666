//! A job boiled down to plain data, which can leave its machine.

use std::path::PathBuf;

use serde_json::{Map, Value as Json};

use crate::lang::eval::{Data, Fate, Machine, Outcome, State, Value};
use crate::lang::source::{Loader, Role, Site};
use crate::project::settings::Project;
use crate::project::{Compiler, jobs, load_policy};

/// The stdlib's checks between jobs. Its top says what each of its functions does.
pub const CHECKS: &str = "nomad/project.jl";

/// The field of a policy that holds its own such checks, by name.
const OF_A_POLICY: &str = "across_jobs";

#[derive(Clone)]
pub struct Summary {
    /// The `NAME` of `job.NAME`.
    pub name: String,
    /// The same for all versions of one job.
    pub base: String,
    pub about: Json,
    /// What each policy's check wants to know besides.
    pub for_policies: Vec<(Check, Json)>,
}

/// A policy's file, and the name of one of its checks.
pub type Check = (PathBuf, String);

/// A policy's checks. Any other field of that name is the policy's own business.
pub fn checks_of<'a>(machine: &Machine<'a>, policy: &std::path::Path) -> Vec<(&'a str, Value<'a>)> {
    let all = machine.lookup(load_policy(machine, policy), machine.names.intern(OF_A_POLICY));
    let members =
        all.ok().flatten().and_then(Value::as_record).and_then(|it| machine.members(it).ok());
    let checks = members
        .unwrap_or_default()
        .iter()
        .filter_map(|it| Some((it.name.as_str(), machine.force(&it.value).ok()?)));
    checks
        .filter(|(_, check)| jobs::field(machine, *check, "findings").is_ok_and(|it| !it.is_null()))
        .collect()
}

/// None if the jobs cannot be told, or if a file that `is_alone` can have no finding.
pub fn summarize<'a>(
    compiler: &Compiler<impl Loader>,
    machine: &Machine<'a>,
    project: &Project,
    root: Value<'a>,
    is_alone: bool,
) -> Option<Vec<Summary>> {
    let Some(all) = jobs::field(machine, root, "job").ok()?.as_record() else {
        return Some(Vec::new());
    };
    let (members, instance) = (machine.members(all).ok()?, machine.instance(all).ok()?);
    if members.is_empty() {
        return Some(Vec::new());
    }
    let (stdlib, policies) =
        (jobs::load_stdlib(machine, CHECKS).ok()?, compiler.policies_in(project));
    let of_policy = |path: &PathBuf| {
        Vec::from_iter(
            checks_of(machine, path)
                .into_iter()
                .map(|(name, it)| ((path.clone(), name.to_owned()), it)),
        )
    };
    let checks = Vec::from_iter(policies.iter().flat_map(of_policy));
    let values: Vec<_> =
        members.iter().map(|it| machine.force(&it.value).ok()).collect::<Option<_>>()?;

    let has_cluster = !project.cluster.is_empty()
        || project.environments.values().any(|it| !it.cluster.is_empty());
    let is_plain = |job| {
        matches!(
            jobs::call(machine, stdlib, "concerns_itself", &[job]),
            Ok(Value { data: Data::Bool(false), .. })
        )
    };
    if is_alone && !has_cluster && checks.is_empty() && matches!(values[..], [job] if is_plain(job))
    {
        return None;
    }
    let summaries = members.iter().zip(values).map(|(member, job)| {
        // Where the job's name is first written, less the extensions that tell a `.jl` from its HCL twin.
        let writes =
            instance.id_of(member.name).map(|id| machine.history(instance, id)).unwrap_or_default();
        let first = writes.iter().find(|it| {
            !it.is_in_schema
                && !it.is_from_pattern
                && it.fate != Fate::Skipped
                && it.write.site.role() == Role::User
        });
        let file = machine
            .span(first.map_or(member.site, |it| it.write.site))
            .map(|it| machine.sources.file(it.file));
        let file = file.map(|it| machine.settings.loader.canonical(&it.path)).unwrap_or_default();
        let stem = file.file_name().unwrap_or_default().to_string_lossy();
        let stem = [".jl", ".hcl", ".json", ".nomad"]
            .iter()
            .fold(&*stem, |it, end| it.strip_suffix(end).unwrap_or(it));

        let of_check = |(name, check): &(Check, Value<'a>)| {
            let about = jobs::field(machine, *check, "about").ok().filter(|it| !it.is_null());
            let about = about.map(|it| machine.invoke(it, &[job], Site::NONE));
            // In a job with no failure of its own, a failure here is the policy's.
            about
                .into_iter()
                .filter(|_| !machine.has_failures())
                .for_each(|it| machine.verify(it, crate::lang::eval::Place::Nowhere));
            (name.clone(), about.map_or(Json::Null, |it| export(machine, it)))
        };
        Summary {
            name: member.name.as_str().to_owned(),
            base: format!("{}:{}", file.with_file_name(stem).display(), member.name),
            about: export(machine, jobs::call(machine, stdlib, "about", &[job])),
            for_policies: checks.iter().map(of_check).collect(),
        }
    });
    Some(summaries.collect())
}

/// What cannot be computed is null, and a Secret is masked.
pub fn export<'a>(machine: &Machine<'a>, value: Outcome<Value<'a>>) -> Json {
    let Ok(value) = value else { return Json::Null };
    let parts = || match value.data {
        Data::Bool(flag) => Ok(flag.into()),
        Data::Int(number) => Ok(number.into()),
        Data::Float(number) => Ok(number.into()),
        Data::Text(text) => Ok(text.masked.unwrap_or(text).text.into()),
        Data::List(elements) => {
            Ok(elements.iter().map(|it| export(machine, machine.force(it))).collect())
        }
        Data::Record(record) => {
            let members = machine.members(record)?.iter();
            Ok(Map::from_iter(members.map(|it| {
                (it.name.as_str().to_owned(), export(machine, machine.force(&it.value)))
            }))
            .into())
        }
        _ => Ok(Json::Null),
    };
    machine.deeper(value.site(), parts).unwrap_or(Json::Null)
}

pub fn import<'a>(machine: &Machine<'a>, json: &Json) -> Value<'a> {
    let data = crate::lang::stack::with_stack(|| match json {
        Json::Null => Data::Null,
        Json::Bool(flag) => Data::Bool(*flag),
        Json::Number(number) => Data::parse_number(&number.to_string()).unwrap_or(Data::Null),
        Json::String(text) => machine.text(text),
        Json::Array(all) => {
            machine.list(all.iter().map(|it| import(machine, it)).collect::<Vec<_>>())
        }
        Json::Object(all) => {
            let name = |key: &str| machine.names.intern(machine.arena.alloc_str(key));
            let members = all
                .iter()
                .map(|(key, it)| (name(key), Site::NONE, State::Done(import(machine, it))));
            machine.table(members.collect::<Vec<_>>(), Site::NONE).data
        }
    });
    data.at(Site::NONE)
}
