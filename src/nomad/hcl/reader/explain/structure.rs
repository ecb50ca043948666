//! Mistakes in how blocks, arguments and lists are laid out.

use super::{Stop, is_in_word, line_at};
use crate::lang::diagnostic::Problem;

impl Stop<'_> {
    /// A mistake in a block's opening line.
    pub(super) fn heading(&self) -> Option<Problem> {
        let line = line_at(self.source, self.at);
        let code = self.outline.code[line.clone()].trim();
        let (kind, labels) = code.strip_suffix('{')?.split_once([' ', '\t'])?;
        let labels = labels.trim();
        if !kind.chars().all(is_in_word) || self.reason.contains("object") {
            return None;
        }
        let is_label = |text: &str| text.replace('_', "") == "\"\"";
        let bare = labels.strip_prefix('=').or(labels.strip_suffix('='));
        if bare.is_some_and(|label| is_label(label.trim())) {
            let at = line.start + self.outline.code[line].find('=')?;
            let end = at + 1 + usize::from(self.source[at + 1..].starts_with(' '));
            let problem = self.problem(at, "a block with a label takes no `=`", "remove it");
            return Some(problem.fix(self.edit(at..end, "")));
        }
        let is_computed = !labels.contains('=')
            && (labels.contains("_(")
                || labels.contains("${")
                || labels.contains("var.")
                || labels.contains("local."));
        let help = match kind {
            "job" => {
                "write a plain label, and set `id = …` and `name = …` inside the block".to_owned()
            }
            "variable" | "dynamic" => "write a plain label".to_owned(),
            _ => format!(
                "write a plain label, or `dynamic \"{kind}\"` with `for_each`, `labels = [ … ]` and `content`"
            ),
        };
        is_computed.then(|| self.problem(self.at, "a block's label cannot hold a variable", help))
    }

    /// Most of these are habits that HCL 1 allowed.
    pub(super) fn habit(&self) -> Option<Problem> {
        let (reason, at, range) = (self.reason, self.at, line_at(self.source, self.at));
        let (line, earlier) = (&self.source[range.clone()], &self.outline.code[..range.start]);
        let after = &self.source[at..range.end];
        let (head, tail) = (self.source[range.start..at].trim(), after.trim());
        let opens_here = head.rsplit_once('{').is_some_and(|(opener, _)| {
            !opener.contains(['=', '"']) || opener.trim_end().ends_with('"')
        });
        let key = line
            .rsplit('{')
            .find_map(|part| part.split_once('='))
            .map_or("", |(key, _)| key.trim());
        let as_map = || {
            format!(
                "write the block as a map, as in `env = {{ \"{}\" = … }}`, or in a driver's `config` as `name = [{{ … }}]`",
                key.trim_matches('"')
            )
        };
        let is_in_name = !head.rsplit('{').next().unwrap_or_default().contains('=');
        let bracket = self.open_bracket(at);
        let in_string = bracket.map(|(start, _)| start).filter(|start| {
            self.source[*start..].starts_with('{') && self.outline.code[*start..].starts_with('(')
        });
        let say = |message: &str, help: &str| self.problem(at, message, help);
        let replace = |length: usize, text: &str| self.edit(at..at + length, text);
        let comma = || {
            let end = self.end_of_previous();
            // Where the value before is a heredoc, its marker must stay alone on its line.
            let is_after_heredoc = self
                .outline
                .heredocs
                .iter()
                .any(|it| it.end >= line_at(self.source, end).start && it.end < at);
            (end < at && !is_after_heredoc).then(|| self.edit(end..end, ","))
        };
        let follows_a_value = self.outline.code[..at]
            .trim_end()
            .ends_with(|it| is_in_word(it) || "\"])}".contains(it));
        let starts_a_value =
            tail.starts_with(|it: char| it.is_alphanumeric() || "\"[{(".contains(it));
        let lacks_comma = follows_a_value && starts_a_value && !self.is_within_a_word();
        Some(match tail.chars().next() {
            _ if reason.contains("redefined") => say("this argument is set twice", "keep one"),
            _ if reason.contains("escape") => {
                let slash = self.source[..at].rfind('\\').unwrap_or(at);
                let fix = (slash >= range.start).then(|| self.edit(slash..slash, "\\"));
                let at = if fix.is_some() { at } else { slash };
                self.problem(at, "this is not an escape in HCL", "write `\\\\` for a backslash")
                    .fix(fix)
            }
            _ if let Some(brace) =
                in_string.filter(|_| !lacks_comma || !reason.contains("`)`")) =>
            {
                let inside = self.source[brace + 1..].split(['}', '\n']).next().unwrap_or_default();
                self.interpolation(brace - 1, inside, at)
            }
            _ if reason.contains("object") && !line.contains('=') && line.contains('{') => {
                let name =
                    line.split([' ', '\t', '{']).find(|word| !word.is_empty()).unwrap_or("name");
                let fix = tail.starts_with('{').then(|| replace(0, "= "));
                say("a block cannot stand inside an object", &format!("write `{name} = {{ … }}`"))
                    .fix(fix.filter(|_| head == name))
            }
            None if head.contains("<<") && after.starts_with([' ', '\t']) => say(
                "nothing may follow a heredoc's opening marker",
                "remove the spaces at the end of the line",
            )
            .fix(replace(after.trim_end_matches('\r').len(), "")),
            Some(_) if head.ends_with("<<") || head.ends_with("<<-") => {
                let marker = tail.trim_matches(['"', '\'', '~', ' ']);
                say(
                    "a heredoc's marker is a bare word, right after `<<`",
                    &format!("write `<<{marker}`"),
                )
                .fix(replace(after.trim_end_matches('\r').len(), marker))
            }
            _ if reason.contains("heredoc end") => {
                say("this heredoc never ends", "put its marker on a line of its own")
            }
            Some('"') if is_in_name && key.starts_with('"') && !lacks_comma => {
                let (message, name) =
                    ("an argument's name cannot be in quotes", key.trim_matches('"'));
                match hcl_edit::Ident::try_new(name) {
                    Ok(_) => say(message, &format!("write `{name} = …`"))
                        .fix(after.starts_with(key).then(|| replace(key.len(), name))),
                    Err(_) => say(message, &as_map()),
                }
            }
            Some('.' | '/') if is_in_name && !key.is_empty() => {
                say("an argument's name cannot hold `.` or `/`", &as_map())
            }
            Some(',') if matches!(bracket, Some((_, b'[' | b'('))) => {
                say("no value stands before this comma", "remove it").fix(replace(1, ""))
            }
            Some(',') if opens_here => say(
                "a block on one line may hold only one argument",
                "put each on a line of its own, with no commas",
            ),
            Some(',') => {
                say("a comma cannot follow an argument or a block", "remove it").fix(replace(1, ""))
            }
            None if opens_here && !head.contains('}') => say(
                "a block of several lines cannot start on the line of its `{`",
                "break the line after `{`",
            ),
            Some(_)
                if head.ends_with('}')
                    && !head.contains('=')
                    && !matches!(bracket, Some((_, b'['))) =>
            {
                say("nothing may follow a block's `}` on its line", "break the line after `}`")
            }
            Some(quote @ ('\'' | '`')) => {
                let text = after[1..].split_once(quote).map(|(text, _)| text);
                let fix = text
                    .filter(|it| !it.contains(['"', '\\']))
                    .map(|it| self.quoting(at..at + it.len() + 2, 1));
                let kind = if quote == '`' { "backticks" } else { "single quotes" };
                say(&format!("HCL has no {kind}"), "write \"text\"").fix(fix)
            }
            Some(';') => say("HCL has no `;`", "put each argument on a line of its own")
                .fix((tail == ";").then(|| replace(1, ""))),
            Some(':') if is_in_name && !matches!(bracket, Some((_, b'[' | b'('))) => {
                let length = if tail.starts_with(":=") { 2 } else { 1 };
                let sign = if self.source[..at].ends_with(' ') { "=" } else { " =" };
                say("an argument takes `=`, not `:`", &format!("write `{head} = …`"))
                    .fix(replace(length, sign))
            }
            _ if reason.contains("expected `]`") => {
                let is_next_item = tail.is_empty()
                    || tail.starts_with('}')
                    || tail.contains(['=', '{']) && !tail.starts_with(['"', '{']);
                if head.is_empty() && is_next_item || tail.starts_with('}') {
                    let end = self.end_of_previous();
                    let message = if head.is_empty() {
                        "a list above is not closed"
                    } else {
                        "this list is not closed"
                    };
                    say(message, "add `]` after its last element").fix(self.edit(end..end, "]"))
                } else if lacks_comma {
                    say(
                        "the elements of a list need commas between them",
                        "add `,` after the one before",
                    )
                    .fix(comma())
                } else {
                    return None;
                }
            }
            _ if reason.contains("expected `)`") && !self.is_within_a_word() => {
                let (start, _) = bracket?;
                match lacks_comma
                    && !tail.contains('=')
                    && self.outline.code[..start].ends_with(is_in_word)
                {
                    true => say(
                        "the arguments of a call need commas between them",
                        "add `,` after the one before",
                    )
                    .fix(comma()),
                    false => self.problem(start, "this `(` is not closed", "add its `)`"),
                }
            }
            Some(_) if reason.contains("invalid object item") && lacks_comma => {
                say("the fields of an object need commas between them", "add `,` or break the line")
                    .fix(comma().filter(|_| tail.contains(['=', ':'])))
            }
            None if head.ends_with('=') => {
                say("this argument has no value", "start the value on the line of its `=`")
            }
            None if reason.contains("invalid structure") || reason.contains("expected `{`") => say(
                "this is neither an argument nor a block",
                "write `name = value`, or open the block with `{` on this line",
            ),
            Some(_)
                if reason.contains("invalid structure")
                    && !tail.contains('=')
                    && starts_a_value =>
            {
                say("this argument has no `=`", &format!("write `{head} = …`"))
                    .fix(replace(0, "= "))
            }
            Some(_)
                if opens_here
                    && head.contains('=')
                    && reason.contains("block body")
                    && !self.is_within_a_word() =>
            {
                say(
                    "a block on one line may hold only one argument",
                    "put each on a line of its own",
                )
            }
            Some(_) if head.is_empty() && tail.contains("%{") && !tail.contains("end") => say(
                "a directive in this string is not closed",
                "add `%{ endif }` or `%{ endfor }`; for the text `%{`, write `%%{`",
            ),
            Some('}') if head.is_empty() && reason.contains("unexpected token") => {
                say("this `}` closes nothing", "remove it, or one above")
            }
            None if reason.contains("block body")
                && earlier.matches('{').count() > earlier.matches('}').count() =>
            {
                say("a block above is not closed", "add its `}`")
            }
            _ => return None,
        })
    }

    /// Whether the stop touches the value before it, as in `10s` or `"a"b`.
    fn is_within_a_word(&self) -> bool {
        self.end_of_previous() == self.at && !self.source[self.at..].starts_with(['"', '{', '['])
    }
}
