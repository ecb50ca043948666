//! Text from elsewhere, on its way to a terminal or a log. [`printable`] says what is harmless.

use std::borrow::Cow;

use jobc::printable;

/// The text with each of its lines made printable.
pub fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// The same JSON value, with escapes in each line that is not printable as it is.
pub fn plain_json(json: &str) -> Cow<'_, str> {
    if json.is_ascii() && !json.contains('\x7f') && !json.contains("##[") {
        return json.into();
    }
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte < 0x7f && byte != b'#' => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let line = |line| match printable(line) == line {
        true => Cow::Borrowed(line),
        false => line.encode_utf16().map(escape).collect(),
    };
    json.split('\n').map(line).collect::<Vec<_>>().join("\n").into()
}
