//! Mends the text at the cursor, so that it parses and the tree tells what belongs there.

use std::ops::Range;
use std::path::Path;

use crate::ide::session::{Session, Source};
use crate::ide::words::{self, Part, Word};
use crate::lang::syntax::{Kind, Token, lex};

/// Stands for what is being typed, which may be nothing, or half a word that is a keyword.
pub const PLACEHOLDER: &str = "jobc_cursor";

/// What may have to follow a value for its item to be whole.
const ENDINGS: [&str; 6] = ["", " {}", " then null else null", " else null", " => null", ", null"];

pub struct Probe<'a> {
    pub source: Source<'a>,
    /// The placeholder.
    pub word: Word<'a>,
    /// What a completion replaces, in the text as it was.
    pub typed: Range<usize>,
    pub is_quoted: bool,
    /// Whether it starts the path that a rule blames.
    pub is_after_at: bool,
}

/// The name around an offset, which may be empty.
pub fn name_around(text: &str, offset: usize) -> Range<usize> {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
    let before = &text[text[..offset].trim_end_matches(is_letter).len()..offset];
    let after = text[offset..].trim_start_matches(is_letter);
    offset - before.trim_start_matches('-').len()..text.len() - after.len()
}

/// None in a comment, a number or a long string, and where a new name is made up.
pub fn probe<'a>(session: &Session<'_, 'a>, path: &Path, offset: usize) -> Option<Probe<'a>> {
    let (machine, file) = (session.machine, session.read(path)?);
    let text = machine.sources.file(file).text;
    let (lexed, offset) = (lex(machine.arena, file, text), text.floor_char_boundary(offset));
    let is_past_start = |range: Range<usize>| range.start < offset && offset <= range.end;
    if lexed.comments.iter().any(|comment| is_past_start(comment.range())) {
        return None;
    }
    let token = lexed.tokens.iter().find(|token| is_past_start(token.span.range()));
    let (whole, typed) = match token.map(|token| (token.kind, token.span.range())) {
        Some((Kind::Text, range))
            if is_short_string(&text[range.clone()]) && offset < range.end =>
        {
            (range.clone(), range.start + 1..range.end - 1)
        }
        Some((Kind::Error, range)) if is_short_string(&text[range.clone()]) => {
            (range.start..offset, range.start + 1..offset)
        }
        Some((Kind::Text | Kind::Error | Kind::Number | Kind::OpenTemplate, _)) => return None,
        _ => {
            let name = name_around(text, offset);
            (name.clone(), name.start..offset)
        }
    };
    let is_quoted = whole.start < typed.start;
    let quote = if is_quoted { "\"" } else { "" };

    let previous = lexed.tokens.iter().rfind(|token| token.span.start < whole.start as u32);
    let may_be_key = previous.is_none_or(|Token { kind, .. }| {
        matches!(kind, Kind::Dot | Kind::Comma | Kind::Newline | Kind::OpenBrace)
    }) || text[..whole.start].trim_end_matches([' ', '\t']).ends_with('\n');
    let as_key = may_be_key.then_some(" = null");
    // A name after `at` is not looked up, so the names in scope are known only for an index there.
    let is_after_at =
        !is_quoted && previous.is_some_and(|it| it.kind == Kind::Name && it.text == "at");
    let (open, close) = if is_after_at { ("self[", "]") } else { (quote, quote) };
    let start = whole.start + open.len();
    as_key.into_iter().chain(ENDINGS).find_map(|ending| {
        let (before, after) = (&text[..whole.start], &text[whole.end..]);
        let mended = format!("{before}{open}{PLACEHOLDER}{close}{ending}{after}");
        let source = session.draft(path, &mended);
        let word = words::at(&source.tree, start).filter(|word| word.text == PLACEHOLDER)?;
        (matches!(word.part, Part::Key(..)) || Some(ending) != as_key).then(|| Probe {
            source,
            word,
            typed: typed.clone(),
            is_quoted,
            is_after_at,
        })
    })
}

fn is_short_string(written: &str) -> bool {
    written.starts_with(['"', '\'']) && !written.contains('\n')
}
