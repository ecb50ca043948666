//! A report as a pull request's comment. Whatever users wrote stays text in it.

use crate::terminal::plain;

/// GitHub refuses a comment of more than 65,536 characters.
const LONGEST: usize = 60_000;

/// A name that can stand in a table or a summary. Inside `<code>` nobody is mentioned.
pub fn code(text: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-./ ".contains(letter);
    let escape = |letter: char| {
        if is_plain(letter) { letter.to_string() } else { format!("&#{};", u32::from(letter)) }
    };
    let text = String::from_iter(jobc::printable(&text.replace('\n', " ")).chars().map(escape));
    format!("<code>{}</code>", text.replace("www.", "www&#46;"))
}

/// The cells must be Markdown already. Each of `details` is a title in Markdown, and plain text.
pub fn page(
    title: &str,
    heading: &[&str],
    rows: &[Vec<String>],
    details: &[(String, String)],
) -> String {
    let row = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let rule = format!("| {} |\n|{}\n", heading.join(" | "), " --- |".repeat(heading.len()));
    let table =
        rows.first().map(|_| format!("\n{rule}")).into_iter().chain(rows.iter().map(|it| row(it)));
    let folded = details.iter().map(|(title, text)| {
        let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        format!(
            "\n<details><summary>{title}</summary>\n\n{fence}text\n{}\n{fence}\n\n</details>\n",
            plain(text.trim_end())
        )
    });
    let (mut page, mut is_cut) = (format!("### {title}\n"), false);
    for part in table.chain(folded) {
        match page.len() + part.len() > LONGEST {
            true => is_cut = true,
            false => page += &part,
        }
    }
    page + if is_cut {
        "\nSome of this did not fit in a comment; `--format text` has it all.\n"
    } else {
        ""
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_leaves_its_place() {
        assert_eq!(code("a|b</code>@c\n"), "<code>a&#124;b&#60;/code&#62;&#64;c </code>");
        let page = page("T", &["A"], &[], &[("t".into(), "````\n</details>".into())]);
        assert!(page.contains("`````text\n````\n</details>\n`````\n"), "{page}");
    }
}
