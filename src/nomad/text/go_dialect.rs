//! Go's regular expressions in the syntax of the `regex` crate.

/// As in `[:alpha:]` or `\p{Greek}`.
const LONGEST_NAME: usize = 64;

/// In Go, `\d`, `\s`, `\w` and `\b` are ASCII, `\Q…\E` quotes, classes neither nest nor have
/// operators, and a brace that starts no count is itself.
pub fn translated(mut rest: &str) -> String {
    let (mut out, mut class_start) = (String::new(), None);
    while let Some(letter) = next(&mut rest) {
        match (letter, class_start) {
            ('\\', _) => out += &escape(&mut rest),
            ('[', None) => {
                out += if rest.starts_with('^') { "[^" } else { "[" };
                rest = rest.strip_prefix('^').unwrap_or(rest);
                class_start = Some(out.len());
            }
            ('[', Some(_))
                if rest.starts_with(':')
                    && let Some(name) = through(&mut rest, ":]") =>
            {
                out += &format!("[{name}");
            }
            (']', Some(start)) if out.len() > start => {
                out.push(']');
                class_start = None;
            }
            ('-', Some(_)) if out.ends_with('-') && !out.ends_with(r"\-") => out += r"\-",
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', letter]),
            ('{', None) if !starts_count(rest) => out += r"\{",
            _ => out.push(letter),
        }
    }
    out
}

/// Translates what follows a backslash.
fn escape(rest: &mut &str) -> String {
    let Some(letter) = next(rest) else { return r"\".to_owned() };
    match letter {
        'd' => "[0-9]".into(),
        'D' => "[^0-9]".into(),
        's' => r"[\t\n\f\r ]".into(),
        'S' => r"[^\t\n\f\r ]".into(),
        'w' => "[0-9A-Za-z_]".into(),
        'W' => "[^0-9A-Za-z_]".into(),
        'b' | 'B' => format!(r"(?-u:\{letter})"),
        '<' | '>' => letter.into(),
        'Q' => {
            let (quoted, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
            *rest = after;
            regex::escape(quoted)
        }
        'p' | 'P' | 'x' if rest.starts_with('{') => {
            format!(r"\{letter}{}", through(rest, "}").unwrap_or_default())
        }
        _ => format!(r"\{letter}"),
    }
}

fn starts_count(text: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let rest = text.trim_start_matches(is_digit);
    let rest = rest.strip_prefix(',').unwrap_or(rest).trim_start_matches(is_digit);
    text.starts_with(is_digit) && rest.starts_with('}')
}

fn next(rest: &mut &str) -> Option<char> {
    let letter = rest.chars().next()?;
    *rest = &rest[letter.len_utf8()..];
    Some(letter)
}

/// Takes the text up to and including `end`, if that is near.
fn through<'t>(rest: &mut &'t str, end: &str) -> Option<&'t str> {
    let near = &rest[..rest.floor_char_boundary(LONGEST_NAME)];
    let (taken, after) = rest.split_at(near.find(end)? + end.len());
    *rest = after;
    Some(taken)
}
