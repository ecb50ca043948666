//! Prints a Nomad job as `.jl`, after proving that both forms give the same job.

use std::path::Path;

use serde_json::Value as Tree;

use super::rules::{IMPORT_DIFFERS, IMPORT_MOVES_PATH};
use super::trees::difference;
use super::{Compiled, Compiler, job_files, jobs};
use crate::lang::diagnostic::{Code, Diagnostic, Problem};
use crate::lang::eval::{Data, Fault, Machine, Outcome, Value};
use crate::lang::source::{Loader, Role, normalize, way_between};
use crate::nomad::convert;

/// The functions that take a computed path, which cannot be rewritten when the job's file moves.
const READERS_OF_PATHS: [&str; 5] =
    ["hcl.file(", "hcl.filebase64(", "hcl.fileexists(", "hcl.fileset(", "hcl.abspath("];

impl<L: Loader> Compiler<L> {
    /// A Nomad HCL or JSON job as the text of a `.jl` file.
    ///
    /// Both forms are built, leniently and with no policies, and it is an error if they differ.
    /// Where an input has no value, the rest is compared, and a warning says so. `saved_in` is the
    /// folder that the text is for, if that is not the job's own: imports are relative to it.
    pub fn import(&self, path: impl AsRef<Path>, saved_in: Option<&Path>) -> Compiled<String> {
        let path = path.as_ref();
        let original = self.run_as(path, true, |machine, _| {
            let file = machine.read(path, Role::User, crate::lang::source::Site::NONE)?;
            let not_nomad = || {
                let problem = Problem::new(
                    Code::Read,
                    format!("`{}` is not a job in Nomad's HCL or JSON", path.display()),
                );
                machine.fault(problem)
            };
            let converted = job_files::convert(machine, file).ok_or_else(not_nomad)??;
            let meaning = self.meaning(machine, || machine.evaluate_tree(&converted.file))?;
            let print = |relocate: &dyn Fn(&str) -> String| {
                let text = machine.arena.alloc_str(&convert::print(
                    &converted,
                    machine.sources.file(file).text,
                    relocate,
                ));
                crate::lang::format::format(machine.arena, file, text, self.limits.file_bytes)
                    .unwrap_or_else(|_| text.to_owned())
            };
            let way_back =
                saved_in.map(|folder| way_between(folder, path.parent().unwrap_or(Path::new(""))));
            let text = print(&str::to_owned);
            if way_back.as_ref().is_some_and(|way| way != Path::new(""))
                && READERS_OF_PATHS.iter().any(|call| text.contains(call))
            {
                let message = format!(
                    "`{}` computes a path, which will start from the new folder",
                    path.display()
                );
                let help = "move the files that it reads there too, or change the path";
                machine.complain(Problem::new(IMPORT_MOVES_PATH, message).help(help).warning());
            }
            let moved = way_back.map(|way| {
                print(&|import| normalize(&way.join(import)).to_string_lossy().replace('\\', "/"))
            });
            Ok((meaning, text, moved))
        });
        let Compiled { value: Some((meaning, text, moved)), mut diagnostics } = original else {
            return Compiled { value: None, diagnostics: original.diagnostics };
        };

        let (text, moved) =
            (self.mark_unused(path, text), moved.map(|it| self.mark_unused(path, it)));

        let proof = self.run_as(path, true, |machine, _| {
            let file = machine.sources.add(
                path.with_file_name("<imported>"),
                machine.arena.alloc_str(&text),
                Role::User,
            );
            let imported = self.meaning(machine, || machine.evaluate_tree(&machine.parse(file)))?;
            compare(machine, path, &meaning, &imported)
        });
        diagnostics.extend(proof.diagnostics.into_iter().filter(Diagnostic::is_error));
        for missing in diagnostics
            .iter_mut()
            .filter(|diagnostic| diagnostic.code == Code::MissingInput.rule().code)
        {
            missing.help = Some("all that does not depend on it was compared; pass `--var` or `--var-file` to compare the rest".to_owned());
        }
        Compiled { value: proof.value.map(|()| moved.unwrap_or(text)), diagnostics }
    }

    /// Starts each name that nothing reads with `_`, so that it gets no warning. An unused local
    /// stays, since its value and its comments are the user's.
    fn mark_unused(&self, path: &Path, mut text: String) -> String {
        let resolved = self.with_machine(true, |machine| {
            let source = machine.arena.alloc_str(&text);
            let file =
                machine.sources.add(path.with_file_name("<imported>.jl"), source, Role::User);
            machine.resolve_source(&machine.parse(file));
            machine.diagnostics()
        });
        let unused = resolved.into_iter().filter(|it| it.rule == Code::Unused.rule().name);
        let mut names = Vec::from_iter(unused.filter_map(|it| Some(it.location?.bytes)));
        if names.is_empty() {
            return text;
        }
        // More marks than any name starts with, so that a new name hides no other.
        let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let most = words.map(|word| word.len() - word.trim_start_matches('_').len()).max();
        let marks = "_".repeat(most.unwrap_or(0) + 1);
        names.sort_by_key(|name| std::cmp::Reverse(name.start));
        for name in names {
            text.insert_str(name.start, &marks);
        }
        self.with_machine(true, |machine| {
            let source = &*machine.arena.alloc_str(&text);
            let file = machine.sources.add(path.to_owned(), source, Role::User);
            crate::lang::format::format(machine.arena, file, source, self.limits.file_bytes)
                .unwrap_or_else(|_| source.to_owned())
        })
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

fn compare(machine: &Machine, path: &Path, original: &Tree, imported: &Tree) -> Outcome<()> {
    let Some((keys, _)) = difference(original, imported) else { return Ok(()) };
    let place = crate::lang::diagnostic::path::Path(&keys);
    let message = format!("the imported job would differ from `{}` at `{place}`", path.display());
    let help = "this is a fault in jobc; the job still builds from its own file";
    Err(machine.fault(Problem::new(IMPORT_DIFFERS, message).help(help)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Format, MemoryLoader};

    #[test]
    fn forms_that_differ_are_refused() {
        let path = Path::new("shop.nomad.hcl");
        let refused =
            Compiler::with_loader(MemoryLoader::new()).run_as(path, true, |machine, _| {
                compare(machine, path, &json!({ "Priority": 1 }), &json!({ "Priority": 2 }))
            });
        assert!(refused.value.is_none());
        assert_eq!(
            refused.diagnostics[0].render(Format::Short),
            "error: the imported job would differ from `shop.nomad.hcl` at `Priority`; \
             this is a fault in jobc; the job still builds from its own file [import-differs]"
        );
    }
}
