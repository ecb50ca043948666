//! Says what a syntax error is, from hcl-edit's reason and the text around it.
//!
//! hcl-edit often stops at the start of the argument that holds a mistake, so the mistakes that an
//! [`Outline`] shows are looked for first.

use std::ops::Range;

use super::outline::Outline;
use super::unrendered::is_nomads;
use crate::lang::diagnostic::{Code, Fix, Problem, Safety, false_closer, lookalike};
use crate::lang::source::{FileId, Span};

/// The place where hcl-edit stopped.
pub struct Stop<'s> {
    pub file: FileId,
    pub source: &'s str,
    pub outline: &'s Outline,
    pub reason: &'s str,
    pub at: usize,
}

/// The line that holds an offset, without its line break.
pub fn line_at(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    start..text[at..].find('\n').map_or(text.len(), |end| at + end)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-')
}

impl Stop<'_> {
    pub fn explain(&self) -> Problem {
        self.in_heredoc()
            .or_else(|| self.open_string())
            .or_else(|| self.bare_interpolation())
            .or_else(|| self.equals_for_comparison())
            .or_else(|| self.heading())
            .or_else(|| self.habit())
            .or_else(|| self.value())
            .unwrap_or_else(|| self.unexpected())
    }

    fn problem(&self, at: usize, message: impl Into<String>, help: impl Into<String>) -> Problem {
        let end = self.source.ceil_char_boundary(at + 1).min(line_at(self.source, at).end);
        let span = Span::new(self.file, at..end);
        Problem::new(Code::Syntax, message).at(span, "here").help(help.into())
    }

    fn edit(&self, range: Range<usize>, text: impl Into<String>) -> Fix {
        Fix::guess(Span::new(self.file, range), text)
    }

    /// Puts quotes around a text, in place of `width` bytes at each end. The text may be a secret, so
    /// the edits do not repeat it.
    fn quoting(&self, Range { start, end }: Range<usize>, width: usize) -> Fix {
        let quote = |range| (Span::new(self.file, range), "\"".to_owned());
        Fix::Edits(vec![quote(start..start + width), quote(end - width..end)], Safety::Unsafe)
    }

    /// The end of the last code before the stop.
    fn end_of_previous(&self) -> usize {
        self.outline.code[..self.at].trim_end().len()
    }

    /// The end of the last code on the line that holds an offset.
    fn end_of_code(&self, at: usize) -> usize {
        let line = line_at(self.source, at);
        (line.start + self.outline.code[line].trim_end().len()).max(at)
    }

    /// The innermost bracket that is open at an offset.
    fn open_bracket(&self, at: usize) -> Option<(usize, u8)> {
        let mut depth = 0;
        self.outline.code.bytes().enumerate().take(at).rfind(|(_, byte)| {
            depth += i32::from(b")]}".contains(byte)) - i32::from(b"([{".contains(byte));
            depth < 0
        })
    }

    /// A `${` or `%{` that is meant for a shell, or a directive with no end.
    fn in_heredoc(&self) -> Option<Problem> {
        let body = self.outline.heredocs.iter().find(|body| body.contains(&self.at))?;
        let is_lost = self.reason.contains("heredoc end");
        let text = &self.source[body.clone()];
        let mut openers = text
            .match_indices('{')
            .filter(|(at, _)| text[..*at].ends_with(['$', '%']))
            .filter(|(at, _)| !text[..*at].ends_with("$$") && !text[..*at].ends_with("%%"))
            .map(|(at, _)| body.start + at - 1);
        let inside = |at: usize| {
            let rest = &self.source[at + 2..body.end];
            rest.split(['}', '\n']).next().unwrap_or_default().trim_matches([' ', '~'])
        };
        let is_directive = |at: usize| self.source[at..].starts_with('%');
        let keyword = |at: usize| inside(at).split([' ', '(']).next().unwrap_or_default();
        let is_foreign = |at: &usize| match is_directive(*at) {
            true => !matches!(keyword(*at), "if" | "else" | "endif" | "for" | "endfor"),
            false => inside(*at).contains('#') || inside(*at).contains("//"),
        };
        let before_stop = openers.clone().take_while(|at| *at < self.at).last();
        let Some(start) = (if is_lost { openers.clone().find(is_foreign) } else { before_stop })
        else {
            let start = openers.find(|at| is_directive(*at))?;
            let message = "a directive in this heredoc is not closed, or closes nothing";
            return Some(self.problem(
                start,
                message,
                "pair each `%{ if }` with `%{ endif }`, and each `%{ for }` with `%{ endfor }`",
            ));
        };
        if self.source[self.at..].starts_with("= ") && self.source[..self.at].ends_with(' ') {
            return Some(self.comparison(self.at));
        }
        Some(self.interpolation(start, inside(start), if is_lost { start } else { self.at }))
    }

    /// An interpolation that starts at `start` and holds no expression of HCL's.
    fn interpolation(&self, start: usize, inside: &str, at: usize) -> Problem {
        let sign = &self.source[start..start + 1];
        let message = match inside.contains(":-") {
            true => "`${…}` cannot hold a shell's `:-`".to_owned(),
            false => format!("this `{sign}{{…}}` does not hold an expression of HCL's"),
        };
        let reader = if sign == "$" { "a shell" } else { "the task" };
        let help = format!("write `{sign}{sign}{{` for text that {reader} should get");
        let fix = (!inside.contains("var.") && !inside.contains("local."))
            .then(|| self.edit(start..start, sign));
        self.problem(at, message, help).fix(fix)
    }

    fn open_string(&self) -> Option<Problem> {
        let Outline { open_string, open_interpolation, open_comment, .. } = *self.outline;
        if open_comment == Some(self.at) {
            return Some(self.problem(self.at, "this comment never ends", "add `*/`"));
        }
        let (quote, stop) = (open_string?, line_at(self.source, self.at));
        let line = line_at(self.source, quote);
        let between = self.outline.code.get(self.at..line.start).unwrap_or_default();
        let is_in_this_value =
            ["block body", "unexpected token"].iter().any(|it| self.reason.contains(it))
                && self.open_bracket(quote).is_some_and(|(bracket, _)| bracket > self.at)
                && !between.starts_with(|letter| !is_in_word(letter));
        if line.start > stop.start && !is_in_this_value
            || line.start == stop.start && self.reason.contains("escape")
        {
            return None;
        }
        if let Some(start) = open_interpolation {
            let fix = (self.source[start..quote].find(['(', '[', '}']).is_none())
                .then(|| self.edit(quote..quote, "}"));
            return Some(self.problem(start, "this `${` is not closed", "add its `}`").fix(fix));
        }
        let (before, text) =
            (&self.source[line.start..quote], self.source[quote..line.end].trim_end());
        if before.ends_with(is_in_word) {
            let message = "a quote is missing on this line, so its last string does not end";
            return Some(self.problem(quote, message, "put a `\"` at each end of each string"));
        }
        let problem =
            |help: String| self.problem(quote, "this string does not end on its line", help);
        if let Some(help) = false_closer(text) {
            return Some(problem(help));
        }
        // What follows the string on its line is likely the end of a list, or a block's `{`.
        let own = match self.open_bracket(quote) {
            Some((_, b'[' | b'(')) => text.trim_end_matches([']', ')', ',', ' ']),
            _ if !before.contains('=') => text.trim_end_matches(['{', ' ']),
            Some((brace, _)) if brace >= line.start => text.trim_end_matches(['}', ' ']),
            _ => text,
        };
        // A later line with one quote is more likely this string's end.
        let goes_on = self.source[line.end..].lines().any(|it| it.matches('"').count() % 2 == 1);
        let end = quote + own.len();
        let fix =
            (!goes_on && own.len() > 1 && !own.ends_with('\\')).then(|| self.edit(end..end, "\""));
        Some(problem("add `\"`, or write several lines as a heredoc".to_owned()).fix(fix))
    }

    /// `count = ${var.count}`
    fn bare_interpolation(&self) -> Option<Problem> {
        let (code, line) = (&self.outline.code, line_at(self.source, self.at));
        let start = line.start + code[line.clone()].find("${")?;
        let end = start + code[start..line.end].find('}')? + 1;
        let inside = self.source[start + 2..end - 1].trim();
        if code[line.start..start].trim().chars().all(is_in_word)
            && code[line.clone()].trim_end().ends_with('{')
        {
            return None;
        }
        let is_text = |letter: char| !letter.is_whitespace() && !"=,[]()".contains(letter);
        let whole = code[..start].trim_end_matches(is_text).len()
            ..code.len() - code[end..].trim_start_matches(is_text).len();
        let is_known_now =
            inside.contains("var.") || inside.contains("local.") || !is_nomads(inside);
        let message = "`${…}` cannot stand outside quotes";
        Some(match whole == (start..end) && is_known_now {
            true => self
                .problem(start, message, "write what is inside it, without `${` and `}`")
                .fix(self.edit(whole, inside)),
            false => {
                self.problem(start, message, "put the text in quotes").fix(self.quoting(whole, 0))
            }
        })
    }

    fn comparison(&self, at: usize) -> Problem {
        let problem = self.problem(at, "`=` sets an argument, and cannot compare", "write `==`");
        problem.fix(self.edit(at..at + 1, "=="))
    }

    fn equals_for_comparison(&self) -> Option<Problem> {
        let (code, at) = (&self.outline.code, self.at);
        let (head, tail) =
            (code[line_at(self.source, at).start..at].trim(), code[at..].strip_prefix('=')?);
        if head.ends_with("==") || head.ends_with("!=") {
            let meant = &head[head.len() - 2..];
            let problem =
                self.problem(at, format!("HCL has no `{meant}=`"), format!("write `{meant}`"));
            return Some(problem.fix(self.edit(at..at + 1, "")));
        }
        if let Some(name) =
            head.strip_suffix('=').filter(|name| name.trim().chars().all(is_in_word))
        {
            let problem = self.problem(
                at,
                "an argument takes `=`, not `==`",
                format!("write `{} = …`", name.trim()),
            );
            return Some(problem.fix(self.edit(at..at + 1, "")));
        }
        let rest = tail.lines().next().unwrap_or_default();
        let is_in_value = match self.open_bracket(at) {
            Some((_, b'(')) => true,
            Some((bracket, b'[')) => rest.contains('?') || code[bracket..at].contains(" if "),
            _ => head.contains('=') && !head.ends_with('='),
        };
        is_in_value.then(|| self.comparison(at))
    }

    /// A mistake in a block's opening line.
    fn heading(&self) -> Option<Problem> {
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
    fn habit(&self) -> Option<Problem> {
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

    /// A mistake in an argument's value.
    fn value(&self) -> Option<Problem> {
        let (at, code, line) = (self.at, &self.outline.code, line_at(self.source, self.at));
        let end = self.end_of_code(at);
        let (head, tail) = (code[line.start..at].trim(), code[at..end].trim());
        let say = |message: &str, help: &str| self.problem(at, message, help);
        let word = tail.split(|letter| !is_in_word(letter)).next().unwrap_or_default();
        if code[..at].ends_with('"') && tail.contains('"') {
            let message = "a quote inside a string needs a backslash";
            return Some(say(message, "write `\\\"`, or write the text as a heredoc"));
        }
        if let Some(operator) = [("and", "&&"), ("or", "||")].iter().find(|it| it.0 == word) {
            let problem = say(&format!("HCL has no `{word}`"), &format!("write `{}`", operator.1));
            return Some(problem.fix(self.edit(at..at + word.len(), operator.1)));
        }
        if self.reason.contains("expected `:`") {
            return Some(say("this `?` has no `:`", "write `condition ? a : b`"));
        }
        if self.reason.contains("object value assignment") {
            return Some(say("this field of an object has no value", "write `name = value`"));
        }
        let is_text = |letter: char| letter.is_ascii_graphic() && !"=,[](){}\"\\".contains(letter);
        let start = code[..at].trim_end_matches(is_text).len();
        let stop = code.len() - code[at..].trim_start_matches(is_text).len();
        let is_whole = code[..start].trim_end().ends_with(['=', '[', ','])
            && (stop >= end || code[stop..end].trim_start().starts_with([',', ']', '}']));
        if is_whole
            && stop > at
            && code[start..stop].contains(|it: char| it.is_alphanumeric() || it == '*')
        {
            // The `//` of a URL reads as a comment.
            let rest = &self.source[stop..line.end];
            let stop = stop
                + if rest.starts_with("//") {
                    rest.len() - rest.trim_start_matches(is_text).len()
                } else {
                    0
                };
            let problem =
                self.problem(start, "this text needs quotes", "put `\"` on each side of it");
            return Some(problem.fix(self.quoting(start..stop, 0)));
        }
        if tail.is_empty() && self.reason.contains("invalid expression") {
            let help = "finish the value on this line, or put the whole of it in parentheses";
            return Some(say("a value is missing at the end of this line", help));
        }
        let is_second = !word.is_empty() && tail[word.len()..].trim_start().starts_with('=');
        (head.contains('=') && is_second)
            .then(|| say("a line may hold only one argument", "put each on a line of its own"))
    }

    /// What can be said when nothing more is known.
    fn unexpected(&self) -> Problem {
        let (at, line) = (self.at, line_at(self.source, self.at));
        let (head, tail) = (self.source[line.start..at].trim(), self.source[at..line.end].trim());
        // Any more than one letter may be a secret.
        let found = match tail.chars().next() {
            None if at >= self.source.trim_end().len() => "the end of the file".to_owned(),
            None => "the end of the line".to_owned(),
            Some('"') => "a string".to_owned(),
            Some(letter) if letter.is_numeric() => "a number".to_owned(),
            Some(letter) if letter.is_alphabetic() => "a name".to_owned(),
            Some('\\') => "a backslash".to_owned(),
            Some(letter) => format!("`{}`", letter.escape_debug()),
        };
        let is_item = head.is_empty() && !matches!(self.open_bracket(at), Some((_, b'[' | b'(')));
        let (message, help) = match self.reason {
            reason if reason.contains("invalid expression") => (
                format!("a value cannot start with {found}"),
                "write a value here; text needs straight double quotes",
            ),
            _ if is_item && found == "a name" => (
                "the value of this argument is not valid HCL".to_owned(),
                "look at its quotes, brackets and operators, and at each `${` and `%{` in its text",
            ),
            _ if is_item => (
                format!("an argument or a block cannot start with {found}"),
                "write `name = value` or `name { … }`",
            ),
            reason if reason.contains("newline") => (
                format!("{found} cannot follow the value on its line"),
                "end the line here, or put all of the text in one pair of quotes",
            ),
            _ => {
                (format!("{found} cannot stand here"), "look at the brackets and quotes before it")
            }
        };
        self.problem(at, message, lookalike(self.source, at).unwrap_or(help.to_owned()))
    }
}
