//! `jobc test`, and `jobc eval --format`.

use std::fs;

use crate::binary::run_line;
use crate::transcript;

#[test]
fn failures_are_shown_on_their_lines() {
    let transcript = transcript::replay("tests/testing", "failures.txt");
    assert!(!transcript.contains("hunter"));
}

#[test]
fn a_snapshot_is_written_compared_and_removed() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command| run_line(command, folder.path()).unwrap();
    let write = |text: &str| fs::write(folder.path().join("a.test.jl"), text).unwrap();
    let stored = || fs::read_to_string(folder.path().join("a.test.snap")).unwrap();
    assert_eq!(run("jobc test").status, 1);

    write("test.a = { actual = { n = 1, token: Secret = \"hunter2\" }, snapshot = true }");
    assert!(run("jobc test").errors.contains("has no snapshot"));
    assert_eq!([run("jobc test --update").status, run("jobc test").status], [0, 0]);
    assert!(stored().contains("(secret)") && !stored().contains("hunter2"));

    let before = stored();
    write("test.a = { actual = std.fail(\"no\"), snapshot = true }");
    assert_eq!((run("jobc test --update").status, stored()), (1, before));

    write("test.a = { actual = { n = 2 }, snapshot = true }");
    assert!(run("jobc test").errors.contains("expects 1 at `n`, but gets 2"));

    write("test.b = { actual = 1, expected = 1 }");
    assert!(run("jobc test").errors.contains("[unused-snapshot]"));
    run("jobc test --update");
    assert_eq!(run("jobc test").errors, "1 test passed, 0 failed\n");
}
