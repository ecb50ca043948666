//! What a compiler gives back.

use std::fmt;

use super::jobs::load_stdlib;
use crate::lang::diagnostic::{Code, Diagnostic, Problem};
use crate::lang::eval::{Fault, Machine, Outcome, Value};
use crate::nomad::diff::Secrets;

/// The result of one evaluation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled<T> {
    /// None if there are errors, except from [`Compiler::explain`](crate::Compiler::explain).
    pub value: Option<T>,
    /// Every error and warning, in the order of the files and their lines.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Compiled<T> {
    /// The value without its warnings, or else the diagnostics.
    pub fn into_result(self) -> Result<T, Vec<Diagnostic>> {
        self.value.ok_or(self.diagnostics)
    }

    /// The same as [`Compiled::into_result`], with an error that `?` can pass on.
    pub fn or_error(self) -> Result<T, Error> {
        Ok(self.into_result()?)
    }
}

/// Why a call gave no value. Its `Display` has a line for each error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The errors, and any warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Vec<Diagnostic>> for Error {
    fn from(diagnostics: Vec<Diagnostic>) -> Error {
        Error { diagnostics }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.diagnostics.iter().filter(|it| it.is_error());
        out.write_str(&Vec::from_iter(errors.map(Diagnostic::to_string)).join("\n"))
    }
}

impl std::error::Error for Error {}

/// How [`Compiler::eval_as`](crate::Compiler::eval_as) writes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// Indented JSON, with no final newline.
    Json,
    /// YAML.
    Yaml,
    /// TOML. The value must be a record, and its null fields are left out.
    Toml,
    /// The value must be a string, and is written as it is.
    Text,
}

impl OutputFormat {
    pub(super) fn write<'a>(self, machine: &Machine<'a>, value: Value<'a>) -> Outcome<String> {
        let function = match self {
            _ if machine.error_count() > 0 => return Err(Fault::REPORTED),
            OutputFormat::Json => return machine.to_json(value),
            OutputFormat::Yaml => Some("to_yaml"),
            OutputFormat::Toml => Some("to_toml"),
            OutputFormat::Text => None,
        };
        let encodings =
            load_stdlib(machine, "std/encodings.jl")?.as_record().ok_or(Fault::REPORTED)?;
        let function = function
            .map_or(Ok(None), |name| machine.lookup(encodings, machine.names.intern(name)))?;
        let text = function
            .map_or(Ok(value), |function| machine.invoke(function, &[value], value.site()))?;
        text.as_str().map(str::to_owned).ok_or_else(|| {
            let problem = Problem::new(
                Code::Kind,
                format!("only a string can be printed as text, but this is {}", value.kind()),
            );
            machine.fault(
                problem
                    .at(machine.span(value.site()), "here")
                    .help("choose a string with `-e`, or another format"),
            )
        })
    }
}

/// One built job.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job {
    /// The `NAME` of `job.NAME`.
    pub name: String,
    /// `{"Job": …}`, which `nomad job run -json` takes.
    pub json: Json,
    pub(crate) secrets: Secrets,
}

impl Job {
    /// A text, such as a server's message, with `(secret)` in place of each of the job's Secrets.
    pub fn mask(&self, text: &str) -> String {
        self.secrets.mask(text)
    }
}

/// A JSON document. It is kept as text, since most callers only pass it on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Json(String);

impl Json {
    pub(super) fn new(text: String) -> Json {
        Json(text)
    }

    /// The text, indented, with no final newline.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The document as a tree, with its keys in order.
    pub fn to_value(&self) -> serde_json::Value {
        serde_json::from_str(&self.0).expect("written by serde_json, within its depth limit")
    }
}

impl fmt::Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
