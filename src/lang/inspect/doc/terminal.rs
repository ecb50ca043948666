//! One section as plain text.

use super::{Item, Section};

const WIDTH: usize = 96;

const HOW_TO_GO_ON: &str = "Name a topic or anything in it, as in `jobc doc stanza.check`, \
    `jobc doc driver.docker.image` or `jobc doc std.join`. For your own library, give its file: \
    `jobc doc lib.jl`.";

pub fn page(section: &Section, is_index: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if !is_index {
        lines.push(format!("{}{}", section.path, section.subject.signature));
        describe(&section.subject, "    ", true, &mut lines);
    }
    for group in section.items.chunk_by(|first, second| first.topic == second.topic) {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.extend(group[0].topic.as_ref().map(|topic| format!("{topic}:")));
        for item in group {
            lines.push(format!("  {}{}", item.name, item.signature));
            describe(item, "      ", false, &mut lines);
        }
    }
    if is_index {
        lines.push(String::new());
        wrap(HOW_TO_GO_ON, "", &mut lines);
    }
    lines
}

/// In a list, an item has only its first paragraph.
fn describe(item: &Item, margin: &str, is_whole: bool, lines: &mut Vec<String>) {
    let (paragraphs, examples) = item.prose_and_examples();
    for (index, paragraph) in paragraphs.iter().enumerate().filter(|(at, _)| is_whole || *at == 0) {
        lines.extend((index > 0).then(String::new));
        wrap(paragraph, margin, lines);
    }
    if is_whole && !examples.is_empty() {
        lines.push(String::new());
        lines.extend(examples.iter().map(|example| format!("{margin}{example}")));
    }
}

fn wrap(text: &str, margin: &str, lines: &mut Vec<String>) {
    let mut line = margin.to_owned();
    for word in text.split(' ') {
        if line.len() > margin.len() && line.chars().count() + word.chars().count() > WIDTH {
            lines.push(std::mem::replace(&mut line, margin.to_owned()));
        }
        line = line + word + " ";
    }
    lines.push(line);
}
