//! What a newcomer meets first: `init`, `--help` and completions.

use std::path::Path;

use crate::binary;

fn jobc(folder: &Path, arguments: &str) -> (i32, String) {
    let run = binary::run_line(&format!("jobc {arguments}"), folder).unwrap();
    (run.status, run.printed())
}

#[test]
fn init_writes_a_project_that_builds_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let jobc = |arguments| jobc(folder.path(), arguments);
    assert_eq!(jobc("init").0, 0);
    assert_eq!(jobc("check --matrix --deny-warnings deploy.jl"), (0, String::new()));
    assert_eq!(jobc("fmt --check deploy.jl"), (0, String::new()));
    assert!(jobc("build deploy.jl --var tag=9").1.contains("\"nginx:9\""));

    std::fs::remove_file(folder.path().join("deploy.jl")).unwrap();
    let (status, printed) = jobc("init");
    assert!(status == 1 && printed.contains("\"jobc.toml\" is there already"), "{printed}");
    assert!(!folder.path().join("deploy.jl").exists());
    assert_eq!(jobc("init new/folder").0, 0);
    assert_eq!(jobc("check new/folder/deploy.jl").0, 0);
}

#[test]
fn init_tells_github_once_that_jl_is_not_julia() {
    let added = "# These are jobc's files, not Julia's.\n*.jl linguist-language=HCL\n";
    let own = "*.jl linguist-language=Nix\n";
    for (before, after) in [
        (None, added.to_owned()),
        (Some("*.sh eol=lf"), format!("*.sh eol=lf\n{added}")),
        (Some(own), own.to_owned()),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(".gitattributes");
        before.inspect(|text| std::fs::write(&path, text).unwrap());
        assert_eq!(jobc(folder.path(), "init").0, 0);
        assert_eq!(std::fs::read_to_string(path).unwrap(), after);
    }
}

#[test]
fn each_command_has_an_example_and_is_completed() {
    let here = Path::new(".");
    let help = jobc(here, "--help").1;
    let lines = help.split("Options:").next().unwrap().lines().filter(|it| it.starts_with("  "));
    let commands: Vec<_> = lines.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 10, "{help}");
    let scripts =
        ["bash", "zsh", "fish"].map(|shell| jobc(here, &format!("completions {shell}")).1);
    for command in commands {
        let help = jobc(here, &format!("{command} --help")).1;
        let example = help.split("\nExample").nth(1).unwrap_or_default();
        assert!(example.contains(&format!("jobc {command}")), "{help}");
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
}
