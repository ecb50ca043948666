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
fn each_command_has_an_example_and_is_completed() {
    let here = Path::new(".");
    let help = jobc(here, "--help").1;
    let lines =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> = lines.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 10, "{help}");
    let scripts =
        ["bash", "zsh", "fish"].map(|shell| jobc(here, &format!("completions {shell}")).1);
    for command in commands.into_iter().filter(|command| *command != "help") {
        let help = jobc(here, &format!("{command} --help")).1;
        let example = help.split("\nExample").nth(1).unwrap_or_default();
        assert!(example.contains(&format!("jobc {command}")), "{help}");
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
}
