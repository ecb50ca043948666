//! A small typed configuration language that compiles to HashiCorp Nomad job JSON.
//!
//! A [`Compiler`] reads files through a [`Loader`], and gives JSON or [`Diagnostic`]s. It never
//! prints or exits, and has no global state.
//!
//! ```
//! use jobc::{Compiler, MemoryLoader};
//!
//! let files = MemoryLoader::new().with(
//!     "deploy.jl",
//!     r#"
//!     var.tag: String
//!     job.shop.group.web.task.app = { driver = "docker", config.image = "shop:\(var.tag)" }
//!     "#,
//! );
//! let compiler = Compiler::with_loader(files);
//!
//! let errors = compiler.build("deploy.jl").into_result().unwrap_err();
//! assert_eq!(errors[0].message, "the input `tag` has no value");
//!
//! let jobs = compiler.var("tag", "1.10").build("deploy.jl").into_result().unwrap();
//! let json = jobs[0].json.to_value();
//! assert_eq!(json["Job"]["TaskGroups"][0]["Tasks"][0]["Config"]["image"], "shop:1.10");
//! ```

// The pipeline, in order. Each module uses only those above it.
mod stack;

mod source;

mod diagnostic;

mod syntax;

mod format;

mod data;

mod pattern;

mod resolve;

mod eval;

mod types;

mod inspect;

mod mapping;

mod builtins;

mod convert;

mod diff;

mod compile;

#[cfg(feature = "lsp")]
mod editor;

#[cfg(feature = "lsp")]
mod lsp;

pub use compile::{Compiled, Compiler, Job, Json};
pub use diagnostic::{Diagnostic, Format, Label, Position, Severity, printable};
pub use diff::{Change, ChangeKind, Definition, Diff, Effect, GroupDiff, Line, Location};
pub use eval::Limits;
pub use inspect::{Documentation, Explanation};
pub use source::{DiskLoader, FolderLoader, Loader, MemoryLoader};
