//! Programs as plain numbers. `src/build.rs` packs each file of the stdlib, and a run unpacks those
//! that it imports, at a small part of the cost of parsing them.

mod layouts;
mod reader;
#[allow(dead_code, reason = "only the build script writes")]
mod writer;

pub use reader::{Library, Reader};
pub use writer::Writer;

/// A number is one word. A larger one is this word, and then two more.
const LONG: u16 = u16::MAX;

/// Both directions stand side by side, or come from one list of fields, so that they cannot drift.
pub trait Pack<'a>: Sized {
    #[allow(dead_code, reason = "only the build script writes")]
    fn pack(&self, out: &mut Writer);
    fn unpack(input: &mut Reader<'_, 'a>) -> Self;
}
