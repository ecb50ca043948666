//! The command line of `diff`.

use std::path::{Path, PathBuf};

use clap::{ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::failure::Failure;
use crate::options::{Options, ReportFormat};

#[derive(Args)]
pub struct DiffArguments {
    /// A job in .jl, Nomad HCL or Nomad JSON, a folder of them, a pipe, or - for standard input
    old: PathBuf,
    /// The same, as it is to be; with --rev or two environments, OLD by default
    pub new: Option<PathBuf>,
    /// Read the old side from this git revision; nothing is checked out
    #[arg(long, value_name = "REVISION", allow_hyphen_values = true)]
    pub rev: Option<String>,
    /// Read the old side in this environment, and the new side in that of --env
    #[arg(long, value_name = "NAME")]
    from_env: Option<String>,
    /// Only the jobs with this name or ID, in which * stands for anything; can be repeated
    #[arg(long = "job", value_name = "PATTERN")]
    pub patterns: Vec<String>,
    /// How the result is printed
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub format: ReportFormat,
    /// Exit with status 3 if anything differs
    #[arg(long)]
    pub exit_code: bool,
    #[command(flatten)]
    env: EachEnv,
    #[command(flatten)]
    pub options: Options,
}

/// Each value of `--env`. It must come before [`Options`], which takes them away and keeps one.
struct EachEnv(Vec<String>);

impl FromArgMatches for EachEnv {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(EachEnv(matches.get_many("env").into_iter().flatten().cloned().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl Args for EachEnv {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

impl DiffArguments {
    /// Lets `--env` be given twice.
    pub fn repeatable(env: clap::Arg) -> clap::Arg {
        env.action(ArgAction::Append)
            .help("Only this environment of jobc.toml; twice, the old one and the new [default: JOBC_ENV]")
    }

    pub fn paths(&self) -> Result<[&Path; 2], Failure> {
        let has_two_environments = self.from_env.is_some() || self.env.0.len() > 1;
        match &self.new {
            Some(new) => Ok([&self.old, new]),
            None if self.rev.is_some() || has_two_environments => Ok([&self.old; 2]),
            None => Err(Failure::Usage(
                "say what to compare it with: a second path, `--rev REVISION`, or `--env OLD --env NEW`".to_owned(),
            )),
        }
    }

    /// The old side's environment and the new side's, if any is chosen.
    pub fn environments(&self) -> Result<Option<[String; 2]>, Failure> {
        let refuse = |message: &str| Err(Failure::Usage(message.to_owned()));
        match (&self.from_env, &self.env.0[..], self.options.environment()) {
            (None, [old, new], _) => Ok(Some([old.clone(), new.clone()])),
            (_, [_, _, ..], _) => refuse("`diff` compares two environments at most"),
            (Some(_), _, None) => refuse("`--from-env` needs `--env` for the new side"),
            (old, _, new) => Ok(new.map(|new| [old.clone().unwrap_or(new.clone()), new])),
        }
    }
}
