//! What a word processor, a web page or an old editor leaves in a file, and other parsers do not name.

pub fn is_curly_quote(character: char) -> bool {
    matches!(character, '“' | '”' | '„' | '‘' | '’' | '‚')
}

/// Whether it looks like a space, or like nothing, and is not one of ASCII's.
pub fn is_false_space(character: char) -> bool {
    character == '\u{200b}' || character.is_whitespace() && !character.is_ascii()
}

/// The text as its author meant it: with straight quotes, plain spaces and LF.
pub fn as_meant(text: &str) -> String {
    let meant = |character| match character {
        '\r' => '\n',
        _ if is_curly_quote(character) => '"',
        _ if is_false_space(character) => ' ',
        _ => character,
    };
    text.chars().map(meant).collect()
}

/// Help for a string that does not end, if its text seems to end in a curly quote.
pub fn false_closer(text: &str) -> Option<String> {
    let text = text.trim_end_matches(|it: char| it.is_whitespace() || ",)]}".contains(it));
    let last = text.chars().next_back().filter(|last| is_curly_quote(*last))?;
    Some(format!("the curly quote `{last}` does not end a string; use a straight one"))
}

/// Help for a syntax error at an offset, if its line holds such a thing.
pub fn lookalike(text: &str, at: usize) -> Option<String> {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = &text[start..before.len() + after.find('\n').unwrap_or(after.len())];
    let number = before.split('\n').count();
    if line.starts_with("```") {
        return Some("remove the Markdown fence, which is no part of the file".to_owned());
    }
    line.trim_end_matches('\r').chars().find_map(|character| match character {
        _ if is_curly_quote(character) => {
            Some(format!("line {number} has a curly quote; use straight quotes: \"text\""))
        }
        '\r' => Some("a line ends in a carriage return alone; save with LF or CRLF".to_owned()),
        _ if is_false_space(character) => {
            let code = character as u32;
            Some(format!(
                "line {number} has U+{code:04X}, which only looks like a space; replace it"
            ))
        }
        _ => None,
    })
}
