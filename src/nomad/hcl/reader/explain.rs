//! Says what a syntax error is, from hcl-edit's reason and the text around it.

use crate::lang::diagnostic::false_closer;

/// Most of these are habits that HCL 1 allowed. `earlier` is the lines above, and `before` and
/// `after` are the two parts of the line.
pub fn explain(reason: &str, earlier: &str, before: &str, after: &str) -> (String, Option<String>) {
    let (head, tail) = (before.trim(), after.trim());
    let opens_here = head.rsplit_once('{').is_some_and(|(opener, _)| {
        !opener.contains(['=', '"']) || opener.trim_end().ends_with('"')
    });
    let line = format!("{before}{after}");
    let key =
        line.rsplit('{').find_map(|part| part.split_once('=')).map_or("", |(key, _)| key.trim());
    let as_map = || {
        format!(
            "write the block as a map, as in `env = {{ \"{}\" = … }}`, or in a driver's `config` as `name = [{{ … }}]`",
            key.trim_matches('"')
        )
    };
    let is_in_name = !head.rsplit('{').next().unwrap_or_default().contains('=');
    let (message, help) = match tail.chars().next() {
        _ if reason.contains("redefined") => ("this argument is set twice", "keep one".to_owned()),
        _ if line.rfind("${").is_some_and(|open| line[open..].contains(":-")) => (
            "`${…}` cannot hold a shell's `:-`",
            "write `$${` for text that a shell should get".to_owned(),
        ),
        _ if reason.contains("escape") => {
            ("this is not an escape in HCL", "write `\\\\` for a backslash".to_owned())
        }
        _ if reason.contains("object") && !line.contains('=') && line.contains('{') => (
            "a block cannot stand inside an object",
            format!(
                "write `{} = {{ … }}`",
                line.split([' ', '\t', '{']).find(|word| !word.is_empty()).unwrap_or("name")
            ),
        ),
        None if head.contains("<<") && after.starts_with([' ', '\t']) => (
            "nothing may follow a heredoc's opening marker",
            "remove the spaces at the end of the line".to_owned(),
        ),
        _ if reason.contains("heredoc end") => {
            ("this heredoc never ends", "put its marker on a line of its own".to_owned())
        }
        Some('"') if is_in_name && key.starts_with('"') => (
            "an argument's name cannot be in quotes",
            match key.trim_matches('"') {
                name if name
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-')) =>
                {
                    format!("write `{name} = …`")
                }
                _ => as_map(),
            },
        ),
        Some('.' | '/') if is_in_name && !key.is_empty() => {
            ("an argument's name cannot hold `.` or `/`", as_map())
        }
        Some(',') if opens_here => (
            "a block on one line may hold only one argument",
            "put each on a line of its own, with no commas".to_owned(),
        ),
        Some(',') => ("a comma cannot follow an argument or a block", "remove it".to_owned()),
        None if opens_here && !head.contains('}') => (
            "a block of several lines cannot start on the line of its `{`",
            "break the line after `{`".to_owned(),
        ),
        Some(_) if head.ends_with('}') && !head.contains('=') => {
            ("nothing may follow a block's `}` on its line", "break the line after `}`".to_owned())
        }
        Some('\'') => ("HCL has no single quotes", "write \"text\"".to_owned()),
        Some(';') => ("HCL has no `;`", "put each argument on a line of its own".to_owned()),
        Some(':') if is_in_name => {
            ("an argument takes `=`, not `:`", format!("write `{head} = …`"))
        }
        _ if reason.contains("expected `]`") => match tail {
            _ if head.is_empty()
                && (tail.is_empty()
                    || tail.starts_with('}')
                    || tail.contains(['=', '{']) && !tail.starts_with(['"', '{'])) =>
            {
                ("a list above is not closed", "add `]` after its last element".to_owned())
            }
            _ => (
                "the elements of a list need commas between them",
                "add `,` after the one before".to_owned(),
            ),
        },
        _ if reason.contains("expected `)`") => (
            "a `,` or a `)` is missing",
            "put commas between arguments, and close each `(`".to_owned(),
        ),
        Some(_) if reason.contains("invalid object item") => (
            "the fields of an object need commas between them",
            "add `,` or break the line".to_owned(),
        ),
        None if head.ends_with('=') => {
            ("this argument has no value", "start the value on the line of its `=`".to_owned())
        }
        None if reason.contains("invalid structure") || reason.contains("expected `{`") => (
            "this is neither an argument nor a block",
            "write `name = value`, or open the block with `{` on this line".to_owned(),
        ),
        Some(_) if opens_here && head.contains('=') && reason.contains("block body") => (
            "a block on one line may hold only one argument",
            "put each on a line of its own".to_owned(),
        ),
        Some(_) if head.is_empty() && tail.contains("%{") && !tail.contains("end") => (
            "a directive in this string is not closed",
            "add `%{ endif }` or `%{ endfor }`".to_owned(),
        ),
        Some(_) if head.is_empty() && tail.replace("\\\"", "").matches('"').count() % 2 == 1 => (
            "this string does not end on its line",
            false_closer(tail)
                .unwrap_or_else(|| "add `\"`, or write several lines as a heredoc".to_owned()),
        ),
        Some('}') if head.is_empty() && reason.contains("unexpected token") => {
            ("this `}` closes nothing", "remove it, or one above".to_owned())
        }
        None if reason.contains("block body")
            && earlier.matches('{').count() > earlier.matches('}').count() =>
        {
            ("a block above is not closed", "add its `}`".to_owned())
        }
        _ => return (format!("this is not valid HCL: {reason}"), None),
    };
    (message.to_owned(), Some(help))
}
