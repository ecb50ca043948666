//! What the command promises a shell: exit status, which stream gets what, and files written.

use serde_json::json;

use crate::binary::Folder;

const WARNING: &str = "n = 1\nif n == 1 { warn \"only one\" at n }\n";

fn job(name: &str) -> String {
    format!("job.{name}.group.web.task.app = {{ driver = \"docker\", config.image = \"a:1\" }}\n")
}

#[test]
fn build_prints_the_job_and_check_prints_nothing() {
    let folder = Folder::new().with("a.jl", job("shop"));
    let run = folder.run("build a.jl");
    assert_eq!(run.json()["Job"]["ID"], "shop");
    assert!(run.out.ends_with("}\n"));
    assert_eq!(run.errors, "");
    folder.run("check a.jl").is_silent();
}

#[test]
fn wrong_input_is_status_1() {
    let folder = Folder::new().with("a.jl", job("shop") + "job.shop.priority = nope");
    for command in ["build", "check", "eval"] {
        folder.run(&format!("{command} a.jl")).fails(1, "unknown name `nope`");
        folder.run(&format!("{command} absent.jl")).fails(1, "absent.jl");
    }
}

#[test]
fn wrong_usage_is_status_2() {
    let folder = Folder::new().with("a.jl", job("shop")).with("empty/notes.txt", "");
    for (arguments, words) in [
        ("", "Usage"),
        ("biuld a.jl", "build"),
        ("build", "FILE"),
        ("build a.jl --error-format xml", "short"),
        ("build a.jl --var tag", "NAME=VALUE"),
        ("build a.jl --job other", "\"shop\""),
        ("build a.jl -var-file=v.json", "write `--var-file`"),
        ("validate a.jl", "`jobc check FILE`"),
        ("check empty", "no job or .jl file"),
    ] {
        folder.run(arguments).fails(2, words);
    }
}

#[test]
fn a_warning_fails_only_when_denied() {
    let folder = Folder::new().with("a.jl", job("shop") + WARNING);
    let run = folder.run("build a.jl");
    assert_eq!(run.json()["Job"]["ID"], "shop");
    assert!(run.errors.starts_with("warning: "));
    for command in ["build", "check", "eval"] {
        folder.run(&format!("{command} a.jl --deny-warnings")).fails(1, "only one");
    }
}

#[test]
fn an_input_with_no_value_stops_build_but_not_check() {
    let folder = Folder::new().with("a.jl", job("shop") + "var.unused: String");
    folder.run("build a.jl").fails(1, "error: the input `unused` has no value");
    let run = folder.run("check a.jl");
    assert_eq!(run.status, 0);
    assert!(run.errors.starts_with("warning: the input `unused` has no value"));
}

#[test]
fn standard_input_is_a_file_in_the_current_folder() {
    let folder = Folder::new().with("lib.jl", job("shop"));
    assert_eq!(folder.pipe("import \"lib.jl\"", "build -").json()["Job"]["ID"], "shop");
    assert_eq!(folder.pipe("a = 1", "eval - -e a+1").json(), json!(2));
    folder.pipe("\na = b", "check - --error-format short").fails(1, "<stdin>:2:5: error: ");
}

#[test]
fn several_jobs_need_a_choice() {
    let folder = Folder::new().with("a.jl", job("shop") + &job("mail"));
    folder.run("build a.jl").fails(2, "--job NAME");
    assert_eq!(folder.run("build a.jl --job mail").json()["Job"]["ID"], "mail");
}

#[test]
fn out_dir_gets_a_file_for_each_job() {
    let folder = Folder::new().with("a.jl", job("shop") + &job("mail"));
    folder.run("build a.jl --out-dir new/one --job mail").is_silent();
    assert_eq!(folder.list("new/one"), ["mail.json"]);

    let folder = folder.with("all/shop.json", "old").with("all/other.json", "kept");
    folder.run("build a.jl --out-dir all").is_silent();
    assert_eq!(folder.list("all"), ["mail.json", "other.json", "shop.json"]);
    assert_eq!(folder.read("all/shop.json"), folder.run("build a.jl --job shop").out);
}

