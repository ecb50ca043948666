//! Tells what a file is meant to be where its name does not say, even if its text is broken.

use std::path::Path;

use serde_json::Value;

use crate::lang::data::DataFormat;
use crate::lang::diagnostic::{as_meant, words};
use crate::lang::eval::Machine;
use crate::lang::source::{FileId, Loader, extension, read_loosely};
use crate::nomad::hcl;

/// The blocks that open an agent's settings, an ACL policy, a volume or a node pool.
const OTHER_NOMAD_BLOCKS: &str = "acl addresses advertise agent audit autopilot capability client \
    consul host_volume keyring limits mount_options namespace node node_pool operator plugin ports \
    quota reporting rpc sentinel server telemetry tls ui vault";

/// A larger file is not parsed just to learn its kind.
const LARGEST_GROUPLESS_JOB: usize = 4 << 20;

/// The keys that open a JSON job with no `"Job"` around it.
const FIRST_JOB_KEYS: [&str; 8] =
    ["Affinities", "Datacenters", "ID", "Name", "Namespace", "Region", "Stop", "Type"];

/// A job that is misspelt, cut short or saved badly counts, so that checking it says what is wrong.
pub fn is_checkable(loader: &dyn Loader, path: &Path) -> bool {
    let meant = || read_loosely(loader, path).map(|text| as_meant(&text));
    let is_named_as_job = extension(&path.with_extension("")) == "nomad";
    match &*extension(path) {
        "jl" | "nomad" => true,
        "hcl" => meant().is_none_or(|text| {
            hcl::has_job(&text) || has_misspelt_job(&text) || is_named_as_job && !is_settings(&text)
        }),
        "json" => meant().map(|text| without_notes(&text)).map_or(is_named_as_job, |text| {
            let is_hollow = || match serde_json::from_str(&text) {
                Ok(Value::Object(fields)) => fields.is_empty(),
                _ => true,
            };
            is_json_job(&text) || is_named_as_job && is_hollow()
        }),
        _ => false,
    }
}

pub fn is_json_job(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix('{').map(str::trim_start);
    let Some(keys) = inside.and_then(|inside| inside.strip_prefix('"')) else { return false };
    if text.to_ascii_lowercase().contains("\"taskgroups\"") {
        return true;
    }
    let first_key = keys.split('"').next().unwrap_or_default();
    let is_wrapped = first_key.eq_ignore_ascii_case("job");
    if !is_wrapped && !FIRST_JOB_KEYS.contains(&first_key) {
        return false;
    }
    if text.len() > LARGEST_GROUPLESS_JOB {
        return first_key == "Job";
    }
    match serde_json::from_str::<Value>(text) {
        Ok(document) => {
            let job = if is_wrapped { &document[first_key] } else { &document };
            let mut keys = job.as_object().into_iter().flat_map(|fields| fields.keys());
            document["Job"]["ID"].is_string()
                || keys.any(|key| key.len() > 8 && words::nearest(key, ["TaskGroups"]).is_some())
        }
        Err(error) => error.is_eof() || first_key == "Job",
    }
}

/// The format of a vars file with no extension, such as a pipe. `None` is HCL.
pub fn vars_format(machine: &Machine, file: FileId) -> Option<DataFormat> {
    let text = machine.sources.file(file).text;
    let start = after_comments(text);
    let is_toml = || machine.parse_data(file, DataFormat::Toml).is_ok();
    if start.starts_with('{') {
        Some(DataFormat::Json)
    } else if start.starts_with("---") || start.matches([':', '=', '{', '\n']).next() == Some(":") {
        Some(DataFormat::Yaml)
    } else {
        (!hcl::parses(machine, file) && is_toml()).then_some(DataFormat::Toml)
    }
}

/// The text from its first character that is neither white space nor in a comment.
pub fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return text,
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}

/// Whether some block's type is a slip for `job`, or the HCL has a job's groups and tasks.
fn has_misspelt_job(hcl: &str) -> bool {
    let block_types = hcl.lines().filter_map(|line| {
        let (block_type, rest) = line.split_once('"')?;
        rest.split_once('"')?.1.trim_start().starts_with('{').then_some(block_type.trim())
    });
    let has = |wanted| block_types.clone().any(|block_type| block_type == wanted);
    block_types.clone().any(|block_type| words::nearest(block_type, ["job"]).is_some())
        || has("group") && has("task")
}

/// Whether HCL starts as a vars file or another of Nomad's files does, and as no job can.
fn is_settings(hcl: &str) -> bool {
    let start = after_comments(hcl);
    let rest = start.trim_start_matches(|it: char| it.is_alphanumeric() || "_-".contains(it));
    let name = &start[..start.len() - rest.len()];
    !name.is_empty() && rest.trim_start().starts_with('=')
        || OTHER_NOMAD_BLOCKS.split(' ').any(|block| block == name)
}

/// Less the lines that are comments or Markdown fences.
fn without_notes(json: &str) -> String {
    let is_note =
        |line: &str| ["//", "#", "```"].iter().any(|it| line.trim_start().starts_with(it));
    json.lines().filter(|line| !is_note(line)).collect()
}
