//! Tells a template for another tool from HCL with mistakes, so that it gets one error.

use std::ops::Range;

use super::outline::Outline;
use crate::lang::diagnostic::Problem;
use crate::lang::source::{FileId, Span};
use crate::nomad::problems::UNRENDERED_TEMPLATE;

/// The longest placeholder that is labelled whole.
const LONGEST: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Terraform,
    Envsubst,
    Levant,
    Pack,
    Jinja,
    Go,
    Erb,
}

impl Tool {
    /// What messages call the tool, and how to check what it renders.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Tool::Terraform => (
                "Terraform's `templatefile`",
                "write the result of `templatefile(…)` to a file, and run `jobc check` on that",
            ),
            Tool::Envsubst => {
                ("`envsubst` or Terraform's `templatefile`", "`envsubst < FILE | jobc check -`")
            }
            Tool::Levant => ("Levant or Nomad Pack", "`levant render FILE | jobc check -`"),
            Tool::Pack => ("Nomad Pack", "`nomad-pack render PACK --to-dir out && jobc check out`"),
            Tool::Jinja => ("Jinja", "`jinja2 FILE vars.yaml | jobc check -`"),
            Tool::Go => ("Go templates or Jinja", "`gomplate -f FILE | jobc check -`"),
            Tool::Erb => ("ERB", "`erb FILE | jobc check -`"),
        }
    }
}

fn is_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Whether the inside of a `${…}` means something to Nomad, so that only its quotes are missing.
pub fn is_nomads(inside: &str) -> bool {
    let roots = ["var.", "local.", "attr.", "meta.", "node.", "env.", "secret.", "NOMAD_"];
    inside
        .split(|letter| !is_name(letter) && letter != '.')
        .any(|word| roots.iter().any(|root| word.starts_with(root)))
}

/// Whether the text after `[[` is a Go template's action, and not the start of a list of lists.
fn is_action(inside: &str) -> bool {
    let text = inside.trim_start_matches(' ');
    let (word, rest) = text.split_at(text.find(|letter| !is_name(letter)).unwrap_or(text.len()));
    let has_argument =
        rest.strip_prefix(' ').is_some_and(|it| it.trim_start().starts_with(['"', '.', '$', '(']));
    inside.starts_with("- ")
        || text.starts_with(['.', '$']) && !text.starts_with("${")
        || text.starts_with("/*")
        || matches!(word, "end" | "else" | "if" | "range" | "with") && rest.starts_with([' ', ']'])
        || word.starts_with(|first: char| first.is_alphabetic()) && has_argument
}

fn is_pack(text: &str) -> bool {
    let signs = ["var \"", "meta \"", "template \"", ".my.", ".nomad_pack"];
    let mut actions = text.split("[[").skip(1).filter_map(|rest| rest.split_once("]]"));
    actions.any(|(action, _)| signs.iter().any(|sign| action.contains(sign)))
}

/// The tool whose placeholder starts the text, and the placeholder's length.
fn placeholder(text: &str) -> Option<(Tool, usize)> {
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let line = text.lines().next()?;
    let inside = line.get(2..).unwrap_or_default();
    let name = inside.split('}').next().unwrap_or_default();
    let (tool, closer) = match line.as_bytes() {
        [b'[', b'[', ..] if is_action(inside) => (Tool::Levant, "]]"),
        [b'{', b'{', ..] if is_action(inside) => (Tool::Go, "}}"),
        [b'{', b'{', ..] => (Tool::Jinja, "}}"),
        [b'{', b'%', ..] => (Tool::Jinja, "%}"),
        [b'{', b'#', ..] if line.contains("#}") => (Tool::Jinja, "#}"),
        [b'<', b'%', ..] => (Tool::Erb, "%>"),
        [b'%', b'{', ..] => (Tool::Terraform, "}"),
        [b'$', b'{', ..] if is_nomads(name) => return None,
        [b'$', b'{', ..] if name == name.to_uppercase() => (Tool::Envsubst, "}"),
        [b'$', b'{', ..] => (Tool::Terraform, "}"),
        [b'$', b'A'..=b'Z', ..] if !is_nomads(&line[1..]) => {
            let length = line[1..].find(|letter| !is_name(letter)).map_or(line.len(), |it| it + 1);
            return Some((Tool::Envsubst, length));
        }
        _ => return None,
    };
    Some((tool, inside.find(closer).map_or(2, |end| 2 + end + closer.len())))
}

