//! Writes the programs in `templates/` at a given size.
//!
//! A template's line that holds `@name@` is written once for each service, with its placeholders
//! filled in. A template called `job.*` is written whole for each service, as a file of its own.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::Result;

fn placeholders(index: usize) -> [(&'static str, String); 8] {
    [
        // Padded, so that a tool which sorts names keeps the groups in order.
        ("@name@", format!("svc-{index:06}")),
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

/// A new folder with the workload in every language.
pub fn write(workload: &str, size: usize) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let templates = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/templates");
    for entry in fs::read_dir(templates.join(workload))? {
        let path = entry?.path();
        let template = fs::read_to_string(&path)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if let Some(extension) = name.strip_prefix("job.") {
            for index in 0..size {
                let file = format!("{}.{extension}", fill("@name@", index));
                fs::write(folder.path().join(file), fill(&template, index))?;
            }
        } else {
            fs::write(folder.path().join(&*name), render(&template, size))?;
        }
    }
    Ok(folder)
}
