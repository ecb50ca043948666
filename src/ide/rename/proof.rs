//! Tries a rename before it is offered: each job must come out the same, with no new finding or failed test.
//!
//! A name can get where no search sees it, as a record's keys do when it becomes a task's `env`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::Refusable;
use super::graph::Build;
use crate::ide::session::Session;
use crate::ide::{Analysis, Place};
use crate::project::examine::export;
use crate::project::is_named_as_tests;

pub fn prove(session: &Session, builds: &[Build], places: &[Place], name: &str) -> Refusable<()> {
    let (before, mut renamed) = (session.analysis, session.workspace.snapshot());
    let files = BTreeSet::from_iter(places.iter().map(|it| &it.path));
    for file in &files {
        if session.examined.is_vendored(file) {
            return Err(format!("{} is in the copy of a git library", file.display()));
        }
        let ranges = places.iter().filter(|it| it.path == **file).map(|it| it.range.clone());
        let text = super::replaced(&session.workspace.text(file), ranges.collect(), name);
        renamed.set(PathBuf::clone(file), text.into());
    }
    let after = before.reading(renamed);
    let touched = builds.iter().filter(|it| it.all().any(|file| files.contains(file)));
    let roots = Vec::from_iter(touched.map(|it| &it.root).filter(|it| before.is_checkable(it)));

    let mut known = before.check(&roots);
    for found in after.check(&roots) {
        let line = |it: &crate::Diagnostic| {
            it.location.as_ref().map(|at| (at.path.clone(), at.start.line))
        };
        match known.iter().position(|it| it.rule == found.rule && line(it) == line(&found)) {
            Some(same) => _ = known.swap_remove(same),
            None => {
                let place =
                    line(&found).map(|(path, line)| format!(" at {}:{line}", path.display()));
                let place = place.unwrap_or_default();
                return Err(format!(
                    "the rename would bring a new problem{place}: {}",
                    found.message
                ));
            }
        }
    }
    let tests = Vec::from_iter(roots.iter().copied().filter(|it| is_named_as_tests(it)));
    if after.test(&tests, false).passed < before.test(&tests, false).passed {
        return Err(
            "the rename would make a test fail, as a record there gets to the schema unseen"
                .to_owned(),
        );
    }
    let jobs = |analysis: &Analysis, root: &PathBuf| {
        Session::run(analysis, root, |session| {
            Some(export(session.machine, Ok(session.field(session.root()?, "job")?)))
        })
    };
    match roots.into_iter().find(|root| jobs(before, root) != jobs(&after, root)) {
        Some(root) => Err(format!(
            "the name is data too: a new one would change the job of {}",
            root.display()
        )),
        None => Ok(()),
    }
}
