//! `jobc diff` of a project: its environments, and its git revisions.

use std::fs;
use std::process::Command;

use crate::binary::{Folder, Run};

const SETTINGS: &str = r#"
[environments.staging]
namespace = "staging"

[environments.prod]
jobs = ["jobs/**", "!jobs/debug.jl"]
namespace = "prod"
overlays = ["prod.jl"]
"#;

fn job(name: &str) -> String {
    let task = "{ driver = \"docker\", config.image = (import \"../lib.jl\").image }";
    format!("job.{name}.group.g.task.t = {task}\n")
}

fn project() -> Folder {
    Folder::of(&[
        ("jobc.toml", SETTINGS),
        ("lib.jl", "image = \"a:1\""),
        ("prod.jl", "job.shop.group.g.count = super + 2"),
        ("jobs/shop.jl", &job("shop")),
        ("jobs/cart.jl", &job("cart")),
        ("jobs/debug.jl", &job("debug")),
    ])
}

fn path() -> std::ffi::OsString {
    std::env::var_os("PATH").unwrap()
}

fn git(folder: &Folder, arguments: &str) -> String {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", path()).current_dir(folder.path());
    git.args([
        "-c",
        "user.name=a",
        "-c",
        "user.email=a@example.com",
        "-c",
        "protocol.file.allow=always",
    ]);
    let run = Run::of(git.args(arguments.split(' ')));
    assert_eq!(run.status, 0, "{}", run.errors);
    run.out
}

fn committed(folder: Folder) -> Folder {
    for command in ["init -q -b main", "add -A", "commit -q -m work"] {
        git(&folder, command);
    }
    folder
}

fn diff(folder: &Folder, arguments: &str) -> Run {
    Run::of(folder.jobc().env("PATH", path()).arg("diff").args(arguments.split(' ')))
}

