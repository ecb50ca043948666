//! The flags that several commands share, and the compiler that they describe.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use jobc::{Compiler, Limits, Loader, NomadVersion};

use crate::failure::Failure;
use crate::files::{CommandLoader, named};
use crate::streams;

#[derive(Args)]
pub struct Options {
    /// Set an input; wins over every vars file, and can be repeated
    #[arg(long = "var", value_name = "NAME=VALUE")]
    pub vars: Vec<String>,
    /// Set inputs from a JSON, YAML, TOML or HCL file, or - for standard input; can be repeated
    #[arg(long = "var-file", value_name = "FILE")]
    pub var_files: Vec<PathBuf>,
    /// Apply this file's defaults and rules to every job; can be repeated
    #[arg(long = "policy", value_name = "FILE")]
    pub policies: Vec<PathBuf>,
    /// Use this environment of jobc.toml [default: JOBC_ENV]
    #[arg(long, value_name = "NAME")]
    pub env: Option<String>,
    /// Check for this release of Nomad, from 1.7 to 2.1; wins over jobc.toml
    #[arg(long, value_name = "VERSION")]
    pub nomad: Option<NomadVersion>,
    /// Only warn of mistakes that Nomad's server would take
    #[arg(long)]
    pub lenient: bool,
    /// For check, diff and import: take the content of a missing file as unknown, and go on
    #[arg(long)]
    pub allow_missing_files: bool,
    /// Allow N times the usual steps, memory and sizes
    #[arg(long, value_name = "N", default_value = "1", hide_default_value = true, value_parser = clap::value_parser!(u32).range(1..))]
    pub raise_limits: u32,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// How errors are printed
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub error_format: ErrorFormat,
    #[command(flatten)]
    pub root: Root,
}

