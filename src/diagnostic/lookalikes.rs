//! What a word processor, a web page or an old editor leaves in a file, and other parsers do not name.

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
        '“' | '”' | '‘' | '’' => {
            Some(format!("line {number} has a curly quote; use straight quotes: \"text\""))
        }
        '\r' => Some("a line ends in a carriage return alone; save with LF or CRLF".to_owned()),
        _ if character == '\u{200b}' || character.is_whitespace() && !character.is_ascii() => {
            let code = character as u32;
            Some(format!(
                "line {number} has U+{code:04X}, which only looks like a space; replace it"
            ))
        }
        _ => None,
    })
}
