//! Tells which of its formats a job file is in, and loads it.

use std::path::Path;

use crate::convert::{self, Converted, hcl};
use crate::data::DataFormat;
use crate::diagnostic::{Code, Problem, as_meant};
use crate::eval::{Machine, Outcome, Value};
use crate::source::{FileId, Loader, Role, Site, extension, is_program, read_loosely, read_text};

/// A job file's own value. JSON is Nomad's here, and not plain data.
pub fn load<'a>(machine: &Machine<'a>, path: &Path) -> Outcome<Value<'a>> {
    if is_program(path) {
        return machine.load(path, Role::User);
    }
    if let Some(format) = DataFormat::of(path).filter(|format| *format != DataFormat::Json) {
        let message = format!("cannot read `{}` as a job: it is {}", path.display(), format.name());
        return Err(machine.fault(
            Problem::new(Code::Read, message).help("a job is a `.jl` file, or Nomad's HCL or JSON"),
        ));
    }
    match convert(machine, machine.read(path, Role::User, Site::NONE)?) {
        Some(converted) => machine.evaluate_tree(&converted?.file),
        None => machine.load(path, Role::User),
    }
}

fn is_json_job(text: &str) -> bool {
    let has_key = |key: &str| text.to_ascii_lowercase().contains(&format!("\"{key}\""));
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
        && has_key("taskgroups")
}

pub fn is_json(loader: &dyn Loader, path: &Path) -> bool {
    !is_program(path) && read_text(loader, path).is_ok_and(|text| is_json_job(&text))
}

/// The file as a tree, if it is in one of Nomad's formats. Where its name does not tell, its text does.
pub fn convert<'a>(machine: &Machine<'a>, file: FileId) -> Option<Outcome<Converted<'a>>> {
    let source = machine.sources.file(file);
    let is_json = match &*extension(&source.path) {
        "jl" => return None,
        "json" => true,
        _ if is_json_job(source.text) => true,
        "hcl" | "nomad" => false,
        _ if hcl::has_job(source.text) => false,
        _ => return None,
    };
    Some(if is_json { convert::json_job(machine, file) } else { hcl::read(machine, file, false) })
}

/// A job that was saved badly counts, so that checking it says what is wrong.
pub fn is_checkable(loader: &dyn Loader, path: &Path) -> bool {
    let meant = || read_loosely(loader, path).map(|text| as_meant(&text));
    match &*extension(path) {
        "jl" | "nomad" => true,
        "hcl" => meant().is_none_or(|text| hcl::has_job(&text)),
        "json" => meant().is_some_and(|text| is_json_job(&without_notes(&text))),
        _ => false,
    }
}

/// Less the lines that are comments or Markdown fences.
fn without_notes(json: &str) -> String {
    let is_note =
        |line: &str| ["//", "#", "```"].iter().any(|it| line.trim_start().starts_with(it));
    json.lines().filter(|line| !is_note(line)).collect()
}
