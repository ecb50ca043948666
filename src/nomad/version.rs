//! The releases of Nomad that jobs can be checked for. What differs between them is in `stdlib/`.

use std::fmt;
use std::str::FromStr;

use crate::lang::eval::Version;

const OLDEST: Version = Version([1, 7, 0]);
const NEWEST: Version = Version([2, 1, Version::LAST_PATCH]);

/// The last minor release of Nomad 1.
const END_OF_FIRST_MAJOR: Version = Version([1, 11, Version::LAST_PATCH]);

/// A release of Nomad from 1.7 to 2.1, for [`Compiler::nomad`](crate::Compiler::nomad).
///
/// ```
/// use jobc::NomadVersion;
///
/// let [last, early] = ["1.9", "1.9.2"].map(|text| text.parse::<NomadVersion>().unwrap());
/// assert!(early < last);
/// assert!("1.6.3".parse::<NomadVersion>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NomadVersion(pub(crate) Version);

/// Why a text is not a [`NomadVersion`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidVersion(Option<Version>);

impl NomadVersion {
    /// The known release that is nearest to a server's own, such as `1.9.7+ent` or `2.0.0-rc.1`.
    #[cfg(feature = "cluster")]
    pub(crate) fn of_build(build: &str) -> Option<NomadVersion> {
        let numbers = build.trim_start_matches('v').split(['+', '-', ' ']).next()?;
        Some(NomadVersion(Version::parse(numbers)?.clamp(OLDEST, NEWEST)))
    }
}

impl FromStr for NomadVersion {
    type Err = InvalidVersion;

    /// Reads `1.9.7`, or `1.9` for the last patch of that release.
    fn from_str(text: &str) -> Result<NomadVersion, InvalidVersion> {
        let version = Version::parse(text.strip_prefix('v').unwrap_or(text));
        let is_known = |version: &Version| {
            (OLDEST..=END_OF_FIRST_MAJOR).contains(version)
                || (Version([2, 0, 0])..=NEWEST).contains(version)
        };
        version.filter(is_known).map(NomadVersion).ok_or(InvalidVersion(version))
    }
}

impl fmt::Display for NomadVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl fmt::Display for InvalidVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(version) => write!(
                out,
                "jobc knows Nomad 1.7 to {END_OF_FIRST_MAJOR} and 2.0 to {NEWEST}, but not {version}"
            ),
            None => out.write_str("a version of Nomad is written as \"1.9.7\" or \"1.9\""),
        }
    }
}

impl std::error::Error for InvalidVersion {}
