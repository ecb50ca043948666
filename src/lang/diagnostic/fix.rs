//! The replacement that a help line offers.
//!
//! It is read from the help, whether Rust or the stdlib wrote that, so the advice that people see
//! and the edit that tools make cannot disagree. It is given only where the label is on the very
//! word or literal that the help is about.

use super::{Code, words};

/// Each is followed by the value to write.
const VALUE_ADVICE: [&str; 5] = [
    "put it in quotes: ",
    "put it in brackets: ",
    "leave out the quotes: ",
    "write it with a unit: ",
    "write ",
];

pub fn replacement(code: Code, help: &str, labelled: &str) -> Option<String> {
    let unquoted = labelled.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    if let Some(meant) = help.strip_prefix("did you mean ").and_then(|rest| rest.strip_suffix('?'))
    {
        let word = meant.trim_matches(['`', '"']);
        words::nearest(unquoted.unwrap_or(labelled), [word])?;
        return Some(if unquoted.is_some() {
            format!("\"{word}\"")
        } else {
            meant.trim_matches('`').to_owned()
        });
    }
    let advice = help.split(';').next()?;
    let value = VALUE_ADVICE.iter().find_map(|start| advice.strip_prefix(start))?;
    let is_literal =
        |text: &str| serde_json::from_str::<serde_json::Value>(text).is_ok() && !text.contains('…');
    match code {
        Code::Contract if is_literal(labelled) && is_literal(value) => Some(value.to_owned()),
        Code::Other(rule) if rule.name.ends_with("interpolation") => {
            Some(value.trim_matches('`').to_owned())
        }
        _ => None,
    }
}
