//! The Language Server Protocol, as a thin layer over `ide`.
//!
//! One loop owns the buffers and the output, and never evaluates. Two requests and one check at a
//! time run on threads of their own over snapshots, and the next edit cancels them.

mod actions;
mod capabilities;
mod checks;
mod documents;
mod editor_process;
mod lines;
mod queue;
mod requests;
mod server;
mod shapes;
mod stdlib;
mod transport;
mod uris;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc;

use self::editor_process::EditorProcess;
use self::server::{Event, Server};
use self::transport::Reader;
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
        self.serve_lsp_for(None, input, output)
    }

    /// As [`Compiler::serve_lsp`], and it also ends with the process that has this id.
    #[doc(hidden)]
    pub fn serve_lsp_for(
        &self,
        editor: Option<u32>,
        input: impl Read + Send + 'static,
        output: impl Write,
    ) -> io::Result<()> {
        let editor = editor.and_then(EditorProcess::find);
        // It has no bound, since an editor may write all its requests before it reads an answer.
        let (events, inbox) = mpsc::channel();
        let from_editor = events.clone();
        // It is not joined: a read cannot be interrupted.
        std::thread::Builder::new().spawn(move || {
            let mut reader = Reader::new(BufReader::new(input));
            loop {
                let read = reader.read();
                let goes_on = matches!(&read, Ok(Some(message)) if !message.is_exit());
                if from_editor.send(Event::Read(read)).is_err() || !goes_on {
                    break;
                }
            }
        })?;
        let mut settings = self.reading(crate::ide::Workspace::new(&self.loader));
        settings.is_for_an_editor = true;
        settings.remembered = Some(Default::default());
        std::thread::scope(|threads| {
            Server::new(settings, editor, threads, events, output).run(&inbox)
        })
    }
}
