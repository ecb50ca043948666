//! Parses with hcl-edit, which stops at the first error. To find the rest, the line is blanked and
//! the file parsed again; the text keeps its length, so every span stays true.

use std::ops::Range;

use hcl_edit::parser::parse_body;
use hcl_edit::structure::Body;

use crate::diagnostic::{Code, Problem};
use crate::eval::{Machine, Outcome};
use crate::source::{FileId, Span};

const MOST_ATTEMPTS: usize = 40;

pub fn parse(machine: &Machine, file: FileId) -> Outcome<Body> {
    let source = machine.sources.file(file).text;
    let mut text = std::borrow::Cow::Borrowed(source);
    let mut faults = None;
    for attempt in 0.. {
        let error = match stacker::grow(8 << 20, || parse_body(&text)) {
            Ok(body) => return faults.map_or(Ok(body), Err),
            Err(error) => error,
        };
        let at = source.floor_char_boundary(error.location().offset());
        if attempt < MOST_ATTEMPTS
            && error.message().contains("object key")
            && let Some(key) = repeated_key(&text, at)
        {
            // Nomad lets the last one win. Keys are read from the source, so any other spelling will do.
            let spelling = char::from(b'A' + (attempt % 26) as u8).to_string().repeat(key.len());
            text.to_mut().replace_range(key, &spelling);
            continue;
        }
        let start = source[..at].rfind('\n').map_or(0, |end| end + 1);
        let line = start..source[at..].find('\n').map_or(source.len(), |end| at + end);
        let (message, help) = explain(error.message(), &source[start..at], &source[at..line.end]);
        let span = Span::new(file, at..source.ceil_char_boundary(at + 1).min(line.end));
        let problem = Problem::new(Code::Syntax, message).at(span, "here").maybe_help(help);
        faults = Some(machine.join(faults, machine.fault(problem)));
        if attempt >= MOST_ATTEMPTS || !stands_alone(&text[line.clone()]) {
            break;
        }
        text.to_mut().replace_range(line.clone(), &" ".repeat(line.len()));
    }
    Err(faults.unwrap_or(crate::eval::Fault::REPORTED))
}

/// The letters of the key that starts at an offset, without its quotes.
fn repeated_key(text: &str, at: usize) -> Option<Range<usize>> {
    let rest = &text[at..];
    let start = at + rest.len() - rest.trim_start().len();
    match text[start..].strip_prefix('"') {
        Some(inner) => Some(start + 1..start + 1 + inner.find('"')?),
        None => Some(start..start + text[start..].find([' ', '\t', '=', ':'])?),
    }
    .filter(|key| !key.is_empty())
}

/// Whether the line is one whole argument, so that the file makes sense without it.
fn stands_alone(line: &str) -> bool {
    let balance = |open, close| line.matches(open).count() == line.matches(close).count();
    let is_whole =
        balance('{', '}') && balance('[', ']') && balance('(', ')') && !line.contains("<<");
    is_whole && line.contains('=') && line.matches('"').count().is_multiple_of(2)
}

/// Most of these are habits that HCL 1 allowed.
fn explain(reason: &str, before: &str, after: &str) -> (String, Option<String>) {
    let (head, tail) = (before.trim(), after.trim());
    let opens_here = head.rsplit_once('{').is_some_and(|(opener, _)| {
        !opener.contains(['=', '"']) || opener.trim_end().ends_with('"')
    });
    let line = format!("{before}{after}");
    let key =
        line.rsplit('{').find_map(|part| part.split_once('=')).map_or("", |(key, _)| key.trim());
    let as_map = || {
        format!(
            "write the block as a map, as in `env = {{ \"{}\" = … }}`, or in a driver's `config` as `name = [{{ … }}]`",
            key.trim_matches('"')
        )
    };
    let is_in_name = !head.rsplit('{').next().unwrap_or_default().contains('=');
    let (message, help) = match tail.chars().next() {
        _ if reason.contains("redefined") => ("this argument is set twice", "keep one".to_owned()),
        _ if line.rfind("${").is_some_and(|open| line[open..].contains(":-")) => (
            "`${…}` cannot hold a shell's `:-`",
            "write `$${` for text that a shell should get".to_owned(),
        ),
        _ if reason.contains("escape") => {
            ("this is not an escape in HCL", "write `\\\\` for a backslash".to_owned())
        }
        Some('"') if is_in_name && key.starts_with('"') => (
            "an argument's name cannot be in quotes",
            match key.trim_matches('"') {
                name if name
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-')) =>
                {
                    format!("write `{name} = …`")
                }
                _ => as_map(),
            },
        ),
        Some('.' | '/') if is_in_name && !key.is_empty() => {
            ("an argument's name cannot hold `.` or `/`", as_map())
        }
        Some(',') if opens_here => (
            "a block on one line may hold only one argument",
            "put each on a line of its own, with no commas".to_owned(),
        ),
        Some(',') => ("a comma cannot follow an argument or a block", "remove it".to_owned()),
        Some('{' | '"') if is_in_name && reason.contains("object") => {
            ("a block cannot stand inside an object", "write `name = { … }`".to_owned())
        }
        None if opens_here && !head.contains('}') => (
            "a block of several lines cannot start on the line of its `{`",
            "break the line after `{`".to_owned(),
        ),
        Some(_) if head.ends_with('}') && !head.contains('=') => {
            ("nothing may follow a block's `}` on its line", "break the line after `}`".to_owned())
        }
        Some('\'') => ("HCL has no single quotes", "write \"text\"".to_owned()),
        Some('"') if reason.contains("array") => (
            "the elements of a list need commas between them",
            "add `,` after the one before".to_owned(),
        ),
        _ => return (format!("this is not valid HCL: {reason}"), None),
    };
    (message.to_owned(), Some(help))
}
