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

#[test]
fn a_tree_is_converted_and_its_text_imports_still_resolve() {
    let folder =
        Folder::of(&[("in/x/a.nomad.hcl", &job("file(\"u.txt\")")), ("in/x/u.txt", "ann")]);
    let [report, errors] = jobc(&folder, "import in --out-dir out/new", 0);
    assert!(report.contains("out/new/x/a.jl") && errors.is_empty(), "{report}{errors}");
    assert_eq!(
        jobc(&folder, "build out/new/x/a.jl", 0),
        jobc(&folder, "build in/x/a.nomad.hcl", 0)
    );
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
