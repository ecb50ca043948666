//! Text on its way to a terminal or a log. [`printable`] says what is harmless.

use std::borrow::Cow;
use std::io::Write;

use jobc::printable;

/// Writes a line to standard error. A failure is ignored, as there is nowhere left to report it.
pub fn say(line: &str) {
    _ = writeln!(anstream::stderr(), "{}", plain(line));
}

/// `1 node`, `2 nodes`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The text with each of its lines made printable.
pub fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// The same JSON value, with escapes in each line that is not printable as it is.
pub fn plain_json(json: &str) -> Cow<'_, str> {
    // JSON has no raw ASCII control but this one, and no line of it starts with `::`.
    let is_simple = |text: &str| text.is_ascii() && !text.contains('\x7f') && !text.contains("##[");
    let is_harmless = |line: &str| is_simple(line) || printable(line) == line;
    if is_simple(json) || json.split('\n').all(is_harmless) {
        return json.into();
    }
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte < 0x7f && byte != b'#' => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let line = |line| match is_harmless(line) {
        true => Cow::Borrowed(line),
        false => line.encode_utf16().map(escape).collect(),
    };
    json.split('\n').map(line).collect::<Vec<_>>().join("\n").into()
}
