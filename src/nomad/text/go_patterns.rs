//! Whether Go would compile a regular expression that a job hands to Nomad.
//!
//! The parser at hand reads Rust's dialect. What both dialects refuse is an error, and what only
//! Rust's is known to refuse is a warning. Each primitive gives the reason, or null.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{self, Ast, ErrorKind, RepetitionKind, RepetitionRange, Visitor};

use super::go_dialect::translated;
use crate::lang::eval::{Call, Data, Outcome, Primitive};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("go_regex_error", 1, |call| match check(pattern(call)?) {
        Err(Fault::Certain(reason)) => call.text(&reason),
        _ => call.give(Data::Null),
    }),
    Primitive::builtin("go_regex_warning", 1, |call| match check(pattern(call)?) {
        Err(Fault::Likely(reason)) => call.text(&reason),
        _ => call.give(Data::Null),
    }),
];

const MOST_REPEATS: u32 = 1000;
/// The parser takes hundreds of bytes for each character, so a longer pattern is not judged.
const LONGEST_PATTERN: usize = 100_000;

enum Fault {
    Certain(String),
    Likely(String),
}

fn pattern<'a>(call: &Call<'_, 'a>) -> Outcome<&'a str> {
    let pattern = Some(call.string(0)?).filter(|pattern| pattern.len() <= LONGEST_PATTERN);
    call.spend(pattern.map_or(0, str::len) * 8)?;
    Ok(pattern.unwrap_or_default())
}

fn check(pattern: &str) -> Result<(), Fault> {
    let pattern = translated(pattern);
    let tree = Parser::new().parse(&pattern).map_err(|error| {
        let reason = error.kind().to_string();
        let after = pattern.get(error.span().end.offset..).unwrap_or_default();
        let may_be_octal = after.starts_with(|letter: char| letter.is_digit(8))
            || pattern.get(error.span().start.offset..error.span().end.offset) == Some(r"\0");
        match error.kind() {
            ErrorKind::UnsupportedBackreference if may_be_octal => Fault::Likely(reason),
            ErrorKind::ClassRangeInvalid
            | ErrorKind::ClassUnclosed
            | ErrorKind::EscapeUnexpectedEof
            | ErrorKind::GroupUnclosed
            | ErrorKind::GroupUnopened
            | ErrorKind::RepetitionCountInvalid
            | ErrorKind::RepetitionMissing
            | ErrorKind::UnsupportedBackreference
            | ErrorKind::UnsupportedLookAround => Fault::Certain(reason),
            _ => Fault::Likely(reason),
        }
    })?;
    ast::visit(&tree, Repetitions)
}

/// Finds the repetitions that Rust takes and Go does not.
struct Repetitions;

impl Visitor for Repetitions {
    type Output = ();
    type Err = Fault;

    fn finish(self) -> Result<(), Fault> {
        Ok(())
    }

    fn visit_pre(&mut self, node: &Ast) -> Result<(), Fault> {
        use RepetitionRange::{AtLeast, Bounded, Exactly};
        let Ast::Repetition(repetition) = node else { return Ok(()) };
        match (&*repetition.ast, &repetition.op.kind) {
            (Ast::Repetition(_), _) => Err(Fault::Certain("a repetition is repeated".to_owned())),
            (_, RepetitionKind::Range(Exactly(count) | AtLeast(count) | Bounded(_, count)))
                if *count > MOST_REPEATS =>
            {
                Err(Fault::Certain(format!("a repetition count is over {MOST_REPEATS}")))
            }
            _ => Ok(()),
        }
    }
}
