//! Mends the text at the cursor, so that it parses and the tree tells what belongs there.

use std::ops::Range;
use std::path::Path;

use crate::ide::session::{Session, Source};
use crate::ide::tree::{self, Node};
use crate::ide::words::{self, Part, Word};
use crate::lang::syntax::ast::{Expr, ExprKind};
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
    /// Whether it is a key that has nothing after it yet.
    pub is_new_key: bool,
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
    probe_text(session, path, session.machine.sources.file(session.read(path)?).text, offset)
}

/// The same for a file as it would be with this text.
pub fn probe_text<'a>(
    session: &Session<'_, 'a>,
    path: &Path,
    text: &'a str,
    offset: usize,
) -> Option<Probe<'a>> {
    let lexed = lex(session.machine.arena, session.read(path)?, text);
    let offset = text.floor_char_boundary(offset);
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

    let is_before = |it: &&Token| it.span.start < whole.start as u32 && is_written(it);
    let previous = lexed.tokens.iter().rfind(is_before);
    let may_be_key = previous.is_none_or(|Token { kind, .. }| {
        matches!(kind, Kind::Dot | Kind::Comma | Kind::Newline | Kind::OpenBrace)
    }) || text[..whole.start].trim_end_matches([' ', '\t']).ends_with('\n');
    let next = lexed.tokens.iter().find(|it| it.span.start as usize >= whole.end);
    let is_followed = next.is_some_and(|it| it.kind.follows_field());
    let as_key = (may_be_key && !is_followed).then_some(" = null");
    // A name after `at` is not looked up, so the names in scope are known only for an index there.
    let is_after_at =
        !is_quoted && previous.is_some_and(|it| it.kind == Kind::Name && it.text == "at");
    let (open, close) = if is_after_at { ("self[", "]") } else { (quote, quote) };
    let start = whole.start + open.len();
    let (before, after) = (&text[..whole.start], &text[whole.end..]);
    let (line, rest) = after.split_at(after.find(['\r', '\n', '#']).unwrap_or(after.len()));
    let [near, far] = closers_of_flat_text(&lexed.tokens, before);
    let mended = |ending| {
        let mended = format!("{before}{open}{PLACEHOLDER}{close}{ending}{line}{near}{rest}\n{far}");
        let source = session.draft(path, &mended);
        let word = words::at(&source.tree, start).filter(|word| word.text == PLACEHOLDER)?;
        let is_new_key = Some(ending) == as_key;
        Some(Probe { source, word, typed: typed.clone(), is_quoted, is_after_at, is_new_key })
    };
    match as_key.and_then(mended) {
        Some(key @ Probe { word: Word { part: Part::Key(..), .. }, .. }) => Some(key),
        Some(argument) if follows_a_name(&argument) => Some(argument),
        _ => ENDINGS.into_iter().find_map(mended),
    }
}

/// After a named argument, only another named one can stand.
fn follows_a_name(Probe { source, word, .. }: &Probe) -> bool {
    let around = tree::around(&source.tree, word.span.start as usize);
    let Some(Node::Expr(Expr { kind: ExprKind::Call(_, arguments), .. })) = around.last() else {
        return false;
    };
    arguments.iter().filter_map(|it| it.name).any(|it| it.span.start < word.span.start)
}

/// The lexer adds the closers that a file lacks, and those cover no text.
fn is_written(token: &Token) -> bool {
    !token.span.range().is_empty()
}

/// The lexer closes a bracket at the first line that is not indented past it, which in unindented
/// text is the very next. For such text, this gives the closers that keep the cursor inside: those
/// for the end of its line, and those for the end of the file.
fn closers_of_flat_text(tokens: &[Token], before: &str) -> [String; 2] {
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens.iter().filter(|it| is_written(it) && it.span.end as usize <= before.len()) {
        if token.kind.closer().is_some() {
            open.push(token);
        } else if token.kind.is_closer() {
            let opener = open.iter().rposition(|it| it.kind.closer() == Some(token.kind));
            open.truncate(opener.unwrap_or(open.len()));
        }
    }
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let is_flat = |opener: &&Token| {
        let (above, below) = before.split_at(opener.span.end as usize);
        let Some((rest, below)) = below.split_once('\n') else { return false };
        let is_code = |line: &&str| !line.trim().is_empty();
        let next = below.split('\n').find(is_code).or(below.rsplit('\n').next());
        rest.split('#').next().is_some_and(|it| !is_code(&it))
            && next.map(indentation) <= above.rsplit('\n').next().map(indentation)
    };
    let lacking = tokens.iter().filter(|it| it.kind.is_closer() && !is_written(it)).count();
    if lacking == 0 || !open.iter().any(is_flat) {
        return Default::default();
    }
    let closers = open.iter().rev().take(lacking).filter_map(|it| match it.kind {
        Kind::OpenParen => Some(')'),
        Kind::OpenBracket => Some(']'),
        Kind::OpenBrace => Some('}'),
        _ => None,
    });
    let closers = String::from_iter(closers);
    let (near, far) = closers.split_at(closers.trim_end_matches('}').len());
    [near.to_owned(), far.to_owned()]
}

fn is_short_string(written: &str) -> bool {
    written.starts_with(['"', '\'']) && !written.contains('\n')
}
