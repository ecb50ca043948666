//! Which proxy leads to the agent, by the rules of Go's HTTP client, and a tunnel through it.

use std::io::{self, Read, Write};
use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ipnet::IpNet;
use ureq::http::Uri;

use super::settings::Address;
use super::{Error, Settings};

const LONGEST_HEAD: usize = 16 << 10;

pub struct Proxy {
    /// With no password.
    pub uri: Uri,
    /// The password, and `USER:PASSWORD` in Base64.
    pub login: Option<[String; 2]>,
}

/// With no password.
impl std::fmt::Debug for Proxy {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.uri.authority().map_or("", |it| it.as_str()))
    }
}

impl Proxy {
    /// None if the agent is reached directly.
    pub fn choose(settings: &Settings, agent: &Address) -> Result<Option<Proxy>, Error> {
        let (name, given) = match agent.is_tls() {
            true => ("HTTPS_PROXY", &settings.https_proxy),
            false => ("HTTP_PROXY", &settings.http_proxy),
        };
        let agent: Uri = agent.origin.parse().map_err(|_| Error::InvalidAddress)?;
        let exceptions = settings.no_proxy.as_deref().unwrap_or_default();
        let Some(given) = given.as_deref().filter(|_| !is_direct(&agent, exceptions)) else {
            return Ok(None);
        };
        // The text may hold a password, so it is not repeated.
        let invalid = || {
            Error::Invalid(format!(
                "{name} must be an HTTP proxy, such as http://proxy.example.com:3128; to go without it, add the agent to NO_PROXY"
            ))
        };
        let scheme = if given.contains("://") { "" } else { "http://" };
        let address = Address::parse(&format!("{scheme}{}", given.trim()));
        let address =
            address.filter(|it| !it.is_tls() && it.socket.is_none()).ok_or_else(invalid)?;
        let login = address.login.as_deref().map(|login| {
            let (user, password) = login.split_once(':').unwrap_or((login, ""));
            [password.to_owned(), BASE64_STANDARD.encode(format!("{user}:{password}"))]
        });
        Ok(Some(Proxy { uri: address.origin.parse().map_err(|_| invalid())?, login }))
    }

    /// The `Proxy-Authorization` line, or nothing.
    fn authorization(&self) -> String {
        let line = |[_, encoded]: &[String; 2]| format!("Proxy-Authorization: Basic {encoded}\r\n");
        self.login.as_ref().map(line).unwrap_or_default()
    }

    /// Asks for a tunnel to an agent that speaks TLS.
    pub fn tunnel(&self, socket: &mut (impl Read + Write), agent: &Uri) -> io::Result<()> {
        let place = format!("{}:{}", agent.host().unwrap_or_default(), port(agent));
        let login = self.authorization();
        let request = format!("CONNECT {place} HTTP/1.1\r\nHost: {place}\r\n{login}\r\n");
        socket.write_all(request.as_bytes())?;
        // One byte at a time, since what follows the head belongs to TLS.
        let (mut head, mut byte) = (Vec::new(), [0]);
        while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
            if head.len() > LONGEST_HEAD {
                return Err(io::Error::other("the proxy's answer is not HTTP"));
            }
            socket.read_exact(&mut byte)?;
            head.push(byte[0]);
        }
        let head = String::from_utf8_lossy(&head);
        let status = head.lines().next().unwrap_or_default();
        match status.split(' ').nth(1) {
            Some("200") => Ok(()),
            _ => Err(io::Error::other(format!("the proxy answered {status}"))),
        }
    }

    /// The start of a plain request as a proxy takes it: with the whole URL, and the login.
    /// Many proxies refuse a tunnel to any port but that of HTTPS.
    pub fn forwarding(&self, agent: &Uri) -> Forwarding {
        let host = agent.authority().map_or("", |it| it.as_str());
        Forwarding { origin: format!("http://{host}"), authorization: self.authorization() }
    }
}

pub struct Forwarding {
    origin: String,
    authorization: String,
}

/// With no password.
impl std::fmt::Debug for Forwarding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.origin)
    }
}

impl Forwarding {
    /// `start` is the first output of a request, which holds at least its first line.
    pub fn rewrite(&self, start: &[u8]) -> Vec<u8> {
        let after = |byte| start.iter().position(|it| *it == byte).map_or(0, |at| at + 1);
        let (line, rest) = start.split_at(after(b'\n'));
        let (method, path) = line.split_at(after(b' ').min(line.len()));
        [method, self.origin.as_bytes(), path, self.authorization.as_bytes(), rest].concat()
    }
}

fn port(uri: &Uri) -> u16 {
    uri.port_u16().unwrap_or(if uri.scheme_str() == Some("https") { 443 } else { 80 })
}

fn ip_of(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok().map(|ip: IpAddr| ip.to_canonical())
}

/// Whether the agent is on loopback, or among the `exceptions` of `NO_PROXY`.
fn is_direct(agent: &Uri, exceptions: &str) -> bool {
    let host = agent.host().unwrap_or_default().to_lowercase();
    let ip = ip_of(&host);
    let matches = |entry: &str| {
        if let Ok(network) = entry.parse::<IpNet>() {
            return ip.is_some_and(|ip| network.contains(&ip));
        }
        let with_port = entry.rsplit_once(':').filter(|_| ip_of(entry).is_none());
        let (name, wanted) = with_port.unwrap_or((entry, ""));
        let name = name.strip_prefix('*').filter(|it| it.starts_with('.')).unwrap_or(name);
        let is_host = match ip {
            Some(_) => ip_of(name) == ip,
            None if name.starts_with('.') => host.ends_with(name),
            None => !name.is_empty() && (host == name || host.ends_with(&format!(".{name}"))),
        };
        entry == "*" || is_host && (wanted.is_empty() || wanted == port(agent).to_string())
    };
    host == "localhost"
        || ip.is_some_and(|ip| ip.is_loopback())
        || exceptions.to_lowercase().split(',').map(str::trim).any(matches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loopback_and_the_exceptions_need_no_proxy() {
        for (agent, exceptions, expected) in [
            ("http://localhost:4646", "", true),
            ("http://127.8.0.1", "", true),
            ("http://[::1]:4646", "", true),
            ("http://nomad.test", "", false),
            ("http://nomad.test", ",:80, ", false),
            ("http://nomad.test", "other, *", true),
            ("http://a.Nomad.test", "other, NOMAD.test", true),
            ("http://nomad.test", "nomad.test", true),
            ("http://mynomad.test", "nomad.test", false),
            ("http://nomad.test", ".nomad.test,*.nomad.test", false),
            ("http://a.nomad.test", ".nomad.test", true),
            ("http://a.nomad.test", "*.nomad.test", true),
            ("https://nomad.test", "nomad.test:443", true),
            ("https://nomad.test:4646", "nomad.test:443", false),
            ("http://192.0.2.7:4646", "192.0.2.0/24", true),
            ("http://192.0.2.7:4646", "192.0.2.7:4646", true),
            ("http://192.0.2.7:4646", "192.0.2.8/30,192.0.2.7:80,2.7", false),
            ("http://[2001:db8::7]:4646", "2001:db8::/32", true),
            ("http://[2001:db8::7]:4646", "2001:db8:0::7", true),
            ("http://[2001:db8::7]:4646", "[2001:db8::7]:4646", true),
            ("http://[2001:db8::7]:4646", "[2001:db8::7]:80", false),
        ] {
            assert_eq!(
                is_direct(&agent.parse().unwrap(), exceptions),
                expected,
                "{agent} with {exceptions}"
            );
        }
    }
}
