//! One job, with any number of groups, in each tool's language.
//!
//! A template's line that holds `@name@` is written once for each group, with its placeholders
//! filled in. Every template must describe the same job.

fn placeholders(index: usize) -> [(&'static str, String); 5] {
    [
        // Padded, so that a tool which sorts names keeps the groups in order.
        ("@name@", format!("svc-{index:06}")),
        ("@tag@", format!("{}.{}.{}", 1 + index % 3, index % 20, index % 7)),
        ("@count@", (1 + index % 5).to_string()),
        ("@memory@", (128 << (index % 4)).to_string()),
        ("@public@", index.is_multiple_of(3).to_string()),
    ]
}

fn fill(line: &str, index: usize) -> String {
    placeholders(index).iter().fold(line.to_owned(), |line, (mark, text)| line.replace(mark, text))
}

pub fn render(template: &str, groups: usize) -> String {
    let expand = |line: &str| match line.contains("@name@") {
        true => (0..groups).map(|index| fill(line, index)).collect(),
        false => line.to_owned(),
    };
    template.split_inclusive('\n').map(expand).collect()
}
