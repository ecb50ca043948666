//! Reports for programs: each is one text for a whole run.

mod github;
mod sarif;

pub use github::github;
pub use sarif::sarif;

use jobc::{Diagnostic, Label};

pub fn json(diagnostics: &[Diagnostic]) -> String {
    format!("{:#}\n", serde_json::json!(diagnostics))
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() { "error" } else { "warning" }
}

fn path(label: &Label) -> String {
    label.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The message with its help and its inputs, for formats that have one text for all three.
fn full_message(diagnostic: &Diagnostic) -> String {
    let help = diagnostic.help.iter().map(|help| format!("\nHelp: {help}"));
    let inputs = diagnostic.inputs.iter().map(|input| format!("\nWith --var {input}"));
    let inputs =
        diagnostic.environments.iter().map(|name| format!("\nWith --env {name}")).chain(inputs);
    let diff = diagnostic.diff.iter().map(|line| format!("\n{line}"));
    diagnostic.message.clone() + &help.chain(inputs).chain(diff).collect::<String>()
}
