//! Prints a Nomad job as `.jl`, after proving that both forms give the same job.

use std::path::{Component, Path, PathBuf};

use serde_json::Value as Tree;

use super::{Compiled, Compiler, jobs};
use crate::convert;
use crate::diagnostic::{Code, Diagnostic, Problem};
use crate::eval::{Data, Fault, Machine, Outcome, Value};
use crate::source::{Loader, Role, normalize};

impl<L: Loader> Compiler<L> {
    /// A Nomad HCL or JSON job as the text of a `.jl` file.
    ///
    /// Both forms are built, leniently and with no policies, and it is an error if they differ.
    /// Where an input has no value, the rest is compared, and a warning says so. `saved_in` is the
    /// folder that the text is for, if that is not the job's own: imports are relative to it.
    pub fn import(&self, path: impl AsRef<Path>, saved_in: Option<&Path>) -> Compiled<String> {
        let path = path.as_ref();
        let original = self.run_as(path, true, |machine, _| {
            let file = machine.read(path, Role::User, crate::source::Site::NONE)?;
            let not_nomad = || {
                let problem = Problem::new(
                    Code::Read,
                    format!("`{}` is not a job in Nomad's HCL or JSON", path.display()),
                );
                machine.fault(problem)
            };
            let converted = jobs::convert(machine, file).ok_or_else(not_nomad)??;
            let meaning = self.meaning(machine, || machine.evaluate_tree(&converted.file))?;
            let print = |relocate: &dyn Fn(&str) -> String| {
                let text = machine.arena.alloc_str(&convert::print(
                    &converted,
                    machine.sources.file(file).text,
                    relocate,
                ));
                crate::format::format(machine.arena, file, text).unwrap_or_else(|_| text.to_owned())
            };
            let way_back =
                saved_in.map(|folder| way_between(folder, path.parent().unwrap_or(Path::new(""))));
            let moved = way_back.map(|way| {
                print(&|import| normalize(&way.join(import)).to_string_lossy().replace('\\', "/"))
            });
            Ok((meaning, print(&str::to_owned), moved))
        });
        let Compiled { value: Some((meaning, text, moved)), mut diagnostics } = original else {
            return Compiled { value: None, diagnostics: original.diagnostics };
        };

        let proof = self.run_as(path, true, |machine, _| {
            let file = machine.sources.add(
                path.with_file_name("<imported>"),
                machine.arena.alloc_str(&text),
                Role::User,
            );
            let imported = self.meaning(machine, || machine.evaluate_tree(&machine.parse(file)))?;
            let Some(place) = difference(&meaning, &imported) else { return Ok(()) };
            let problem = Problem::new(
                Code::Import,
                format!("the imported job would differ from `{}` at `{place}`", path.display()),
            );
            Err(machine.fault(
                problem.help("this is a fault in jobc; the job still builds from its own file"),
            ))
        });
        diagnostics.extend(proof.diagnostics.into_iter().filter(Diagnostic::is_error));
        for missing in
            diagnostics.iter_mut().filter(|diagnostic| diagnostic.code == Code::MissingInput.name())
        {
            missing.help = Some("all that does not depend on it was compared; pass `--var` or `--var-file` to compare the rest".to_owned());
        }
        Compiled { value: proof.value.map(|()| moved.unwrap_or(text)), diagnostics }
    }

    /// Whether a file is there to be checked: a `.jl` file, or Nomad's HCL or JSON with a job in it.
    pub fn is_checkable(&self, path: impl AsRef<Path>) -> bool {
        jobs::is_checkable(&self.loader, path.as_ref())
    }

    /// The file's JSON or, for a job with a missing input, every field that can be computed.
    fn meaning<'a>(
        &self,
        machine: &Machine<'a>,
        load: impl FnOnce() -> Outcome<Value<'a>>,
    ) -> Outcome<Tree> {
        machine.soften(Code::MissingInput);
        // The same inputs may be given for many jobs, each of which declares only some.
        machine.soften(Code::UndeclaredInput);
        let root = self.root(machine, load, jobs::schema(machine)?.as_record(), &[])?;
        let built = jobs::build(machine, root).map_err(|fault| machine.report(fault));
        if machine.error_count() > 0 {
            return Err(Fault::REPORTED);
        }
        Ok(match built {
            Ok(jobs) => {
                Tree::Object(jobs.into_iter().map(|job| (job.name, job.json.to_value())).collect())
            }
            Err(()) => what_is_known(machine, Ok(root)),
        })
    }
}

fn what_is_known<'a>(machine: &Machine<'a>, value: Outcome<Value<'a>>) -> Tree {
    let known = value.and_then(|value| {
        machine.deeper(value.site(), || {
            Ok(match value.data {
                Data::List(elements) => elements
                    .iter()
                    .map(|element| what_is_known(machine, machine.force(element)))
                    .collect(),
                Data::Record(record) => {
                    let instance = machine.instance(record)?;
                    let field = |id| {
                        Some((
                            instance.name(id).as_str().to_owned(),
                            what_is_known(machine, machine.field(instance, id).transpose()?),
                        ))
                    };
                    Tree::Object(instance.ids().filter_map(field).collect())
                }
                _ => Tree::String(
                    value.as_str().map_or_else(|| machine.show(value), |text| format!("{text:?}")),
                ),
            })
        })
    });
    known.unwrap_or(Tree::Null)
}

/// The path of the first place where two trees differ.
fn difference(first: &Tree, second: &Tree) -> Option<String> {
    match (first, second) {
        _ if first == second => None,
        (Tree::Object(own), Tree::Object(other)) => own
            .keys()
            .chain(other.keys())
            .find_map(|key| {
                Some(
                    format!("{key}.{}", difference(&first[key], &second[key])?)
                        .trim_end_matches('.')
                        .to_owned(),
                )
            })
            .or(Some(String::new())),
        (Tree::Array(own), Tree::Array(other)) if own.len() == other.len() => {
            own.iter().zip(other).enumerate().find_map(|(index, (own, other))| {
                Some(format!("{index}.{}", difference(own, other)?))
            })
        }
        _ => Some(String::new()),
    }
}

/// The relative path from one folder to another.
fn way_between(from: &Path, to: &Path) -> PathBuf {
    let [from, to] = [from, to].map(|folder| {
        normalize(&std::path::absolute(Path::new(".").join(folder)).unwrap_or_default())
    });
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(first, second)| first == second)
        .count();
    from.components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(to.components().skip(shared))
        .collect()
}
