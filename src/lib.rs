//! A small typed configuration language that compiles to HashiCorp Nomad job JSON.
//!
//! A [`Compiler`] reads files through a [`Loader`], and gives JSON or [`Diagnostic`]s. It never
//! prints or exits, and keeps nothing from one call to the next.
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

// The layers, in order. Each uses only those above it.
mod lang;

mod nomad;

mod project;

#[cfg(feature = "cluster")]
pub mod cluster;

// Only the language server uses all of it.
#[cfg_attr(not(feature = "lsp"), allow(dead_code, unused_imports))]
mod ide;

pub mod editor;

#[cfg(feature = "lsp")]
mod lsp;

pub use lang::diagnostic::{
    Diagnostic, Edit, Format, Label, Level, Position, Repair, Rule, Safety, Severity, printable,
};
pub use lang::eval::Limits;
pub use lang::inspect::{DocItem, DocSection, Documentation, Explanation, Input};
pub use lang::source::{DiskLoader, FolderLoader, Loader, MemoryLoader, Reads, RecordingLoader};
pub use nomad::diff::{Change, ChangeKind, Definition, Diff, Effect, GroupDiff, Line, Location};
pub use nomad::version::{InvalidVersion, NomadVersion};
pub use project::{
    AppliedFix, Compiled, Compiler, DeploymentSettings, Error, Fixed, FixedFile, GitSource,
    GraphFormat, Imported, Job, Json, Listing, LockedLibrary, OutputFormat, Rendered, Tested,
    Vendor, rules,
};

/// Runs the manual's snippets.
#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Embedding;
