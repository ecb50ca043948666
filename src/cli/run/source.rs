//! The source that goes with a job, for `nomad job inspect -hcl`, `nomad job start` and the UI.

use serde_json::{Value, json};

use super::console::Console;
use crate::counts::Registration;
use crate::fleet::{Fleet, Member};

/// The default of the servers' `job_max_source_size`. They drop a larger source, and then
/// attach that of version 0 in its place, which the UI would start.
const LARGEST: usize = 1_000_000;

/// Where a job came from. Its source is worked out only if the job is sent.
#[derive(Clone, Copy)]
pub struct Source<'s>(pub &'s Fleet, pub &'s Member);

impl Source<'_> {
    /// The API's `Submission` for the `body` that is sent.
    pub fn submission(self, body: &Value, arguments: &Registration, console: &Console) -> Value {
        let Source(fleet, Member { file, job, target, .. }) = self;
        let preserves = arguments.preserve_counts || arguments.preserve_resources;
        let is_as_built = !preserves || *body == target.body;
        let hcl = is_as_built.then(|| fleet.compiler.hcl_submission(file, job)).flatten();
        hcl.filter(|it| size(it) <= LARGEST).unwrap_or_else(|| {
            // `nomad job start` finds no groups in a job that is wrapped in `{"Job": …}`.
            let texts = [format!("{body:#}\n"), body.to_string()];
            let text = texts.into_iter().find(|it| it.len() <= LARGEST).unwrap_or_else(|| {
                console.say("note: the job is over 1 MB, so Nomad will not have its source");
                outline(body).to_string()
            });
            json!({ "Format": "json", "Source": text })
        })
    }
}

/// All that `nomad job start` reads. It has no tasks, so nothing can run it by mistake.
fn outline(body: &Value) -> Value {
    let groups = body["TaskGroups"].as_array().into_iter().flatten();
    let groups =
        Value::from_iter(groups.map(|it| json!({ "Name": it["Name"], "Scaling": it["Scaling"] })));
    json!({ "Note": "The job was too large to keep its source.", "ID": body["ID"], "TaskGroups": groups })
}

/// At least what the server counts, which is each flag's value after URL escaping.
fn size(submission: &Value) -> usize {
    let length = |text: &Value| text.as_str().map_or(0, str::len);
    let flags = submission["VariableFlags"].as_object().into_iter().flatten();
    let flags: usize = flags.map(|(name, value)| name.len() + 3 * length(value)).sum();
    length(&submission["Source"]) + length(&submission["Variables"]) + flags
}
