//! `NAME.test.snap`, which holds the snapshots of the tests in `NAME.test.jl`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::lang::diagnostic::{Diagnostic, Problem, words};
use crate::lang::source::{Loader, Role, Site, Span};
use crate::project::rules::{INVALID_TEST, UNUSED_SNAPSHOT};
use crate::project::{Compiled, Compiler, finish};

/// The version of the file's format.
const VERSION: u64 = 1;

pub struct Snapshots {
    path: PathBuf,
    by_name: Map<String, Value>,
}

impl Snapshots {
    pub fn read<L: Loader>(compiler: &Compiler<L>, tests: &Path) -> Compiled<Snapshots> {
        let path = tests.with_extension("snap");
        if compiler.loader.read(&path).is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            return Compiled {
                value: Some(Snapshots { path, by_name: Map::new() }),
                diagnostics: Vec::new(),
            };
        }
        compiler.with_machine(false, |machine| {
            let by_name = machine.read(&path, Role::User, Site::NONE).and_then(|file| {
                let (cause, help) =
                    match serde_json::from_str::<Value>(machine.sources.file(file).text) {
                        Ok(ref all)
                            if all["version"] == VERSION
                                && let Some(by_name) = all["snapshots"].as_object() =>
                        {
                            return Ok(by_name.clone());
                        }
                        Ok(all) if all["version"].as_u64() > Some(VERSION) => {
                            ("a newer jobc wrote it".to_owned(), "use that version")
                        }
                        other => (
                            other.map_or_else(
                                |error| error.to_string(),
                                |_| "it has another form".to_owned(),
                            ),
                            "mend it, or delete it and run `jobc test --update`",
                        ),
                    };
                let problem = Problem::new(
                    INVALID_TEST,
                    format!("cannot read the snapshots in `{}`: {cause}", path.display()),
                );
                Err(machine.fault(problem.at(Span::new(file, 0..0), "here").help(help)))
            });
            finish(machine, by_name.map(|by_name| Snapshots { path: path.clone(), by_name }))
        })
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.by_name.get(name)
    }

    /// The file's path and new text, if it has to change.
    pub fn replaced_by(self, fresh: Vec<(String, Value)>) -> Option<(PathBuf, String)> {
        let fresh = Map::from_iter(fresh);
        (fresh != self.by_name).then(|| {
            (self.path, format!("{:#}\n", json!({ "version": VERSION, "snapshots": fresh })))
        })
    }

    pub fn unused<L: Loader>(
        &self,
        compiler: &Compiler<L>,
        used: &[(String, Value)],
    ) -> Vec<Diagnostic> {
        let unused = Vec::from_iter(
            self.by_name.keys().filter(|name| used.iter().all(|(other, _)| other != *name)),
        );
        if unused.is_empty() {
            return Vec::new();
        }
        compiler.with_machine(false, |machine| {
            let file = machine.read(&self.path, Role::User, Site::NONE).ok();
            for name in unused {
                let key = format!("\n    {}", Value::from(name.as_str()));
                let span = file.and_then(|file| {
                    let at = machine.sources.file(file).text.find(&key)?;
                    Some(Span::new(file, at + 5..at + key.len()))
                });
                let problem = Problem::new(
                    UNUSED_SNAPSHOT,
                    format!("no test has the snapshot {}", words::quoted(name)),
                );
                machine.complain(
                    problem.at(span, "here").help("`jobc test --update` removes it").warning(),
                );
            }
            machine.diagnostics()
        })
    }
}
