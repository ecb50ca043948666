//! Mistakes in an argument's value: its operators, and text that lacks quotes.

use super::{Stop, is_in_word, line_at};
use crate::lang::diagnostic::Problem;

impl Stop<'_> {
    pub(super) fn comparison(&self, at: usize) -> Problem {
        let problem = self.problem(at, "`=` sets an argument, and cannot compare", "write `==`");
        problem.fix(self.edit(at..at + 1, "=="))
    }

    pub(super) fn equals_for_comparison(&self) -> Option<Problem> {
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

    /// A mistake in an argument's value.
    pub(super) fn value(&self) -> Option<Problem> {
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

    /// The end of the last code on the line that holds an offset.
    fn end_of_code(&self, at: usize) -> usize {
        let line = line_at(self.source, at);
        (line.start + self.outline.code[line].trim_end().len()).max(at)
    }
}
