//! A rule's page: its explanation, and its examples as whole files.
//!
//! `stdlib/std/rule.jl` says how the examples are written in a rule's comment.

use std::fmt;

use indexmap::IndexMap;

use crate::lang::diagnostic::{Level, Rule};

const PROGRAM: &str = "example.jl";
const SETTINGS: &str = "jobc.toml";
const COMMAND: &str = "the command";

/// The places in the minimal job, each with the lines before and after an example's own.
const BLOCKS: [(&str, &str, &str); 3] = [
    (
        "a job",
        "job.shop = {",
        "  group.web.task.app = { driver = \"docker\", config.image = \"shop:1.0\" }\n}",
    ),
    (
        "a group",
        "job.shop.group.web = {",
        "  task.app = { driver = \"docker\", config.image = \"shop:1.0\" }\n}",
    ),
    (
        "a task",
        "job.shop.group.web.task.app = {\n  driver = \"docker\"\n  config.image = \"shop:1.0\"",
        "}",
    ),
];
const MINIMAL_JOB: &str =
    "job.shop.group.web.task.app = { driver = \"docker\", config.image = \"shop:1.0\" }\n";

struct Example {
    /// The sentence that introduces the files, with the command to run among them.
    heading: String,
    files: IndexMap<&'static str, String>,
}

impl Rule {
    /// The explanation, and then a wrong and a right example, as Markdown with no heading.
    /// The rule's `Display` is the same as plain text.
    pub fn to_markdown(&self) -> String {
        self.page(|name, text| {
            let language = name.rsplit('.').next().unwrap_or_default();
            format!("```{language}\n# {name}\n{text}```")
        })
    }

    fn page(&self, show_file: impl Fn(&str, &str) -> String) -> String {
        let mut parts = vec![self.explanation.to_owned()];
        for example in ["Wrong", "Right"].into_iter().filter_map(|side| self.example(side)) {
            parts.push(example.heading);
            parts.extend(example.files.iter().map(|(name, text)| show_file(name, text)));
        }
        parts.join("\n\n")
    }

    /// The lines of the wrong or the right example, by their place.
    fn lines_of(&self, side: &str) -> IndexMap<&'static str, Vec<&'static str>> {
        let mut places = IndexMap::<_, Vec<_>>::new();
        let mut place = PROGRAM;
        let indented = self.comment.lines().filter(|line| line.starts_with("  "));
        for (label, text) in indented.filter_map(|line| line.trim_start().split_once(':')) {
            let sides;
            (sides, place) = label.split_once(" in ").unwrap_or((label, place));
            if sides == "both" || sides.eq_ignore_ascii_case(side) {
                places.entry(place).or_default().push(text.strip_prefix(' ').unwrap_or(text));
            }
        }
        places
    }

    fn example(&self, side: &str) -> Option<Example> {
        let mut places = self.lines_of(side);
        if places.is_empty() {
            return None;
        }
        let command = places.shift_remove(COMMAND).map(|lines| lines.join(" "));
        let mut files = IndexMap::<_, String>::new();
        for (place, lines) in places {
            let (name, text) = match BLOCKS.iter().find(|(block, ..)| *block == place) {
                Some((_, start, end)) => {
                    (PROGRAM, format!("{start}\n  {}\n{end}\n", lines.join("\n  ")))
                }
                None => (place, lines.join("\n") + "\n"),
            };
            files.entry(name).or_default().push_str(&text);
        }
        if self.level == Level::Off {
            let setting = format!("[rules]\n{} = \"warn\"\n", self.name);
            files.entry(SETTINGS).or_default().push_str(&setting);
        }
        let first = files.keys().copied().find(|name| *name != SETTINGS);
        if first.is_none() {
            files.insert(PROGRAM, MINIMAL_JOB.to_owned());
        }
        let checked = first.filter(|_| !files.contains_key(PROGRAM)).unwrap_or(PROGRAM);
        let command = command.unwrap_or_else(|| format!("jobc check {checked}"));
        Some(Example { heading: format!("{side}, with `{command}`:"), files })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.page(|name, text| {
            format!("    # {name}\n    {}", text.trim_end().replace('\n', "\n    "))
        }))
    }
}
