//! Users' text, on its way to a terminal or a CI log.

/// One line that neither a terminal nor a CI runner will obey.
///
/// Control characters and bidirectional overrides are made visible, and so are line breaks. Text
/// that GitHub Actions would take for a command is defused.
///
/// ```
/// assert_eq!(jobc::printable("a\x1b[2J\n"), "a␛[2J␊");
/// assert_eq!(jobc::printable("::error::x"), "| ::error::x");
/// ```
pub fn printable(line: &str) -> String {
    let bar = if line.trim_start().starts_with("::") { "| " } else { "" };
    bar.to_owned() + &visible(line)
}

/// For a part of a line. Characters are replaced one for one, so columns stay true.
pub fn visible(text: &str) -> String {
    let replace = |character: char| match character {
        '\t' => character,
        '\0'..='\x1f' => char::from_u32(0x2400 + character as u32).unwrap_or('\u{fffd}'),
        _ if is_control(character) => '\u{fffd}',
        _ => character,
    };
    // GitHub's runner obeys this older form of command anywhere in a line.
    text.chars().map(replace).collect::<String>().replace("##[", "##⁅")
}

/// Unicode's controls, and what breaks a line or changes its direction.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
