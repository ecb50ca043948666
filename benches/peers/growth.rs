//! What ten times the input costs, for each way in which a program can be large.

use tempfile::TempDir;

use crate::measure::{Run, measure};
use crate::table::{at_most, cost, heading, row};
use crate::{Result, workload};

const SHAPES: &str = include_str!("shapes.txt");

fn write(files: &str, size: usize) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    for file in format!("\n{files}").split("\n-- ").skip(1) {
        let (name, template) = file.split_once('\n').ok_or("a file of a shape has no text")?;
        workload::write_file(folder.path(), name, &format!("{template}\n"), size)?;
    }
    Ok(folder)
}

pub fn growth() -> Result<()> {
    heading("Growth", &["Input", "N", "At N", "At 10 N", "Time", "Memory"]);
    for shape in SHAPES.split("\n== ").skip(1) {
        let (title, files) = shape.split_once('\n').unwrap_or_default();
        let [name, size, command, fails @ ..] = &Vec::from_iter(title.split(" | "))[..] else {
            return Err(format!("`{title}` lacks a size or a command").into());
        };
        let folders = [write(files, size.parse()?)?, write(files, 10 * size.parse::<usize>()?)?];
        let runs = folders.each_ref().map(|folder| Run::new(command, folder.path()));
        let [small, large] = measure(runs.map(|run| run.reporting_errors(!fails.is_empty())))?;
        let time = at_most(large.milliseconds / small.milliseconds, 12.0);
        let memory = at_most(large.mebibytes / small.mebibytes, 12.0);
        row([(*name).to_owned(), (*size).to_owned(), cost(&small), cost(&large), time, memory]);
    }
    Ok(())
}
