//! Nomad's HCL: the [`reader`] turns it into the language's tree, which calls on the [`runtime`].

mod inputs;
mod reader;
mod runtime;

pub use inputs::convert_input;
pub use reader::functions;
pub use reader::{Reading, descriptions, has_job, help_for_string, parses, read, read_values};
pub use runtime::GROUPS as PRIMITIVES;
use runtime::find_file;
