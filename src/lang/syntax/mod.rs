//! Text to tree. Parsing always gives a tree: what cannot be read becomes an error node.

pub mod ast;
mod docs;
pub mod duration;
mod lexer;
mod parser;

pub use docs::doc_above;
pub use lexer::{Kind, Lexed, Token, lex};
pub use parser::parse;

/// The comment that waives the warnings and the stdlib's rules on its line.
pub const WAIVER: &str = "# jobc: ignore";
