//! Writes the programs in `templates/` at a given size.
//!
//! A template's line that holds `@name@` is written once for each service, with its placeholders
//! filled in. A template called `job.*`, or with `@name@` in its name, is written whole for each
//! service, as a file of its own.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::Result;

fn placeholders(index: usize) -> [(&'static str, String); 9] {
    [
        // Padded, so that a tool which sorts names keeps the groups in order.
        ("@name@", format!("svc-{index:06}")),
        ("@previous@", format!("svc-{:06}", index.saturating_sub(1))),
        ("@index@", index.to_string()),
        ("@tag@", format!("{}.{}.{}", 1 + index % 3, index % 20, index % 7)),
        ("@count@", (1 + index % 5).to_string()),
        ("@memory@", (128 << (index % 4)).to_string()),
        ("@public@", index.is_multiple_of(3).to_string()),
        ("@kind@", ["web", "worker"][index % 2].to_owned()),
        ("@owner@", ["payments", "platform", "search"][index / 2 % 3].to_owned()),
    ]
}

pub fn fill(text: &str, index: usize) -> String {
    placeholders(index).iter().fold(text.to_owned(), |text, (mark, with)| text.replace(mark, with))
}

pub fn render(template: &str, size: usize) -> String {
    let expand = |line: &str| match line.contains("@name@") {
        true => (0..size).map(|index| fill(line, index)).collect(),
        false => line.to_owned(),
    };
    template.split_inclusive('\n').map(expand).collect()
}

pub fn write_file(folder: &Path, name: &str, template: &str, size: usize) -> Result<()> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    if !name.contains("@name@") {
        return Ok(fs::write(path, render(template, size))?);
    }
    let write = |index| fs::write(folder.join(fill(name, index)), fill(template, index));
    Ok((0..size).try_for_each(write)?)
}

/// A new folder with the workload in every language.
pub fn write(workload: &str, size: usize) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let templates = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/templates");
    for entry in fs::read_dir(templates.join(workload))? {
        let path = entry?.path();
        let name =
            path.file_stem().unwrap_or_default().to_string_lossy().replace("job.", "@name@.");
        write_file(folder.path(), &name, &fs::read_to_string(&path)?, size)?;
    }
    Ok(folder)
}
