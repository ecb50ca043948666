//! JSON, YAML and TOML. Their parsers' own words may quote the text, so none is passed on.

use rustc_hash::FxHashSet;
use serde::de::IgnoredAny;
use serde_saphyr::granit_parser::{ErrorKind, Event, Parser};
use toml::de::DeTable;

use super::{Budget, Format, line_around, lines};
use crate::lang::stack::with_room;
use crate::nomad::text::Flaw;

pub const JSON: Format = Format {
    first_flaw: json,
    stand_ins: |_| &["N", "\"N\"", "", "\"N\":1", "\"N\":1,", ",\"N\":1", ",", "n"],
    spans_lines: true,
    has_placeholders: true,
    locate: |_, flaw, _| flaw,
};

pub const YAML: Format = Format { first_flaw: yaml, stand_ins: yaml_stand_ins, ..JSON };

pub const TOML: Format =
    Format { first_flaw: toml, stand_ins: |_| &["N", "", "N=1", "=N", ",", "n", "01"], ..JSON };

/// A flaw that is shown from an offset to the end of its line.
fn flaw(text: &str, at: usize, (message, help): (&'static str, &'static str)) -> Option<Flaw> {
    let at = text.floor_char_boundary(at);
    Some(Flaw::new(message, help, at..line_around(text, at).end))
}

fn json(text: &str, _: &Budget) -> Option<Flaw> {
    let parse = |text: &str| serde_json::from_str::<IgnoredAny>(text).err();
    let error = parse(text)?;
    // A byte order mark, a comment or one value to a line shows a reader that takes more than JSON.
    let is_comment = |word: &str| ["//", "/*", "#"].iter().any(|mark| word.starts_with(mark));
    let at = lines(text).nth(error.line().saturating_sub(1))?.0 + error.column().saturating_sub(1);
    let at = if error.is_eof() { text.len() } else { text.floor_char_boundary(at) };
    let (before, rest) = (text[..at].trim_end(), &text[at..]);
    if text.starts_with('\u{feff}')
        || is_comment(rest)
        || text.lines().any(|line| is_comment(line.trim_start()) || line.contains(" // "))
        || text.lines().all(|line| line.trim().is_empty() || parse(line).is_none())
    {
        return None;
    }
    if before.ends_with(',') && rest.starts_with(['}', ']']) {
        let words = ("makes JSON with a comma after the last item", "remove the comma");
        return flaw(text, before.len() - 1, words);
    }
    let reason = error.to_string();
    let words = match reason.split(" at line ").next().unwrap_or_default() {
        _ if error.is_eof() => ("makes JSON that ends too soon", "close each `{`, `[` and string"),
        "expected `,` or `}`" | "expected `,` or `]`" => {
            ("makes JSON that lacks a comma or a closing bracket before this", "add it")
        }
        "trailing characters" => {
            ("makes JSON that goes on after its end", "look for a bracket too many")
        }
        "invalid escape" => ("makes JSON with an unknown escape", "write two backslashes"),
        it if it.starts_with("control character") => (
            "makes JSON with a line break or a tab in a string",
            "close the string, or write `\\n` or `\\t`",
        ),
        _ => (
            "makes JSON that cannot be read from here on",
            "put keys and text in double quotes, with `:` after a key and `,` between items",
        ),
    };
    flaw(text, at, words)
}

fn yaml_stand_ins(before: &str) -> &'static [&'static str] {
    // Right after a key's colon, an action has to bring the space.
    let line = || &before[line_around(before, before.len())];
    if before.ends_with(':') && !line().contains(": ") && !line().trim_start().starts_with('-') {
        return &[" N", "", "N"];
    }
    &["N", "", " N", "N: 1", "N:", ": N", "n"]
}

