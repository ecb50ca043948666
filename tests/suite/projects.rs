//! Environments, folders of jobs, and how findings between jobs reach their lines.

use crate::binary::{Folder, Run};

const SETTINGS: &str = r#"
[environments.staging]
namespace = "staging"
[environments.prod]
jobs = ["jobs/**"]
var_files = ["prod.yaml", "{dir}/prod.vars.hcl"]
overlays = ["prod.jl"]
"#;
const SHOP: &str = "variable \"tag\" { default = \"1\" }\njob \"shop\" {\n  group \"g\" {\n    task \"t\" {\n      \
    driver = \"docker\"\n      config { image = \"a:${var.tag}\" }\n    }\n  }\n}\n";

fn job(name: &str) -> String {
    format!("job.{name}.group.g.task.t = {{ driver = \"docker\", config.image = \"a:1\" }}\n")
}

fn project() -> Folder {
    Folder::of(&[
        ("jobc.toml", SETTINGS),
        ("jobs/shop/shop.nomad.hcl", SHOP),
        ("jobs/shop/prod.vars.hcl", "tag = \"3\""),
        (
            "jobs/cart.jl",
            &format!("var.size: Int ?= 1\njob.cart.group.g.count = var.size\n{}", job("cart")),
        ),
        ("debug.jl", &format!("job.debug.namespace = \"tools\"\n{}", job("debug"))),
        ("lib.jl", "var.needed: String\ndouble = fn(n) => n * 2"),
        ("prod.yaml", "tag: \"2\"\nsize: 4"),
        (
            "prod.jl",
            "job.*.meta.tier = \"prod\"\njob.cart.group.g.count = super + 1\nvar.size ?= 2",
        ),
    ])
}

#[test]
fn an_environment_gives_each_file_what_is_its_own() {
    let folder = project();
    let built = |arguments: &str| folder.run(&format!("build {arguments}")).json()["Job"].clone();
    let image =
        |job: serde_json::Value| job["TaskGroups"][0]["Tasks"][0]["Config"]["image"].clone();
    assert_eq!(image(built("jobs/shop/shop.nomad.hcl")), "a:1");
    assert_eq!(image(built(". --env prod --job sh*")), "a:3");
    assert_eq!(image(built(". --env prod --job shop --var tag=4")), "a:4");
    let cart = built("jobs/cart.jl --env prod");
    assert_eq!(
        (&cart["TaskGroups"][0]["Count"], &cart["Meta"]["tier"]),
        (&5.into(), &"prod".into())
    );
    assert_eq!(built(". --env staging --job shop")["Namespace"], "staging");
    assert_eq!(built(". --env staging --job debug")["Namespace"], "tools");
    let by_variable =
        Run::of(folder.jobc().env("JOBC_ENV", "staging").args(["build", "jobs/cart.jl"]));
    assert_eq!(by_variable.json()["Job"]["Namespace"], "staging");
    // `size` is in the environment's vars file, and only another job declares it.
    let mut beside = folder.jobc();
    beside.env("NOMAD_VAR_size", "9").args(["build", "jobs/shop/shop.nomad.hcl", "--env", "prod"]);
    assert_eq!(image(Run::of(&mut beside).json()["Job"].clone()), "a:3");
    let checked = folder.run("check . --var needed=a --deny-warnings");
    assert_eq!(checked.status, 0, "{}", checked.errors);
}

#[test]
fn a_wrong_choice_is_named() {
    let folder = project();
    folder.run("build . --out-dir out").fails(2, "the project has \"prod\", \"staging\"");
    folder.run("build jobs/cart.jl --env prd").fails(1, "did you mean `prod`?");
    folder.run("check debug.jl --env prod --error-format short").fails(1, "[unknown-environment]");
    folder.run("build . --env prod --job debug").fails(2, "there is no job \"debug\"");
    folder.run("build . --env prod --out-dir out --var tga=1").fails(1, "tga");
    let folder =
        folder.with("jobc.toml", "[environments.prod]\nvar_file = []\ncluster.datacenter = []");
    for words in ["jobc.toml:2:1", "did you mean `var_files`?", "did you mean `datacenters`?"] {
        folder.run("check debug.jl --error-format short").fails(1, words);
    }
}

#[test]
fn what_no_file_takes_is_a_warning() {
    let folder =
        project().with("prod.yaml", "tga: hunter2").with("prod.jl", "job.crat.priority = 60");
    let run = folder.run("check jobs");
    for words in ["[unused-in-environment]", "did you mean `tag`?", "did you mean `cart`?"] {
        assert!(run.errors.contains(words), "{}", run.errors);
    }
    assert!(!run.errors.contains("hunter2") && run.status == 0, "{}", run.errors);
    assert_eq!(folder.run("check jobs --job cart --env staging --deny-warnings").status, 0);
}

#[test]
fn a_build_removes_only_what_it_wrote() {
    let folder = Folder::of(&[
        ("a/a.jl", &(job("one") + &job("two") + &job("three"))),
        ("b/b.jl", &job("other")),
    ]);
    for source in ["a", "b"] {
        folder.run(&format!("build {source} --out-dir out")).is_silent();
    }
    let folder =
        folder.with("a/a.jl", job("one")).with("out/three.json", "{}").with("out/mine.json", "{}");
    assert_eq!(folder.run("build a --out-dir out --job one").errors, "");
    assert!(folder.run("build a --out-dir out").errors.contains("Removed"));
    assert_eq!(
        folder.list("out"),
        [".jobc-built", "mine.json", "one.json", "other.json", "three.json"]
    );
    assert!(folder.run("check .").errors.contains("Checked 2 files"));
}

#[test]
fn two_files_with_one_job_are_not_built() {
    let folder = Folder::of(&[("a.jl", &job("shop")), ("b.jl", &job("shop"))]);
    folder.run("build . --out-dir out").fails(1, "both hold the job");
    let folder = folder.with("b.jl", job("shop") + "job.shop.namespace = \"x\"");
    folder.run("build . --out-dir out").is_silent();
    assert_eq!(folder.list("out").len(), 3);
}

#[test]
fn a_finding_between_jobs_can_be_waived_at_either_place() {
    let folder = Folder::of(&[("jobc.toml", ""), ("a.jl", &job("shop")), ("b.jl", &job("shop"))]);
    let errors = folder.run("check .").errors;
    assert!(
        ["a.jl:1", "b.jl:1", "[job-in-two-files]"].iter().all(|it| errors.contains(it)),
        "{errors}"
    );
    let folder = folder.with("a.jl", format!("# jobc: ignore[job-in-two-files]\n{}", job("shop")));
    for files in [".", "a.jl"] {
        let run = folder.run(&format!("check {files} --deny-warnings"));
        assert_eq!(run.status, 0, "{}", run.errors);
    }
}

#[test]
fn jobs_are_checked_against_each_other_and_drawn() {
    crate::transcript::replay("tests/projects/between", "commands.txt");
}

#[test]
fn a_diff_can_be_a_comment() {
    let changed = job("shop") + "job.shop.meta.note = \"``` @all\"\n" + &job("cart");
    let folder = Folder::of(&[("old/a.jl", &(job("shop") + &job("cart"))), ("new/a.jl", &changed)]);
    let comment = folder.run("diff old new --format markdown").out;
    for part in [
        "### Changes to 1 job; 1 unchanged",
        "| <code>shop</code> | restarted | <code>a.jl</code> |",
        "````text\n",
    ] {
        assert!(comment.contains(part), "{comment}");
    }
}
