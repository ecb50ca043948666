//! The rules about a project's files, and the list of every rule.

use crate::lang::diagnostic::{self, Rule};
use crate::nomad;

diagnostic::rules! {
    /// `jobc.toml` is not valid TOML, or has a setting that is unknown or of the wrong shape.
    ///   wrong in jobc.toml: excludes = ["legacy/**"]
    ///   right: exclude = ["legacy/**"]
    INVALID_SETTINGS = "invalid-settings", Error, code "settings";
    /// A `jobc.toml` lies above `--root`, so its policies do not apply.
    ///   both in jobc.toml: exclude = ["legacy/**"]
    ///   both in jobs/lib.jl: size = 2
    ///   wrong in the command: jobc check jobs --root jobs
    ///   right: jobc check jobs --root .
    SETTINGS_OUTSIDE_ROOT = "settings-outside-root", Warning, code "settings";
    /// The chosen environment is not one of the project's, or does not have the file among its `jobs`.
    ///   both in jobc.toml: environments.prod = {}
    ///   both in a job: type = "service"
    ///   wrong in the command: jobc check example.jl --env prd
    ///   right: jobc check example.jl --env prod
    UNKNOWN_ENVIRONMENT = "unknown-environment", Error, code "input";
    /// An environment's vars file or overlay names an input or a job that none of its job files has.
    ///   both in jobc.toml: environments.prod.overlays = ["prod.jl"]
    ///   both in a job: type = "service"
    ///   wrong in prod.jl: job.shpo.priority = 70
    ///   right: job.shop.priority = 70
    ///   both in the command: jobc check .
    UNUSED_IN_ENVIRONMENT = "unused-in-environment", Warning, code "input";
    /// The copy of a git library in `vendor/` is missing or has been edited, or `jobc.lock` does not
    /// have the library as `jobc.toml` declares it. `jobc update` mends each of these.
    ///   both: size = (import "@shared/lib.jl").size
    ///   both in jobc.toml: libraries.shared = { git = "../platform", ref = "v2" }
    ///   both in jobc.lock: version = 1
    ///   both: [libraries.shared]
    ///   both: git = "../platform"
    ///   both: ref = "v2"
    ///   both: commit = "5d1c0b6e1f0c4a7e9b3d2f8a6c4e0b1d3f5a7c9e"
    ///   both: hash = "sha256:9a968e5aa4da33253b1688894d0ab8ee27f0c049f05d0a4a99bf952ad0f301c8"
    ///   wrong in vendor/shared/lib.jl: size = 3
    ///   right: size = 2
    LIBRARY_OUT_OF_DATE = "library-out-of-date", Error, code "settings";
    /// `[after]` names a job that the project does not have, or makes jobs wait for each other.
    ///   both in a job: type = "service"
    ///   both in db.jl: job.db.group.main.task.app = { driver = "docker", config.image = "db:1.0" }
    ///   wrong in jobc.toml: after.shop = ["bd"]
    ///   right: after.shop = ["db"]
    ///   both in the command: jobc check .
    INVALID_ORDER = "invalid-order", Error, code "settings";
    /// An imported job would not build to the same JSON as its source. This is a fault in jobc,
    /// so the rule has no example.
    IMPORT_DIFFERS = "import-differs", Error, code "import";
    /// An imported job computes the path of a file, which will start from the job's new folder.
    ///   both in old/user.txt: shop
    ///   both in old/shop.hcl: job "shop" {
    ///   wrong:   meta = { user = file(lower("USER.txt")) }
    ///   right:   meta = { user = file("user.txt") }
    ///   both:   group "web" {
    ///   both:     task "app" { driver = "custom" }
    ///   both:   }
    ///   both: }
    ///   both in the command: jobc import old --out-dir new
    IMPORT_MOVES_PATH = "import-moves-path", Warning, code "import";
    /// A file of tests has none, a test has the wrong fields, or a file of snapshots cannot be read.
    ///   wrong in sum.test.jl: test.adds = { actual = 1 + 1 }
    ///   right: test.adds = { actual = 1 + 1, expected = 2 }
    ///   both in the command: jobc test
    INVALID_TEST = "invalid-test", Error, code "test";
    /// A test's `actual` is not what the test expects.
    ///   wrong in sum.test.jl: test.adds = { actual = 1 + 1, expected = 3 }
    ///   right: test.adds = { actual = 1 + 1, expected = 2 }
    ///   both in the command: jobc test
    TEST_FAILED = "test-failed", Error, code "test";
    /// A stored snapshot belongs to no test. Its test was renamed or removed.
    ///   both in sum.test.jl: test.adds = { actual = 1 + 1, snapshot = true }
    ///   wrong in sum.test.snap: { "version": 1, "snapshots": { "adds": 2, "gone": 3 } }
    ///   right: { "version": 1, "snapshots": { "adds": 2 } }
    ///   both in the command: jobc test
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
