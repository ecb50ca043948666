//! What `jobc import` and HCL input promise a shell: exit status, streams, and the files written.

use std::fs;

use crate::binary::Folder;

fn job(user: &str) -> String {
    format!("job \"a\" {{\n  task \"t\" {{\n    driver = \"other\"\n    user = {user}\n  }}\n}}\n")
}

/// Standard output and error of a run that ends in `status`. Its input is the file `stdin`, if any.
fn jobc(folder: &Folder, arguments: &str, status: i32) -> [String; 2] {
    let run = folder.pipe(fs::read(folder.path().join("stdin")).unwrap_or_default(), arguments);
    assert_eq!(run.status, status, "{arguments}: {}{}", run.out, run.errors);
    [run.out, run.errors]
}

/// Removes the folder `in`, after which `new` must build to what `old` did.
fn builds_alone(folder: &Folder, old: &str, new: &str) {
    let [json, _] = jobc(folder, &format!("build {old}"), 0);
    fs::remove_dir_all(folder.path().join("in")).unwrap();
    assert_eq!(jobc(folder, &format!("build {new}"), 0)[0], json);
}

#[test]
fn a_tree_is_converted_with_the_files_that_it_reads() {
    let folder =
        Folder::of(&[("in/x/a.nomad.hcl", &job("file(\"u.txt\")")), ("in/x/u.txt", "ann")]);
    let [report, errors] = jobc(&folder, "import in --out-dir out/new", 0);
    assert!(report.contains("out/new/x/a.jl") && errors.is_empty(), "{report}{errors}");
    assert!(report.contains(r#""in/x/u.txt" -> "out/new/x/u.txt""#), "{report}");
    builds_alone(&folder, "in/x/a.nomad.hcl", "out/new/x/a.jl");
}

#[test]
fn nothing_is_overwritten() {
    let folder =
        Folder::of(&[("in/a.nomad", &job("1")), ("in/b.nomad", &job("2")), ("out/a.jl", "mine")]);
    assert!(jobc(&folder, "import in --out-dir out", 1)[0].contains("is taken"));
    assert_eq!(fs::read_to_string(folder.path().join("out/a.jl")).unwrap(), "mine");
    assert!(!folder.path().join("out/b.jl").exists());
}

#[test]
fn a_computed_path_draws_a_warning_only_if_it_moves() {
    let folder = Folder::of(&[("in/a.nomad", &job("file(lower(\"U\"))")), ("in/u", "ann")]);
    assert!(
        jobc(&folder, "import in --out-dir out", 0)[1].contains("new folder [import-moves-path]")
    );
    assert_eq!(jobc(&folder, "import in --out-dir in", 0)[1], "");
}

#[test]
fn a_folder_needs_somewhere_to_go() {
    assert!(
        jobc(&Folder::of(&[("in/a.nomad", &job("1"))]), "import in", 2)[1].contains("--out-dir")
    );
}

#[test]
fn standard_input_is_imported() {
    assert!(jobc(&Folder::of(&[("stdin", &job("7"))]), "import -", 0)[0].contains("user = \"7\""));
}

#[test]
fn a_program_can_import_hcl() {
    let program = "job = (import \"a.nomad.hcl\").job";
    let folder = Folder::of(&[("a.nomad.hcl", &job("7")), ("b.jl", program)]);
    assert_eq!(jobc(&folder, "build b.jl", 0), jobc(&folder, "build a.nomad.hcl", 0));
}

#[test]
fn an_input_with_no_value_is_only_a_warning() {
    let text = format!("variable \"u\" {{ type = string }}\n{}", job("var.u"));
    let folder = Folder::of(&[("a.nomad", &text)]);
    assert!(jobc(&folder, "import a.nomad", 0)[1].contains("was compared"));
    assert_eq!(jobc(&folder, "import a.nomad --var u=ann", 0)[1], "");
}

#[test]
fn given_values_are_converted_to_their_types() {
    let variables = "variable \"n\" { type = number }\nvariable \"s\" { type = set(string) }\n";
    let text = variables.to_owned() + &job("\"${var.n + 1}${join(\"\", var.s)}\"");
    let folder = Folder::of(&[("a.nomad", &text), ("v.hcl", "n = \"1\"\ns = [\"b\", 3, \"b\"]\n")]);
    for inputs in ["--var-file v.hcl", "--var n=1 --var s=[\"b\",\"3\",\"b\"]"] {
        assert!(jobc(&folder, &format!("build a.nomad {inputs}"), 0)[0].contains("\"23b\""));
    }
}

#[test]
fn unused_names_are_kept_and_get_no_warning() {
    let text = format!("locals {{ old = 1 }}\n{}", job("join(\"\", [for i in [1] : \"a\"])"));
    let folder = Folder::of(&[("in/a.nomad", &text)]);
    jobc(&folder, "import in --out-dir out", 0);
    let imported = fs::read_to_string(folder.path().join("out/a.jl")).unwrap();
    assert!(imported.contains("let _old = 1") && imported.contains("for _i in"), "{imported}");
    assert_eq!(jobc(&folder, "check out/a.jl", 0)[1], "");
}

#[test]
fn every_way_of_reading_a_file_survives_the_move() {
    for user in [
        r#"file("../u")"#,
        r#"file("in/u")"#,
        r#"file(lower("../U"))"#,
        r#"filebase64("../u")"#,
        r#"fileexists("../u") ? "y" : "n""#,
        r#"join("", fileset("../d", "*"))"#,
        r#"file("../../beside")"#,
    ] {
        let files =
            [("in/x/a.nomad", &*job(user)), ("in/u", "ann"), ("in/d/e", ""), ("beside", "bo")];
        let folder = Folder::of(&files);
        jobc(&folder, "import in --out-dir out/new", 0);
        builds_alone(&folder, "in/x/a.nomad", "out/new/x/a.jl");
        assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), 1, "{user}");
    }
}

