//! What is said about a command line that cannot be read.

use std::process::ExitCode;

use clap::CommandFactory;
use clap::error::ErrorKind;
use jobc::printable;

use crate::arguments::Arguments;
use crate::failure::Failure;
use crate::help;

pub fn refuse(mistake: clap::Error) -> ExitCode {
    if let Some(advice) = for_nomad_users(mistake.kind(), &printable_words()) {
        return Failure::Usage(advice).finish();
    }
    reworded(mistake).exit()
}

fn printable_words() -> Vec<String> {
    std::env::args_os().map(|word| printable(&word.to_string_lossy())).collect()
}

/// Reads the command line again, for a message with jobc's help page and harmless words: clap quotes
/// the word at fault as it is. Only its complaint of bad UTF-8 does not come again.
pub fn reworded(message: clap::Error) -> clap::Error {
    let jobc = help::grouped(Arguments::command());
    jobc.try_get_matches_from(printable_words()).err().unwrap_or(message)
}

/// clap's own guesses at Nomad's spellings lead astray.
fn for_nomad_users(mistake: ErrorKind, words: &[String]) -> Option<String> {
    let [_, name, rest @ ..] = words else { return None };
    match mistake {
        ErrorKind::InvalidSubcommand if name == "validate" => {
            Some("jobc has no `validate`; `jobc check FILE` reports a job's errors".to_owned())
        }
        ErrorKind::UnknownArgument => {
            let jobc = Arguments::command();
            let command = jobc.find_subcommand(name)?;
            let flag = rest
                .iter()
                .filter_map(|word| word.strip_prefix('-')?.split('=').next())
                .find(|flag| command.get_arguments().any(|it| it.get_long() == Some(flag)))?;
            Some(format!("`-{flag}` takes two dashes here; write `--{flag}`"))
        }
        _ => None,
    }
}
