//! `jobc import --from-cluster`: the jobs that a cluster runs, as a project whose plan is empty.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jobc::cluster::{Client, Error, Settings, Target};
use jobc::{Compiler, Diagnostic, MemoryLoader, NomadVersion};

use super::ImportArguments;
use super::names::Names;
use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::fleet::several_at_once;
use crate::terminal::{counted, say};
use crate::{folders, output};

const SETTINGS: &str = "jobc.toml";

struct Found {
    namespace: String,
    id: String,
    /// Within the new project.
    file: PathBuf,
    /// The file's text, or why there is none.
    program: Result<String, String>,
}

pub fn import(arguments: &ImportArguments, out_dir: &Path) -> Result<(), Failure> {
    let (client, settings) = (arguments.connection.client()?, arguments.connection.settings());
    let listed = list(&client, &settings, &arguments.patterns)?;
    let release = arguments.options.nomad.or_else(|| client.version(settings.region.as_deref()));
    // jobc.toml takes only a release that jobc knows.
    let release = release.and_then(|it| it.to_string().parse::<NomadVersion>().ok());

    let mut names = Names::default();
    let places = Vec::from_iter(listed.iter().map(|it| (it, names.file(&it.0, &it.1))));
    let mut jobs = several_at_once(&places, |((namespace, id), file)| {
        let mut settings = settings.clone();
        settings.namespace = Some(namespace.clone());
        let program = super::is_free(&out_dir.join(file), out_dir)
            .and_then(|()| program(&client, &settings, id, release));
        Found { namespace: namespace.clone(), id: id.clone(), file: file.clone(), program }
    });
    let lowered = rules_to_lower(&mut jobs, release);

    let (total, mut files) = (jobs.len(), Vec::new());
    for Found { namespace, id, file, program } in jobs {
        let (job, file) = (format!("{id:?} in {namespace:?}"), out_dir.join(file));
        match program {
            Ok(text) => {
                output::print(format!("{job} -> {file:?}"))?;
                files.push((file, text, Existing::Kept));
            }
            Err(reason) => output::print(format!("{job}: not imported: {reason}"))?,
        }
    }
    let failures = total - files.len();
    super::conclude(failures, total, arguments.keep_going, || {
        let (file, text) = (out_dir.join(SETTINGS), settings_text(release, &lowered));
        let is_kept = file.symlink_metadata().is_ok();
        files.extend((!is_kept).then(|| (file.clone(), text.clone(), Existing::Kept)));
        drafts::write_all(files)?;
        if is_kept {
            say(&format!("note: {file:?} is left as it is; the jobs were checked with:\n{text}"));
        } else if !lowered.is_empty() {
            say(&format!(
                "note: Nomad took jobs that break {}, so {file:?} lowers to a warning: {}; `jobc check` shows where",
                counted(lowered.len() as u64, "rule"),
                Vec::from_iter(lowered.iter().map(String::as_str)).join(", ")
            ));
        }
        say(
            "note: the files hold all that the jobs hold, which may be secrets; read them before you commit them",
        );
        Ok(())
    })
}

/// The namespace and ID of each chosen job that is neither stopped nor launched by another.
fn list(
    client: &Client,
    settings: &Settings,
    patterns: &[String],
) -> Result<BTreeSet<(String, String)>, Failure> {
    let mut settings = settings.clone();
    let namespace = settings.namespace.take().unwrap_or("*".to_owned());
    let stubs = Target::of_id("", &settings)
        .and_then(|place| client.list(&place, &["jobs"], &[("namespace", &namespace)]))
        .map_err(|error| Failure::Cluster(format!("cannot list the jobs: {error}")))?;
    let own = stubs
        .iter()
        .filter(|it| it["Stop"] != true && it["ParentID"].as_str().is_none_or(str::is_empty));
    let mut jobs = BTreeSet::from_iter(own.filter_map(|it| {
        Some((it["Namespace"].as_str()?.to_owned(), it["ID"].as_str()?.to_owned()))
    }));
    let place = match &*namespace {
        "*" => client.address(),
        _ => format!("{} in the namespace {namespace:?}", client.address()),
    };
    let none = |which: &str| {
        format!(
            "{place} has no job {which}to import: none that the token may list, and that is neither stopped nor launched by another"
        )
    };
    let is_unmatched = |it: &&String| !jobs.iter().any(|(_, id)| folders::matches(it, id));
    if let Some(pattern) = patterns.iter().find(is_unmatched) {
        return Err(Failure::Usage(none(&format!("{pattern:?} "))));
    }
    jobs.retain(|(_, id)| {
        patterns.is_empty() || patterns.iter().any(|it| folders::matches(it, id))
    });
    if jobs.is_empty() { Err(Failure::Cluster(none(""))) } else { Ok(jobs) }
}