#[test]
fn a_job_that_would_not_build_in_its_new_place_is_refused() {
    for user in [r#"file(lower("../U"))"#, r#"file(lower("IN/U"))"#] {
        let folder = Folder::of(&[("in/a.nomad", &job(user)), ("u", "ann"), ("in/u", "bo")]);
        assert!(jobc(&folder, "import in --out-dir out/new", 1)[1].contains("cannot read"));
        assert!(!folder.path().join("out").exists());
    }
}

#[test]
fn keep_going_writes_the_rest_and_a_second_run_reuses_its_copies() {
    let reader = job("file(\"u\")");
    let folder = Folder::of(&[
        ("in/a.nomad", &reader),
        ("in/b.nomad", &job("x(1)")),
        ("in/c.nomad", &reader),
        ("in/u", "ann"),
    ]);
    assert!(jobc(&folder, "import in --out-dir out", 1)[1].contains("--keep-going"));
    assert!(!folder.path().join("out").exists());
    assert!(jobc(&folder, "import in --out-dir out --keep-going", 1)[1].contains("1 of 3"));
    fs::write(folder.path().join("in/b.nomad"), &reader).unwrap();
    jobc(&folder, "import in/b.nomad --out-dir out", 0);
    assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), 4);
}

#[test]
fn a_copy_overwrites_nothing_and_a_vars_file_is_not_copied() {
    let text = format!("variable \"v\" {{}}\n{}", job("file(\"u\")"));
    let folder = Folder::of(&[
        ("in/a.nomad", &text),
        ("in/u", "ann"),
        ("in/v.hcl", "v = 1"),
        ("out/u", "mine"),
    ]);
    assert!(
        jobc(&folder, "import in --out-dir out --var-file in/v.hcl", 1)[0].contains("is taken")
    );
    assert!(!jobc(&folder, "import in --out-dir new --var-file in/v.hcl", 0)[0].contains("v.hcl"));
}

#[cfg(unix)]
#[test]
fn a_copy_keeps_its_permissions_and_follows_no_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::of(&[
        ("in/a.nomad", &job("file(\"d/u\")")),
        ("in/d/u", "ann"),
        ("out/keep", ""),
        ("other/keep", ""),
    ]);
    let at = |path| folder.path().join(path);
    symlink(at("other"), at("out/d")).unwrap();
    assert!(jobc(&folder, "import in --out-dir out", 1)[0].contains("is a link"));
    fs::set_permissions(at("in/d/u"), fs::Permissions::from_mode(0o600)).unwrap();
    jobc(&folder, "import in --out-dir new", 0);
    assert_eq!(fs::metadata(at("new/d/u")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_job_that_needs_lenient_is_named() {
    let text = "job \"a\" {\n  task \"t\" {\n    driver = \"docker\"\n    config { imag = \"a\" }\n  }\n}\n";
    let folder = Folder::of(&[("in/a.nomad", text)]);
    assert!(jobc(&folder, "import in --out-dir out", 0)[1].contains("only with `--lenient`"));
    jobc(&folder, "import in --out-dir new --deny-warnings", 1);
}

#[test]
fn imports_are_tidy() {
    let check = |path| {
        format!(
            "check {{\ntype = \"http\"\npath = \"{path}\"\ninterval = \"9s\"\ntimeout = \"2s\"\n}}"
        )
    };
    let mount =
        |volume, to| format!("volume_mount {{\nvolume = {volume}\ndestination = \"{to}\"\n}}");
    let text = format!(
        r#"variable "store" {{ type = string }}
        locals {{ db = {{ name = "t" }} }}
        job "a" {{
          group "g" {{
            network {{
              port "p" {{}}
            }}
            volume "v" {{
              type = "host"
              source = "v"
            }}
            dynamic "service" {{
              for_each = ["web"]
              content {{
                name = service.value
                port = "p"
                {}
                {}
              }}
            }}
            dynamic "task" {{
              for_each = [local.db]
              labels = [task.value.name]
              content {{
                driver = "other"
                {}
                {}
              }}
            }}
          }}
        }}"#,
        check("/live"),
        check("/ready"),
        mount("var.store", "/data"),
        mount("var.store", "/var/logs"),
    );
    let folder = Folder::of(&[("a.nomad", &text)]);
    for inputs in ["", " --var store=v"] {
        let [text, _] = jobc(&folder, &format!("import a.nomad{inputs}"), 0);
        for wanted in
            ["check.*.name = null", "check.http-ready", "volume_mount.store-logs", "db.name"]
        {
            assert!(text.contains(wanted), "{wanted}: {text}");
        }
        assert!(text.matches("null").count() == 1 && !text.contains("for "), "{text}");
    }
}
