//! Runs a resolved program, lazily.
//!
//! Values are `Copy` and live in one arena, so an evaluation frees everything at once, cycles
//! included. An error is a value too, a [`Fault`], until something reports it.

mod access;
mod arena;
mod arithmetic;
mod blame;
mod budget;
mod calls;
mod contract;
mod deferred;
mod expression;
mod faults;
mod frame;
mod host;
mod imports;
mod indented;
mod input_reads;
mod joining;
mod json;
mod kept;
mod kinds;
mod limits;
mod machine;
mod membership;
pub mod messages;
mod operators;
mod patterns;
mod primitive;
mod programs;
mod record;
mod runaways;
mod schema;
mod sealed;
mod target;
mod value;
mod verdicts;
mod verify;
mod waivers;

pub use arena::new_arena;
pub use blame::{Addition, Notation};
pub use contract::{Contract, Kind};
pub use deferred::Extent;
pub use faults::{Fault, Finding, Outcome};
pub use frame::{Env, State, Thunk};
pub use host::{Host, HostFormat};
pub use json::{Seen, Serialized};
pub use kept::ReadAs;
pub use kinds::Kinds;
pub use limits::Limits;
pub use machine::{ImpureFunctions, Machine, Settings};
pub use messages::Use;
pub use operators::order;
pub use primitive::{Call, Primitive, Run};
pub use record::{Fate, Instance, Member, Place, Record, Touch};
pub use runaways::Runaways;
pub use schema::{Block, Described, Form, Outlet, Shape, Type};
pub use sealed::Hashes;
pub use target::Version;
pub use value::{Data, MASK, Origin, Value};
pub use verdicts::Verdicts;
pub use verify::DEEPEST_OUTPUT;
