//! Rule levels, `exclude`, baselines and `check --fix`.

use crate::binary::Folder;
use crate::transcript;

const NIGHTLY: &str = "job \"a\" {\n  type = \"batch\"\n  periodic {\n    cron = \"@daily\"\n  }\n  \
    task \"t\" {\n    driver = \"docker\"\n    config { image = \"a:1\" }\n  }\n}\n";
const JOB: &str = "job.b.group.g.task.t = { driver = \"docker\", config.image = \"a:1\" }\n";

fn with_rules(rules: &str, job: &str) -> Folder {
    Folder::of(&[("jobc.toml", &format!("[rules]\n{rules}")), ("a.jl", &format!("{JOB}{job}"))])
}

#[test]
fn fixes_are_previewed() {
    transcript::replay("tests/fixing", "fixes.txt");
}

#[test]
fn a_second_run_of_fix_changes_nothing() {
    let read = |name| std::fs::read(crate::binary::project("tests/fixing").join(name)).unwrap();
    let folder =
        Folder::new().with("a.nomad.hcl", read("old.nomad.hcl")).with("b.jl", read("old.jl"));
    for flags in ["--fix", "--fix --unsafe"] {
        assert!(!folder.run(&format!("check . {flags}")).errors.contains("Fixed 0 "));
        assert!(
            folder.run(&format!("check . {flags}")).errors.contains("Fixed 0 findings in 0 files")
        );
    }
    assert_eq!(folder.run("check . --deny-warnings").status, 0);
}

#[test]
fn a_fixed_file_keeps_its_encoding_and_its_line_breaks() {
    let fixed = NIGHTLY.replace("cron = \"@daily\"", "crons = [\"@daily\"]");
    let forms: [fn(&str) -> Vec<u8>; 2] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for saved in forms {
        let folder = Folder::new().with("a.nomad.hcl", saved(NIGHTLY));
        assert_eq!(folder.run("check a.nomad.hcl --fix").status, 0);
        assert_eq!(std::fs::read(folder.path().join("a.nomad.hcl")).unwrap(), saved(&fixed));
    }
}

#[test]
fn a_fix_that_proves_to_change_the_job_is_not_safe() {
    let job = "job.b = { type = \"batch\", periodic.cron = \"@daily\", meta.when = self.periodic.cron ?? \"\" }";
    let folder = with_rules("", job);
    let run = folder.run("check a.jl --fix");
    assert!(run.errors.contains("1 can be fixed with `--fix --unsafe`"), "{}", run.errors);
    assert!(folder.read("a.jl").contains("periodic.cron = "));
}

#[test]
fn a_library_that_is_not_given_is_not_fixed() {
    let library = "periodic.cron = \"@daily\"\ntype = \"batch\"\n";
    let folder = with_rules("", "job.b = import \"lib.jl\"").with("lib.jl", library);
    folder.run("check a.jl --fix");
    assert_eq!(folder.read("lib.jl"), library);
    folder.run("check . --fix");
    assert!(folder.read("lib.jl").contains("crons"));
}

#[test]
fn a_rule_takes_the_level_that_the_project_gives_it() {
    let (warned, late) =
        ("job.b.group.g.network.mbits = 1", "job.b.group.g.service.s.port = \"x\"");
    let own = "assert false else { rule = \"mine\", message = \"no\" }";
    for (rules, job, status, word) in [
        ("ignored-mbits = \"off\"", warned, 0, ""),
        ("ignored-mbits = \"error\"", warned, 1, "error: "),
        ("unknown-port-label = \"warn\"", late, 0, "warning: "),
        ("unknown-port-label = \"off\"", late, 0, ""),
        ("mine = \"warn\"", own, 0, "warning: "),
        ("ignored-mbit = \"off\"", "", 1, "did you mean `ignored-mbits`"),
        ("ignored-mbits = \"warning\"", "", 1, "did you mean \"warn\""),
        ("syntax = \"off\"", "", 1, "cannot be lowered"),
    ] {
        let run = with_rules(rules, job).run("build a.jl --error-format short");
        assert_eq!(
            (run.status, run.errors.is_empty()),
            (status, word.is_empty()),
            "{rules}: {}",
            run.errors
        );
        assert!(run.errors.contains(word), "{rules}: {}", run.errors);
    }
}

#[test]
fn a_policy_is_neither_lowered_nor_waived() {
    let policy = "job.*: { fail { rule = \"mine\", message = \"no\" }, .. }";
    let folder =
        with_rules("mine = \"off\"", "job.b = {} # jobc: ignore[mine]").with("p.jl", policy);
    let run = folder.run("check a.jl --policy p.jl");
    assert!(run.status == 1 && run.errors.contains("cannot be lowered"), "{}", run.errors);
}

#[test]
fn a_waiver_that_another_job_needs_is_used() {
    let base = format!("{JOB}job.b.group.g.network.mbits = more # jobc: ignore\nmore = null");
    let folder = Folder::of(&[("a.jl", &base), ("b.jl", "import \"a.jl\" with { more = 1 }")]);
    assert!(folder.run("check a.jl").errors.contains("[unused-waiver]"));
    assert_eq!(folder.run("check . --deny-warnings").status, 0);
}

#[test]
fn what_is_excluded_is_checked_only_by_name() {
    let folder =
        with_rules("", "").with("jobc.toml", "exclude = [\"old/**\"]").with("old/a.jl", "(");
    assert_eq!([folder.run("check .").status, folder.run("check old/a.jl").status], [0, 1]);
}

#[test]
fn a_baseline_hides_what_it_has_wherever_that_moves() {
    let broken = format!("{JOB}job.b.group.g.service.s.port = \"x\"\n");
    let folder = Folder::of(&[("jobs/a.jl", &broken)]);
    assert_eq!(folder.run("check jobs --baseline known.json").status, 1);
    assert_eq!(folder.run("check jobs --write-baseline known.json").status, 0);

    let folder = folder.with("jobs/a.jl", format!("\n\n{broken}"));
    let mut from_within = folder.jobc();
    from_within.current_dir(folder.path().join("jobs")).args([
        "check",
        "a.jl",
        "--baseline",
        "../known.json",
    ]);
    assert_eq!(crate::binary::Run::of(&mut from_within).status, 0);

    let folder = folder.with("jobs/a.jl", format!("{broken}job.b.group.g.service.t.port = \"x\""));
    let run = folder.run("check jobs --baseline known.json --error-format short");
    assert!(
        run.status == 1 && run.errors.contains("service.t.") && !run.errors.contains("service.s.")
    );
}
