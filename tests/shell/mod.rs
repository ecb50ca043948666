//! Runs a line of a transcript.

use std::path::Path;
use std::process::{Command, Output};

/// Runs `[NAME=VALUE…] jobc ARGUMENTS`, where an argument may be in single quotes.
pub fn run_jobc(command: &str, folder: &Path) -> Result<Output, String> {
    let (variables, arguments) = command.split_once("jobc ").ok_or("this does not run jobc")?;
    let arguments = arguments.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
        0 => part.split_whitespace().collect(),
        _ => vec![part],
    });
    Command::new(env!("CARGO_BIN_EXE_jobc"))
        .env_clear()
        .envs(variables.split_whitespace().filter_map(|variable| variable.split_once('=')))
        .args(arguments)
        .current_dir(folder)
        .output()
        .map_err(|error| error.to_string())
}
