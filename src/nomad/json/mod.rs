//! Nomad's JSON as a job: the mapping of `src/lang/encoding/`, run backwards.
//!
//! [`decode`] sorts the JSON's keys into the fields of a [`draft`]. [`tidy`] takes out what
//! `stdlib/nomad/reading/` says that the server would put back, and [`emit`] writes the rest.

mod decode;
mod draft;
mod emit;
mod free_form;
mod node;
mod scalars;
mod tidy;

use super::convert::Converted;
use super::convert::tree::Tree;
use super::schema::job_schema;
use crate::lang::data::DataFormat;
use crate::lang::eval::{Machine, Outcome};
use crate::lang::source::FileId;

pub fn read<'a>(machine: &Machine<'a>, file: FileId) -> Outcome<Converted<'a>> {
    let document = machine.parse_data(file, DataFormat::Json)?;
    let mut draft = decode::job(machine, job_schema(machine)?, document)?;
    tidy::tidy(machine, &mut draft)?;
    let job = emit::job(machine, &draft)?;
    let file = Tree { arena: machine.arena }.file(&[job], document.span);
    Ok(Converted { file, comments: Vec::new(), keeps_layout: false, loops: Vec::new() })
}
