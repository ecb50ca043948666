//! `explain`, `doc` and a file's inputs.

use std::path::Path;

use super::{Compiled, Compiler, job_files, jobs};
use crate::lang::diagnostic::Code;
use crate::lang::eval::{Machine, Outcome, Value};
use crate::lang::inspect::{self, Documentation, Explanation, Input};
use crate::lang::resolve::ir::{Expr, ExprKind, Import, ImportKind};
use crate::lang::source::{Loader, Role, Site, Span, is_program};
use crate::nomad::hcl;

impl<L: Loader> Compiler<L> {
    /// A field's value, and each line that set or constrained it. The file is read as by `build`, and
    /// `field` is a path such as `job.shop.datacenters[0]` or `var.tag`.
    ///
    /// Errors in the file do not stop it: there is a value whenever the field can be found.
    pub fn explain(&self, path: impl AsRef<Path>, field: &str) -> Compiled<Explanation> {
        let (path, mut value) = (path.as_ref(), None);
        let run = self.run(path, |machine, project| {
            machine.soften(Code::MissingInput);
            let field = inspect::Path::parse(machine, field)?;
            let root = self.job_file(machine, project, path)?;
            jobs::check(machine, root).map_or_else(|fault| machine.report(fault), drop);
            let effective = jobs::load_stdlib(machine, "nomad/effective.jl")?;
            value = Some(inspect::explain(machine, root, effective, &field)?);
            Ok(())
        });
        Compiled { value, diagnostics: run.diagnostics }
    }

    /// The inputs that a job file and its policies declare, in order. Values that this compiler
    /// gives them do not count, and nothing else in the file is checked.
    pub fn inputs(&self, path: impl AsRef<Path>) -> Compiled<Vec<Input>> {
        let (path, bare) = (path.as_ref(), Compiler { inputs: <_>::default(), ..self.borrowed() });
        bare.run(path, |machine, project| {
            let load = || job_files::load(machine, path);
            let root = bare.root(machine, load, None, &bare.policies_in(project))?.as_record();
            let declared = root.map_or(Ok(None), |root| machine.lookup(root, machine.var))?;
            let declared = declared.and_then(Value::as_record);
            let mut inputs = declared.map(|it| inspect::inputs(machine, it)).unwrap_or_default();
            if !is_program(path) && !inputs.is_empty() && !job_files::is_json(&self.loader, path) {
                let mut docs =
                    hcl::descriptions(machine, machine.read(path, Role::User, Site::NONE)?)?;
                for input in &mut inputs {
                    input.doc.extend(docs.remove(&input.name));
                }
            }
            Ok(inputs)
        })
    }

    /// The documentation of something built in, such as `stanza.check` or `std.join`, or with a
    /// `library` of something in that file. An empty `topic` lists all that there is.
    ///
    /// A library named `@name/…` is looked for as the current folder's `jobc.toml` says.
    pub fn doc(&self, library: Option<&Path>, topic: &str) -> Compiled<Documentation> {
        let name = library.map(Path::to_string_lossy);
        let is_shared = name.as_ref().is_some_and(|name| name.starts_with('@'));
        self.run(library.filter(|_| !is_shared).unwrap_or(Path::new("")), |machine, _| {
            let topic = match topic {
                "" => inspect::Path::default(),
                _ => inspect::Path::parse(machine, topic)?,
            };
            let library = library.zip(name.as_deref()).map(|(path, name)| {
                let load = || match is_shared {
                    true => import(machine, name),
                    false => machine.load(path, Role::User),
                };
                Ok((name, self.root(machine, load, None, &[])?))
            });
            let index = jobs::load_stdlib(machine, "index.jl")?;
            inspect::document(machine, index, library.transpose()?, &topic)
        })
    }
}

fn import<'a>(machine: &Machine<'a>, path: &str) -> Outcome<Value<'a>> {
    let path = &*machine.arena.alloc_str(path);
    let file = machine.sources.add("<library>".into(), path, Role::User);
    let site = machine.sources.site(Span::new(file, 0..path.len()));
    let kind = ExprKind::Import(machine.arena.alloc(Import { path, kind: ImportKind::Value }));
    machine.evaluate(machine.arena.alloc(Expr { kind, site }), machine.top)
}
