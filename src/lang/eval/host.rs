//! What the language is told of the tool that it configures.

use std::path::Path;

use super::{Machine, Outcome, Primitive, Shape, Value};
use crate::lang::resolve::packed::Library;
use crate::lang::resolve::{Global, Globals, Meaning, Prelude, Visibility};
use crate::lang::source::{FileId, extension};
use crate::lang::syntax::ast;

pub struct Host {
    /// What messages call the tool.
    pub name: &'static str,
    pub prelude: &'static Prelude,
    /// The language's primitives and the host's, in the order of their numbers.
    pub primitives: &'static [&'static Primitive],
    /// The stdlib, as the build script packed it.
    pub library: &'static Library,
    /// The file of the stdlib that knows other tools' names and forms for the host's fields.
    pub foreign_advice: &'static str,
    pub format: HostFormat,
}

/// The tool's own file format, which programs can import and take inputs from.
pub struct HostFormat {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    pub read: for<'a> fn(&Machine<'a>, FileId) -> Outcome<ast::File<'a>>,
    /// Converts an input that is written in this format to the shape of its field.
    pub convert: for<'a> fn(&Machine<'a>, Value<'a>, Shape<'a>) -> Outcome<Value<'a>>,
}

impl HostFormat {
    pub fn is_of(&self, path: &Path) -> bool {
        self.extensions.contains(&&*extension(path))
    }
}

impl Host {
    /// The names that users' files see come first, so that they are found soonest.
    pub fn globals(&self) -> Globals {
        let primitives = self.primitives.iter().enumerate().map(|(number, primitive)| Global {
            name: primitive.name,
            meaning: Meaning::Primitive(number),
            visibility: primitive.visibility,
        });
        let is_public = |global: &Global| global.visibility == Visibility::Everywhere;
        let public = primitives.clone().filter(is_public).chain(self.prelude.globals());
        let names = public.chain(primitives.filter(|global| !is_public(global))).collect();
        Globals { names, prelude: Some(self.prelude) }
    }
}