#[derive(Args)]
pub struct Root {
    /// Read no file outside DIR, even through a link
    #[arg(id = "root", long = "root", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ErrorFormat {
    /// With source lines, on standard error
    Human,
    /// One line each, on standard error
    Short,
    /// A JSON array, on standard output
    Json,
    /// GitHub Actions annotations, on standard output
    Github,
    /// SARIF 2.1.0, on standard output
    Sarif,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ResultFormat {
    /// For people
    Text,
    /// One JSON document
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    /// For people
    Text,
    /// One JSON document
    Json,
    /// For a comment on a pull request
    Markdown,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ValueFormat {
    Json,
    Yaml,
    Toml,
    /// A string, as it is
    Text,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GraphFormat {
    Mermaid,
    /// For Graphviz
    Dot,
}

impl Options {
    /// The compiler for these flags. Call this only once, as it drains any pipe among the arguments.
    pub fn compiler(&self, paths: &[impl AsRef<Path>]) -> Result<Compiler<CommandLoader>, Failure> {
        Ok(self
            .environment()
            .into_iter()
            .fold(self.bare_compiler(paths)?, Compiler::in_environment))
    }

    pub fn environment(&self) -> Option<String> {
        self.env.clone().or_else(usual_environment)
    }

    /// A project with environments has no jobs outside them.
    pub fn insist_on_environment(
        &self,
        compiler: &Compiler<CommandLoader>,
        files: &[PathBuf],
    ) -> Result<(), Failure> {
        let names = BTreeSet::from_iter(compiler.environments(files).concat());
        if names.is_empty() || self.environment().is_some() {
            return Ok(());
        }
        let names = Vec::from_iter(names.iter().map(|name| format!("{name:?}"))).join(", ");
        Err(Failure::Usage(format!(
            "choose an environment with `--env` or JOBC_ENV; the project has {names}"
        )))
    }

    /// As [`Self::compiler`], for a command that environments have no bearing on.
    pub fn compiler_without_environment(
        &self,
        paths: &[impl AsRef<Path>],
    ) -> Result<Compiler<CommandLoader>, Failure> {
        match self.env {
            Some(_) => Err(Failure::Usage("this command does not take `--env`".to_owned())),
            None => self.bare_compiler(paths),
        }
    }

    pub fn bare_compiler(
        &self,
        paths: &[impl AsRef<Path>],
    ) -> Result<Compiler<CommandLoader>, Failure> {
        self.compiler_with(self.loader(paths)?)
    }

    /// The same, over a loader that stands on [`Self::loader`].
    pub fn compiler_with<L: Loader>(&self, loader: L) -> Result<Compiler<L>, Failure> {
        let mut compiler = Compiler::with_loader(loader)
            .lenient(self.lenient)
            .limits(Limits::default().raised(self.raise_limits))
            .allow_missing_files(self.allow_missing_files)
            .environment(inputs_in_environment()?);
        compiler = self.nomad.into_iter().fold(compiler, Compiler::nomad);
        for var in &self.vars {
            // The text may be a secret that lost its name, so it is not repeated.
            let malformed =
                || Failure::Usage("`--var` takes NAME=VALUE, as in `--var tag=1.10`".to_owned());
            let (name, text) =
                var.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(malformed)?;
            compiler = compiler.var(name, text);
        }
        let compiler = self.var_files.iter().map(|it| named(it)).fold(compiler, Compiler::var_file);
        Ok(self.policies.iter().map(|it| named(it)).fold(compiler, Compiler::policy))
    }

    /// As [`Self::compiler`], for a command that builds jobs, and so can leave no value unknown.
    pub fn builder(&self, paths: &[impl AsRef<Path>]) -> Result<Compiler<CommandLoader>, Failure> {
        Ok(self
            .compiler(paths)?
            .allow_missing_files(false)
            .impure_functions(crate::impure::compute))
    }

    pub fn loader(&self, paths: &[impl AsRef<Path>]) -> Result<CommandLoader, Failure> {
        let of_flags = self.var_files.iter().chain(&self.policies).map(PathBuf::as_path);
        let all: Vec<&Path> = paths.iter().map(AsRef::as_ref).chain(of_flags.clone()).collect();
        for stream in of_flags.clone().filter_map(streams::name) {
            if all.iter().filter(|path| named(path) == stream).count() > 1 {
                let message =
                    format!("{stream:?} is given twice, but it can stand for only one file");
                return Err(Failure::Usage(message));
            }
        }
        let loader = self.root.loader(&all)?;
        // A command that fails to decrypt leaves an empty pipe, and the defaults would be deployed.
        let is_empty =
            |file: &PathBuf| loader.stream(file).is_some_and(|it| it.trim_ascii().is_empty());
        match of_flags.map(named).find(is_empty) {
            Some(file) => Err(Failure::Io(format!(
                "{file:?} is empty; see whether the command that writes it failed"
            ))),
            None => Ok(loader),
        }
    }
}

/// The environment of a command that has no `--env`.
pub fn usual_environment() -> Option<String> {
    std::env::var("JOBC_ENV").ok().filter(|name| !name.is_empty())
}

fn inputs_in_environment() -> Result<Vec<(String, String)>, Failure> {
    let inputs =
        std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"NOMAD_VAR_"));
    inputs
        .map(|(name, value)| match (name.to_str(), value.to_str()) {
            (Some(name), Some(value)) => Ok((name.to_owned(), value.to_owned())),
            // The value may be a secret, so it is not shown.
            _ => Err(Failure::Io(format!(
                "the environment variable {name:?} is not UTF-8; set it in UTF-8, or unset it"
            ))),
        })
        .collect()
}

impl Root {
    pub fn loader(&self, paths: &[impl AsRef<Path>]) -> Result<CommandLoader, Failure> {
        CommandLoader::new(paths, self.folder.as_deref())
    }

    /// A loader that leaves standard input alone.
    pub fn disk(&self) -> Result<CommandLoader, Failure> {
        self.loader(&[] as &[&Path])
    }
}
