//! The one layout of a `.jl` file.
//!
//! The tree says what each token is, and the text says where the author broke lines. Lines are
//! never joined, and are split only between the items of a file or of brackets that span lines.

mod expressions;
mod items;
mod printer;
mod sequences;
mod strings;
mod verify;

use bumpalo::Bump;

use self::printer::Printer;
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::source::{FileId, Span};
use crate::lang::syntax::{lex, parse};

/// The formatted text, or the syntax errors of `text`. Indentation may take it to `most_bytes`.
pub(crate) fn format(
    arena: &Bump,
    file: FileId,
    text: &str,
    most_bytes: usize,
) -> Result<String, Vec<Problem>> {
    let (tree, problems) = parse(arena, file, text);
    if !problems.is_empty() {
        return Err(problems);
    }
    let lexed = lex(arena, file, text);
    let mut printer = Printer::new(text, &lexed, most_bytes);
    printer.file(&tree);
    let formatted = printer.finish().map_err(|at| {
        let message =
            format!("formatting would make the file larger than {}", words::size(most_bytes));
        vec![Problem::new(Code::Limit, message).at(Span::new(file, at..at), "stopped here")]
    })?;
    if formatted != text {
        verify::same_program(arena, file, text, &lexed, &formatted)
            .map_err(|problem| vec![*problem])?;
    }
    Ok(formatted)
}
