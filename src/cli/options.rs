//! The flags that several commands share, and the compiler that they describe.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use jobc::Compiler;

use crate::failure::Failure;
use crate::files::CommandLoader;

#[derive(Args)]
pub struct Options {
    /// Set an input; wins over every vars file, and can be repeated
    #[arg(long = "var", value_name = "NAME=VALUE")]
    pub vars: Vec<String>,
    /// Set inputs from a JSON, YAML, TOML or HCL file; can be repeated
    #[arg(long = "var-file", value_name = "FILE")]
    pub var_files: Vec<PathBuf>,
    /// Apply this file's defaults and rules to every job; can be repeated
    #[arg(long = "policy", value_name = "FILE")]
    pub policies: Vec<PathBuf>,
    /// Only warn of mistakes that Nomad's server would take
    #[arg(long)]
    pub lenient: bool,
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

impl Options {
    /// It takes standard input, if that is among the paths, so there can only be one.
    pub fn compiler(&self, paths: &[impl AsRef<Path>]) -> Result<Compiler<CommandLoader>, Failure> {
        let environment = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        let mut compiler = Compiler::with_loader(self.root.loader(paths)?)
            .lenient(self.lenient)
            .environment(environment);
        for var in &self.vars {
            // The text may be a secret that lost its name, so it is not repeated.
            let malformed =
                || Failure::Usage("`--var` takes NAME=VALUE, as in `--var tag=1.10`".to_owned());
            let (name, text) =
                var.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(malformed)?;
            compiler = compiler.var(name, text);
        }
        let compiler = self.var_files.iter().fold(compiler, Compiler::var_file);
        Ok(self.policies.iter().fold(compiler, Compiler::policy))
    }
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
