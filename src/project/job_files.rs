//! Tells which of its formats a job file is in, and loads it.

use std::path::Path;

use super::kinds::{after_comments, is_json_job};
use crate::lang::data::DataFormat;
use crate::lang::diagnostic::{Code, Diagnostic, Problem};
use crate::lang::eval::{Machine, Outcome, Value};
use crate::lang::source::{FileId, Loader, Role, Site, Span, extension, is_program, read_text};
use crate::nomad::convert::Converted;
use crate::nomad::problems::NO_JOB;
use crate::nomad::{hcl, json, notation};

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
    match convert(machine, machine.read(path, Role::User, Site::NONE)?, hcl::Reading::Job) {
        Some(converted) => {
            let converted = converted?;
            let program = machine.resolve(&converted.file, None);
            super::types::check_loops(machine, program, converted.loops);
            let (value, env) = machine.start(program, machine.top);
            machine.evaluate(value, env)
        }
        None => machine.load(path, Role::User),
    }
}

/// A template whose placeholders are all in quotes parses, and then has an error for each. This keeps
/// the first of them, with help that names the cause.
pub fn fold_placeholders(machine: &Machine, diagnostics: &mut Vec<Diagnostic>) {
    if machine.notation.get().is_none() {
        return;
    }
    let mut is_told = false;
    diagnostics.retain_mut(|diagnostic| {
        let is_about_a_value = diagnostic.is_error() && !diagnostic.rule.contains("template");
        let help = diagnostic.location.as_ref().filter(|_| is_about_a_value).and_then(|label| {
            let files = machine.sources.ids().map(|file| machine.sources.file(file));
            let file =
                files.filter(|file| file.path == label.path && !is_program(&file.path)).last()?;
            hcl::help_for_string(file.text, label.bytes.clone())
        });
        if help.is_none() {
            return true;
        }
        (diagnostic.help, diagnostic.repair, diagnostic.fix) = (help, None, None);
        !std::mem::replace(&mut is_told, true)
    });
}

pub fn is_json(loader: &dyn Loader, path: &Path) -> bool {
    !is_program(path) && read_text(loader, path).is_ok_and(|text| is_json_job(&text))
}

/// The file as a tree, if it is in one of Nomad's formats. Where its name does not tell, its text does.
pub fn convert<'a>(
    machine: &Machine<'a>,
    file: FileId,
    reading: hcl::Reading,
) -> Option<Outcome<Converted<'a>>> {
    let source = machine.sources.file(file);
    let is_json = match &*extension(&source.path) {
        "jl" => return None,
        "json" => true,
        _ if is_json_job(source.text) => true,
        "hcl" | "nomad" => false,
        _ if hcl::has_job(source.text) => false,
        // A template's label need not look like one.
        "tpl" | "tmpl" | "tftpl" | "j2" | "jinja" | "jinja2" | "erb" => false,
        _ if source
            .text
            .lines()
            .any(|line| ["job [[", "job {{", "job ${"].iter().any(|it| line.starts_with(it))) =>
        {
            false
        }
        _ if after_comments(source.text).is_empty() => {
            let problem = Problem::new(NO_JOB, format!("`{}` is empty", source.path.display()))
                .at(Span::new(file, 0..0), "a job was expected")
                .help("if a command writes it, see whether that command failed");
            return Some(Err(machine.fault(problem)));
        }
        _ => return None,
    };
    machine.notation.set(Some(if is_json {
        machine.arena.alloc(notation::Json::new(file))
    } else {
        &notation::Hcl
    }));
    Some(if is_json { json::read(machine, file) } else { hcl::read(machine, file, reading) })
}
