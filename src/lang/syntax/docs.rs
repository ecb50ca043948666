//! `##` comments, which are read from the text only when someone asks.

/// The documentation of the item that starts at `offset`.
pub fn doc_above(text: &str, offset: usize) -> Option<String> {
    let (above, indentation) = text.get(..offset)?.rsplit_once('\n')?;
    if !indentation.trim().is_empty() {
        return None;
    }
    let mut lines: Vec<&str> = above
        .rsplit('\n')
        .map_while(|line| line.trim().strip_prefix("##"))
        .map(|line| line.strip_prefix(' ').unwrap_or(line))
        .collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
