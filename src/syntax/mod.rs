//! Text to tree. Parsing always gives a tree: what cannot be read becomes an error node.

pub mod ast;
mod docs;
pub mod duration;
mod lexer;
mod parser;

pub use docs::doc_above;
pub use parser::parse;
