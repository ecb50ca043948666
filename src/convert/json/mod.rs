//! Nomad's JSON as a job.

use super::Converted;
use crate::diagnostic::{Code, Problem};
use crate::eval::{Machine, Outcome};
use crate::source::FileId;

pub fn read<'a>(machine: &Machine<'a>, file: FileId) -> Outcome<Converted<'a>> {
    let message =
        format!("cannot read `{}` as a job yet", machine.sources.file(file).path.display());
    Err(machine.fault(Problem::new(Code::Read, message)))
}
