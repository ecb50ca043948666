//! The values of Go's strings, characters and numbers.

use std::ops::Range;

use super::Flaw;
use super::go_tree::Term;

/// `written` has its quotes. A flaw's bytes count from its start.
pub fn quoted<'t>(written: &str) -> Result<Term<'t>, Flaw> {
    let (quote, inner) = (written.as_bytes()[0], &written[1..written.len() - 1]);
    if quote == b'`' {
        return Ok(Term::Text(inner.replace('\r', "")));
    }
    let (mut bytes, mut codes, mut rest) = (Vec::new(), Vec::new(), inner);
    while let Some(letter) = rest.chars().next() {
        let at = written.len() - 1 - rest.len();
        let (code, is_byte, length) = match letter {
            '\\' => escape(&rest[1..], quote).ok_or_else(|| {
                let help = "write two backslashes, or put the string in backticks";
                let bytes = at..written.ceil_char_boundary(at + 2);
                Flaw::new("has an escape that Go does not know", help, bytes)
            })?,
            _ => (letter, false, letter.len_utf8()),
        };
        match is_byte {
            true => bytes.push(code as u8),
            false => bytes.extend(code.encode_utf8(&mut [0; 4]).bytes()),
        }
        codes.extend((quote == b'\'').then_some(code));
        rest = &rest[length..];
    }
    match (quote, &codes[..]) {
        (b'"', _) => Ok(String::from_utf8(bytes).map_or(Term::Exotic, Term::Text)),
        (_, [code]) => Ok(Term::Int(u32::from(*code).into())),
        _ => {
            let help = "use double quotes or backticks";
            Err(Flaw::new("has a string in single quotes", help, 0..written.len()))
        }
    }
}

/// What follows a backslash: its code, whether that is one byte, and the length of the escape.
fn escape(rest: &str, quote: u8) -> Option<(char, bool, usize)> {
    let coded = |digits: Range<usize>, radix, is_byte: bool| {
        let text = rest.get(digits.clone()).filter(|it| !it.starts_with('+'))?;
        let code = u32::from_str_radix(text, radix).ok().filter(|code| !is_byte || *code < 256)?;
        Some((char::from_u32(code)?, is_byte, digits.end + 1))
    };
    match *rest.as_bytes().first()? {
        b'x' => coded(1..3, 16, true),
        b'u' => coded(1..5, 16, false),
        b'U' => coded(1..9, 16, false),
        b'0'..=b'7' => coded(0..3, 8, true),
        mark if mark == quote || mark == b'\\' => Some((mark.into(), false, 2)),
        mark => "abtnvfr".find(char::from(mark)).map(|index| ((7 + index as u8).into(), false, 2)),
    }
}

pub fn number<'t>(written: &str) -> Option<Term<'t>> {
    let plain = written.replace('_', "").to_lowercase();
    let (sign, digits) = plain.split_at(usize::from(plain.starts_with(['+', '-'])));
    let is_float = |text: &str| {
        text.starts_with(|it: char| it.is_ascii_digit() || it == '.')
            && text.parse().is_ok_and(f64::is_finite)
    };
    let (radix, whole) = match digits.as_bytes() {
        [b'0', b'x', ..] if digits.contains('p') => return Some(Term::Exotic),
        [b'0', b'x', ..] => (16, &digits[2..]),
        [b'0', b'o', ..] => (8, &digits[2..]),
        [b'0', b'b', ..] => (2, &digits[2..]),
        [.., b'i'] => {
            let parts = digits[..digits.len() - 1].split(['+', '-']);
            return parts.into_iter().all(is_float).then_some(Term::Exotic);
        }
        _ if digits.contains(['.', 'e']) => {
            return plain.parse().ok().filter(|_| is_float(digits)).map(Term::Float);
        }
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    let size = u64::from_str_radix(whole, radix).ok().filter(|_| !whole.starts_with('+'))?;
    let value = if sign == "-" { -i128::from(size) } else { size.into() };
    Some(i64::try_from(value).map_or(Term::Exotic, Term::Int))
}
