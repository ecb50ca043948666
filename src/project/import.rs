//! Prints a Nomad job as `.jl`, after proving that both forms give the same job.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value as Tree;

use super::moving::{Moved, absolute};
use super::rules::{IMPORT_DIFFERS, IMPORT_MOVES_PATH};
use super::trees::difference;
use super::types::{self, Purpose};
use super::{Compiled, Compiler, job_files, jobs};
use crate::lang::diagnostic::{Code, Diagnostic, Problem};
use crate::lang::eval::{Data, Fault, Machine, Outcome, Value};
use crate::lang::source::{Loader, Reads, RecordingLoader, Role, normalize, way_between};
use crate::nomad::convert::tidy::{REKEYED, tidy};
use crate::nomad::convert::{self, tree};
use crate::nomad::hcl::Reading;

/// A job that is ready for a new folder. [`Compiler::import_with_files`] makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// The text of the `.jl` file.
    pub text: String,
    /// The files to copy. Each has the same path in the old folder and in the new, with no `..`.
    pub files: Vec<PathBuf>,
}

/// An old folder, and the new one that takes the files that jobs read in it.
#[derive(Clone, Copy)]
struct Folders<'p> {
    from: &'p Path,
    to: &'p Path,
}

impl Folders<'_> {
    /// A file's path in either folder. None if it stays where it is.
    fn inner(self, file: &Path) -> Option<PathBuf> {
        let [file, from, to] = [file, self.from, self.to].map(absolute);
        let is_there = to.starts_with(&from) && file.starts_with(&to);
        file.strip_prefix(&from).ok().filter(|_| !is_there).map(Path::to_owned)
    }
}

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
        let Compiled { value, diagnostics } = self.import_to(path.as_ref(), saved_in, None);
        Compiled { value: value.map(|imported| imported.text), diagnostics }
    }

    /// As [`Compiler::import`], for a job below the folder `from` that gets the same place below `to`.
    ///
    /// The text reads copies of the files that the job reads in `from`, and is proved with the
    /// originals out of sight. Files outside `from` are read where they are. Nothing is written.
    pub fn import_with_files(
        &self,
        path: impl AsRef<Path>,
        from: &Path,
        to: &Path,
    ) -> Compiled<Imported> {
        let path = path.as_ref();
        let folder = absolute(path.parent().unwrap_or(Path::new("")));
        let saved_in = to.join(folder.strip_prefix(absolute(from)).unwrap_or(Path::new("")));
        self.import_to(path, Some(&saved_in), Some(Folders { from, to }))
    }

    fn import_to(
        &self,
        path: &Path,
        saved_in: Option<&Path>,
        folders: Option<Folders>,
    ) -> Compiled<Imported> {
        let own_folder = path.parent().unwrap_or(Path::new(""));
        let new_folder = saved_in.unwrap_or(own_folder);
        let is_moved = absolute(own_folder) != absolute(new_folder);
        let relocate = |import: &str| {
            let old = own_folder.join(import);
            let way = match folders.and_then(|it| Some(it.to.join(it.inner(&old)?))) {
                Some(copy) => way_between(new_folder, &copy),
                None if is_moved => normalize(&way_between(new_folder, own_folder).join(import)),
                None => return import.to_owned(),
            };
            way.to_string_lossy().replace('\\', "/")
        };
        let watched = RecordingLoader::new(&self.loader);
        let original = self.reading(&watched).run_as(path, true, |machine, _| {
            let file = machine.read(path, Role::User, crate::lang::source::Site::NONE)?;
            let not_nomad = || {
                let problem = Problem::new(
                    Code::Read,
                    format!("`{}` is not a job in Nomad's HCL or JSON", path.display()),
                );
                machine.fault(problem)
            };
            watched.take();
            let mut converted =
                job_files::convert(machine, file, Reading::JobToImport).ok_or_else(not_nomad)??;
            let meaning = self.meaning(machine, || machine.evaluate_tree(&converted.file))?;
            let print = |converted: &convert::Converted| {
                let text = machine.arena.alloc_str(&convert::print(
                    converted,
                    machine.sources.file(file).text,
                    &relocate,
                ));
                crate::lang::format::format(machine.arena, file, text, self.limits.file_bytes)
                    .unwrap_or_else(|_| text.to_owned())
            };
            let mut texts = vec![print(&converted)];
            if converted.keeps_layout {
                converted.file = tidy(tree::Tree { arena: machine.arena }, &converted.file);
                texts.insert(0, print(&converted));
                texts.dedup();
            }
            if is_moved && READERS_OF_PATHS.iter().any(|call| texts[0].contains(call)) {
                let message = format!(
                    "`{}` computes a path, which will start from the new folder",
                    path.display()
                );
                let help = match folders {
                    Some(_) => {
                        "only the files that it reads with these inputs are copied; copy any others"
                    }
                    None => "move the files that it reads there too, or change the path",
                };
                machine.complain(Problem::new(IMPORT_MOVES_PATH, message).help(help).warning());
            }
            Ok((meaning, texts))
        });
        let Compiled { value: Some((meaning, texts)), mut diagnostics } = original else {
            return Compiled { value: None, diagnostics: original.diagnostics };
        };
        let Reads { files: mut read, folders: searched, .. } = watched.take();
        read.retain(|file| !self.inputs.files.contains(file));
        // Of a folder that `fileset` searches, a job may use only the names.
        let listed = searched.iter().flat_map(|folder| {
            let names = self.loader.list(folder).unwrap_or_default().into_iter();
            names.filter(|name| !name.ends_with('/')).map(|name| folder.join(name))
        });
        let mut choices = vec![read.clone(), &read | &listed.collect()];
        choices.dedup();
        let (mut imported, mut errors) = (None, Vec::new());
        // The tidy text comes first, and the plain one serves if tidying changed the job.
        for (files, text) in
            choices.iter().flat_map(|files| texts.iter().map(move |text| (files, text)))
        {
            let inner = |file: &PathBuf| Some((folders?.inner(file)?, file.clone()));
            let files = BTreeMap::from_iter(files.iter().filter_map(inner));
            let copy =
                |(inner, old): (&PathBuf, &PathBuf)| Some((folders?.to.join(inner), old.clone()));
            let text = self.mark_unused(path, text.clone());
            errors = self.disprove(
                path,
                &meaning,
                new_folder,
                &text,
                &files.iter().filter_map(copy).collect(),
            );
            if errors.is_empty() {
                imported = Some(Imported { text, files: files.into_keys().collect() });
                break;
            }
        }
        diagnostics.extend(errors);
        for missing in diagnostics
            .iter_mut()
            .filter(|diagnostic| diagnostic.rule == Code::MissingInput.rule().name)
        {
            missing.help = Some("all that does not depend on it was compared; pass `--var` or `--var-file` to compare the rest".to_owned());
        }
        Compiled { value: imported, diagnostics }
    }

    /// The errors in building `text` in `folder` once the files have moved, as `build` would find
    /// them, or else its difference from `meaning`.
    fn disprove(
        &self,
        path: &Path,
        meaning: &Tree,
        folder: &Path,
        text: &str,
        moves: &BTreeMap<PathBuf, PathBuf>,
    ) -> Vec<Diagnostic> {
        let program = folder.join("<imported>.jl");
        let compiler = self.reading(Moved::new(&self.loader, &program, text, moves));
        let proof = compiler.run_as(path, true, |machine, _| {
            let load = || machine.load(&program, Role::User);
            let imported = self.meaning(machine, load);
            types::check(machine, &program, &[], Purpose::Jobs);
            compare(machine, path, meaning, &imported?)
        });
        let mut errors = Vec::from_iter(proof.diagnostics.into_iter().filter(Diagnostic::is_error));
        if proof.value.is_none() && errors.is_empty() {
            errors = self
                .run_as(path, true, |machine, _| Err::<(), _>(differs(machine, path, "job")))
                .diagnostics;
        }
        errors
    }

    /// Starts each name that nothing reads with `_`, so that it gets no warning. An unused local
    /// stays, since its value and its comments are the user's.
    fn mark_unused(&self, path: &Path, mut text: String) -> String {
        let resolved = self.with_machine(true, |machine| {
            let source = machine.arena.alloc_str(&text);
            let file =
                machine.sources.add(path.with_file_name("<imported>.jl"), source, Role::User);
            machine.resolve(&machine.parse(file), None);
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
            Err(()) => what_is_known(machine, Ok(root), false),
        })
    }
}

