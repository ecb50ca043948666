//! `jobc --help`, with the commands grouped by purpose. clap can only list them under one heading.

use clap::Command;

const PURPOSES: [(&str, &[&str]); 5] = [
    ("Find mistakes", &["check", "test", "rules"]),
    ("Write and build jobs", &["init", "import", "build", "fmt", "update"]),
    ("Look into jobs", &["diff", "render", "explain", "graph", "eval", "doc"]),
    ("Deploy", &["plan", "run", "rollback", "stop"]),
    ("Set up other tools", &["lsp", "completions"]),
];

pub fn grouped(jobc: Command) -> Command {
    let (heading, name) = (jobc.get_styles().get_header(), jobc.get_styles().get_literal());
    let mut page = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (purpose, commands) in PURPOSES {
        page += &format!("\n{heading}{purpose}:{heading:#}\n");
        for command in commands.iter().filter_map(|it| jobc.find_subcommand(it)) {
            let about = command.get_about().unwrap_or_default();
            page += &format!("  {name}{:11}{name:#}  {about}\n", command.get_name());
        }
    }
    page += &format!("\n{heading}Options:{heading:#}\n{{options}}\n\n");
    jobc.help_template(page + "`jobc help COMMAND` shows a command's flags, and examples.")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn each_command_has_one_purpose() {
        let jobc = crate::arguments::Arguments::command();
        let mut all = Vec::from_iter(jobc.get_subcommands().map(|it| it.get_name()));
        let mut grouped = super::PURPOSES.map(|it| it.1).concat();
        all.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(all, grouped);
    }
}