/// `ENVIRONMENT ID EFFECT` for each job.
#[track_caller]
fn effects(folder: &Folder, arguments: &str) -> Vec<String> {
    let line = |job: &serde_json::Value| {
        let words = ["environment", "id", "effect"].map(|key| job[key].as_str());
        Vec::from_iter(words.into_iter().flatten()).join(" ")
    };
    let result = diff(folder, &format!("{arguments} --format json")).json();
    result["jobs"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn two_environments_pair_their_jobs_by_name() {
    let folder = project();
    for flags in ["--env staging --env prod", "--from-env staging --env prod"] {
        let expected = ["prod debug destroy", "prod cart unchanged", "prod shop in-place"];
        assert_eq!(effects(&folder, &format!(". {flags}")), expected);
    }
    let chosen = effects(&folder, ". --env prod --env staging --job sh* --job debug");
    assert_eq!(chosen, ["staging debug create", "staging shop in-place"]);
    let out = folder.pipe(job("shop").replace("../", ""), "diff - --env staging --env staging").out;
    assert_eq!(out, "No changes.\n");
    diff(&folder, ".").fails(2, "a second path, `--rev REVISION`");
    diff(&folder, ". --env staging --env prd").fails(1, "did you mean `prod`?");
    diff(&folder, ". --env a --env b --env c").fails(2, "two environments at most");
    diff(&folder, ". --from-env staging").fails(2, "needs `--env`");
    diff(&folder, ". --env staging --env prod --job x*").fails(2, "there is no job \"x*\"");
}

#[test]
fn a_running_job_does_not_get_its_overlays_twice() {
    let folder = project();
    let mut running = folder.run("build jobs/shop.jl --env prod").json();
    running["Job"]["CreateIndex"] = 7.into();
    let folder = folder.with("jobs/running.json", running.to_string());
    assert_eq!(
        effects(&folder, "jobs/running.json jobs/shop.jl --env prod"),
        ["prod shop unchanged"]
    );
}

#[test]
fn a_revision_gives_the_libraries_and_the_settings_too() {
    let folder =
        committed(project()).with("lib.jl", "image = \"a:2\"").with("jobs/new.jl", job("new"));
    fs::remove_file(folder.path().join("jobs/cart.jl")).unwrap();
    let state = git(&folder, "status --porcelain");
    let expected = ["prod cart destroy", "prod new create", "prod shop restart"];
    assert_eq!(effects(&folder, "jobs --rev main --env prod"), expected);
    assert_eq!(effects(&folder, "jobs/new.jl --rev main --env prod"), ["prod new create"]);
    assert_eq!(effects(&folder, "jobs/cart.jl --rev HEAD --env prod"), ["prod cart destroy"]);
    let run = diff(&folder, ". --rev main --exit-code");
    assert_eq!((run.status, &*run.errors), (3, ""));
    assert!(
        run.out.starts_with("In \"prod\", 3 jobs:") && run.out.contains("In \"staging\", 4 jobs:")
    );
    assert_eq!(git(&folder, "status --porcelain"), state);

    let folder = committed(folder).with("jobc.toml", SETTINGS.replace(", \"!jobs/debug.jl\"", ""));
    assert_eq!(
        effects(&folder, "jobs --rev main --job debug"),
        ["prod debug create", "staging debug unchanged"]
    );
}

#[test]
fn a_revision_from_before_the_environments_is_read_as_it_stands() {
    let folder = committed(Folder::of(&[("lib.jl", "image = \"a:1\""), ("jobs/a.jl", &job("a"))]));
    let folder =
        folder.with("jobc.toml", "[environments.one]\n[environments.two]\noverlays = [\"two.jl\"]");
    let folder = committed(folder.with("two.jl", "job.a.priority = 60"));
    assert_eq!(effects(&folder, ". --rev HEAD~"), ["one a unchanged", "two a in-place"]);
}

#[test]
fn untracked_files_come_from_disk() {
    let own = "var.n: Int\njob.a.priority = import \"local.json\"\njob.a.group.g.count = var.n\n";
    let folder = Folder::of(&[("lib.jl", "image = \"a:1\""), ("jobs/a.jl", &(job("a") + own))]);
    let folder = committed(folder).with("vars.yaml", "n: 2").with("jobs/local.json", "60");
    let run = diff(&folder, "jobs/a.jl --rev main --var-file vars.yaml");
    assert_eq!(run.out, "No changes.\n", "{}", run.errors);
    assert_eq!(
        run.errors,
        "note: both sides read \"jobs/local.json\" from disk, which git does not track\n"
    );
    git(&folder, "add -A");
    diff(&folder, "jobs/a.jl --rev main --var-file vars.yaml").fails(1, "no such file (at main)");
    diff(&folder, "jobs/a.jl --rev main --var n=1 --root jobs")
        .fails(1, "outside the root folder (at main)");
}

#[test]
#[cfg(unix)]
fn links_and_submodules_lead_where_they_did() {
    let library =
        committed(Folder::of(&[("one.jl", "image = \"a:1\""), ("two.jl", "image = \"a:2\"")]));
    let folder = committed(Folder::of(&[("jobs/a.jl", &job("a"))]));
    git(&folder, &format!("submodule add -q {} shared", library.path().display()));
    let link = |target: &str| {
        _ = fs::remove_file(folder.path().join("lib.jl"));
        std::os::unix::fs::symlink(target, folder.path().join("lib.jl")).unwrap();
    };
    link("shared/one.jl");
    git(&folder, "add -A");
    git(&folder, "commit -q -m link");
    link("shared/two.jl");
    let out = diff(&folder.with("shared/one.jl", "image = \"a:3\""), "jobs --rev main").printed();
    assert!(out.contains("\"a:1\" -> \"a:2\""), "{out}");
}

#[test]
fn a_revision_that_cannot_be_read_is_named() {
    diff(&project(), ". --rev main").fails(2, "needs a git repository");
    let folder = committed(committed(project()).with("jobs/cart.jl", "job.cart = oops"));
    diff(&folder, ". --rev --output=x").fails(2, "is not a revision");
    diff(&folder, ". --rev mian").fails(2, "has no commit \"mian\"");
    git(&folder, &format!("clone -q --depth=1 file://{} .clone", folder.path().display()));
    diff(&folder, ".clone --rev HEAD~").fails(2, "this shallow clone has no commit");
    let run =
        diff(&folder.with("jobs/cart.jl", job("cart")), "jobs --rev main --error-format short");
    assert_eq!((run.status, run.errors.lines().count()), (1, 1), "{}", run.errors);
    assert!(
        run.out.contains("not compared:\n  main:jobs/cart.jl") && !run.out.contains("created"),
        "{}",
        run.out
    );
}
