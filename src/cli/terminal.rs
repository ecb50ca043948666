//! Text from elsewhere, on its way to a terminal or a log.

/// The text with each control character, line breaks aside, made visible. A line that a CI runner
/// would take for a command is indented by a sign that it does not skip.
pub fn plain(text: &str) -> String {
    let is_harmless = |letter: char| !letter.is_control() || matches!(letter, '\n' | '\t');
    let visible = text.replace("\r\n", "\n").replace(|letter| !is_harmless(letter), "\u{fffd}");
    let line = |(number, line): (usize, &str)| match line.trim_start().starts_with("::") {
        true if number > 0 => format!("| {line}"),
        _ => line.to_owned(),
    };
    visible.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}
