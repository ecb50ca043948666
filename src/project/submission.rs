//! A job's HCL with its variables, as Nomad keeps them beside the job.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use super::environments::declared_inputs;
use super::settings::Project;
use super::{Compiler, Job, inputs, job_files, jobs};
use crate::lang::eval::Machine;
use crate::lang::source::{Loader, MemoryLoader, Site, is_program};

const JOB_FILE: &str = "job.nomad.hcl";
const VARS_FILE: &str = "variables.hcl";

struct Submission {
    source: String,
    flags: IndexMap<String, String>,
    /// One vars file, in HCL.
    variables: String,
}

impl<L: Loader> Compiler<L> {
    /// The API's `Submission` for a job that was built from this file. None unless the file is HCL,
    /// and gives the same job with nothing but its variables: no overlay, policy or other file.
    #[doc(hidden)]
    pub fn hcl_submission(&self, path: &Path, job: &Job) -> Option<Json> {
        if is_program(path) || job_files::is_json(&self.loader, path) {
            return None;
        }
        let submission = self.with_machine(true, |machine| self.gather(machine, path))?;
        let built = job.json.to_value();
        if self.rebuild(&submission)? != built {
            return None;
        }
        // `nomad job start` parses the source without its variables, to see what scaling was on.
        let Submission { source, flags, variables } = submission;
        if scaling(&built).iter().any(Option::is_some) {
            let bare = Submission {
                source: source.clone(),
                flags: IndexMap::new(),
                variables: String::new(),
            };
            self.rebuild(&bare).filter(|bare| scaling(bare) == scaling(&built))?;
        }
        let flags = Json::from_iter(flags);
        Some(
            json!({ "Format": "hcl2", "Source": source, "VariableFlags": flags, "Variables": variables }),
        )
    }

    /// Takes only the variables that the file declares, as the rest may be other jobs' secrets.
    /// The vars files become one, since Nomad's parser refuses a name that is set twice.
    fn gather(&self, machine: &mut Machine, path: &Path) -> Option<Submission> {
        let project = Project::find(machine, path).ok()?;
        project.configure(machine);
        let declared = declared_inputs(machine, job_files::load(machine, path).ok()?)?;
        let environment = self.environment_of(machine, &project, path).ok()?;
        let shared = environment.into_iter().flat_map(|it| it.var_files_of(&self.loader, path));
        let mut in_files = IndexSet::new();
        for file in shared.map(|it| it.0).chain(self.inputs.files.iter().cloned()) {
            _ = inputs::file_layer(machine, &file, Site::NONE, |it| {
                in_files.insert(it.name.as_str())
            });
        }
        let mut flags = self.inputs.as_flags(|name| in_files.contains(name));
        flags.retain(|name, _| declared.contains(&name.as_str()));
        // A server unescapes its own copy of the flags on each read, which soon garbles these.
        let is_fragile = |name: &&str| flags.get(*name).is_some_and(|it| it.contains(['%', '+']));
        in_files.extend(declared.iter().copied().filter(is_fragile));
        flags.retain(|_, text| !text.contains(['%', '+']));
        in_files.retain(|name| declared.contains(name) && !flags.contains_key(*name));

        let root = self.unchecked_job_file(machine, &project, path).ok()?;
        let mut values = serde_json::Map::new();
        for name in in_files {
            let value = jobs::field(machine, jobs::field(machine, root, "var").ok()?, name).ok()?;
            let text = machine.to_json_seeing(value, &Default::default()).ok()?;
            values.insert(name.to_owned(), serde_json::from_str(&text).ok()?);
        }
        let line = |(name, value): (&String, &Json)| {
            format!("{name} = {}\n", value.to_string().replace("${", "$${").replace("%{", "%%{"))
        };
        let source = String::from_utf8(self.loader.read(path).ok()?).ok()?;
        Some(Submission { source, flags, variables: values.iter().map(line).collect() })
    }

    /// The job that a submission gives on its own.
    fn rebuild(&self, Submission { source, flags, variables }: &Submission) -> Option<Json> {
        let files =
            MemoryLoader::new().with(JOB_FILE, source.as_str()).with(VARS_FILE, variables.as_str());
        let compiler =
            Compiler { nomad: self.nomad, lenient: true, ..Compiler::with_loader(files) };
        let compiler = flags
            .iter()
            .fold(compiler.var_file(VARS_FILE), |all, (name, text)| all.var(name, text));
        Some(compiler.build(JOB_FILE).value?.first()?.json.to_value())
    }
}

/// For each group with `scaling`, its name and whether that is on.
fn scaling(document: &Json) -> Vec<Option<(&Json, &Json)>> {
    let groups = document["Job"]["TaskGroups"].as_array().into_iter().flatten();
    groups
        .map(|it| it["Scaling"].is_object().then(|| (&it["Name"], &it["Scaling"]["Enabled"])))
        .collect()
}
