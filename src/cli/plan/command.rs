//! The `jobc run` command that carries a plan out, for a POSIX shell.

use std::path::Path;

use jobc::Compiler;
use jobc::cluster::{Client, Target};

use super::PlanArguments;
use crate::files::{self, CommandLoader};
use crate::streams;

const INPUT_PREFIX: &str = "NOMAD_VAR_";

/// An input from a flag or from the environment.
struct Input {
    name: String,
    text: String,
    is_flag: bool,
    may_be_secret: bool,
}

/// What the commands of all a file's jobs have in common.
pub struct RunCommand<'a> {
    arguments: &'a PlanArguments,
    targets: &'a [&'a Target],
    inputs: Vec<Input>,
}

impl<'a> RunCommand<'a> {
    pub fn new(
        arguments: &'a PlanArguments,
        targets: &'a [&'a Target],
        compiler: &Compiler<CommandLoader>,
    ) -> Self {
        let (file, options) =
            (files::named(&arguments.shared.selection.paths[0]), &arguments.shared.options);
        let flags = options.vars.iter().filter_map(|var| var.split_once('='));
        let flags = flags.map(|(name, text)| (name.to_owned(), text.to_owned(), true));
        let environment = std::env::vars_os().filter_map(|(name, text)| {
            let name = name.to_str()?.strip_prefix(INPUT_PREFIX)?.to_owned();
            Some((name, text.into_string().ok()?, false))
        });

        let mut inputs = Vec::new();
        for (name, text, is_flag) in environment.chain(flags) {
            let path = format!("var.{name}");
            let page = compiler.explain(&file, &path).value.map(|page| page.to_string());
            let has_value = page.as_ref().is_some_and(|page| page.starts_with(&(path + " = ")));
            // The environment may hold inputs for other files.
            if !is_flag && !has_value {
                continue;
            }
            let may_be_secret = !has_value
                || page.is_some_and(|page| page.contains("(secret)"))
                || targets.iter().any(|target| target.mask(&text) != text);
            inputs.push(Input { name, text, is_flag, may_be_secret });
        }
        RunCommand { arguments, targets, inputs }
    }

    pub fn for_job(&self, client: &Client, target: &Target, index: u64) -> String {
        let PlanArguments { shared, registration, .. } = self.arguments;
        let options = &shared.options;
        let mut words = Vec::new();
        let environment = self.inputs.iter().filter(|input| !input.is_flag);
        let assignments: Vec<String> = environment.map(Input::assignment).collect();
        // A shell's own assignments take no name with a dot in it.
        if self.inputs.iter().any(|input| !input.is_flag && identifier(&input.name) != input.name) {
            words.push("env".to_owned());
        }
        words.extend(assignments);
        let credentials = shared.connection.variables_for_credentials();
        words.extend(credentials.iter().map(|name| format!("{name}={}", required(name))));
        let file = file_word(&shared.selection.paths[0], "JOB_FILE");
        words.push(format!("jobc run --check-index {index} {file}"));

        if !shared.selection.patterns.is_empty() || self.targets.len() > 1 {
            words.push(flag("job", &target.name));
        }
        let vars = self.inputs.iter().filter(|input| input.is_flag);
        words.extend(vars.map(|input| format!("--var {}", input.assignment())));
        for (name, files) in [("var-file", &options.var_files), ("policy", &options.policies)] {
            for (file, number) in files.iter().zip(1..) {
                let variable = format!("{}_{number}", identifier(name).to_uppercase());
                words.push(format!("--{name} {}", file_word(file, &variable)));
            }
        }
        words.extend(options.root.folder.iter().map(|root| flag("root", &root.to_string_lossy())));
        words.extend(options.environment().map(|name| flag("env", &name)));
        words.extend(options.nomad.map(|version| flag("nomad", &version.to_string())));
        let connection = shared.connection.as_flags(client, target);
        words.extend(connection.iter().map(|(name, value)| flag(name, value)));
        let switches = [
            ("--tls-skip-verify", shared.connection.tls_skip_verify),
            ("--lenient", options.lenient),
            ("--deny-warnings", options.deny_warnings),
            ("--preserve-counts", registration.preserve_counts),
            ("--preserve-resources", registration.preserve_resources),
            ("--policy-override", registration.policy_override),
        ];
        words.extend(switches.iter().filter(|switch| switch.1).map(|switch| switch.0.to_owned()));
        words.join(" ")
    }
}

impl Input {
    /// `NAME=VALUE`.
    fn assignment(&self) -> String {
        let prefix = if self.is_flag { "" } else { INPUT_PREFIX };
        let value = match self.may_be_secret {
            true => required(&format!("{INPUT_PREFIX}{}", identifier(&self.name))),
            false => quoted(&self.text),
        };
        format!("{}={value}", quoted(&format!("{prefix}{}", self.name)))
    }
}

/// Stands for a secret. If the variable is not set, the shell says so and runs nothing.
fn required(variable: &str) -> String {
    format!("\"${{{variable}?}}\"")
}

fn identifier(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

fn flag(name: &str, value: &str) -> String {
    format!("--{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(value))
}

/// A pipe such as the `/dev/fd/63` of `<(…)` ends with this command, so `variable` stands for it.
fn file_word(file: &Path, variable: &str) -> String {
    if streams::name(file).is_some_and(|name| !streams::is_standard_input(&name)) {
        return format!("\"${{{variable}?the plan read a pipe here}}\"");
    }
    let name = file.to_string_lossy();
    quoted(&if name.starts_with('-') && name != "-" { format!("./{name}") } else { name.into() })
}

/// One word on one line, which a terminal shows as it is.
fn quoted(text: &str) -> String {
    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || "_-+./:@,".contains(letter);
    if !text.is_empty() && text.chars().all(is_bare) {
        return text.to_owned();
    }
    if !text.contains('\t') && jobc::printable(text) == text {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    let escaped = |letter: char| match letter {
        '\n' => r"\n".to_owned(),
        '\\' | '\'' => format!("\\{letter}"),
        _ if letter.is_control() || !letter.is_ascii() || letter == '#' => {
            letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
        }
        _ => letter.to_string(),
    };
    format!("$'{}'", text.chars().map(escaped).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_back_what_was_quoted() {
        for text in ["", "1.10", "a b", "it's $HOME `x` \\ !*~", "é\n'\\\u{1b}[1m\u{85}7"] {
            let word = quoted(text);
            assert!(!word.contains(char::is_control));
            let script = format!("printf '[%s]' {word}");
            let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("[{text}]"));
        }
    }
}