fn yaml(text: &str, _: &Budget) -> Option<Flaw> {
    // For each open collection: its keys if it is a mapping, and how many nodes it has had.
    let mut open: Vec<(Option<FxHashSet<_>>, usize)> = Vec::new();
    for next in Parser::new_from_str(text) {
        let (event, span) = match next {
            Ok(next) => next,
            Err(error) => {
                let mut at = error.marker().byte_offset()?;
                // This one is marked where the text starts, on a line above the tab.
                if *error.kind() == ErrorKind::TabInPlainScalar {
                    let has_tab = |line: &str| line.trim_start_matches(' ').starts_with('\t');
                    at = lines(text).find(|(start, line)| *start > at && has_tab(line))?.0;
                }
                return flaw(text, at, yaml_words(error.kind())?);
            }
        };
        if let Some((keys, nodes)) = open.last_mut().filter(|_| event.is_node()) {
            *nodes += 1;
            if let (Some(keys), Event::Scalar { value, tag: None, .. }) = (keys, &event)
                && *nodes % 2 == 1
                && value != "<<"
                && !keys.insert(value.clone())
            {
                let help = "keep one: a reader refuses the file, or drops the first in silence";
                let words = ("makes YAML that has this key twice", help);
                return flaw(text, span.start.byte_offset()?, words);
            }
        }
        match event {
            Event::MappingStart { .. } => open.push((Some(FxHashSet::default()), 0)),
            Event::SequenceStart { .. } => open.push((None, 0)),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => _ = open.pop(),
            _ => {}
        }
    }
    None
}

/// `None` for a limit, and for what YAML 1.2 forbids but the usual readers take.
fn yaml_words(kind: &ErrorKind) -> Option<(&'static str, &'static str)> {
    use ErrorKind::*;
    let quote = "if it is text, put it in single quotes";
    Some(match kind {
        TabNotAllowed
        | TabInBlockIndentation
        | TabInIndentation
        | TabInPlainScalar
        | TabAtBlockScalarStart => ("makes YAML that is indented with a tab", "use spaces"),
        MappingValueNotAllowed | InvalidColonPlacement => (
            "makes YAML with a `: ` where no key can be",
            "line the key up with its neighbours, or put the text in quotes",
        ),
        ExpectedBlockMappingKey
        | ExpectedBlockSequenceEntry
        | BlockSequenceEntryNotAllowed
        | SimpleKeyExpected
        | InvalidSimpleKey
        | InvalidBlockScalarIndent => (
            "makes YAML with something that does not fit the lines above it",
            "check its indentation, and that each key has a colon and a space after it",
        ),
        UnclosedQuotedScalar
        | InvalidTrailingSingleQuotedScalar
        | InvalidTrailingDoubleQuotedScalar => {
            ("makes YAML whose quotes do not pair up", "put the whole value in one pair of quotes")
        }
        UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape => {
            ("makes YAML with an unknown escape", "write two backslashes, or use single quotes")
        }
        UnclosedFlowCollection { .. }
        | MismatchedFlowCollectionEnd { .. }
        | MisplacedFlowCollectionEnd
        | ExpectedFlowMappingSeparator
        | ExpectedFlowSequenceSeparator
        | UnexpectedEofFlowSequence
        | UnexpectedEofFlowMapping => (
            "makes YAML whose brackets or commas do not fit",
            "close each `[` and `{`, with commas between the items",
        ),
        UnknownAnchor | MissingAnchorOrAliasName => {
            ("makes YAML with a `*` or `&` that names no anchor", quote)
        }
        UnexpectedCharacter { character: '@' | '`' | '%' }
        | ExpectedNodeContent
        | InvalidBlockScalarHeader => ("makes YAML with a value that cannot start this way", quote),
        _ => return None,
    })
}

fn toml(text: &str, _: &Budget) -> Option<Flaw> {
    let errors = with_room(|| DeTable::parse_recoverable(text).1);
    if errors.iter().any(|error| error.message().contains("recursion")) {
        return None;
    }
    // The errors come stage by stage, and not in the order of the text.
    let error = errors.iter().min_by_key(|error| error.span().map_or(usize::MAX, |it| it.start))?;
    let words = match error.message() {
        it if it.starts_with("duplicate") || it.starts_with("cannot extend") => (
            "makes TOML that has this key or table twice",
            "keep one, or write `[[name]]` for a list of tables",
        ),
        it if it.contains("escape") => {
            ("makes TOML with an unknown escape", "write two backslashes, or use single quotes")
        }
        _ => (
            "makes TOML that cannot be read from here on",
            "write `key = value`, with text in quotes, and close each quote and bracket",
        ),
    };
    flaw(text, error.span()?.start, words)
}
