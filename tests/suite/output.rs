//! What leaves the command: no text that a terminal or CI obeys, and no stray or partial file.

#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::binary::{Folder, Run};

const OBEYED: &str = "\x1b[2J\u{9b}\u{202e}##[error]";
const HCL: &str = "job \"a\" {\n  task \"t\" {\n    driver = \"other\"\n  }\n}\n";

fn job(name: &str) -> String {
    format!("job.\"{name}\".group.g.task.t = {{ driver = \"docker\", config.image = \"a:1\" }}\n")
}

#[test]
fn no_command_prints_what_a_terminal_or_a_runner_obeys() {
    let name = format!("::error::{OBEYED}\n::error::");
    let good = format!(
        "## ::error::{OBEYED}\nnote=\"{OBEYED}\\n::error::\"\n{}job.a.meta.a = note\n{}",
        job("a"),
        job(OBEYED)
    );
    let folder = Folder::of(&[
        ("good.jl", &good),
        ("old/a.jl", &job("a")),
        (&format!("new/{name}.jl"), &good),
        (&format!("{name}.jl"), &format!("{good}assert false else note\n")),
        (&format!("hcl/{name}.hcl"), HCL),
    ]);
    let formats = ["human", "short", "json", "github", "sarif"];
    let checks = formats.map(|format| format!("check . --error-format {format}"));
    for command in checks.iter().map(String::as_str).chain([
        "build good.jl",
        "build good.jl --job a",
        "eval good.jl",
        "explain good.jl job.a.meta.a",
        "doc good.jl note",
        "doc good.jl note --markdown",
        "diff old new",
        "diff old new --format json",
        "fmt --check .",
        "import hcl --out-dir out",
        OBEYED,
        &format!("build good.jl --{OBEYED}"),
        &format!("build good.jl --error-format {OBEYED}"),
        &format!("run good.jl --timeout {OBEYED}"),
    ]) {
        let printed = folder.run(command).printed();
        assert!(printed.contains("[2J"), "{command} does not show the text:\n{printed}");
        let is_command = |line: &str| {
            line.trim_start().starts_with("::")
                && !line.starts_with("::error file=")
                && !line.starts_with("::warning file=")
                || line.contains(['\x1b', '\u{9b}', '\u{202e}'])
                || line.contains("##[")
        };
        assert_eq!(printed.lines().find(|line| is_command(line)), None, "{command}");
    }
    assert_eq!(folder.run("eval good.jl").json()["note"], format!("{OBEYED}\n::error::"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    for command in [
        "--help",
        "build a.jl",
        "check a.jl --error-format json",
        "eval a.jl",
        "explain a.jl job.a.priority",
        "doc",
        "diff a.jl a.jl",
        "fmt --check untidy.jl",
        "import a.hcl",
        "import a.hcl --out-dir out",
    ] {
        let folder = Folder::of(&[("a.jl", &job("a")), ("untidy.jl", "a=1"), ("a.hcl", HCL)]);
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        Run::of(folder.jobc().args(command.split(' ')).stdout(full)).fails(1, "cannot write");

        let (_, closed) = std::io::pipe().unwrap();
        let run = Run::of(folder.jobc().args(command.split(' ')).stdout(closed));
        assert_eq!(
            (run.status, &*run.errors),
            (command.starts_with("fmt").into(), ""),
            "{command}"
        );
    }
}

#[test]
fn a_name_that_cannot_be_a_file_stops_every_write() {
    for (name, words) in [
        ("b/c", "cannot name a file"),
        ("b\\\\c", "cannot name a file"),
        #[cfg(any(target_os = "macos", windows))]
        ("A", "ignores case"),
        (&"b".repeat(300), "too long"),
        ("folder", "is a directory"),
    ] {
        let folder = Folder::of(&[("out/a.json", "old"), ("out/folder.json/kept", "")]);
        let folder = folder.with("a.jl", job("a") + &job(name));
        folder.run("build a.jl --out-dir out").fails(1, words);
        assert_eq!(folder.list("out"), ["a.json", "folder.json"]);
        assert_eq!(folder.read("out/a.json"), "old");
    }
}

#[test]
fn neither_dots_nor_links_lead_out_of_the_folder() {
    let jobs = job("a") + &job("..");
    let folder = Folder::of(&[("a.jl", &jobs), ("other/a", "old"), ("in/link/b.hcl", HCL)]);
    std::fs::create_dir(folder.path().join("out")).unwrap();
    symlink("../other/a", folder.path().join("out/a.json")).unwrap();
    symlink("../other", folder.path().join("out/link")).unwrap();

    folder.run("build a.jl --out-dir out").is_silent();
    assert_eq!(folder.list("out"), ["...json", "a.json", "link"]);
    assert!(folder.read("out/a.json").contains("TaskGroups"));
    assert!(folder.run("import in --out-dir out").out.contains("is a link"));
    assert_eq!(folder.list("other"), ["a"]);
    assert_eq!(folder.read("other/a"), "old");
}

#[test]
fn a_built_file_that_is_replaced_stays_as_private_as_it_was() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::of(&[("a.jl", &job("a")), ("out/a.json", "old")]);
    let built = folder.path().join("out/a.json");
    std::fs::set_permissions(&built, PermissionsExt::from_mode(0o600)).unwrap();
    assert_eq!(folder.run("build a.jl --out-dir out").status, 0);
    assert!(folder.read("out/a.json").contains("TaskGroups"));
    assert_eq!(built.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
#[cfg(target_os = "linux")]
fn import_names_both_files_that_would_become_one() {
    let folder = Folder::of(&[("in/A.nomad", HCL), ("in/a.nomad", HCL)]);
    assert_eq!(folder.run("import in --out-dir out").status, 0);
    let printed = folder.with("in/a.hcl", HCL).run("import in --out-dir next").printed();
    assert!(printed.contains(r#""in/a.hcl" would become "next/a.jl" too"#), "{printed}");
}

#[test]
fn a_signal_leaves_no_draft_and_all_files_or_none() {
    const FILES: usize = 2000;
    for signal in ["INT", "TERM", "HUP"] {
        let names = Vec::from_iter((0..FILES).map(|number| format!("{number}.jl")));
        let folder = names.iter().fold(Folder::new(), |folder, name| folder.with(name, "a=1"));
        let mut jobc = folder.jobc().args(["fmt", "."]).stderr(Stdio::null()).spawn().unwrap();
        // The shell waits for its input, so that the signal follows the first draft at once.
        let script = format!("read _; kill -{signal} {}", jobc.id());
        let mut killer =
            Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).spawn().unwrap();
        while folder.list(".").len() == FILES && folder.read("0.jl") == "a=1" {
            if let Some(status) = jobc.try_wait().unwrap() {
                _ = killer.kill();
                panic!("jobc ended before it was signalled: {status}");
            }
        }
        killer.wait().unwrap();
        assert_eq!(jobc.wait().unwrap().code(), Some(130), "{signal}");
        assert_eq!(folder.list(".").len(), FILES);
        assert!(names.iter().all(|name| folder.read(name) == folder.read("0.jl")));
    }
}
