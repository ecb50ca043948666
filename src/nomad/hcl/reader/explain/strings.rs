//! Mistakes in strings and heredocs, and in the `${…}` that belong in them.

use super::{Stop, is_in_word, line_at};
use crate::lang::diagnostic::{Problem, false_closer};
use crate::nomad::hcl::reader::outline::Outline;
use crate::nomad::hcl::reader::unrendered::is_nomads;

impl Stop<'_> {
    /// A `${` or `%{` that is meant for a shell, or a directive with no end.
    pub(super) fn in_heredoc(&self) -> Option<Problem> {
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
    pub(super) fn interpolation(&self, start: usize, inside: &str, at: usize) -> Problem {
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

    pub(super) fn open_string(&self) -> Option<Problem> {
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
    pub(super) fn bare_interpolation(&self) -> Option<Problem> {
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
}
