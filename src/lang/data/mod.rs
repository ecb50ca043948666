//! JSON, YAML and TOML as the language's own tree, so that errors land on their lines.

mod json;
pub mod size;
mod toml;
mod yaml;
mod yaml_lookalikes;

use std::ops::Range;
use std::path::Path;

use bumpalo::Bump;

pub use self::yaml::value_on_line;
pub use self::yaml_lookalikes::refuse_lookalikes;
use crate::lang::diagnostic::{Code, Problem, lookalike};
use crate::lang::source::{FileId, Span, extension};
use crate::lang::stack::with_room;
use crate::lang::syntax::ast::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DataFormat {
    Json,
    Yaml,
    Toml,
}

impl DataFormat {
    pub fn of(path: &Path) -> Option<DataFormat> {
        match &*extension(path) {
            "json" => Some(DataFormat::Json),
            "yaml" | "yml" => Some(DataFormat::Yaml),
            "toml" => Some(DataFormat::Toml),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            DataFormat::Json => "JSON",
            DataFormat::Yaml => "YAML",
            DataFormat::Toml => "TOML",
        }
    }

    /// About the most memory that a tree of this text takes.
    pub fn bytes_to_parse(self, text: &str) -> usize {
        match self {
            DataFormat::Json => size::bytes_to_parse(size::JSON, text),
            DataFormat::Toml => size::bytes_to_parse(size::TOML, text),
            // Its parser keeps a budget of its own.
            DataFormat::Yaml => 0,
        }
    }

    pub fn parse<'a>(
        self,
        arena: &'a Bump,
        file: FileId,
        text: &'a str,
    ) -> Result<&'a Expr<'a>, Problem> {
        let tree = Tree { arena, file, text, format: self };
        with_room(|| match self {
            DataFormat::Json => json::parse(tree),
            DataFormat::Yaml => yaml::parse(tree),
            DataFormat::Toml => toml::parse(tree),
        })
    }
}

type Parsed<'a> = Result<&'a Expr<'a>, Problem>;

#[derive(Clone, Copy)]
struct Tree<'a> {
    arena: &'a Bump,
    file: FileId,
    text: &'a str,
    format: DataFormat,
}

impl<'a> Tree<'a> {
    fn invalid(self, range: Range<usize>, reason: &str) -> Problem {
        let Tree { text, format, .. } = self;
        // YAML takes a key that lacks its space for text, and fails on the next line.
        let above = text[..text.floor_char_boundary(range.start)]
            .rfind('\n')
            .filter(|_| format == DataFormat::Yaml);
        let help = lookalike(text, range.start).or_else(|| lookalike(text, above?));
        Problem::new(Code::Data, format!("this is not valid {}: {reason}", format.name()))
            .at(Span::new(self.file, range), "here")
            .maybe_help(help)
    }

    /// `excess` ends the sentence "the JSON …".
    fn past_limit(self, range: Range<usize>, excess: &str) -> Problem {
        Problem::new(Code::Limit, format!("the {} {excess}", self.format.name()))
            .at(Span::new(self.file, range), "here")
    }

    fn too_deep(self, range: Range<usize>, deepest: usize) -> Problem {
        self.past_limit(range, &format!("nests more than {deepest} deep"))
    }

    fn node(self, kind: ExprKind<'a>, range: Range<usize>) -> &'a Expr<'a> {
        self.arena.alloc(Expr { kind, span: Span::new(self.file, range) })
    }

    fn string(self, text: &str) -> ExprKind<'a> {
        ExprKind::Text(self.arena.alloc_str(text))
    }

    fn number(self, number: impl ToString) -> ExprKind<'a> {
        ExprKind::Number(self.arena.alloc_str(&number.to_string()))
    }

    fn list(self, elements: Vec<&'a Expr<'a>>) -> ExprKind<'a> {
        ExprKind::List(self.arena.alloc_slice_fill_iter(elements.into_iter().map(Element::Value)))
    }

    fn record(self, fields: Vec<Item<'a>>) -> ExprKind<'a> {
        ExprKind::Record(self.arena.alloc_slice_copy(&fields))
    }

    fn field(self, name: &str, range: Range<usize>, value: &'a Expr<'a>) -> Item<'a> {
        let span = Span::new(self.file, range);
        let segment = Segment { kind: SegmentKind::Name(self.arena.alloc_str(name)), span };
        let path = self.arena.alloc_slice_copy(&[segment]);
        let field = Field { path, contract: None, value: Some((Assignment::Define, value)) };
        Item { kind: ItemKind::Field(field), span }
    }
}
