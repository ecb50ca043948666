//! Every section as one Markdown page.

use super::{Item, Section};

pub fn page(sections: &[Section]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, Section { path, subject, items }) in sections.iter().enumerate() {
        let title = if path.is_empty() { "Reference".to_owned() } else { code(path) };
        lines.extend([format!("{} {title}", if index == 0 { "#" } else { "##" }), String::new()]);
        if index == 0 && !subject.signature.is_empty() {
            lines.extend([code(&format!("{path}{}", subject.signature)), String::new()]);
        }
        let (paragraphs, examples) = subject.prose_and_examples();
        lines.extend(paragraphs.into_iter().flat_map(|text| [text, String::new()]));
        lines.extend(examples.iter().flat_map(|example| [code(example), String::new()]));
        for group in items.chunk_by(|first, second| first.topic == second.topic) {
            if let Some(topic) = &group[0].topic {
                let (initial, rest) = topic.split_at(topic.ceil_char_boundary(1));
                lines.extend([format!("## {}{rest}", initial.to_uppercase()), String::new()]);
            }
            lines.extend(group.iter().flat_map(|item| bullet(item, sections)));
            lines.push(String::new());
        }
    }
    lines
}

/// A backslash ends a line inside a list item.
fn bullet(item: &Item, sections: &[Section]) -> Vec<String> {
    let head = code(&format!("{}{}", item.name, item.signature));
    let block = item.block.as_ref().filter(|path| sections.iter().any(|it| it.path == **path));
    let head = block.map_or(head.clone(), |path| format!("[{head}](#{})", anchor(path)));
    let (paragraphs, examples) = item.prose_and_examples();
    let examples = examples.into_iter().map(|example| format!("Example: {}", code(example)));
    let parts: Vec<String> = [head].into_iter().chain(paragraphs).chain(examples).collect();
    format!("- {}", parts.join("\\\n  ")).lines().map(str::to_owned).collect()
}

fn code(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// As GitHub makes it from a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    heading.replace(' ', "-").chars().filter(is_kept).flat_map(char::to_lowercase).collect()
}
