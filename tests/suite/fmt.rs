//! What `jobc fmt` promises a shell: exit status, streams, and which files it touches.

use std::fs;

use crate::binary::Folder;

const UNTIDY: &str = "a={b=1}";
const TIDY: &str = "a = { b = 1 }\n";

/// The status, standard output and standard error.
fn fmt(folder: &Folder, arguments: &str, input: &str) -> (i32, String, String) {
    let run = folder.pipe(input, &format!("fmt --error-format short {arguments}"));
    (run.status, run.out, run.errors)
}

fn quiet(status: i32, out: &str) -> (i32, String, String) {
    (status, out.to_owned(), String::new())
}

#[test]
fn a_folder_stands_for_its_visible_programs() {
    let names = ["a.jl", "sub/b.jl", "c.hcl", ".hidden/d.jl", "jobc.toml"];
    let folder = Folder::of(&names.map(|name| (name, UNTIDY)));
    assert_eq!(fmt(&folder, ".", ""), quiet(0, ""));
    assert_eq!(names.map(|name| folder.read(name)), [TIDY, TIDY, UNTIDY, UNTIDY, UNTIDY]);
    assert_eq!(fs::read_dir(folder.path().join("sub")).unwrap().count(), 1);
}

#[test]
fn check_names_each_untidy_file_once_and_changes_nothing() {
    let folder = Folder::of(&[("a.jl", UNTIDY), ("b.jl", TIDY), ("c.jl", "\u{feff}c = 1\n")]);
    assert_eq!(fmt(&folder, "--check . a.jl", ""), quiet(1, "a.jl\nc.jl\n"));
    assert_eq!(folder.read("a.jl"), UNTIDY);
    assert_eq!(fmt(&folder, "--check b.jl", ""), quiet(0, ""));
}

#[test]
fn standard_input_goes_to_standard_output() {
    let folder = Folder::of(&[]);
    assert_eq!(fmt(&folder, "-", UNTIDY), quiet(0, TIDY));
    assert_eq!(fmt(&folder, "-", TIDY), quiet(0, TIDY));
    assert_eq!(fmt(&folder, "--check -", UNTIDY), quiet(1, "<stdin>\n"));
    let (status, out, errors) = fmt(&folder, "-", "a = [");
    assert_eq!((status, &*out), (1, ""));
    assert!(errors.starts_with("<stdin>:1:5: error: "), "{errors}");
}

#[test]
fn no_file_changes_when_one_is_at_fault() {
    let folder = Folder::of(&[("a.jl", UNTIDY), ("broken.jl", "a  = ["), ("c.json", "{ }")]);
    for (arguments, expected_status, message) in [
        ("a.jl broken.jl", 1, "broken.jl:1:6: error: this `[` is never closed"),
        ("--check broken.jl", 1, "never closed"),
        ("a.jl missing.jl", 1, "cannot read `missing.jl`: there is no such file"),
        ("a.jl c.json", 2, "\"c.json\" is not a .jl file"),
        ("a.jl -", 2, "`-` cannot be given with other files"),
    ] {
        let (status, out, errors) = fmt(&folder, arguments, "");
        assert_eq!((status, &*out), (expected_status, ""), "{arguments}");
        assert!(errors.contains(message), "{errors}");
        assert_eq!([folder.read("a.jl"), folder.read("broken.jl")], [UNTIDY, "a  = ["]);
    }
}

#[cfg(unix)]
#[test]
fn links_permissions_and_tidy_files_are_left_as_they_are() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let folder = Folder::of(&[("real/a.jl", UNTIDY), ("tidy.jl", TIDY)]);
    let path = |name: &str| folder.path().join(name);
    let inode = |name: &str| fs::metadata(path(name)).unwrap().ino();
    fs::set_permissions(path("real/a.jl"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real/a.jl", path("link.jl")).unwrap();
    let (untidy, tidy) = (inode("real/a.jl"), inode("tidy.jl"));

    assert_eq!(fmt(&folder, "link.jl tidy.jl", ""), quiet(0, ""));
    assert!(path("link.jl").is_symlink());
    assert_eq!(folder.read("real/a.jl"), TIDY);
    assert_eq!(fs::metadata(path("real/a.jl")).unwrap().mode() & 0o777, 0o750);
    assert_ne!(inode("real/a.jl"), untidy, "the file is replaced, not written in place");
    assert_eq!(inode("tidy.jl"), tidy);
}

#[test]
fn a_report_is_not_followed_by_the_names_of_untidy_files() {
    let folder = Folder::of(&[("a.jl", UNTIDY), ("b.jl", "a = ")]);
    let run = folder.run("fmt --check --error-format json .");
    assert_eq!(serde_json::from_str::<Vec<serde_json::Value>>(&run.out).unwrap().len(), 1);
    assert_eq!(run.errors, "a.jl\n");
}

#[test]
fn a_julia_project_keeps_its_files() {
    let names = ["julia/main.jl", "julia/src/A.jl", "julia/deploy/a.jl", "julia/ops/b.jl", "c.jl"];
    let folder = Folder::of(&names.map(|name| (name, UNTIDY)))
        .with("julia/Project.toml", "name = \"A\"")
        .with("julia/deploy/jobc.toml", "");
    let (status, _, errors) = fmt(&folder, ".", "");
    assert!(status == 0 && errors.contains("passed over 3 .jl files in a Julia"), "{errors}");
    assert_eq!(names.map(|name| folder.read(name)), [UNTIDY, UNTIDY, TIDY, UNTIDY, TIDY]);
    assert!(folder.run("check .").errors.contains("Checked 2 files"));
    assert_eq!(fmt(&folder, "julia/src", "").0, 2);
    assert_eq!(fmt(&folder, "--check julia/ops", ""), quiet(1, "julia/ops/b.jl\n"));

    let folder = folder.with("julia/jobc.toml", "");
    assert_eq!(fmt(&folder, "--check .", "").1, "julia/main.jl\njulia/ops/b.jl\n");
}
