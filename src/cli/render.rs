//! `jobc render`.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{Component, Path, PathBuf};

use jobc::Rendered;

use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::folders::Selection;
use crate::options::Options;
use crate::report::accept;
use crate::terminal::say;
use crate::{files, output};

#[derive(clap::Args)]
pub struct RenderArguments {
    #[command(flatten)]
    selection: Selection,
    /// What the cluster holds: its variables, services, keys and secrets, and the node's values
    #[arg(long, value_name = "FILE")]
    sample: Option<PathBuf>,
    /// Render only the templates of this task
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// Write each to DIR/JOB/GROUP/TASK/DESTINATION
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Write a sample with every lookup that the templates make, to fill in; no file is overwritten
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sample", "out_dir"])]
    write_sample: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn render(arguments: &RenderArguments) -> Result<(), Failure> {
    let RenderArguments { selection, sample, task, out_dir, write_sample, options } = arguments;
    let (compiler, task) = (options.builder(&selection.paths)?, task.as_deref());
    let mut files = selection.files(&compiler, &options.root)?;
    if selection.lone_file().is_none() {
        options.insist_on_environment(&compiler, &files)?;
        let mut names = compiler.job_names(&files).into_iter();
        files.retain(|_| names.next().flatten().is_none_or(|all| !all.is_empty()));
    }
    let is_wanted =
        |job: &str, name: &str| selection.takes(job) && task.is_none_or(|it| it == name);
    if let Some(path) = write_sample {
        let text = accept(compiler.blank_sample(&files, is_wanted), options)?;
        return drafts::write_all([(path.clone(), text, Existing::Kept)]);
    }
    let templates = accept(compiler.render(&files, sample.as_deref(), is_wanted), options)?;
    match (out_dir, task, &templates[..]) {
        (_, Some(task), []) => {
            Err(Failure::Usage(format!("no task {task:?} has a template to render")))
        }
        (_, None, []) => {
            say("There is no template to render");
            Ok(())
        }
        (Some(folder), ..) => write(folder, &templates),
        (None, _, all) => all.iter().enumerate().try_for_each(|(index, it)| {
            let text = if io::stdout().is_terminal() { &it.masked } else { &it.text };
            if all.len() > 1 {
                let gap = if index > 0 { "\n" } else { "" };
                output::print(format!(
                    "{gap}==> {}/{}/{}/{} <==",
                    it.job, it.group, it.task, it.destination
                ))?;
            }
            output::print_program(text)
        }),
    }
}

fn write(folder: &Path, templates: &[Rendered]) -> Result<(), Failure> {
    let (mut files, mut taken) = (Vec::new(), HashSet::new());
    for template in templates {
        let path = place_of(template).ok_or_else(|| {
            let Rendered { job, task, destination, .. } = template;
            Failure::Io(format!(
                "{destination:?} of the task {task:?} in {job:?} cannot name a file in {folder:?}"
            ))
        })?;
        if !taken.insert(files::identity(&path)) {
            return Err(Failure::Io(format!(
                "two templates would be written to {path:?}; choose one with `--task`"
            )));
        }
        files.push((folder.join(path), &template.text, Existing::Replaced));
    }
    drafts::write_all(files)
}

/// None if a name or the destination would lead out of the group's folder, which stands for the allocation's.
fn place_of(template: &Rendered) -> Option<PathBuf> {
    let names = [&template.job, &template.group, &template.task];
    let is_plain = |name: &String| Path::new(name).file_name() == Some(name.as_ref());
    let mut path = PathBuf::from_iter(names.into_iter().filter(|name| is_plain(name)));
    let folders = [("TASK", "local"), ("SECRETS", "secrets"), ("ALLOC", "../alloc")];
    let destination = folders.iter().fold(template.destination.clone(), |text, (name, folder)| {
        text.replace(&format!("${{NOMAD_{name}_DIR}}"), folder)
    });
    let mut depth = path.components().count().checked_sub(3).map(|_| 1_usize)?;
    for part in Path::new(&destination).components() {
        match part {
            Component::Normal(name) => (depth, ()) = (depth + 1, path.push(name)),
            Component::ParentDir => (depth, _) = (depth.checked_sub(1)?, path.pop()),
            _ => {}
        }
    }
    Some(path)
}
