//! Standard output.

use std::io::{self, IsTerminal, Write};

use crate::failure::Failure;
use crate::terminal::{plain, plain_json};

/// Text for people, and a line break.
pub fn print(text: impl AsRef<str>) -> Result<(), Failure> {
    write_out(&(plain(text.as_ref()) + "\n"))
}

pub fn print_json(json: impl AsRef<str>) -> Result<(), Failure> {
    write_out(&plain_json(json.as_ref())).and_then(|()| write_out("\n"))
}

/// A program's text, which only a terminal does not get exactly.
pub fn print_program(text: &str) -> Result<(), Failure> {
    if io::stdout().is_terminal() { write_out(&plain(text)) } else { write_out(text) }
}

pub fn write_out(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    written(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// A closed pipe is no error: the reader has all that it wants.
pub fn written(outcome: io::Result<()>) -> Result<(), Failure> {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Io(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
