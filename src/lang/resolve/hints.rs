//! What a name that means nothing, or a `${…}` that nothing fills in, was probably meant to be.

use super::ir::ExprKind;
use super::scopes::Scope;
use super::{Name, Resolver, Visibility};
use crate::lang::diagnostic::{Advice, Code, Fix, Problem, words};
use crate::lang::source::{Role, Span, is_program};

/// A hint looks at every name in scope, so a file with thousands of mistakes gets only so many.
const MOST_HINTS: usize = 200;
const MOST_COMPARISONS: usize = 500_000;
const LONGEST_INTERPOLATION: usize = 1000;

impl<'a> Resolver<'_, 'a> {
    pub(super) fn unknown_name(&mut self, name: Name<'a>, span: Span) -> ExprKind<'a> {
        // The lost item may be the one that defines it.
        if self.findings.has_lost_items {
            return ExprKind::Error;
        }
        let problem = Problem::new(Code::UnknownName, format!("unknown name `{}`", name.as_str()));
        let earlier = self.findings.problems.len();
        let names = || self.scopes.iter().map(Scope::name_count).sum::<usize>();
        let is_early = earlier < MOST_HINTS && earlier * names() < MOST_COMPARISONS;
        let help = is_early.then(|| self.hint_for(name, span)).flatten();
        self.complain(problem.at(span, "nothing in scope has this name").maybe_help(help))
    }

    fn hint_for(&self, name: Name<'a>, span: Span) -> Option<Advice> {
        let text = name.as_str();
        let mut known: Vec<&str> = Vec::new();
        for scope in self.scopes.iter().rev() {
            let is_usable = |name: &Name<'a>| scope.computing != Some(*name) || scope.binds(*name);
            known.extend(scope.names().filter(is_usable).map(Name::as_str));
        }
        let everywhere =
            self.globals.names.iter().filter(|global| global.visibility == Visibility::Everywhere);
        known.extend(everywhere.map(|global| global.name).chain(["true", "false", "null"]));

        let next = self.text[span.end as usize..].chars().next();
        let is_in_std = |name: &str| {
            self.globals
                .names
                .iter()
                .any(|global| global.name == name && global.visibility == Visibility::Builtin)
        };
        Some(match (text, next) {
            _ if let Some(help) = words::subtraction(text, &known) => help,
            _ if self.scopes.iter().any(|scope| scope.computing == Some(name)) => {
                format!(
                    "in its own definition, `{text}` means a `{text}` further out, and there is none").into() }
            ("file", Some('(')) => "write `import \"path\" as text`".into(),
("length", Some('(')) => Advice::renaming("write `len`".to_owned(), text, "len"),
("nil" | "None" | "undefined", _) => Advice::renaming("write `null`".to_owned(), text, "null"),
("boolean" | "Boolean", _) => Advice::renaming("write `Bool`".to_owned(), text, "Bool"),
("uint", _) => Advice::renaming("write `Nat`".to_owned(), text, "Nat"),
("float" | "Float", _) => Advice::renaming("write `Number`".to_owned(), text, "Number"),
("this", _) => Advice::renaming("write `self`".to_owned(), text, "self"),
("Array" | "array" | "set", Some('(' | '<')) => "a list's contract is `List(T)`".into(),
("Record", Some('(' | '<')) => "a record with any names is `Map(T)`".into(),
("optional", Some('(')) => "write `T?` if it may be null, or `T ?= default`".into(),
("object", Some('(')) => "a schema is a record of contracts: `{ name: String }`".into(),
("super", _) => "`super` stands in a field's value, on the right of `with`".into(),
(_, Some('(')) if is_in_std(text) => Advice { help: format!("did you mean `std.{text}`?"), fix: Some(Fix::guess(span, format!("std.{text}"))) },
            _ => match (self.globals.prelude?.hint)(text, next, words::did_you_mean(text, known)) {
                Some(help) => help,
                None if matches!(next, Some('.' | '[' | '(')) => return None,
                None => format!(
                    "write \"{text}\" for the text, or `self.{text}` for a field that other braces write").into(),
            },
        })
    }

    pub(super) fn note_placeholders(&mut self, content: &str, span: Span) {
        if self.role == Role::Stdlib || !content.contains("${") {
            return;
        }
        // In a script, a name is likely the shell's.
        let may_be_script = content.contains('\n');
        let is_meant = |this: &Self, path: &'a str| {
            this.names_an_input_or_local(path) || !may_be_script && this.names_a_binding(path, span)
        };
        let written = self.sources.text(span);
        for (at, _) in written.match_indices("${").filter(|(at, _)| !written[..*at].ends_with('$'))
        {
            let rest = &written[at + 2..written.floor_char_boundary(at + LONGEST_INTERPOLATION)];
            let path = rest
                .find(['}', '\n', '$'])
                .filter(|end| rest[*end..].starts_with('}'))
                .map(|end| &rest[..end]);
            if let Some(path) = path.filter(|path| is_meant(self, path)) {
                let start = span.start as usize + at;
                let span = Span::new(span.file, start..start + path.len() + 3);
                self.findings.placeholders.push((span, path));
                // The name was meant to be read, so it is not also unused.
                self.binding(self.names.intern(first_name(path.trim_start_matches("local."))));
            }
        }
    }

    fn names_an_input_or_local(&self, path: &'a str) -> bool {
        path.starts_with("var.")
            || path.strip_prefix("local.").is_some_and(|rest| self.is_bound(first_name(rest)))
    }

    fn names_a_binding(&self, path: &'a str, span: Span) -> bool {
        let name = first_name(path);
        name.starts_with(char::is_lowercase)
            && self.globals.prelude.is_some_and(|prelude| !prelude.placeholders.contains(&name))
            && self.is_bound(name)
            && is_program(&self.sources.file(span.file).path)
    }
}

fn first_name(path: &str) -> &str {
    path.split(['.', '[', ' ']).next().unwrap_or_default()
}
