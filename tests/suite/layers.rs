//! The layers of `src/` stay apart.

use std::fs;
use std::path::{Path, PathBuf};

use crate::binary::project;

fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match path.is_dir() {
        true => sources(&path),
        false => vec![(path.clone(), fs::read_to_string(path).unwrap())],
    };
    paths.flat_map(read).collect()
}

#[test]
fn the_language_knows_nothing_of_nomad() {
    for (path, text) in sources(&project("src/lang")) {
        let text = text.to_lowercase();
        assert!(!text.contains("nomad") && !text.contains("hcl"), "{}", path.display());
    }
}

#[test]
fn imports_point_one_way() {
    for (root, prefix) in [("src/lib.rs", "crate::"), ("src/lang/mod.rs", "crate::lang::")] {
        let text = fs::read_to_string(project(root)).unwrap();
        let module = |line: &str| Some(line.split_once("mod ")?.1.strip_suffix(';')?.to_owned());
        let order: Vec<String> = text.lines().filter_map(module).collect();
        assert!(order.len() > 3);
        for (position, layer) in order.iter().enumerate() {
            let folder = project(root).with_file_name(layer);
            for (path, text) in if folder.is_dir() { sources(&folder) } else { Vec::new() } {
                let is_used = |later: &&String| text.contains(&format!("{prefix}{later}::"));
                assert_eq!(order[position + 1..].iter().find(is_used), None, "{}", path.display());
            }
        }
    }
}