/// The first placeholder outside strings. Past a string that is left open, none can be told.
fn bare_placeholder(text: &str, outline: &Outline) -> Option<(Tool, Range<usize>)> {
    let code = &outline.code[..outline.open_string.unwrap_or(text.len())];
    code.match_indices(['[', '{', '<', '%', '$']).find_map(|(at, _)| {
        let is_escaped = text[..at].ends_with(['$', '%']);
        let (tool, length) = placeholder(&text[at..]).filter(|_| !is_escaped)?;
        Some((tool, at..at + length))
    })
}

/// A placeholder in a string on this line, whose own quotes or braces break the string. Go's
/// `{{ env "A" }}` is left out, since it is more likely meant for a `template` block.
fn quoted_placeholder(text: &str, line: Range<usize>) -> Option<(Tool, Range<usize>)> {
    text[line.clone()].match_indices(['[', '{', '<']).find_map(|(at, _)| {
        let at = line.start + at;
        let (tool, length) = placeholder(&text[at..])?;
        let written = &text[at..at + length];
        let is_sure = match tool {
            Tool::Jinja => written.starts_with("{%") || written.contains(['(', '[']),
            _ => tool != Tool::Go,
        };
        (is_sure && written.contains('"')).then_some((tool, at..at + length))
    })
}

/// Help for an error about a string, if another tool's placeholder in the string is the likely cause.
pub fn help_for_string(source: &str, string: Range<usize>) -> Option<String> {
    let text = source.get(string).filter(|it| it.starts_with('"') && it.ends_with('"'))?;
    let mut tools =
        text.match_indices(['[', '{', '<']).filter_map(|(at, _)| placeholder(&text[at..]));
    let (tool, _) = tools.find(|(tool, length)| *tool != Tool::Go && *length > 2)?;
    let (name, how) =
        if tool == Tool::Levant && is_pack(source) { Tool::Pack } else { tool }.words();
    Some(format!("this file looks like a template for {name}, so check the rendered text: {how}"))
}

/// The error for a file that does not parse because it is a template. `line` is where parsing stopped.
pub fn find(file: FileId, text: &str, outline: &Outline, line: Range<usize>) -> Option<Problem> {
    let in_label = || {
        let (at, _) = text[line.clone()].match_indices("${").next()?;
        let at = line.start + at;
        let (tool, length) = placeholder(&text[at..])?;
        let is_heading = !text[line.start..at].contains('=')
            && outline.code[line.clone()].trim_end().ends_with('{')
            && !outline.code[line.clone()].contains('=');
        is_heading.then_some((tool, at..at + length))
    };
    let found =
        [bare_placeholder(text, outline), quoted_placeholder(text, line.clone()), in_label()];
    let (tool, range) = found.into_iter().flatten().min_by_key(|(_, range)| range.start)?;
    let tool = if tool == Tool::Levant && is_pack(text) { Tool::Pack } else { tool };
    let (name, how) = tool.words();
    // The placeholder's own text may be a secret in a vars file.
    let written = match &text.as_bytes()[range.start..range.start + 2] {
        b"[[" => "[[ … ]]",
        b"{{" => "{{ … }}",
        b"{%" => "{% … %}",
        b"{#" => "{# … #}",
        b"<%" => "<% … %>",
        b"%{" => "%{ … }",
        b"${" => "${…}",
        _ => "$NAME",
    };
    let place = match () {
        _ if tool == Tool::Pack || tool == Tool::Levant => "",
        _ if outline.code.as_bytes()[range.start] != b'_' => " outside quotes",
        _ if in_label().is_some() => " in a label",
        _ => "",
    };
    let message =
        format!("`{written}` is not HCL{place}, so this file looks like a template for {name}");
    let otherwise = match tool {
        Tool::Go if place == " outside quotes" => {
            "; if it is meant for a `template` block, put it in quotes or a heredoc"
        }
        Tool::Jinja if place == " outside quotes" && written.starts_with("{{") => {
            "; a variable of the job's own is `var.NAME`"
        }
        Tool::Terraform | Tool::Envsubst
            if place == " outside quotes" && written.starts_with('$') =>
        {
            "; a variable of the job's own is `var.NAME`"
        }
        _ => "",
    };
    let problem = Problem::new(UNRENDERED_TEMPLATE, message).at(Span::new(file, range), "here");
    Some(problem.help(format!("check the rendered text: {how}{otherwise}")))
}
