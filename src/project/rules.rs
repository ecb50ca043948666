//! The rules about a project's files, and the list of every rule.

use crate::lang::diagnostic::{self, Rule};
use crate::nomad;

diagnostic::rules! {
    /// `jobc.toml` is not valid TOML, or has a setting that is unknown or of the wrong shape.
    INVALID_SETTINGS = "invalid-settings", Error, code "settings";
    /// A `jobc.toml` lies above `--root`, so its policies do not apply.
    SETTINGS_OUTSIDE_ROOT = "settings-outside-root", Warning, code "settings";
    /// An imported job would not build to the same JSON as its source. This is a fault in jobc.
    IMPORT_DIFFERS = "import-differs", Error, code "import";
    /// An imported job computes the path of a file, which will start from the job's new folder.
    IMPORT_MOVES_PATH = "import-moves-path", Warning, code "import";
    /// A file of tests has none, a test has the wrong fields, or a file of snapshots cannot be read.
    INVALID_TEST = "invalid-test", Error, code "test";
    /// A test's `actual` is not what the test expects.
    TEST_FAILED = "test-failed", Error, code "test";
    /// A stored snapshot belongs to no test. Its test was renamed or removed.
    UNUSED_SNAPSHOT = "unused-snapshot", Warning, code "test";
}

/// Every rule that is built in, in the order of their names.
///
/// ```
/// let rule = jobc::rules().into_iter().find(|rule| rule.name == "unknown-field").unwrap();
/// assert_eq!(rule.level, jobc::Level::Error);
/// ```
pub fn rules() -> Vec<&'static Rule> {
    let mut rules = [diagnostic::own::ALL, nomad::problems::ALL, nomad::STDLIB_RULES, ALL].concat();
    rules.sort_by_key(|rule| rule.name);
    rules
}
