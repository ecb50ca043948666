//! Calls a function whose arguments fit: in the stdlib if it is written there, and otherwise here.

use std::ops::Range;

use super::datum::{Datum, Form};
use super::library::Function;
use super::numbers::on_fractions;
use super::other_encodings::{base32, from_base32};
use super::run::{Done, Marks, Run, Stop, Verdict, fails};
use crate::lang::eval::Value;

/// A check takes a longer text or list for unknown, and runs no function that is given a larger
/// count. A node has no limits, so a template that it renders must not meet jobc's.
const LARGEST_CHECKED: usize = 1000;

impl<'a> Run<'_, 'a> {
    pub fn apply(
        &mut self,
        function: &Function<'a>,
        receiver: Option<Datum<'a>>,
        arguments: &[Datum<'a>],
        bytes: &Range<usize>,
    ) -> Done<'a> {
        self.call.spend(8)?;
        let is_secret = receiver.iter().chain(arguments).any(|it| it.is_secret);
        self.marks = Marks { is_secret, ..Marks::default() };
        let of_type = function.result.trim_end_matches('?');
        let done = self.result(function, receiver, arguments, bytes);
        let Marks { is_secret, placeholder, is_garbled } = self.marks;
        if is_garbled {
            let help = "each value needs a verb that suits it; `%v` suits all";
            let message = format!("gives `{}` a format that prints `%!`", function.name);
            self.note(Verdict::Garbled, message, Some(help.into()), bytes);
        }
        let size = match done {
            Ok(Datum { form: Form::Text(text), .. }) => text.len() / 4,
            Ok(Datum { form: Form::List(_, all), .. }) => all.len(),
            _ => 0,
        };
        self.state.actions += 1 + size.min(LARGEST_CHECKED) / 4;
        let datum = match (done, placeholder) {
            (Ok(datum), _) if self.explores && size > LARGEST_CHECKED => {
                self.unknown(datum.type_name(), "")
            }
            (Ok(Datum { form: Form::Text(text), .. }), Some(_)) => self.unknown(of_type, text),
            (Ok(_), Some(shown)) | (Err(Stop::Unknown(shown)), _) => {
                self.unknown(of_type, self.placeholder(&[function.name, " ", shown])?)
            }
            (Err(Stop::NotRendered), _) => self.not_rendered(
                &format!("has a call of `{}` that", function.name),
                of_type,
                bytes,
            ),
            (done, _) => done?,
        };
        // A placeholder hides nothing, unless a secret was printed into it.
        Ok(Datum { is_secret: datum.is_secret || is_secret, ..datum })
    }

    pub fn not_rendered(
        &mut self,
        what: &str,
        of_type: &'a str,
        bytes: &Range<usize>,
    ) -> Datum<'a> {
        let help = "jobc cannot work out what the node gives, and writes `<not rendered>`";
        self.note(
            Verdict::NotRendered,
            format!("{what} is not rendered"),
            Some(help.into()),
            bytes,
        );
        self.unknown(of_type, "<not rendered>")
    }

    fn result(
        &mut self,
        function: &Function<'a>,
        receiver: Option<Datum<'a>>,
        arguments: &[Datum<'a>],
        bytes: &Range<usize>,
    ) -> Done<'a> {
        let library = self.library;
        let part = |name| library.part(function.declaration, name);
        if library.says(function.declaration, "is_denied") && !self.explores {
            return Err(fails(format!("calls `{}`, which nodes forbid by default", function.name)));
        }
        if library.says(function.declaration, "is_a_guard") && self.state.is_in_doubt {
            return self.new_text("");
        }
        if let Some(native) = part("does").and_then(Value::as_str) {
            let cast = arguments
                .iter()
                .enumerate()
                .map(|(index, it)| self.cast(function.parameter(index), *it));
            let arguments = receiver.map(Ok).into_iter().chain(cast).collect::<Done<Vec<_>>>()?;
            return self.native(native, function.name, &arguments);
        }
        let (given, unknown) = self.export_arguments(function, receiver, arguments)?;
        if let Some(test) = part("refuses") {
            self.heed(function.name, self.call.invoke(test, &given)?)?;
        }
        if part("asks").is_some() {
            return self.look_up(function, arguments, &given, unknown, bytes);
        }
        let body = part("does").ok_or(Stop::NotRendered)?;
        unknown.map_or(Ok(()), |shown| Err(Stop::Unknown(shown)))?;
        let is_large = |it: &Datum| matches!(it.form, Form::Int(count, "int") if count.unsigned_abs() > LARGEST_CHECKED as u64);
        if self.explores && arguments.iter().any(is_large) {
            return Err(Stop::Unknown(""));
        }
        // Past a limit every step fails. Any other error is for data that only Go can work on.
        let result = self.call.invoke(body, &given).ok().filter(|it| !it.is_null());
        self.call.spend(1)?;
        match self.import(result.ok_or(Stop::NotRendered)?, function.result, function.name)? {
            Datum { form: Form::List(of_type, []), .. }
                if library.says(function.declaration, "gives_nil") =>
            {
                self.zero(of_type)
            }
            datum => Ok(datum),
        }
    }

    /// Fails if the stdlib objects: with what the function was given, or with that and help.
    pub fn heed(&self, function: &str, objection: Value<'a>) -> Done<'a, ()> {
        let text = |name| self.library.part(objection, name).and_then(Value::as_str);
        match objection.as_str().or_else(|| text("given")) {
            Some(given) => Err(Stop::Fails(
                format!("gives `{function}` {given}"),
                text("help").map(Into::into),
            )),
            None => Ok(()),
        }
    }

    /// The functions that depend on Go's types, and so are not written in the stdlib.
    fn native(&mut self, name: &str, called: &str, arguments: &[Datum<'a>]) -> Done<'a> {
        let truth = |flag| Ok(Form::Bool(flag).into());
        match (name, arguments) {
            ("not", [it]) => truth(!self.known_truth(*it)?),
            ("len", [it]) => self.length(*it),
            ("index", [holder @ Datum { form: Form::Nil, .. }]) => {
                Err(self.unfit(called, *holder, "a value"))
            }
            ("index", [holder, keys @ ..]) => {
                keys.iter().try_fold(*holder, |it, key| self.index(it, *key))
            }
            ("slice", [whole, bounds @ ..]) => self.slice(called, *whole, bounds),
            ("compare", [first, others @ ..]) => truth(self.compare(called, *first, others)?),
            ("arithmetic", [second, first]) => self.arithmetic(called, *first, *second),
            ("print" | "println" | "printf" | "quote" | "html" | "js" | "urlquery", _) => {
                let text = self.printed(name, arguments)?;
                self.new_text(&text)
            }
            ("json" | "pretty json" | "raw json" | "raw pretty json", [it])
            | ("json or blank" | "pretty json or blank", [it]) => self.json_of(name, called, *it),
            ("toml", [it]) => self.toml_of(*it),
            ("base32", [it]) => self.new_text(&base32(it.text()?)),
            ("parse base32", [it]) => {
                self.new_text(&from_base32(it.text()?).ok_or(Stop::NotRendered)?)
            }
            ("floor" | "ceil" | "round" | "+" | "+1" | "-" | "*" | "/", _) => {
                on_fractions(name, called, arguments)
            }
            ("kind" | "type", [expected @ .., it]) => {
                let found = if name == "kind" {
                    self.kind_of(*it)?.to_owned()
                } else {
                    self.go_name(it.known().map(|_| *it)?)?
                };
                match expected {
                    [expected] => truth(expected.text()? == found),
                    _ => self.new_text(&found),
                }
            }
            ("deep copy", [Datum { form: Form::Nil, .. }]) => {
                Err(self.unfit(called, arguments[0], "a value"))
            }
            ("deep copy", [it]) => self.deep_copy(*it),
            ("deep equal", [left, right]) => truth(self.deep_equal(*left, *right)?),
            ("yaml", [it]) => self.yaml_of(*it),
            ("parse json" | "parse json or nil" | "parse yaml", [it]) => {
                self.parsed(name, called, it.text()?)
            }
            _ => self.on_collections(name, called, arguments),
        }
    }
}
