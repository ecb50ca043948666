//! Lists `stdlib/**/*.jl` so that the crate can embed each file under its path.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "jl") {
            files.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=stdlib");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("stdlib");
    let mut files = Vec::new();
    collect(&root, &mut files)?;
    files.sort();

    let mut table = String::from("&[\n");
    for file in &files {
        let name = file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
        table += &format!("({name:?}, include_str!({file:?})),\n");
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("stdlib.rs"), table + "]")?;
    Ok(())
}
