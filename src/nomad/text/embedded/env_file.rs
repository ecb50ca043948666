//! The `NAME=value` lines of an env file, as Nomad reads them with `go-envparse`.

use super::drafts::Draft;
use super::{Format, lines};
use crate::nomad::text::Flaw;

/// Go's `bufio.Scanner` gives up on a line of this length.
const TOO_LONG: usize = 64 << 10;

pub const FORMAT: Format = Format {
    first_flaw: |text, _| lines(text).find_map(|(at, line)| name_on(line, at).err()),
    stand_ins: |_| &["N", "", "n", "=N", "n=N"],
    spans_lines: false,
    has_placeholders: false,
    locate: |_, flaw, _| flaw,
};

/// The names that a draft sets, or `None` if its actions may set others.
pub fn names<'d>(draft: &'d Draft) -> Option<Vec<&'d str>> {
    let (mut names, mut gaps) = (Vec::new(), draft.gaps.iter().map(|it| it.bytes.start).peekable());
    for (at, line) in lines(&draft.text) {
        let first_gap = gaps.peek().copied().filter(|gap| *gap <= at + line.len());
        while gaps.next_if(|gap| *gap <= at + line.len()).is_some() {}
        let known = &line[..first_gap.map_or(line.len(), |gap| gap - at)];
        if first_gap.is_some() && known.trim().is_empty() {
            return None;
        }
        let end = known.find('=').filter(|_| first_gap.is_some()).map_or(known.len(), |it| it + 1);
        names.extend(name_on(&known[..end], at).ok()?);
    }
    Some(names)
}

/// The name that a line sets, if it is neither blank nor a comment. `at` is where the line starts.
fn name_on(whole: &str, at: usize) -> Result<Option<&str>, Flaw> {
    let (line, start) = (whole.trim(), at + whole.len() - whole.trim_start().len());
    let end = start + line.len();
    let flaw = |message, help| Err(Flaw::new(message, help, start..end));
    if whole.len() >= TOO_LONG {
        return flaw("has a line of 64 KiB or more", "put the value in a file of its own");
    }
    if line.is_empty() || line.starts_with('#') {
        return Ok(None);
    }
    let Some((key, value)) = line.split_once('=') else {
        return flaw(
            "has a line that is not `NAME=value`, though `env` is true",
            "give each variable one line, and start a comment with `#`",
        );
    };
    let (key, value) = (key.trim_end(), value.trim_start());
    let name = key.strip_prefix("export ").unwrap_or(key);
    if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_./".contains(c))
    {
        return flaw(
            "sets a variable whose name Nomad refuses",
            "use letters, digits, `_`, `.` and `/`, and start with a letter or `_`",
        );
    }
    check_value(value.as_bytes(), end - value.len()).map(|()| Some(name))
}

fn check_value(value: &[u8], start: usize) -> Result<(), Flaw> {
    let flaw = |message, help, at| Err(Flaw::new(message, help, start + at..start + value.len()));
    let (mut at, mut quote) = (0, None);
    while let Some(&byte) = value.get(at) {
        match (quote, byte) {
            (_, ..b' ') => {
                let help = "use spaces, or write `\\t` in double quotes";
                return flaw("has a value with a tab or another control character", help, at);
            }
            (None, b'#') => break,
            (None, b'"' | b'\'') => quote = Some((byte, at)),
            (Some((b'"', _)), b'\\') => match escape_length(&value[at + 1..]) {
                Some(length) => at += length,
                None => {
                    let help = "write two backslashes, or put the value in single quotes";
                    return flaw("has a value with an escape that Nomad does not know", help, at);
                }
            },
            (Some((open, _)), _) if open == byte => quote = None,
            _ => {}
        }
        at += 1;
    }
    quote.map_or(Ok(()), |(_, at)| {
        let help = "close it, or pipe the value through `toJSON`";
        flaw("has a value whose quote is not closed on its line", help, at)
    })
}

/// How many bytes after a backslash belong to it.
fn escape_length(rest: &[u8]) -> Option<usize> {
    let unit = |text: &[u8]| {
        let digits = text.strip_prefix(b"u")?.get(..4)?;
        digits.iter().try_fold(0, |sum, digit| Some(sum * 16 + char::from(*digit).to_digit(16)?))
    };
    if b"\"\\/bfnrt".contains(rest.first()?) {
        return Some(1);
    }
    match unit(rest)? {
        // Half of a surrogate pair needs a second `\u`, with any digits.
        0xD800..0xE000 => unit(rest[5..].strip_prefix(b"\\")?).map(|_| 11),
        _ => Some(5),
    }
}
