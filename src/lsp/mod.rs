//! The Language Server Protocol, as a thin layer over `ide`.
//!
//! One loop owns the buffers and the output, and never evaluates. Each request, and one check at
//! a time, runs on a thread of its own over a snapshot, and the next edit cancels it.

mod checks;
mod documents;
mod lines;
mod requests;
mod server;
mod shapes;
mod stdlib;
mod uris;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc;

use lsp_server::Message;

use self::server::{Event, Server};
use crate::{Compiler, Loader};

impl<L: Loader + Sync> Compiler<L> {
    /// Serves an editor with the Language Server Protocol, until it says `exit`. Needs the feature `lsp`.
    ///
    /// Files that are not open are read through the loader. So that an editor can show the
    /// standard library, a copy is written to the user's cache folder when it is first needed.
    ///
    /// # Errors
    ///
    /// If a stream fails, the input is not the protocol, or the editor leaves without `shutdown`.
    pub fn serve_lsp(
        &self,
        input: impl Read + Send + 'static,
        output: impl Write,
    ) -> io::Result<()> {
        let (events, inbox) = mpsc::channel();
        let from_editor = events.clone();
        // It is not joined: a read cannot be interrupted.
        std::thread::Builder::new().spawn(move || {
            let mut input = BufReader::new(input);
            loop {
                let read = Message::read(&mut input);
                let goes_on = matches!(&read, Ok(Some(message)) if !is_exit(message));
                if from_editor.send(Event::Read(read)).is_err() || !goes_on {
                    break;
                }
            }
        })?;
        let mut settings = self.reading(crate::ide::Workspace::new(&self.loader));
        settings.is_for_an_editor = true;
        std::thread::scope(|threads| Server::new(settings, threads, events, output).run(&inbox))
    }
}

fn is_exit(message: &Message) -> bool {
    matches!(message, Message::Notification(notification) if notification.method == "exit")
}
