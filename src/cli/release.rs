//! Builds jobs for the release of Nomad that the servers run.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use jobc::cluster::{Client, Settings};
use jobc::{Compiled, Compiler, NomadVersion};

use crate::files::CommandLoader;

/// The longest that a job's errors wait for an agent that is silent.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Built<T> {
    pub compiler: Compiler<CommandLoader>,
    /// None if the servers did not tell it.
    pub release: Option<NomadVersion>,
    pub compiled: Compiled<T>,
}

/// Only a job without errors waits for a slow agent, and is built again if the answer then comes.
pub fn build_for_servers<T>(
    compiler: Compiler<CommandLoader>,
    settings: Settings,
    build: impl Fn(&Compiler<CommandLoader>) -> Compiled<T>,
) -> Built<T> {
    let build_for = |compiler, release: Option<NomadVersion>| {
        let compiler = release.into_iter().fold(compiler, Compiler::nomad);
        Built { compiled: build(&compiler), compiler, release }
    };
    let answer = ask(settings);
    let early = answer.recv_timeout(PATIENCE);
    let built = build_for(compiler, early.ok());
    let late = match early {
        Err(RecvTimeoutError::Timeout) if built.compiled.value.is_some() => answer.recv().ok(),
        _ => answer.try_recv().ok(),
    };
    if late.is_some() { build_for(built.compiler, late) } else { built }
}

/// The channel closes with no message if the agent does not tell.
fn ask(settings: Settings) -> Receiver<NomadVersion> {
    let (sender, receiver) = channel();
    _ = std::thread::Builder::new().spawn(move || {
        let release = Client::new(&settings).ok()?.version(settings.region.as_deref())?;
        sender.send(release).ok()
    });
    receiver
}
