//! `jobc rules`.

use jobc::{Level, Rule};

use crate::failure::Failure;
use crate::output;

const MOST_SUGGESTIONS: usize = 6;
const WIDTH: usize = 80;

pub fn rules(name: Option<&str>) -> Result<(), Failure> {
    let rules = jobc::rules();
    let Some(name) = name else { return output::print(list(&rules)) };
    let rule = rules.iter().find(|rule| rule.name == name).ok_or_else(|| unknown(name, &rules))?;
    let (level, meaning) = level(rule);
    let page = rule.to_string().replacen(rule.explanation, &wrapped(rule.explanation), 1);
    output::print(format!("{name}: {level}{meaning}\n\n{page}"))
}

/// The first sentence of the rule's explanation.
pub fn summary(rule: &Rule) -> &'static str {
    rule.explanation.find(". ").map_or(rule.explanation, |end| &rule.explanation[..=end])
}

/// The level's name, and what a page adds to it.
fn level(rule: &Rule) -> (&'static str, &'static str) {
    match rule.level {
        Level::Error => ("error", ""),
        Level::Late => ("late", " (an error, or a warning with --lenient)"),
        Level::Off => ("off", " (until [rules] in jobc.toml turns it on)"),
        _ => ("warn", ""),
    }
}

fn list(rules: &[&Rule]) -> String {
    let width = rules.iter().map(|rule| rule.name.len()).max().unwrap_or_default();
    let row =
        |rule: &&Rule| format!("{:width$}  {:5}  {}", rule.name, level(rule).0, summary(rule));
    Vec::from_iter(rules.iter().map(row)).join("\n")
}

fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

/// Suggests the rule that the word is a slip for, or else those whose names contain it.
fn unknown(word: &str, rules: &[&Rule]) -> Failure {
    let folded = word.trim_matches(['[', ']']).to_lowercase().replace('_', "-");
    let names = rules.iter().map(|rule| rule.name);
    let distances = names.clone().map(|name| (strsim::osa_distance(&folded, name), name));
    let meant = match distances.min().filter(|(edits, _)| *edits <= (folded.len() / 3).min(3)) {
        Some((_, name)) => vec![name],
        None => names.filter(|name| name.contains(&folded)).collect(),
    };
    let advice = match meant.len() {
        1..=MOST_SUGGESTIONS => format!("did you mean `{}`?", meant.join("` or `")),
        _ => "`jobc rules` lists them".to_owned(),
    };
    Failure::Usage(format!("no built-in rule is named `{}`; {advice}", jobc::printable(word)))
}