/// A record that `is_rekeyed` gives only its blocks, in order, since tidying may change their keys.
fn what_is_known<'a>(machine: &Machine<'a>, value: Outcome<Value<'a>>, is_rekeyed: bool) -> Tree {
    let known = value.and_then(|value| {
        machine.deeper(value.site(), || {
            Ok(match value.data {
                Data::List(elements) => elements
                    .iter()
                    .map(|element| what_is_known(machine, machine.force(element), false))
                    .collect(),
                Data::Record(record) => {
                    let instance = machine.instance(record)?;
                    let field = |id| {
                        let name = instance.name(id).as_str();
                        let value = machine.field(instance, id).transpose()?;
                        let holds_blocks = !is_rekeyed && REKEYED.contains(&name);
                        Some((name.to_owned(), what_is_known(machine, value, holds_blocks)))
                    };
                    let fields = instance.ids().filter_map(field);
                    match is_rekeyed {
                        true => fields.map(|(_, block)| block).collect(),
                        false => Tree::Object(fields.collect()),
                    }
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
    Err(differs(machine, path, crate::lang::diagnostic::path::Path(&keys)))
}

fn differs(machine: &Machine, path: &Path, place: impl std::fmt::Display) -> Fault {
    let message = format!("the imported job would differ from `{}` at `{place}`", path.display());
    let help = "this is a fault in jobc; the job still builds from its own file";
    machine.fault(Problem::new(IMPORT_DIFFERS, message).help(help))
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