#[test]
fn a_failed_build_changes_no_file() {
    for (rest, flags, words) in [
        (job("mail") + "job.mail.priority = -1", "", "priority"),
        (WARNING.to_owned(), "--deny-warnings", "only one"),
        (job("\"../mail\""), "", "cannot name a file"),
    ] {
        let folder = Folder::new().with("a.jl", job("shop") + &rest).with("out/shop.json", "old");
        folder.run(&format!("build a.jl --out-dir out {flags}")).fails(1, words);
        assert_eq!(folder.list("."), ["a.jl", "out"]);
        assert_eq!(folder.list("out"), ["shop.json"]);
        assert_eq!(folder.read("out/shop.json"), "old");
    }
}

#[test]
fn check_walks_folders_and_reports_a_shared_mistake_once() {
    let user = |name| job(name) + &format!("job.{name}.priority = (import \"lib.jl\").priority");
    let run = Folder::new()
        .with("jobs/a.jl", user("a"))
        .with("jobs/b.jl", user("b"))
        .with("jobs/lib.jl", "priority = nope")
        .with("jobs/more/c.jl", job("c") + "job.c.tpye = \"batch\"")
        .with("jobs/.hidden/d.jl", "= =")
        .with("jobs/notes.txt", "= =")
        .run("check jobs --error-format short");
    assert_eq!(run.status, 1);
    assert_eq!(
        run.places(),
        ["jobs/lib.jl:1", "jobs/more/c.jl:2", "Checked 4 files: 2 errors, 0 warnings"]
    );
}

#[test]
fn an_input_needs_only_one_of_the_files_to_declare_it() {
    let folder = Folder::new().with("a.jl", job("a") + "var.tag: String").with("b.jl", job("b"));
    folder.run("check a.jl b.jl --var tag=1").is_silent();
    folder.run("check b.jl --var tag=1").fails(1, "not declared");
}

#[test]
fn settings_above_the_file_name_policies_and_libraries() {
    let folder = Folder::new()
        .with("jobc.toml", "policies = [\"policy.jl\"]\nlibraries.platform = \"shared\"")
        .with("policy.jl", "job.*.priority ?= 60\njob.*.region ?= \"eu\"")
        .with("later.jl", "job.*.region ?= \"us\"")
        .with("shared/lib.jl", job("shop"))
        .with("teams/shop/a.jl", "import \"@platform/lib.jl\"");
    let built = folder.run("build teams/shop/a.jl --policy later.jl").json();
    assert_eq!(built["Job"]["Priority"], 60);
    assert_eq!(built["Job"]["Region"], "us");
}

#[test]
fn lenient_keeps_the_value_but_waives_no_policy() {
    let mistake = "job.shop.group.web.task.app.config.force_pul = true";
    let folder = Folder::new()
        .with("a.jl", job("shop") + mistake)
        .with("policy.jl", "job.*.group.*.count: >= 2");
    folder.run("build a.jl").fails(1, "force_pull");
    let run = folder.run("build a.jl --lenient");
    assert_eq!(run.json()["Job"]["TaskGroups"][0]["Tasks"][0]["Config"]["force_pul"], true);
    assert!(run.errors.starts_with("warning: "));
    folder.run("build a.jl --lenient --policy policy.jl").fails(1, "at least 2");
}

#[test]
fn a_pipe_gets_no_colour_and_no_control_characters() {
    let program = "a: Int = \"\\u001b[2J\" # \u{1b}[31m \u{7} \u{9b}\nb: {} = { \"x\\ny\\u001b\" = 1 }\n\
                   assert false else \"one\\ntwo\\r\\u001b[0m\"";
    let folder = Folder::new().with("a.jl", program);
    for format in ["human", "short"] {
        let run = folder.run(&format!("eval a.jl --error-format {format}"));
        run.fails(1, "must be a whole number");
        assert!(!run.errors.contains(|c: char| c.is_control() && c != '\n'), "{:?}", run.errors);
    }
    let run = folder.run("eval a.jl --error-format short");
    assert_eq!(run.places(), ["a.jl:1", "a.jl:2", "a.jl:3"]);
}

