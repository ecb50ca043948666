//! GitHub Actions' workflow commands, one line for each diagnostic.

use jobc::{Diagnostic, printable};

use super::{full_message, path, severity};

/// Nothing in a user's text can end the command or start another.
fn escaped(text: &str, is_property: bool) -> String {
    let escape = |character: char| match character {
        '%' | '\n' | '\r' => format!("%{:02X}", character as u32),
        ':' | ',' if is_property => format!("%{:02X}", character as u32),
        _ => character.to_string(),
    };
    printable(&text.chars().map(escape).collect::<String>())
}

fn annotation(diagnostic: &Diagnostic) -> String {
    let mut properties = Vec::new();
    if let Some(label) = &diagnostic.location {
        properties.push(format!(
            "file={},line={},endLine={}",
            escaped(&path(label), true),
            label.start.line,
            label.end.line
        ));
        // Columns count only within one line, and the last is included.
        if label.start.line == label.end.line {
            properties.push(format!(
                "col={},endColumn={}",
                label.start.column,
                (label.end.column - 1).max(label.start.column)
            ));
        }
    }
    properties.push(format!("title=jobc {}", diagnostic.rule));
    let mut message = full_message(diagnostic);
    message.extend(diagnostic.fix.iter().map(|fix| format!("\nFix: {fix}")));
    for label in &diagnostic.related {
        message += &format!(
            "\n{}:{}:{}: {}",
            path(label),
            label.start.line,
            label.start.column,
            label.message
        );
    }
    format!("::{} {}::{}\n", severity(diagnostic), properties.join(","), escaped(&message, false))
}

pub fn github(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(annotation).collect()
}
