//! Gives the checker the files that a command merges.

use std::path::{Path, PathBuf};

use super::jobs;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::Machine;
use crate::lang::resolve::ir::Program;
use crate::lang::source::{Role, Span};
use crate::lang::types::{self, Whole};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Jobs,
    Value,
    Library,
}

/// The files must have been loaded.
pub fn whole<'a>(
    machine: &Machine<'a>,
    path: &Path,
    policies: &[PathBuf],
    purpose: Purpose,
) -> Whole<'a> {
    let schema = machine.loaded_program(&jobs::schema_path(), Role::Stdlib);
    Whole {
        schema: schema.filter(|_| purpose == Purpose::Jobs),
        file: machine.loaded_program(path, Role::User),
        policies: policies.iter().map(|path| machine.loaded_program(path, Role::Policy)).collect(),
        is_library: purpose == Purpose::Library,
    }
}

pub fn check(machine: &Machine, path: &Path, policies: &[PathBuf], purpose: Purpose) {
    if machine.settings.interruption().is_none() {
        types::check(machine, &whole(machine, path, policies, purpose));
    }
}

/// Checks the bodies of the loops in a job that was read from HCL, since they may be empty for these
/// inputs. Nomad takes the job as it is, so what only the checker finds is a warning.
pub fn check_loops<'a>(machine: &Machine<'a>, file: &'a Program<'a>, loops: Vec<Span>) {
    if loops.is_empty() {
        return;
    }
    let whole = Whole { file: Some(file), ..whole(machine, Path::new(""), &[], Purpose::Jobs) };
    let is_wanted = |problem: &Problem| {
        let is_in = |span: Span| loops.iter().any(|body| body.contains(span));
        matches!(problem.code, Code::UnknownField | Code::Contract | Code::NoSuchField | Code::Kind)
            && problem.span().is_some_and(is_in)
    };
    machine.holding_back_as_warnings(is_wanted, || types::check(machine, &whole));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::source::stdlib;
    use crate::{Compiler, MemoryLoader};

    /// No run has to check the stdlib, because this does.
    #[test]
    fn the_stdlib_is_well_typed() {
        let mut messages = Vec::new();
        for (name, lenient) in stdlib::names().flat_map(|name| [(name, false), (name, true)]) {
            let path = Path::new(stdlib::ROOT).join(name);
            let compiler = Compiler::with_loader(MemoryLoader::new()).lenient(lenient);
            let checked = compiler.run(Path::new("none.jl"), |machine, _| {
                machine.load(&path, Role::Stdlib)?;
                let file = machine.loaded_program(&path, Role::Stdlib);
                assert!(file.is_some(), "{name} was not checked");
                types::check(
                    machine,
                    &Whole { schema: None, file, policies: vec![], is_library: true },
                );
                Ok(())
            });
            messages
                .extend(checked.diagnostics.iter().map(|found| found.render(crate::Format::Short)));
        }
        assert!(messages.is_empty(), "{}", messages.join("\n"));
    }
}
