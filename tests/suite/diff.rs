//! `jobc diff` against the transcripts in `tests/diff/`; `UPDATE=1` writes them anew.

use jobc::{Compiler, Diff, Effect, MemoryLoader};

use crate::binary::Folder;
use crate::transcript::replay;

#[test]
fn changes_are_shown_with_what_they_do() {
    assert!(!replay("tests/diff", "changes.txt").contains('\u{1b}'));
}

#[test]
fn the_mesh_restarts_only_what_the_scheduler_does() {
    replay("tests/diff", "mesh.txt");
}

#[test]
fn mistakes_are_named() {
    replay("tests/diff", "errors.txt");
}

#[test]
fn secrets_are_masked_on_both_sides() {
    let transcript = replay("tests/diff", "secrets.txt");
    for line in transcript.lines().filter(|line| !line.starts_with("$ ")) {
        assert!(!line.contains("hunter-old") && !line.contains("hunter-new"), "{line}");
    }
}

#[test]
fn credentials_in_json_are_masked_with_no_secret_to_mark_them() {
    assert!(!replay("tests/diff", "credentials.txt").contains("hunter"));
}

fn compiler() -> Compiler<MemoryLoader> {
    let program = r#"var.password: Secret
job.db.group.db = {
  count = 2
  task.db = { driver = "exec", config.command = "db", env.URL = "db://\(var.password)@host" }
}"#;
    Compiler::with_loader(MemoryLoader::new().with("db.jl", program)).var("password", "say \"so\"")
}

#[test]
fn a_job_masks_its_secrets_in_any_text() {
    let job = &compiler().build("db.jl").into_result().unwrap()[0];
    assert_eq!(job.mask(r#"say "so" or "say \"so\"" @host"#), r#"(secret) or "(secret)" @host"#);
}

#[test]
fn a_change_from_the_servers_job_has_its_line() {
    let mut stored = compiler().build("db.jl").into_result().unwrap()[0].json.to_value();
    stored["Job"]["TaskGroups"][0]["Count"] = 5.into();
    let old = compiler().stored_definition(&stored).into_result().unwrap();
    let mut new = compiler().definitions("db.jl").into_result().unwrap().remove(0);

    let diff = Diff::between(Some(&old), Some(&new)).unwrap();
    let [change] = &diff.groups[0].changes[..] else { panic!("{diff:#?}") };
    let location = change.location.as_ref().unwrap();
    assert_eq!((&*change.path, location.path.to_str(), location.line), ("count", Some("db.jl"), 3));

    new.take_from(&old, &["group", "db", "count"]);
    assert_eq!(Diff::between(Some(&old), Some(&new)).unwrap().effect, Effect::Unchanged);
}

#[test]
fn a_fields_notes_say_what_a_change_does() {
    let definition = |items: &str| {
        let task = r#"group.g.task.t = { driver = "exec", config.command = "a" }"#;
        let files = MemoryLoader::new().with("a.jl", format!("job.a = {{ {task}, {items} }}"));
        Compiler::with_loader(files).definitions("a.jl").into_result().unwrap().remove(0)
    };
    let ports = |inside: &str| format!("group.g.network.reserved_ports = {{ {inside} }}");
    let secrets = |size: u32| format!("group.g.task.t.resources.secrets = {size}");
    let pool = |name: &str| format!("node_pool = \"{name}\"");
    for (old, new, effect) in [
        (secrets(1), secrets(2), Effect::Restart),
        (pool("a"), pool("b"), Effect::Restart),
        (pool("all"), pool("b"), Effect::MayRestart),
        (pool("a"), pool("all"), Effect::InPlace),
        (ports("a = {}, b = {}"), ports("b = {}, a = {}"), Effect::Restart),
        (ports("a = {}"), ports("a = {}, b = {}"), Effect::Restart),
    ] {
        let diff = Diff::between(Some(&definition(&old)), Some(&definition(&new))).unwrap();
        assert_eq!(diff.effect, effect, "{old} -> {new}");
    }
}

fn job(name: &str, items: &str) -> String {
    format!("job.{name}.group.g.task.t = {{ driver = \"exec\", config.command = \"a\", {items} }}")
}

#[test]
fn folders_are_compared_as_far_as_they_can_be_read() {
    let folder = Folder::of(&[
        ("old/a.jl", &job("a", "user = \"x\"")),
        ("new/a.jl", &job("a", "user = \"y\"")),
        ("old/b.jl", &job("b", "")),
        ("new/b.jl", &job("b", "usr = 1 +")),
    ]);
    let run = folder.pipe(Vec::new(), "diff old new --exit-code");
    assert_eq!(run.status, 1);
    assert!(
        run.out.contains("1 restarted\n") && run.out.contains("not compared:\n  new/b.jl"),
        "{}",
        run.out
    );
    assert!(!run.out.contains("destroyed") && run.errors.contains("new/b.jl"));
    let json = folder.pipe(Vec::new(), "diff old new --format json").out;
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["unread"][0], "new/b.jl");
}

#[test]
fn a_list_changes_by_element_and_gives_no_secret_away() {
    let with = |last: &str| job("a", &format!(r#"config.args = ["1", "2", "3", "4", {last}]"#));
    let secret = format!("var.key: Secret ?= \"new\"\n{}", with("var.key"));
    let folder =
        Folder::of(&[("a.jl", &with("\"old\"")), ("b.jl", &with("\"5\"")), ("c.jl", &secret)]);
    let out = folder.pipe(Vec::new(), "diff a.jl b.jl").out;
    let lines = Vec::from_iter(out.lines().skip(3).map(str::trim));
    assert_eq!(lines, ["…", "| \"3\"", "| \"4\"", "- | \"old\"", "+ | \"5\""], "{out}");
    let out = folder.pipe(Vec::new(), "diff a.jl c.jl").out;
    assert!(out.contains("- | (secret)") && !out.contains("old") && !out.contains("new"), "{out}");
}

#[test]
fn a_policy_that_hides_a_change_to_the_running_job_is_named() {
    let folder =
        Folder::of(&[("a.jl", &job("a", "")), ("p.jl", "job.*.group.*.task.*.user ?= \"app\"")]);
    let diff = |flags: &str| {
        let running = folder.pipe(Vec::new(), &format!("build a.jl{flags}")).out;
        folder.pipe(running.into_bytes(), "diff - a.jl --policy p.jl").out
    };
    assert!(
        diff("").contains("running job:\n  + group.g.task.t.user = \"app\"  (restarts)"),
        "{}",
        diff("")
    );
    assert_eq!(diff(" --policy p.jl"), "No changes.\n");
}
