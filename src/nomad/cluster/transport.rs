//! Opens connections for ureq, which has neither Unix sockets nor a TLS name apart from the host.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::time::Duration;

use rustls::pki_types::ServerName;
use rustls::{ClientConnection, StreamOwned};
use ureq::Error;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, LazyBuffers, NextTimeout, Transport,
};

use super::proxy::{Forwarding, Proxy};
use super::tls::Tls;

const LONGEST_CONNECT: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Dialer {
    pub socket: Option<PathBuf>,
    pub tls: Option<Tls>,
    pub proxy: Option<Proxy>,
}

trait Stream: Read + Write + Send + Sync + std::fmt::Debug {
    fn limit(&self, time: Option<Duration>) -> io::Result<()>;
}

impl Stream for TcpStream {
    fn limit(&self, time: Option<Duration>) -> io::Result<()> {
        self.set_read_timeout(time).and(self.set_write_timeout(time))
    }
}

#[cfg(unix)]
impl Stream for std::os::unix::net::UnixStream {
    fn limit(&self, time: Option<Duration>) -> io::Result<()> {
        self.set_read_timeout(time).and(self.set_write_timeout(time))
    }
}

impl Stream for StreamOwned<ClientConnection, TcpStream> {
    fn limit(&self, time: Option<Duration>) -> io::Result<()> {
        self.sock.limit(time)
    }
}

impl Dialer {
    fn dial(&self, details: &ConnectionDetails) -> io::Result<Box<dyn Stream>> {
        if let Some(path) = &self.socket {
            #[cfg(unix)]
            return Ok(Box::new(std::os::unix::net::UnixStream::connect(path)?));
            #[cfg(not(unix))]
            return Err(io::Error::other(format!("{path:?} needs Unix sockets")));
        }
        let mut socket = Err(io::ErrorKind::AddrNotAvailable.into());
        for address in &details.addrs {
            socket = socket.or_else(|_| TcpStream::connect_timeout(address, LONGEST_CONNECT));
        }
        let mut socket = socket?;
        socket.set_nodelay(true)?;
        let Some(tls) = &self.tls else { return Ok(Box::new(socket)) };

        let host = details.uri.host().unwrap_or_default().trim_matches(['[', ']']).to_owned();
        let name = tls.server_name.clone().map_or_else(|| ServerName::try_from(host), Ok);
        let mut session =
            ClientConnection::new(tls.config.clone(), name.map_err(io::Error::other)?)
                .map_err(io::Error::other)?;
        socket.limit(Some(LONGEST_CONNECT))?;
        if let Some(proxy) = &self.proxy {
            proxy.tunnel(&mut socket, details.uri)?;
        }
        session.complete_io(&mut socket)?;
        Ok(Box::new(StreamOwned::new(session, socket)))
    }
    pub fn connect(&self, details: &ConnectionDetails) -> io::Result<Connection> {
        let stream = self.dial(details)?;
        let config = details.config;
        let buffers = LazyBuffers::new(config.input_buffer_size(), config.output_buffer_size());
        let is_tls = self.tls.is_some();
        let forwarding =
            self.proxy.as_ref().filter(|_| !is_tls).map(|it| it.forwarding(details.uri));
        Ok(Connection { stream, buffers, is_tls, forwarding })
    }
}

#[derive(Debug)]
pub struct Connection {
    stream: Box<dyn Stream>,
    buffers: LazyBuffers,
    is_tls: bool,
    /// Set until the request's first line has gone to a proxy.
    forwarding: Option<Forwarding>,
}

impl Connection {
    fn within<T>(
        &mut self,
        timeout: NextTimeout,
        mut work: impl FnMut(&mut Connection) -> io::Result<T>,
    ) -> Result<T, Error> {
        if timeout.after.is_zero() {
            return Err(Error::Timeout(timeout.reason));
        }
        self.stream.limit(timeout.not_zero().map(|time| *time))?;
        loop {
            use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
            return match work(self) {
                Err(error) if error.kind() == Interrupted => continue,
                Err(error) if matches!(error.kind(), TimedOut | WouldBlock) => {
                    Err(Error::Timeout(timeout.reason))
                }
                outcome => Ok(outcome?),
            };
        }
    }
}

impl Transport for Connection {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        if let Some(forwarding) = self.forwarding.take() {
            let start = forwarding.rewrite(&self.buffers.output()[..amount]);
            return self.within(timeout, |it| it.stream.write_all(&start));
        }
        self.within(timeout, |it| it.stream.write_all(&it.buffers.output()[..amount]))
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let amount = self.within(timeout, |it| it.stream.read(it.buffers.input_append_buf()))?;
        self.buffers.input_appended(amount);
        Ok(amount > 0)
    }

    /// A connection is never used again: a write that failed on a stale one could not be repeated.
    fn is_open(&mut self) -> bool {
        false
    }

    fn is_tls(&self) -> bool {
        self.is_tls
    }
}