fn compiler(loader: MemoryLoader, release: Option<NomadVersion>) -> Compiler<MemoryLoader> {
    release.into_iter().fold(Compiler::with_loader(loader), Compiler::nomad)
}

/// With no line of the source, which may hold a secret.
fn reason(error: &Diagnostic) -> String {
    format!("{} [{}]", jobc::printable(&error.message), error.rule)
}

fn program(
    client: &Client,
    settings: &Settings,
    id: &str,
    release: Option<NomadVersion>,
) -> Result<String, String> {
    let job = Target::of_id(id, settings).and_then(|target| client.job(&target, 0));
    let job = job.map_err(|error: Error| error.to_string())?.filter(|it| it["Stop"] != true);
    let job = job.ok_or("it was stopped meanwhile")?;
    let loader = MemoryLoader::new().with("job.json", format!("{job:#}"));
    let imported = compiler(loader, release).import("job.json", None);
    let errors = imported.diagnostics.iter().filter(|it| it.is_error());
    let text = imported.value.ok_or_else(|| Vec::from_iter(errors.map(reason)).join("; "))?;
    Ok(format!("{}\n", text.trim_end()))
}

/// The rules that must be warnings for the project to build, as `plan` builds it. A job that fails
/// even so loses its program.
fn rules_to_lower(jobs: &mut [Found], release: Option<NomadVersion>) -> BTreeSet<String> {
    let mut lowered = BTreeSet::new();
    loop {
        let programs = jobs.iter().filter_map(|it| Some((&it.file, it.program.as_ref().ok()?)));
        let loader = MemoryLoader::new().with(SETTINGS, settings_text(release, &lowered));
        let loader = programs.clone().fold(loader, |all, (file, text)| all.with(file, &**text));
        let mut errors = compiler(loader, release).build_all(programs.map(|it| it.0)).diagnostics;
        errors.retain(Diagnostic::is_error);
        let known = lowered.len();
        // One error may hide another, so this takes rounds.
        lowered.extend(errors.iter().map(|it| it.rule.clone()));
        if lowered.len() > known {
            continue;
        }
        let mut has_lost_any = false;
        for job in jobs.iter_mut().filter(|it| it.program.is_ok()) {
            let is_own = |it: &&Diagnostic| {
                let mut places = it.location.iter().chain(&it.related);
                places.any(|place| place.path == job.file)
            };
            if let Some(error) = errors.iter().find(is_own) {
                (job.program, has_lost_any) = (Err(reason(error)), true);
            }
        }
        if !has_lost_any {
            // An error that names no job's file may be about any of them.
            if let Some(error) = errors.first() {
                let rest = jobs.iter_mut().filter(|it| it.program.is_ok());
                rest.for_each(|job| job.program = Err(reason(error)));
            }
            return lowered;
        }
        lowered.clear();
    }
}

fn settings_text(release: Option<NomadVersion>, lowered: &BTreeSet<String>) -> String {
    let mut text =
        "# The policies of a jobc.toml above would change these jobs.\nroot = true\n".to_owned();
    text.extend(release.map(|release| format!("nomad = \"{release}\"\n")));
    if !lowered.is_empty() {
        text += "\n# Nomad took jobs that break these rules. Mend what `jobc check` shows, then delete the line.\n[rules]\n";
        text.extend(lowered.iter().map(|rule| format!("{rule} = \"warn\"\n")));
    }
    text
}
