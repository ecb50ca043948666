//! The version of the host's tool that a program is checked for.

use std::fmt;

/// A major, a minor and a patch number. One that is written with no patch comes after every patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub [u32; 3]);

impl Version {
    pub const LAST_PATCH: u32 = u32::MAX;

    /// Reads `1.9` or `1.9.7`.
    pub fn parse(text: &str) -> Option<Version> {
        let number = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
        let mut parts = text.split('.').map(number);
        let (major, minor) = (parts.next()??, parts.next()??);
        let patch = parts.next().unwrap_or(Some(Version::LAST_PATCH))?;
        parts.next().is_none().then_some(Version([major, minor, patch]))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [major, minor, Version::LAST_PATCH] => write!(out, "{major}.{minor}"),
            [major, minor, patch] => write!(out, "{major}.{minor}.{patch}"),
        }
    }
}