#[test]
fn a_secret_is_not_shown_however_its_input_is_wrong() {
    let folder = Folder::new()
        .with("a.jl", "var.db: { password: Secret, port: Int }")
        .with("wrong.yaml", "db: { password: hunter2, port: x }")
        .with("broken.json", r#"{"db": {"password": "hunter2", "port": }}"#);
    for input in [
        "--var hunter2",
        "--var db.pasword=hunter2",
        r#"--var db={password="hunter2",port="x"}"#,
        r#"--var db={password="hunter2",port=}"#,
        "--var-file wrong.yaml",
        "--var-file broken.json",
    ] {
        let run = folder.run(&format!("eval a.jl {input}"));
        assert!(run.errors.starts_with("error: "), "{input}: {}", run.errors);
        assert!(!run.errors.contains("hunter2"), "{input}: {}", run.errors);
    }
}

#[test]
fn a_folder_does_not_pass_over_a_broken_job() {
    for (name, text) in [
        ("a.nomad.hcl", ""),
        ("a.nomad.hcl", "# to do\n"),
        ("a.nomad.hcl", "variable \"tag\" {\n  default = 1\n}\n"),
        ("a.nomad.hcl", "deploy \"a\" {}"),
        ("a.hcl", "jbo \"a\" {}"),
        ("a.hcl", "Job \"a\" {}"),
        ("a.hcl", "group \"g\" {\n  task \"t\" {}\n}"),
        ("a.nomad.json", ""),
        ("a.json", r#"{"Job": {"ID": "a", "Na"#),
        ("a.json", r#"{"ID": "a", "Type": "#),
        ("a.json", r#"{"Job": {"ID": "a"}}"#),
        ("a.json", r#"{"ID": "a", "TaskGrups": []}"#),
    ] {
        let run = Folder::of(&[("good.jl", &job("good")), (name, text)]).run("check .");
        assert!(run.status == 1 && run.errors.contains(name), "{text}: {}", run.errors);
    }
}

#[test]
fn a_folder_passes_over_what_is_not_meant_as_a_job() {
    let folder = Folder::of(&[
        ("good.jl", &job("good")),
        ("nomad.hcl", "server {\n  enabled = true\n}"),
        ("client.nomad.hcl", "/* agent */\nclient {\n  enabled = true\n}"),
        ("policy.nomad.hcl", "namespace \"default\" {\n  policy = \"read\"\n}"),
        ("volume.nomad.hcl", "# CSI\nid = \"db\""),
        ("variables.hcl", "variable \"tag\" {}"),
        ("docker-bake.hcl", "group \"default\" {}\ntarget \"app\" {}"),
        ("vars.hcl", "job = \"a\""),
        ("empty.hcl", ""),
        ("agent.nomad.json", r#"{"server": {"enabled": true}}"#),
        ("package.json", r#"{"name": "a", "#),
        ("vars.json", r#"{"job": {"id": "a"}}"#),
        ("volume.json", r#"{"ID": "db", "Type": "csi", "Tasks": 1}"#),
    ]);
    assert_eq!(folder.run("check .").errors, "Checked 1 file: 0 errors, 0 warnings\n");
}

#[test]
fn empty_standard_input_is_no_job() {
    for input in ["", " \n", "# nothing\n"] {
        Folder::new().pipe(input, "check -").fails(1, "`<stdin>` is empty");
    }
}

#[test]
fn people_see_a_hundred_reports_with_errors_first_and_programs_see_all() {
    let warned = (0..120).map(|n| (format!("a{n}.jl"), job(&format!("a{n}")) + "var.tag: String"));
    let broken = (0..30).map(|n| (format!("b{n}.jl"), "a = nope".to_owned()));
    let folder =
        warned.chain(broken).fold(Folder::new(), |folder, (name, text)| folder.with(&name, text));
    let errors = folder.run("check .").errors;
    let count = |start| errors.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!([count("error: "), count("warning: ")], [30, 70]);
    assert!(errors.contains("Not shown: 0 errors, 50 warnings."), "{errors}");
    assert_eq!(folder.run("check . --error-format short").errors.lines().count(), 151);
    assert_eq!(folder.run("check . --error-format github").out.lines().count(), 150);
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;
    use crate::binary::{JOBC, Run};

    fn bash(folder: &Folder, script: &str) -> Run {
        let script = script.replace("jobc ", "\"$0\" ");
        let mut bash = Command::new("bash");
        bash.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        Run::of(bash.args(["-c", &script, JOBC]).current_dir(folder.path()))
    }

    #[test]
    fn linked_folders_are_followed_once_and_not_out_of_the_root() {
        let folder =
            Folder::of(&["jobs/real/a.jl", "other/b.jl", "c.jl"].map(|it| (it, "a = nope")));
        for (link, target) in [
            ("jobs/alias", "real"),
            ("jobs/linked", "../other"),
            ("jobs/up", ".."),
            ("jobs/itself", "itself"),
            ("other/back", "../jobs"),
        ] {
            symlink(target, folder.path().join(link)).unwrap();
        }
        assert_eq!(
            folder.run("check jobs --error-format short").places(),
            ["jobs/linked/b.jl:1", "jobs/real/a.jl:1", "Checked 2 files: 2 errors, 0 warnings"]
        );
        folder.run("check jobs --root jobs").fails(1, "outside the root folder");
    }

    #[test]
    fn an_input_in_the_environment_must_be_utf_8() {
        let folder = Folder::new().with("a.jl", "var.tag ?= \"old\"");
        let run = |name| {
            Run::of(
                folder.jobc().args(["eval", "a.jl"]).env(name, OsStr::from_bytes(b"hunter\xe9")),
            )
        };
        run("NOMAD_VAR_tag").fails(1, "\"NOMAD_VAR_tag\" is not UTF-8");
        assert!(!run("NOMAD_VAR_tag").errors.contains("hunter"));
        assert_eq!(run("OTHER").status, 0);
    }

    #[test]
    fn a_vars_file_may_be_a_stream_in_any_format() {
        let folder = Folder::new().with("a.jl", "var.db.port: Nat ?= 1");
        for text in [
            r#"{"db": {"port": 2}}"#,
            "# a = b\ndb:\n  port: 2",
            "---\ndb: {port: 2}",
            "[db]\nport = 2",
            "db = { port = \"2\" }",
        ] {
            for script in [
                "echo 'TEXT' | jobc eval a.jl --var-file -",
                "echo 'TEXT' | jobc eval a.jl --var-file /dev/stdin --root .",
                "jobc eval a.jl --var-file <(echo 'TEXT') --root .",
                "rm -f p; mkfifo p; echo 'TEXT' > p & jobc eval a.jl --var-file p",
            ] {
                let value = bash(&folder, &script.replace("TEXT", text)).json();
                assert_eq!(value["var"]["db"]["port"], 2, "{text}: {script}");
            }
        }
        bash(&folder, "jobc eval a.jl --var-file <(false)").fails(1, "is empty");
        bash(&folder, "jobc eval - --var-file /dev/stdin").fails(2, "given twice");
        bash(&folder, "jobc eval a.jl --var-file - < /dev/zero").fails(1, "larger than 256 MiB");
    }

    #[test]
    fn a_stream_serves_every_file_and_variant() {
        let text = |name| job(name) + "var.tag: String\nvar.fast: Bool ?= true";
        let folder = Folder::of(&[("a.jl", &text("a")), ("b.jl", &text("b"))]);
        bash(&folder, "jobc check a.jl b.jl --matrix --var-file <(echo 'tag: x')").is_silent();
    }

    #[test]
    fn a_job_in_a_pipe_is_in_the_current_folder() {
        let folder = Folder::new().with("a.jl", job("a"));
        let run = bash(&folder, "jobc diff <(jobc build a.jl) <(echo 'import \"a.jl\"')");
        assert_eq!(run.printed(), "No changes.\n");
        bash(&folder, "jobc diff - /dev/stdin").fails(2, "only one side");
        let folder =
            folder.with("jobc.toml", "policies = ['p.jl']").with("p.jl", "job.a.priority = 7");
        assert_eq!(bash(&folder, "jobc build <(cat a.jl)").json()["Job"]["Priority"], 7);
    }
}

#[test]
fn a_nested_jobc_toml_inherits_up_to_a_root() {
    let job = "job.a.group.g = { count = import \"@shared/nine.jl\", task.t = { driver = \"exec\", config.command = \"a\" } }";
    let tree = || {
        Folder::of(&[
            ("jobc.toml", "policies = [\"policy.jl\"]\nlibraries.shared = \"shared\""),
            ("policy.jl", "job.*.group.*.count: <= 2"),
            ("shared/nine.jl", "9"),
            ("team/jobc.toml", "[libraries]"),
            ("team/own/nine.jl", "9"),
            ("team/a.jl", job),
        ])
    };
    tree().run("check team/a.jl").fails(1, "must be at most 2");
    let own = "libraries.shared = \"own\"";
    tree().with("team/jobc.toml", own).run("check team/a.jl").fails(1, "own/nine.jl");
    tree()
        .with("team/jobc.toml", format!("root = true\n{own}"))
        .run("check team/a.jl --root team")
        .is_silent();
    let repository = tree().with("team/jobc.toml", own).with("team/.git/HEAD", "");
    repository.run("check team/a.jl").is_silent();
    repository.run("check team/a.jl --root team").is_silent();
    let cut_off =
        tree().with("team/jobc.toml", own).run("check team/a.jl --root team --deny-warnings");
    cut_off.fails(1, "so its policies do not apply [settings-outside-root]");
}

#[test]
fn hcl_looks_for_a_file_beside_the_job_and_then_in_the_current_folder() {
    let job = |read: &str| {
        format!(
            "job \"a\" {{\nmeta {{ a = {read} }}\ngroup \"g\" {{\ntask \"t\" {{\ndriver = \"exec\"\nconfig {{ command = \"a\" }}\n}}\n}}\n}}"
        )
    };
    for read in
        ["file(\"a.txt\")", "file(lower(\"A.txt\"))", "file(join(\"\", fileset(\".\", \"*.txt\")))"]
    {
        let folder = Folder::new().with("jobs/a.nomad", job(read)).with("a.txt", "current");
        assert_eq!(folder.run("build jobs/a.nomad").json()["Job"]["Meta"]["a"], "current");
        let folder = folder.with("jobs/a.txt", "current");
        folder.run("check jobs/a.nomad").is_silent();
        let folder = folder.with("jobs/a.txt", "beside");
        assert_eq!(folder.run("build jobs/a.nomad").json()["Job"]["Meta"]["a"], "beside");
        folder.run("check jobs/a.nomad --deny-warnings").fails(1, "another in the current folder");
    }
}

#[test]
fn diff_shows_a_retired_field_unless_a_server_dropped_it() {
    let job = |policy: &str, time: &str| {
        format!(
            "job.a.group.g = {{ max_client_disconnect = \"{time}\", task.t = {{ driver = \"exec\", config.command = \"a\", vault.policies = [\"{policy}\"] }} }}"
        )
    };
    let folder = Folder::new().with("old.jl", job("a", "1h")).with("new.jl", job("b", "2h"));
    let changes = folder.run("diff old.jl new.jl").out;
    assert!(changes.contains("vault.policies") && changes.contains("max_client_disconnect"));
    let mut stored = folder.run("build new.jl").json();
    let group = &mut stored["Job"]["TaskGroups"][0];
    group["MaxClientDisconnect"].take();
    group["Tasks"][0]["Vault"]["Policies"].take();
    let folder = folder.with("built.json", stored.to_string());
    assert!(folder.run("diff built.json new.jl").out.contains("vault.policies"));
    stored["Job"]["CreateIndex"] = 7.into();
    let folder = folder.with("stored.json", stored.to_string());
    assert_eq!(folder.run("diff stored.json new.jl --exit-code").status, 0);
}
